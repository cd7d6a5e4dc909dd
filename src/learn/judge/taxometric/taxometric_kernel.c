#include "taxometric_kernel.h"

#include "num/vector.h"

enum {
    TILE_HEIGHT = 8,
};

_Static_assert(KERNEL_MOST_LANES % TILE_HEIGHT == 0, "The padding must complete the last tile");

VECTOR_INLINE void multiply_tile(const Indicators *indicators, const uint32_t *chosen, size_t count,
                                 size_t first, size_t second, float *products) {
    Floats tile[TILE_HEIGHT] = {0};

    for (size_t index = 0; index < count; index++) {
        const float *row = indicators->values + chosen[index] * indicators->stride;
        const Floats others = floats_load(row + second);
        VECTOR_UNROLL
        for (size_t line = 0; line < TILE_HEIGHT; line++) {
            tile[line] += row[first + line] * others;
        }
    }
    VECTOR_UNROLL
    for (size_t line = 0; line < TILE_HEIGHT; line++) {
        floats_store(products + (first + line) * indicators->stride + second, tile[line]);
    }
}

static void moments(const Indicators *indicators, const uint32_t *chosen, size_t count, float *sums,
                    float *products) {
    for (size_t second = 0; second < indicators->columns; second += FLOAT_LANES) {
        Floats sum = {0};
        for (size_t index = 0; index < count; index++) {
            sum += floats_load(indicators->values + chosen[index] * indicators->stride + second);
        }
        floats_store(sums + second, sum);

        for (size_t first = 0; first < second + FLOAT_LANES && first < indicators->columns;
             first += TILE_HEIGHT) {
            multiply_tile(indicators, chosen, count, first, second, products);
        }
    }
}

const TaxometricKernels KERNEL_NAME(taxometric_kernels) = {.moments = moments};
