/* Twins: made-up data with the marginals and correlations of real data, and no added groups. */
#pragma once

#include "base/task.h"
#include "num/sample.h"

enum {
    TWIN_MOST_COLUMNS = 1000,
};

typedef struct TwinModel {
    Sample real;   /* has its values only if some are nominal or missing */
    Matrix sorted; /* a row for each real column: its values from the smallest up, then NaN */
    Matrix mixing; /* times its transpose, the correlations of the underlying normal variables */
} TwinModel;

/* A Gaussian copula, after Ruscio's comparison data. The normal correlations start at those of the
 * normal scores, and are adjusted until the twins' Pearson correlations match the real ones.
 * Costs a few dozen times rows * columns^2 + columns^3. Needs at least two rows.
 *
 * Under weights it copies the weighted marginals and correlations, and a twin's rows have the real
 * weights in turn, which then bear no relation to their values. */
MUST_CHECK Status twin_fit(const Sample *sample, uint64_t seed, Arena *arena, TwinModel *model,
                           Task *task);

/* Draws correlated normal variables, and gives each column the real values in their rank order.
 * A row has one category of each nominal feature, and lacks the cells that the real row in its
 * place lacks; otherwise rows come in random order. Costs rows * columns^2. */
MUST_CHECK Status twin_draw(const TwinModel *model, uint64_t seed, Arena *arena, Sample *twin,
                            Task *task);
