/* From a questionnaire's items to a scale's score and its reliability. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"
#include "table/table.h"

typedef enum ScoreRule {
    SCORE_SUM, /* with items unanswered: the mean of the others, times the number of items */
    SCORE_MEAN,
} ScoreRule;

typedef struct ScoringKey {
    ColumnList items; /* numeric */
    const bool *reversed;
    double low; /* the declared range: infinite if there is none, and then nothing is reversed */
    double high;
    ScoreRule rule;
    size_t least_answered; /* 1 or more */
} ScoringKey;

/* After reversal, over the complete rows. What is undefined is NaN. */
typedef struct ItemAnalysis {
    double mean;
    double sd;
    double correlation; /* with the sum of the other items */
    double alpha_without;
} ItemAnalysis;

typedef struct Scoring {
    const double *scores; /* for every row of the table */
    size_t complete_rows; /* these two among the given rows */
    size_t partial_rows;  /* scored, though not complete */
    double alpha;
    const ItemAnalysis *items;
} Scoring;

/* A reversed answer counts as low + high - answer, and one outside the range costs its row the
 * score. Cronbach's alpha, k / (k - 1) * (1 - sum of item variances / variance of the sum), is
 * taken over the complete ones of `rows`. No covariance matrix is formed: time is linear in the
 * cells. */
MUST_CHECK Status scoring_run(const ScoringKey *key, RowSet rows, Arena *arena, Scoring *scoring,
                              Task *task);

/* Replaces alpha and the item analysis by those that follow from the covariances and the means of
 * the items as they were answered. */
MUST_CHECK Status scoring_analyse(const ScoringKey *key, const Matrix *covariance,
                                  const double *means, Arena *arena, Scoring *scoring,
                                  Error *error);
