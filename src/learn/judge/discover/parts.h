/* The steps of the search for groups. */
#pragma once

#include "../gap/parts.h"
#include "learn/judge/discover.h"

/* A clustering of some rows, with its clusters joined wherever they have no gap. */
typedef struct Candidate {
    DiscoverSource source;
    int32_t *labels; /* from 1, and 0 for the rows of clusters that were set aside */
    size_t groups;
    double p; /* of its weakest boundary */
} Candidate;

typedef struct Candidates {
    size_t count;
    Candidate *items; /* those with the most groups first, and of those the surest */
} Candidates;

/* Clusters `plain` in many ways, and tests each on `space`, which holds the same rows jittered. */
MUST_CHECK Status candidates_find(const Matrix *plain, const GapSpace *space, size_t searches,
                                  Arena *arena, Candidates *candidates, Task *task);

/* Gives each row the number of its cluster's set, from 1; 0 if the cluster was set aside. */
void candidates_relabel(const Gaps *gaps, int32_t *labels, size_t rows);

/* Labels rows 1 and 2 by their side of the deepest valley in any direction. They are all left 0
 * unless it is deeper than the same search finds in normal noise, as one of `searches`. */
MUST_CHECK Status pursuit_split(const Matrix *rows, size_t searches, int32_t *labels, Task *task);
