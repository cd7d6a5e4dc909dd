#include "exhaustive.h"

#include "base/macros.h"
#include "shared_screen.h"

#include <string.h>

enum {
    RUN = 256, /* points measured at a time */
};

typedef struct Panel {
    KdQuery *queries;
    size_t count;
    double *columns;
    ScreenPanel screened;
    Matrix copies; /* room for a run's rows */
} Panel;

typedef struct Run {
    size_t count;
    uint32_t positions[RUN + 1];
    Matrix rows;
} Run;

static bool is_open(const KdJob *job, const KdQuery *query) {
    return query->bound >= 0 && (job->totals == NULL || query->tally < job->enough);
}

static bool can_see(const KdTree *tree, const KdQuery *query, size_t position) {
    return tree->groups == NULL ||
           (tree->groups[position] != KD_HIDDEN && tree->groups[position] != query->group);
}

/* `distances` are those of the run's points, PANEL_LANES apart. */
static void offer_run(const KdTree *tree, const KdJob *job, KdQuery *query, const Run *run,
                      const double *distances) {
    for (size_t index = 0; index < run->count; index++, distances += PANEL_LANES) {
        const size_t position = run->positions[index];
        if (*distances > query->bound || !can_see(tree, query, position)) {
            continue;
        }
        if (job->totals != NULL && (job->visit == NULL || *distances <= query->inner)) {
            query->tally += job->totals[position + 1] - job->totals[position];
        } else {
            job->visit(job->context, query, position, *distances);
        }
    }
}

/* Leaves in the run only the points that pass the screen, with a copy of their rows. */
static void screen_run(const KdTree *tree, const KdJob *job, Panel *panel, size_t begin, Run *run) {
    for (size_t lane = 0; lane < PANEL_LANES; lane++) {
        const bool wants = lane < panel->count && is_open(job, &panel->queries[lane]);
        panel->screened.limits[lane] =
            wants ? shared_screen_limit(tree->screen, panel->queries[lane].bound) : -1;
    }
    run->count = KERNEL_CHOOSE(shared_screen_kernels)
                     ->pass(tree->screen, &panel->screened, tree->groups, begin, begin + run->count,
                            run->positions);
    run->rows = panel->copies;
    for (size_t index = 0; index < run->count; index++) {
        memcpy(matrix_row(&run->rows, index), kdtree_row(tree, run->positions[index]),
               run->rows.columns * sizeof(double));
    }
}

/* False once no query is open. */
static bool search_run(const KdTree *tree, const KdJob *job, Panel *panel, size_t begin) {
    const Points *points = &tree->points;
    Run run = {.count = size_min(RUN, points->rows - begin),
               .rows = {RUN, points->columns, kdtree_row(tree, begin)}};
    for (size_t index = 0; index < run.count; index++) {
        run.positions[index] = (uint32_t)(begin + index);
    }
    if (tree->screen != NULL) {
        screen_run(tree, job, panel, begin, &run);
    }

    double distances[RUN * PANEL_LANES];
    metric_measure_panel(points->metric, panel->columns, &run.rows, 0, run.count, distances);
    bool any_open = false;
    for (size_t lane = 0; lane < panel->count; lane++) {
        if (is_open(job, &panel->queries[lane])) {
            offer_run(tree, job, &panel->queries[lane], &run, distances + lane);
            any_open = true;
        }
    }
    return any_open;
}

static Status search_panel(const KdTree *tree, const KdJob *job, Panel *panel, Task *task) {
    for (size_t lane = 0; lane < panel->count; lane++) {
        panel_set(panel->columns, lane, panel->queries[lane].row, tree->points.columns);
        if (tree->screen != NULL) {
            shared_screen_set_query(tree->screen, &panel->queries[lane], &panel->screened, lane);
        }
    }

    /* Rows are sorted by value, so bounds fall soonest near a query's own position. */
    const size_t runs = size_blocks(tree->points.rows, RUN);
    const size_t first = panel->queries[0].item / RUN;
    for (size_t run = first; run < first + runs; run++) {
        TRY(task_check(task));
        if (!search_run(tree, job, panel, run % runs * RUN)) {
            break;
        }
    }
    return STATUS_OK;
}

Status exhaustive_walk(const KdTree *tree, const KdJob *job, Packet *packet, Task *task) {
    SCRATCH(scratch);
    Panel panel = {.columns = packet->columns};
    if (tree->screen != NULL) {
        panel.screened = shared_screen_panel_create(tree->screen, scratch);
        panel.copies =
            matrix_create(scratch, size_min(RUN, tree->points.rows), tree->points.columns);
        TRY(arena_check(scratch, &task->error));
    }
    for (size_t first = 0; first < packet->count; first += PANEL_LANES) {
        panel.queries = packet->queries + first;
        panel.count = size_min(PANEL_LANES, packet->count - first);
        TRY(search_panel(tree, job, &panel, task));
    }
    return STATUS_OK;
}
