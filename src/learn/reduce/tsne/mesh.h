/* t-SNE's repulsion on a mesh, in time linear in the points.
 *
 * The push on a point is minus half the gradient of the potential, the sum of q over all points. So
 * one convolution gives both it and the normaliser: the points are spread over the nodes with cubic
 * B-splines, and the spline through the potentials is differentiated, as in smooth particle mesh
 * Ewald (Essmann and others, 1995). */
#pragma once

#include "convolution.h"
#include "mesh_kernel.h"

/* Zeroed, it is ready. Whatever happens, it must be given to tsne_mesh_clear. */
typedef struct TsneMesh {
    const MeshKernels *kernels;
    Convolution convolution;
    float ripple;         /* as in MeshGrid */
    double own_potential; /* what the mesh makes of a point's q of 1 with itself */
} TsneMesh;

/* Whether the mesh would be quicker than visiting every pair, which it is not on a vast, empty map.
 */
bool tsne_mesh_pays(const TsneMap *map);

/* The three steps of each iteration. The second is serial, and may run beside other work. */
MUST_CHECK Status tsne_mesh_fit(TsneMesh *mesh, const TsneMap *map, Task *task);
void tsne_mesh_spread(const TsneMesh *mesh, const TsneMap *map);

/* `total` is the sum of q over all ordered pairs of different points. */
MUST_CHECK Status tsne_mesh_repel(const TsneMesh *mesh, const TsneMap *map, float *pushes,
                                  double *total, Task *task);

void tsne_mesh_clear(TsneMesh *mesh);
