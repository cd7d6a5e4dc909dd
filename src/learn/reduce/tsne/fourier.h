/* The plan of a Fourier transform that suits real numbers followed by as many zeros.
 *
 * The `size` values are the coefficients of a polynomial, and the waves are its values at the roots
 * of z^size = i. With their conjugates those are all the roots of z^(2 size) = -1, so a product of
 * waves is a convolution over twice the size, and no wave is spent on the padding or on a mirror
 * image. Each pass splits a remainder modulo z^n - c into those modulo its factors, in place, which
 * leaves the waves in an order of their own. */
#pragma once

#include "base/arena.h"

enum {
    FOURIER_MOST_PASSES = 16,
    FOURIER_LARGEST_RADIX = 7,
};

typedef struct Turn {
    float cosine;
    float sine;
} Turn;

typedef struct FourierPass {
    size_t radix;
    size_t blocks;
    size_t stride;                     /* a block has radix * stride values */
    Turn roots[FOURIER_LARGEST_RADIX]; /* of 1 */
    Turn *twiddles;                    /* radix - 1 for each block */
} FourierPass;

typedef struct Fourier {
    size_t size;
    size_t pass_count;
    FourierPass passes[FOURIER_MOST_PASSES];
    double *angles; /* wave w is the sum of value[j] exp(i j angles[w]) */
} Fourier;

/* The least multiple of `unit`, from `least` on, that has no prime factor above 7. */
size_t fourier_size(size_t least, size_t unit);

/* `size` comes from fourier_size. */
MUST_CHECK Status fourier_plan(size_t size, Arena *arena, Fourier *fourier, Error *error);
