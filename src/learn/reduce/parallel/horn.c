#include "learn/reduce/horn.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/memory.h"
#include "lanczos.h"
#include "learn/reduce/pca.h"
#include "learn/replicate.h"
#include "num/algebra.h"
#include "num/distribution.h"
#include "num/quantile.h"
#include "num/scaling.h"

#include <math.h>

enum {
    ALWAYS_COMPARED = 100,
    LEAST_COMPARED = 30,
    COMPARED_PAST_KEPT = 5,
};

typedef struct Noise {
    size_t rows;
    size_t columns;
    Matrix eigenvalues; /* a row for each compared component, and a column for each run */
} Noise;

/* With T lower triangular, normal below its diagonal and chi on it, T T' is distributed as the
 * centred sums of products of noise. Rows of length 1 make those correlations. */
static Status draw_noise(const void *context, size_t index, uint64_t seed, Arena *scratch,
                         void *record, Task *task) {
    const Noise *noise = context;
    const size_t count = size_min(noise->columns, noise->rows - 1);
    double *values = ARENA_ARRAY(scratch, double, count);
    Triangle root;
    TRY(triangle_create(noise->columns, count, scratch, &root, &task->error));

    Random random = random_stream(seed, index);
    for (size_t row = 0; row < root.rows; row++) {
        for (size_t column = 0; column < size_min(row, count); column++) {
            values[column] = random_normal(&random);
        }
        if (row < count) {
            values[row] =
                sqrt(distribution_chi_square_draw(&random, (double)(noise->rows - 1 - row)));
        }
        const size_t length = size_min(row + 1, count);
        const double per_length = 1 / sqrt(algebra_dot(values, values, length));
        for (size_t column = 0; column < length; column++) {
            root.starts[row][column] = (float)(values[column] * per_length);
        }
        TRY(task_check(task));
    }
    return lanczos_eigenvalues(&root, noise->eigenvalues.rows, &random, record, task);
}

static void collect_noise(void *context, size_t index, const void *record) {
    const Noise *noise = context;
    const double *eigenvalues = record;
    for (size_t axis = 0; axis < noise->eigenvalues.rows; axis++) {
        matrix_row(&noise->eigenvalues, axis)[index] = eigenvalues[axis];
    }
}

static Status observe(const Matrix *matrix, double *eigenvalues, Task *task) {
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

static Status observe_correlations(const Sample *sample, double *eigenvalues, Horn *horn,
                                   Task *task) {
    SCRATCH(scratch);
    Covariance correlations;
    Eigen eigen;
    TRY(covariance_correlate(sample, CORRELATION_PEARSON, scratch, &correlations, task));
    TRY(algebra_eigen(&correlations.matrix, 0, scratch, &eigen, task));
    for (size_t axis = 0; axis < horn->count; axis++) {
        eigenvalues[axis] = eigen.values[axis];
    }
    horn->gaps = correlations.gaps;
    return STATUS_OK;
}

/* Fills the means and the limits of the first `horn->compared` components, and counts those kept.
 */
static Status compare(const Matrix *matrix, HornOptions options, double *means, double *limits,
                      Horn *horn, Task *task) {
    SCRATCH(scratch);
    Noise noise = {matrix->rows, matrix->columns,
                   matrix_create(scratch, horn->compared, options.runs)};
    TRY(arena_check(scratch, &task->error));
    const Replicates replicates = {
        .stage = "drawing noise",
        .count = options.runs,
        .seed = options.seed,
        .context = &noise,
        .run = draw_noise,
        .record_size = horn->compared * sizeof(double),
        .collect = collect_noise,
    };
    TRY(replicates_run(&replicates, task));

    horn->components = 0;
    for (size_t axis = 0; axis < horn->compared; axis++) {
        double *drawn = matrix_row(&noise.eigenvalues, axis);
        means[axis] = 0;
        for (size_t run = 0; run < options.runs; run++) {
            means[axis] += drawn[run] / (double)options.runs;
        }
        limits[axis] = quantile_select(drawn, options.runs, options.share);
        horn->components += horn->components == axis && horn->observed[axis] > limits[axis];
    }
    return STATUS_OK;
}

/* Noise reaches about as high as Marchenko and Pastur's edge, so few below that are kept. */
static size_t guess_compared(const Matrix *matrix, const Horn *horn) {
    if (horn->count <= ALWAYS_COMPARED) {
        return horn->count;
    }
    const double edge = real_square(1 + sqrt((double)matrix->columns / (double)(matrix->rows - 1)));
    size_t above = 0;
    while (above < horn->count && horn->observed[above] > edge) {
        above++;
    }
    return size_min(size_max(above + above / 4 + COMPARED_PAST_KEPT, LEAST_COMPARED), horn->count);
}

Status horn_analyse(const Sample *sample, HornOptions options, Arena *arena, Horn *horn,
                    Task *task) {
    if (sample->holds == HOLDS_CORRELATIONS && sample->observations == 0) {
        return FAIL(&task->error, "Parallel analysis needs to know how many observations are "
                                  "behind these correlations. Open the table again with n=.");
    }
    /* Of the noise, which is drawn without its values. */
    const Matrix *matrix =
        &(Matrix){(size_t)round(covariance_size(sample)), sample->matrix.columns, NULL};
    if (matrix->rows < 3 || matrix->columns < 2) {
        return FAIL(&task->error,
                    "Parallel analysis needs at least 3 rows and 2 features, but has %zu and %zu.",
                    matrix->rows, matrix->columns);
    }
    const size_t count = size_min(matrix->columns, matrix->rows - 1);
    double *observed = ARENA_ARRAY(arena, double, count);
    double *means = ARENA_ARRAY(arena, double, count);
    double *limits = ARENA_ARRAY(arena, double, count);
    TRY(arena_check(arena, &task->error));

    *horn =
        (Horn){.count = count, .observed = observed, .noise_means = means, .noise_limits = limits};
    TRY(sample_is_plain(sample) ? observe(&sample->matrix, observed, task)
                                : observe_correlations(sample, observed, horn, task));
    horn->compared = guess_compared(matrix, horn);
    TRY(compare(matrix, options, means, limits, horn, task));
    while (horn->compared < size_min(horn->components + COMPARED_PAST_KEPT, count)) {
        horn->compared = size_min(2 * horn->compared, count);
        TRY(compare(matrix, options, means, limits, horn, task));
    }
    return STATUS_OK;
}
