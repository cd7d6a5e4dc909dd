/* Summarising the cells of a heat map. */
#pragma once

#include "plot/figure.h"

/* The rows or columns from `begin` to before `end`. */
typedef struct Span {
    size_t begin;
    size_t end;
} Span;

/* Of `count`, those whose centres lie between two places, or if none does, the one in the middle.
 */
Span heat_span(double one, double other, size_t count);

/* The mean; or of signed values, which would cancel out, the strongest. */
double heat_value_over(const PlotHeat *heat, Span rows, Span columns);
