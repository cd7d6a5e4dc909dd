/* Probability distributions, through R's Rmath.
 *
 * `below` is P(X <= x) and `above` is P(X > x), each accurate far into its own tail. A quantile is
 * the x with that probability below it. Impossible arguments give NaN, and nothing prints. */
#pragma once

#include "base/random.h"

/* The normal quantile of .975: half of a 95% interval, in standard errors. */
#define DISTRIBUTION_NORMAL_975 1.959963984540054

double distribution_normal_below(double x);
double distribution_normal_quantile(double probability);

double distribution_t_quantile(double probability, double degrees);

double distribution_f_above(double f, double upper_degrees, double lower_degrees);

double distribution_chi_square_above(double x, double degrees);
double distribution_chi_square_quantile(double probability, double degrees);

/* The noncentrality at which chi-square is at most `x` with this probability, which lies between
 * .001 and .999; 0 if even the central distribution gives less. */
double distribution_chi_square_noncentrality(double x, double degrees, double probability);

/* One draw, for `degrees` of at least 1. */
double distribution_chi_square_draw(Random *random, double degrees);

double distribution_beta_quantile(double probability, double first_shape, double second_shape);
