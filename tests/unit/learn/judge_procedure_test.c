/* A refit hands its method all that the sample knows of the rows that were drawn. */
#include "learn/judge/procedure.h"

#include "base/macros.h"
#include "learn/cluster/labels.h"
#include "support/check.h"

#include <math.h>

static const uint32_t drawn[] = {0, 2, 2};
static const int32_t one_cluster[] = {1, 1, 1};
static Sample received;

static Status remember(UNUSED const void *options, const Sample *sample, UNUSED uint64_t seed,
                       Arena *arena, Clustering *clustering, Task *task) {
    received = *sample;
    return labels_normalise(ARENA_COPY(arena, int32_t, one_cluster, 3), 3, 1, NULL, arena,
                            clustering, &task->error);
}

static Status zeros(UNUSED const void *options, const Sample *sample, UNUSED uint64_t seed,
                    Arena *arena, Matrix *coordinates, Task *task) {
    *coordinates = matrix_create(arena, sample->matrix.rows, 1);
    return arena_check(arena, &task->error);
}

static Status refit(Sample sample, const Reducer *reducer, Takes takes, Arena *arena, Task *task) {
    const Clusterer clusterer = {.fit = remember, .takes = takes};
    const Solution solution = {
        {SCALE_CENTER, reducer, reducer != NULL, &clusterer}, sample, one_cluster, 1};
    Refit found;
    return solution_refit(&solution, drawn, 3, 0, arena, &found, task);
}

TEST(a_resample_is_centred_by_its_weights) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Sample sample = {{3, 1, (double[]){0, 5, 10}}, .weights = (const double[]){8, 3, 1}};
    assert_ok(refit(sample, NULL, TAKES_WEIGHTS, scratch, &task), &task.error);

    /* The mean is (8 * 0 + 10 + 10) / 10. */
    assert_near(received.matrix.values[0], -2, 1e-15);
    assert_memory_equal(received.weights, ((const double[]){8, 1, 1}), 3 * sizeof(double));
    assert_fails(refit(sample, NULL, TAKES_MISSING, scratch, &task), &task.error, "weights");
}

TEST(distances_are_drawn_on_both_margins_and_not_scaled) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Sample sample = {{3, 3, (double[]){0, 1, 4, 1, 0, 3, 4, 3, 0}}, .holds = HOLDS_DISTANCES};
    assert_ok(refit(sample, NULL, TAKES_DISTANCES, scratch, &task), &task.error);

    assert_memory_equal(received.matrix.values, ((const double[]){0, 4, 4, 4, 0, 0, 4, 0, 0}),
                        9 * sizeof(double));
    assert_fails(refit(sample, NULL, TAKES_NO_MORE, scratch, &task), &task.error, "distances");
}

TEST(a_reduction_completes_the_rows_and_keeps_their_weights) {
    SCRATCH(scratch);
    Task task = task_start(1, NULL);
    const Sample sample = {{3, 1, (double[]){(double)NAN, 5, 10}},
                           .weights = (const double[]){8, 3, 1},
                           .has_missing = true};
    Reducer reducer = {.fit = zeros, .takes = TAKES_MISSING | TAKES_WEIGHTS};
    assert_ok(refit(sample, &reducer, TAKES_WEIGHTS, scratch, &task), &task.error);
    assert_memory_equal(received.weights, ((const double[]){8, 1, 1}), 3 * sizeof(double));

    reducer.takes = TAKES_WEIGHTS;
    assert_fails(refit(sample, &reducer, TAKES_WEIGHTS, scratch, &task), &task.error,
                 "the reduction needs complete rows");
}
