/* Repulsion is summed over all pairs, or on a larger map interpolated on a mesh whenever that is
 * quicker. After the exaggeration, the pull of the faint neighbours, those below half the mean
 * weight, is brought up to date only now and then, which does not change where the rows can come
 * to rest. */
#include "descent.h"

#include "../embedding/layout.h"
#include "base/elementary.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "mesh.h"

enum {
    MOST_POINTS_WITHOUT_MESH = 2000,
    MOST_LAYERS = 16,
    POINTS_PER_LAYER = 256,
    POINTS_PER_BLOCK = 128,
    CURVE_BITS = 16,
    FAINT_PERIOD = 8,
};

static const float smallest_extent = 1e-5F;
static const float greatest_extent = 1e5F;

typedef struct Descent {
    const TsneKernels *kernels;
    const Graph *graph;
    uint32_t *order;
    TsneMap map;
    TsneEdges strong;
    TsneEdges faint;
    size_t faint_age; /* iterations since their pulls were found */
    TsneStep step;
    TsneMesh *mesh; /* NULL when every pair is always visited */
    bool on_mesh;   /* in this iteration */
    size_t exact_layers;
    double totals[MOST_LAYERS]; /* of q, by layer */
    double normaliser;          /* the sum of q over all ordered pairs of different points */
    Layout layout;
} Descent;

/* Most edges are faint, and together hold little of the weight. Their pull changes slowly, so it is
 * found only every FAINT_PERIOD iterations, which leaves the points of rest where they were. Under
 * exaggeration the steps are too near to unstable for that. */
typedef struct Phase {
    size_t begin;
    size_t end;
    double exaggeration;
    float momentum;
    double faint_below; /* as a share of the mean weight */
} Phase;

/* Each layer of pushes takes bands from all along the triangle of pairs, for even shares. */
static Status repel_layer(Descent *descent, size_t layer, Task *task) {
    const TsneMap *map = &descent->map;
    float *pushes = descent->step.pushes + layer * 2 * map->stride;
    double total = 0;
    for (size_t band = layer * TSNE_BAND; band < map->stride;
         band += descent->step.layers * TSNE_BAND) {
        TRY(task_check(task));
        total += descent->kernels->repel_band(map, band, pushes);
    }
    descent->totals[layer] = total;
    return STATUS_OK;
}

/* The long items, which repel, come first; the short ones that attract fill in beside them. */
static Status find_some_forces(void *context, size_t item, UNUSED size_t next, Task *task) {
    Descent *descent = context;
    if (item >= descent->step.layers) {
        const size_t begin = (item - descent->step.layers) * POINTS_PER_BLOCK;
        const size_t end = size_min(begin + POINTS_PER_BLOCK, descent->map.points);
        descent->kernels->attract(&descent->map, &descent->strong, begin, end,
                                  descent->step.strong_pulls);
        if (descent->faint_age == 0) {
            descent->kernels->attract(&descent->map, &descent->faint, begin, end,
                                      descent->step.faint_pulls);
        }
    } else if (descent->on_mesh) {
        tsne_mesh_spread(descent->mesh, &descent->map);
    } else {
        TRY(repel_layer(descent, item, task));
    }
    return STATUS_OK;
}

static Status find_forces(Descent *descent, Task *task) {
    const TsneMap *map = &descent->map;
    descent->on_mesh = descent->mesh != NULL && tsne_mesh_pays(map);
    descent->step.layers = descent->on_mesh ? 1 : descent->exact_layers;
    const size_t items = descent->step.layers + size_blocks(map->points, POINTS_PER_BLOCK);
    double total = 0;

    if (descent->on_mesh) {
        TRY(tsne_mesh_fit(descent->mesh, map, task));
        TRY(parallel_blocks(task, items, 1, find_some_forces, descent));
        TRY(tsne_mesh_repel(descent->mesh, map, descent->step.pushes, &total, task));
    } else {
        TRY(parallel_blocks(task, items, 1, find_some_forces, descent));
        for (size_t layer = 0; layer < descent->step.layers; layer++) {
            total += descent->totals[layer];
        }
    }
    descent->normaliser = total;
    descent->faint_age = (descent->faint_age + 1) % FAINT_PERIOD;
    return STATUS_OK;
}

