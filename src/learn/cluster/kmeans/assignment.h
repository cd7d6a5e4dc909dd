/* Giving each row the label of its nearest centroid, the first of equals, and moving those that
 * change within a tally.
 *
 * Both kernels pass over rows that bounds show to be safe, screen the others in single precision,
 * and settle close calls exactly. Rows move in order, so the two give the same bits. */
#pragma once

#include "num/points.h"
#include "num/sample.h"

#include <math.h>

enum {
    ASSIGNMENT_BATCH = 64, /* rows that are assigned together: one bit each in a word */
};

/* The rows in each cluster, as a count and a weighted sum of their differences from its anchor. */
typedef struct Tally {
    size_t *counts;
    double *sums;
    double *masses; /* their weight; with missing cells, by column that of those that have it */
} Tally;

/* Hamerly (2010): a row cannot change its cluster until the centroids have drifted as far as its
 * two nearest differed in distance. Distances are in packed units. */
typedef struct HamerlyBounds {
    double drift;    /* adds up every move's two longest shifts */
    float *expiries; /* by row, in whole batches: the drift at which to look at it again */
} HamerlyBounds;

/* Elkan (2003): a row needs no distance to a centroid whose lower bound exceeds the upper bound for
 * its own. A bound allows for the drift at the time it was set, so no move has to touch it. */
typedef struct ElkanBounds {
    float *drifts;    /* by centroid: its shifts added up, rounding upwards; NaN in the padding */
    float *uppers;    /* by row, less its centroid's drift */
    float *lowers;    /* by row and then centroid, plus that one's drift */
    float *centroids; /* packed, but one after another */
} ElkanBounds;

/* The length of a row of ElkanBounds' `lowers` or `centroids`. */
static inline size_t elkan_padded(size_t count) {
    return (count + KERNEL_MOST_LANES - 1) / KERNEL_MOST_LANES * KERNEL_MOST_LANES;
}

typedef struct Assignment {
    const Sample *sample;
    const Points *points; /* as from lloyd_mark_missing */
    const Points *centroids;
    const Matrix *anchors;
    int32_t *labels; /* from 0, or -1 before the first assignment; padded like the points */
    HamerlyBounds hamerly;
    ElkanBounds elkan;
    Tally tally;
    float *spare;     /* room to pack ASSIGNMENT_BATCH rows */
    uint32_t *rivals; /* room to list every centroid */
} Assignment;

/* Squared, and over the cells that the row has. */
static inline double assignment_distance(const Sample *sample, size_t row, const double *centroid) {
    const double *values = matrix_row(&sample->matrix, row);
    if (!sample->has_missing) {
        return metric_squared_distance(values, centroid, sample->matrix.columns);
    }
    double squares = 0;
    for (size_t column = 0; column < sample->matrix.columns; column++) {
        const double difference = values[column] - centroid[column];
        const double square = difference * difference;
        squares += square > 0 ? square : 0; /* which NaN is not */
    }
    return squares;
}

typedef struct AssignmentKernels {
    /* `begin` is a multiple of ASSIGNMENT_BATCH. Returns how many rows changed their cluster. */
    size_t (*assign)(const Assignment *assignment, size_t begin, size_t end);
} AssignmentKernels;

KERNEL_DECLARE(AssignmentKernels, hamerly_kernels);
KERNEL_DECLARE(AssignmentKernels, elkan_kernels);
