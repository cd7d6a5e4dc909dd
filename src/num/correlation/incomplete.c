/* Normal data with missing cells: the EM algorithm of Dempster, Laird and Rubin (1977), as in
 * chapter 5 of Schafer (1997).
 *
 * Given the rest of its row, the m missing cells have as their covariance the inverse of their
 * block of the precision matrix. So a pattern of missing cells costs m^3, and each of its rows m *
 * columns.
 */
#include "methods.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "num/algebra.h"
#include "num/covariance.h"

#include <math.h>

enum {
    MOST_STEPS = 2000,
    MOST_BLOCKS = 16,
    FEWEST_BLOCK_ROWS = 512,
    ROWS_PER_CHECK = 64,
    ROWS_AHEAD = 4,
    CACHE_LINE_VALUES = 8,
};

static const double tolerance = 1e-9; /* of any moment of z-scores, between two steps */

/* A feature with less of its variance left than this follows exactly from the others. */
static const double least_residual = 1e-8;

/* The rows, with those that are complete first and those that lack the same cells together. */
typedef struct Patterns {
    uint32_t *rows;
    size_t complete;
} Patterns;

typedef struct Expectation {
    const Sample *sample;
    const uint32_t *rows;
    size_t count;
    size_t block_rows;
    const double *means;
    Matrix precision;

    /* For EM, the completed rows with a 1 appended, times the roots of their weights; and for each
     * block the sum of the covariances that remain. Without them, the cells are filled in place. */
    Matrix completed;
    Matrix residuals;
} Expectation;

typedef struct MissingCells {
    uint32_t *columns;
    Matrix covariance; /* given the other cells; it has a row for each missing one */
    double *factor;    /* room to find that */
    double *deviations;
    double *pulls;
} MissingCells;

static Status find_patterns(const Matrix *matrix, Arena *arena, Patterns *patterns, Task *task) {
    SCRATCH(scratch);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * matrix->rows);
    *patterns = (Patterns){ARENA_ARRAY(arena, uint32_t, 2 * matrix->rows), 0};
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    for (size_t row = 0; row < matrix->rows; row++) {
        for (size_t column = 0; column < matrix->columns; column++) {
            if (isnan(matrix_row(matrix, row)[column])) {
                keys[row] = random_derive(keys[row], column) | 1;
            }
        }
        patterns->rows[row] = (uint32_t)row;
        patterns->complete += keys[row] == 0;
        TRY(row % FEWEST_BLOCK_ROWS == 0 ? task_check(task) : STATUS_OK);
    }
    sort_pairs(keys, patterns->rows, matrix->rows, keys + matrix->rows,
               patterns->rows + matrix->rows);
    return STATUS_OK;
}

/* Spoils `symmetric`. False unless it is positive definite. */
static bool invert(const Matrix *symmetric, const Matrix *inverse) {
    if (!algebra_cholesky(symmetric)) {
        return false;
    }
    algebra_invert_lower(symmetric);
    algebra_multiply(symmetric, ALGEBRA_TRANSPOSED, symmetric, ALGEBRA_PLAIN, inverse);
    return true;
}

/* Finds a row's missing cells and deviations, and their covariance unless the last row missed the
 * same. */
static bool find_missing(const Expectation *expectation, const double *values,
                         MissingCells *missing) {
    const size_t columns = expectation->precision.columns;
    const double *means = expectation->means;
    double *restrict deviations = missing->deviations;
#pragma omp simd
    for (size_t column = 0; column < columns; column++) {
        const double deviation = values[column] - means[column];
        deviations[column] = isnan(deviation) ? 0 : deviation;
    }

    size_t count = 0;
    bool same = true;
    for (size_t column = 0; column < columns; column++) {
        if (isnan(values[column])) {
            same &= missing->columns[count] == column;
            missing->columns[count++] = (uint32_t)column;
        }
    }
    same &= count == missing->covariance.rows;
    missing->covariance.rows = missing->covariance.columns = count;
    if (same || count == 0) {
        return true;
    }

    const Matrix block = {count, count, missing->factor};
    for (size_t first = 0; first < count; first++) {
        const double *precisions = matrix_row(&expectation->precision, missing->columns[first]);
        for (size_t second = 0; second < count; second++) {
            matrix_row(&block, first)[second] = precisions[missing->columns[second]];
        }
    }
    return invert(&block, &missing->covariance);
}

static void regress_missing(const Expectation *expectation, const MissingCells *missing,
                            double *values) {
    const size_t count = missing->covariance.rows;
    for (size_t cell = 0; cell < count; cell++) {
        missing->pulls[cell] =
            algebra_dot(matrix_row(&expectation->precision, missing->columns[cell]),
                        missing->deviations, expectation->precision.columns);
    }
    for (size_t cell = 0; cell < count; cell++) {
        values[missing->columns[cell]] =
            expectation->means[missing->columns[cell]] -
            algebra_dot(matrix_row(&missing->covariance, cell), missing->pulls, count);
    }
}

