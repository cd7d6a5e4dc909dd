#include "twin_kernel.h"

#include "num/vector.h"

enum {
    BATCH_PAIRS = KERNEL_MOST_LANES,
    BATCH = 2 * BATCH_PAIRS,
};

/* MurmurHash3's finaliser. */
VECTOR_INLINE Unsigneds scramble(Unsigneds bits) {
    bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
    return bits ^ (bits >> 16);
}

/* Random bits as a function of their position, so that lanes need no state of their own. */
VECTOR_INLINE Unsigneds bits_at(Unsigneds positions, uint64_t key) {
    return scramble(scramble(positions + (uint32_t)key) ^ (uint32_t)(key >> 32));
}

/* With x = m 2^e and m near 1, log m = 2 atanh((m - 1) / (m + 1)). Good to about 1e-7. */
VECTOR_INLINE Floats logarithm(Floats x) {
    const int32_t root_of_half = 0x3f3504f3;
    const Ints exponent = ((Ints)x - root_of_half) >> 23;
    const Floats mantissa = (Floats)((Unsigneds)x - ((Unsigneds)exponent << 23));
    const Floats ratio = (mantissa - 1) / (mantissa + 1);
    const Floats square = ratio * ratio;

    const Floats series = 2 + square * (2.0F / 3 + square * (2.0F / 5 + square * (2.0F / 7)));
    return __builtin_convertvector(exponent, Floats) * (float)M_LN2 + ratio * series;
}

/* Taylor's series, for angles within a right angle of zero. */
VECTOR_INLINE Floats sine(Floats angle) {
    const Floats square = angle * angle;
    const Floats tail = 1.0F / 120 - square * (1.0F / 5040 - square * (1.0F / 362880));
    return angle * (1 - square * (1.0F / 6 - square * tail));
}

/* Box and Muller's method. The angle covers half a turn, and a spare bit picks which half. */
VECTOR_INLINE void fill_batch(uint64_t key, uint32_t position, float *batch) {
    for (size_t lane = 0; lane < BATCH_PAIRS; lane += FLOAT_LANES) {
        const Unsigneds positions = (Unsigneds)ints_lane_numbers() + (position + (uint32_t)lane);
        const Unsigneds radius_bits = bits_at(positions, key);
        const Unsigneds angle_bits = bits_at(positions + (uint32_t)BATCH_PAIRS, key);

        const Floats uniform =
            __builtin_convertvector((Ints)(radius_bits >> 1 | 1), Floats) * 0x1p-31F;
        const Floats radius = floats_sqrt(floats_abs(2 * logarithm(uniform)));
        const Floats signed_radius = (Floats)((Unsigneds)radius ^ radius_bits << 31);
        const Floats angle =
            __builtin_convertvector((Ints)angle_bits, Floats) * ((float)M_PI * 0x1p-32F);

        floats_store(batch + lane, signed_radius * sine(angle));
        floats_store(batch + BATCH_PAIRS + lane,
                     signed_radius * sine((float)M_PI_2 - floats_abs(angle)));
    }
}

static void normals(uint64_t key, double *values, size_t count) {
    float batch[BATCH];
    size_t done = 0;

    for (; done + BATCH <= count; done += BATCH) {
        fill_batch(key, (uint32_t)done, batch);
        for (size_t lane = 0; lane < BATCH; lane += DOUBLE_LANES) {
            doubles_store(values + done + lane, doubles_load_floats(batch + lane));
        }
    }
    fill_batch(key, (uint32_t)done, batch);
    for (size_t lane = 0; done + lane < count; lane++) {
        values[done + lane] = (double)batch[lane];
    }
}

static void buckets(const double *values, int32_t *buckets, size_t count) {
    const double per_deviation = 400;

#pragma omp simd
    for (size_t index = 0; index < count; index++) {
        const int32_t bucket = (int32_t)(values[index] * per_deviation + TWIN_BUCKETS / 2.0);
        const int32_t above_lowest = bucket > 0 ? bucket : 0;
        buckets[index] = above_lowest < TWIN_BUCKETS ? above_lowest : TWIN_BUCKETS - 1;
    }
}

const TwinKernels KERNEL_NAME(twin_kernels) = {.normals = normals, .buckets = buckets};
