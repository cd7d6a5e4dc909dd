/* The half-steps of Lloyd's algorithm, for one start of k-means at a time. */
#pragma once

#include "assignment.h"

typedef struct Lloyd {
    const Sample *sample;
    const Points *points; /* as from lloyd_mark_missing */
    const AssignmentKernels *kernels;
    size_t clusters;
    Points centroids;      /* whose `exact` has them in double precision */
    int32_t *labels;       /* from 0 */
    size_t changed;        /* rows, in the latest assignment */
    HamerlyBounds hamerly; /* only one of these two has arrays */
    ElkanBounds elkan;
    double least_mass; /* less is what rounding leaves of rows that came and went */

    /* Sums are kept as differences from where each centroid started, which loses no digits to an
     * offset. Each chunk of rows has its own, so that threads can share a start. */
    Matrix anchors;
    size_t chunk_rows;
    size_t chunk_count;
    struct LloydChunk *chunks;
} Lloyd;

typedef enum LloydBounds {
    LLOYD_HAMERLY,
    LLOYD_ELKAN, /* a float for each row and centroid; the rows must lie within the points' scale */
} LloydBounds;

/* Whichever is quicker, within the memory that the rows themselves take. Results are the same. */
LloydBounds lloyd_choose_bounds(size_t columns, size_t clusters);

/* `filled` has the sample's rows, with something typical in place of a missing cell. Gives the
 * same, but with NaN there among the packed values. Check the arena before use. */
Points lloyd_mark_missing(const Sample *sample, const Points *filled, Arena *arena);

/* With room for `clusters` centroids. Allocates as arena_allocate does: check the arena. */
Lloyd lloyd_create(const Sample *sample, const Points *points, size_t clusters, LloydBounds bounds,
                   Arena *arena);

/* Starts afresh with no row assigned: from the first `count` of `rows`, or from `centroids`. */
void lloyd_start_at_rows(Lloyd *lloyd, const size_t *rows, size_t count);
void lloyd_start(Lloyd *lloyd, const Matrix *centroids);

/* Gives every row to its nearest centroid. */
MUST_CHECK Status lloyd_assign(Lloyd *lloyd, Task *task);

/* The same, but a centroid that gets no row is moved to the worst served one and tried again. */
MUST_CHECK Status lloyd_assign_to_all(Lloyd *lloyd, Task *task);

/* Moves each centroid to the mean of its rows, and returns the sum of their squared shifts. */
double lloyd_move(Lloyd *lloyd);

/* The rows' weighted squared distances from their centroids: in all, and unless NULL by cluster. */
MUST_CHECK Status lloyd_measure(Lloyd *lloyd, double *inertia, double *within, Task *task);

size_t lloyd_size(const Lloyd *lloyd, size_t cluster);

/* The weight of a cluster's rows that have a value in the column. */
double lloyd_mass(const Lloyd *lloyd, size_t cluster, size_t column);
