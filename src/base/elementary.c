/* SLEEF promises the same bits everywhere from its "cinz" functions, which fuse nothing. */
#include "base/elementary.h"

#include <sleef.h>

double real_exp(double x) {
    return Sleef_cinz_expd1_u10purec(x);
}

double real_exp2(double x) {
    return Sleef_cinz_exp2d1_u10purec(x);
}

double real_log(double x) {
    return Sleef_cinz_logd1_u10purec(x);
}

double real_log1p(double x) {
    return Sleef_cinz_log1pd1_u10purec(x);
}

double real_log2(double x) {
    return Sleef_cinz_log2d1_u10purec(x);
}

double real_log10(double x) {
    return Sleef_cinz_log10d1_u10purec(x);
}

double real_pow(double base, double exponent) {
    return Sleef_cinz_powd1_u10purec(base, exponent);
}

double real_cbrt(double x) {
    return Sleef_cinz_cbrtd1_u10purec(x);
}

double real_hypot(double x, double y) {
    return Sleef_cinz_hypotd1_u05purec(x, y);
}

double real_sin(double x) {
    return Sleef_cinz_sind1_u10purec(x);
}

double real_cos(double x) {
    return Sleef_cinz_cosd1_u10purec(x);
}

double real_atan2(double y, double x) {
    return Sleef_cinz_atan2d1_u10purec(y, x);
}

double real_sinh(double x) {
    return Sleef_cinz_sinhd1_u10purec(x);
}

double real_cosh(double x) {
    return Sleef_cinz_coshd1_u10purec(x);
}

double real_tanh(double x) {
    return Sleef_cinz_tanhd1_u10purec(x);
}

double real_acosh(double x) {
    return Sleef_cinz_acoshd1_u10purec(x);
}

double real_atanh(double x) {
    return Sleef_cinz_atanhd1_u10purec(x);
}

double real_erfc(double x) {
    return Sleef_cinz_erfcd1_u15purec(x);
}
