/* Powers of floats across lanes, for *_kernel.c files. */
#pragma once

#include "base/elementary.h"
#include "num/vector.h"

/* 2 to the `exponent`, to 6 digits. The exponent is at most 127; below -125 it counts as -125. */
VECTOR_INLINE Floats floats_exp2(Floats exponent) {
    /* Adding this leaves the nearest whole number in the lowest bits. */
    const float rounder = 0x1.8p23F;
    const Floats bounded = floats_max(exponent, floats_splat(-125.0F));
    const Floats whole = bounded + rounder;
    const Floats part = bounded - (whole - rounder);

    /* Taylor's series, whose terms are ln(2)^i / i!. */
    static const float terms[] = {1.3333558e-3F, 9.6181291e-3F, 5.5504109e-2F,
                                  2.4022651e-1F, 6.9314718e-1F, 1.0F};
    Floats power = floats_splat(1.5403530e-4F);
    VECTOR_UNROLL
    for (size_t term = 0; term < sizeof terms / sizeof *terms; term++) {
        power = power * part + terms[term];
    }
    return (Floats)((Unsigneds)power + ((Unsigneds)whole << 23));
}

/* The significand of a positive float, in [1, 2). */
VECTOR_INLINE Floats floats_significand(Ints bits) {
    return (Floats)((bits & 0x007FFFFF) | 0x3F800000);
}

/* The function factor * x^exponent, prepared for floats_rough_power. */
typedef struct RoughPower {
    float exponent;
    float offset;
    float bend;
} RoughPower;

/* A float's bits, read as an integer, are 2^23 (log2 x + 127) where x is a power of two and a chord
 * in between. The parabola bend * (1/4 - (m - 3/2)^2) in the significand m restores the curve. */
static inline RoughPower rough_power(double factor, double exponent) {
    const double bend = 0.3466;
    const double return_bend = 0.233708;
    return (RoughPower){
        .exponent = (float)exponent,
        .offset =
            (float)(0x1p23 * (real_log2(factor * return_bend) + 127 - exponent * (127 - bend / 4))),
        .bend = (float)(0x1p23 * exponent * bend),
    };
}

/* Good to (0.4 + 0.55 * exponent) per cent. `base` must be a normal float, and the result between
 * 1e-37 and 1e38: beyond that, processors differ. */
VECTOR_INLINE Floats floats_rough_power(Floats base, const RoughPower *power) {
    const Floats before = floats_significand((Ints)base) - 1.5F;
    const Floats chord =
        __builtin_convertvector((Ints)base, Floats) * power->exponent + power->offset;
    const Ints bits = __builtin_convertvector(chord - before * before * power->bend, Ints);

    /* Going back follows a chord too, which a parabola for 2^(m - 1) / m corrects. Its leading
     * factor, return_bend, is in the offset. */
    const Floats after = floats_significand(bits) - 1.485283F;
    return (Floats)bits * (after * after + 4.028628F);
}