static void record_row(const Expectation *expectation, const MissingCells *missing, size_t index) {
    const size_t columns = expectation->precision.columns;
    const double weight = sample_weight(expectation->sample, expectation->rows[index]);
    double *completed = matrix_row(&expectation->completed, index);
    memcpy(completed, matrix_row(&expectation->sample->matrix, expectation->rows[index]),
           columns * sizeof *completed);
    regress_missing(expectation, missing, completed);
    completed[columns] = 1;

    const double root = sqrt(weight);
    for (size_t column = 0; weight != 1 && column <= columns; column++) {
        completed[column] *= root;
    }
    double *residuals = matrix_row(&expectation->residuals, index / expectation->block_rows);
    for (size_t first = 0; first < missing->covariance.rows; first++) {
        for (size_t second = 0; second < missing->covariance.rows; second++) {
            residuals[missing->columns[first] * (columns + 1) + missing->columns[second]] +=
                weight * matrix_row(&missing->covariance, first)[second];
        }
    }
}

/* In the order of their patterns, the rows lie all over the table. */
static void prefetch_row(const Expectation *expectation, size_t index) {
    const Matrix *matrix = &expectation->sample->matrix;
    for (size_t column = 0; column < matrix->columns; column += CACHE_LINE_VALUES) {
        __builtin_prefetch(matrix_row(matrix, expectation->rows[index]) + column);
    }
}

static Status expect_block(void *context, size_t begin, size_t end, Task *task) {
    const Expectation *expectation = context;
    const size_t columns = expectation->precision.columns;
    SCRATCH(scratch);
    MissingCells missing = {
        .columns = ARENA_ARRAY(scratch, uint32_t, columns),
        .covariance.values = ARENA_ARRAY(scratch, double, columns *columns),
        .factor = ARENA_ARRAY(scratch, double, columns *columns),
        .deviations = ARENA_ARRAY(scratch, double, columns),
        .pulls = ARENA_ARRAY(scratch, double, columns),
    };
    TRY(arena_check(scratch, &task->error));

    for (size_t index = begin; index < end; index++) {
        double *values = matrix_row(&expectation->sample->matrix, expectation->rows[index]);
        prefetch_row(expectation, size_min(index + ROWS_AHEAD, end - 1));
        if (!find_missing(expectation, values, &missing)) {
            return FAIL(&task->error, "The features depend on each other too closely for missing "
                                      "values to be allowed for. Try use missing=drop.");
        }
        if (expectation->completed.values != NULL) {
            record_row(expectation, &missing, index);
        } else {
            regress_missing(expectation, &missing, values);
        }
        TRY(index % ROWS_PER_CHECK == 0 ? task_check(task) : STATUS_OK);
    }
    return STATUS_OK;
}

static Status expect(Expectation *expectation, Task *task) {
    expectation->block_rows =
        size_max(size_blocks(expectation->count, MOST_BLOCKS), FEWEST_BLOCK_ROWS);
    return parallel_blocks(task, expectation->count, expectation->block_rows, expect_block,
                           expectation);
}

/* The E step: the expected sums of products of the rows, each with a 1 appended. */
static Status expect_products(Expectation *expectation, Arena *arena, Matrix *products,
                              Task *task) {
    const size_t size = expectation->precision.columns + 1;
    SCRATCH(scratch);
    expectation->completed.rows = expectation->count;
    expectation->residuals = matrix_create(
        scratch, size_min(size_blocks(expectation->count, FEWEST_BLOCK_ROWS), MOST_BLOCKS),
        size * size);
    TRY(arena_check(scratch, &task->error));

    TRY(expect(expectation, task));
    TRY(algebra_gram(&expectation->completed, NULL, arena, products, task));
    for (size_t block = 0; block < expectation->residuals.rows; block++) {
        algebra_add_multiple(products->values, 1, matrix_row(&expectation->residuals, block),
                             size * size);
    }
    return STATUS_OK;
}

/* The M step. Gives the largest change. */
static double maximise(const Matrix *products, double *means, const Matrix *covariance) {
    const size_t columns = covariance->columns;
    const double *sums = matrix_row(products, columns);
    double change = 0;
    for (size_t row = 0; row < columns; row++) {
        change = fmax(change, fabs(sums[row] / sums[columns] - means[row]));
        means[row] = sums[row] / sums[columns];
        for (size_t column = 0; column <= row; column++) {
            const double value =
                matrix_row(products, row)[column] / sums[columns] - means[row] * means[column];
            change = fmax(change, fabs(value - matrix_row(covariance, row)[column]));
            matrix_row(covariance, row)[column] = matrix_row(covariance, column)[row] = value;
        }
    }
    return change;
}

