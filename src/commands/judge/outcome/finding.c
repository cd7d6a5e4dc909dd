#include "parts.h"

/* By Cohen's conventions, given the three bounds. */
static const char *size_words(double effect, double small, double medium, double large) {
    if (effect >= medium) {
        return effect >= large ? "large" : "medium";
    }
    return effect >= small ? "small" : "negligible";
}

Finding outcome_finding(const Outcome *outcome) {
    const Welch *welch = &outcome->welch;
    const ChiSquare *test = &outcome->chi_square;
    const bool tested = outcome->circular == NULL;
    if (outcome->is_categories) {
        return (Finding){.test = "chi-square",
                         .statistic = test->statistic,
                         .degrees = {test->degrees, (double)NAN},
                         .degree_count = 1,
                         .p = tested ? test->p : (double)NAN,
                         .effect = test->cramers_v,
                         .assigned_effect = test->assigned_cramers_v,
                         .size = size_words(test->cramers_v, 0.1, 0.3, 0.5),
                         .rows = test->rows,
                         .corrected = test->corrected,
                         .contrasts = &test->contrasts};
    }
    return (Finding){.test = "welch",
                     .statistic = welch->statistic,
                     .degrees = {welch->upper_degrees, welch->lower_degrees},
                     .degree_count = 2,
                     .p = tested ? welch->p : (double)NAN,
                     .effect = welch->eta_squared,
                     .assigned_effect = welch->assigned_eta_squared,
                     .size = size_words(welch->eta_squared, 0.01, 0.06, 0.14),
                     .rows = welch->rows,
                     .corrected = welch->corrected,
                     .contrasts = &welch->contrasts};
}

bool outcomes_are_corrected(const Outcomes *outcomes) {
    bool corrected = false;
    for (size_t index = 0; index < outcomes->count; index++) {
        corrected |= outcome_finding(&outcomes->items[index]).corrected;
    }
    return corrected;
}
