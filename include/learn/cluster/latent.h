/* Models in which each row belongs to one of a few unseen classes (McLachlan & Peel, 2000), fitted
 * by expectation-maximisation (Dempster, Laird and Rubin, 1977) from many starts. A family says how
 * a class's rows are distributed; everything else is common to the families. */
#pragma once

#include "learn/method.h"

typedef struct LatentOptions {
    const struct LatentFamily *family;
    const void *form; /* the family's own options */
    size_t classes;

    /* The search costs about `starts` short climbs, and a few long ones. */
    size_t starts;
    size_t max_iterations;
    double tolerance; /* a climb ends when it gains less log-likelihood per row */
    bool hasty;       /* the first start is a plain one too, and not the best of several guesses */
} LatentOptions;

/* Classes are in the order of their clusters. Any that is no row's likeliest comes last. */
typedef struct LatentFit {
    const struct LatentFamily *family;
    Model model;
    size_t classes;        /* fewer than were asked for, if the distinct rows are */
    const double *weights; /* each class's share of the population */
    double smallest;       /* the least of those */
    double rows;           /* counted by their weights */

    double log_likelihood; /* of all the rows together */
    size_t parameters;
    double aic;
    double bic;
    double sabic; /* Sclove's (1987): BIC with (rows + 2) / 24 in place of the rows */

    size_t iterations;
    bool converged;
    bool degenerate;          /* its likelihood means nothing, so it must win no comparison */
    size_t replicated;        /* the starts that reached this fit */
    size_t degenerate_starts; /* those that were likelier, but degenerate */

    /* latent_maximise leaves these out. */
    Clustering clustering; /* by likeliest class; its criterion is the BIC */
    Matrix probabilities;  /* rows by classes */
    double entropy; /* 1 - (the memberships' entropy) / (rows ln k): 1 is certain, NaN for k = 1 */
} LatentFit;

/* Keeps the likeliest fit that the search finds, but a degenerate one only if all are. Safe to call
 * from several threads at once. */
MUST_CHECK Status latent_fit(const LatentOptions *options, const Sample *sample, uint64_t seed,
                             Arena *arena, LatentFit *fit, Task *task);

/* The same search without classifying the rows, so that the classes are in no order. */
MUST_CHECK Status latent_maximise(const LatentOptions *options, const Sample *sample, uint64_t seed,
                                  Arena *arena, LatentFit *fit, Task *task);

/* The log-likelihood of each row of a sample with the fitted columns, without its weight. */
MUST_CHECK Status latent_score_rows(const LatentFit *fit, const Sample *sample,
                                    double *log_likelihoods, Task *task);

/* Draws a sample from the model, with the size, weights and missing cells of `like`. */
MUST_CHECK Status latent_simulate(const LatentFit *fit, const Sample *like, uint64_t seed,
                                  Arena *arena, Sample *drawn, Task *task);

/* Whether a probability that shares out so many rows is 0 in all but name. */
static inline bool latent_is_on_boundary(double probability, double rows) {
    return probability * rows < 0.01;
}

enum {
    LATENT_MOST_ERRORS = 1500, /* parameters, whose information is factored without a pause */
};

/* In the sample's units. A probability on the boundary is held fixed, and has NaN. */
typedef struct LatentErrors {
    bool found;  /* false where other estimates would fit as well */
    bool robust; /* by the sandwich, as sampling weights demand */
    const double *weights;
    Matrix profiles;    /* for each class, of its means or its probabilities */
    Matrix covariances; /* of a Gaussian mixture's */
} LatentErrors;

/* Standard errors from the observed information, for a fit to this sample. */
MUST_CHECK Status latent_errors(const LatentFit *fit, const Sample *sample, Arena *arena,
                                LatentErrors *errors, Task *task);

/* Keeps the pointer that it is given. */
Clusterer latent_clusterer(const LatentOptions *options);

/* NULL unless latent_clusterer made it. A result of such a clusterer keeps its LatentFit. */
const LatentOptions *latent_options_of(const Clusterer *clusterer);
