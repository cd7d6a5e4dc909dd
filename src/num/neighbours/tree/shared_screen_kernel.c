#include "shared_screen.h"

#include "base/macros.h"
#include "num/vector.h"

#define TOGETHER (8 / VECTOR_PARTS) /* points */

VECTOR_INLINE Unsigneds count_bits(Unsigneds bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F;
    bits += bits >> 8;
    return (bits + (bits >> 16)) & 0x3F;
}

/* How many cells are in both a point's set and each query's. */
VECTOR_INLINE Floats count_common(const uint32_t *own, const uint32_t *lanes, size_t words) {
    Unsigneds count = {0};
    for (size_t word = 0; word < words; word++) {
        count += count_bits((Unsigneds)ints_load((const int32_t *)lanes + word * PANEL_LANES) &
                            own[word]);
    }
    return __builtin_convertvector((Ints)count, Floats);
}

/* The margin is twice that of points_error (num/points.h). Rows that share no cell have no mean to
 * go by, and pass. */
VECTOR_INLINE Ints may_want(const SharedScreen *screen, const ScreenPanel *panel, size_t lane,
                            size_t point, Floats sums) {
    const size_t words = screen->words;
    const uint32_t *own = screen->points.sets + 2 * point * words;
    const uint32_t *lanes = panel->queries.sets + lane;
    Floats count = count_common(own + words, lanes, words);
    if (screen->metric == METRIC_GOWER) {
        count = floats_max(count, count_common(own, lanes + words * PANEL_LANES, words));
    }
    const Floats limits = floats_load(panel->limits + lane);
    const Floats norms = floats_load(panel->queries.norms + lane) + screen->points.norms[point];
    const Floats margin = norms * ((float)(screen->cells + 8) * 0x1p-22F) + 0x1p-100F;
    return (limits >= 0) & ((sums <= limits * count + margin) | (count == 0));
}

/* A maximum with 0 turns the term of a missing cell into 0. */
VECTOR_INLINE void add_terms(const SharedScreen *screen, const ScreenPanel *panel, size_t first,
                             size_t end, bool squared, Floats sums[TOGETHER][VECTOR_PARTS]) {
    const float *rows[TOGETHER];
    VECTOR_UNROLL
    for (size_t row = 0; row < TOGETHER; row++) {
        rows[row] = screen->points.values + size_min(first + row, end - 1) * screen->cells;
    }
    for (size_t cell = 0; cell < screen->cells; cell++) {
        VECTOR_UNROLL
        for (size_t item = 0; item < TOGETHER * VECTOR_PARTS; item++) {
            const size_t row = item / VECTOR_PARTS;
            const size_t part = item % VECTOR_PARTS;
            const Floats difference =
                floats_load(panel->queries.values + cell * PANEL_LANES + part * FLOAT_LANES) -
                rows[row][cell];
            const Floats size = floats_max(floats_abs(difference), (Floats){0});
            sums[row][part] = squared ? floats_screen_multiply_add(size, size, sums[row][part])
                                      : sums[row][part] + size;
        }
    }
}

static size_t pass(const SharedScreen *screen, const ScreenPanel *panel, const int32_t *groups,
                   size_t begin, size_t end, uint32_t *passed) {
    size_t count = 0;
    for (size_t first = begin; first < end; first += TOGETHER) {
        Floats sums[TOGETHER][VECTOR_PARTS] = {0};
        if (screen->metric == METRIC_SHARED_EUCLIDEAN) {
            add_terms(screen, panel, first, end, true, sums);
        } else {
            add_terms(screen, panel, first, end, false, sums);
        }

        VECTOR_UNROLL
        for (size_t row = 0; row < TOGETHER; row++) {
            const size_t point = size_min(first + row, end - 1);
            Ints wanted = {0};
            VECTOR_UNROLL
            for (size_t part = 0; part < VECTOR_PARTS; part++) {
                const size_t lane = part * FLOAT_LANES;
                const Ints seen = groups == NULL ? ints_splat(-1)
                                                 : ints_load(panel->groups + lane) != groups[point];
                wanted |= seen & may_want(screen, panel, lane, point, sums[row][part]);
            }
            passed[count] = (uint32_t)point;
            count += (size_t)((first + row < end) & (ints_bits(wanted) != 0));
        }
    }
    return count;
}

const ScreenKernels KERNEL_NAME(shared_screen_kernels) = {.pass = pass};
