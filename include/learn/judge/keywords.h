/* The words that set each cluster's texts apart, ranked by Dunning's (1993) log-likelihood ratio of
 * the cluster against all other rows. Its null hypothesis is twice their rate, not the same. */
#pragma once

#include "learn/method.h"

enum {
    KEYWORDS_MOST = 10, /* for each cluster */
};

/* Row r has the text texts[r], and text t the words from starts[t] to before starts[t + 1], each
 * once. */
typedef struct Corpus {
    size_t rows;
    const uint32_t *texts;
    const size_t *starts;
    const uint32_t *words; /* numbered from 1 */
    size_t word_count;
    const char *const *spellings; /* by number; they break ties */
    const double *weights;        /* by row, or NULL */
} Corpus;

typedef struct Keyword {
    const char *word;
    double ratio;     /* G squared */
    double share;     /* of the cluster's rows that have it, among those with any word */
    double elsewhere; /* the same for the other rows */
} Keyword;

typedef struct Keywords {
    size_t count;
    Keyword items[KEYWORDS_MOST];
} Keywords;

/* Fills `keywords`, one for each cluster. A word counts once in a row. It must be in two of the
 * cluster's rows, and significantly over twice as frequent among its words as among the others',
 * which holds back the small words of any language without a list. Rows labelled -1 are passed
 * over. Time is linear in the words of all rows. */
MUST_CHECK Status keywords_find(const Corpus *corpus, const Clustering *clustering,
                                Keywords *keywords, Task *task);
