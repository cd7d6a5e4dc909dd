#include "pairwise_kernel.h"

#include "num/tile_exact.h"

VECTOR_INLINE void add_point(double *dissimilarities, const Doubles *surrogates,
                             const double *shares, double share, bool greatest, Metric metric) {
    VECTOR_UNROLL
    for (size_t vector = 0; vector < EXACT_VECTORS; vector++) {
        const size_t lane = vector * DOUBLE_LANES;
        const Doubles before = doubles_load(dissimilarities + lane);
        doubles_store(dissimilarities + lane,
                      greatest ? doubles_max(before, surrogates[vector])
                               : before + exact_distances(surrogates[vector], metric) *
                                              (doubles_load(shares + lane) * share));
    }
}

VECTOR_INLINE void add_layer_as(PairwiseBlock *block, size_t layer, size_t to, Metric metric) {
    /* A copy, which the compiler knows that no store to a dissimilarity can change. */
    const Pairwise pairs = *block->pairs;
    const size_t from = block->from;
    const size_t end = pairs.starts[to];
    const double *panel = block->panels + layer * PANEL_LANES * pairs.points.columns;
    const double *shares = block->shares + layer * PANEL_LANES;

    for (size_t first = pairs.starts[from]; first < end; first += EXACT_ROWS) {
        const double *rows[EXACT_ROWS];
        exact_rows(&pairs.points, first, end, rows);

        for (size_t lane = 0; lane < PANEL_LANES; lane += EXACT_WIDTH) {
            const ExactTile tile = exact_tile(rows, panel + lane, pairs.points.columns, metric);
            VECTOR_UNROLL
            for (size_t row = 0; row < EXACT_ROWS; row++) {
                if (first + row < end) {
                    add_point(block->dissimilarities[pairs.cluster_of[first + row] - from] + lane,
                              tile.surrogates[row], shares + lane, pairs.shares[first + row],
                              pairs.greatest, metric);
                }
            }
        }
    }
}

static void add_layer(PairwiseBlock *block, size_t layer, size_t to) {
    EXACT_SPECIALISE(block->pairs->metric, add_layer_as, block, layer, to);
}

static void surrogates_to_distances(PairwiseBlock *block, size_t to) {
    const Metric metric = block->pairs->metric;
    for (size_t other = 0; other < to - block->from; other++) {
        for (size_t lane = 0; lane < PANEL_LANES; lane += DOUBLE_LANES) {
            double *dissimilarities = block->dissimilarities[other] + lane;
            doubles_store(dissimilarities, exact_distances(doubles_load(dissimilarities), metric));
        }
    }
}

/* Along the columns, since these rows are too few and too scattered to be worth a panel. */
VECTOR_INLINE double surrogate_between(const double *first, const double *second, size_t columns,
                                       Metric metric) {
    if (metric_is_general(metric)) {
        return metric_general_distance(metric, first, second, columns);
    }
    Doubles surrogates[VECTOR_PARTS] = {0};
    size_t column = 0;
    for (; column + DOUBLE_SPAN <= columns; column += DOUBLE_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            const size_t place = column + part * DOUBLE_LANES;
            const Doubles difference = doubles_load(first + place) - doubles_load(second + place);
            surrogates[part] = exact_add_term(surrogates[part], difference, metric);
        }
    }
    return doubles_total(surrogates) +
           metric_surrogate(metric, first + column, second + column, columns - column);
}

VECTOR_INLINE PairTotals cross_as(const PointBatch *first, const PointBatch *second, size_t columns,
                                  Metric metric) {
    PairTotals totals = {0};
    for (size_t one = 0; one < first->count; one++) {
        double sum = 0;
        for (size_t other = 0; other < second->count; other++) {
            const double distance = metric_from_surrogate(
                metric, surrogate_between(first->rows[one], second->rows[other], columns, metric));
            sum += distance * second->copies[other];
            totals.greatest = distance > totals.greatest ? distance : totals.greatest;
        }
        totals.sum += sum * first->copies[one];
    }
    return totals;
}

static PairTotals cross(const PointBatch *first, const PointBatch *second, size_t columns,
                        Metric metric) {
    return EXACT_SPECIALISE(metric, cross_as, first, second, columns);
}

const PairwiseKernels KERNEL_NAME(pairwise_kernels) = {
    .add_layer = add_layer,
    .surrogates_to_distances = surrogates_to_distances,
    .cross = cross,
};
