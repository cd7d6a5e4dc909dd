#include "umap_kernel.h"

#include "num/vector/power.h"

/* Vectors in flight together, which hides the long chain from distance to step. */
enum {
    ABREAST = 4,
};

/* As far as the usual maps need, whose offsets then stay in registers. */
#define UNROLL_AXES _Pragma("GCC unroll 3")

typedef struct Team {
    _Alignas(64) float positions[UMAP_MOST_DIMENSIONS][UMAP_TEAM];
    float gains[UMAP_TEAM]; /* 2 b times the rate, or 0 for a member that sits this step out */
    RoughPower curve;
    float longest_step; /* along an axis */
} Team;

typedef enum Force {
    ATTRACTION,
    REPULSION,
} Force;

static void fill_plan(int32_t *plan, size_t lines) {
    for (size_t place = UMAP_TEAM; place < lines * UMAP_TEAM; place += FLOAT_LANES) {
        const Ints own = ints_load(plan + place);
        const Ints above = ints_load(plan + place - UMAP_TEAM);
        ints_store(plan + place, ints_select(own == UMAP_DITTO, above, own));
    }
}

/* The step down the cross-entropy for a pair, as a multiple of the offset between them. */
VECTOR_INLINE Floats gradient(Force force, Floats squared, Floats power, Floats gain) {
    return force == ATTRACTION ? gain * power / (squared * (power + 1.0F))
                               : gain / ((squared + 0.001F) * (power + 1.0F));
}

/* One step of each member against its own partner, whose planes are `stride` apart. */
VECTOR_INLINE void interact(Team *team, const float *partners, size_t stride, size_t dimensions,
                            Force force) {
    const Floats limit = floats_splat(team->longest_step);

    for (size_t first = 0; first < UMAP_TEAM; first += ABREAST * FLOAT_LANES) {
        Floats offsets[ABREAST][UMAP_MOST_DIMENSIONS];
        Floats squared[ABREAST];
        Floats scales[ABREAST];

        VECTOR_UNROLL
        for (size_t part = 0; part < ABREAST; part++) {
            const size_t lane = first + part * FLOAT_LANES;
            squared[part] = floats_splat(1e-12F);
            UNROLL_AXES
            for (size_t axis = 0; axis < dimensions; axis++) {
                const Floats offset = floats_load(team->positions[axis] + lane) -
                                      floats_load(partners + axis * stride + lane);
                offsets[part][axis] = offset;
                squared[part] += offset * offset;
            }
        }
        VECTOR_UNROLL
        for (size_t part = 0; part < ABREAST; part++) {
            const Floats power = floats_rough_power(squared[part], &team->curve);
            scales[part] = gradient(force, squared[part], power,
                                    floats_load(team->gains + first + part * FLOAT_LANES));
        }
        VECTOR_UNROLL
        for (size_t part = 0; part < ABREAST; part++) {
            const size_t lane = first + part * FLOAT_LANES;
            UNROLL_AXES
            for (size_t axis = 0; axis < dimensions; axis++) {
                float *position = team->positions[axis] + lane;
                const Floats step = scales[part] * offsets[part][axis];
                const Floats clipped = floats_max(floats_min(step, limit), -limit);
                floats_store(position, force == ATTRACTION ? floats_load(position) - clipped
                                                           : floats_load(position) + clipped);
            }
        }
    }
}

VECTOR_INLINE void set_gains(Team *team, const int32_t *line, size_t first, float gain) {
    for (size_t lane = 0; lane < UMAP_TEAM; lane += FLOAT_LANES) {
        const Ints idle = ints_load(line + lane) == ints_lane_numbers() + (int32_t)(first + lane);
        floats_store(team->gains + lane, floats_select(idle, (Floats){0}, floats_splat(gain)));
    }
}

VECTOR_INLINE void attract(Team *team, const UmapEpoch *epoch, const int32_t *line,
                           size_t dimensions) {
    _Alignas(64) float neighbours[UMAP_MOST_DIMENSIONS * UMAP_TEAM];
    VECTOR_UNROLL
    for (size_t lane = 0; lane < UMAP_TEAM; lane++) {
        UNROLL_AXES
        for (size_t axis = 0; axis < dimensions; axis++) {
            neighbours[axis * UMAP_TEAM + lane] =
                (epoch->before + axis * epoch->stride)[line[lane]];
        }
    }

    /* An edge is sampled from both of its ends, and each sample moves both: so it pulls twice. */
    interact(team, neighbours, UMAP_TEAM, dimensions, ATTRACTION);
    interact(team, neighbours, UMAP_TEAM, dimensions, ATTRACTION);
}

/* A window at a random place gives every member a uniformly random point, without a gather. */
VECTOR_INLINE void repel(Team *team, const UmapEpoch *epoch, size_t first, size_t dimensions,
                         Random *random) {
    for (size_t sample = 0; sample < epoch->negative_samples; sample++) {
        const size_t window = random_below(random, epoch->points);
        if (window != first) {
            interact(team, epoch->before + window, epoch->stride, dimensions, REPULSION);
        }
    }
}

VECTOR_INLINE void move_in(size_t dimensions, const UmapEpoch *epoch, size_t first,
                           const int32_t *plan, size_t steps, Random *random) {
    /* Field by field, to spare the clearing of the planes that are not used. */
    Team team;
    team.curve = rough_power(epoch->a, epoch->b);
    team.longest_step = 4 * epoch->rate;
    const float gain = (float)(2 * epoch->b) * epoch->rate;
    for (size_t axis = 0; axis < dimensions; axis++) {
        memcpy(team.positions[axis], epoch->before + axis * epoch->stride + first,
               sizeof team.positions[axis]);
    }

    /* The pushes come last. A pull towards where a neighbour was before its own pushes would undo
     * them, and groups would hardly drift apart. */
    for (size_t step = 0; step < steps; step++) {
        const int32_t *line = plan + step * UMAP_PERIOD * UMAP_TEAM;
        set_gains(&team, line, first, gain);
        attract(&team, epoch, line, dimensions);
    }
    for (size_t step = 0; step < steps; step++) {
        set_gains(&team, plan + step * UMAP_PERIOD * UMAP_TEAM, first, gain);
        repel(&team, epoch, first, dimensions, random);
    }

    for (size_t axis = 0; axis < dimensions; axis++) {
        memcpy(epoch->after + axis * epoch->stride + first, team.positions[axis],
               sizeof team.positions[axis]);
    }
}

static void move_team(const UmapEpoch *epoch, size_t first, const int32_t *plan, size_t steps,
                      Random *random) {
    if (epoch->dimensions == 2) {
        move_in(2, epoch, first, plan, steps, random);
    } else if (epoch->dimensions == 3) {
        move_in(3, epoch, first, plan, steps, random);
    } else {
        move_in(epoch->dimensions, epoch, first, plan, steps, random);
    }
}

const UmapKernels KERNEL_NAME(umap_kernels) = {.fill_plan = fill_plan, .move_team = move_team};
