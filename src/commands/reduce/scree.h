/* The scree plot of pca, factor and parallel. */
#pragma once

#include "learn/reduce/horn.h"
#include "shell/call.h"

typedef struct Scree {
    const double *eigenvalues;
    size_t count;
    double total;      /* of all the eigenvalues */
    size_t kept;       /* marked with a rule, unless that is all of them */
    const Horn *noise; /* may be NULL */
    const char *noun;  /* NULL for "component" */
} Scree;

/* As `parallel` has them by default. */
static inline HornOptions scree_usual_horn(uint64_t seed) {
    return (HornOptions){.runs = 100, .share = 0.95, .seed = seed};
}

/* For a sentence that cites "Horn, 1965". */
void scree_cite_horn(Report *report);

/* Tells the write-up how a parallel analysis was made of `what`, such as "common factors". */
void scree_describe_horn(Call *call, HornOptions options, const char *what);

/* The eigenvalues, with their cumulative share in a panel beside them. */
MUST_CHECK Status scree_draw(const Scree *scree, Figure *figure, Error *error);

/* The latest parallel analysis of the very matrix that the request's result read, or NULL. */
const Horn *scree_find_noise(const PlotRequest *request);
