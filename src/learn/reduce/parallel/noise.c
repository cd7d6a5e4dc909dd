#include "noise.h"

#include "base/macros.h"
#include "learn/replicate.h"
#include "num/algebra.h"
#include "num/distribution.h"
#include "num/quantile.h"

#include <math.h>

Status noise_begin(const Sample *sample, Noise *noise, Error *error) {
    if (sample->holds == HOLDS_CORRELATIONS && sample->observations == 0) {
        return FAIL(error, "Parallel analysis needs to know how many observations are behind these "
                           "correlations. Open the table again with n=.");
    }
    const size_t rows = (size_t)round(covariance_size(sample));
    const size_t columns = sample->matrix.columns;
    if (rows < 3 || columns < 2) {
        return FAIL(error,
                    "Parallel analysis needs at least 3 rows and 2 features, but has %zu and %zu.",
                    rows, columns);
    }
    *noise = (Noise){sample, rows, columns, size_min(columns, rows - 1)};
    return STATUS_OK;
}

size_t noise_draw_root_row(const Noise *noise, size_t row, Random *random, double *values) {
    for (size_t column = 0; column < size_min(row, noise->rank); column++) {
        values[column] = random_normal(random);
    }
    if (row < noise->rank) {
        values[row] = sqrt(distribution_chi_square_draw(random, (double)(noise->rows - 1 - row)));
    }

    const size_t length = size_min(row + 1, noise->rank);
    const double per_length = 1 / sqrt(algebra_dot(values, values, length));
    for (size_t column = 0; column < length; column++) {
        values[column] *= per_length;
    }
    return length;
}

Status noise_correlate(const Sample *sample, CorrelationMethod method, Arena *arena,
                       Covariance *correlations, Task *task) {
    TRY(covariance_correlate(sample, method, arena, correlations, task));
    const Matrix *matrix = &correlations->matrix;
    for (size_t cell = 0; cell < matrix->rows * matrix->columns; cell++) {
        matrix->values[cell] = isnan(matrix->values[cell]) ? 0 : matrix->values[cell];
    }
    return STATUS_OK;
}

static void collect(void *context, size_t index, const void *record) {
    const Noise *noise = context;
    const double *eigenvalues = record;
    for (size_t axis = 0; axis < noise->eigenvalues.rows; axis++) {
        matrix_row(&noise->eigenvalues, axis)[index] = eigenvalues[axis];
    }
}

Status noise_run(Noise *noise, NoiseDraw draw, uint64_t seed, Task *task) {
    const Replicates replicates = {
        .stage = "drawing noise",
        .count = noise->eigenvalues.columns,
        .seed = seed,
        .context = noise,
        .run = draw,
        .record_size = noise->eigenvalues.rows * sizeof(double),
        .collect = collect,
    };
    return replicates_run(&replicates, task);
}

Status noise_compare(double *drawn, HornOptions options, Arena *arena, Horn *horn, Error *error) {
    double *means = ARENA_ARRAY(arena, double, horn->compared);
    double *limits = ARENA_ARRAY(arena, double, horn->compared);
    TRY(arena_check(arena, error));

    horn->components = 0;
    for (size_t axis = 0; axis < horn->compared; axis++, drawn += options.runs) {
        for (size_t run = 0; run < options.runs; run++) {
            means[axis] += drawn[run] / (double)options.runs;
        }
        limits[axis] = quantile_select(drawn, options.runs, options.share);
        horn->components += horn->components == axis && horn->observed[axis] > limits[axis];
    }
    horn->noise_means = means;
    horn->noise_limits = limits;
    return STATUS_OK;
}
