#include "normal.h"

#include "base/elementary.h"
#include "base/parallel.h"
#include "num/algebra.h"
#include "num/correlation.h"

#include <math.h>

enum {
    ROWS_PER_BLOCK = 128,
};

/* An item that others determine has a pivot of 0 but for rounding. */
static const double least_pivot = 1e-6;

typedef struct Measuring {
    const Normal *normal;
    const Matrix *rows;
    const double *log_variances;
    Distance *distances;
} Measuring;

/* Room for a row's missing cells. */
typedef struct MissingCells {
    size_t count;
    uint32_t *columns;
    double *precision;
    double *pulls; /* twice over */
} MissingCells;

Status normal_estimate(const Sample *sample, Arena *arena, Normal *normal, Task *task) {
    *normal = (Normal){0};
    TRY(scaling_fit(sample, SCALE_Z, arena, &normal->scaling, task));
    TRY(correlation_pairwise(sample, CORRELATION_PEARSON, arena, &normal->correlations, task));
    const size_t count = sample->matrix.columns;
    for (size_t cell = 0; cell < count * count; cell++) {
        double *value = normal->correlations.values + cell;
        *value = cell % (count + 1) == 0 ? 1 : isnan(*value) ? 0 : *value;
    }
    return STATUS_OK;
}

Status normal_invert(Normal *normal, double shrinkage, Arena *arena, Task *task) {
    const size_t count = normal->correlations.rows;
    SCRATCH(scratch);
    const Matrix lower = matrix_copy(scratch, &normal->correlations);
    TRY(arena_check(scratch, &task->error));
    for (size_t cell = 0; cell < count * count; cell++) {
        lower.values[cell] *= cell % (count + 1) == 0 ? 1 : 1 - shrinkage;
    }

    normal->shrinkage = shrinkage;
    normal->precision = (Matrix){0};
    bool is_definite = algebra_cholesky(&lower);
    for (size_t row = 0; row < count; row++) {
        is_definite &= matrix_row(&lower, row)[row] > least_pivot;
    }
    if (!is_definite) {
        return STATUS_OK;
    }
    normal->log_determinant = algebra_cholesky_log_determinant(&lower);
    algebra_invert_lower(&lower);
    return algebra_gram(&lower, NULL, arena, &normal->precision, task);
}

/* With zeros for the missing cells M, the others have the precision K - K[,M] K[M,M]^-1 K[M,].
 * `pulls` is K times the row. */
static void allow_for_missing(const Matrix *precision, const MissingCells *missing,
                              const double *pulls, Distance *distance) {
    const size_t count = missing->count;
    const Matrix part = {count, count, missing->precision};
    const Matrix solved = {1, count, missing->pulls + count};
    for (size_t row = 0; row < count; row++) {
        missing->pulls[row] = solved.values[row] = pulls[missing->columns[row]];
        for (size_t column = 0; column < count; column++) {
            matrix_row(&part, row)[column] =
                matrix_row(precision, missing->columns[row])[missing->columns[column]];
        }
    }
    if (!algebra_cholesky(&part)) {
        distance->squared = (double)NAN;
        return;
    }
    algebra_cholesky_solve(&part, &solved);
    distance->squared =
        fmax(distance->squared - algebra_dot(missing->pulls, solved.values, count), 0);
    distance->log_determinant += algebra_cholesky_log_determinant(&part);
}

static Status measure_block(void *context, size_t begin, size_t end, Task *task) {
    const Measuring *job = context;
    const Normal *normal = job->normal;
    const size_t count = job->rows->columns;
    SCRATCH(scratch);
    const Matrix rows = {end - begin, count, matrix_row(job->rows, begin)};
    const Matrix scores = matrix_create(scratch, rows.rows, count);
    const Matrix pulls = matrix_create(scratch, rows.rows, count);
    MissingCells missing = {0, ARENA_ARRAY(scratch, uint32_t, count),
                            ARENA_ARRAY(scratch, double, count *count),
                            ARENA_ARRAY(scratch, double, 2 * count)};
    TRY(arena_check(scratch, &task->error));

    TRY(scaling_apply(&normal->scaling, &rows, &scores, task));
    for (size_t cell = 0; cell < rows.rows * count; cell++) {
        scores.values[cell] = isnan(scores.values[cell]) ? 0 : scores.values[cell];
    }
    algebra_multiply(&scores, ALGEBRA_PLAIN, &normal->precision, ALGEBRA_PLAIN, &pulls);

    for (size_t row = 0; row < rows.rows; row++) {
        Distance *distance = job->distances + begin + row;
        distance->squared = algebra_dot(matrix_row(&scores, row), matrix_row(&pulls, row), count);
        distance->log_determinant = normal->log_determinant;
        missing.count = 0;
        for (size_t column = 0; column < count; column++) {
            const bool is_missing = isnan(matrix_row(&rows, row)[column]);
            missing.columns[missing.count] = (uint32_t)column;
            missing.count += is_missing;
            distance->log_determinant += is_missing ? 0 : job->log_variances[column];
        }
        distance->cells = count - missing.count;
        if (missing.count > 0) {
            allow_for_missing(&normal->precision, &missing, matrix_row(&pulls, row), distance);
            TRY(task_check(task));
        }
    }
    return STATUS_OK;
}

Status normal_measure(const Normal *normal, const Matrix *rows, Distance *distances, Task *task) {
    SCRATCH(scratch);
    double *log_variances = ARENA_ARRAY(scratch, double, rows->columns);
    TRY(arena_check(scratch, &task->error));
    for (size_t column = 0; column < rows->columns; column++) {
        log_variances[column] = 2 * real_log(normal->scaling.divisors[column]);
    }
    return parallel_blocks(task, rows->rows, ROWS_PER_BLOCK, measure_block,
                           &(Measuring){normal, rows, log_variances, distances});
}
