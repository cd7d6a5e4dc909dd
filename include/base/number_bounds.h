/* Limits that a person may type back, and that must therefore be rounded to the safe side. */
#pragma once

#include "base/number.h"

enum {
    BOUND_USUAL_DIGITS = 4, /* as in number_brief */
    BOUND_MOST_DIGITS = 17, /* which tell any two doubles apart */
};

/* The nearest number of `digits` significant digits that is not below, or not above, `value`. Whole
 * digits are never rounded away. */
double number_round_up(double value, int digits);
double number_round_down(double value, int digits);

/* "from 0.1234 to 56.79", which takes in both ends. */
typedef struct SpanText {
    char text[2 * sizeof(NumberText) + sizeof "from  to "];
} SpanText;

SpanText number_span(double low, double high);
