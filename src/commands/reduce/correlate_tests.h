/* correlate intervals=yes: the interval and the p-value of each correlation. */
#pragma once

#include "num/correlation.h"
#include "pairs.h"

/* Fails if there can be none for these correlations. */
MUST_CHECK Status correlate_require_testable(Call *call, const Sample *sample);

/* `names` are mentions. */
MUST_CHECK Status correlate_report_tests(Call *call, const Sample *sample, CorrelationMethod method,
                                         const Matrix *correlations, const char *const *names,
                                         Pairs *pairs);
