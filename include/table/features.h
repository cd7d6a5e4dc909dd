/* Building the sample that analyses read. */
#pragma once

#include "num/scaling.h"
#include "num/transform.h"
#include "table/features/weights.h"
#include "table/summary.h"

typedef enum MissingRule {
    MISSING_DROP,
    MISSING_MEAN,
    MISSING_MEDIAN,
    MISSING_KEEP, /* but a row without any value is dropped */
} MissingRule;

/* How columns become features: missing cells are settled, then they are transformed, then scaled.
 */
typedef struct Preparation {
    MissingRule missing;
    TransformKind transform;
    ScaleKind scale;
    Takes takes; /* the method's; with TAKES_NOMINAL, text becomes columns of indicators */
    Weighting weighting;
    const char *const *categories; /* the names of numeric columns that are nominal, like text */
    size_t category_count;
} Preparation;

bool features_is_nominal(const Preparation *preparation, const Column *column);

/* The matrix's rows are in the lexicographic order of their own values, and equal rows in that of
 * their weights, then the file's. So the order of a file changes no result, and repeated rows are
 * neighbours. */
typedef struct Features {
    Arena *arena;
    ColumnList columns;
    const char *const *names;
    Sample sample;          /* transformed and scaled */
    const uint32_t *rows;   /* the position in the table of each of the matrix's rows */
    const Summary *extents; /* summary_extent of each column in those rows */
    Transform transform;
    Scaling scaling;
    MissingRule missing;
    const double *fills; /* what stands for a missing value in each column; NULL if none does */

    size_t distinct_rows;
    size_t incomplete_rows; /* dropped, filled in or kept */
    size_t empty_rows;      /* those of them that MISSING_KEEP dropped */
    size_t weightless_rows; /* left out, for a weight that is 0 or missing */
    Weighting weighting;
    ColumnList constants; /* asked for, but left out */

    const struct Features *codes; /* what features_as_categories made these from, or NULL */
} Features;

/* Leaves out columns that are constant or empty. Fails, naming the columns to blame, if one holds
 * text that is not taken, its values are too large, or no row or column is left. `arena` keeps the
 * columns alive. Time and memory are linear in the cells. */
MUST_CHECK Status features_build(const ColumnList *columns, RowSet rows, Preparation preparation,
                                 Arena *arena, Features *features, Task *task);

/* Of some columns of a table that was `opened` as correlations or covariances, which become
 * correlations if they are to be z-scored. The sample's rows are those variables' own. Keeps
 * `columns`. */
MUST_CHECK Status features_of_correlations(const ColumnList *opened, const ColumnList *columns,
                                           ScaleKind scale, Arena *arena, Features *features,
                                           Task *task);

/* The features of other rows, with the fills, transform and scaling of `fitted`, whose arena
 * `arena` keeps alive. `columns` match its, but the rows have weights of their own. */
MUST_CHECK Status features_build_like(const Features *fitted, const ColumnList *columns,
                                      RowSet rows, Weighting weighting, Arena *arena,
                                      Features *features, Task *task);

/* The same rows with every column nominal, as if categories= had listed them all. `fitted` must be
 * unscaled, and have no fills. */
MUST_CHECK Status features_as_categories(const Features *fitted, Arena *arena, Features *features,
                                         Task *task);

/* Its rows of the table. Weighted ones are repeated in proportion, to as many as they are worth but
 * no more than `most`. Check the arena. */
RowSet features_spread_rows(const Features *features, size_t most, Arena *arena);

/* The matrix in the data's own units, exactly, with missing values filled in. */
MUST_CHECK Status features_raw(const Features *features, Arena *arena, Matrix *raw, Task *task);

/* A value of the matrix's `column` in the data's own units. Not for rows scaled to unit length. */
double features_original(const Features *features, size_t column, double value);
