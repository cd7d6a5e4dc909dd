/* LAPACK stores by columns, so it sees each of our matrices transposed: our lower triangle is its
 * upper one, and our rows are its columns. */
#include "num/algebra.h"

#include "algebra_turn.h"
#include "base/macros.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
    MOST_PANEL_WIDTH = 32,
    /* Values that one panel of the reduction may read, which bounds the wait for Ctrl-C. */
    PANEL_READS = 64 << 20,
    UNBLOCKED_SIZE = 64,
    VECTORS_PER_BLOCK = 64,
    /* All the vectors cost no more than this share of them found one by one. */
    FEW_VECTORS_SHARE = 8,
};

/* symmetric = Q T Q', with Q kept as Householder reflectors. */
typedef struct Tridiagonal {
    Matrix reflectors;
    double *scales;
    double *diagonal;
    double *beside;
} Tridiagonal;

/* LAPACK routines that lapack.h does not declare; the last argument is the text's length. */
void dlatrd_(const char *triangle, const int *size, const int *width, double *values,
             const int *stride, double *beside, double *scales, double *update,
             const int *update_stride, size_t triangle_length);
void xerbla_(const char *name, const int *argument, size_t name_length);
void LAPACKE_xerbla(const char *name, lapack_int info);

/* These two replace the libraries' handlers, which print. The failure still comes back as a code.
 */
void LAPACKE_xerbla(const char *name, lapack_int info) {
    (void)name;
    (void)info;
}

void xerbla_(const char *name, const int *argument, size_t name_length) {
    (void)name;
    (void)argument;
    (void)name_length;
}

static Status check_code(int code, Error *error) {
    if (code == LAPACK_WORK_MEMORY_ERROR) {
        return FAIL(error, "Out of memory while decomposing a matrix. Choose fewer columns.");
    }
    if (code != 0) {
        return FAIL(error, "A matrix could not be decomposed. Put the features on a common scale "
                           "with use scale=z.");
    }
    return STATUS_OK;
}

static Status largest_size(const Matrix *matrix, double *largest, Error *error) {
    *largest = 0;
    for (size_t index = 0; index < matrix->rows * matrix->columns; index++) {
        const double size = fabs(matrix->values[index]);
        if (!isfinite(size)) {
            return FAIL(error, "The values are too large to be squared and summed. Put the "
                               "features on a common scale with use scale=z.");
        }
        *largest = size > *largest ? size : *largest;
    }
    return STATUS_OK;
}

/* What dsytrd does, but a panel at a time, so that it can be cancelled. */
static Status reduce_to_tridiagonal(const Tridiagonal *form, Task *task) {
    const size_t size = form->reflectors.rows;
    const int stride = (int)size;
    const int width = (int)size_min(MOST_PANEL_WIDTH, PANEL_READS / (size * size) + 2);
    SCRATCH(scratch);
    double *update = matrix_create(scratch, (size_t)width, size).values;
    TRY(arena_check(scratch, &task->error));

    TAKE_BLAS_TURN;
    size_t done = 0;
    for (; size - done > UNBLOCKED_SIZE; done += (size_t)width) {
        const int left = (int)(size - done);
        double *panel = matrix_row(&form->reflectors, done) + done;
        dlatrd_("L", &left, &width, panel, &stride, form->beside + done, form->scales + done,
                update, &stride, 1);
        cblas_dsyr2k(CblasColMajor, CblasLower, CblasNoTrans, left - width, width, -1,
                     panel + width, stride, update + width, stride, 1,
                     panel + (size_t)width * (size + 1), stride);
        for (size_t index = done; index < done + (size_t)width; index++) {
            form->diagonal[index] = matrix_row(&form->reflectors, index)[index];
        }
        TRY(task_check(task));
    }

    double *rest = matrix_row(&form->reflectors, done) + done;
    return check_code(LAPACKE_dsytrd(LAPACK_COL_MAJOR, 'L', (int)(size - done), rest, stride,
                                     form->diagonal + done, form->beside + done,
                                     form->scales + done),
                      &task->error);
}

/* The vectors of the tridiagonal matrix's lowest eigenvalues. For some of them LAPACK uses inverse
 * iteration, whose time grows with the square of their number, and for all a faster method. */
static Status solve_tridiagonal(const Tridiagonal *form, const Matrix *vectors, Error *error) {
    const size_t size = vectors->columns;
    const bool all = size > UNBLOCKED_SIZE && vectors->rows * FEW_VECTORS_SHARE > size;
    SCRATCH(scratch);
    const Matrix room = all && vectors->rows < size ? matrix_create(scratch, size, size) : *vectors;
    double *values = ARENA_ARRAY(scratch, double, size);
    int *support = ARENA_ARRAY(scratch, int, 2 * size);
    TRY(arena_check(scratch, error));

    int found = 0;
    TRY(check_code(LAPACKE_dstevr(LAPACK_COL_MAJOR, 'V', 'I', (int)size, form->diagonal,
                                  form->beside, 0, 0, 1, (int)room.rows, 0, &found, values,
                                  room.values, (int)size, support),
                   error));
    memmove(vectors->values, room.values, vectors->rows * size * sizeof(double));
    return check_code(found != (int)room.rows, error);
}

