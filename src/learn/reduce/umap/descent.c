#include "descent.h"

#include "../embedding/layout.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "umap_kernel.h"

enum {
    WEIGHT_BITS = 16,
    MOST_TEAMS_PER_BLOCK = 8,
    FEWEST_BLOCKS = 32,
};

/* An edge of weight w is sampled in a share w of the epochs. A team's plan lists, down one column
 * for each member, its samples of one period; an epoch takes every UMAP_PERIOD-th line. */
typedef struct Plan {
    int32_t *lines;
    size_t count;
} Plan;

typedef struct Descent {
    const UmapKernels *kernels;
    const UmapOptions *options;
    Layout *layout;
    Graph graph;
    Plan *plans;
    UmapEpoch epoch;
    size_t epoch_number;
    uint64_t seed;
} Descent;

/* An edge's samples are consecutive lines, which this order of reading spreads over the period. */
static const uint8_t first_lines[UMAP_PERIOD] = {0, 4, 2, 6, 1, 5, 3, 7};

static uint32_t fixed_weight(float weight) {
    return (uint32_t)(int32_t)(weight * (1 << WEIGHT_BITS));
}

/* Whole samples fall due as weight * epochs grows; only its fraction so far matters. */
static size_t samples_due(float weight, size_t epochs_done) {
    const uint32_t fixed = fixed_weight(weight);
    const uint32_t carried = (fixed * (uint32_t)epochs_done) % (1 << WEIGHT_BITS);
    return (carried + fixed * UMAP_PERIOD) >> WEIGHT_BITS;
}

static void make_plan(const Descent *descent, size_t team) {
    const Graph graph = descent->graph;
    const size_t epochs_done = descent->epoch_number;
    Plan *plan = &descent->plans[team];
    int32_t *lines = plan->lines;
    memset(lines, UMAP_DITTO, (plan->count + 1) * UMAP_TEAM * sizeof *lines);

    size_t longest = 0;
    for (size_t lane = 0; lane < UMAP_TEAM; lane++) {
        const size_t point = team * UMAP_TEAM + lane;
        const size_t end = graph.starts[size_min(point + 1, graph.points)];
        size_t line = 0;
        for (size_t edge = graph.starts[size_min(point, graph.points)]; edge < end; edge++) {
            lines[line * UMAP_TEAM + lane] = (int32_t)graph.targets[edge];
            line += samples_due(graph.weights[edge], epochs_done);
        }
        lines[line * UMAP_TEAM + lane] = (int32_t)point;
        longest = size_max(longest, line);
    }
    plan->count = longest;
    descent->kernels->fill_plan(lines, longest);
}

static size_t steps_from(const Plan *plan, size_t first_line) {
    return (plan->count + UMAP_PERIOD - 1 - first_line) / UMAP_PERIOD;
}

/* An epoch's lines are too far apart for the processor to see them coming. */
static void prefetch_plan(const Plan *plan, size_t first_line) {
    for (size_t line = first_line; line < plan->count; line += UMAP_PERIOD) {
        for (size_t lane = 0; lane < UMAP_TEAM; lane += KERNEL_MOST_LANES) {
            __builtin_prefetch(plan->lines + line * UMAP_TEAM + lane);
        }
    }
}

static Status move_teams(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Descent *descent = context;
    const size_t first_line = first_lines[descent->epoch_number % UMAP_PERIOD];
    Random random = random_stream(random_derive(descent->seed, descent->epoch_number), begin);

    prefetch_plan(&descent->plans[begin], first_line);
    for (size_t team = begin; team < end; team++) {
        if (descent->epoch_number % UMAP_PERIOD == 0) {
            make_plan(descent, team);
        }
        const Plan *plan = &descent->plans[team];
        const size_t steps = steps_from(plan, first_line);
        if (team + 1 < end) {
            prefetch_plan(plan + 1, first_line);
        }
        descent->kernels->move_team(&descent->epoch, team * UMAP_TEAM,
                                    plan->lines + first_line * UMAP_TEAM, steps, &random);
    }
    return STATUS_OK;
}

/* Team mates wait for the one with the most samples, so teams are made of points with about as
 * many. */
static Status order_by_degree(const Graph *graph, uint32_t *order, Task *task) {
    SCRATCH(scratch);
    double *keys = ARENA_ARRAY(scratch, double, graph->points);
    TRY(arena_check(scratch, &task->error));

    for (size_t point = 0; point < graph->points; point++) {
        for (size_t edge = graph->starts[point]; edge < graph->starts[point + 1]; edge++) {
            keys[point] -= (double)graph->weights[edge];
        }
    }
    return sort_order(keys, graph->points, order, &task->error);
}

