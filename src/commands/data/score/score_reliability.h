/* What score says of a scale's reliability beyond alpha, and how it honours `use`. */
#pragma once

#include "learn/reduce/reliability.h"
#include "shell/call.h"
#include "table/scoring.h"

enum {
    /* For all that needs the items' correlations. Alpha alone is linear in the items. */
    SCORE_MOST_CORRELATED = 100,
};

typedef struct ScoreReliability {
    ReliabilityInterval alpha_interval;
    Omega omega;
    double ordinal_alpha;
    size_t rows;
    const char *answers; /* that those rows had, such as "every answer" */
} ScoreReliability;

/* Under weights or missing=keep, this also replaces the scoring's alpha and item statistics. */
MUST_CHECK Status score_reliability_measure(Call *call, const ScoringKey *key, Scoring *scoring,
                                            ScoreReliability *reliability);

/* "alpha = .81, 95% CI [.80, .82], omega = ...", as far as they are defined. */
const char *score_reliability_figures(double alpha, const ScoreReliability *reliability,
                                      Arena *arena);

/* Gives the values and the line of figures, and tells the write-up of their methods. */
void score_reliability_report(Call *call, double alpha, const ScoreReliability *reliability);
