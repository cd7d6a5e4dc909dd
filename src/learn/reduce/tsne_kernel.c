#include "tsne_kernel.h"

#include "num/vector_gather.h"

enum {
    ABREAST = VECTOR_BYTES == 64 ? 4 : 2, /* points that share each load of the others */
    WORDS_AHEAD = 256,
};

/* 1 / q. */
VECTOR_INLINE Floats remoteness(Floats dx, Floats dy) {
    return dx * dx + (dy * dy + 1.0F);
}

static void attract(const TsneMap *map, const TsneEdges *edges, size_t begin, size_t end,
                    float *pulls) {
    const float *pairs = map->pairs;
    const uint32_t mask = edges->target_mask;

    /* Positions are fetched a turn before their use, so that the arithmetic need not wait. */
    FloatPairs others = floats_gather_pairs(pairs, 2, edges->words + edges->starts[begin], mask);
    for (size_t point = begin; point < end; point++) {
        const Floats x = floats_splat(pairs[2 * point]);
        const Floats y = floats_splat(pairs[2 * point + 1]);
        Floats pull_x[VECTOR_PARTS] = {0};
        Floats pull_y[VECTOR_PARTS] = {0};

        const uint32_t *last = edges->words + edges->starts[point + 1];
        for (const uint32_t *words = edges->words + edges->starts[point]; words < last;) {
            __builtin_prefetch(words + WORDS_AHEAD, 0, 0);
            VECTOR_UNROLL
            for (size_t part = 0; part < VECTOR_PARTS; part++, words += FLOAT_LANES) {
                const Floats dx = x - others.first;
                const Floats dy = y - others.second;
                others = floats_gather_pairs(pairs, 2, words + FLOAT_LANES, mask);

                const Unsigneds packed = (Unsigneds)ints_load((const int32_t *)words);
                const Floats weights =
                    (Floats)((packed & ~mask) >> TSNE_WEIGHT_SHIFT | TSNE_WEIGHT_BIAS);
                const Floats strength = weights / remoteness(dx, dy);
                pull_x[part] += strength * dx;
                pull_y[part] += strength * dy;
            }
        }
        pulls[point] = floats_total(pull_x);
        pulls[map->stride + point] = floats_total(pull_y);
    }
}

/* What the others in one part of each span have done to ABREAST points. */
typedef struct Pushed {
    Floats x[ABREAST];
    Floats y[ABREAST];
    Floats q[ABREAST / 2]; /* by couple */
} Pushed;

/* Pushes ABREAST points and the vector of others apart. Within a band each pair comes up twice, so
 * there only the points are pushed, and q counts half. */
VECTOR_INLINE void repel(const TsneMap *map, size_t first, size_t other, bool within_band,
                         Pushed *own, float *pushes) {
    const float *xs = map->planes;
    const float *ys = map->planes + map->stride;
    const Floats x = floats_load(xs + other);
    const Floats y = floats_load(ys + other);
    Floats push_x = floats_load(pushes + other);
    Floats push_y = floats_load(pushes + map->stride + other);

    VECTOR_UNROLL
    for (size_t couple = 0; couple < ABREAST / 2; couple++) {
        const size_t point = first + 2 * couple;
        const Floats dx[] = {x - xs[point], x - xs[point + 1]};
        const Floats dy[] = {y - ys[point], y - ys[point + 1]};

        /* Division is slow, so a couple shares one. */
        const Floats remote[] = {remoteness(dx[0], dy[0]), remoteness(dx[1], dy[1])};
        const Floats both = 1.0F / (remote[0] * remote[1]);
        Floats q[] = {both * remote[1], both * remote[0]};

        VECTOR_UNROLL
        for (size_t side = 0; side < 2; side++) {
            const Floats strength = q[side] * q[side];
            own->x[2 * couple + side] += strength * dx[side];
            own->y[2 * couple + side] += strength * dy[side];
            push_x += strength * dx[side];
            push_y += strength * dy[side];
            if (within_band) {
                const Ints itself = ints_lane_numbers() == (int32_t)(point + side) - (int32_t)other;
                q[side] = floats_select(itself, (Floats){0}, 0.5F * q[side]);
            }
        }
        own->q[couple] += q[0] + q[1];
    }
    if (!within_band) {
        floats_store(pushes + other, push_x);
        floats_store(pushes + map->stride + other, push_y);
    }
}

