/* The twin test: are the clusters tighter than those found in data without groups? */
#pragma once

#include "learn/judge/discreteness.h"
#include "learn/judge/procedure.h"
#include "learn/judge/twin.h"

#define EXCESS_LEVEL 0.05
#define EXCESS_FLOOR 0.05

/* The looseness of a fit, which suits the kind of method. Lower is tighter. */
typedef enum Looseness {
    LOOSENESS_WITHIN,     /* the method's own cost, or else the within-cluster sum of squares */
    LOOSENESS_LIKELIHOOD, /* exp(BIC / rows), which scales as a generalised variance does */
    /* The squared mean distance to the tenth neighbour. Methods that follow density optimise
     * nothing and find a different number of clusters each time, so this is what they see. */
    LOOSENESS_NEIGHBOURS,
} Looseness;

typedef struct Excess {
    Looseness looseness;
    size_t twins;
    size_t rows;    /* in each twin; fewer than the solution's if the method is slow */
    double *ratios; /* each twin's looseness over the real data's */
    size_t tighter; /* twins that are at least as tight as the real data */
    double p;
    double excess; /* 1 - real looseness / the twins' mean */
    bool beats;    /* p is at most EXCESS_LEVEL, and the excess at least EXCESS_FLOOR */
    TwinModel model;
} Excess;

/* Repeats the solution's procedure, which has a clusterer, on the real data and on `twins` twins,
 * with at most `most_rows` rows. For the likelihood and the neighbours both are jittered, since
 * tied values would let either shrink without limit. */
MUST_CHECK Status excess_assess(const Solution *solution, const Discreteness *discreteness,
                                size_t twins, size_t most_rows, uint64_t seed, Arena *arena,
                                Excess *excess, Task *task);
