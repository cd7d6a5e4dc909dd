#include "learn/reduce/extraction.h"

#include "num/algebra.h"

#include <math.h>

enum {
    MOST_PASSES = 500,
};

static const double tolerance = 1e-9;

/* The feature that correlates most with the rest stands in for the factor. */
static void start_loadings(const Matrix *correlations, double *loadings) {
    const size_t features = correlations->rows;
    const double *best = NULL;
    double most = -1;
    for (size_t feature = 0; feature < features; feature++) {
        const double *row = matrix_row(correlations, feature);
        const double squares = algebra_dot(row, row, features);
        best = squares > most ? row : best;
        most = fmax(squares, most);
    }
    for (size_t feature = 0; best != NULL && feature < features; feature++) {
        loadings[feature] = best[feature] / 2;
    }
}

/* With the others held, a loading is the slope of its feature's correlations on them. */
bool extraction_single_factor(const Matrix *correlations, double *loadings) {
    const size_t features = correlations->rows;
    const double bound = sqrt(1 - EXTRACTION_LEAST_UNIQUE);
    start_loadings(correlations, loadings);

    double change = INFINITY;
    for (size_t pass = 0; pass < MOST_PASSES && change > tolerance; pass++) {
        change = 0;
        for (size_t feature = 0; feature < features; feature++) {
            const double before = loadings[feature];
            loadings[feature] = 0;
            const double squares = algebra_dot(loadings, loadings, features);
            const double products =
                algebra_dot(matrix_row(correlations, feature), loadings, features);
            loadings[feature] = squares > 0 ? fmin(fmax(products / squares, -bound), bound) : 0;
            change = fmax(change, fabs(loadings[feature] - before));
        }
    }
    return change <= tolerance;
}
