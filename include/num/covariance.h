/* The covariances or correlations of any sample: weighted, with missing cells, or given as a table.
 */
#pragma once

#include "num/correlation.h"
#include "num/sample.h"

/* How missing cells were allowed for. */
typedef enum MissingTreatment {
    TREATMENT_NONE,
    TREATMENT_EM,       /* maximum likelihood for normal data that are missing at random */
    TREATMENT_PAIRWISE, /* each pair from the rows that have both, so they may not agree */
} MissingTreatment;

typedef struct Covariance {
    Matrix matrix;
    const double *means; /* zeros for a table; NULL with ranks or polychoric correlations */
    /* The effective n, for tests and information criteria: sample_effective_size, times the share
     * of the rows that have both values of the average pair. 0 for a table that does not say. */
    double size;
    MissingTreatment treatment;
} Covariance;

/* With divisor sample_total - 1, as R's survey::svyvar has for sampling weights.
 *
 * Missing cells take the EM algorithm (Dempster, Laird and Rubin, 1977), at rows * columns^2 a
 * step. They are taken pairwise if over half of the cells are missing, there are over 500 columns
 * or no more rows than columns, or EM finds no maximum. Fails if a pair shares too few rows. */
MUST_CHECK Status covariance_of_sample(const Sample *sample, Arena *arena, Covariance *covariance,
                                       Task *task);

/* The same as correlations, which are NaN for a constant. Spearman's and polychoric ones are
 * pairwise, and cannot be had from a table. */
MUST_CHECK Status covariance_correlate(const Sample *sample, CorrelationMethod method, Arena *arena,
                                       Covariance *correlations, Task *task);

/* That effective n alone. Linear in the cells. */
double covariance_size(const Sample *sample);

/* Replaces each missing cell of `matrix` by its regression on the other cells of its row. A linear
 * score of the completed row is then the best linear guess of the score that it would have had. */
MUST_CHECK Status covariance_fill_missing(const Matrix *covariance, const double *means,
                                          const Matrix *matrix, Task *task);

/* The sample's matrix with each column's mean in its missing cells; itself if it has none. */
MUST_CHECK Status covariance_fill_with_means(const Sample *sample, Arena *arena, Matrix *filled,
                                             Task *task);

/* The sample's matrix with its missing cells filled by regression, for a drawing; itself if it has
 * none. Indicators, and columns without the covariances for that, get their means. */
MUST_CHECK Status covariance_complete(const Sample *sample, Arena *arena, Matrix *completed,
                                      Task *task);
