/* The pass over the rows that weighs a panel of candidates for a medoid. */
#pragma once

#include "num/kernel.h"
#include "num/panel.h"

#include <stdint.h>

typedef struct PamRows {
    double *nearest; /* each row's distance to its medoid */
    double *second;  /* and to the next one, or infinity */
    uint32_t *owners;
} PamRows;

typedef struct PamKernels {
    /* Adds to `gains` what the rows would gain by each candidate as a further medoid, and to each
     * medoid's PANEL_LANES `losses` what its rows would then lose without it. `distances` has
     * PANEL_LANES for each row from `begin` to before `end`. */
    void (*weigh)(const PamRows *rows, size_t begin, size_t end, const double *distances,
                  double *gains, double *losses);
} PamKernels;

KERNEL_DECLARE(PamKernels, pam_kernels);
