/* Quicker operations on floats that are not negative, for *_kernel.c files. */
#pragma once

#include "num/vector.h"

/* Such floats sort as their bits do, and x86 compares integers on ports that multiplications leave
 * free. A negative float still counts as less than any other, but two of them may swap. */
VECTOR_INLINE Floats magnitudes_min(Floats first, Floats second) {
#if defined(VECTOR_X86) && VECTOR_BYTES == 32
    return (Floats)_mm256_min_epi32((__m256i)first, (__m256i)second);
#else
    return floats_min(first, second);
#endif
}

VECTOR_INLINE Floats magnitudes_max(Floats first, Floats second) {
#if defined(VECTOR_X86) && VECTOR_BYTES == 32
    return (Floats)_mm256_max_epi32((__m256i)first, (__m256i)second);
#else
    return floats_max(first, second);
#endif
}
