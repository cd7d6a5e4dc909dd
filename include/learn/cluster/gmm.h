/* Gaussian mixtures, as a family for learn/cluster/latent.h. A fit is degenerate if a component has
 * collapsed. With fewer distinct rows than components there are only as many components. Without a
 * ridge, a singular covariance fails. A row with missing cells counts by the density of the others.
 *
 * An iteration takes time rows * components * columns^2, or * columns without correlations. */
#pragma once

#include "learn/cluster/latent.h"

enum {
    /* Factoring one covariance cannot be interrupted, and takes a tenth of a second at this size.
     */
    GMM_MOST_CORRELATED_COLUMNS = 2000,
};

typedef enum GmmShape {
    GMM_FULL,      /* each component has a covariance matrix of its own */
    GMM_TIED,      /* all share one */
    GMM_DIAGONAL,  /* each has a variance for every column, and no correlations */
    GMM_SPHERICAL, /* each has one variance */

    GMM_TIED_DIAGONAL,    /* all share their variances, and have no correlations */
    GMM_TIED_VARIANCES,   /* all share their variances, and each has its own covariances */
    GMM_TIED_COVARIANCES, /* the other way round */
} GmmShape;

/* In the order of GmmShape, and ended by NULL. */
extern const char *const gmm_shape_names[];

typedef struct GmmForm {
    GmmShape shape;
    /* Added to every variance. It shrinks with a column whose values lie much closer together than
     * z-scores do, so that it never swamps the data. */
    double ridge;
} GmmForm;

extern const struct LatentFamily gmm_family;

typedef struct Mixture {
    GmmShape shape;
    size_t components;
    size_t columns;
    double *weights;
    Matrix means;
    /* A row for each component: its matrix if the shape has correlations, or else its variances. */
    Matrix covariances;

    /* Derived from the above, for densities. */
    Matrix whiteners;   /* shaped like the covariances: L^-1 of L L', or 1 / SD */
    double *log_scales; /* the logarithm of the weight times the density at the mean */

    /* By component, after a fit: it is flat in some direction, or thin and spurious. */
    bool *collapsed;
} Mixture;

/* Hundreds for a small table, and twenty for the largest. */
size_t gmm_usual_starts(GmmShape shape, size_t rows, size_t columns);

static inline bool gmm_has_correlations(GmmShape shape) {
    return shape != GMM_DIAGONAL && shape != GMM_SPHERICAL && shape != GMM_TIED_DIAGONAL;
}

static inline bool gmm_ties_variances(GmmShape shape) {
    return shape == GMM_TIED || shape == GMM_TIED_DIAGONAL || shape == GMM_TIED_VARIANCES;
}

/* Those between different columns. */
static inline bool gmm_ties_covariances(GmmShape shape) {
    return shape == GMM_TIED || shape == GMM_TIED_DIAGONAL || shape == GMM_TIED_COVARIANCES;
}

double mixture_variance(const Mixture *mixture, size_t component, size_t column);

/* The covariance of two weighted sums of the columns, within a component. */
double mixture_covariance_along(const Mixture *mixture, size_t component, const double *first,
                                const double *second);

extern const ModelType mixture_model_type;
