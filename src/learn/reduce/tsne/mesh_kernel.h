/* Between t-SNE's points and the nodes of its mesh, by cubic B-splines. */
#pragma once

#include "tsne_kernel.h"

enum {
    MESH_STENCIL = 4, /* nodes along each axis that a point touches */
};

/* Node (1, 1) lies at the map's low corner. */
typedef struct MeshGrid {
    TsneMap map;
    float per_unit; /* nodes in a unit of length */
    size_t line;    /* floats from one line of nodes to the next */
    float ripple; /* a point's false push on itself when it is a quarter of the way to the next node
                   */
} MeshGrid;

typedef struct MeshKernels {
    /* Adds a charge of 1 for each point. */
    void (*spread)(const MeshGrid *grid, float *charges);

    /* Writes the pushes on the points from `begin`, a multiple of TSNE_BAND, and returns the sum of
     * their potentials. */
    double (*read)(const MeshGrid *grid, const float *potentials, size_t begin, size_t end,
                   float *pushes);
} MeshKernels;

KERNEL_DECLARE(MeshKernels, mesh_kernels);
