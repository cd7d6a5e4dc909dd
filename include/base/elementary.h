/* Elementary functions that give the same bits on every processor, to within one unit in the last
 * place. The C library picks its code by the processor, so whatever reaches a result calls these.
 */
#pragma once

double real_exp(double x);
double real_exp2(double x);
double real_log(double x);
double real_log1p(double x);
double real_log2(double x);
double real_log10(double x);
double real_pow(double base, double exponent);
double real_cbrt(double x);
double real_hypot(double x, double y);

double real_sin(double x);
double real_cos(double x);
double real_atan2(double y, double x);

double real_sinh(double x);
double real_cosh(double x);
double real_tanh(double x);
double real_acosh(double x);
double real_atanh(double x);

double real_erfc(double x);

static inline double real_square(double x) {
    return x * x;
}
