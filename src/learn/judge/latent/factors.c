/* The factor model by Rubin and Thayer's (1982) EM, which costs columns^2 * factors a step and so
 * can be run for many numbers of factors. Densities go through Woodbury's identity, so that a row
 * with missing cells needs only a factors by factors solution of its own. */
#include "base/elementary.h"
#include "base/macros.h"
#include "learn/reduce/extraction.h"
#include "num/algebra.h"
#include "rivals.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 300,
};

static const double LEAST_CHANGE = 1e-4;

/* Student's degrees of freedom, which must be even; 0 stands for the normal distribution. */
static const double tails[] = {0, 40, 20, 10, 6};

typedef struct FactorModel {
    const double *means;
    Matrix loadings; /* columns by factors */
    double *unique;
    Matrix scaled; /* the loadings over the unique variances */
} FactorModel;

/* What a row's density depends on. */
typedef struct Remoteness {
    double distance; /* Mahalanobis, squared */
    double log_determinant;
    size_t cells;
} Remoteness;

/* The Cholesky factor of the factors' precision given the cells that `row` has, or all for NULL. */
static bool factor_precision(const FactorModel *model, const double *row, const Matrix *lower) {
    const size_t factors = lower->rows;
    for (size_t cell = 0; cell < factors * factors; cell++) {
        lower->values[cell] = cell / factors == cell % factors;
    }
    for (size_t column = 0; column < model->loadings.rows; column++) {
        for (size_t factor = 0; factor < factors && (row == NULL || !isnan(row[column]));
             factor++) {
            algebra_add_multiple(matrix_row(lower, factor),
                                 matrix_row(&model->scaled, column)[factor],
                                 matrix_row(&model->loadings, column), factors);
        }
    }
    return algebra_cholesky(lower);
}

static void scale_loadings(const FactorModel *model) {
    for (size_t cell = 0; cell < model->loadings.rows * model->loadings.columns; cell++) {
        model->scaled.values[cell] =
            model->loadings.values[cell] / model->unique[cell / model->loadings.columns];
    }
}

/* Returns the largest relative change in a unique variance. `crossed` is the covariance of the
 * columns with the factors. */
static double set_unique(const FactorModel *model, const Matrix *covariance,
                         const Matrix *crossed) {
    double change = 0;
    for (size_t column = 0; column < covariance->rows; column++) {
        const double common = algebra_dot(matrix_row(&model->loadings, column),
                                          matrix_row(crossed, column), crossed->columns);
        const double unique =
            fmax(matrix_row(covariance, column)[column] - common, EXTRACTION_LEAST_UNIQUE);
        change = fmax(change, fabs(unique - model->unique[column]) / unique);
        model->unique[column] = unique;
    }
    scale_loadings(model);
    return change;
}

/* Probabilistic principal components. */
static Status start(const FactorModel *model, const Matrix *covariance, Task *task) {
    const size_t factors = model->loadings.columns;
    SCRATCH(scratch);
    Eigen eigen;
    TRY(algebra_eigen(covariance, factors, scratch, &eigen, task));
    double rest = 0;
    for (size_t index = factors; index < covariance->rows; index++) {
        rest += eigen.values[index] / (double)(covariance->rows - factors);
    }

    for (size_t factor = 0; factor < factors; factor++) {
        const double length = sqrt(fmax(eigen.values[factor] - rest, 0));
        for (size_t column = 0; column < covariance->rows; column++) {
            matrix_row(&model->loadings, column)[factor] =
                length * matrix_row(&eigen.vectors, factor)[column];
        }
    }
    set_unique(model, covariance, &model->loadings);
    return STATUS_OK;
}

static Status fit(const FactorModel *model, const Matrix *covariance, Task *task) {
    const size_t factors = model->loadings.columns;
    const size_t bytes = covariance->rows * factors * sizeof(double);
    SCRATCH(scratch);
    const Matrix lower = matrix_create(scratch, factors, factors);
    const Matrix uncertainty = matrix_create(scratch, factors, factors);
    const Matrix moments = matrix_create(scratch, factors, factors);
    const Matrix regression = matrix_create(scratch, covariance->rows, factors);
    const Matrix crossed = matrix_create(scratch, covariance->rows, factors);
    TRY(arena_check(scratch, &task->error));
    TRY(start(model, covariance, task));

    for (size_t step = 0; factors > 0 && step < MOST_STEPS; step++) {
        TRY(task_check(task));
        if (!factor_precision(model, NULL, &lower)) {
            break;
        }
        for (size_t cell = 0; cell < factors * factors; cell++) {
            uncertainty.values[cell] = cell / factors == cell % factors;
        }
        algebra_cholesky_solve(&lower, &uncertainty);
        algebra_multiply(&model->scaled, ALGEBRA_PLAIN, &uncertainty, ALGEBRA_PLAIN, &regression);
        algebra_multiply(covariance, ALGEBRA_PLAIN, &regression, ALGEBRA_PLAIN, &crossed);
        algebra_multiply(&regression, ALGEBRA_TRANSPOSED, &crossed, ALGEBRA_PLAIN, &moments);
        algebra_add_multiple(moments.values, 1, uncertainty.values, factors * factors);
        if (!algebra_cholesky(&moments)) {
            break;
        }

        memcpy(model->loadings.values, crossed.values, bytes);
        algebra_cholesky_solve(&moments, &model->loadings);
        if (set_unique(model, covariance, &crossed) < LEAST_CHANGE) {
            break;
        }
    }
    return STATUS_OK;
}

