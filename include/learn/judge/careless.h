/* Screening a questionnaire for careless answers. Skipped items are passed over. */
#pragma once

#include "base/task.h"
#include "num/sample.h"

enum {
    /* A row with fewer is never flagged. A long string is half of its answers, but within these. */
    CARELESS_FEWEST_ANSWERS = 10,
    CARELESS_LONGEST_STRING = 20,
    CARELESS_FEWEST_SCALES = 3,
};

/* One answer that makes up this share of a row's counts as a long string too. */
#define CARELESS_SAME_SHARE 0.9

typedef enum CarelessIndex {
    CARELESS_LONGSTRING,  /* the longest run of one answer (Johnson, 2005) */
    CARELESS_IRV,         /* the SD of the answers (Dunn et al., 2018) */
    CARELESS_EVENODD,     /* how the halves of the scales correlate, by Spearman-Brown; 1 is best */
    CARELESS_MAHALANOBIS, /* squared, on the items that were answered */
    CARELESS_RANDOM,      /* the probability that the answers are random */
    CARELESS_INDICES,
} CarelessIndex;

typedef enum CarelessKind {
    CARELESS_ATTENTIVE,
    CARELESS_AT_END,   /* a long string of the lowest or highest answer, which fits its items */
    CARELESS_STRAIGHT, /* any other long string */
    CARELESS_AT_RANDOM,
    CARELESS_KINDS,
} CarelessKind;

/* For even-odd consistency. Where a list is NULL, the correlations decide. */
typedef struct CarelessKey {
    const int32_t *scales; /* for each item from 1, or 0 for none */
    size_t scale_count;
    const bool *reversed;
} CarelessKey;

typedef struct Careless {
    Matrix indices; /* a row for each of the sample's; NaN where undefined */
    const CarelessKind *kinds;
    CarelessKey key;
    bool is_singular; /* so there are no Mahalanobis distances */
} Careless;

/* The sample holds the answers as they were given, in the order of asking, and each item varies.
 *
 * An attentive row is normal, with the sample's means and correlations. A random one has
 * independent answers around the middle of each item's range. Each has a spread of its own, so
 * that a liking for extreme answers is little evidence. `prior` is the chance of a random row
 * beforehand. Costs a few times rows * items^2. */
MUST_CHECK Status careless_screen(const Sample *answers, CarelessKey key, double prior,
                                  Arena *arena, Careless *careless, Task *task);