static void refresh_map(TsneMap *map) {
    for (size_t axis = 0; axis < 2; axis++) {
        map->low[axis] = INFINITY;
        map->high[axis] = -INFINITY;
        for (size_t point = 0; point < map->points; point++) {
            const float position = map->planes[axis * map->stride + point];
            map->pairs[2 * point + axis] = position;
            map->low[axis] = position < map->low[axis] ? position : map->low[axis];
            map->high[axis] = position > map->high[axis] ? position : map->high[axis];
        }
    }
}

/* Exaggeration can shrink data without groups until no digits are left. On so small a map the
 * forces are linear, so magnifying an axis changes nothing but its scale. */
static Status keep_in_range(Descent *descent, Error *error) {
    TsneMap *map = &descent->map;
    for (size_t axis = 0; axis < 2; axis++) {
        const float extent = map->high[axis] - map->low[axis];
        if (!(extent < greatest_extent)) {
            return FAIL(error, "The map flew apart. Lower learning_rate or early_exaggeration.");
        }
        if (extent < smallest_extent) {
            for (size_t point = 0; point < map->points; point++) {
                map->planes[axis * map->stride + point] *= 16;
                descent->step.velocities[axis * map->stride + point] *= 16;
            }
            refresh_map(map);
            descent->faint_age = 0;
        }
    }
    return STATUS_OK;
}

/* Along a Z-order curve, points that are near on the map are near in memory. */
static Status order_by_place(const Matrix *positions, uint32_t *order, Task *task) {
    SCRATCH(scratch);
    double *keys = ARENA_ARRAY(scratch, double, positions->rows);
    TRY(arena_check(scratch, &task->error));

    double reach = 1e-30;
    for (size_t place = 0; place < 2 * positions->rows; place++) {
        reach = fmax(reach, fabs(positions->values[place]));
    }
    for (size_t row = 0; row < positions->rows; row++) {
        uint32_t key = 0;
        for (size_t axis = 0; axis < 2; axis++) {
            const double share = (matrix_row(positions, row)[axis] / reach + 1) / 2;
            const uint32_t level = (uint32_t)(share * ((1 << CURVE_BITS) - 1));
            for (size_t bit = 0; bit < CURVE_BITS; bit++) {
                key |= (level >> bit & 1) << (2 * bit + axis);
            }
        }
        keys[row] = key;
    }
    return sort_order(keys, positions->rows, order, &task->error);
}

static void load_positions(Descent *descent, const Matrix *positions) {
    TsneMap *map = &descent->map;
    for (size_t axis = 0; axis < 2; axis++) {
        for (size_t point = 0; point < map->stride; point++) {
            const size_t place = axis * map->stride + point;
            map->planes[place] = point < map->points
                                     ? (float)matrix_row(positions, descent->order[point])[axis]
                                     : 1e7F * (float)(point - map->points + 1);
            descent->step.velocities[place] = 0;
            descent->step.gains[place] = 1;
        }
    }
    refresh_map(map);
}

static Status iterate(Descent *descent, const Phase *phase, double rate, size_t iterations,
                      Task *task) {
    TRY(find_forces(descent, task));

    for (size_t iteration = phase->begin; iteration < phase->end; iteration++) {
        TRY(layout_show(&descent->layout, "t-SNE, iteration", iteration, iterations, task));
        descent->step.push_scale = (float)(4 * rate / descent->normaliser);
        descent->kernels->advance(&descent->map, &descent->step);
        TRY(keep_in_range(descent, &task->error));
        TRY(find_forces(descent, task));
    }
    return STATUS_OK;
}

static Status pack_edges(Descent *descent, const Phase *phase, Arena *arena, Task *task) {
    const Graph *graph = descent->graph;
    const double mean_weight = (double)graph->points / (double)graph->starts[graph->points];
    const float border = (float)(phase->faint_below * mean_weight);
    descent->faint_age = 0;
    TRY(tsne_edges_pack(graph, (WeightRange){0, border}, descent->order, arena, &descent->faint,
                        task));
    return tsne_edges_pack(graph, (WeightRange){border, INFINITY}, descent->order, arena,
                           &descent->strong, task);
}

