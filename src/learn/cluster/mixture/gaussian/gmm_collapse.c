/* The likelihood of a mixture has no upper bound, so some of its maxima mean nothing. */
#include "gmm_model.h"

/* A spurious component has fewer rows than these and two for each column. It lies within another's
 * cloud, in squared SDs for each column, and has on average a fifth of its SD or less. */
static const double FEW_ROWS = 8;
static const double CLOUD = 4;
static const double NARROW = 25;

/* Twice Jeffreys' divergence, below which two components are one. */
static const double ALIKE = 1e-3;

/* The trace of (floors * precision) counts the directions whose variance is only the floor. */
static bool lies_on_floor(const GmmModel *model, const Mixture *mixture, size_t component) {
    const size_t columns = mixture->columns;
    const double *whitener = matrix_row(&mixture->whiteners, component);
    double directions = 0;
    for (size_t column = 0; column < columns; column++) {
        const double rounding = GMM_ROUNDING * matrix_row(&mixture->means, component)[column];
        const double floor = model->floors[column] + rounding * rounding +
                             GMM_ROUNDING_SHARE * mixture_variance(mixture, component, column);
        for (size_t cell = column; cell < mixture->whiteners.columns; cell += columns) {
            directions += whitener[cell] * floor * whitener[cell];
        }
    }
    return directions >= 0.5;
}

/* The squared length of a difference, in a component's own SDs. */
static double squared_distance(const Mixture *mixture, size_t component, const double *point) {
    const size_t columns = mixture->columns;
    const double *mean = matrix_row(&mixture->means, component);
    const double *whitener = matrix_row(&mixture->whiteners, component);
    const bool correlated = gmm_has_correlations(mixture->shape);
    double squares = 0;
    for (size_t line = 0; line < columns; line++) {
        const double *weights = whitener + (correlated ? line * columns : 0);
        double along = 0;
        for (size_t column = correlated ? 0 : line; column <= line; column++) {
            along += weights[column] * (point[column] - mean[column]);
        }
        squares += along * along;
    }
    return squares;
}

/* The other's variance over the component's, summed over the directions: a trace again. */
static double narrowness(const Mixture *mixture, size_t component, size_t other) {
    const size_t columns = mixture->columns;
    const double *whitener = matrix_row(&mixture->whiteners, component);
    double sum = 0;
    for (size_t line = 0; line < columns; line++) {
        sum += gmm_has_correlations(mixture->shape)
                   ? mixture_covariance_along(mixture, other, whitener + line * columns,
                                              whitener + line * columns)
                   : mixture_variance(mixture, other, line) * whitener[line] * whitener[line];
    }
    return sum;
}

/* Among the rows of any cloud, a few lie nearly in one plane by chance, and a thin component on
 * them is a maximum too (McLachlan & Peel, 2000, 3.10). A few rows far from all others are real. */
static bool is_spurious(const GmmModel *model, const Mixture *mixture, size_t component) {
    const double columns = (double)mixture->columns;
    const double spanned = gmm_has_correlations(mixture->shape) ? columns : 1;
    const double rows = mixture->weights[component] * model->rows.total_weight;
    if (rows >= 2 * spanned + FEW_ROWS) {
        return false;
    }
    const double *mean = matrix_row(&mixture->means, component);
    for (size_t other = 0; other < mixture->components; other++) {
        if (other != component && squared_distance(mixture, other, mean) < CLOUD * (columns + 4) &&
            narrowness(mixture, component, other) > NARROW * columns) {
            return true;
        }
    }
    return false;
}

bool gmm_model_is_redundant(const GmmModel *model, const Mixture *mixture, size_t component) {
    const double *mean = matrix_row(&mixture->means, component);
    for (size_t other = 0; other < component; other++) {
        const double apart = 2 * squared_distance(mixture, other, mean);
        if (apart < ALIKE &&
            apart + narrowness(mixture, component, other) + narrowness(mixture, other, component) <
                2 * (double)mixture->columns + ALIKE) {
            return true;
        }
    }
    return mixture->weights[component] * model->rows.total_weight < 0.5;
}

bool gmm_model_has_collapsed(const GmmModel *model, const Mixture *mixture, size_t component) {
    return lies_on_floor(model, mixture, component) || is_spurious(model, mixture, component);
}
