/* Pairs of 16-bit integers in 32-bit lanes, for *_kernel.c files. */
#pragma once

#include "num/vector.h"

/* As many 32-bit integers as Doubles has lanes. */
typedef int32_t HalfInts __attribute__((vector_size(VECTOR_BYTES / 2)));

/* In each lane, the product of the low halves plus that of the high halves, all signed. */
VECTOR_INLINE Ints shorts_multiply_pairs(Ints first, Ints second) {
#if defined(VECTOR_X86)
    typedef __typeof__(VECTOR_X86(set1_epi32)(0)) Native;
    return (Ints)VECTOR_X86(madd_epi16)((Native)first, (Native)second);
#elif defined(VECTOR_NEON)
    const int16x8_t left = (int16x8_t)first;
    const int16x8_t right = (int16x8_t)second;
    return vpaddq_s32(vmull_s16(vget_low_s16(left), vget_low_s16(right)),
                      vmull_high_s16(left, right));
#else
    const Ints first_low = (Ints)((Unsigneds)first << 16) >> 16;
    const Ints second_low = (Ints)((Unsigneds)second << 16) >> 16;
    return first_low * second_low + (first >> 16) * (second >> 16);
#endif
}

/* Adds the lanes to FLOAT_LANES doubles in memory. */
VECTOR_INLINE void ints_add_to_doubles(double *sums, Ints vector) {
    typedef double WideDoubles __attribute__((vector_size(2 * VECTOR_BYTES)));
    const WideDoubles wide = __builtin_convertvector(vector, WideDoubles);
    Doubles halves[2];
    memcpy(halves, &wide, sizeof halves);
    doubles_store(sums, doubles_load(sums) + halves[0]);
    doubles_store(sums + DOUBLE_LANES, doubles_load(sums + DOUBLE_LANES) + halves[1]);
}
