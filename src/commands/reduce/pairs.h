/* Pairs of variables, each with an estimate and its interval. */
#pragma once

#include "shell/call.h"

/* The matrices are symmetric. */
typedef struct Pairs {
    Matrix values;
    Matrix lows;
    Matrix highs;
    size_t count;
    const uint32_t *cells; /* one for each pair that has a value, from the largest in size down */
} Pairs;

/* Lists the pairs of `values`, and makes room for their intervals, with NaN on the diagonal. */
MUST_CHECK Status pairs_begin(const Matrix *values, Arena *arena, Pairs *pairs, Error *error);

/* Sets a cell, and its mirror across the diagonal. */
void pairs_set(const Matrix *matrix, size_t cell, double value);

/* Gives `ci_low` and `ci_high`, and begins a table, to which the caller adds columns. */
Grid *pairs_report(Report *report, const Pairs *pairs, const char *name, const char *heading);

/* Begins the line of a pair in that table. `names` are mentions. */
void pairs_add_line(Grid *grid, const Pairs *pairs, const char *const *names, size_t cell);

/* A named interval for each of the strongest pairs. */
void pairs_draw(const Pairs *pairs, const char *const *names, Figure *figure);
