/* Rmath prints a warning when a series fails to converge or a logarithm underflows. So the tails
 * are never asked for as logarithms, counts are whole, and the quantiles that it finds by an
 * iteration with warnings are found here by bisection. Its last digits depend on the processor, so
 * the normal distribution, on which polychoric correlations and twins are built, does without it.
 */
#include "num/distribution.h"

#include "base/elementary.h"

#include <math.h>
#include <stdbool.h>

#define MATHLIB_STANDALONE
#include <Rmath.h>

enum {
    UPPER_TAIL = 0,
    LOWER_TAIL = 1,
    NOT_LOGARITHM = 0,
    NONCENTRAL_HALVINGS = 26,
};

/* Beyond this many degrees of freedom Rmath's series may complain; no table has that many rows. */
static const double most_degrees = 1e12;

static const double negligible_weight = 1e-12;

static bool is_shape(double value) {
    return value > 0 && value <= most_degrees;
}

double distribution_normal_below(double x) {
    return real_erfc(-x * M_SQRT1_2) / 2;
}

/* Hastings's approximation (Abramowitz and Stegun, formula 26.2.23) is good to 4.5e-4, and each of
 * Halley's steps triples the digits. */
static double lower_normal_quantile(double probability) {
    const double t = sqrt(-2 * real_log(probability));
    double x = (2.515517 + t * (0.802853 + t * 0.010328)) /
                   (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) -
               t;
    for (size_t step = 0; step < 2; step++) {
        const double density = real_exp(-x * x / 2) * (M_2_SQRTPI * M_SQRT1_2 / 2);
        const double newton = (distribution_normal_below(x) - probability) / density;
        x -= newton / (1 + x * newton / 2);
    }
    return x;
}

double distribution_normal_quantile(double probability) {
    if (probability == 0 || probability == 1) {
        return copysign(INFINITY, probability - 0.5);
    }
    return probability < 0.5    ? lower_normal_quantile(probability)
           : probability == 0.5 ? 0
                                : -lower_normal_quantile(1 - probability);
}

double distribution_t_quantile(double probability, double degrees) {
    return degrees >= 1 ? qt(probability, degrees, LOWER_TAIL, NOT_LOGARITHM) : (double)NAN;
}

double distribution_f_above(double f, double upper_degrees, double lower_degrees) {
    if (!is_shape(upper_degrees) || !is_shape(lower_degrees)) {
        return NAN;
    }
    return pf(f, upper_degrees, lower_degrees, UPPER_TAIL, NOT_LOGARITHM);
}

double distribution_chi_square_above(double x, double degrees) {
    return is_shape(degrees) ? pchisq(x, degrees, UPPER_TAIL, NOT_LOGARITHM) : (double)NAN;
}

double distribution_chi_square_quantile(double probability, double degrees) {
    return is_shape(degrees) ? qchisq(probability, degrees, LOWER_TAIL, NOT_LOGARITHM)
                             : (double)NAN;
}

/* A Poisson mixture of central distributions, summed outwards from its largest weight. Neighbouring
 * terms differ by twice a density. */
static double noncentral_chi_square_below(double x, double degrees, double noncentrality) {
    const double mean = noncentrality / 2;
    const double mode = floor(mean);
    const double central = pchisq(x, degrees + 2 * mode, LOWER_TAIL, NOT_LOGARITHM);
    const double density = 2 * dchisq(x, degrees + 2 * mode + 2, NOT_LOGARITHM);
    double sum = central;
    double weights = 1;

    double below = central;
    double gap = density;
    double weight = 1;
    for (size_t term = (size_t)mode + 1; weight > negligible_weight; term++) {
        weight *= mean / (double)term;
        below -= gap;
        gap *= x / (degrees + 2 * (double)term);
        sum += weight * below;
        weights += weight;
    }

    below = central;
    gap = density;
    weight = 1;
    for (size_t term = (size_t)mode; term > 0 && weight > negligible_weight; term--) {
        weight *= (double)term / mean;
        gap *= (degrees + 2 * (double)term) / x;
        below += gap;
        sum += weight * below;
        weights += weight;
    }
    return sum / weights;
}

double distribution_chi_square_noncentrality(double x, double degrees, double probability) {
    if (!is_shape(degrees) || !(x >= 0 && x <= most_degrees)) {
        return NAN;
    }
    if (pchisq(x, degrees, LOWER_TAIL, NOT_LOGARITHM) <= probability) {
        return 0;
    }
    const double reach = 10 * sqrt(x + degrees) + 20;
    double low = fmax(x - degrees - reach, 0);
    double high = fmax(x - degrees, 0) + reach;
    for (size_t halving = 0; halving < NONCENTRAL_HALVINGS; halving++) {
        const double middle = (low + high) / 2;
        if (noncentral_chi_square_below(x, degrees, middle) > probability) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return (low + high) / 2;
}

/* Twice a gamma variable, by Marsaglia and Tsang's method; Rmath's has one global stream. */
double distribution_chi_square_draw(Random *random, double degrees) {
    if (degrees < 2) {
        const double boost = real_pow(random_uniform(random), 2 / degrees);
        return boost * distribution_chi_square_draw(random, degrees + 2);
    }

    const double centre = degrees / 2 - 1.0 / 3;
    for (;;) {
        const double normal = random_normal(random);
        const double root = 1 + normal / sqrt(9 * centre);
        const double cube = root * root * root;
        if (root > 0 && real_log(random_uniform(random)) <
                            normal * normal / 2 + centre * (1 - cube + real_log(cube))) {
            return 2 * centre * cube;
        }
    }
}

static double beta_below(double x, double first_shape, double second_shape) {
    return pbeta(x, first_shape, second_shape, LOWER_TAIL, NOT_LOGARITHM);
}

double distribution_beta_quantile(double probability, double first_shape, double second_shape) {
    if (!(probability >= 0 && probability <= 1 && is_shape(first_shape) &&
          is_shape(second_shape))) {
        return NAN;
    }
    if (probability == 0 || probability == 1) {
        return probability;
    }

    double low = 0;
    double high = 1;
    double middle = 0.5;
    while (low < middle && middle < high) {
        if (beta_below(middle, first_shape, second_shape) < probability) {
            low = middle;
        } else {
            high = middle;
        }
        middle = (low + high) / 2;
    }
    return high;
}
