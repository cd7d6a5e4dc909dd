#include "learn/reduce/rotation.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/random.h"
#include "criteria.h"
#include "learn/reduce/projection.h"
#include "learn/reduce/signs.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    FIXED_STARTS = 2,
    MOST_RANDOM_STARTS = 30,
    RANDOM_BUDGET = 1000000, /* starts, times the features, times the components squared */
};

/* A feature this much shorter than the longest is rounding, and has no direction to normalise. */
static const double negligible_length = 1e-12;

typedef struct Start {
    const Matrix *loadings;
    Criterion criterion;
    Matrix transform;
    bool from_varimax;
    bool converged;
    double value;
} Start;

static Matrix identity(Arena *arena, size_t size) {
    const Matrix matrix = matrix_create(arena, size, size);
    for (size_t index = 0; matrix.values != NULL && index < size; index++) {
        matrix_row(&matrix, index)[index] = 1;
    }
    return matrix;
}

static double row_length(const Matrix *matrix, size_t row) {
    return sqrt(algebra_dot(matrix_row(matrix, row), matrix_row(matrix, row), matrix->columns));
}

/* Brings every row to length 1, or else the longest, which changes no optimum. */
static void normalise_rows(const Matrix *loadings, bool kaiser) {
    double longest = 0;
    for (size_t row = 0; row < loadings->rows; row++) {
        longest = fmax(longest, row_length(loadings, row));
    }

    for (size_t row = 0; row < loadings->rows; row++) {
        const double length = kaiser ? row_length(loadings, row) : longest;
        for (size_t column = 0; column < loadings->columns; column++) {
            double *loading = matrix_row(loadings, row) + column;
            *loading = length > negligible_length * longest ? *loading / length : 0;
        }
    }
}

static Status run_start(void *context, size_t index, Task *task) {
    Start *start = (Start *)context + index;
    if (start->from_varimax) {
        TRY(varimax_search(start->loadings, &start->transform, &start->converged, task));
    }
    return gradient_projection_search(start->loadings, start->criterion, &start->transform,
                                      &start->value, &start->converged, task);
}

/* The criteria have local minima: quartimin with many components, and geomin with any. The
 * search starts from the varimax solution, from no rotation, and from random ones that are the same
 * every time. */
static Status search_from_starts(const Matrix *loadings, Criterion criterion, Arena *arena,
                                 Matrix *transform, bool *converged, Task *task) {
    const size_t size = loadings->columns;
    const size_t affordable = RANDOM_BUDGET / size_max(loadings->rows * size * size, 1);
    const size_t wanted = criterion == criterion_quartimin ? size * (size - 2) : SIZE_MAX;
    const size_t count = FIXED_STARTS + size_min(wanted, size_min(affordable, MOST_RANDOM_STARTS));
    Start starts[FIXED_STARTS + MOST_RANDOM_STARTS];
    for (size_t index = 0; index < count; index++) {
        starts[index] = (Start){loadings, criterion, identity(arena, size), index == 0};
    }
    TRY(arena_check(arena, &task->error));

    for (size_t index = FIXED_STARTS; index < count; index++) {
        const Matrix *turn = &starts[index].transform;
        Random random = random_stream(0, index);
        for (size_t cell = 0; cell < size * size; cell++) {
            turn->values[cell] = random_normal(&random);
        }
        TRY(algebra_nearest_orthogonal(turn, turn, task));
    }
    TRY(parallel_each(task, count, run_start, starts));

    const Start *best = &starts[0];
    for (size_t index = 1; index < count; index++) {
        best = starts[index].value < best->value * (1 - 1e-6) ? &starts[index] : best;
    }
    *transform = best->transform;
    *converged = best->converged;
    return STATUS_OK;
}

/* The group factors start as the oblique ones of a solution with one factor fewer. */
static Status search_bifactor(const Matrix *loadings, const Matrix *transform, bool *converged,
                              Task *task) {
    SCRATCH(scratch);
    const Matrix leading = matrix_create(scratch, loadings->rows, loadings->columns - 1);
    const Matrix groups = matrix_create(scratch, leading.rows, leading.columns);
    TRY(arena_check(scratch, &task->error));
    for (size_t row = 0; row < leading.rows; row++) {
        memcpy(matrix_row(&leading, row), matrix_row(loadings, row),
               leading.columns * sizeof(double));
    }

    Matrix turn;
    Matrix inverse;
    TRY(search_from_starts(&leading, criterion_quartimin, scratch, &turn, converged, task));
    TRY(algebra_inverse(&turn, scratch, &inverse, &task->error));
    algebra_multiply(&leading, ALGEBRA_PLAIN, &inverse, ALGEBRA_TRANSPOSED, &groups);
    return bifactor_target_search(loadings, &groups, transform, converged, task);
}

