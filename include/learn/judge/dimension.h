/* Classes or a dimension? Information criteria find classes in any correlated data, so here classes
 * must predict rows that they were not fitted to better than factor models do, and by more than
 * they do in twins (learn/judge/twin.h), which have the same marginals and correlations and no
 * groups. */
#pragma once

#include "learn/cluster/latent.h"

enum {
    DIMENSION_MOST_ROWS = 4000,
    DIMENSION_FEWEST_ROWS = 50,
    DIMENSION_MOST_COLUMNS = 300,
    DIMENSION_MOST_RIVALS = 12,
};

/* No one row counts for more than this, in either direction, in a difference of log-likelihoods. */
#define DIMENSION_MOST_LEAD 10.0

/* Of each one-sided test. */
#define DIMENSION_LEVEL 0.025

typedef enum Winner {
    WINNER_NEITHER,
    WINNER_CLASSES,
    WINNER_DIMENSION,
} Winner;

/* A model without classes. For categories its factors are latent traits. */
typedef struct Rival {
    size_t factors;
    bool is_shaped; /* its factors may be skewed or flat */
    double lead;    /* over the best rival, in held-out log-likelihood per row */
} Rival;

/* One model of classes against the best rival. */
typedef struct Contest {
    size_t classes;
    double lead; /* in held-out log-likelihood per row; NaN if it could not be fitted soundly */
    double error;
    double twin_lead;
    double p;           /* one-sided, that it has no lead */
    double twin_p;      /* and that its lead is no greater than in twins */
    bool twins_explain; /* it leads clearly, but not clearly more than in twins */
    Winner winner;
} Contest;

typedef struct Dimensions {
    size_t rows; /* that took part */
    size_t held_out;
    bool of_categories;
    Rival rivals[DIMENSION_MOST_RIVALS];
    size_t rival_count;
    size_t best;
    Contest *contests; /* by model */
} Dimensions;

/* "classes", "dimension" or "neither". */
const char *dimension_word(Winner winner);

/* The `models` are of one family, and `fit` is any of them fitted to the sample. Fails outside the
 * limits above. Each model is fitted again, from a few starts, to about 10,000 rows in all. */
MUST_CHECK Status dimension_compare(const LatentOptions *const *models, size_t count,
                                    const LatentFit *fit, const Sample *sample, uint64_t seed,
                                    Arena *arena, Dimensions *dimensions, Task *task);
