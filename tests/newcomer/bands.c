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

typedef struct Bands {
    Matrix floors; /* for each cluster, its row that is least in the first column */
} Bands;

static Status label_rows(const void *parameters, const Matrix *matrix, int32_t *labels,
                         Task *task) {
    const Matrix *floors = &((const Bands *)parameters)->floors;
    for (size_t row = 0; row < matrix->rows; row++) {
        const double value = matrix_row(matrix, row)[0];
        size_t best = 0;
        for (size_t band = 1; band < floors->rows; band++) {
            const double own = matrix_row(floors, band)[0];
            const double rival = matrix_row(floors, best)[0];
            best = (own > rival ? own <= value : rival > value) ? band : best;
        }
        labels[row] = (int32_t)best + 1;
    }
    return task_check(task);
}

const ModelType bands_model_type = {
    .name = "bands",
    .size = sizeof(Bands),
    .fields =
        (const ModelField[]){
            {"floors", MODEL_MATRIX, offsetof(Bands, floors), .length = MODEL_OUTPUTS,
             .columns = MODEL_INPUTS},
            {0},
        },
    .holds_rows = true,
    .label = label_rows,
};

Status bands_model(const Matrix *matrix, const Clustering *clustering, Arena *arena, Model *model,
                   Error *error) {
    Bands *bands = ARENA_NEW(arena, Bands);
    uint32_t *least = ARENA_ARRAY(arena, uint32_t, clustering->clusters);
    TRY(arena_check(arena, error));
    for (uint32_t row = 0; row < matrix->rows; row++) {
        uint32_t *own = &least[clustering->labels[row] - 1];
        if (clustering->labels[*own] != clustering->labels[row] ||
            matrix_row(matrix, row)[0] < matrix_row(matrix, *own)[0]) {
            *own = row;
        }
    }
    bands->floors = matrix_take_rows(arena, matrix, least, clustering->clusters);
    *model = (Model){&bands_model_type, bands, matrix->columns, clustering->clusters};
    return arena_check(arena, error);
}
