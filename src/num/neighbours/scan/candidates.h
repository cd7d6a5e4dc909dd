/* For every point, the others that may yet prove to be among its k nearest. They are screened by
 * their packed surrogates, with room for rounding, and ranked by their exact ones. */
#pragma once

#include "cells.h"

typedef struct Candidates {
    const Cells *cells;
    size_t k;
    size_t capacity; /* of each list, in whole vectors */
    bool steers;   /* the limits decide where an approximate search looks, so are no mere screen */
    float *limits; /* a packed surrogate above this cannot make the point's k nearest */
    uint32_t *counts;
    float *surrogates;
    uint32_t *members;
} Candidates;

/* One thread's room to rank a list. */
typedef struct Ranking {
    uint64_t *keys;
    uint32_t *members;
    double *surrogates;
    uint32_t *places; /* in the list, from the nearest on */
} Ranking;

size_t candidates_capacity(size_t k);

/* These two leave a lack of memory marked in the arena. */
Candidates candidates_create(Arena *arena, const Cells *cells, size_t k);
Ranking candidates_create_ranking(Arena *arena, const Candidates *lists);

void candidates_clear(const Candidates *lists, size_t point);

/* Lowers the point's limit, given that k of its members lie within `surrogate`, and drops those
 * beyond it. If ties leave too little room, only the k nearest stay. */
void candidates_trim(const Candidates *lists, size_t point, float surrogate,
                     const Ranking *ranking);

/* Ranks the point's members by exact surrogate, then by row; `surrogates` go by place in the list.
 */
void candidates_rank(const Candidates *lists, size_t point, const Ranking *ranking);
