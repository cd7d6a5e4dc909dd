/* Whether a clustering comes out again under other seeds, other rows or other methods. */
#pragma once

#include "learn/judge/procedure.h"

/* Hennig's bands for a cluster's mean Jaccard index. */
#define STABILITY_TRUSTED 0.6
#define STABILITY_STABLE 0.75
#define STABILITY_HIGH 0.85

#define STABILITY_SUBSAMPLE_SHARE 0.8

enum {
    STABILITY_WITNESSES = 48,
};

typedef enum StabilityKind {
    STABILITY_BY_SEED,
    STABILITY_BY_SUBSAMPLE,
    STABILITY_BY_BOOTSTRAP,
    STABILITY_BY_METHOD,
} StabilityKind;

typedef struct StabilityOptions {
    StabilityKind kind;
    size_t runs;
    size_t most_rows; /* in a run, drawn afresh each time; 0 for no limit */
    /* By seed and by method, run i is fitted with seed + 1 + i, which a user can type. */
    uint64_t seed;
    const Clusterer *methods; /* one for each run, by method */
    bool joins_pieces;        /* a cluster that only breaks up still counts as found */
} StabilityOptions;

typedef struct StabilityRun {
    double rows;  /* distinct rows that took part, by their weights */
    double moved; /* of those, the rows in another cluster after the best matching */
    size_t clusters;
    double ari;
} StabilityRun;

typedef struct Stability {
    size_t run_count;
    size_t run_rows; /* drawn for each run */
    StabilityRun *runs;
    double mean_ari;

    double *jaccard;   /* each cluster's mean best match, from cluster 1; NaN if never drawn */
    size_t *dissolved; /* the runs in which that match was at most a half */
    double worst_jaccard;

    double *row_stability; /* the share of its runs in which a row stayed; NaN if it had none */

    /* For a few rows spread over the clusters, the share of runs that put each two together. */
    size_t witness_count;
    uint32_t *witnesses;
    double *consensus; /* witness_count squared; NaN for two that never met */
} Stability;

/* Refits the whole procedure `runs` times, as fpc's clusterboot does (Hennig, 2007), and compares
 * each refit with the solution on the distinct rows that it drew. The time is that of the refits.
 * Memory is linear in the rows. */
MUST_CHECK Status stability_assess(const Solution *solution, const StabilityOptions *options,
                                   Arena *arena, Stability *stability, Task *task);

/* "untrustworthy", "doubtful", "stable" or "highly stable". */
const char *stability_band(double jaccard);
