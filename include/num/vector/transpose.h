/* Turning rows of lanes into columns, for *_kernel.c files. */
#pragma once

#include "num/vector.h"

/* Within each four lanes, interleaves the lower two of each vector, or the upper two. */
VECTOR_INLINE Floats floats_interleave(Floats first, Floats second, bool upper) {
#ifdef VECTOR_X86
    return upper ? VECTOR_X86(unpackhi_ps)(first, second) : VECTOR_X86(unpacklo_ps)(first, second);
#elif defined(VECTOR_NEON)
    return upper ? vzip2q_f32(first, second) : vzip1q_f32(first, second);
#else
    Floats mixed = {0};
    for (size_t lane = 0; lane < FLOAT_LANES; lane += 2) {
        const size_t from = lane / 4 * 4 + lane % 4 / 2 + (upper ? 2 : 0);
        mixed[lane] = first[from];
        mixed[lane + 1] = second[from];
    }
    return mixed;
#endif
}

/* Stores each lane of four vectors as four neighbours: values[lane * stride + vector]. */
VECTOR_INLINE void floats_store_transposed(float *values, size_t stride, const Floats *vectors) {
    VECTOR_UNROLL
    for (size_t lane = 0; lane < 4; lane++) {
        const Floats even = floats_interleave(vectors[0], vectors[2], lane >= 2);
        const Floats odd = floats_interleave(vectors[1], vectors[3], lane >= 2);
        const Floats turned = floats_interleave(even, odd, lane % 2 == 1);
        VECTOR_UNROLL
        for (size_t first = 0; first < FLOAT_LANES; first += 4) {
            const FourFloats part = {turned[first], turned[first + 1], turned[first + 2],
                                     turned[first + 3]};
            memcpy(values + (first + lane) * stride, &part, sizeof part);
        }
    }
}