static double repel_band(const TsneMap *shared, size_t band, float *pushes) {
    const TsneMap map = *shared;
    double total = 0;

    for (size_t first = band; first < band + TSNE_BAND; first += ABREAST) {
        Floats x[ABREAST][VECTOR_PARTS];
        Floats y[ABREAST][VECTOR_PARTS];
        Floats q[ABREAST / 2][VECTOR_PARTS];
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            const size_t begin = band + part * FLOAT_LANES;
            Pushed own = {0};
            repel(&map, first, begin, true, &own, pushes);
            for (size_t other = begin + TSNE_BAND; other < map.stride; other += TSNE_BAND) {
                repel(&map, first, other, false, &own, pushes);
            }
            VECTOR_UNROLL
            for (size_t point = 0; point < ABREAST; point++) {
                x[point][part] = own.x[point];
                y[point][part] = own.y[point];
                q[point / 2][part] = own.q[point / 2];
            }
        }
        VECTOR_UNROLL
        for (size_t point = 0; point < ABREAST; point++) {
            pushes[first + point] -= floats_total(x[point]);
            pushes[map.stride + first + point] -= floats_total(y[point]);
        }
        VECTOR_UNROLL
        for (size_t couple = 0; couple < ABREAST / 2; couple++) {
            total += 2 * (double)floats_total(q[couple]);
        }
    }
    return total;
}

/* A coordinate's gain grows while it keeps going downhill, and shrinks when it overshoots. */
VECTOR_INLINE Floats next_velocity(const TsneStep *step, size_t place, size_t layer_size) {
    Floats push = {0};
    for (size_t layer = 0; layer < step->layers; layer++) {
        push += floats_load(step->pushes + layer * layer_size + place);
        floats_store(step->pushes + layer * layer_size + place, (Floats){0});
    }
    const Floats gradient =
        step->pull_scale * floats_load(step->pulls + place) - step->push_scale * push;
    const Floats velocity = floats_load(step->velocities + place);
    const Floats before = floats_load(step->gains + place);
    const Floats gain = floats_max(
        floats_select(velocity * gradient < 0, before + 0.2F, before * 0.8F), floats_splat(0.01F));
    const Floats next = step->momentum * velocity - gain * gradient;
    floats_store(step->gains + place, gain);
    floats_store(step->velocities + place, next);
    return next;
}

static void advance(TsneMap *map, const TsneStep *shared) {
    const TsneStep step = *shared;
    const size_t points = map->points;
    const size_t stride = map->stride;
    float *planes = map->planes;

    for (size_t axis = 0; axis < 2; axis++) {
        const float middle = (map->low[axis] + map->high[axis]) / 2;
        Floats low = floats_splat(INFINITY);
        Floats high = floats_splat(-INFINITY);

        for (size_t first = 0; first < points; first += FLOAT_LANES) {
            const size_t place = axis * stride + first;
            const Ints real = ints_lane_numbers() < (int32_t)(points - first);
            const Floats before = floats_load(planes + place);
            const Floats after = before - middle + next_velocity(&step, place, 2 * stride);
            floats_store(planes + place, floats_select(real, after, before));
            low = floats_min(low, floats_select(real, after, floats_splat(INFINITY)));
            high = floats_max(high, floats_select(real, after, floats_splat(-INFINITY)));
        }
        map->low[axis] = floats_least(low);
        map->high[axis] = -floats_least(-high);
    }

    float *pairs = map->pairs;
#pragma omp simd
    for (size_t point = 0; point < stride; point++) {
        pairs[2 * point] = planes[point];
        pairs[2 * point + 1] = planes[stride + point];
    }
}

const TsneKernels KERNEL_NAME(tsne_kernels) = {
    .attract = attract,
    .repel_band = repel_band,
    .advance = advance,
};
