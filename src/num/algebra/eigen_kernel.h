/* The loops of the symmetric eigenproblem. */
#pragma once

#include "num/kernel.h"
#include "num/matrix.h"

enum {
    /* A matrix is padded to a multiple of this, and its diagonal squares of this side are whole. */
    EIGEN_SPAN = KERNEL_MOST_LANES / 2,
    /* Vectors that are worked on side by side. Row i of a panel holds value i of each. */
    EIGEN_PANEL_WIDTH = 16,
};

/* Between two reflections, the matrix still has to lose normal * image' + image * normal'. */
typedef struct Reflection {
    double *normal;
    double *image;
} Reflection;

typedef struct Givens {
    double cosine;
    double sine;
} Givens;

typedef struct EigenKernels {
    /* Finishes the `last` reflection in the first `rows` rows of a lower triangle, and in the same
     * pass adds their product with next->normal to next->image. */
    void (*reflect_matrix)(const Matrix *triangle, size_t rows, const Reflection *last,
                           const Reflection *next);

    /* Multiplies the first `rows` rows of a panel by I - normal * normal'. */
    void (*reflect_panel)(double *panel, const double *normal, size_t rows);

    /* Applies rotation i to rows i and i + 1 of a panel, for each i in turn. */
    void (*rotate_panel)(double *panel, const Givens *rotations, size_t count);
} EigenKernels;

KERNEL_DECLARE(EigenKernels, eigen_kernels);
