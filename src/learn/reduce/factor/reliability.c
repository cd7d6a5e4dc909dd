#include "learn/reduce/reliability.h"

#include "base/elementary.h"
#include "learn/reduce/confirmatory.h"
#include "num/algebra.h"
#include "num/distribution.h"

#include <math.h>

static const double interval_tail = 0.025;

/* A smaller variance of standardised items is rounding. */
static const double least_variance = 1e-10;

/* (1 - true alpha) / (1 - alpha) has an F distribution, whose quantiles follow from beta's. */
static double alpha_bound(double alpha, double items, double rows, double probability) {
    const double share =
        distribution_beta_quantile(probability, (rows - 1) / 2, (rows - 1) * (items - 1) / 2);
    return 1 - (1 - alpha) * (items - 1) * share / (1 - share);
}

ReliabilityInterval reliability_alpha_interval(double alpha, size_t items, double rows) {
    return (ReliabilityInterval){alpha_bound(alpha, (double)items, rows, 1 - interval_tail),
                                 alpha_bound(alpha, (double)items, rows, interval_tail)};
}

static double total(const double *values, size_t count) {
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += values[index];
    }
    return sum;
}

double reliability_standardised_alpha(const Matrix *correlations) {
    const double items = (double)correlations->rows;
    const double variance = total(correlations->values, correlations->rows * correlations->rows);
    return items > 1 && variance > least_variance ? items / (items - 1) * (1 - items / variance)
                                                  : (double)NAN;
}

/* False too where a constant item has left NaN. */
static bool is_definite(const Matrix *spoilt) {
    bool is_regular = algebra_cholesky(spoilt);
    for (size_t item = 0; is_regular && item < spoilt->rows; item++) {
        is_regular = real_square(matrix_row(spoilt, item)[item]) > least_variance;
    }
    return is_regular;
}

static const char *find_problem(const Confirmation *fit) {
    for (size_t item = 0; fit->converged && item < fit->loadings.rows; item++) {
        if (fit->unique[item] < 0) {
            return "one factor claims more than all the variance of an item (a Heywood case)";
        }
    }
    return !fit->converged       ? "the fit of one factor did not converge"
           : !fit->is_identified ? "too few of the items correlate to identify a factor"
                                 : NULL;
}

Status reliability_omega(const Matrix *correlations, double rows, Omega *omega, Task *task) {
    const size_t items = correlations->rows;
    *omega = (Omega){(double)NAN, {(double)NAN, (double)NAN}, NULL};
    SCRATCH(scratch);
    const Matrix lower = matrix_copy(scratch, correlations);
    const Structure structure = {matrix_create(scratch, items, 1), false};
    TRY(arena_check(scratch, &task->error));
    if (items < 3 || !is_definite(&lower)) {
        omega->problem = items < 3 ? NULL : "the items' correlations are not positive definite";
        return STATUS_OK;
    }

    Confirmation fit;
    for (size_t item = 0; item < items; item++) {
        structure.keys.values[item] = 1;
    }
    TRY(confirmatory_fit(correlations, rows, &structure, scratch, &fit, task));
    omega->problem = find_problem(&fit);
    if (omega->problem == NULL) {
        const double rest = 1 - fit.omegas[0];
        const double reach =
            real_exp(distribution_normal_quantile(1 - interval_tail) * fit.omega_errors[0] / rest);
        omega->value = fit.omegas[0];
        omega->interval = (ReliabilityInterval){fmax(1 - rest * reach, 0), 1 - rest / reach};
    }
    return STATUS_OK;
}
