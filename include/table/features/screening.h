/* Screening features for what would spoil an analysis of them. Everything here is a guess, to be
 * shown and never acted on. */
#pragma once

#include "table/features.h"
#include "table/missing_codes.h"

/* A column with a few values that are probably no measurements. */
typedef struct Suspect {
    const Column *column;
    MissingCodes values; /* none is listed if they are too many to name */
    double up_to;        /* then they are all up to this, which may be -infinity, */
    double from;         /* and all from this on, which may be infinity */
} Suspect;

typedef struct Suspects {
    size_t count;
    Suspect *items;
} Suspects;

/* The columns that hold a code labelled as a refusal, "don't know" or the like among the rows.
 * Reads only those that have such a label. Check the arena afterwards. */
Suspects screening_refusals(const ColumnList *columns, RowSet rows, Arena *arena);

typedef struct Screening {
    Suspects wild; /* customary missing codes, and values far from all the others */

    ColumnList skewed;    /* empty unless they are a fair share of the features, and `cure` helps */
    bool more_are_skewed; /* only some of a great many features were tried */
    TransformKind cure;
} Screening;

/* `rows` are those that the features were built from. Works on a sample of the matrix's rows and on
 * each feature's extent, and reads a whole column only to confirm a suspicion. */
MUST_CHECK Status screening_of(const Features *features, RowSet rows, Arena *arena,
                               Screening *screening, Task *task);

/* How to win back the rows that missing values cost. */
typedef struct Rescue {
    size_t complete;    /* rows, as things are */
    size_t answered;    /* rows with any value */
    ColumnList sparse;  /* to leave out, from the worst on */
    ColumnList kept;    /* the others, in their order */
    bool needs_filling; /* even so */
} Rescue;

/* Linear in the cells. */
MUST_CHECK Status screening_rescue(const ColumnList *columns, RowSet rows, Arena *arena,
                                   Rescue *rescue, Task *task);