/* Takes the distinct rows' `positions` through one phase. */
static Status run_phase(Descent *descent, const Phase *phase, double rate, size_t iterations,
                        const Matrix *positions, Task *task) {
    SCRATCH(scratch);
    TsneMap *map = &descent->map;
    TRY(order_by_place(positions, descent->order, task));
    TRY(pack_edges(descent, phase, scratch, task));
    load_positions(descent, positions);

    descent->step.momentum = phase->momentum;
    descent->step.pull_scale = (float)(4 * rate * phase->exaggeration / (double)map->points);
    TRY(iterate(descent, phase, rate, iterations, task));

    for (size_t point = 0; point < map->points; point++) {
        double *position = matrix_row(positions, descent->order[point]);
        position[0] = (double)map->pairs[2 * point];
        position[1] = (double)map->pairs[2 * point + 1];
    }
    memset(descent->step.pushes, 0, descent->step.layers * 2 * map->stride * sizeof(float));
    return STATUS_OK;
}

typedef struct Divergence {
    const Graph *graph;
    const Matrix *positions;
    double *sums; /* by block */
} Divergence;

static Status diverge_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Divergence *job = context;
    double sum = 0;
    for (size_t point = begin; point < end; point++) {
        sum += KERNEL_CHOOSE(tsne_kernels)->diverge(job->graph, job->positions->values, point);
    }
    job->sums[begin / POINTS_PER_BLOCK] = sum;
    return STATUS_OK;
}

/* The sum of p log(p Z / q), where p is an edge's weight over the number of points. */
static Status find_divergence(const Descent *descent, const Matrix *positions, double *divergence,
                              Task *task) {
    SCRATCH(scratch);
    const size_t blocks = size_blocks(positions->rows, POINTS_PER_BLOCK);
    Divergence job = {descent->graph, positions, ARENA_ARRAY(scratch, double, blocks)};
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_blocks(task, positions->rows, POINTS_PER_BLOCK, diverge_range, &job));

    double sum = 0;
    for (size_t block = 0; block < blocks; block++) {
        sum += job.sums[block];
    }
    const double points = (double)positions->rows;
    *divergence = fmax(0, sum / points + real_log(descent->normaliser / points));
    return STATUS_OK;
}

Status tsne_descend(const Graph *graph, const Distinct *distinct, const Matrix *start,
                    const TsneOptions *options, Arena *arena, Tsne *tsne, Task *task) {
    const size_t points = graph->points;
    const size_t stride = size_blocks(points, TSNE_BAND) * TSNE_BAND;
    tsne->on_mesh = points > MOST_POINTS_WITHOUT_MESH;
    const size_t layers = size_min(MOST_LAYERS, size_blocks(points, POINTS_PER_LAYER));

    SCRATCH(scratch);
    TsneMesh mesh __attribute__((cleanup(tsne_mesh_clear))) = {0};
    Descent descent = {
        .kernels = KERNEL_CHOOSE(tsne_kernels),
        .graph = graph,
        .order = ARENA_ARRAY(scratch, uint32_t, points),
        .map = {.points = points,
                .stride = stride,
                .planes = ARENA_ARRAY(scratch, float, 2 * stride),
                .pairs = ARENA_ARRAY(scratch, float, 2 * stride)},
        .step = {.pushes = ARENA_ARRAY(scratch, float, 2 * stride * layers),
                 .strong_pulls = ARENA_ARRAY(scratch, float, 2 * stride),
                 .faint_pulls = ARENA_ARRAY(scratch, float, 2 * stride),
                 .velocities = ARENA_ARRAY(scratch, float, 2 * stride),
                 .gains = ARENA_ARRAY(scratch, float, 2 * stride)},
        .exact_layers = layers,
        .mesh = tsne->on_mesh ? &mesh : NULL,
    };
    TRY(arena_check(scratch, &task->error));
    descent.layout = (Layout){distinct, 2, stride, descent.map.planes, descent.order};

    const Phase phases[] = {
        {0, TSNE_EXAGGERATED_ITERATIONS, options->exaggeration, 0.5F, 0},
        {TSNE_EXAGGERATED_ITERATIONS, options->iterations, 1, 0.8F, 0.5},
    };
    task_stage(task, "laying out the map");
    for (size_t phase = 0; phase < COUNT_OF(phases); phase++) {
        TRY(run_phase(&descent, &phases[phase], tsne->learning_rate, options->iterations, start,
                      task));
    }
    TRY(find_divergence(&descent, start, &tsne->divergence, task));
    return layout_finish(&descent.layout, arena, &tsne->coordinates, task);
}
