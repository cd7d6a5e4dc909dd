#include "congruence_words.h"

#include "base/text.h"
#include "learn/judge/congruence.h"

/* So that a reading agrees with the three decimals beside it. */
static const double rounding = 0.0005;

const char congruence_words_marks[] =
    "Loadings count as equal from a congruence of .95, and as similar from .85.";

bool congruence_words_is_equal(double congruence) {
    return congruence + rounding >= CONGRUENCE_EQUAL;
}

const char *congruence_words_range(double least, double most, Arena *arena) {
    const NumberText low = number_bounded(least, 3);
    const NumberText high = number_bounded(most, 3);
    return text_equal(low.text, high.text) ? arena_text(arena, low.text)
                                           : arena_format(arena, "%s to %s", low.text, high.text);
}

const char *congruence_words_reading(double congruence) {
    return congruence_words_is_equal(congruence)         ? "equal"
           : congruence + rounding >= CONGRUENCE_SIMILAR ? "similar"
                                                         : "different";
}

const char *congruence_words_cite(Report *report) {
    report_cite(report, "Lorenzo-Seva, U., & ten Berge, J. M. F. (2006). Tucker's congruence "
                        "coefficient as a meaningful index of factor similarity. *Methodology, "
                        "2*(2), 57-64.");
    return "Tucker's congruence coefficient (Lorenzo-Seva & ten Berge, 2006)";
}
