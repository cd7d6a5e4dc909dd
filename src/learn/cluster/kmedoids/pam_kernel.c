#include "pam_kernel.h"

#include "num/tile_exact.h"

VECTOR_INLINE void add_to(double *sums, Doubles terms) {
    doubles_store(sums, doubles_load(sums) + terms);
}

VECTOR_INLINE void weigh_row(const PamRows *rows, size_t row, const Doubles *surrogates,
                             double *gains, double *losses, Metric metric) {
    const Doubles nearest = doubles_splat(rows->nearest[row]);
    const Doubles second = doubles_splat(rows->second[row]);
    losses += (size_t)rows->owners[row] * PANEL_LANES;

    VECTOR_UNROLL
    for (size_t vector = 0; vector < EXACT_VECTORS; vector++) {
        const Doubles distances = exact_distances(surrogates[vector], metric);
        const Doubles kept = doubles_min(distances, nearest);
        add_to(gains + vector * DOUBLE_LANES, nearest - kept);
        add_to(losses + vector * DOUBLE_LANES, doubles_min(distances, second) - kept);
    }
}

VECTOR_INLINE void weigh_as(const PamRows *shared, const double *candidates, double *gains,
                            double *losses, Metric metric) {
    /* Copies, which the compiler knows that no store to a sum can change. */
    const PamRows rows = *shared;
    const Matrix matrix = *rows.matrix;

    for (size_t first = 0; first < matrix.rows; first += EXACT_ROWS) {
        const double *values[EXACT_ROWS];
        exact_rows(&matrix, first, matrix.rows, values);

        for (size_t lane = 0; lane < PANEL_LANES; lane += EXACT_WIDTH) {
            const ExactTile tile = exact_tile(values, candidates + lane, matrix.columns, metric);
            VECTOR_UNROLL
            for (size_t row = 0; row < EXACT_ROWS; row++) {
                if (first + row < matrix.rows) {
                    weigh_row(&rows, first + row, tile.surrogates[row], gains + lane, losses + lane,
                              metric);
                }
            }
        }
    }
}

static void weigh(const PamRows *rows, const double *candidates, double *gains, double *losses) {
    EXACT_SPECIALISE(rows->metric, weigh_as, rows, candidates, gains, losses);
}

const PamKernels KERNEL_NAME(pam_kernels) = {.weigh = weigh};
