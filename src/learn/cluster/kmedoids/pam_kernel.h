/* The pass over the rows that weighs a panel of candidates for a medoid. */
#pragma once

#include "num/kernel.h"
#include "num/metric.h"
#include "num/panel.h"

typedef struct PamRows {
    const Matrix *matrix;
    Metric metric;
    double *nearest; /* each row's distance to its medoid */
    double *second;  /* and to the next one, or infinity */
    uint32_t *owners;
} PamRows;

typedef struct PamKernels {
    /* Adds to `gains` what the rows would gain by each candidate as a further medoid, and to each
     * medoid's PANEL_LANES `losses` what its rows would then lose without it. */
    void (*weigh)(const PamRows *rows, const double *candidates, double *gains, double *losses);
} PamKernels;

KERNEL_DECLARE(PamKernels, pam_kernels);