/* `correlations` need not be exactly those, but must be near enough to them in size. */
static bool find_precision(const Matrix *correlations, const Matrix *work,
                           const Matrix *precision) {
    memcpy(work->values, correlations->values, work->rows * work->columns * sizeof(double));
    bool regular = invert(work, precision);
    for (size_t column = 0; regular && column < precision->columns; column++) {
        regular = matrix_row(precision, column)[column] * least_residual < 1;
    }
    return regular;
}

Status correlation_maximise_likelihood(const Sample *scores, double *means,
                                       const Matrix *covariance, bool *found, Task *task) {
    const size_t rows = scores->matrix.rows;
    const size_t columns = scores->matrix.columns;
    SCRATCH(scratch);
    Patterns patterns;
    TRY(find_patterns(&scores->matrix, scratch, &patterns, task));
    double *centre = ARENA_ARRAY(scratch, double, columns);
    const Matrix estimate = matrix_create(scratch, columns, columns);
    const Matrix work = matrix_create(scratch, columns, columns);
    Matrix settled = matrix_create(scratch, columns + 1, columns + 1);
    Expectation expectation = {
        .sample = scores,
        .rows = patterns.rows,
        .count = patterns.complete,
        .means = centre,
        .precision = matrix_create(scratch, columns, columns),
        .completed = matrix_create(scratch, size_max(patterns.complete, rows - patterns.complete),
                                   columns + 1),
    };
    TRY(arena_check(scratch, &task->error));
    if (patterns.complete > 0) {
        TRY(expect_products(&expectation, scratch, &settled, task));
    }

    task_stage(task, "allowing for missing values");
    expectation.rows += patterns.complete;
    expectation.count = rows - patterns.complete;
    for (size_t column = 0; column < columns; column++) {
        matrix_row(&estimate, column)[column] = 1;
    }
    *found = false;
    for (size_t step = 0; step < MOST_STEPS && !*found; step++) {
        if (!find_precision(&estimate, &work, &expectation.precision)) {
            return STATUS_OK;
        }
        SCRATCH(of_step);
        Matrix products = settled;
        if (expectation.count > 0) {
            TRY(expect_products(&expectation, of_step, &products, task));
            algebra_add_multiple(products.values, 1, settled.values, (columns + 1) * (columns + 1));
        }
        *found = maximise(&products, centre, &estimate) < tolerance;
    }
    if (*found) {
        memcpy(means, centre, columns * sizeof *means);
        memcpy(covariance->values, estimate.values, columns * columns * sizeof(double));
    }
    return STATUS_OK;
}

/* Pairwise correlations may contradict each other, by as much as their lowest eigenvalue is below
 * 0. A ridge of twice that leaves it as far above. */
static Status find_ridged_precision(const Matrix *covariance, const Matrix *precision, Task *task) {
    const size_t size = covariance->rows;
    SCRATCH(scratch);
    const Matrix correlations = matrix_copy(scratch, covariance);
    const Matrix work = matrix_create(scratch, size, size);
    double *spreads = ARENA_ARRAY(scratch, double, size);
    TRY(arena_check(scratch, &task->error));
    for (size_t row = 0; row < size; row++) {
        const double variance = matrix_row(covariance, row)[row];
        spreads[row] = variance > 0 ? sqrt(variance) : 1;
    }
    for (size_t cell = 0; cell < size * size; cell++) {
        correlations.values[cell] /= spreads[cell / size] * spreads[cell % size];
    }

    if (!find_precision(&correlations, &work, precision)) {
        Eigen eigen;
        TRY(algebra_eigen(&correlations, 0, scratch, &eigen, task));
        for (size_t row = 0; row < size; row++) {
            matrix_row(&correlations, row)[row] +=
                2 * (fabs(eigen.values[size - 1]) + least_residual);
        }
        if (!invert(&correlations, precision)) {
            return FAIL(&task->error, "These covariances cannot fill in missing values. Try use "
                                      "missing=drop.");
        }
    }
    for (size_t cell = 0; cell < size * size; cell++) {
        precision->values[cell] /= spreads[cell / size] * spreads[cell % size];
    }
    return STATUS_OK;
}

Status covariance_fill_missing(const Matrix *covariance, const double *means, const Matrix *matrix,
                               Task *task) {
    SCRATCH(scratch);
    Patterns patterns;
    TRY(find_patterns(matrix, scratch, &patterns, task));
    Expectation expectation = {
        .sample = SAMPLE_OF(*matrix),
        .rows = patterns.rows + patterns.complete,
        .count = matrix->rows - patterns.complete,
        .means = means ?: ARENA_ARRAY(scratch, double, matrix->columns),
        .precision = matrix_create(scratch, matrix->columns, matrix->columns),
    };
    TRY(arena_check(scratch, &task->error));
    TRY(find_ridged_precision(covariance, &expectation.precision, task));
    return expect(&expectation, task);
}