/* Each plan gets room for the most samples that a period can bring. */
static Plan *create_plans(const Graph *graph, Arena *arena) {
    const size_t teams = size_blocks(graph->points, UMAP_TEAM);
    Plan *plans = ARENA_ARRAY(arena, Plan, teams);
    if (plans == NULL) {
        return NULL;
    }
    for (size_t point = 0; point < graph->points; point++) {
        size_t most = 0;
        for (size_t edge = graph->starts[point]; edge < graph->starts[point + 1]; edge++) {
            most += size_blocks((size_t)fixed_weight(graph->weights[edge]) * UMAP_PERIOD,
                                1 << WEIGHT_BITS);
        }
        Plan *plan = &plans[point / UMAP_TEAM];
        plan->count = size_max(plan->count, most);
    }

    size_t total = 0;
    for (size_t team = 0; team < teams; team++) {
        total += plans[team].count + UMAP_PERIOD;
    }
    int32_t *lines = arena_allocate(arena, total, UMAP_TEAM * sizeof *lines);
    for (size_t team = 0; team < teams && lines != NULL; team++) {
        plans[team].lines = lines;
        lines += (plans[team].count + UMAP_PERIOD) * UMAP_TEAM;
    }
    return plans;
}

static void wrap_planes(const Layout *layout, size_t points) {
    for (size_t axis = 0; axis < layout->dimensions; axis++) {
        float *plane = layout->planes + axis * layout->stride;
        for (size_t point = points; point < layout->stride; point++) {
            plane[point] = plane[point - points];
        }
    }
}

/* Each axis is stretched to run from 0 to 10, and a little noise parts points that coincide. */
static void set_start(const Layout *layout, const Matrix *start, uint64_t seed) {
    Random random = random_stream(seed, UINT64_MAX);
    for (size_t axis = 0; axis < layout->dimensions; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t row = 0; row < start->rows; row++) {
            low = fmin(low, matrix_row(start, row)[axis]);
            high = fmax(high, matrix_row(start, row)[axis]);
        }
        for (size_t point = 0; point < start->rows; point++) {
            const double offset = matrix_row(start, layout->order[point])[axis] - low;
            const double position = high > low ? 10 * offset / (high - low) : 0;
            layout->planes[axis * layout->stride + point] =
                (float)(position + 3e-4 * random_uniform(&random));
        }
    }
}

/* Points that all move at once jostle each other more than points that take turns, which shakes the
 * start's overall layout apart. So the rate begins lower, and falls with the cube of the time left.
 */
static float rate_at(const UmapOptions *options, size_t epoch, size_t epochs) {
    const double left = 1 - (double)epoch / (double)epochs;
    return (float)(0.6 * options->learning_rate * left * left * left);
}

static Status run_epochs(Descent *descent, Task *task) {
    const UmapOptions *options = descent->options;
    Layout *layout = descent->layout;
    const size_t points = descent->graph.points;
    const size_t teams = size_blocks(points, UMAP_TEAM);
    const size_t block = size_min(MOST_TEAMS_PER_BLOCK, size_blocks(teams, FEWEST_BLOCKS));
    const size_t epochs = options->epochs > 0 ? options->epochs : umap_default_epochs(points);

    for (size_t epoch = 0; epoch < epochs; epoch++) {
        TRY(layout_show(layout, "UMAP, epoch", epoch, epochs, task));
        wrap_planes(layout, points);
        descent->epoch_number = epoch;
        descent->epoch.rate = rate_at(options, epoch, epochs);
        descent->epoch.before = layout->planes;
        TRY(parallel_blocks(task, teams, block, move_teams, descent));

        float *moved = descent->epoch.after;
        descent->epoch.after = layout->planes;
        layout->planes = moved;
    }
    return STATUS_OK;
}

Status umap_descend(const Graph *graph, const Distinct *distinct, const Matrix *start,
                    const UmapOptions *options, uint64_t seed, Arena *arena, Matrix *coordinates,
                    Task *task) {
    const size_t points = graph->points;
    const size_t teams = size_blocks(points, UMAP_TEAM);
    const size_t stride = (teams + 1) * UMAP_TEAM;
    const UmapCurve curve = umap_curve(options->min_dist, options->spread);

    SCRATCH(scratch);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, points);
    float *spare = arena_allocate(scratch, stride, options->dimensions * sizeof(float));
    Layout layout = {
        .distinct = distinct,
        .dimensions = options->dimensions,
        .stride = stride,
        .planes = arena_allocate(scratch, stride, options->dimensions * sizeof(float)),
        .order = order,
    };
    TRY(arena_check(scratch, &task->error));

    Descent descent = {
        .kernels = KERNEL_CHOOSE(umap_kernels),
        .options = options,
        .layout = &layout,
        .epoch = {.points = points,
                  .dimensions = options->dimensions,
                  .stride = stride,
                  .after = spare,
                  .a = curve.a,
                  .b = curve.b,
                  .negative_samples = options->negative_samples},
        .seed = seed,
    };
    TRY(order_by_degree(graph, order, task));
    TRY(graph_renumber(graph, order, scratch, &descent.graph, task));
    descent.plans = create_plans(&descent.graph, scratch);
    TRY(arena_check(scratch, &task->error));
    set_start(&layout, start, seed);

    task_stage(task, "laying out the map");
    TRY(run_epochs(&descent, task));
    return layout_finish(&layout, arena, coordinates, task);
}

size_t umap_default_epochs(size_t distinct_rows) {
    return distinct_rows <= 10000 ? 500 : 200;
}
