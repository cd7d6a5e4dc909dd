/* Is one more class needed? The bootstrap likelihood-ratio test (McLachlan, 1987). */
#pragma once

#include "learn/cluster/latent.h"

enum {
    BLRT_USUAL_DRAWS = 99,
    BLRT_USUAL_STARTS = 8,
    BLRT_FEWEST_DRAWS = 19, /* with fewer, p cannot reach .05 */
};

typedef struct BlrtOptions {
    size_t draws;
    size_t starts; /* the most in the short search */
    bool may_stop; /* once p is sure to be above .05, as Besag and Clifford (1991) do */
    uint64_t seed;
} BlrtOptions;

typedef struct Blrt {
    double ratio; /* twice the gain in log-likelihood */
    double p;     /* NaN if either fit is degenerate */
    size_t draws;
    size_t starts; /* of the search that the data and the draws were given */
} Blrt;

/* `larger` was fitted with `search`, and `smaller` with the same but for one class fewer. Draws
 * come from the smaller, with the sample's missing cells and weights.
 *
 * Were the draws searched less than the data, p would come out too small. So both get the same
 * short search, or the whole one if the short one plainly misses the data's fits. A draw is first
 * fitted from one start, and is searched only if that leaves its ratio within reach of the data's.
 */
MUST_CHECK Status blrt_test(const LatentOptions *search, const LatentFit *smaller,
                            const LatentFit *larger, const Sample *sample,
                            const BlrtOptions *options, Blrt *test, Task *task);
