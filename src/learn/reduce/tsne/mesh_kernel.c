#include "mesh_kernel.h"

#include "base/macros.h"
#include "num/vector/gather.h"

/* The stencils of one vector of points. */
typedef struct Stencils {
    uint32_t corners[FLOAT_LANES]; /* the first node of each */
    Floats parts[2];               /* how far the point lies past the second node, along x and y */
    Ints real;                     /* not padding */
} Stencils;

/* The four pieces of the spline, by powers of the part. */
static const float spline[][MESH_STENCIL] = {
    {1.0F / 6, 2.0F / 3, 1.0F / 6, 0},
    {-0.5F, 0, 0.5F, 0},
    {0.5F, -1, 0.5F, 0},
    {-1.0F / 6, 0.5F, -0.5F, 1.0F / 6},
};

VECTOR_INLINE Floats spline_weight(Floats part, size_t node) {
    Floats weight = floats_splat(spline[3][node]);
    VECTOR_UNROLL
    for (size_t power = 3; power > 0; power--) {
        weight = weight * part + spline[power - 1][node];
    }
    return weight;
}

VECTOR_INLINE Floats spline_slope(Floats part, size_t node) {
    return (3 * spline[3][node] * part + 2 * spline[2][node]) * part + spline[1][node];
}

/* Nearly sin(2 pi part). */
VECTOR_INLINE Floats wave(Floats part) {
    const Floats centred = 0.5F - part;
    return centred * (8.0F - 16.0F * floats_abs(centred));
}

VECTOR_INLINE void locate(const MeshGrid *grid, size_t first, Stencils *stencils) {
    const TsneMap *map = &grid->map;
    Ints cells[2];
    stencils->real = ints_lane_numbers() < (int32_t)(map->points - first);

    VECTOR_UNROLL
    for (size_t axis = 0; axis < 2; axis++) {
        const Floats offsets =
            floats_load(map->planes + axis * map->stride + first) - map->low[axis];
        const Floats places = floats_select(stencils->real, offsets * grid->per_unit, (Floats){0});
        cells[axis] = __builtin_convertvector(places, Ints);
        stencils->parts[axis] = places - __builtin_convertvector(cells[axis], Floats);
    }
    ints_store((int32_t *)stencils->corners, cells[1] * (int32_t)grid->line + cells[0]);
}

static void spread(const MeshGrid *shared, float *charges) {
    const MeshGrid grid = *shared;
    FourFloats terms[MESH_STENCIL];
    memcpy(terms, spline, sizeof terms);

    for (size_t first = 0; first < grid.map.points; first += FLOAT_LANES) {
        Stencils stencils;
        locate(&grid, first, &stencils);
        float down[MESH_STENCIL][FLOAT_LANES];
        VECTOR_UNROLL
        for (size_t line = 0; line < MESH_STENCIL; line++) {
            floats_store(down[line], spline_weight(stencils.parts[1], line));
        }

        for (size_t lane = 0; lane < size_min(FLOAT_LANES, grid.map.points - first); lane++) {
            const float part = stencils.parts[0][lane];
            const FourFloats across =
                ((terms[3] * part + terms[2]) * part + terms[1]) * part + terms[0];
            VECTOR_UNROLL
            for (size_t line = 0; line < MESH_STENCIL; line++) {
                float *nodes = charges + stencils.corners[lane] + line * grid.line;
                FourFloats sums;
                memcpy(&sums, nodes, sizeof sums);
                sums += across * down[line][lane];
                memcpy(nodes, &sums, sizeof sums);
            }
        }
    }
}

/* Writes the pushes on one vector of points, and returns their potentials. */
VECTOR_INLINE Floats read_vector(const MeshGrid *grid, const float *potentials, size_t first,
                                 float *pushes) {
    Stencils stencils;
    locate(grid, first, &stencils);
    Floats levels[MESH_STENCIL] = {0};
    Floats rises[MESH_STENCIL] = {0};

    for (size_t line = 0; line < MESH_STENCIL; line++) {
        const Floats weight = spline_weight(stencils.parts[1], line);
        const Floats slope = spline_slope(stencils.parts[1], line);
        VECTOR_UNROLL
        for (size_t node = 0; node < MESH_STENCIL; node += 2) {
            const FloatPairs pair = floats_gather_pairs(potentials + line * grid->line + node, 1,
                                                        stencils.corners, UINT32_MAX);
            levels[node] += pair.first * weight;
            levels[node + 1] += pair.second * weight;
            rises[node] += pair.first * slope;
            rises[node + 1] += pair.second * slope;
        }
    }

    Floats potential = {0};
    Floats along_x = {0};
    Floats along_y = {0};
    VECTOR_UNROLL
    for (size_t node = 0; node < MESH_STENCIL; node++) {
        const Floats weight = spline_weight(stencils.parts[0], node);
        potential += levels[node] * weight;
        along_x += levels[node] * spline_slope(stencils.parts[0], node);
        along_y += rises[node] * weight;
    }
    const float scale = -grid->per_unit / 2;
    floats_store(pushes + first, scale * along_x - grid->ripple * wave(stencils.parts[0]));
    floats_store(pushes + grid->map.stride + first,
                 scale * along_y - grid->ripple * wave(stencils.parts[1]));
    return floats_select(stencils.real, potential, (Floats){0});
}

static double read_potentials(const MeshGrid *shared, const float *potentials, size_t begin,
                              size_t end, float *pushes) {
    const MeshGrid grid = *shared;
    double total = 0;
    for (size_t first = begin; first < end; first += FLOAT_SPAN) {
        Floats parts[VECTOR_PARTS];
        for (size_t part = 0; part < VECTOR_PARTS; part++) {
            parts[part] = read_vector(&grid, potentials, first + part * FLOAT_LANES, pushes);
        }
        total += (double)floats_total(parts);
    }
    return total;
}

const MeshKernels KERNEL_NAME(mesh_kernels) = {.spread = spread, .read = read_potentials};
