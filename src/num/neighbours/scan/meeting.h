/* The meeting of two cells, in which each point is offered those across that may be its neighbours.
 *
 * Along the line between the centres, the difference of two points' heights is a lower bound on
 * their distance. So only the points near the border need be measured, and the farther back one
 * stands, the fewer of the other side. */
#pragma once

#include "scan_kernel.h"

/* One of two cells that meet. Heights rise towards the other cell; the lists go by place in it. */
typedef struct Side {
    const Cell *cell;
    float *heights;
    float *reaches;    /* how high each point may find a neighbour */
    float top;         /* the greatest height */
    float top_reach;   /* the greatest reach */
    uint32_t *seekers; /* the points that may have a neighbour across */
    size_t seeker_count;
    uint32_t *involved; /* those, and the points that may be a neighbour of one across */
    size_t involved_count;
} Side;

/* The greatest height and reach of some points. */
typedef struct Tops {
    float height;
    float reach;
} Tops;

/* One thread's working space. */
typedef struct Meeting {
    const ScanKernels *kernels;
    const Candidates *lists;
    ScanRoom room;
    float *direction;
    Side sides[2];
    Targets gathered; /* the involved points of one side */
    uint32_t *keys;
    Tops *rests; /* of those from each block on */
} Meeting;

/* Allocates as arena_allocate does. */
Meeting meeting_create(Arena *arena, const Candidates *lists);

/* `boldness` is the share of its radius that a point looks across: 1 is exact. */
MUST_CHECK Status meeting_hold(Meeting *meeting, const Cell *first, const Cell *second,
                               float boldness, Task *task);

/* Offers every point of a cell to some queries. */
MUST_CHECK Status meeting_offer_cell(const Meeting *meeting, const uint32_t *queries, size_t count,
                                     const Cell *cell, Task *task);

/* The least boldness at which `point` would be offered `other`. */
float meeting_boldness_needed(Meeting *meeting, size_t point, size_t other);
