/* The gap test: do the rows thin out between two clusters, and gather again on both sides?
 *
 * It reads any labels, refits nothing and takes no seed. docs/verdict.md gives it on one page. */
#pragma once

#include "learn/judge/discreteness.h"
#include "learn/judge/procedure.h"

/* Every threshold of the test. `make calibrate` shows what they cost and buy. */
typedef struct GapLimits {
    size_t fewest_rows; /* in a cluster that is judged */
    double level;       /* of significance */
    double close;       /* a p within this factor of the level is a close call */

    double facing;       /* with this share of both facing each other, those must show it too */
    double valley;       /* the most that a gap holds, as a share of the sparser cluster's count */
    double own_side;     /* the least of a cluster that must lie on its own side of a gap */
    double reaches[2];   /* the shares of a cluster up to which its rows must grow denser */
    double lead;         /* in standard errors: how far one side can make up for the other */
    double search_toll;  /* in standard errors, for trying three cuts and two reaches */
    double density_toll; /* divides the level for methods that cut wherever chance thins the rows */
    double discovery_toll; /* and for each of the clusterings that a search for groups tries */

    double band_width; /* rows thinner than this, whose direction turns, are a band */
    double band_turn;  /* from 0 for one direction to 1/2 for all those of a plane */
    double band_pair;  /* a pair with less than this share of the rows may be two of many blobs, */
    double band_short_width; /* so for it a band must be as thin as this */
    double band_thinnest;    /* a band's valley may be as full as its width less this */
    double band_broken;      /* unless this share of the way has no row at all */

    double region_length; /* crossings up to this many times the shortest are counted together */
    double region_ball;   /* the most in any one ball, as a share of a usual ball's rows */
    double region_total;  /* all together must hold significantly less than this share */

    double twin_valley;        /* in coarse data, the most as a share of the twins' valley */
    double twin_errors;        /* and it must lie this many of their standard deviations below it */
    double twin_search_errors; /* or, in a search for groups, this many */
} GapLimits;

extern const GapLimits gap_limits;

enum {
    GAP_MOST_CLUSTERS = 100,
    GAP_TWINS = 19,

    /* A profile has GAP_STEPS bins from one cluster's median to the other's, and a margin of bins
     * on either side. Rows are counted in windows of GAP_WINDOW bins. */
    GAP_STEPS = 12,
    GAP_MARGIN = 9,
    GAP_PROFILE = GAP_STEPS + 2 * GAP_MARGIN,
    GAP_WINDOW = 4,
};

/* The rule that decided a pair. Only the first two find a gap. */
typedef enum GapRule {
    GAP_VALLEY,       /* the rows thin out along the straight line that best tells the two apart */
    GAP_EMPTY_REGION, /* no straight line shows it, but every way from one to the other is empty */
    GAP_CHANCE,       /* any dip could be chance */
    GAP_SHALLOW,      /* the valley is too full */
    GAP_WAIST,        /* it is only where other clusters push in between the two */
    GAP_BAND,         /* it could be the bend of a thin band */
    GAP_COARSE,       /* twins without groups have such a valley too */
} GapRule;

typedef struct GapPair {
    size_t first; /* labels, the lower first */
    size_t second;
    GapRule rule;

    double middle; /* rows in the emptiest window between the clusters, or in an empty region */
    double end;    /* rows in as much space on the sparser cluster */
    double valley; /* (middle + 0.5) / (end + 0.5) */
    double empty;  /* the longest stretch without a row, as a share of the way */
    double p;      /* after the tolls */

    double own_side; /* the share of a cluster's rows on its own side, whichever has less */
    double place;    /* of the middle window's centre, from 0 at the first cluster to 1 */
    double profile[GAP_PROFILE]; /* rows in each bin */
} GapPair;

#define GAP_SET_ASIDE SIZE_MAX

typedef struct Gaps {
    size_t rows;   /* that were counted; fewer than the solution's if it has very many */
    size_t copies; /* of other rows, which were not counted again */
    /* Pairs are tested from the nearest on, unless others have already joined them. */
    size_t pair_count;
    GapPair *pairs;

    size_t judged;    /* clusters that were not set aside */
    size_t set_count; /* the sets left when pairs without a gap are joined */
    size_t *sets;     /* by label from 1: its set, from 0, or GAP_SET_ASIDE */
    double weakest;   /* the highest p between two sets, or 1 with only one */
    bool close;       /* a slightly stricter or laxer level would give another number of sets */
} Gaps;

typedef struct GapOptions {
    bool by_density;  /* the labels are those of a method that follows density */
    size_t searches;  /* for groups, if the labels are one of the many that each of those tries */
    unsigned without; /* bits 1 << GapRule: rules to leave out, so as to measure their worth */
} GapOptions;

/* For up to GAP_MOST_CLUSTERS clusters. Takes time rows * columns^2 for each pair, and for coarse
 * data with gaps GAP_TWINS times as long. Memory is linear in the rows. */
MUST_CHECK Status gap_assess(const Solution *solution, const Discreteness *discreteness,
                             const GapOptions *options, Arena *arena, Gaps *gaps, Task *task);

static inline bool gap_is_found(const GapPair *pair) {
    return pair->rule <= GAP_EMPTY_REGION;
}

bool gap_any_decided(const Gaps *gaps, GapRule rule);

/* Whether a gap between two sets leaves too much of a cluster on its far side. */
bool gap_cuts_a_cluster(const Gaps *gaps);

/* Whether the clusters are all joined by valleys that are surely too full to be gaps. */
bool gap_is_ruled_out(const Gaps *gaps, size_t clusters);

/* How many standard deviations apart two normal groups of these sizes must be for their valley to
 * be found four times in five, as one of `boundaries`. NaN if none is enough. */
double gap_detectable_separation(double first_size, double second_size, size_t boundaries);
