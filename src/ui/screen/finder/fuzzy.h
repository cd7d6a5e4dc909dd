/* How well a few typed letters match an item of a list. */
#pragma once

#include <stdint.h>

typedef struct FuzzyMatch {
    int score;    /* 0 if it does not match; more is better */
    uint64_t lit; /* a bit for each of the label's first bytes that was matched */
} FuzzyMatch;

/* Each typed word must be found, in any order and case: among the label's letters, or at the start
 * of a word of the detail or the keywords. */
FuzzyMatch fuzzy_match(const char *typed, const char *label, const char *detail,
                       const char *keywords);
