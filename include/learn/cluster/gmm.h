/* Gaussian mixtures, fitted by expectation-maximisation (Dempster, Laird and Rubin, 1977) from
 * many starts. */
#pragma once

#include "learn/method.h"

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
} GmmShape;

/* In the order of GmmShape, and ended by NULL. */
extern const char *const gmm_shape_names[];

typedef struct GmmOptions {
    size_t components;
    GmmShape shape;
    size_t starts;
    size_t max_iterations;
    double tolerance; /* a start ends when the log-likelihood per row changes by less */
    /* Added to every variance. It shrinks with a column whose values lie much closer together than
     * z-scores do, so that it never swamps the data. */
    double ridge;
} GmmOptions;

typedef struct Mixture {
    GmmShape shape;
    size_t components;
    size_t columns;
    double *weights;
    Matrix means;
    /* A row for each component: its matrix if the shape is full or tied, or else its variances. */
    Matrix covariances;

    /* Derived from the above, for densities. */
    Matrix whiteners;   /* shaped like the covariances: L^-1 of L L', or 1 / SD */
    double *log_scales; /* the logarithm of the weight times the density at the mean */
} Mixture;

/* Components are in the order of their clusters. Any that is no row's likeliest comes last. */
typedef struct Gmm {
    Clustering clustering; /* its criterion is the BIC, and it is degenerate if one collapsed */
    Mixture mixture;
    Matrix probabilities;  /* rows by components */
    const bool *collapsed; /* by component: it is flat in some direction, or thin and spurious */
    double log_likelihood; /* of all the rows together */
    size_t parameters;
    double bic;
    double aic;
    double entropy; /* 1 - (the memberships' entropy) / (rows ln k): 1 is certain, NaN for k = 1 */
    size_t iterations;
    bool converged;
    size_t replicated;        /* the starts that reached this fit */
    size_t degenerate_starts; /* those that were likelier, but collapsed */
} Gmm;

/* Hundreds for a small table, and twenty for the largest. */
size_t gmm_usual_starts(GmmShape shape, size_t rows, size_t columns);

/* Keeps the likeliest fit that the search finds, but a collapsed one only if all are. With fewer
 * distinct rows than components there are only as many components. Without a ridge, a singular
 * covariance fails.
 *
 * An iteration takes time rows * components * columns^2, or * columns without correlations. */
MUST_CHECK Status gmm_fit(const GmmOptions *options, const Matrix *matrix, uint64_t seed,
                          Arena *arena, Gmm *fit, Task *task);

static inline bool gmm_has_correlations(GmmShape shape) {
    return shape == GMM_FULL || shape == GMM_TIED;
}

/* The covariance of two weighted sums of the columns, within a component. */
double mixture_covariance_along(const Mixture *mixture, size_t component, const double *first,
                                const double *second);

/* These keep the pointer that they are given. The model gives rows their likeliest component. */
Clusterer gmm_clusterer(const GmmOptions *options);
Model mixture_model(const Mixture *mixture);

extern const ModelType mixture_model_type;
