/* Horn's (1965) parallel analysis: how many components, or common factors, are stronger than those
 * of noise? */
#pragma once

#include "base/task.h"
#include "num/covariance.h"

typedef struct HornOptions {
    size_t runs;
    double share; /* of the runs that a component must beat, such as 0.95 */
    uint64_t seed;
    CorrelationMethod correlation;
} HornOptions;

/* Eigenvalues of correlation matrices, from the largest down. */
typedef struct Horn {
    size_t count; /* the lesser of the columns and rows - 1 */
    const double *observed;
    size_t compared; /* all, or of over a hundred at least 30 and 5 more than are kept */
    const double *noise_means;
    const double *noise_limits; /* the quantile at `share` */
    size_t components;          /* how many beat their limit before the first that does not */
    MissingTreatment treatment;
} Horn;

/* Compares the sample with independent normal columns of its effective size. Their correlations are
 * drawn directly, through Bartlett's decomposition of the Wishart distribution, so a run costs
 * a few times columns * count * compared however many rows there are. Needs 3 rows and 2 columns.
 */
MUST_CHECK Status horn_analyse(const Sample *sample, HornOptions options, Arena *arena, Horn *horn,
                               Task *task);

/* The same for the components, and for the common factors too: for those, the diagonal holds the
 * communalities of a single factor, as in R's psych. A run costs columns^3. Polychoric noise is
 * made of each column's own answers, drawn independently, so a run also costs rows * columns^2.
 * Either result may be NULL. */
MUST_CHECK Status horn_analyse_factors(const Sample *sample, HornOptions options, Arena *arena,
                                       Horn *components, Horn *factors, Task *task);
