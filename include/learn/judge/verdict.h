/* Discovery or fabrication? One word from three questions: does the clustering repeat, does it beat
 * group-free data, and is there a gap? Only a gap earns the word "groups". */
#pragma once

#include "learn/judge/excess.h"
#include "learn/judge/gap.h"
#include "learn/judge/stability.h"

#define VERDICT_LEVEL_ONLY 0.8

enum {
    VERDICT_FEWEST_ROWS = 20, /* in each cluster */
};

typedef enum VerdictWord {
    VERDICT_SEPARATED,
    VERDICT_FEWER,
    VERDICT_SLICES,
    VERDICT_SHAPE,
    VERDICT_SCALE,
    VERDICT_UNSTABLE,
    VERDICT_UNDECIDED,
} VerdictWord;

/* Why a verdict is undecided. From DOUBT_ALL_NOISE on it was withheld, and nothing was tested. */
typedef enum Doubt {
    DOUBT_NONE,
    DOUBT_LITTLE_EVIDENCE,
    DOUBT_MEMBERSHIP,  /* there are gaps, but rows change sides */
    DOUBT_NEEDS_TWINS, /* a gap in coarse data, and no method to run on twins */
    DOUBT_ALL_NOISE,
    DOUBT_ONE_CLUSTER,
    DOUBT_EMBEDDING,
    DOUBT_TINY_CLUSTER,
    DOUBT_MANY_CLUSTERS,
    DOUBT_MANY_FEATURES,
} Doubt;

typedef struct VerdictOptions {
    size_t twins;
    size_t bootstraps;
    size_t most_rows; /* in a refit; 0 for as many as the method can afford */
    uint64_t seed;
    /* Stops once it is known whether groups are claimed, which is all that calibration asks. The
     * word may then be `undecided` where it would have been another that claims none. */
    bool claim_only;
} VerdictOptions;

typedef struct Verdict {
    VerdictWord word;
    Doubt doubt;
    size_t smallest_cluster; /* its rows */

    Discreteness discreteness;
    Gaps gaps;
    bool refitted; /* the next two exist only if there was a method to run again */
    Excess excess;
    Stability stability;
    double level_ari; /* with equally sized slices of the first component */
} Verdict;

/* 99 twins and 100 bootstraps. */
VerdictOptions verdict_defaults(uint64_t seed);

/* Costs about twins + bootstraps + 5 runs of the solution's procedure. Labels without a method are
 * tested for gaps alone, and for lying on their own sides of them. */
MUST_CHECK Status verdict_reach(const Solution *solution, const VerdictOptions *options,
                                Arena *arena, Verdict *verdict, Task *task);

const char *verdict_word(VerdictWord word);

static inline bool verdict_is_withheld(const Verdict *verdict) {
    return verdict->doubt >= DOUBT_ALL_NOISE;
}

static inline bool verdict_claims_groups(const Verdict *verdict) {
    return verdict->word == VERDICT_SEPARATED || verdict->word == VERDICT_FEWER;
}
