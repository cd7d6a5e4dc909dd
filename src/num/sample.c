#include "num/sample.h"

const char *sample_holds_words(Holds holds) {
    static const char *const words[] = {
        [HOLDS_ROWS] = "rows",
        [HOLDS_DISTANCES] = "distances",
        [HOLDS_CORRELATIONS] = "correlations or covariances",
    };
    return words[holds];
}

Status sample_require(const Sample *sample, Takes takes, const char *method, Error *error) {
    if (sample->holds == HOLDS_DISTANCES && !(takes & TAKES_DISTANCES)) {
        return FAIL(
            error,
            "This is a table of distances, and %s needs features for each observation. Make "
            "some with mds, and analyse them with on=mds; or, if these rows are "
            "observations, open it with holds=rows.",
            method);
    }
    if (sample->holds == HOLDS_CORRELATIONS && !(takes & TAKES_CORRELATIONS)) {
        return FAIL(error,
                    "This is a table of %s, and %s needs a row for each observation. Open the data "
                    "that it was computed from; or, if its rows are observations, open it with "
                    "holds=rows.",
                    sample_holds_words(sample->holds), method);
    }
    if (sample->has_missing && !(takes & TAKES_MISSING)) {
        return FAIL(error,
                    "Some values are missing, and %s needs complete rows. Drop or fill the others "
                    "with use missing=drop or use missing=median.",
                    method);
    }
    if (sample->weights != NULL && !(takes & TAKES_WEIGHTS)) {
        return FAIL(error,
                    "The rows have weights, which %s cannot use. To run it without them: use "
                    "weight=none",
                    method);
    }
    return STATUS_OK;
}

double sample_total(const Sample *sample) {
    if (sample->weights == NULL) {
        return (double)(sample->holds == HOLDS_CORRELATIONS ? sample->observations
                                                            : sample->matrix.rows);
    }
    double total = 0;
    for (size_t row = 0; row < sample->matrix.rows; row++) {
        total += sample->weights[row];
    }
    return total;
}

double sample_effective_size(const Sample *sample) {
    const double total = sample_total(sample);
    if (sample->weights == NULL || sample_is_counted(sample)) {
        return total;
    }
    double squares = 0;
    for (size_t row = 0; row < sample->matrix.rows; row++) {
        squares += sample->weights[row] * sample->weights[row];
    }
    return total * total / squares;
}

bool sample_has_nominal(const Sample *sample) {
    for (size_t column = 0; sample->columns != NULL && column < sample->matrix.columns; column++) {
        if (sample->columns[column].kind == FEATURE_NOMINAL) {
            return true;
        }
    }
    return false;
}

size_t sample_feature_end(const Sample *sample, size_t column) {
    size_t end = column + 1;
    while (sample->columns != NULL && end < sample->matrix.columns &&
           sample->columns[end].feature == sample->columns[column].feature) {
        end++;
    }
    return end;
}

size_t sample_feature_count(const Sample *sample) {
    size_t count = 0;
    for (size_t column = 0; column < sample->matrix.columns; count++) {
        column = sample_feature_end(sample, column);
    }
    return count;
}

static Matrix take_both_margins(Arena *arena, const Matrix *distances, const uint32_t *rows,
                                size_t count) {
    const Matrix taken = matrix_create(arena, count, count);
    for (size_t first = 0; taken.values != NULL && first < count; first++) {
        for (size_t second = 0; second < count; second++) {
            matrix_row(&taken, first)[second] = matrix_row(distances, rows[first])[rows[second]];
        }
    }
    return taken;
}

const double *sample_take_weights(Arena *arena, const Sample *sample, const uint32_t *rows,
                                  size_t count) {
    double *weights = sample->weights != NULL ? ARENA_ARRAY(arena, double, count) : NULL;
    for (size_t index = 0; weights != NULL && index < count; index++) {
        weights[index] = sample->weights[rows[index]];
    }
    return weights;
}

/* Systematic sampling: a row is taken once for each of the evenly spaced marks within its weight.
 */
uint32_t *sample_spread_rows(Arena *arena, const Sample *sample, size_t count) {
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, count);
    const double step = sample_total(sample) / (double)count;
    size_t row = 0;
    double reached = sample_weight(sample, 0);
    for (size_t index = 0; rows != NULL && index < count; index++) {
        while (reached < ((double)index + 0.5) * step && row + 1 < sample->matrix.rows) {
            reached += sample_weight(sample, ++row);
        }
        rows[index] = (uint32_t)row;
    }
    return rows;
}

Sample sample_take_rows(Arena *arena, const Sample *sample, const uint32_t *rows, size_t count) {
    Sample taken = *sample;
    taken.matrix = sample->holds == HOLDS_DISTANCES
                       ? take_both_margins(arena, &sample->matrix, rows, count)
                       : matrix_take_rows(arena, &sample->matrix, rows, count);
    taken.weights = sample_take_weights(arena, sample, rows, count);
    return taken;
}
