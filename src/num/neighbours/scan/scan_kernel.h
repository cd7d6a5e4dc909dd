/* The inner loops of the neighbour scan (scan.h). */
#pragma once

#include "candidates.h"

/* One thread's working space. */
typedef struct ScanRoom {
    Ranking ranking;
    float *queries; /* one block of packed points */
} ScanRoom;

/* Points to be offered: those of a cell, where they lie, or else some that have been gathered. */
typedef struct Targets {
    Points points;
    size_t first;            /* the number of a cell's first */
    const uint32_t *numbers; /* of those gathered */
    float *limits;           /* theirs, or higher; NULL for a cell */
} Targets;

typedef struct ScanKernels {
    /* Offers the targets to the lists of up to POINTS_BLOCK `queries`. Gathered ones are offered
     * the queries too. */
    void (*offer)(const Candidates *lists, const uint32_t *queries, size_t count,
                  const Targets *targets, const ScanRoom *room);

    /* Fills the values, the norms and the limits from the numbers. */
    void (*gather)(const Candidates *lists, const Targets *targets);

    /* Trims a list of at least k members to little more than k. */
    void (*tighten)(const Candidates *lists, size_t point, const Ranking *ranking);

    /* The product of `direction` with each point of `cell`, padding included. */
    void (*project)(const Points *points, const Cell *cell, const float *direction, float *heights);

    /* The nearest of `centres` to each point from `begin`, a multiple of POINTS_PADDING. */
    void (*assign)(const Points *points, size_t begin, size_t end, const Points *centres,
                   uint32_t *nearest);
} ScanKernels;

KERNEL_DECLARE(ScanKernels, scan_kernels);
