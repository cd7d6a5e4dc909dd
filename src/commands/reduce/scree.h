/* The scree plot of pca, factor and parallel. */
#pragma once

#include "learn/reduce/horn.h"
#include "session/view.h"

typedef struct Scree {
    const double *eigenvalues;
    size_t count;
    double total;      /* of all the eigenvalues */
    size_t kept;       /* marked with a rule, unless that is all of them */
    const Horn *noise; /* may be NULL */
} Scree;

/* For a sentence that cites "Horn, 1965". */
void scree_cite_horn(Report *report);

/* The eigenvalues, with their cumulative share in a panel beside them. */
MUST_CHECK Status scree_draw(const Scree *scree, Figure *figure, Error *error);

/* The latest parallel analysis of the very matrix that the request's result read, or NULL. */
const Horn *scree_find_noise(const PlotRequest *request);
