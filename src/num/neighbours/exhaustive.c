#include "exhaustive.h"

#include "base/macros.h"
#include "num/panel.h"

enum {
    RUN = 256, /* points measured at a time */
};

static bool is_open(const KdJob *job, const KdQuery *query) {
    return query->bound >= 0 && (job->totals == NULL || query->tally < job->enough);
}

static bool can_see(const KdTree *tree, const KdQuery *query, size_t position) {
    return tree->groups == NULL ||
           (tree->groups[position] != KD_HIDDEN && tree->groups[position] != query->group);
}

/* `distances` are those of the points from `begin` on, PANEL_LANES apart. */
static void offer_run(const KdTree *tree, const KdJob *job, KdQuery *query, size_t begin,
                      size_t end, const double *distances) {
    for (size_t position = begin; position < end; position++, distances += PANEL_LANES) {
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

static Status search_panel(const KdTree *tree, const KdJob *job, KdQuery *queries, size_t count,
                           double *panel, Task *task) {
    const Points *points = &tree->points;
    for (size_t lane = 0; lane < count; lane++) {
        panel_set(panel, lane, queries[lane].row, points->columns);
    }

    double distances[RUN * PANEL_LANES];
    for (size_t begin = 0, open = count; begin < points->rows && open > 0; begin += RUN) {
        TRY(task_check(task));
        const size_t end = size_min(begin + RUN, points->rows);
        metric_measure_panel(points->metric, panel, &points->exact, begin, end, distances);

        open = 0;
        for (size_t lane = 0; lane < count; lane++) {
            if (is_open(job, &queries[lane])) {
                offer_run(tree, job, &queries[lane], begin, end, distances + lane);
                open++;
            }
        }
    }
    return STATUS_OK;
}

Status exhaustive_walk(const KdTree *tree, const KdJob *job, Packet *packet, Task *task) {
    for (size_t first = 0; first < packet->count; first += PANEL_LANES) {
        TRY(search_panel(tree, job, packet->queries + first,
                         size_min(PANEL_LANES, packet->count - first), packet->columns, task));
    }
    return STATUS_OK;
}
