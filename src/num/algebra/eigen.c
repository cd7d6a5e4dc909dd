/* Householder reflections make a symmetric matrix tridiagonal, and QL steps make that diagonal
 * (Golub and Van Loan, Matrix Computations, section 8.3). Both are recorded and then undone on
 * columns of the identity, so only the wanted vectors cost anything, each comes out the same
 * however many are wanted, and they are orthogonal however close their eigenvalues are. */
#include "num/algebra.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "tridiagonal.h"
#include "unit.h"

#include <math.h>
#include <string.h>

/* A row of the scaled matrix with no more than this needs no reflection, and could underflow. */
static const double least_squares = 0x1p-900;

typedef struct Decomposition {
    const EigenKernels *kernels;
    /* Padded. Once row i is reduced, it holds the normal of its reflection left of the diagonal. */
    Matrix triangle;
    Tridiagonal tridiagonal;
    const QlStep *steps;
    uint32_t *order; /* of the diagonal, from the largest down */
    Matrix vectors;
} Decomposition;

/* Replaces the values by the normal n, of length sqrt(2) or 0, for which I - n n' moves all their
 * length into the last of them. Returns what that one would become. */
static double make_normal(double *values, size_t count) {
    const double last = values[count - 1];
    const double others = algebra_dot(values, values, count - 1);
    if (others <= least_squares) {
        memset(values, 0, count * sizeof *values);
        return last;
    }

    const double length = copysign(sqrt(others + last * last), last);
    const double scale = 1 / sqrt(length * (length + last));
    values[count - 1] += length;
    for (size_t index = 0; index < count; index++) {
        values[index] *= scale;
    }
    return -length;
}

/* Takes the `last` reflection off a row, ahead of the pass that does so for those above it. */
static void finish_row(double *values, size_t row, const Reflection *last) {
    algebra_add_multiple(values, -last->normal[row], last->image, row + 1);
    algebra_add_multiple(values, -last->image[row], last->normal, row + 1);
    last->normal[row] = 0;
    last->image[row] = 0;
}

static Status reduce_to_tridiagonal(const Decomposition *work, Task *task) {
    const size_t padded = work->triangle.columns;
    SCRATCH(scratch);
    const Matrix room = matrix_create(scratch, 4, padded);
    TRY(arena_check(scratch, &task->error));
    Reflection last = {matrix_row(&room, 0), matrix_row(&room, 1)};
    Reflection next = {matrix_row(&room, 2), matrix_row(&room, 3)};

    for (size_t row = work->tridiagonal.size - 1; row > 0; row--) {
        double *values = matrix_row(&work->triangle, row);
        finish_row(values, row, &last);
        work->tridiagonal.diagonal[row] = values[row];
        work->tridiagonal.beside[row - 1] = make_normal(values, row);

        memcpy(next.normal, values, row * sizeof *values);
        memset(next.normal + row, 0, (padded - row) * sizeof *values);
        memset(next.image, 0, padded * sizeof *values);
        work->kernels->reflect_matrix(&work->triangle, row, &last, &next);
        next.image[row] = 0;
        algebra_add_multiple(next.image, -algebra_dot(next.normal, next.image, row) / 2,
                             next.normal, row);

        const Reflection spent = last;
        last = next;
        next = spent;
        TRY(task_check(task));
    }
    /* One value alone is never reflected, so nothing is left to take off. */
    work->tridiagonal.diagonal[0] = work->triangle.values[0];
    return STATUS_OK;
}

