#include "affinity_kernel.h"

#include "num/vector/power.h"

enum {
    LOWEST_LOG2_PRECISION = -20,
    BISECTIONS = 24,
};

/* The rate is the precision in base 2. */
VECTOR_INLINE Floats rate_of(Floats log2_precision) {
    return floats_exp2(log2_precision) * (float)M_LOG2E;
}

VECTOR_INLINE Floats measure(const float *offsets, size_t neighbours, Floats rate,
                             AffinityMeasure kind) {
    /* Past this a weight counts for nothing, and products of it would be slow subnormals. */
    const Floats cutoff = floats_splat(60.0F);
    Floats sum = {0};
    Floats moment = {0};

    for (size_t neighbour = 0; neighbour < neighbours; neighbour++) {
        const Floats offset = floats_load(offsets + neighbour * AFFINITY_BATCH);
        const Floats halvings = floats_min(rate * offset, cutoff);
        const Floats weight = floats_exp2(-halvings);
        sum += weight;
        moment += weight * halvings;
    }
    return kind == AFFINITY_SUM ? sum : sum * floats_exp2(moment / sum);
}

static void weigh_lanes(float *offsets, size_t neighbours, const AffinityGoal *goal) {
    Floats low = floats_splat(LOWEST_LOG2_PRECISION);
    Floats high = floats_splat(goal->highest_log2_precision);

    for (size_t step = 0; step < BISECTIONS; step++) {
        const Floats middle = (low + high) * 0.5F;
        const Ints too_wide =
            measure(offsets, neighbours, rate_of(middle), goal->measure) > goal->value;
        low = floats_select(too_wide, middle, low);
        high = floats_select(too_wide, high, middle);
    }

    const Floats rate = rate_of(high);
    const Floats total = goal->measure == AFFINITY_PERPLEXITY
                             ? measure(offsets, neighbours, rate, AFFINITY_SUM)
                             : floats_splat(1.0F);
    for (size_t neighbour = 0; neighbour < neighbours; neighbour++) {
        float *line = offsets + neighbour * AFFINITY_BATCH;
        floats_store(line, floats_exp2(-rate * floats_load(line)) / total);
    }
}

static void weigh(float *offsets, size_t neighbours, const AffinityGoal *goal) {
    for (size_t lane = 0; lane < AFFINITY_BATCH; lane += FLOAT_LANES) {
        weigh_lanes(offsets + lane, neighbours, goal);
    }
}

const AffinityKernels KERNEL_NAME(affinity_kernels) = {.weigh = weigh};
