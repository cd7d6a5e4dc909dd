#include "learn/reduce/horn.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/memory.h"
#include "lanczos.h"
#include "learn/reduce/pca.h"
#include "noise.h"
#include "num/algebra.h"
#include "num/scaling.h"

#include <math.h>

enum {
    ALWAYS_COMPARED = 100,
    LEAST_COMPARED = 30,
    COMPARED_PAST_KEPT = 5,
};

static Status draw_noise(const void *context, size_t index, uint64_t seed, Arena *scratch,
                         void *record, Task *task) {
    const Noise *noise = context;
    const size_t count = noise->rank;
    double *values = ARENA_ARRAY(scratch, double, count);
    Triangle root;
    TRY(triangle_create(noise->columns, count, scratch, &root, &task->error));

    Random random = random_stream(seed, index);
    for (size_t row = 0; row < root.rows; row++) {
        const size_t length = noise_draw_root_row(noise, row, &random, values);
        for (size_t column = 0; column < length; column++) {
            root.starts[row][column] = (float)values[column];
        }
        TRY(task_check(task));
    }
    return lanczos_eigenvalues(&root, noise->eigenvalues.rows, &random, record, task);
}

/* From the table's shorter side, which for a wide one is its rows. */
static Status observe_wide(const Matrix *matrix, double *eigenvalues, Task *task) {
    TRY(memory_require((double)matrix->rows * (double)matrix->columns * sizeof(double),
                       "Parallel analysis",
                       "Keep fewer rows with filter, or fewer columns with use.", &task->error));
    SCRATCH(scratch);
    const Matrix scaled = matrix_create(scratch, matrix->rows, matrix->columns);
    Scaling scaling;
    Pca pca;
    TRY(scaling_fit(SAMPLE_OF(*matrix), SCALE_Z, scratch, &scaling, task));
    TRY(scaling_apply(&scaling, matrix, &scaled, task));
    TRY(pca_fit(&scaled, 1, scratch, &pca, task));

    for (size_t axis = 0; axis < pca.rank; axis++) {
        eigenvalues[axis] = pca.variances[axis] * (double)(matrix->rows - 1) / (double)matrix->rows;
    }
    return STATUS_OK;
}

static Status observe_correlations(const Sample *sample, CorrelationMethod method,
                                   double *eigenvalues, Horn *horn, Task *task) {
    SCRATCH(scratch);
    Covariance correlations;
    Eigen eigen;
    TRY(noise_correlate(sample, method, scratch, &correlations, task));
    TRY(algebra_eigen(&correlations.matrix, 0, scratch, &eigen, task));
    for (size_t axis = 0; axis < horn->count; axis++) {
        eigenvalues[axis] = fmax(eigen.values[axis], 0);
    }
    horn->treatment = correlations.treatment;
    return STATUS_OK;
}

static Status compare(Noise noise, HornOptions options, Arena *arena, Horn *horn, Task *task) {
    SCRATCH(scratch);
    noise.eigenvalues = matrix_create(scratch, horn->compared, options.runs);
    TRY(arena_check(scratch, &task->error));
    TRY(noise_run(&noise, draw_noise, options.seed, task));
    return noise_compare(noise.eigenvalues.values, options, arena, horn, &task->error);
}

/* Noise reaches about as high as Marchenko and Pastur's edge, so few below that are kept. */
static size_t guess_compared(const Noise *noise, const Horn *horn) {
    if (horn->count <= ALWAYS_COMPARED) {
        return horn->count;
    }
    const double edge = real_square(1 + sqrt((double)noise->columns / (double)(noise->rows - 1)));
    size_t above = 0;
    while (above < horn->count && horn->observed[above] > edge) {
        above++;
    }
    return size_min(size_max(above + above / 4 + COMPARED_PAST_KEPT, LEAST_COMPARED), horn->count);
}

Status horn_analyse(const Sample *sample, HornOptions options, Arena *arena, Horn *horn,
                    Task *task) {
    if (options.correlation == CORRELATION_POLYCHORIC) {
        return horn_analyse_factors(sample, options, arena, horn, NULL, task);
    }
    Noise noise;
    TRY(noise_begin(sample, &noise, &task->error));
    double *observed = ARENA_ARRAY(arena, double, noise.rank);
    TRY(arena_check(arena, &task->error));

    *horn = (Horn){.count = noise.rank, .observed = observed};
    const bool is_wide = sample_is_plain(sample) && options.correlation == CORRELATION_PEARSON &&
                         noise.columns > noise.rank;
    TRY(is_wide ? observe_wide(&sample->matrix, observed, task)
                : observe_correlations(sample, options.correlation, observed, horn, task));
    horn->compared = guess_compared(&noise, horn);
    TRY(compare(noise, options, arena, horn, task));
    while (horn->compared < size_min(horn->components + COMPARED_PAST_KEPT, horn->count)) {
        horn->compared = size_min(2 * horn->compared, horn->count);
        TRY(compare(noise, options, arena, horn, task));
    }
    return STATUS_OK;
}