static Status search(const Matrix *loadings, RotationOptions options, Arena *arena,
                     Matrix *transform, bool *converged, Task *task) {
    const Matrix normalised = matrix_copy(arena, loadings);
    *transform = identity(arena, loadings->columns);
    *converged = true;
    TRY(arena_check(arena, &task->error));
    if (options.kind == ROTATION_NONE || loadings->columns < 2) {
        return STATUS_OK;
    }

    task_stage(task, "rotating");
    if (options.kaiser || options.kind != ROTATION_GEOMIN) { /* whose optimum depends on scale */
        normalise_rows(&normalised, options.kaiser);
    }
    if (options.kind == ROTATION_VARIMAX) {
        return varimax_search(&normalised, transform, converged, task);
    }
    if (options.kind == ROTATION_PROMAX) {
        return promax_search(&normalised, transform, converged, task);
    }
    if (options.kind == ROTATION_BIFACTOR) {
        return search_bifactor(&normalised, transform, converged, task);
    }
    Criterion criterion = options.kind == ROTATION_GEOMIN ? criterion_geomin : criterion_quartimin;
    return search_from_starts(&normalised, criterion, arena, transform, converged, task);
}

static Status apply(const Matrix *loadings, const Matrix *transform, Arena *arena,
                    Rotation *rotation, Error *error) {
    const size_t size = loadings->columns;
    SCRATCH(scratch);
    Matrix inverse;
    TRY(algebra_inverse(transform, scratch, &inverse, error));
    rotation->pattern = matrix_create(arena, loadings->rows, size);
    rotation->structure = matrix_create(arena, loadings->rows, size);
    rotation->correlations = matrix_create(arena, size, size);
    rotation->transform = *transform;
    rotation->squares = ARENA_ARRAY(arena, double, size);
    TRY(arena_check(arena, error));

    algebra_multiply(loadings, ALGEBRA_PLAIN, &inverse, ALGEBRA_TRANSPOSED, &rotation->pattern);
    algebra_multiply(loadings, ALGEBRA_PLAIN, transform, ALGEBRA_PLAIN, &rotation->structure);
    algebra_multiply(transform, ALGEBRA_TRANSPOSED, transform, ALGEBRA_PLAIN,
                     &rotation->correlations);
    for (size_t row = 0; row < loadings->rows; row++) {
        for (size_t column = 0; column < size; column++) {
            rotation->squares[column] += matrix_row(&rotation->pattern, row)[column] *
                                         matrix_row(&rotation->structure, row)[column];
        }
    }
    return STATUS_OK;
}

Status rotation_fit(const Matrix *loadings, RotationOptions options, Arena *arena,
                    Rotation *rotation, Task *task) {
    const size_t size = loadings->columns;
    SCRATCH(scratch);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, size);
    double *signs = ARENA_ARRAY(scratch, double, size);
    Matrix transform;
    Rotation unordered;
    TRY(search(loadings, options, scratch, &transform, &rotation->converged, task));
    TRY(apply(loadings, &transform, scratch, &unordered, &task->error));

    const uint32_t first = options.kind == ROTATION_BIFACTOR ? 1 : 0; /* stays in its place */
    projection_order_by_size(unordered.squares + first, size - first, order + first);
    for (size_t place = 0; place < size; place++) {
        order[place] += place >= first ? first : 0;
        const uint32_t column = order[place];
        const bool flipped = options.flipped != NULL && options.flipped[place];
        signs[column] = signs_of_column(&unordered.pattern, column) * (flipped ? -1 : 1);
    }
    const Matrix arranged = projection_arrange_columns(arena, &transform, order, signs);
    TRY(arena_check(arena, &task->error));
    return apply(loadings, &arranged, arena, rotation, &task->error);
}
