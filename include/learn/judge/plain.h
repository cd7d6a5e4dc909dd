/* The gap test counts rows, so each must have a place and stand for one observation. This makes
 * such rows from a sample with missing cells or weights, or from distances. It never reads a
 * clustering's labels, which would pull rows towards their clusters and so dig a valley. */
#pragma once

#include "base/task.h"
#include "num/sample.h"

typedef struct PlainRows {
    Matrix filled;        /* the sample's own rows, with a number in every cell */
    Sample sample;        /* drawn from those: complete and unweighted */
    const uint32_t *rows; /* which were drawn, rising and perhaps repeated; NULL for each once */
} PlainRows;

/* A missing feature is taken from the nearest of some random rows that have it (a hot deck;
 * Andridge and Little, 2010). A row is then drawn as often as its frequency weight says, or with a
 * chance in proportion to its sampling weight. Distances become coordinates by classical scaling.
 * Takes no seed, and for rows time linear in the cells. */
MUST_CHECK Status plain_rows_draw(const Sample *sample, Arena *arena, PlainRows *plain, Task *task);
