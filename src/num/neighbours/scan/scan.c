#include "scan.h"

#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "meeting.h"
#include "num/quantile.h"

#include <float.h>

enum {
    FEWEST_IN_CELL = 64,
    TRIAL_BATCHES = 16,
    TRIALS_PER_ROW = 8,
    TRIALS = TRIAL_BATCHES * POINTS_BLOCK * TRIALS_PER_ROW,
};

/* The share of the sampled true neighbours that lie beyond the bold bound. Far fewer are lost,
 * since points meet in blocks and their radii shrink as they go. HDBSCAN needs that: with 97% of
 * the neighbours it merges clusters that it would keep apart on the exact graph. */
static const double loss_by_margin = 0.02;

typedef struct Scan {
    Cells cells;
    Candidates lists;
    Meeting *meetings; /* by thread */
    float boldness;
    size_t round;
    double *trial_margins;
    const Neighbours *found;
} Scan;

static Status search_own_cell(void *context, size_t index, Task *task) {
    const Scan *scan = context;
    const Cell *cell = &scan->cells.cells[index];
    const Meeting *meeting = &scan->meetings[task->worker];
    uint32_t *points = meeting->sides[0].seekers;
    for (size_t point = cell->begin; point < cell->end; point++) {
        points[point - cell->begin] = (uint32_t)point;
    }
    return meeting_offer_cell(meeting, points, cell->end - cell->begin, cell, task);
}

/* In round r, cell c meets cell c ^ r: no cell is in two pairs, and near cells meet first. */
static Status meet(void *context, size_t pair, Task *task) {
    const Scan *scan = context;
    const size_t low_bits = (scan->round & -scan->round) - 1;
    const size_t index = (pair & ~low_bits) << 1 | (pair & low_bits);
    return meeting_hold(&scan->meetings[task->worker], &scan->cells.cells[index],
                        &scan->cells.cells[index ^ scan->round], scan->boldness, task);
}

/* Notes how bold the bounds could be without losing some of a point's true neighbours. */
static void try_point(const Scan *scan, size_t point, size_t trial, Meeting *meeting) {
    const Candidates *lists = &scan->lists;
    const Ranking *ranking = &meeting->room.ranking;
    meeting->kernels->tighten(lists, point, ranking);
    candidates_rank(lists, point, ranking);

    for (size_t index = 0; index < TRIALS_PER_ROW; index++) {
        const size_t rank = (2 * index + 1) * scan->found->k / ((size_t)2 * TRIALS_PER_ROW);
        const size_t member = lists->members[point * lists->capacity + ranking->places[rank]];
        scan->trial_margins[trial + index] =
            (double)meeting_boldness_needed(meeting, point, member);
    }
}

static size_t trial_point(const Scan *scan, size_t batch, size_t lane) {
    return scan->cells.places[(batch * POINTS_BLOCK + lane) * scan->cells.points.rows /
                              ((size_t)TRIAL_BATCHES * POINTS_BLOCK)];
}

static Status search_batch(void *context, size_t batch, Task *task) {
    const Scan *scan = context;
    Meeting *meeting = &scan->meetings[task->worker];
    uint32_t points[POINTS_BLOCK];
    for (size_t lane = 0; lane < POINTS_BLOCK; lane++) {
        points[lane] = (uint32_t)trial_point(scan, batch, lane);
    }
    for (size_t cell = 0; cell < scan->cells.count; cell++) {
        TRY(meeting_offer_cell(meeting, points, POINTS_BLOCK, &scan->cells.cells[cell], task));
    }
    for (size_t lane = 0; lane < POINTS_BLOCK; lane++) {
        try_point(scan, points[lane], (batch * POINTS_BLOCK + lane) * TRIALS_PER_ROW, meeting);
    }
    return STATUS_OK;
}

static Status calibrate(Scan *scan, Task *task) {
    SCRATCH(scratch);
    scan->trial_margins = ARENA_ARRAY(scratch, double, TRIALS);
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_each(task, TRIAL_BATCHES, search_batch, scan));
    for (size_t point = 0; point < scan->cells.points.padded_rows; point++) {
        candidates_clear(&scan->lists, point);
    }

    /* Above zero, so that a point whose list is not yet full looks everywhere. */
    scan->boldness =
        fmaxf(FLT_EPSILON, (float)quantile_select(scan->trial_margins, TRIALS, 1 - loss_by_margin));
    return STATUS_OK;
}

static Status settle(void *context, size_t index, Task *task) {
    const Scan *scan = context;
    const Cell *cell = &scan->cells.cells[index];
    const Neighbours *found = scan->found;
    const Candidates *lists = &scan->lists;
    const Meeting *meeting = &scan->meetings[task->worker];
    const Ranking *ranking = &meeting->room.ranking;

    for (size_t point = cell->begin; point < cell->end; point++) {
        TRY(task_check(task));
        meeting->kernels->tighten(lists, point, ranking);
        candidates_rank(lists, point, ranking);

        const uint32_t *members = lists->members + point * lists->capacity;
        const size_t start = scan->cells.rows[point] * found->k;
        for (size_t rank = 0; rank < found->k; rank++) {
            found->indices[start + rank] = scan->cells.rows[members[ranking->places[rank]]];
            found->distances[start + rank] = ranking->surrogates[ranking->places[rank]];
        }
    }
    return STATUS_OK;
}

Status scan_neighbours(const Points *points, bool approximate, size_t candidates,
                       const Neighbours *found, Task *task) {
    const size_t capacity = candidates_capacity(candidates);
    TRY(memory_require((double)points->rows * (double)(8 * capacity + 4 * points->columns),
                       "The neighbour search", "Keep fewer rows, or ask for fewer neighbours.",
                       &task->error));

    SCRATCH(scratch);
    Scan scan = {.boldness = 1, .found = found};
    task_stage(task, "finding neighbours");

    /* A point's own cell mostly fills its list, so it has a radius before any cells meet. */
    TRY(cells_build(points, size_max(FEWEST_IN_CELL, capacity), scratch, &scan.cells, task));
    scan.lists = candidates_create(scratch, &scan.cells, candidates);
    scan.lists.steers = approximate;
    scan.meetings = ARENA_ARRAY(scratch, Meeting, task->threads);
    for (size_t thread = 0; thread < task->threads && scan.meetings != NULL; thread++) {
        scan.meetings[thread] = meeting_create(scratch, &scan.lists);
    }
    TRY(arena_check(scratch, &task->error));

    if (approximate && points->rows >= (size_t)TRIAL_BATCHES * POINTS_BLOCK) {
        TRY(calibrate(&scan, task));
    }
    TRY(parallel_each(task, scan.cells.count, search_own_cell, &scan));
    for (scan.round = 1; scan.round < scan.cells.count; scan.round++) {
        TRY(parallel_each(task, scan.cells.count / 2, meet, &scan));
        TRY(task_progress(task, scan.round, scan.cells.count));
    }
    return parallel_each_staged(task, "measuring neighbours", scan.cells.count, settle, &scan);
}
