/* Convolving a grid of cubic B-spline weights with t-SNE's kernel, by Fourier transforms. */
#pragma once

#include "base/arena.h"
#include "base/parallel.h"

/* Zeroed, it has no size yet. Whatever happens, it must be given to convolution_clear. */
typedef struct Convolution {
    Arena arena;
    size_t nodes[2]; /* in use along x and y */
    size_t sizes[2]; /* of the transforms, a little more */
    size_t line;     /* floats from one line of charges or potentials to the next */
    float spacing;
    double floor; /* taken off the kernel, so that a small map keeps its digits */
    float *charges;
    float *potentials; /* spline coefficients of the sum of 1 / (1 + distance^2) - floor */
    struct Transforms *transforms;
} Convolution;

/* Makes room for nodes[0] by nodes[1] nodes, `spacing` apart, unless it has that already. */
MUST_CHECK Status convolution_prepare(Convolution *convolution, const size_t nodes[2],
                                      float spacing, Task *task);

/* Turns the charges into potentials, and clears the charges. */
MUST_CHECK Status convolution_run(const Convolution *convolution, Task *task);

void convolution_clear(Convolution *convolution);
