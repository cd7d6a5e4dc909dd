#include "pam_kernel.h"

#include "num/vector.h"

#define PANEL_VECTORS (PANEL_LANES / DOUBLE_LANES)

VECTOR_INLINE void add_to(double *sums, Doubles terms) {
    doubles_store(sums, doubles_load(sums) + terms);
}

static void weigh(const PamRows *shared, size_t begin, size_t end, const double *distances,
                  double *gains, double *losses) {
    /* Copies, which the compiler knows that no store to a sum can change. */
    const PamRows rows = *shared;
    Doubles gained[PANEL_VECTORS];
    memcpy(gained, gains, sizeof gained);

    for (size_t row = begin; row < end; row++, distances += PANEL_LANES) {
        const Doubles nearest = doubles_splat(rows.nearest[row]);
        const Doubles second = doubles_splat(rows.second[row]);
        double *lost = losses + (size_t)rows.owners[row] * PANEL_LANES;

        VECTOR_UNROLL
        for (size_t vector = 0; vector < PANEL_VECTORS; vector++) {
            const Doubles apart = doubles_load(distances + vector * DOUBLE_LANES);
            const Doubles kept = doubles_min(apart, nearest);
            gained[vector] += nearest - kept;
            add_to(lost + vector * DOUBLE_LANES, doubles_min(apart, second) - kept);
        }
    }
    memcpy(gains, gained, sizeof gained);
}

const PamKernels KERNEL_NAME(pam_kernels) = {.weigh = weigh};
