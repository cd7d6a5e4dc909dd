#include "scan.h"

#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "num/quantile.h"
#include "scan_kernel.h"

#include <float.h>

enum {
    FEWEST_IN_CELL = 64,
    TRIAL_BATCHES = 16,
    TRIALS_PER_ROW = 8,
    TRIALS = TRIAL_BATCHES * POINTS_BLOCK * TRIALS_PER_ROW,
};

/* The share of the sampled true neighbours that the bold bound may lose. At 0.03 the search is a
 * tenth quicker, but HDBSCAN then merges clusters that it would keep apart on the exact graph. */
static const double loss_by_margin = 0.005;

/* One of two cells that meet. Heights rise towards the other cell. */
typedef struct Side {
    const Cell *cell;
    float *heights;
    float *reaches;    /* how high each point may find a neighbour */
    float top;         /* the greatest height */
    float top_reach;   /* the greatest reach */
    uint32_t *seekers; /* the points that may have a neighbour across */
    size_t seeker_count;
    uint32_t *involved; /* those, and the points that may be a neighbour of one across */
    size_t involved_count;
} Side;

typedef struct Worker {
    ScanRoom room;
    float *direction;
    Side sides[2];
} Worker;

typedef struct Scan {
    const ScanKernels *kernels;
    Cells cells;
    Candidates lists;
    Worker *workers;
    float boldness; /* the share of a point's radius that it looks across: 1 is exact */
    size_t round;
    double *trial_margins;
    const Neighbours *found;
} Scan;

static float length_of(const Scan *scan, float surrogate) {
    return scan->cells.points.metric == METRIC_MANHATTAN ? surrogate : sqrtf(surrogate);
}

/* No step along the direction is longer than the distance moved, in the points' metric. */
static void aim(const Scan *scan, const Cell *from, const Cell *to, float *direction) {
    const Points *points = &scan->cells.points;
    const double shortened = 1 - 0x1p-20;
    double squared = 0;
    for (size_t column = 0; column < points->columns; column++) {
        direction[column] = to->centre[column] - from->centre[column];
        squared += (double)direction[column] * (double)direction[column];
    }

    const double scale = squared > 0 ? shortened / sqrt(squared) : 0;
    for (size_t column = 0; column < points->columns; column++) {
        direction[column] = points->metric == METRIC_MANHATTAN
                                ? copysignf(1, direction[column])
                                : (float)((double)direction[column] * scale);
    }
}

static void survey(const Scan *scan, Side *side, const Cell *cell, const float *direction,
                   float sign) {
    const Points *points = &scan->cells.points;
    const float rounding = points_error(points, length_of(scan, cell->largest_norm), 0) + 0x1p-60F;
    scan->kernels->project(points, cell, direction, side->heights);

    float top = -INFINITY;
    float top_reach = -INFINITY;
    for (size_t place = 0; place < cell->end - cell->begin; place++) {
        const float height = sign * side->heights[place] + rounding;
        const float radius = length_of(scan, scan->lists.limits[cell->begin + place]);
        const float reach = height + scan->boldness * radius;
        side->heights[place] = height;
        side->reaches[place] = reach;
        top = height > top ? height : top;
        top_reach = reach > top_reach ? reach : top_reach;
    }
    side->cell = cell;
    side->top = top;
    side->top_reach = top_reach;
}

static void choose_points(Side *side, const Side *other) {
    size_t seekers = 0;
    size_t involved = 0;
    for (size_t place = 0; place < side->cell->end - side->cell->begin; place++) {
        const bool seeks = side->reaches[place] >= -other->top;
        const bool sought = other->top_reach >= -side->heights[place];
        side->seekers[seekers] = (uint32_t)(side->cell->begin + place);
        side->involved[involved] = (uint32_t)(side->cell->begin + place);
        seekers += seeks;
        involved += seeks | sought;
    }
    side->seeker_count = seekers;
    side->involved_count = involved;
}

static Status offer_all(const Scan *scan, const uint32_t *queries, size_t count, const Cell *cell,
                        bool mutual, Task *task) {
    for (size_t first = 0; first < count; first += POINTS_BLOCK) {
        TRY(task_check(task));
        scan->kernels->offer(&scan->lists, queries + first, size_min(POINTS_BLOCK, count - first),
                             cell, mutual, &scan->workers[task->worker].room);
    }
    return STATUS_OK;
}

static Status search_own_cell(void *context, size_t index, Task *task) {
    const Scan *scan = context;
    const Cell *cell = &scan->cells.cells[index];
    uint32_t *points = scan->workers[task->worker].sides[0].seekers;
    for (size_t point = cell->begin; point < cell->end; point++) {
        points[point - cell->begin] = (uint32_t)point;
    }
    return offer_all(scan, points, cell->end - cell->begin, cell, false, task);
}

