#include "num/observed.h"

#include "base/sort.h"

#include <math.h>

Status observed_take(const Sample *sample, size_t column, Arena *arena, Observed *observed,
                     Error *error) {
    const size_t rows = sample->matrix.rows;
    const double *cells = matrix_take_column(arena, &sample->matrix, column);
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, rows);
    *observed = (Observed){.values = ARENA_ARRAY(arena, double, rows),
                           .weights = ARENA_ARRAY(arena, double, rows)};
    TRY(arena_check(arena, error));
    TRY(sort_order(cells, rows, order, error));

    for (size_t rank = 0; rank < rows && !isnan(cells[order[rank]]); rank++) {
        observed->values[rank] = cells[order[rank]];
        observed->weights[rank] = sample_weight(sample, order[rank]);
        observed->total += observed->weights[rank];
        observed->count++;
    }
    return STATUS_OK;
}

Status observed_gather(const Sample *sample, size_t column, Arena *arena, Observed *observed,
                       Error *error) {
    *observed = (Observed){.values = matrix_take_column(arena, &sample->matrix, column),
                           .weights = ARENA_ARRAY(arena, double, sample->matrix.rows)};
    TRY(arena_check(arena, error));

    for (size_t row = 0; row < sample->matrix.rows; row++) {
        if (!isnan(observed->values[row])) {
            observed->values[observed->count] = observed->values[row];
            observed->weights[observed->count++] = sample_weight(sample, row);
            observed->total += sample_weight(sample, row);
        }
    }
    return STATUS_OK;
}

/* The value at `position`, from 0, were each repeated by its weight. */
static double observed_at(const Observed *observed, double position) {
    size_t rank = 0;
    double reached = observed->weights[0];
    while (reached <= position && rank + 1 < observed->count) {
        reached += observed->weights[++rank];
    }
    return observed->values[rank];
}

double observed_quantile(const Observed *observed, double share) {
    const double position = share * fmax(observed->total - 1, 0);
    const double below = observed_at(observed, floor(position));
    return below + (position - floor(position)) * (observed_at(observed, ceil(position)) - below);
}

double observed_mean(const Observed *observed) {
    double sum = 0;
    for (size_t rank = 0; rank < observed->count; rank++) {
        sum += observed->weights[rank] * observed->values[rank];
    }
    return sum / observed->total;
}

/* The population SD, in units that keep the squares representable. */
static double observed_deviation(const Observed *observed, double unit) {
    const double mean = observed_mean(observed);
    double squares = 0;
    for (size_t rank = 0; rank < observed->count; rank++) {
        const double deviation = (observed->values[rank] - mean) / unit;
        squares += observed->weights[rank] * deviation * deviation;
    }
    return sqrt(squares / observed->total);
}

double observed_sd(const Observed *observed) {
    if (observed->count == 0 || observed->total <= 1) {
        return NAN;
    }
    const double unit = observed->values[observed->count - 1] / 2 - observed->values[0] / 2;
    const double correction = sqrt(observed->total / (observed->total - 1));
    return unit > 0 ? unit * observed_deviation(observed, unit) * correction : 0;
}
