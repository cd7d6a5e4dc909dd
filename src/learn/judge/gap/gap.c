#include "learn/judge/gap.h"

#include "base/macros.h"
#include "parts.h"

enum {
    /* By then a valley is known to within a few percent. */
    MOST_ROWS = 40000,
    MOST_CELLS = 1000000,
    FEWEST_THINNED_ROWS = 2000,
};

Status gap_assess(const Solution *solution, const Discreteness *measured, const GapOptions *options,
                  Arena *arena, Gaps *gaps, Task *task) {
    const size_t affordable = MOST_CELLS / solution->features.matrix.columns;
    SCRATCH(scratch);
    Solution distinct = *solution;
    Discreteness discreteness = *measured;
    const uint32_t *of_row;
    TRY(gap_drop_copies(&distinct, &discreteness, scratch, &of_row, task));

    Solution sample;
    TRY(solution_sample(&distinct, size_min(MOST_ROWS, size_max(affordable, FEWEST_THINNED_ROWS)),
                        0, scratch, &sample, &task->error));
    int32_t *labels = ARENA_COPY(scratch, int32_t, sample.labels, sample.features.matrix.rows);
    TRY(arena_check(scratch, &task->error));

    task_stage(task, "looking for gaps");
    GapSpace space = {.coarse = discreteness.coarse};
    TRY(gap_place_rows(&sample.procedure, &sample.features, &discreteness, scratch, &space.rows,
                       task));
    TRY(band_measure(&space, scratch, task));
    TRY(gap_test_pairs(&space, labels, sample.clusters, options, arena, gaps, task));
    gap_join(gaps, sample.clusters);
    gaps->copies = solution->features.matrix.rows - distinct.features.matrix.rows;

    if (space.coarse && gaps->set_count > 1 && (options->without >> GAP_COARSE & 1) == 0) {
        TRY(coarse_review(&sample, &discreteness, options, gaps, task));
        gap_join(gaps, sample.clusters);
    }
    return STATUS_OK;
}