/* In round r, cell c meets cell c ^ r: no cell is in two pairs, and near cells meet first. */
static Status meet(void *context, size_t pair, Task *task) {
    const Scan *scan = context;
    Worker *worker = &scan->workers[task->worker];
    Side *sides = worker->sides;
    const size_t low_bits = (scan->round & -scan->round) - 1;
    const size_t index = (pair & ~low_bits) << 1 | (pair & low_bits);
    const Cell *first = &scan->cells.cells[index];
    const Cell *second = &scan->cells.cells[index ^ scan->round];

    aim(scan, first, second, worker->direction);
    survey(scan, &sides[0], first, worker->direction, 1);
    survey(scan, &sides[1], second, worker->direction, -1);
    choose_points(&sides[0], &sides[1]);
    choose_points(&sides[1], &sides[0]);

    /* One pass can serve both cells, which pays when most of their points are seeking. */
    const size_t lesser = sides[1].involved_count < sides[0].involved_count;
    if (sides[lesser].involved_count < sides[0].seeker_count + sides[1].seeker_count) {
        return offer_all(scan, sides[lesser].involved, sides[lesser].involved_count,
                         sides[1 - lesser].cell, true, task);
    }
    TRY(offer_all(scan, sides[0].seekers, sides[0].seeker_count, second, false, task));
    return offer_all(scan, sides[1].seekers, sides[1].seeker_count, first, false, task);
}

static const Cell *cell_of(const Cells *cells, size_t point) {
    const Cell *cell = cells->cells;
    for (size_t step = cells->count / 2; step > 0; step /= 2) {
        cell += cell[step].begin <= point ? step : 0;
    }
    return cell;
}

/* Notes how bold the bounds could be without losing some of a point's true neighbours. */
static void try_point(const Scan *scan, size_t point, size_t trial, Worker *worker) {
    const Candidates *lists = &scan->lists;
    const Ranking *ranking = &worker->room.ranking;
    const Cell *own = cell_of(&scan->cells, point);
    Side *sides = worker->sides;
    scan->kernels->tighten(lists, point, ranking);
    candidates_rank(lists, point, ranking);

    for (size_t index = 0; index < TRIALS_PER_ROW; index++) {
        const size_t rank = (2 * index + 1) * scan->found->k / ((size_t)2 * TRIALS_PER_ROW);
        const size_t member = lists->members[point * lists->capacity + ranking->places[rank]];
        const Cell *cell = cell_of(&scan->cells, member);
        if (cell == own) {
            continue;
        }
        aim(scan, own, cell, worker->direction);
        survey(scan, &sides[0], own, worker->direction, 1);
        survey(scan, &sides[1], cell, worker->direction, -1);
        const float margin = -sides[1].top - sides[0].heights[point - own->begin];
        scan->trial_margins[trial + index] =
            (double)(margin / length_of(scan, lists->limits[point]));
    }
}

static size_t trial_point(const Scan *scan, size_t batch, size_t lane) {
    return scan->cells.places[(batch * POINTS_BLOCK + lane) * scan->cells.points.rows /
                              ((size_t)TRIAL_BATCHES * POINTS_BLOCK)];
}

static Status search_batch(void *context, size_t batch, Task *task) {
    const Scan *scan = context;
    uint32_t points[POINTS_BLOCK];
    for (size_t lane = 0; lane < POINTS_BLOCK; lane++) {
        points[lane] = (uint32_t)trial_point(scan, batch, lane);
    }
    for (size_t cell = 0; cell < scan->cells.count; cell++) {
        TRY(offer_all(scan, points, POINTS_BLOCK, &scan->cells.cells[cell], false, task));
    }
    for (size_t lane = 0; lane < POINTS_BLOCK; lane++) {
        try_point(scan, points[lane], (batch * POINTS_BLOCK + lane) * TRIALS_PER_ROW,
                  &scan->workers[task->worker]);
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
    const Ranking *ranking = &scan->workers[task->worker].room.ranking;

    for (size_t point = cell->begin; point < cell->end; point++) {
        TRY(task_check(task));
        scan->kernels->tighten(lists, point, ranking);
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

static Worker *create_workers(Arena *arena, const Scan *scan, size_t count) {
    const size_t columns = scan->cells.points.columns;
    const size_t widest = scan->cells.widest;
    Worker *workers = ARENA_ARRAY(arena, Worker, count);

    for (size_t index = 0; index < count && workers != NULL; index++) {
        Worker *worker = &workers[index];
        worker->room.ranking = candidates_create_ranking(arena, &scan->lists);
        worker->room.queries = arena_allocate(arena, columns, POINTS_BLOCK * sizeof(float));
        worker->direction = ARENA_ARRAY(arena, float, columns);
        for (size_t side = 0; side < 2; side++) {
            worker->sides[side] = (Side){
                .heights = ARENA_ARRAY(arena, float, widest),
                .reaches = ARENA_ARRAY(arena, float, widest),
                .seekers = ARENA_ARRAY(arena, uint32_t, widest),
                .involved = ARENA_ARRAY(arena, uint32_t, widest),
            };
        }
    }
    return workers;
}

Status scan_neighbours(const Points *points, bool approximate, size_t candidates,
                       const Neighbours *found, Task *task) {
    const size_t capacity = candidates_capacity(candidates);
    TRY(memory_require((double)points->rows * (double)(8 * capacity + 4 * points->columns),
                       "The neighbour search", "Keep fewer rows, or ask for fewer neighbours.",
                       &task->error));

    SCRATCH(scratch);
    Scan scan = {.kernels = KERNEL_CHOOSE(scan_kernels), .boldness = 1, .found = found};
    task_stage(task, "finding neighbours");

    /* A point's own cell mostly fills its list, so it has a radius before any cells meet. */
    TRY(cells_build(points, size_max(FEWEST_IN_CELL, capacity), scratch, &scan.cells, task));
    scan.lists = candidates_create(scratch, &scan.cells, candidates);
    scan.lists.steers = approximate;
    scan.workers = create_workers(scratch, &scan, task->threads);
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
