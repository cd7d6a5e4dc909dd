#include "base/number_bounds.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Through decimal text, since a power of ten is seldom exact as a double. */
static double round_towards(double value, int digits, int direction) {
    if (!isfinite(value)) {
        return value;
    }
    NumberText number;
    snprintf(number.text, sizeof number.text, "%.*e", BOUND_MOST_DIGITS - 1, value);
    const int exponent = (int)strtol(strchr(number.text, 'e') + 1, NULL, 10);
    const int decimals = exponent > digits - 1 ? exponent : digits - 1;
    if (decimals >= BOUND_MOST_DIGITS - 1) {
        return value;
    }

    snprintf(number.text, sizeof number.text, "%.*e", decimals, value);
    const double nearest = strtod(number.text, NULL);
    if (direction * (nearest - value) >= 0) {
        return nearest;
    }
    snprintf(number.text, sizeof number.text, "%de%d", direction, exponent - decimals);
    const double beyond = nearest + strtod(number.text, NULL);
    snprintf(number.text, sizeof number.text, "%.*e", decimals, beyond);
    return strtod(number.text, NULL);
}

double number_round_up(double value, int digits) {
    return round_towards(value, digits, 1);
}

double number_round_down(double value, int digits) {
    return round_towards(value, digits, -1);
}

SpanText number_span(double low, double high) {
    SpanText span;
    snprintf(span.text, sizeof span.text, "from %s to %s",
             number_exact(number_round_down(low, BOUND_USUAL_DIGITS)).text,
             number_exact(number_round_up(high, BOUND_USUAL_DIGITS)).text);
    return span;
}
