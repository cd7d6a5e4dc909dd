/* The steps of the gap test, which the search for groups takes too. */
#pragma once

#include "../centres.h"
#include "learn/judge/gap.h"

/* The rows as the test sees them, whatever their labels. */
typedef struct GapSpace {
    Matrix rows;  /* jittered, and reduced as the clustering's own were */
    Matrix flat;  /* their first three principal components */
    double width; /* of the winding band that they form, if any; or infinite */
    bool coarse;
} GapSpace;

/* The rows of two clusters, the first one's before the second one's. */
typedef struct GapRows {
    const uint32_t *rows;
    size_t first_count;
    size_t count;
} GapRows;

/* These allocate as arena_allocate does. */
GapRows gap_rows_of(Arena *arena, const int32_t *labels, size_t rows, const GapPair *pair);

/* Those of `both` that have no third cluster on their way to the other one. */
GapRows gap_rows_facing(Arena *arena, const Matrix *space, const Centres *centres,
                        const GapPair *pair, const GapRows *both);

/* A copied row is no further evidence. If the features are so fine that equal rows must be copies,
 * this keeps one of each, and measures them again. `of_row` receives each row's place
 * among them, or NULL if all are kept. */
MUST_CHECK Status gap_drop_copies(Solution *solution, Discreteness *discreteness, Arena *arena,
                                  const uint32_t **of_row, Task *task);

/* Jitters the solution's features, and runs its reductions. */
MUST_CHECK Status gap_place_rows(const Procedure *procedure, const Sample *features,
                                 const Discreteness *discreteness, Arena *arena, Matrix *rows,
                                 Task *task);

/* Fills in `flat` and `width` from `rows`. */
MUST_CHECK Status band_measure(GapSpace *space, Arena *arena, Task *task);

/* Fills in a pair's counts and p, along Fisher's discriminant axis. */
MUST_CHECK Status axis_test(const Matrix *space, const GapRows *rows, GapPair *pair, Task *task);

/* The same from scores that rise from the first cluster to the second. Rewrites the scores. */
void valley_test(double *scores, size_t first_count, size_t count, GapPair *pair);

/* Only the profile and what is read from it. */
void valley_count(double *scores, size_t first_count, size_t count, GapPair *pair);

/* Replaces the pair by its empty region, if that has a lower p. */
MUST_CHECK Status empty_region_test(const Matrix *flat, const GapRows *rows, double toll,
                                    GapPair *pair, Task *task);

/* Tests the pairs, and leaves `gaps` for gap_join. Labels are rewritten: noise joins the cluster of
 * its nearest row, and a tiny cluster's rows get 0. */
MUST_CHECK Status gap_test_pairs(const GapSpace *space, int32_t *labels, size_t clusters,
                                 const GapOptions *options, Arena *arena, Gaps *gaps, Task *task);

/* Withdraws each gap that the twins of `solution` have too. */
MUST_CHECK Status coarse_review(const Solution *solution, const Discreteness *discreteness,
                                const GapOptions *options, const Gaps *gaps, Task *task);

/* Corrects for the number of boundaries, and joins the clusters that have no gap into sets. */
void gap_join(Gaps *gaps, size_t clusters);

/* Gives both sets the lower number of the two. False if they were one already. */
bool sets_join(size_t *sets, size_t clusters, const GapPair *pair);
