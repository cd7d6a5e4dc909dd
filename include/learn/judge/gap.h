/* The gap test: are there fewer rows between two clusters than in either?
 *
 * Where to look is chosen on one half of the rows, and the counting is done on the other, since a
 * method that was asked for clusters cuts wherever chance has thinned the data. */
#pragma once

#include "learn/judge/discreteness.h"
#include "learn/judge/procedure.h"

#define GAP_LEVEL 0.05
#define GAP_VALLEY 0.8      /* a gap holds at most this share of the smaller cluster's count */
#define GAP_PATH_VALLEY 0.6 /* along a path, where a mere bend or taper also lowers the count */
#define GAP_MOAT_VALLEY 0.25

enum {
    GAP_SPLITS = 5,
    GAP_MOST_CLUSTERS = 100,

    /* A profile has GAP_STEPS steps from one cluster's centre to the other's. */
    GAP_STEPS = 12,
    GAP_MARGIN = 9,
    GAP_PROFILE = GAP_STEPS + 2 * GAP_MARGIN,
};

typedef enum GapRoute {
    GAP_AXIS, /* the straight line between two centroids */
    GAP_PATH, /* the densest path between two clusters, however it winds */
    GAP_MOAT, /* many crossings at once, for those pairs of a path that lie side by side */
} GapRoute;

typedef struct GapPair {
    size_t first; /* labels, the lower first */
    size_t second;

    /* Medians over the splits. */
    double middle; /* rows in the emptiest window between the clusters */
    double end;    /* rows in an equal window on the sparser cluster */
    double valley; /* (middle + 0.5) / (end + 0.5) */
    double lowest; /* the valley's lower 95% bound */
    double p;

    size_t agreeing; /* splits that found a gap */
    bool bypassed;   /* the dip is there, but the other route shows that it is no gap */
    bool in_moat;    /* the counts are totals over the crossings of a moat */
    bool separated;

    /* Mean held-out counts. Along an axis, item i is the bin that starts i - GAP_MARGIN steps past
     * the first centroid. Along a path, the GAP_STEPS + 1 items from GAP_MARGIN on are windows
     * from one peak to the other, with the narrowest place halfway. */
    double profile[GAP_PROFILE];
    double place; /* of the middle window's centre, from 0 at the first cluster to 1 */
} GapPair;

typedef struct Gaps {
    GapRoute route;
    size_t rows; /* that were split; fewer than the solution's if the method is slow */
    size_t pair_count;
    GapPair *pairs; /* along axes, only pairs that have no third cluster between them */

    size_t set_count; /* the sets left when pairs without a gap are joined */
    size_t *sets;     /* by label from 1: its set, from 0 */

    /* The worst cluster's Jaccard index with the held-out rows that lie on its side. */
    double recovery;
} Gaps;

/* Along axes or paths, for 2 to GAP_MOST_CLUSTERS clusters, on at most `most_rows` rows. Along axes
 * each training half is clustered afresh, if the solution has a method. Costs ten such fits, and
 * for paths ten passes over the rows for each of a few hundred landmarks. */
MUST_CHECK Status gap_assess(const Solution *solution, const Discreteness *discreteness,
                             GapRoute route, size_t most_rows, uint64_t seed, Arena *arena,
                             Gaps *gaps, Task *task);

/* How many standard deviations apart two normal groups of these sizes must be for the test along
 * an axis to find their gap four times in five, as one of `pairs` pairs. NaN if none is enough. */
double gap_detectable_separation(double first_size, double second_size, size_t pairs);