static Status measure_rows(const FactorModel *model, const Matrix *rows, Arena *arena,
                           Remoteness **measured, Task *task) {
    const size_t factors = model->loadings.columns;
    const Matrix lower = matrix_create(arena, factors, factors);
    const Matrix solved = matrix_create(arena, 1, factors);
    double *pulls = ARENA_ARRAY(arena, double, factors);
    double *log_unique = ARENA_ARRAY(arena, double, rows->columns);
    *measured = ARENA_ARRAY(arena, Remoteness, rows->rows);
    TRY(arena_check(arena, &task->error));
    for (size_t column = 0; column < rows->columns; column++) {
        log_unique[column] = real_log(model->unique[column]);
    }

    bool was_complete = false;
    double log_precision = 0;
    for (size_t index = 0; index < rows->rows; index++) {
        TRY(task_check(task));
        const double *row = matrix_row(rows, index);
        Remoteness *remoteness = &(*measured)[index];
        memset(pulls, 0, factors * sizeof *pulls);
        for (size_t column = 0; column < rows->columns; column++) {
            const double deviation = row[column] - model->means[column];
            if (!isnan(deviation)) {
                remoteness->distance += deviation * deviation / model->unique[column];
                remoteness->log_determinant += log_unique[column];
                remoteness->cells++;
                algebra_add_multiple(pulls, deviation, matrix_row(&model->scaled, column), factors);
            }
        }

        const bool is_complete = remoteness->cells == rows->columns;
        if (!(is_complete && was_complete)) {
            log_precision = factor_precision(model, row, &lower)
                                ? algebra_cholesky_log_determinant(&lower)
                                : (double)INFINITY;
        }
        was_complete = is_complete;
        memcpy(solved.values, pulls, factors * sizeof *pulls);
        algebra_cholesky_solve(&lower, &solved);
        remoteness->distance -= algebra_dot(pulls, solved.values, factors);
        remoteness->log_determinant += log_precision;
    }
    return STATUS_OK;
}

/* The logarithm of the density's constant for each number of cells, at a covariance of 1. Student's
 * has Gamma((degrees + cells) / 2) / Gamma(degrees / 2), which is built up two cells at a time. */
static void fill_constants(double degrees, size_t columns, double *constants) {
    constants[0] = 0;
    if (degrees == 0) {
        for (size_t cells = 1; cells <= columns; cells++) {
            constants[cells] = -0.5 * (double)cells * real_log(2 * M_PI);
        }
        return;
    }

    double half_step = sqrt(M_PI) / 2;
    for (size_t whole = 1; 2 * (double)whole < degrees; whole++) {
        half_step *= ((double)whole + 0.5) / (double)whole;
    }
    const double volume = M_PI * (degrees - 2);
    constants[1] = real_log(half_step / sqrt(volume));
    for (size_t cells = 2; cells <= columns; cells++) {
        constants[cells] =
            constants[cells - 2] + real_log((degrees + (double)cells - 2) / 2 / volume);
    }
}

static double log_density(Remoteness remoteness, double degrees, const double *constants) {
    const double fall = degrees == 0 ? remoteness.distance
                                     : (degrees + (double)remoteness.cells) *
                                           real_log1p(remoteness.distance / (degrees - 2));
    return constants[remoteness.cells] - (remoteness.log_determinant + fall) / 2;
}

static double choose_tails(const Sample *training, const Remoteness *rows, double *constants) {
    double best = 0;
    double highest = -(double)INFINITY;
    for (size_t index = 0; index < COUNT_OF(tails); index++) {
        fill_constants(tails[index], training->matrix.columns, constants);
        double total = 0;
        for (size_t row = 0; row < training->matrix.rows; row++) {
            total += sample_weight(training, row) * log_density(rows[row], tails[index], constants);
        }
        if (total < highest) {
            break;
        }
        highest = total;
        best = tails[index];
    }
    return best;
}

Status factors_score(const Sample *training, const Covariance *covariance, size_t factors,
                     const Sample *targets, double *scores, Task *task) {
    const size_t columns = training->matrix.columns;
    SCRATCH(scratch);
    const FactorModel model = {covariance->means, matrix_create(scratch, columns, factors),
                               ARENA_ARRAY(scratch, double, columns),
                               matrix_create(scratch, columns, factors)};
    double *constants = ARENA_ARRAY(scratch, double, columns + 1);
    TRY(arena_check(scratch, &task->error));
    TRY(fit(&model, &covariance->matrix, task));

    Remoteness *rows;
    TRY(measure_rows(&model, &training->matrix, scratch, &rows, task));
    const double degrees = choose_tails(training, rows, constants);

    fill_constants(degrees, columns, constants);
    TRY(measure_rows(&model, &targets->matrix, scratch, &rows, task));
    for (size_t row = 0; row < targets->matrix.rows; row++) {
        scores[row] = log_density(rows[row], degrees, constants);
    }
    return STATUS_OK;
}
