#include "learn/reduce/model_fit.h"

#include "base/elementary.h"
#include "num/distribution.h"

#include <math.h>
#include <stdbool.h>

static const double interval_tail = 0.05;

static double baseline_degrees(Discrepancy discrepancy) {
    return (double)discrepancy.features * (double)(discrepancy.features - 1) / 2;
}

static double above_zero(double value) {
    return value < 0 ? 0 : value;
}

static double rmsea_bound(const ModelFit *fit, double probability, double rows) {
    return sqrt(distribution_chi_square_noncentrality(fit->chi_square, fit->degrees, probability) /
                (fit->degrees * rows));
}

static double comparative_fit(const ModelFit *fit, Discrepancy discrepancy,
                              double baseline_weight) {
    const double excess = above_zero(fit->chi_square - fit->degrees);
    const double baseline_excess =
        baseline_weight * discrepancy.baseline - baseline_degrees(discrepancy);
    return excess > 0 ? 1 - excess / fmax(baseline_excess, excess) : 1;
}

/* Each chi-square is its discrepancy times a `weight`, which is near the number of rows. */
static ModelFit measure(Discrepancy discrepancy, double weight, double baseline_weight,
                        double rmsea_rows) {
    const double none = (double)NAN;
    const double degrees = discrepancy.degrees;
    const bool is_defined = degrees >= 0 && weight > 0;
    const double chi_square = is_defined ? weight * above_zero(discrepancy.model) : none;
    ModelFit fit = {chi_square, degrees, none, none, none, none, none, none, none};
    if (isnan(chi_square)) {
        return fit;
    }
    fit.bic = chi_square - degrees * real_log(discrepancy.rows);
    if (degrees == 0) {
        return fit;
    }

    const double baseline_ratio = weight * discrepancy.baseline / baseline_degrees(discrepancy);
    fit.p = distribution_chi_square_above(chi_square, degrees);
    fit.cfi = comparative_fit(&fit, discrepancy, baseline_weight);
    fit.tli = (baseline_ratio - chi_square / degrees) / (baseline_ratio - 1);
    fit.rmsea = sqrt(above_zero(chi_square / (degrees * discrepancy.rows) - 1 / rmsea_rows));
    fit.rmsea_low = rmsea_bound(&fit, 1 - interval_tail, rmsea_rows);
    fit.rmsea_high = rmsea_bound(&fit, interval_tail, rmsea_rows);
    return fit;
}

ModelFit model_fit_exploratory(Discrepancy discrepancy, size_t factors) {
    const double weight = discrepancy.rows - 1 - (2 * (double)discrepancy.features + 5) / 6;
    return measure(discrepancy, weight - 2 * (double)factors / 3, weight, discrepancy.rows - 1);
}

ModelFit model_fit_confirmatory(Discrepancy discrepancy) {
    ModelFit fit = measure(discrepancy, discrepancy.rows, discrepancy.rows, discrepancy.rows);
    if (fit.degrees == 0) {
        /* Their formulas divide by the degrees of freedom, so these are conventions. */
        fit.tli = 1;
        fit.rmsea = fit.rmsea_low = fit.rmsea_high = 0;
        fit.cfi = comparative_fit(&fit, discrepancy, discrepancy.rows);
    }
    return fit;
}
