#include "lanczos.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "lanczos_kernel.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    ROWS_PER_CHECK = 256,
    LEAST_STEPS_PER_LOOK = 10,
};

/* As shares of the largest eigenvalue: what is still changing, and what is only rounding. */
static const double tolerance = 1e-6;
static const double rounding = 1e-6;

typedef struct Lanczos {
    const LanczosKernels *kernels;
    const Triangle *triangle;
    Random *random;
    size_t stride;
    size_t steps;
    float *basis; /* a row for each step, and one for the next */
    float *image;
    float *spare;
    double *diagonal;
    double *beside;
} Lanczos;

static size_t padded(size_t count) {
    return size_blocks(count, KERNEL_MOST_LANES) * KERNEL_MOST_LANES;
}

static size_t row_length(const Triangle *triangle, size_t row) {
    return padded(size_min(row + 1, triangle->columns));
}

Status triangle_create(size_t rows, size_t columns, Arena *arena, Triangle *triangle,
                       Error *error) {
    const size_t stored_rows = size_blocks(rows, LANCZOS_ABREAST) * LANCZOS_ABREAST;
    *triangle = (Triangle){rows, columns, ARENA_ARRAY(arena, float *, rows)};
    size_t size = 0;
    for (size_t row = 0; row < stored_rows; row++) {
        size += row_length(triangle, row);
    }
    float *values = ARENA_ARRAY(arena, float, size);
    TRY(arena_check(arena, error));

    for (size_t row = 0; row < rows; row++) {
        triangle->starts[row] = values;
        values += row_length(triangle, row);
    }
    return STATUS_OK;
}

/* `count` is padded, so four sums can run abreast. */
static double dot(const float *first, const float *second, size_t count) {
    double sums[4] = {0};
    for (size_t index = 0; index < count; index += 4) {
        for (size_t lane = 0; lane < 4; lane++) {
            sums[lane] += (double)first[index + lane] * (double)second[index + lane];
        }
    }
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/* Takes the basis out of the image, and returns the length that is left. */
static double orthogonalise(const Lanczos *lanczos) {
    const size_t stride = lanczos->stride;
    memcpy(lanczos->spare, lanczos->image, stride * sizeof(float));
    for (size_t step = 0; step < lanczos->steps; step += LANCZOS_ABREAST) {
        lanczos->kernels->add_image(lanczos->basis + step * stride, stride, lanczos->spare, -1,
                                    lanczos->image);
    }
    return sqrt(dot(lanczos->image, lanczos->image, stride));
}

static void extend_basis(const Lanczos *lanczos, double length) {
    float *next = lanczos->basis + lanczos->steps * lanczos->stride;
    const float per_length = (float)(1 / length);
#pragma omp simd
    for (size_t index = 0; index < lanczos->stride; index++) {
        next[index] = lanczos->image[index] * per_length;
    }
}

static void extend_basis_at_random(const Lanczos *lanczos) {
    for (size_t index = 0; index < lanczos->triangle->columns; index++) {
        lanczos->image[index] = (float)random_normal(lanczos->random);
    }
    orthogonalise(lanczos);
    extend_basis(lanczos, orthogonalise(lanczos));
}

static Status take_step(Lanczos *lanczos, Task *task) {
    const Triangle *triangle = lanczos->triangle;
    const size_t step = lanczos->steps++;
    const float *vector = lanczos->basis + step * lanczos->stride;
    float *image = lanczos->image;

    memset(image, 0, lanczos->stride * sizeof *image);
    for (size_t row = 0; row < triangle->rows; row += LANCZOS_ABREAST) {
        lanczos->kernels->add_image(triangle->starts[row], row_length(triangle, row), vector, 1,
                                    image);
        TRY(row % ROWS_PER_CHECK == 0 ? task_check(task) : STATUS_OK);
    }
    lanczos->diagonal[step] = dot(image, vector, lanczos->stride);
    if (lanczos->steps == triangle->columns) {
        return STATUS_OK;
    }

    const float *before = step > 0 ? vector - lanczos->stride : vector;
    const float along = (float)lanczos->diagonal[step];
    const float along_before = step > 0 ? (float)lanczos->beside[step - 1] : 0;
#pragma omp simd
    for (size_t index = 0; index < lanczos->stride; index++) {
        image[index] -= along * vector[index] + along_before * before[index];
    }
    const double length = orthogonalise(lanczos);
    if (length > rounding * lanczos->diagonal[0]) {
        lanczos->beside[step] = length;
        extend_basis(lanczos, length);
    } else {
        extend_basis_at_random(lanczos);
    }
    return STATUS_OK;
}

/* The estimates only rise as steps are added, so they are settled once they stop. */
static Status look(const Lanczos *lanczos, size_t wanted, double *eigenvalues, bool *settled,
                   Error *error) {
    SCRATCH(scratch);
    double *values = ARENA_COPY(scratch, double, lanczos->diagonal, lanczos->steps);
    double *beside = ARENA_COPY(scratch, double, lanczos->beside, lanczos->steps);
    TRY(arena_check(scratch, error));
    TRY(algebra_tridiagonal_values(values, beside, lanczos->steps, error));

    double rise = 0;
    for (size_t index = 0; index < wanted; index++) {
        const double value = fmax(values[lanczos->steps - 1 - index], 0);
        rise = fmax(rise, value - eigenvalues[index]);
        eigenvalues[index] = value;
    }
    *settled = rise <= tolerance * eigenvalues[0] || lanczos->steps == lanczos->triangle->columns;
    return STATUS_OK;
}

Status lanczos_eigenvalues(const Triangle *triangle, size_t wanted, Random *random,
                           double *eigenvalues, Task *task) {
    const size_t size = triangle->columns;
    const size_t stride = padded(size);
    SCRATCH(scratch);
    Lanczos lanczos = {
        .kernels = KERNEL_CHOOSE(lanczos_kernels),
        .triangle = triangle,
        .random = random,
        .stride = stride,
        .basis = arena_allocate(scratch, stride, stride * sizeof(float)),
        .image = ARENA_ARRAY(scratch, float, stride),
        .spare = ARENA_ARRAY(scratch, float, stride),
        .diagonal = ARENA_ARRAY(scratch, double, size),
        .beside = ARENA_ARRAY(scratch, double, size),
    };
    TRY(arena_check(scratch, &task->error));
    memset(eigenvalues, 0, wanted * sizeof *eigenvalues);
    extend_basis_at_random(&lanczos);

    /* About what it takes to tell apart the crowded leading eigenvalues of noise. */
    size_t goal = (size_t)(2 * real_cbrt((double)wanted * (double)wanted * (double)size));
    for (bool settled = false; !settled; goal += size_max(goal / 12, LEAST_STEPS_PER_LOOK)) {
        while (lanczos.steps < size_min(goal, size)) {
            TRY(take_step(&lanczos, task));
        }
        TRY(look(&lanczos, wanted, eigenvalues, &settled, &task->error));
    }
    return STATUS_OK;
}