static Status find_vectors(const Tridiagonal *form, const Matrix *vectors, Task *task) {
    const size_t size = vectors->columns;
    TAKE_BLAS_TURN;
    TRY(task_check(task));
    TRY(solve_tridiagonal(form, vectors, &task->error));

    for (size_t begin = 0; begin < vectors->rows; begin += VECTORS_PER_BLOCK) {
        const size_t count = size_min(VECTORS_PER_BLOCK, vectors->rows - begin);
        TRY(task_check(task));
        TRY(check_code(LAPACKE_dormtr(LAPACK_COL_MAJOR, 'L', 'L', 'N', (int)size, (int)count,
                                      form->reflectors.values, (int)size, form->scales,
                                      matrix_row(vectors, begin), (int)size),
                       &task->error));
    }
    return STATUS_OK;
}

Status algebra_tridiagonal_values(double *diagonal, double *beside, size_t size, Error *error) {
    return check_code(LAPACKE_dsterf((int)size, diagonal, beside), error);
}

Status algebra_eigen(const Matrix *symmetric, size_t vectors, Arena *arena, Eigen *eigen,
                     Task *task) {
    const size_t size = symmetric->rows;
    double largest;
    TRY(largest_size(symmetric, &largest, &task->error));

    SCRATCH(scratch);
    const Tridiagonal form = {
        .reflectors = matrix_create(scratch, size, size),
        .scales = ARENA_ARRAY(scratch, double, size),
        .diagonal = ARENA_ARRAY(scratch, double, size),
        .beside = ARENA_ARRAY(scratch, double, size),
    };
    double *spent = ARENA_ARRAY(scratch, double, size);
    eigen->values = ARENA_ARRAY(arena, double, size);
    eigen->vectors = matrix_create(arena, size_min(vectors, size), size);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    if (size == 0) {
        return STATUS_OK;
    }

    /* A power of two brings the values near 1 exactly, and its sign puts the largest first. */
    const double unit = -ldexp(1, largest > 0x1p-1000 ? ilogb(largest) : 0);
    const double per_unit = 1 / unit;
    for (size_t index = 0; index < size * size; index++) {
        form.reflectors.values[index] = symmetric->values[index] * per_unit;
    }
    TRY(reduce_to_tridiagonal(&form, task));

    memcpy(eigen->values, form.diagonal, size * sizeof(double));
    memcpy(spent, form.beside, size * sizeof(double));
    TRY(algebra_tridiagonal_values(eigen->values, spent, size, &task->error));
    for (size_t index = 0; index < size; index++) {
        eigen->values[index] = eigen->values[index] * unit + 0.0;
    }
    return vectors > 0 ? find_vectors(&form, &eigen->vectors, task) : STATUS_OK;
}

Status algebra_svd(const Matrix *matrix, Arena *arena, Svd *svd, Task *task) {
    const size_t shorter = size_min(matrix->rows, matrix->columns);
    double largest;
    TRY(largest_size(matrix, &largest, &task->error));

    SCRATCH(scratch);
    const Matrix spent = matrix_copy(scratch, matrix);
    svd->left = matrix_create(arena, matrix->rows, shorter);
    svd->values = ARENA_ARRAY(arena, double, shorter);
    svd->right = matrix_create(arena, shorter, matrix->columns);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    if (shorter == 0) {
        return STATUS_OK;
    }

    const int columns = (int)matrix->columns;
    TAKE_BLAS_TURN;
    TRY(check_code(LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'S', columns, (int)matrix->rows, spent.values,
                                  columns, svd->values, svd->right.values, columns,
                                  svd->left.values, (int)shorter),
                   &task->error));
    return task_check(task);
}

bool algebra_cholesky(const Matrix *symmetric) {
    const int size = (int)symmetric->rows;
    TAKE_BLAS_TURN;
    if (size > 0 && LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', size, symmetric->values, size)) {
        return false;
    }

    for (size_t row = 0; row < symmetric->rows; row++) {
        double *values = matrix_row(symmetric, row);
        if (!isfinite(values[row])) {
            return false;
        }
        memset(values + row + 1, 0, (symmetric->columns - row - 1) * sizeof *values);
    }
    return true;
}

double algebra_cholesky_log_determinant(const Matrix *lower) {
    double sum = 0;
    for (size_t row = 0; row < lower->rows; row++) {
        sum += log(matrix_row(lower, row)[row]);
    }
    return 2 * sum;
}

void algebra_cholesky_solve(const Matrix *lower, const Matrix *sides) {
    const int size = (int)lower->rows;
    TAKE_BLAS_TURN;
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'U', size, (int)sides->rows, lower->values, size,
                        sides->values, size);
}

void algebra_invert_lower(const Matrix *lower) {
    const int size = (int)lower->rows;
    TAKE_BLAS_TURN;
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', size, lower->values, size);
}

Status algebra_inverse(const Matrix *square, Arena *arena, Matrix *inverse, Error *error) {
    const int size = (int)square->rows;
    SCRATCH(scratch);
    int *pivots = ARENA_ARRAY(scratch, int, square->rows);
    *inverse = matrix_copy(arena, square);
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));
    if (size == 0) {
        return STATUS_OK;
    }

    TAKE_BLAS_TURN;
    if (LAPACKE_dgetrf(LAPACK_COL_MAJOR, size, size, inverse->values, size, pivots) != 0) {
        return FAIL(error, "A matrix has no inverse, because some of its columns repeat the "
                           "others. Ask for fewer components, or leave out redundant features.");
    }
    return check_code(LAPACKE_dgetri(LAPACK_COL_MAJOR, size, inverse->values, size, pivots), error);
}
