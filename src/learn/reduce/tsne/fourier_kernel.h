/* Fourier transforms down the columns of a grid, with a column in each lane. */
#pragma once

#include "fourier.h"
#include "num/kernel.h"

enum {
    FOURIER_STRIP = KERNEL_MOST_LANES, /* columns that one call takes */
};

/* The first FOURIER_STRIP floats of each line. Lines past `count` are read as zeros, and are not
 * written. */
typedef struct Strip {
    float *values;
    size_t stride;
    size_t count;
} Strip;

/* The size is a multiple of FOURIER_STRIP, and `room` is 2 * size * FOURIER_STRIP aligned floats.
 * Each column's waves make one line of `waves`: all the real parts, and then the imaginary ones.
 * Going there and back multiplies by the size. */
typedef struct FourierKernels {
    /* Also clears the strip. */
    void (*analyse)(const Fourier *fourier, const Strip *strip, float *waves, size_t waves_stride,
                    void *room);
    void (*synthesise)(const Fourier *fourier, const float *waves, size_t waves_stride,
                       const Strip *strip, void *room);

    /* `response` has a line of FOURIER_STRIP floats for each wave. The first writes the waves' real
     * parts to it. The second multiplies the waves by it, and turns them back into the strip. */
    void (*measure)(const Fourier *fourier, const Strip *strip, float *response, void *room);
    void (*filter)(const Fourier *fourier, const Strip *strip, const float *response, void *room);
} FourierKernels;

KERNEL_DECLARE(FourierKernels, fourier_kernels);
