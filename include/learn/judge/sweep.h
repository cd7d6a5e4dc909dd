/* Fitting a method at several values of one option, and scoring every fit. */
#pragma once

#include "learn/judge/silhouette.h"

typedef struct SweepFit {
    Clusterer clusterer;
    uint64_t seed;
} SweepFit;

typedef struct SweepScore {
    size_t clusters;
    size_t noise;
    double criterion; /* the method's own; NaN without one, or if the fit is degenerate */
    double inertia;   /* about the clusters' means, without the noise */
    double silhouette;
    bool degenerate;
    bool sampled; /* the silhouette is that of a sample */
} SweepScore;

/* The fits run as replicates, and then share one pass over the pairs of rows, in the first one's
 * metric. Time is that of the fits and one silhouette. Memory is that of one label for each row and
 * fit. */
MUST_CHECK Status sweep_run(const Sample *sample, const SweepFit *fits, size_t count,
                            SweepScore *scores, Task *task);

/* The second half of that, for clusterings that were fitted already. */
MUST_CHECK Status sweep_score(const Sample *sample, const SweepFit *fits,
                              const Clustering *clusterings, size_t count, SweepScore *scores,
                              Task *task);

/* What needs no distances; the rest is NaN. */
SweepScore sweep_score_alone(const Clustering *clustering);

/* The fit with the lowest criterion, or else the widest silhouette; `count` if none qualifies.
 * A degenerate fit never does, nor one that leaves most of the `rows` as noise. */
size_t sweep_suggest(const SweepScore *scores, size_t count, size_t rows, bool by_criterion);
