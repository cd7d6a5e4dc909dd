/* The starts of one k-means fit, and the room in which they run. */
#pragma once

#include "../lloyd.h"
#include "../seeding.h"
#include "base/parallel.h"
#include "learn/cluster/kmeans.h"

typedef struct Workspace {
    Seeding seeding;
    Lloyd lloyd;
} Workspace;

typedef struct Start {
    Matrix centroids; /* those of its last assignment */
    double inertia;
    size_t iterations;
    bool converged;
} Start;

typedef struct Problem {
    const KmeansOptions *options;
    uint64_t seed;
    const Sample *sample;
    Points points; /* with something typical in place of a missing cell */
    Points marked; /* as from lloyd_mark_missing */
    double total;
    double least_shift;
    Workspace *workspaces;
    size_t workspace_count;
    Start *starts;
    size_t shakes; /* for each start in the present round of refining */
} Problem;

/* Completes a problem that has its options, seed and sample. */
MUST_CHECK Status starts_prepare(Problem *problem, size_t starts, Arena *arena, Task *task);

/* Starts run side by side, or if they have one workspace, in turn with all the threads. */
MUST_CHECK Status starts_run_each(Problem *problem, const char *stage, size_t count,
                                  ParallelItem body, Task *task);

/* With fewer starts than threads there are only as many workspaces, and each start has its own. */
Workspace *starts_workspace(const Problem *problem, size_t index, const Task *task);

MUST_CHECK Status starts_place_centroids(const Problem *problem, size_t index, Workspace *workspace,
                                         Task *task);

/* Assigns and moves in turn, from wherever the centroids are. */
MUST_CHECK Status starts_descend(const Problem *problem, Lloyd *lloyd, Start *start, Task *task);

bool starts_has_converged(const Problem *problem, const Lloyd *lloyd, double shift);
void starts_keep_centroids(const Lloyd *lloyd, Matrix *kept);

/* Brings the best of the first `count` starts to `slot`. */
void starts_promote_best(Start *starts, size_t count, size_t slot);
