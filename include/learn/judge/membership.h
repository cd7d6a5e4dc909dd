/* The rows' groups as a later analysis sees them: assigned labels, which may be wrong at known
 * rates. This is the second step of a three-step analysis (Bolck, Croon and Hagenaars, 2004). */
#pragma once

#include "num/matrix.h"

typedef struct Membership {
    size_t rows;
    size_t groups;
    const int32_t *labels; /* from 1; rows with a lower one are left out */
    const double *weights; /* NULL if all are 1 */
    bool weights_are_counts;

    /* Both are empty if the labels are taken as certain. */
    Matrix errors;  /* [t][s]: the chance that a member of class t has the label s + 1 */
    Matrix inverse; /* [s][t]: how much a row with the label s + 1 counts in class t */
} Membership;

/* Sets the errors from the rows' `probabilities`, a column for each group. They stay empty if they
 * cannot be inverted. Costs rows * groups + groups^3. */
MUST_CHECK Status membership_measure_errors(Membership *membership, const Matrix *probabilities,
                                            Arena *arena, Error *error);

static inline bool membership_is_uncertain(const Membership *membership) {
    return membership->errors.values != NULL;
}

static inline bool membership_has_sampling_weights(const Membership *membership) {
    return membership->weights != NULL && !membership->weights_are_counts;
}

static inline double membership_weight(const Membership *membership, size_t row) {
    return membership->weights != NULL ? membership->weights[row] : 1;
}

/* How many observations a row is. */
static inline double membership_count(const Membership *membership, size_t row) {
    return membership->weights_are_counts ? membership_weight(membership, row) : 1;
}

/* What a row's squared influence is multiplied by in a variance. */
static inline double membership_variance_weight(const Membership *membership, size_t row) {
    const double weight = membership_weight(membership, row);
    return membership->weights_are_counts ? weight : weight * weight;
}
