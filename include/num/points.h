/* Rows packed in single precision for the distance tile (num/tile.h).
 *
 * A packed value is (value - centre) * scale. The centre is a typical row, so that an offset loses
 * no precision, and the scale is a power of two that brings every value within 1 of zero. Rows are
 * stored in blocks of POINTS_BLOCK, each block column by column, so a vector holds one column of
 * neighbouring rows.
 *
 * Under a general metric nothing is packed: the scale is 1, the norms are 0, and distances come
 * from `exact`, by points_measure_block. */
#pragma once

#include "base/task.h"
#include "num/kernel.h"
#include "num/metric.h"

enum {
    POINTS_BLOCK = KERNEL_MOST_LANES,
    POINTS_PADDING = 2 * POINTS_BLOCK, /* the widest tile */
};

typedef struct Points {
    size_t rows;
    size_t columns;
    size_t padded_rows; /* a multiple of POINTS_PADDING */
    Metric metric;
    Matrix exact; /* the rows that were packed, for settling close calls; not a copy */
    const double *centre;
    double scale;
    double surrogate_scale; /* a packed surrogate is the exact surrogate times this */
    float *values;          /* zero in the padding */
    float *norms; /* each row's packed surrogate from the centre; infinite in the padding */
    float largest_norm;
    const double *panels; /* `exact` in blocks, as num/panel.h has them; or NULL */
} Points;

/* Packs rows that have been through metric_prepare (which Euclidean and Manhattan rows may skip).
 * Linear time. */
MUST_CHECK Status points_pack(const Matrix *prepared, Metric metric, Arena *arena, Points *points,
                              Task *task);

/* The power of two that brings `extent` within 1. */
double points_safe_scale(double extent);

/* Packs other rows with the centre and scale of `model`, so that a tile can take one of each. */
MUST_CHECK Status points_pack_like(const Points *model, const Matrix *prepared, Arena *arena,
                                   Points *points, Task *task);

/* Packs one row at packed[0], packed[POINTS_BLOCK] ... and returns its norm. Values that would
 * overflow, some 1e15 times the extent of the points away, are drawn in to that distance. */
float points_pack_row(const Points *points, const double *row, float *packed);

/* For a general metric: the distances of the POINTS_BLOCK queries from `first` on to each of the
 * points from `begin` to before `end`, POINTS_BLOCK to a point. The queries need points_lay_panels.
 */
static inline void points_measure_block(const Points *points, const Points *queries, size_t first,
                                        size_t begin, size_t end, double *distances) {
    metric_measure_panel(points->metric, queries->panels + first * queries->columns, &points->exact,
                         begin, end, distances);
}

MUST_CHECK Status points_lay_panels(Points *points, Arena *arena, Task *task);

/* A row's first value; its next is POINTS_BLOCK floats further on. */
static inline float *points_at(const Points *points, size_t row) {
    return points->values + (row / POINTS_BLOCK * points->columns) * POINTS_BLOCK +
           row % POINTS_BLOCK;
}

static inline double points_exact_surrogate(const Points *points, size_t first, size_t second) {
    return metric_surrogate(points->metric, matrix_row(&points->exact, first),
                            matrix_row(&points->exact, second), points->columns);
}

/* An exact surrogate on the packed scale, held low enough that a few may be added together. */
static inline float points_pack_surrogate(const Points *points, double surrogate) {
    const double packed = surrogate * points->surrogate_scale;
    return packed < 1e37 ? (float)packed : 1e37F;
}

/* A tile's surrogate differs from exact surrogate * surrogate_scale by less than this, given the
 * two rows' norms or anything larger. Packing, the norms and each of the sum's terms round once, by
 * at most 2^-24 of twice the norms; the constant covers underflow. */
static inline float points_error(const Points *points, float first_norm, float second_norm) {
    return (float)(points->columns + 8) * 0x1p-23F * (first_norm + second_norm) + 0x1p-100F;
}
