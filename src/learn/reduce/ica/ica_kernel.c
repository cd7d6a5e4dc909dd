#include "ica_kernel.h"

#include "base/macros.h"
#include "num/vector.h"

#define SOURCE_VECTORS ((size_t)8)
#define TILE_SOURCES ((size_t)2)
#define TILE_AXES ((size_t)5)

/* tanh(10) rounds to 1. */
static const float saturation = 10;

/* Adding this leaves the nearest whole number in the low bits of a float. */
static const float rounder = 0x1.8p23F;

/* With 2x = n log(2) + r, exp(r) is near the ratio (even + odd) / (even - odd) of its Pade
 * approximant of degree 3, so tanh(x) = (exp(2x) - 1) / (exp(2x) + 1) takes a single division. */
VECTOR_INLINE Floats floats_tanh(Floats x) {
    const Floats held =
        floats_max(floats_min(x, floats_splat(saturation)), floats_splat(-saturation));
    const Floats shifted = held * (float)(2 * M_LOG2E) + rounder;
    const Floats half_r = held - (shifted - rounder) * (float)(M_LN2 / 2);
    const Floats power = (Floats)(((Unsigneds)shifted + 127) << 23);

    const Floats square = half_r * half_r;
    const Floats even = square * 6 + 15;
    const Floats odd = (square + 15) * half_r;
    const Floats above = power * (even + odd);
    const Floats below = even - odd;
    return (above - below) / (above + below);
}

/* Fills `bent` with the tanh of one source, and returns the sum of its squares. */
static float bend_source(const float *block, const float *weights, size_t count, float *bent) {
    for (size_t row = 0; row < ICA_BLOCK_ROWS; row += SOURCE_VECTORS * FLOAT_LANES) {
        Floats values[SOURCE_VECTORS] = {0};
        for (size_t axis = 0; axis < count; axis++) {
            const float *white = block + axis * ICA_BLOCK_ROWS + row;
            VECTOR_UNROLL
            for (size_t vector = 0; vector < SOURCE_VECTORS; vector++) {
                values[vector] += weights[axis] * floats_load(white + vector * FLOAT_LANES);
            }
        }
        VECTOR_UNROLL
        for (size_t vector = 0; vector < SOURCE_VECTORS; vector++) {
            floats_store(bent + row + vector * FLOAT_LANES, values[vector]);
        }
    }

    Floats squares[VECTOR_PARTS] = {0};
    for (size_t row = 0; row < ICA_BLOCK_ROWS; row += FLOAT_SPAN) {
        VECTOR_UNROLL
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            float *values = bent + row + part * FLOAT_LANES;
            const Floats value = floats_tanh(floats_load(values));
            floats_store(values, value);
            squares[part] += value * value;
        }
    }
    return floats_total(squares);
}

/* The sums of one part of each span. A tile that overhangs the last source or axis repeats it. */
VECTOR_INLINE void sum_part(const float *block, const float *bent, size_t count,
                            size_t first_source, size_t first_axis, size_t part,
                            Floats (*parts)[VECTOR_PARTS]) {
    Floats tile[TILE_SOURCES * TILE_AXES] = {0};
    for (size_t row = part * FLOAT_LANES; row < ICA_BLOCK_ROWS; row += FLOAT_SPAN) {
        VECTOR_UNROLL
        for (size_t axis = 0; axis < TILE_AXES; axis++) {
            const Floats white =
                floats_load(block + size_min(first_axis + axis, count - 1) * ICA_BLOCK_ROWS + row);
            VECTOR_UNROLL
            for (size_t source = 0; source < TILE_SOURCES; source++) {
                const float *own =
                    bent + size_min(first_source + source, count - 1) * ICA_BLOCK_ROWS;
                tile[source * TILE_AXES + axis] += floats_load(own + row) * white;
            }
        }
    }
    VECTOR_UNROLL
    for (size_t cell = 0; cell < TILE_SOURCES * TILE_AXES; cell++) {
        parts[cell][part] = tile[cell];
    }
}

static void add_tile(const float *block, const float *bent, size_t count, size_t first_source,
                     size_t first_axis, double *sums) {
    Floats parts[TILE_SOURCES * TILE_AXES][VECTOR_PARTS];
    for (size_t part = 0; part < VECTOR_PARTS; part++) {
        sum_part(block, bent, count, first_source, first_axis, part, parts);
    }

    VECTOR_UNROLL
    for (size_t cell = 0; cell < TILE_SOURCES * TILE_AXES; cell++) {
        const size_t source = first_source + cell / TILE_AXES;
        const size_t axis = first_axis + cell % TILE_AXES;
        if (source < count && axis < count) {
            sums[source * count + axis] += (double)floats_total(parts[cell]);
        }
    }
}

static void add_block(const float *block, const float *unmixing, size_t count, float *spare,
                      double *sums) {
    for (size_t source = 0; source < count; source++) {
        sums[count * count + source] += (double)bend_source(block, unmixing + source * count, count,
                                                            spare + source * ICA_BLOCK_ROWS);
    }
    for (size_t source = 0; source < count; source += TILE_SOURCES) {
        for (size_t axis = 0; axis < count; axis += TILE_AXES) {
            add_tile(block, spare, count, source, axis, sums);
        }
    }
}

const IcaKernels KERNEL_NAME(ica_kernels) = {add_block};
