/* The expectation step of a Gaussian mixture and the sums for its maximisation, tile by tile. */
#pragma once

#include "learn/cluster/gmm.h"
#include "num/kernel.h"

enum {
    MIXTURE_TILE = 192,                      /* rows */
    MIXTURE_PADDING = KERNEL_MOST_LANES / 2, /* columns are padded to a multiple of this */
};

/* Some rows and the room to work on them. Padding holds zeros. */
typedef struct MixtureTile {
    size_t count;
    const double *rows;       /* as in a matrix */
    const double *by_column;  /* columns by MIXTURE_TILE */
    const double *weights;    /* by row */
    bool has_weights;         /* other than 1 */
    double *responsibilities; /* components by MIXTURE_TILE, times the rows' weights */
    double *peaks;            /* by row: the highest weighted log density */

    /* For shapes with correlations. */
    size_t stride;      /* the columns, with padding */
    double *deviations; /* of some of `by_column` from one component's mean */
    double *gathered;   /* deviations again, but MIXTURE_TILE by stride */
    double *weighted;   /* the same, times their responsibilities */
} MixtureTile;

/* Sums over the rows, weighted by responsibility, of deviations from the present means. */
typedef struct Moments {
    double *weights; /* by component, as are the others */
    double *firsts;  /* stride */
    double *seconds; /* stride by stride, at least the lower triangle; stride if uncorrelated */
} Moments;

/* The long steps take one component at a time, so that a wide fit can stop between them. */
typedef struct MixtureKernels {
    /* Puts a component's weighted log densities, from `by_column`, where its responsibilities go.
     */
    void (*find_log_densities)(const Mixture *mixture, size_t component, const MixtureTile *tile);

    /* Turns those of all components into responsibilities, and returns the log-likelihood. */
    double (*share_out)(const Mixture *mixture, const MixtureTile *tile);

    void (*add_moments)(const Mixture *mixture, size_t component, const MixtureTile *tile,
                        const Moments *moments);
} MixtureKernels;

KERNEL_DECLARE(MixtureKernels, mixture_kernels);
