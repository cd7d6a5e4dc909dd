/* Discovery or fabrication? One word from three questions: is there a gap, does the clustering
 * repeat, and does it beat group-free data? Only a gap earns the word "groups", and the gap test
 * takes no seed; the other two questions choose among the words for no gap. */
#pragma once

#include "learn/judge/excess.h"
#include "learn/judge/gap.h"
#include "learn/judge/plain.h"
#include "learn/judge/stability.h"

#define VERDICT_LEVEL_ONLY 0.8
#define VERDICT_NO_COPY SIZE_MAX

enum {
    VERDICT_FEWEST_TWINS = 19,      /* with fewer, p cannot reach .05 */
    VERDICT_USUAL_BOOTSTRAPS = 100, /* and one twin fewer */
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
    DOUBT_MEMBERSHIP, /* there are gaps, but they run through the clusters */
    DOUBT_ALL_NOISE,
    DOUBT_ONE_CLUSTER,
    DOUBT_TINY_CLUSTERS,
    DOUBT_MANY_CLUSTERS,
} Doubt;

typedef struct VerdictOptions {
    size_t twins;
    size_t bootstraps;
    size_t most_rows; /* in a refit; 0 for as many as the method can afford */
    uint64_t seed;
    bool may_go_on; /* to the usual numbers of twins and bootstraps, if these leave a close call */

    /* For calibration. The first stops once it is known whether groups are claimed; the word may
     * then be `undecided` where it would have been another that claims none. */
    bool claim_only;
    unsigned without; /* as in GapOptions */
} VerdictOptions;

typedef struct Verdict {
    VerdictWord word;
    Doubt doubt;
    bool close; /* a slightly different sample or seed could give another word */

    PlainRows plain; /* what the gap test read */
    Discreteness discreteness;
    Gaps gaps;
    size_t copied; /* the first column of a category that the clusters copy, or VERDICT_NO_COPY */
    size_t discovered; /* the groups that a search finds; 0 if a gap made that needless */

    bool refitted; /* the next two exist only if there was a method to run again */
    Excess excess;
    Stability stability;
    bool fully_resampled; /* with at least half the rows; on fewer, any fit is less steady */
    double level_ari;     /* with equally sized slices of the first component */
} Verdict;

/* The usual twins and bootstraps, or where refits are dear down to a fifth of them to begin with.
 */
VerdictOptions verdict_defaults(const Solution *solution, size_t most_rows, uint64_t seed);

/* Twins need few enough features. This gives a solution that has too many its reduced coordinates
 * in their place, or failing that their leading components. */
MUST_CHECK Status verdict_narrow(Solution *solution, Arena *arena, Task *task);

/* Costs the gap test, twins + bootstraps runs of the procedure, and without a gap a search for
 * groups. The solution is narrow, and was not found on a map. */
MUST_CHECK Status verdict_reach(const Solution *solution, const VerdictOptions *options,
                                Arena *arena, Verdict *verdict, Task *task);

const char *verdict_word(VerdictWord word);

static inline bool verdict_is_withheld(const Verdict *verdict) {
    return verdict->doubt >= DOUBT_ALL_NOISE;
}

static inline bool verdict_claims_groups(const Verdict *verdict) {
    return verdict->word == VERDICT_SEPARATED || verdict->word == VERDICT_FEWER;
}
