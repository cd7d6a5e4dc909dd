/* Repulsion by interpolation, where scikit-learn has a Barnes-Hut tree: Essmann, U., Perera, L.,
 * Berkowitz, M. L., Darden, T., Lee, H., & Pedersen, L. G. (1995). A smooth particle mesh Ewald
 * method. Journal of Chemical Physics, 103, 8577-8593. */
#include "mesh.h"

#include "base/macros.h"

#include <math.h>

enum {
    FEWEST_CELLS = 24,
    MOST_CELLS = 2000,
    PAIRS_PER_NODE = 80, /* that take as long */
    MOST_BLOCKS = 256,
    LEAST_BLOCK = 1024,
};

/* The kernel is a bump about 1 wide. */
static const float usual_spacing = 0.4F;

typedef struct Reading {
    const TsneMesh *mesh;
    MeshGrid grid;
    float *pushes;
    size_t block;
    double totals[MOST_BLOCKS];
} Reading;

static MeshGrid grid_of(const TsneMesh *mesh, const TsneMap *map) {
    return (MeshGrid){*map, 1 / mesh->convolution.spacing, mesh->convolution.line, mesh->ripple};
}

/* A small map gets a finer mesh, and a vast one a little coarser. */
static float choose_spacing(float extent, float present) {
    float spacing = usual_spacing;
    while (extent < spacing / 2 * FEWEST_CELLS && spacing > 1e-12F) {
        spacing /= 2;
    }
    if (extent > spacing * MOST_CELLS) {
        return 2 * spacing;
    }
    return present == 2 * spacing && spacing < usual_spacing / 2 ? present : spacing;
}

/* Between nodes a point feels its own charge unevenly, which would pin points to the mesh. A lone
 * point shows by how much, so that it can be taken off. */
static Status measure_ripple(TsneMesh *mesh, Task *task) {
    float planes[2 * TSNE_BAND] = {0};
    float pushes[2 * TSNE_BAND];
    planes[0] = planes[TSNE_BAND] = mesh->convolution.spacing / 4;
    const TsneMap lone = {.points = 1, .stride = TSNE_BAND, .planes = planes};
    mesh->ripple = 0;
    mesh->own_potential = 0;

    double potential;
    tsne_mesh_spread(mesh, &lone);
    TRY(tsne_mesh_repel(mesh, &lone, pushes, &potential, task));
    mesh->ripple = pushes[0];
    mesh->own_potential = potential;
    return STATUS_OK;
}

bool tsne_mesh_pays(const TsneMap *map) {
    const float area = (map->high[0] - map->low[0]) * (map->high[1] - map->low[1]);
    const float points = (float)map->points;
    return area / (usual_spacing * usual_spacing) * PAIRS_PER_NODE < points * points;
}

Status tsne_mesh_fit(TsneMesh *mesh, const TsneMap *map, Task *task) {
    const float extents[] = {map->high[0] - map->low[0], map->high[1] - map->low[1]};
    const float spacing = choose_spacing(fmaxf(extents[0], extents[1]), mesh->convolution.spacing);
    if (fmaxf(extents[0], extents[1]) > spacing * MOST_CELLS) {
        return FAIL(&task->error, "The map grew too wide to work on. Lower learning_rate or "
                                  "max_iter, or raise the perplexity.");
    }
    size_t nodes[2];
    for (size_t axis = 0; axis < 2; axis++) {
        nodes[axis] = (size_t)(extents[axis] * (1 / spacing)) + MESH_STENCIL;
    }
    if (mesh->kernels == NULL) {
        mesh->kernels = KERNEL_CHOOSE(mesh_kernels);
    }
    const bool changed = spacing != mesh->convolution.spacing;
    TRY(convolution_prepare(&mesh->convolution, nodes, spacing, task));
    return changed ? measure_ripple(mesh, task) : STATUS_OK;
}

void tsne_mesh_spread(const TsneMesh *mesh, const TsneMap *map) {
    const MeshGrid grid = grid_of(mesh, map);
    mesh->kernels->spread(&grid, mesh->convolution.charges);
}

static Status read_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    Reading *reading = context;
    reading->totals[begin / reading->block] = reading->mesh->kernels->read(
        &reading->grid, reading->mesh->convolution.potentials, begin, end, reading->pushes);
    return STATUS_OK;
}

Status tsne_mesh_repel(const TsneMesh *mesh, const TsneMap *map, float *pushes, double *total,
                       Task *task) {
    TRY(convolution_run(&mesh->convolution, task));

    Reading reading = {
        .grid = grid_of(mesh, map),
        .mesh = mesh,
        .block = size_blocks(map->points, (size_t)MOST_BLOCKS * LEAST_BLOCK) * LEAST_BLOCK,
    };
    reading.pushes = pushes;
    TRY(parallel_blocks(task, map->points, reading.block, read_range, &reading));

    const double points = (double)map->points;
    *total = points * (points * mesh->convolution.floor - mesh->own_potential);
    for (size_t block = 0; block < MOST_BLOCKS; block++) {
        *total += reading.totals[block];
    }
    return STATUS_OK;
}

void tsne_mesh_clear(TsneMesh *mesh) {
    convolution_clear(&mesh->convolution);
}
