/* Vectors of the native width, for *_kernel.c files alone (num/kernel.h).
 *
 * Arithmetic and comparisons are the compiler's; a comparison gives a mask with all bits set in the
 * lanes where it holds. This is the only file that names a processor's instructions: each
 * operation has a portable definition beside them.
 *
 * A kernel gives the same bits at every width. So each lane works on an item of its own, or else a
 * sum is kept in VECTOR_PARTS vectors; a product is rounded before it is added; and no instruction
 * is approximate. Only a screen may differ, which rules candidates out within a proven margin and
 * leaves the rest to exact arithmetic. */
#pragma once

#include "num/kernel.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if VECTOR_BYTES == 64 && defined(__AVX512F__)
#define VECTOR_X86(operation) _mm512_##operation
#elif VECTOR_BYTES == 32 && defined(__AVX2__)
#define VECTOR_X86(operation) _mm256_##operation
#elif VECTOR_BYTES == 16 && defined(__SSE2__)
#define VECTOR_X86(operation) _mm_##operation
#elif VECTOR_BYTES == 16 && defined(__aarch64__)
#define VECTOR_NEON
#include <arm_neon.h>
#endif

#ifdef VECTOR_X86
#include <immintrin.h>
#endif

#define VECTOR_INLINE static inline __attribute__((always_inline))

/* Before a loop of a fixed, short length whose vectors should stay in registers. */
#define VECTOR_UNROLL _Pragma("GCC unroll 16")

#define FLOAT_LANES ((size_t)VECTOR_BYTES / 4)
#define DOUBLE_LANES ((size_t)VECTOR_BYTES / 8)

/* So many vectors side by side have the lanes of the widest one: 16 floats, or 8 doubles. */
#define VECTOR_PARTS ((size_t)64 / VECTOR_BYTES)
#define FLOAT_SPAN (VECTOR_PARTS * FLOAT_LANES)
#define DOUBLE_SPAN (VECTOR_PARTS * DOUBLE_LANES)

typedef float Floats __attribute__((vector_size(VECTOR_BYTES)));
typedef double Doubles __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t Ints __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t Unsigneds __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t Longs __attribute__((vector_size(VECTOR_BYTES)));

/* As many floats as Doubles has lanes. */
typedef float HalfFloats __attribute__((vector_size(VECTOR_BYTES / 2)));

/* ---- Moving values; memory need not be aligned. */

VECTOR_INLINE Floats floats_load(const float *values) {
    Floats vector;
    memcpy(&vector, values, sizeof vector);
    return vector;
}

VECTOR_INLINE Doubles doubles_load(const double *values) {
    Doubles vector;
    memcpy(&vector, values, sizeof vector);
    return vector;
}

VECTOR_INLINE Ints ints_load(const int32_t *values) {
    Ints vector;
    memcpy(&vector, values, sizeof vector);
    return vector;
}

VECTOR_INLINE Doubles doubles_load_floats(const float *values) {
    HalfFloats half;
    memcpy(&half, values, sizeof half);
    return __builtin_convertvector(half, Doubles);
}

VECTOR_INLINE void floats_store(float *values, Floats vector) {
    memcpy(values, &vector, sizeof vector);
}

VECTOR_INLINE void doubles_store(double *values, Doubles vector) {
    memcpy(values, &vector, sizeof vector);
}

VECTOR_INLINE void ints_store(int32_t *values, Ints vector) {
    memcpy(values, &vector, sizeof vector);
}

/* Subtracting zero, unlike adding it, changes no value and so costs no instruction. */
VECTOR_INLINE Floats floats_splat(float value) {
    return value - (Floats){0};
}

VECTOR_INLINE Doubles doubles_splat(double value) {
    return value - (Doubles){0};
}

VECTOR_INLINE Ints ints_splat(int32_t value) {
    return value - (Ints){0};
}

/* 0, 1, 2 ... */
VECTOR_INLINE Ints ints_lane_numbers(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return ints_load(numbers);
}

/* ---- Masks */

VECTOR_INLINE Ints ints_select(Ints mask, Ints chosen, Ints otherwise) {
#if defined(VECTOR_X86) && VECTOR_BYTES == 32
    return (Ints)_mm256_blendv_ps((Floats)otherwise, (Floats)chosen, (Floats)mask);
#else
    return (mask & chosen) | (~mask & otherwise);
#endif
}

VECTOR_INLINE Floats floats_select(Ints mask, Floats chosen, Floats otherwise) {
    return (Floats)ints_select(mask, (Ints)chosen, (Ints)otherwise);
}

VECTOR_INLINE Doubles doubles_select(Longs mask, Doubles chosen, Doubles otherwise) {
    return (Doubles)ints_select((Ints)mask, (Ints)chosen, (Ints)otherwise);
}

