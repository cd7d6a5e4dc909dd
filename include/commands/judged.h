/* The groups that a judging command looks at: a clustering, or any column of labels. */
#pragma once

#include "shell/call.h"

typedef struct Judged {
    const char *name;
    const char *mention;  /* the same, for what a report says */
    const Result *result; /* NULL for a plain column */
    const Column *column; /* the labels, for each row of the table */
    const char *noise;    /* the label that means no group, or NULL */

    /* Filled in by judged_place. */
    Space space;
    Clustering clustering;          /* row for row with the space */
    const char *const *group_names; /* by label, from "noise" on */
    const size_t *observations;     /* by label: the sizes that frequency weights stand for */
    bool refittable;                /* the result's Clusterer made these labels from this space */

    /* Set if judged_repeat_rows repeated any: the space before that, and each row's place in it. */
    Space counted;
    const uint32_t *repeats;
} Judged;

/* Finds what `option` names, or without a value the latest clustering, and pins that name. A result
 * must be fresh. Honours the command's noise=, if it has one. */
MUST_CHECK Status judged_find(Call *call, const char *option, Judged *judged);

/* Gives the groups their space: a clustering's own, unless on= names another; for a plain column,
 * the features. Rows without a label are left out. A clustering keeps its numbers, and a column's
 * values are numbered in their natural order. */
MUST_CHECK Status judged_place(Call *call, Judged *judged);

/* Gives placed groups another space, in which they cannot be refitted. */
MUST_CHECK Status judged_move(Call *call, Judged *judged, const Space *space);

/* Under frequency weights, gives placed groups a space with a row for each observation, so that
 * they can be resampled one by one. Any other space stays. */
MUST_CHECK Status judged_repeat_rows(Call *call, Judged *judged);

/* The space for a result, in which no row of the table stands twice. */
static inline const Space *judged_result_space(const Judged *judged) {
    return judged->repeats != NULL ? &judged->counted : &judged->space;
}

/* Finds and places them, for the option of=. */
MUST_CHECK Status judged_take(Call *call, Judged *judged);

/* The group of each of `rows`, in any order: from 1, 0 for noise, and -1 without a label. The
 * clustering's sizes and `*names` go by label. */
MUST_CHECK Status judged_labels(Call *call, const Judged *judged, RowSet rows,
                                Clustering *clustering, const char *const **names);

/* The weights that `use` has chosen, or failing that the clustering's own. */
Weighting judged_weighting(const Call *call, const Judged *judged);

/* For a plot, which may be drawn after the column was renamed. */
const char *judged_present_name(const State *state, const Judged *judged, Arena *arena);

/* For the write-up: "the k-means solution", or "the species groups" for a column. */
const char *judged_prose(Arena *arena, const Judged *judged);

/* The heading of a table's column of these groups. */
const char *judged_heading(Arena *arena, const Judged *judged);

/* A mention of the group with this label, which is now called `name`. */
const char *judged_mention_group(Arena *arena, const Judged *judged, size_t label,
                                 const char *name);

/* Records that `result` was made from these groups, so that it goes stale with them. */
void judged_attach(const Judged *judged, Result *result);
