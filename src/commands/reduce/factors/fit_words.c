#include "fit_words.h"

#include "writeup/prose.h"

/* Hu and Bentler's (1999) marks of a good fit, and the older ones of an acceptable fit. */
static const double good_rmsea = 0.06;
static const double good_cfi = 0.95;
static const double acceptable_rmsea = 0.08;
static const double acceptable_cfi = 0.90;

const char *fit_words_extraction(Report *report, ExtractionMethod method) {
    if (method == EXTRACTION_PAF) {
        return "iterated principal axis factoring";
    }
    if (method == EXTRACTION_ML) {
        report_cite(report, "J\u00f6reskog, K. G. (1967). Some contributions to maximum likelihood "
                            "factor analysis. *Psychometrika, 32*(4), 443-482.");
        return "maximum likelihood (J\u00f6reskog, 1967)";
    }
    report_cite(report, "Harman, H. H., & Jones, W. H. (1966). Factor analysis by minimizing "
                        "residuals (minres). *Psychometrika, 31*(3), 351-368.");
    return "minimum residuals (Harman & Jones, 1966)";
}

void fit_words_report_values(Report *report, const ModelFit *fit) {
    report_number(report, "chi_square", fit->chi_square);
    report_number(report, "df", fit->degrees);
    report_number(report, "p", fit->p);
    report_number(report, "rmsea", fit->rmsea);
    report_numbers(report, "rmsea_interval", (const double[]){fit->rmsea_low, fit->rmsea_high}, 2);
    report_number(report, "cfi", fit->cfi);
    report_number(report, "tli", fit->tli);
}

const char *fit_words_indices(const ModelFit *fit, Arena *arena) {
    return arena_format(
        arena, "chi-square(%.0f) = %s, %s, RMSEA = %s, 90%% CI [%s, %s], CFI = %s, TLI = %s",
        fit->degrees, number_fixed(fit->chi_square, 2).text, prose_p(arena, fit->p),
        number_bounded(fit->rmsea, 3).text, number_bounded(fit->rmsea_low, 3).text,
        number_bounded(fit->rmsea_high, 3).text, number_bounded(fit->cfi, 3).text,
        number_bounded(fit->tli, 3).text);
}

const char *fit_words_reading(const ModelFit *fit) {
    if (fit->rmsea <= good_rmsea && fit->cfi >= good_cfi) {
        return "good";
    }
    return fit->rmsea <= acceptable_rmsea && fit->cfi >= acceptable_cfi ? "acceptable" : "poor";
}

void fit_words_give_marks(Report *report, const ModelFit *fit) {
    const bool rmsea_passes = fit->rmsea <= acceptable_rmsea;
    if (rmsea_passes != (fit->cfi >= acceptable_cfi)) {
        report_aside(report, "The indices disagree: %s would pass, but %s is %s %s.",
                     rmsea_passes ? "RMSEA" : "CFI", rmsea_passes ? "CFI" : "RMSEA",
                     rmsea_passes ? "under" : "over",
                     number_bounded(rmsea_passes ? acceptable_cfi : acceptable_rmsea, 2).text);
    }
    report_prose(report, PROSE_ANALYSIS,
                 "A fit was called good if RMSEA was at most %s and CFI at least %s (Hu & Bentler, "
                 "1999), and acceptable if they met %s and %s.",
                 number_bounded(good_rmsea, 2).text, number_bounded(good_cfi, 2).text,
                 number_bounded(acceptable_rmsea, 2).text, number_bounded(acceptable_cfi, 2).text);
    report_cite(report, "Hu, L., & Bentler, P. M. (1999). Cutoff criteria for fit indexes in "
                        "covariance structure analysis: Conventional criteria versus new "
                        "alternatives. *Structural Equation Modeling, 6*(1), 1-55.");
}

void fit_words_qualify(Call *call, const Sample *sample, bool is_pearson) {
    const bool is_weighted = sample->weights != NULL && sample->weight_kind == WEIGHTS_SAMPLING;
    const char *basis = !is_pearson           ? "are not Pearson's"
                        : sample->has_missing ? "allow for missing values"
                        : is_weighted         ? "have sampling weights"
                                              : NULL;
    if (basis != NULL) {
        report_aside(call->report,
                     "The correlations %s, so chi-square and its indices are only approximate.",
                     basis);
        report_prose(call->report, PROSE_ANALYSIS,
                     "The chi-square statistic assumes Pearson correlations of complete, "
                     "unweighted rows, so here it and the indices based on it are approximate.");
    }
}
