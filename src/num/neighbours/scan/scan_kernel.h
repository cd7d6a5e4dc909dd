/* The inner loops of the neighbour scan (scan.h). */
#pragma once

#include "candidates.h"

/* One thread's working space. */
typedef struct ScanRoom {
    Ranking ranking;
    float *queries; /* one block of packed points */
} ScanRoom;

typedef struct ScanKernels {
    /* Offers every point of `cell` to the lists of up to POINTS_BLOCK `queries`, and if
     * `mutual` offers the queries to the cell's lists too. */
    void (*offer)(const Candidates *lists, const uint32_t *queries, size_t count, const Cell *cell,
                  bool mutual, const ScanRoom *room);

    /* Trims a list of at least k members to little more than k. */
    void (*tighten)(const Candidates *lists, size_t point, const Ranking *ranking);

    /* The product of `direction` with each point of `cell`, padding included. */
    void (*project)(const Points *points, const Cell *cell, const float *direction, float *heights);

    /* The nearest of `centres` to each point from `begin`, a multiple of POINTS_PADDING. */
    void (*assign)(const Points *points, size_t begin, size_t end, const Points *centres,
                   uint32_t *nearest);
} ScanKernels;

KERNEL_DECLARE(ScanKernels, scan_kernels);
