/* A column as the weights of a table's rows. */
#pragma once

#include "num/observed.h"
#include "table/table.h"

typedef struct Weighting {
    const Column *column; /* NULL if every row counts once */
    WeightKind kind;
} Weighting;

static inline bool weights_equal(const Weighting *first, const Weighting *second) {
    return first->column == NULL || second->column == NULL
               ? first->column == second->column
               : first->column->id == second->column->id && first->kind == second->kind;
}

/* The rows that count: those whose weight is neither 0 nor missing. Fails if the weights are text,
 * one is negative, a frequency is no whole number, or no row is left. */
MUST_CHECK Status weights_select_rows(const Weighting *weighting, RowSet rows, Arena *arena,
                                      RowSet *counted, Error *error);

/* How many observations a row that counts stands for, and how many such rows do together. */
static inline size_t weights_repeats(const Weighting *weighting, size_t row) {
    const bool are_counts = weighting->column != NULL && weighting->kind == WEIGHTS_FREQUENCY;
    return are_counts ? (size_t)weighting->column->numbers[row] : 1;
}

size_t weights_count(const Weighting *weighting, RowSet rows);

/* Gives a sample the weights of its `rows` of the table, which must count. Sampling weights are
 * rescaled to sum to their number. Check the arena afterwards. */
void weights_give(const Weighting *weighting, const uint32_t *rows, Sample *sample, Arena *arena);

/* The rows that count and a `sample` of their weights, without columns. Weighted rows come in the
 * order of their weights, so that the file's order changes no sum. */
MUST_CHECK Status weights_take(const Weighting *weighting, RowSet rows, Arena *arena,
                               RowSet *counted, Sample *sample, Error *error);

/* The values of a numeric column among rows that count, with weights as weights_give has them. */
MUST_CHECK Status weights_observe(const Weighting *weighting, const Column *column, RowSet rows,
                                  Arena *arena, Observed *observed, Error *error);
