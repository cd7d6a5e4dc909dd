#include "completion.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "num/algebra.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const double HALF_LOG_TWO_PI = 0.91893853320467274;

/* The columns that one row lacks. */
typedef struct MissingCells {
    const uint32_t *columns;
    size_t count;
} MissingCells;

static MissingCells missing_in(const MixtureRows *rows, size_t row) {
    const size_t *starts = rows->missing_starts;
    return (MissingCells){rows->missing + starts[row], starts[row + 1] - starts[row]};
}

static bool miss_alike(MissingCells first, MissingCells second) {
    return first.count == second.count &&
           (second.count == 0 ||
            memcmp(first.columns, second.columns, first.count * sizeof *first.columns) == 0);
}

Completion completion_create(const Mixture *mixture, const MixturePass *pass, Arena *arena) {
    const MixtureRows *rows = pass->rows;
    const bool correlated = gmm_has_correlations(mixture->shape);
    size_t most_cells = 0;
    size_t most_pairs = 0;
    for (size_t first = 0; first < rows->matrix.rows; first += MIXTURE_TILE) {
        const size_t end = size_min(first + MIXTURE_TILE, rows->matrix.rows);
        size_t pairs = 0;
        for (size_t row = first; correlated && row < end; row++) {
            pairs += missing_in(rows, row).count * missing_in(rows, row).count;
        }
        most_cells = size_max(most_cells, rows->missing_starts[end] - rows->missing_starts[first]);
        most_pairs = size_max(most_pairs, pairs);
    }
    return (Completion){
        .source = rows,
        .precisions = pass->precisions,
        .rows = matrix_create(arena, MIXTURE_TILE, mixture->columns).values,
        .by_column = matrix_create(arena, mixture->columns, MIXTURE_TILE).values,
        .expected = matrix_create(arena, mixture->components, most_cells),
        .spreads = matrix_create(arena, mixture->components, most_pairs),
        .corrections = ARENA_ARRAY(arena, double, MIXTURE_TILE),
        .spare = ARENA_ARRAY(arena, double, mixture->covariances.columns + 2 * mixture->columns),
    };
}

Status completion_find_precisions(const Mixture *mixture, const Matrix *precisions, Task *task) {
    for (size_t component = 0; component < mixture->components; component++) {
        TRY(task_check(task));
        double *precision = matrix_row(precisions, component);
        if (gmm_has_correlations(mixture->shape)) {
            mixture_precision(mixture, component, precision);
            continue;
        }
        for (size_t column = 0; column < mixture->columns; column++) {
            precision[column] =
                real_log(matrix_row(&mixture->whiteners, component)[column]) - HALF_LOG_TWO_PI;
        }
    }
    return STATUS_OK;
}

void completion_begin(Completion *completion, size_t first, MixtureTile *tile) {
    const size_t row_bytes = completion->source->matrix.columns * sizeof(double);
    completion->first = first;
    completion->count = tile->count;
    tile->rows = memcpy(completion->rows, tile->rows, tile->count * row_bytes);
    tile->by_column = memcpy(completion->by_column, tile->by_column, MIXTURE_TILE * row_bytes);
}

/* ---- Expected values */

static void estimate_upright(const Completion *completion, const Mixture *mixture,
                             size_t component) {
    const double *mean = matrix_row(&mixture->means, component);
    const double *peaks = matrix_row(&completion->precisions, component);
    double *expected = matrix_row(&completion->expected, component);
    for (size_t row = 0; row < completion->count; row++) {
        const MissingCells missing = missing_in(completion->source, completion->first + row);
        double correction = 0;
        for (size_t index = 0; index < missing.count; index++) {
            *expected++ = mean[missing.columns[index]];
            correction -= peaks[missing.columns[index]];
        }
        completion->corrections[row] = correction;
    }
}

/* The missing cells' covariance, given the others, is the inverse of their part of the precision.
 * Returns minus their log density at their expected values. */
static double find_spread(const Completion *completion, const double *precision,
                          MissingCells missing, double *spread) {
    const size_t columns = completion->source->matrix.columns;
    const size_t count = missing.count;
    const Matrix lower = {count, count, completion->spare};
    for (size_t cell = 0; cell < count * count; cell++) {
        lower.values[cell] =
            precision[missing.columns[cell / count] * columns + missing.columns[cell % count]];
        spread[cell] = cell % (count + 1) == 0;
    }
    if (!algebra_cholesky(&lower)) {
        return -DBL_MAX / 4; /* the component is all but singular, and gets none of the row */
    }
    algebra_cholesky_solve(&lower, &(Matrix){count, count, spread});
    return (double)count * HALF_LOG_TWO_PI - algebra_cholesky_log_determinant(&lower) / 2;
}

