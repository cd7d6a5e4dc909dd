#include "table/features/weights.h"

#include "base/sort.h"
#include "num/observed.h"

/* More than there are people, and few enough for any table's total to fit in 64 bits. */
static const double largest_count = 1e10;

/* A weight stays this share of the largest, so that its products do not round to 0. */
static const double least_share = 1e-30;

static Status check_weight(const Weighting *weighting, size_t row, Error *error) {
    const double weight = weighting->column->numbers[row];
    if (weight < 0) {
        return FAIL(error,
                    "A weight cannot be negative, but %s holds %s. If that stands for no answer, "
                    "say so with missing; otherwise leave those rows out with filter.",
                    weighting->column->name, number_exact(weight).text);
    }
    if (weighting->kind == WEIGHTS_FREQUENCY &&
        (weight > floor(weight) || weight > largest_count)) {
        return FAIL(error,
                    "Frequency weights count repeated rows, in whole numbers up to 10^10, but %s "
                    "holds %s. For survey weights, "
                    "use weights=sampling.",
                    weighting->column->name, number_exact(weight).text);
    }
    return STATUS_OK;
}

Status weights_select_rows(const Weighting *weighting, RowSet rows, Arena *arena, RowSet *counted,
                           Error *error) {
    const Column *column = weighting->column;
    *counted = rows;
    if (column == NULL) {
        return STATUS_OK;
    }
    if (column->numbers == NULL) {
        return FAIL(error,
                    "Weights are numbers, but %s holds text. Choose another with use weight=.",
                    column->name);
    }
    uint32_t *positive = ARENA_ARRAY(arena, uint32_t, rows.count);
    TRY(arena_check(arena, error));

    *counted = (RowSet){0, positive};
    for (size_t index = 0; index < rows.count; index++) {
        TRY(check_weight(weighting, rows.rows[index], error));
        positive[counted->count] = rows.rows[index];
        counted->count += column->numbers[rows.rows[index]] > 0;
    }
    if (counted->count == 0) {
        return FAIL(error,
                    "The weight %s is 0 or missing in every row. Choose another with use "
                    "weight=.",
                    column->name);
    }
    return STATUS_OK;
}

size_t weights_count(const Weighting *weighting, RowSet rows) {
    size_t count = 0;
    for (size_t index = 0; index < rows.count; index++) {
        count += weights_repeats(weighting, rows.rows[index]);
    }
    return count;
}

/* Weights are first taken in units of the largest, so that their sum stays representable, and so
 * that equal ones become exactly 1. */
static void rescale_to_count(double *weights, size_t count) {
    double largest = 0;
    for (size_t index = 0; index < count; index++) {
        largest = fmax(largest, weights[index]);
    }
    double total = 0;
    for (size_t index = 0; index < count; index++) {
        weights[index] = fmax(weights[index] / largest, least_share);
        total += weights[index];
    }
    for (size_t index = 0; index < count; index++) {
        weights[index] *= (double)count / total;
    }
}

void weights_give(const Weighting *weighting, const uint32_t *rows, Sample *sample, Arena *arena) {
    const size_t count = sample->matrix.rows;
    double *weights = weighting->column != NULL ? ARENA_ARRAY(arena, double, count) : NULL;
    if (weights == NULL) {
        return;
    }
    for (size_t index = 0; index < count; index++) {
        weights[index] = weighting->column->numbers[rows[index]];
    }
    if (weighting->kind == WEIGHTS_SAMPLING) {
        rescale_to_count(weights, count);
    }
    sample->weights = weights;
    sample->weight_kind = weighting->kind;
}

Status weights_take(const Weighting *weighting, RowSet rows, Arena *arena, RowSet *counted,
                    Sample *sample, Error *error) {
    SCRATCH(scratch);
    TRY(weights_select_rows(weighting, rows, scratch, counted, error));
    const size_t count = counted->count;
    *sample = (Sample){.matrix.rows = count};
    if (weighting->column == NULL) {
        return STATUS_OK;
    }
    uint32_t *ordered = ARENA_COPY(arena, uint32_t, counted->rows, count);
    uint32_t *spare = ARENA_ARRAY(scratch, uint32_t, count);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * count);
    TRY(arena_check(arena, error));
    TRY(arena_check(scratch, error));

    for (size_t index = 0; index < count; index++) {
        keys[index] = sort_key(weighting->column->numbers[ordered[index]]);
    }
    sort_pairs(keys, ordered, count, keys + count, spare);
    counted->rows = ordered;
    weights_give(weighting, ordered, sample, arena);
    return arena_check(arena, error);
}

Status weights_observe(const Weighting *weighting, const Column *column, RowSet rows, Arena *arena,
                       Observed *observed, Error *error) {
    SCRATCH(scratch);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * rows.count);
    uint32_t *present = ARENA_ARRAY(scratch, uint32_t, 2 * rows.count);
    Sample sample = {.matrix = matrix_create(scratch, rows.count, 1)};
    TRY(arena_check(scratch, error));

    size_t count = 0;
    for (size_t index = 0; index < rows.count; index++) {
        const uint32_t row = rows.rows[index];
        present[count] = row;
        keys[count] = weighting->column != NULL ? sort_key(weighting->column->numbers[row]) : 0;
        count += !column_is_missing(column, row);
    }
    /* In the order of their weights, so that the file's order changes no sum. */
    sort_pairs(keys, present, count, keys + rows.count, present + rows.count);
    sample.matrix.rows = count;
    for (size_t index = 0; index < count; index++) {
        sample.matrix.values[index] = column->numbers[present[index]];
    }
    weights_give(weighting, present, &sample, scratch);
    TRY(arena_check(scratch, error));
    return observed_take(&sample, 0, arena, observed, error);
}
