/* The exponential and the logarithm for *_kernel.c files, good to 14 digits. */
#pragma once

#include "num/vector.h"

typedef uint64_t Words __attribute__((vector_size(VECTOR_BYTES)));

/* e^x for x <= 0, as 2^n e^r with |r| <= ln(2) / 2. It is 0 long before it would underflow, so that
 * its products do not either. The series is summed by Estrin's scheme, whose steps overlap. */
VECTOR_INLINE Doubles lanes_exponential(Doubles x) {
    const double lowest = -400;
    const double rounder = 0x1.8p52 + 1023; /* leaves n plus the exponent's bias in the low bits */

    const Doubles biased = x * M_LOG2E + rounder;
    const Doubles r = x - (biased - rounder) * M_LN2;
    const Doubles r2 = r * r;
    const Doubles r4 = r2 * r2;

    const Doubles low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    const Doubles middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    const Doubles high =
        (1.0 / 40320 + r * (1.0 / 362880)) + r2 * (1.0 / 3628800 + r * (1.0 / 39916800));
    const Doubles power = (Doubles)((Words)biased << 52);
    return (Doubles)((Longs)((low + r4 * (middle + r4 * high)) * power) & (x > lowest));
}

/* ln x for a normal x = 2^n m with m from sqrt(1/2) to sqrt(2), by the series of
 * 2 atanh((m - 1) / (m + 1)). */
VECTOR_INLINE Doubles lanes_logarithm(Doubles x) {
    const uint64_t root_half = 0x3FE6A09E667F3BCD;
    const Words shifted = (Words)x + (0x3FF0000000000000 - root_half);
    const Doubles n = (Doubles)(shifted >> 52 | 0x4330000000000000) - (0x1p52 + 1023);
    const Doubles m = (Doubles)((shifted & 0xFFFFFFFFFFFFF) + root_half);

    const Doubles s = (m - 1) / (m + 1);
    const Doubles z = s * s;
    const Doubles z2 = z * z;
    const Doubles z4 = z2 * z2;
    const Doubles low = (2 + z * (2.0 / 3)) + z2 * (2.0 / 5 + z * (2.0 / 7));
    const Doubles high = (2.0 / 9 + z * (2.0 / 11)) + z2 * (2.0 / 13 + z * (2.0 / 15));
    return n * M_LN2 + s * (low + z4 * (high + z4 * (2.0 / 17)));
}
