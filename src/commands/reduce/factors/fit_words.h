/* A model's fit, in values, words and a table, for factor and confirm. */
#pragma once

#include "learn/reduce/extraction.h"
#include "learn/reduce/model_fit.h"
#include "shell/call.h"

/* "maximum likelihood (Jöreskog, 1967)", which it also cites. */
const char *fit_words_extraction(Report *report, ExtractionMethod method);

/* Gives the keys chi_square, df, p, rmsea, rmsea_interval, cfi and tli. */
void fit_words_report_values(Report *report, const ModelFit *fit);

/* "chi-square(24) = 85.31, p < .001, RMSEA = .092, 90% CI [.071, .114], CFI = .931, TLI = .896". */
const char *fit_words_indices(const ModelFit *fit, Arena *arena);

/* "good", "acceptable" or "poor", by the usual rules of thumb for the worse of RMSEA and CFI. */
const char *fit_words_reading(const ModelFit *fit);

/* Tells the marks behind that word, and which one a fit misses if it meets the other. */
void fit_words_give_marks(Report *report, const ModelFit *fit);

/* Says so if chi-square rests on correlations other than those of complete normal rows. */
void fit_words_qualify(Call *call, const Sample *sample, bool is_pearson);