/* One bit for each lane of a mask, lane 0 lowest. */
VECTOR_INLINE uint32_t ints_bits(Ints mask) {
#if defined(VECTOR_X86) && VECTOR_BYTES == 64
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(VECTOR_X86)
    return (uint32_t)VECTOR_X86(movemask_ps)((Floats)mask);
#elif defined(VECTOR_NEON)
    return vaddvq_u32((uint32x4_t)(mask & (Ints){1, 2, 4, 8}));
#else
    uint32_t bits = 0;
    for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
        bits |= (uint32_t)(mask[lane] != 0) << lane;
    }
    return bits;
#endif
}

/* The bits of these two comparisons. With AVX-512, gcc would spread its mask register over a vector
 * only to gather it again. */
VECTOR_INLINE uint32_t floats_bits_at_most(Floats first, Floats second) {
#if defined(VECTOR_X86) && VECTOR_BYTES == 64
    return _mm512_cmp_ps_mask(first, second, _CMP_LE_OQ);
#else
    return ints_bits(first <= second);
#endif
}

VECTOR_INLINE uint32_t floats_bits_above(Floats first, Floats second) {
#if defined(VECTOR_X86) && VECTOR_BYTES == 64
    return _mm512_cmp_ps_mask(first, second, _CMP_GT_OQ);
#else
    return ints_bits(first > second);
#endif
}

VECTOR_INLINE uint32_t longs_bits(Longs mask) {
#if defined(VECTOR_X86) && VECTOR_BYTES == 64
    return _mm512_movepi64_mask((__m512i)mask);
#elif defined(VECTOR_X86)
    return (uint32_t)VECTOR_X86(movemask_pd)((Doubles)mask);
#else
    uint32_t bits = 0;
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
        bits |= (uint32_t)(mask[lane] != 0) << lane;
    }
    return bits;
#endif
}

/* ---- Lane by lane */

/* first * second + addend for a screen alone, since only some processors round it once. */
VECTOR_INLINE Floats floats_screen_multiply_add(Floats first, Floats second, Floats addend) {
#if defined(VECTOR_X86) && defined(__FMA__)
    return VECTOR_X86(fmadd_ps)(first, second, addend);
#elif defined(VECTOR_NEON)
    return vfmaq_f32(addend, first, second);
#else
    return first * second + addend;
#endif
}

/* Where either is NaN, the minima and maxima give the second. */
VECTOR_INLINE Floats floats_min(Floats first, Floats second) {
#ifdef VECTOR_X86
    return VECTOR_X86(min_ps)(first, second);
#else
    return floats_select(first < second, first, second);
#endif
}

VECTOR_INLINE Floats floats_max(Floats first, Floats second) {
#ifdef VECTOR_X86
    return VECTOR_X86(max_ps)(first, second);
#else
    return floats_select(first > second, first, second);
#endif
}

VECTOR_INLINE Doubles doubles_min(Doubles first, Doubles second) {
#ifdef VECTOR_X86
    return VECTOR_X86(min_pd)(first, second);
#else
    return doubles_select(first < second, first, second);
#endif
}

VECTOR_INLINE Doubles doubles_max(Doubles first, Doubles second) {
#ifdef VECTOR_X86
    return VECTOR_X86(max_pd)(first, second);
#else
    return doubles_select(first > second, first, second);
#endif
}

VECTOR_INLINE Floats floats_abs(Floats vector) {
    return (Floats)((Ints)vector & INT32_MAX);
}

VECTOR_INLINE Doubles doubles_abs(Doubles vector) {
    return (Doubles)((Longs)vector & INT64_MAX);
}

VECTOR_INLINE Floats floats_sqrt(Floats vector) {
#ifdef VECTOR_X86
    return VECTOR_X86(sqrt_ps)(vector);
#elif defined(VECTOR_NEON)
    return vsqrtq_f32(vector);
#else
    for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
        vector[lane] = sqrtf(vector[lane]);
    }
    return vector;
#endif
}

VECTOR_INLINE Doubles doubles_sqrt(Doubles vector) {
#ifdef VECTOR_X86
    return VECTOR_X86(sqrt_pd)(vector);
#elif defined(VECTOR_NEON)
    return vsqrtq_f64(vector);
#else
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++) {
        vector[lane] = sqrt(vector[lane]);
    }
    return vector;
#endif
}

/* ---- Across lanes, in a fixed order */

typedef float FourFloats __attribute__((vector_size(16)));

typedef double TwoDoubles __attribute__((vector_size(16)));

/* The sum of a span's lanes, which is the same at every width. */
VECTOR_INLINE float floats_total(const Floats parts[VECTOR_PARTS]) {
    FourFloats quarters[4];
    memcpy(quarters, parts, sizeof quarters);
    const FourFloats sums = (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

VECTOR_INLINE double doubles_total(const Doubles parts[VECTOR_PARTS]) {
    TwoDoubles quarters[4];
    memcpy(quarters, parts, sizeof quarters);
    const TwoDoubles sums = (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
    return sums[0] + sums[1];
}

VECTOR_INLINE float floats_least(Floats vector) {
    float least = vector[0];
    VECTOR_UNROLL
    for (size_t lane = 1; lane < FLOAT_LANES; lane++) {
        least = vector[lane] < least ? vector[lane] : least;
    }
    return least;
}
