#include "ties.h"

#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    CONJUGATE_STEPS = 5,
    MOST_HALVINGS = 20,
};

/* Each Matrix has a row for each component, which holds a square matrix. */
typedef struct Scoring {
    const Mixture *mixture;
    Matrix observed; /* the components' own covariances */
    Matrix present;
    Matrix precisions; /* their inverses */
    Matrix move;
    Matrix residual;
    Matrix direction;
    Matrix image;
    Matrix spare; /* one square matrix */
} Scoring;

void ties_pool(const Mixture *mixture, GmmShape shape, const Matrix *matrices) {
    const size_t diagonal = gmm_has_correlations(shape) ? mixture->columns + 1 : 1;
    for (size_t cell = 0; cell < matrices->columns; cell++) {
        if (!(cell % diagonal == 0 ? gmm_ties_variances(shape) : gmm_ties_covariances(shape))) {
            continue;
        }
        double pooled = 0;
        for (size_t component = 0; component < mixture->components; component++) {
            pooled += mixture->weights[component] * matrix_row(matrices, component)[cell];
        }
        for (size_t component = 0; component < mixture->components; component++) {
            matrix_row(matrices, component)[cell] = pooled;
        }
    }
}

static Matrix square_of(const Scoring *scoring, const Matrix *matrices, size_t component) {
    return (Matrix){scoring->spare.rows, scoring->spare.rows, matrix_row(matrices, component)};
}

static size_t cells_of(const Matrix *matrices) {
    return matrices->rows * matrices->columns;
}

static void copy(const Matrix *to, const Matrix *from) {
    memcpy(to->values, from->values, cells_of(from) * sizeof(double));
}

/* In this inner product, pooling is an orthogonal projection. */
static double inner(const Scoring *scoring, const Matrix *first, const Matrix *second) {
    double sum = 0;
    for (size_t component = 0; component < first->rows; component++) {
        sum += scoring->mixture->weights[component] * algebra_dot(matrix_row(first, component),
                                                                  matrix_row(second, component),
                                                                  first->columns);
    }
    return sum;
}

/* Sets the precisions. The deviance, ln det + trace(precision * observed), is infinite unless all
 * the matrices are positive definite. */
static Status find_deviance(const Scoring *scoring, const Matrix *covariances, double *deviance,
                            Task *task) {
    const Matrix *lower = &scoring->spare;
    *deviance = 0;
    for (size_t component = 0; component < covariances->rows; component++) {
        TRY(task_check(task));
        const Matrix covariance = square_of(scoring, covariances, component);
        const Matrix precision = square_of(scoring, &scoring->precisions, component);
        copy(lower, &covariance);
        if (!algebra_cholesky(lower)) {
            *deviance = (double)INFINITY;
            return STATUS_OK;
        }
        *deviance += scoring->mixture->weights[component] * algebra_cholesky_log_determinant(lower);
        algebra_invert_lower(lower);
        algebra_multiply(lower, ALGEBRA_TRANSPOSED, lower, ALGEBRA_PLAIN, &precision);
    }
    *deviance += inner(scoring, &scoring->precisions, &scoring->observed);
    return STATUS_OK;
}

/* outer * middle * outer for each component, pooled. `product` may be `middle`. */
static Status enclose(const Scoring *scoring, const Matrix *outer, const Matrix *middle,
                      const Matrix *product, Task *task) {
    for (size_t component = 0; component < outer->rows; component++) {
        TRY(task_check(task));
        const Matrix sides = square_of(scoring, outer, component);
        const Matrix inside = square_of(scoring, middle, component);
        const Matrix whole = square_of(scoring, product, component);
        algebra_multiply(&sides, ALGEBRA_PLAIN, &inside, ALGEBRA_PLAIN, &scoring->spare);
        algebra_multiply(&scoring->spare, ALGEBRA_PLAIN, &sides, ALGEBRA_PLAIN, &whole);
        for (size_t line = 0; line < whole.rows; line++) {
            for (size_t column = 0; column < line; column++) {
                matrix_row(&whole, column)[line] = matrix_row(&whole, line)[column];
            }
        }
    }
    ties_pool(scoring->mixture, scoring->mixture->shape, product);
    return STATUS_OK;
}

/* Solves pool(P move P) = pool(P (observed - present) P) for the precisions P, by conjugate
 * gradients. Enclosing by the covariances undoes that nearly, and so preconditions it. */
static Status find_move(const Scoring *scoring, Task *task) {
    const size_t cells = cells_of(&scoring->move);
    const Matrix *residual = &scoring->residual;
    const Matrix *direction = &scoring->direction;
    const Matrix *image = &scoring->image;
    copy(residual, &scoring->observed);
    algebra_add_multiple(residual->values, -1, scoring->present.values, cells);
    TRY(enclose(scoring, &scoring->precisions, residual, residual, task));

    double earlier_size = 1;
    for (size_t step = 0; step < CONJUGATE_STEPS; step++) {
        TRY(enclose(scoring, &scoring->present, residual, image, task));
        const double size = inner(scoring, residual, image);
        algebra_add_multiple(image->values, size / earlier_size, direction->values, cells);
        copy(direction, image);
        earlier_size = size;

        TRY(enclose(scoring, &scoring->precisions, direction, image, task));
        const double length = size / inner(scoring, direction, image);
        if (!isnormal(length)) {
            break;
        }
        algebra_add_multiple(scoring->move.values, length, direction->values, cells);
        algebra_add_multiple(residual->values, -length, image->values, cells);
    }
    return STATUS_OK;
}

static Status take_move(const Scoring *scoring, double deviance, Task *task) {
    const Matrix *covariances = &scoring->mixture->covariances;
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        double reached;
        copy(covariances, &scoring->present);
        algebra_add_multiple(covariances->values, ldexp(1, -halvings), scoring->move.values,
                             cells_of(covariances));
        TRY(find_deviance(scoring, covariances, &reached, task));
        if (reached <= deviance) {
            return STATUS_OK;
        }
    }
    copy(covariances, &scoring->present);
    return STATUS_OK;
}

Status ties_improve(const Mixture *mixture, const Matrix *earlier, Task *task) {
    SCRATCH(scratch);
    const Scoring scoring = {
        .mixture = mixture,
        .observed = matrix_copy(scratch, &mixture->covariances),
        .present = *earlier,
        .precisions = matrix_create(scratch, earlier->rows, earlier->columns),
        .move = matrix_create(scratch, earlier->rows, earlier->columns),
        .residual = matrix_create(scratch, earlier->rows, earlier->columns),
        .direction = matrix_create(scratch, earlier->rows, earlier->columns),
        .image = matrix_create(scratch, earlier->rows, earlier->columns),
        .spare = matrix_create(scratch, mixture->columns, mixture->columns),
    };
    TRY(arena_check(scratch, &task->error));

    double deviance;
    TRY(find_deviance(&scoring, &scoring.present, &deviance, task));
    if (!isfinite(deviance)) {
        ties_pool(mixture, GMM_TIED, &mixture->covariances);
        return STATUS_OK;
    }
    TRY(find_move(&scoring, task));
    return take_move(&scoring, deviance, task);
}