static void regress(const Completion *completion, const double *values, const double *mean,
                    const double *precision, MissingCells missing, const double *spread,
                    double *expected) {
    const size_t columns = completion->source->matrix.columns;
    double *deviations = completion->spare;
    double *pulls = completion->spare + columns;
    for (size_t column = 0; column < columns; column++) {
        deviations[column] = isnan(values[column]) ? 0 : values[column] - mean[column];
    }
    for (size_t index = 0; index < missing.count; index++) {
        pulls[index] =
            algebra_dot(precision + missing.columns[index] * columns, deviations, columns);
    }
    for (size_t index = 0; index < missing.count; index++) {
        expected[index] = mean[missing.columns[index]] -
                          algebra_dot(spread + index * missing.count, pulls, missing.count);
    }
}

static Status estimate_correlated(const Completion *completion, const Mixture *mixture,
                                  size_t component, Task *task) {
    const double *precision = matrix_row(&completion->precisions, component);
    double *expected = matrix_row(&completion->expected, component);
    double *spread = matrix_row(&completion->spreads, component);
    MissingCells previous = {0};
    double correction = 0;
    for (size_t row = 0; row < completion->count; row++) {
        const MissingCells missing = missing_in(completion->source, completion->first + row);
        const size_t pairs = missing.count * missing.count;
        completion->corrections[row] = 0;
        if (missing.count == 0) {
            continue;
        }
        if (miss_alike(missing, previous)) {
            memcpy(spread, spread - pairs, pairs * sizeof *spread);
        } else {
            TRY(task_check(task));
            correction = find_spread(completion, precision, missing, spread);
        }
        regress(completion, matrix_row(&completion->source->matrix, completion->first + row),
                matrix_row(&mixture->means, component), precision, missing, spread, expected);
        completion->corrections[row] = correction;
        previous = missing;
        expected += missing.count;
        spread += pairs;
    }
    return STATUS_OK;
}

Status completion_estimate(const Completion *completion, const Mixture *mixture, size_t component,
                           Task *task) {
    if (gmm_has_correlations(mixture->shape)) {
        TRY(estimate_correlated(completion, mixture, component, task));
    } else {
        estimate_upright(completion, mixture, component);
    }
    completion_restore(completion, component);
    return task_check(task);
}

void completion_correct_densities(const Completion *completion, size_t component,
                                  const MixtureTile *tile) {
    algebra_add_multiple(tile->responsibilities + component * MIXTURE_TILE, 1,
                         completion->corrections, tile->count);
}

/* ---- Moments */

void completion_restore(const Completion *completion, size_t component) {
    const size_t columns = completion->source->matrix.columns;
    const double *expected = matrix_row(&completion->expected, component);
    for (size_t row = 0; row < completion->count; row++) {
        const MissingCells missing = missing_in(completion->source, completion->first + row);
        for (size_t index = 0; index < missing.count; index++, expected++) {
            completion->rows[row * columns + missing.columns[index]] = *expected;
            completion->by_column[missing.columns[index] * (size_t)MIXTURE_TILE + row] = *expected;
        }
    }
}

void completion_add_spreads(const Completion *completion, const Mixture *mixture, size_t component,
                            const MixtureTile *tile, const Moments *moments) {
    const bool correlated = gmm_has_correlations(mixture->shape);
    const size_t stride = tile->stride;
    const double *variances = matrix_row(&mixture->covariances, component);
    const double *spread = matrix_row(&completion->spreads, component);
    double *seconds = moments->seconds + component * (correlated ? stride * stride : stride);
    for (size_t row = 0; row < completion->count; row++) {
        const MissingCells missing = missing_in(completion->source, completion->first + row);
        const double responsibility = tile->responsibilities[component * MIXTURE_TILE + row];
        for (size_t index = 0; index < missing.count; index++) {
            const size_t line = missing.columns[index];
            if (!correlated) {
                seconds[line] += responsibility * variances[line];
            }
            for (size_t other = 0; correlated && other < missing.count; other++) {
                seconds[line * stride + missing.columns[other]] += responsibility * *spread++;
            }
        }
    }
}
