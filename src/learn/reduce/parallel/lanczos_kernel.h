/* The one product that Lanczos's method needs. */
#pragma once

#include "num/kernel.h"

#include <stddef.h>

enum {
    LANCZOS_ABREAST = 4,
};

typedef struct LanczosKernels {
    /* image += factor * A'A vector, for the LANCZOS_ABREAST rows of A that begin at `rows` and are
     * `length` long, a multiple of KERNEL_MOST_LANES. */
    void (*add_image)(const float *rows, size_t length, const float *vector, float factor,
                      float *image);
} LanczosKernels;

KERNEL_DECLARE(LanczosKernels, lanczos_kernels);
