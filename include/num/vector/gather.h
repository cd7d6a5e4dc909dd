/* Gathering pairs of floats into lanes, for *_kernel.c files. A load for each pair and two shuffles
 * beat the gather instructions of most processors. */
#pragma once

#include "num/vector.h"

/* From two vectors of pairs, the first or second halves, without crossing any 16 bytes. */
#define GATHER_QUARTER(at) (at), (at) + 2, (at) + VECTOR_BYTES / 4, (at) + VECTOR_BYTES / 4 + 2
#if VECTOR_BYTES == 64
#define GATHER_LANES(at)                                                                           \
    GATHER_QUARTER(at), GATHER_QUARTER((at) + 4), GATHER_QUARTER((at) + 8),                        \
        GATHER_QUARTER((at) + 12)
#elif VECTOR_BYTES == 32
#define GATHER_LANES(at) GATHER_QUARTER(at), GATHER_QUARTER((at) + 4)
#else
#define GATHER_LANES(at) GATHER_QUARTER(at)
#endif

typedef struct FloatPairs {
    Floats first;
    Floats second;
} FloatPairs;

/* The pairs at indices 0, 1, 4, 5, 8, 9 ... */
VECTOR_INLINE Floats floats_gather_half(const float *values, size_t stride, const uint32_t *indices,
                                        uint32_t mask) {
    typedef double Pair __attribute__((aligned(4), may_alias));
    Doubles gathered;
    VECTOR_UNROLL
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
        gathered[lane] = *(const Pair *)(values + stride * (indices[2 * lane - lane % 2] & mask));
    }
    return (Floats)gathered;
}

/* Lane i holds the two floats at values + stride * (indices[i] & mask). */
VECTOR_INLINE FloatPairs floats_gather_pairs(const float *values, size_t stride,
                                             const uint32_t *indices, uint32_t mask) {
    const Floats low = floats_gather_half(values, stride, indices, mask);
    const Floats high = floats_gather_half(values, stride, indices + 2, mask);
    return (FloatPairs){__builtin_shufflevector(low, high, GATHER_LANES(0)),
                        __builtin_shufflevector(low, high, GATHER_LANES(1))};
}