static Status find_panel(void *context, size_t begin, size_t end, Task *task) {
    const Decomposition *work = context;
    const size_t size = work->tridiagonal.size;
    SCRATCH(scratch);
    const Matrix panel = matrix_create(scratch, size, EIGEN_PANEL_WIDTH);
    TRY(arena_check(scratch, &task->error));
    for (size_t vector = begin; vector < end; vector++) {
        matrix_row(&panel, work->order[vector])[vector - begin] = 1;
    }

    for (const QlStep *step = work->steps; step != NULL; step = step->earlier) {
        work->kernels->rotate_panel(matrix_row(&panel, step->first), step->rotations, step->count);
        TRY(task_check(task));
    }
    for (size_t row = 2; row < size; row++) {
        work->kernels->reflect_panel(panel.values, matrix_row(&work->triangle, row), row);
        TRY(task_check(task));
    }

    for (size_t vector = begin; vector < end; vector++) {
        for (size_t row = 0; row < size; row++) {
            matrix_row(&work->vectors, vector)[row] = matrix_row(&panel, row)[vector - begin];
        }
    }
    return STATUS_OK;
}

/* Both halves of a diagonal square come from the lower triangle, so that they agree exactly. */
static void copy_scaled(const Matrix *symmetric, double scale, const Matrix *triangle) {
    for (size_t row = 0; row < symmetric->rows; row++) {
        const double *values = matrix_row(symmetric, row);
        for (size_t column = 0; column <= row; column++) {
            matrix_row(triangle, row)[column] = values[column] * scale;
        }
        for (size_t column = row / EIGEN_SPAN * EIGEN_SPAN; column < row; column++) {
            matrix_row(triangle, column)[row] = values[column] * scale;
        }
    }
}

/* Fills the order, and `values` from the largest down. */
static Status find_values(Decomposition *work, double unit, Arena *arena, double *values,
                          Task *task) {
    const Tridiagonal *matrix = &work->tridiagonal;
    TRY(tridiagonal_diagonalise(matrix, arena, work->vectors.rows > 0 ? &work->steps : NULL, task));
    TRY(sort_order_falling(matrix->diagonal, matrix->size, work->order, &task->error));
    for (size_t rank = 0; rank < matrix->size; rank++) {
        values[rank] = matrix->diagonal[work->order[rank]] * unit + 0.0;
    }
    return STATUS_OK;
}

Status algebra_eigen(const Matrix *symmetric, size_t vectors, Arena *arena, Eigen *eigen,
                     Task *task) {
    const size_t size = symmetric->rows;
    const size_t padded = size_blocks(size, EIGEN_SPAN) * EIGEN_SPAN;
    double unit;
    TRY(unit_find(symmetric->values, size * size, &unit, &task->error));

    SCRATCH(scratch);
    eigen->values = ARENA_ARRAY(arena, double, size);
    eigen->vectors = matrix_create(arena, size_min(vectors, size), size);
    Decomposition work = {
        .kernels = KERNEL_CHOOSE(eigen_kernels),
        .triangle = matrix_create(scratch, padded, padded),
        .tridiagonal = {size, ARENA_ARRAY(scratch, double, size),
                        ARENA_ARRAY(scratch, double, size)},
        .order = ARENA_ARRAY(scratch, uint32_t, size),
        .vectors = eigen->vectors,
    };
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    if (size == 0) {
        return STATUS_OK;
    }

    copy_scaled(symmetric, 1 / unit, &work.triangle);
    TRY(reduce_to_tridiagonal(&work, task));
    TRY(find_values(&work, unit, scratch, eigen->values, task));
    return parallel_blocks(task, work.vectors.rows, EIGEN_PANEL_WIDTH, find_panel, &work);
}

Status algebra_tridiagonal_values(double *diagonal, double *beside, size_t size, Error *error) {
    SCRATCH(scratch);
    double *falling = ARENA_ARRAY(scratch, double, size);
    Decomposition work = {.tridiagonal.size = size, .order = ARENA_ARRAY(scratch, uint32_t, size)};
    work.tridiagonal.diagonal = diagonal;
    work.tridiagonal.beside = beside;
    TRY(arena_check(scratch, error));

    Task task = task_start(1, NULL);
    const Status status = find_values(&work, 1, scratch, falling, &task);
    *error = task.error;
    for (size_t rank = 0; rank < size; rank++) {
        diagonal[rank] = falling[size - 1 - rank];
    }
    return status;
}
