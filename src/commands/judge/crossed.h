/* A cross-table of two sets of labels, as compare and outcome show it. */
#pragma once

#include "commands/judged.h"
#include "learn/judge/agreement.h"
#include "plot/figure.h"

typedef struct CrossedSide {
    Judged judged;
    Clustering clustering; /* for each kept row; rows with a negative label are left out */
    const char *const *names;

    size_t count;   /* of the labels that occur in the table */
    size_t *labels; /* those, rising */
} CrossedSide;

typedef struct Crossed {
    CrossedSide sides[2];
    Weighting weighting;
    size_t rows; /* of the data, that are in the table */
    CrossTable table;
    Matrix counts; /* by the labels that occur; empty if there are too many to show */
} Crossed;

/* Labels the kept rows by the side's `judged`. */
MUST_CHECK Status crossed_label(Call *call, CrossedSide *side);

/* Crosses two labelled sides, over the rows that have both and count. Fails if there are none. */
MUST_CHECK Status crossed_build(Call *call, Crossed *crossed);

/* These set the key `table` and its companions in `values`, and add the grid of that name. */
void crossed_record(Call *call, const Crossed *crossed, Report *values);
void crossed_tabulate(Call *call, const Crossed *crossed);

/* A heat map of the counts sorted to its diagonal, or unless it is NULL of their `shares` of each
 * row. */
MUST_CHECK Status crossed_draw(const PlotRequest *request, const Crossed *crossed,
                               const Matrix *shares, Figure *figure);
