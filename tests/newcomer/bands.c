#include "bands.h"

#include "base/macros.h"
#include "learn/cluster/labels.h"

static Status fit(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                  Clustering *clustering, Task *task) {
    const Matrix *matrix = &sample->matrix;
    (void)seed;
    const size_t count = *(const size_t *)options;
    int32_t *labels = ARENA_ARRAY(arena, int32_t, matrix->rows);
    TRY(arena_check(arena, &task->error));

    double low = INFINITY;
    double high = -INFINITY;
    for (size_t row = 0; row < matrix->rows; row++) {
        low = fmin(low, matrix_row(matrix, row)[0]);
        high = fmax(high, matrix_row(matrix, row)[0]);
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        const double share = high > low ? (matrix_row(matrix, row)[0] - low) / (high - low) : 0;
        labels[row] = (int32_t)size_min((size_t)(share * (double)count) + 1, count);
    }
    return labels_normalise(labels, matrix->rows, count, NULL, arena, clustering, &task->error);
}

Clusterer bands_clusterer(const size_t *count) {
    return (Clusterer){.fit = fit, .options = count};
}
