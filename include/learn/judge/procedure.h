/* Everything that led from the features to a clustering, so that all of it can be done again. */
#pragma once

#include "learn/judge/agreement.h"
#include "learn/method.h"
#include "num/scaling.h"

typedef struct Procedure {
    ScaleKind scale;
    const Reducer *reducers; /* in the order in which they ran */
    size_t reducer_count;
    const Clusterer *clusterer; /* NULL for labels that no known method made */
    bool starts_distorted;      /* the features are themselves an embedding's coordinates */
} Procedure;

/* A clustering that is to be judged. */
typedef struct Solution {
    Procedure procedure;
    /* Already scaled. Each scaling gives the same from scaled values as from raw ones, so a
     * resample needs only to be scaled again, and a twin, with the same marginals, not at all. */
    Sample features;
    const int32_t *labels;
    size_t clusters;
} Solution;

/* Some of a reduction's coordinates, scaled afresh. */
typedef struct Picking {
    const size_t *axes;
    size_t count;
    ScaleKind scale;
} Picking;

/* That step as a reduction. An axis that a refit lacks is all 0. */
Reducer procedure_picker(const Picking *picking);

/* Runs the reductions. Without any, `space` is `features` itself. */
MUST_CHECK Status procedure_reduce(const Procedure *procedure, const Sample *features,
                                   uint64_t seed, Arena *arena, Matrix *space, Task *task);

/* That space with its rows' weights, and the features' missing cells if it is they. */
Sample procedure_space(const Procedure *procedure, const Sample *features, Matrix space);

/* Reduces and clusters features that are already scaled. */
MUST_CHECK Status procedure_fit(const Procedure *procedure, const Sample *features, uint64_t seed,
                                Arena *arena, Matrix *space, Clustering *clustering, Task *task);

/* The most rows on which hundreds of refits take seconds rather than minutes. Methods that follow
 * density have no such limit, since their radii and sizes mean something else among fewer rows. */
size_t procedure_affordable_rows(const Procedure *procedure, size_t columns);

/* How many of `wanted` refits on `rows` rows are affordable; never under a fifth of them. */
size_t procedure_affordable_runs(const Procedure *procedure, size_t rows, size_t wanted);

/* Some rows clustered afresh, beside the labels that they had. */
typedef struct Refit {
    int32_t *labels;  /* one for each row given, in the refit's own numbers */
    CrossTable table; /* the solution's labels by the refit's, with each row once, by its weight */
    int32_t *renamed; /* as from agreement_match */
} Refit;

/* Repeats the whole procedure, from the scaling on. `rows` do not fall, and may repeat. */
MUST_CHECK Status solution_refit(const Solution *solution, const uint32_t *rows, size_t count,
                                 uint64_t seed, Arena *arena, Refit *refit, Task *task);

/* The solution on a random `most` of its rows, or itself if it has no more than that. */
MUST_CHECK Status solution_sample(const Solution *solution, size_t most, uint64_t seed,
                                  Arena *arena, Solution *sample, Error *error);

/* A twin (learn/judge/twin.h) of at most `most_rows` rows, put through the same procedure. Without
 * a clusterer it has no labels. */
MUST_CHECK Status solution_twin(const Solution *solution, size_t most_rows, uint64_t seed,
                                Arena *arena, Solution *twin, Task *task);
