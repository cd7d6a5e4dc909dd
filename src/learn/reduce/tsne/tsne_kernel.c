#include "tsne_kernel.h"

#include "base/macros.h"
#include "num/vector/gather.h"
#include "num/vector/logarithm.h"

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

/* A point, and the sums of what the others in one part of each span have done to it. */
typedef struct Pushed {
    Floats x;
    Floats y;
    Floats push_x;
    Floats push_y;
    Floats q;
} Pushed;

/* Pushes ABREAST points and a vector of others apart. Within a band each pair comes up twice, so
 * there only the points are pushed, and q counts half. */
VECTOR_INLINE void repel(const TsneMap *map, size_t first, size_t other, bool within_band,
                         Pushed *own, float *pushes) {
    const Floats x = floats_load(map->planes + other);
    const Floats y = floats_load(map->planes + map->stride + other);
    Floats push_x = floats_load(pushes + other);
    Floats push_y = floats_load(pushes + map->stride + other);

    VECTOR_UNROLL
    for (size_t point = 0; point < ABREAST; point++) {
        const Floats dx = x - own[point].x;
        const Floats dy = y - own[point].y;
        const Floats q = 1.0F / remoteness(dx, dy);
        const Floats strength = q * q;
        const Ints itself = ints_lane_numbers() == (int32_t)(first + point) - (int32_t)other;
        own[point].q += within_band ? floats_select(itself, (Floats){0}, 0.5F * q) : q;
        own[point].push_x += strength * dx;
        own[point].push_y += strength * dy;
        push_x += strength * dx;
        push_y += strength * dy;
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
        Floats push_x[ABREAST][VECTOR_PARTS];
        Floats push_y[ABREAST][VECTOR_PARTS];
        Floats q[ABREAST][VECTOR_PARTS];
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            Pushed own[ABREAST];
            VECTOR_UNROLL
            for (size_t point = 0; point < ABREAST; point++) {
                own[point] = (Pushed){.x = floats_splat(map.planes[first + point]),
                                      .y = floats_splat(map.planes[map.stride + first + point])};
            }
            const size_t begin = band + part * FLOAT_LANES;
            repel(&map, first, begin, true, own, pushes);
            for (size_t other = begin + TSNE_BAND; other < map.stride; other += TSNE_BAND) {
                repel(&map, first, other, false, own, pushes);
            }
            VECTOR_UNROLL
            for (size_t point = 0; point < ABREAST; point++) {
                push_x[point][part] = own[point].push_x;
                push_y[point][part] = own[point].push_y;
                q[point][part] = own[point].q;
            }
        }
        VECTOR_UNROLL
        for (size_t point = 0; point < ABREAST; point++) {
            pushes[first + point] -= floats_total(push_x[point]);
            pushes[map.stride + first + point] -= floats_total(push_y[point]);
            total += 2 * (double)floats_total(q[point]);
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
    const Floats pull =
        floats_load(step->strong_pulls + place) + floats_load(step->faint_pulls + place);
    const Floats gradient = step->pull_scale * pull - step->push_scale * push;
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

static double diverge(const Graph *graph, const double *positions, size_t point) {
    const size_t end = graph->starts[point + 1];
    Doubles sums[VECTOR_PARTS] = {0};
    for (size_t first = graph->starts[point]; first < end; first += DOUBLE_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            Doubles weights = {0};
            Doubles ratios = {0};
            VECTOR_UNROLL
            for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
                const size_t place = first + part * DOUBLE_LANES + lane;
                const size_t edge = size_min(place, end - 1);
                const double *other = positions + (size_t)2 * graph->targets[edge];
                const double dx = positions[2 * point] - other[0];
                const double dy = positions[2 * point + 1] - other[1];
                weights[lane] = place < end ? (double)graph->weights[edge] : 0;
                ratios[lane] = (double)graph->weights[edge] * (1 + dx * dx + dy * dy);
            }
            sums[part] += weights * lanes_logarithm(ratios);
        }
    }
    return doubles_total(sums);
}

const TsneKernels KERNEL_NAME(tsne_kernels) = {
    .attract = attract,
    .repel_band = repel_band,
    .advance = advance,
    .diverge = diverge,
};
