#include "lasso.h"

#include "base/macros.h"
#include "base/random.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    MOST_SWEEPS = 2000,
    MOST_ROUNDS = 2000,
    /* Descent in one fixed order crawls when all features correlate, as symptoms do. */
    ORDERS = 31,
};

static const double least_edge = 1e-10;

static LassoEstimate create_estimate(Arena *arena, size_t count, size_t stride) {
    return (LassoEstimate){1, matrix_create(arena, count, stride),
                           matrix_create(arena, count, stride)};
}

Status lasso_begin(const Matrix *correlations, Arena *arena, LassoSolver *solver, Error *error) {
    const size_t count = correlations->rows;
    /* With rows a multiple of 256 bytes long, a column would crowd into a few sets of the cache. */
    const size_t lines = size_blocks(count, KERNEL_MOST_LANES);
    const size_t stride = (lines + (lines % 4 == 0)) * KERNEL_MOST_LANES;
    *solver = (LassoSolver){
        .kernels = KERNEL_CHOOSE(lasso_kernels),
        .count = count,
        .targets = matrix_create(arena, count, stride),
        .present = create_estimate(arena, count, stride),
        .previous = create_estimate(arena, count, stride),
        .rough_covariances = arena_allocate(arena, count, stride * sizeof(float)),
        .fitted = ARENA_ARRAY(arena, double, stride),
        .moved = ARENA_ARRAY(arena, float, stride),
        .chosen = ARENA_ARRAY(arena, uint32_t, count),
        .orders = ARENA_ARRAY(arena, uint32_t, count * ORDERS),
        .square = matrix_create(arena, count, count),
    };
    TRY(arena_check(arena, error));

    Random random = random_stream(0, 0);
    for (size_t order = 0; order < ORDERS; order++) {
        random_permutation(&random, solver->orders + order * count, count);
    }
    for (size_t row = 0; row < count; row++) {
        memcpy(matrix_row(&solver->targets, row), matrix_row(correlations, row),
               count * sizeof(double));
        matrix_row(&solver->present.covariances, row)[row] = 1;
    }
    return STATUS_OK;
}

/* Regresses one feature on the others, and returns the largest change in its covariances. */
static double update_feature(LassoSolver *solver, size_t feature, double tolerance) {
    const size_t stride = solver->targets.columns;
    double *covariances = solver->present.covariances.values;
    float *rough = solver->rough_covariances;
    const Lasso lasso = {
        .count = solver->count,
        .stride = stride,
        .feature = feature,
        .covariances = covariances,
        .rough_covariances = rough,
        .targets = matrix_row(&solver->targets, feature),
        .penalty = solver->present.penalty,
        .coefficients = matrix_row(&solver->present.coefficients, feature),
        .fitted = solver->fitted,
        .moved = solver->moved,
        .chosen = solver->chosen,
    };
    solver->kernels->refresh(&lasso);
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        const uint32_t *order = solver->orders + solver->rounds++ % ORDERS * solver->count;
        if (solver->kernels->descend(&lasso, order) < tolerance) {
            break;
        }
    }

    double largest = 0;
    lasso.fitted[feature] = 1;
    lasso.moved[feature] = 0;
    for (size_t other = 0; other < lasso.count; other++) {
        const double fitted = lasso.fitted[other] + (double)lasso.moved[other];
        const double change = fabs(fitted - covariances[feature * stride + other]);
        largest = change > largest ? change : largest;
        covariances[feature * stride + other] = covariances[other * stride + feature] = fitted;
        rough[feature * stride + other] = rough[other * stride + feature] = (float)fitted;
    }
    return largest;
}

/* Overwrites the previous estimate with a guess at the next, which carries on along the path for
 * `onward` times the last step. Covariances stay within the penalty of the correlations. With
 * `onward` 0 they only move towards those in step with it, which keeps them positive definite. */
static void guess_next(LassoSolver *solver, double penalty, double onward) {
    const LassoEstimate present = solver->present;
    const LassoEstimate next = solver->previous;
    const double now = (1 + onward) * penalty / present.penalty;
    const double then = onward * penalty / next.penalty;
    const size_t cells = solver->count * solver->targets.columns;

#pragma omp simd
    for (size_t index = 0; index < cells; index++) {
        const double target = solver->targets.values[index];
        const double residual = now * (present.covariances.values[index] - target) -
                                then * (next.covariances.values[index] - target);
        const double capped = residual < penalty ? residual : penalty;
        next.covariances.values[index] = target + (capped > -penalty ? capped : -penalty);

        const double coefficient = present.coefficients.values[index];
        const double ahead = coefficient + onward * (coefficient - next.coefficients.values[index]);
        next.coefficients.values[index] = ahead * coefficient > 0 ? ahead : 0;
    }
}

static bool is_positive_definite(const LassoSolver *solver, const Matrix *covariances) {
    for (size_t row = 0; row < solver->count; row++) {
        memcpy(matrix_row(&solver->square, row), matrix_row(covariances, row),
               solver->count * sizeof(double));
    }
    return algebra_cholesky(&solver->square);
}

static void move_to(LassoSolver *solver, double penalty) {
    const bool has_direction = solver->solved++ >= 2;
    guess_next(solver, penalty, has_direction ? penalty / solver->present.penalty : 0);
    if (has_direction && !is_positive_definite(solver, &solver->previous.covariances)) {
        guess_next(solver, penalty, 0);
    }

    const LassoEstimate next = solver->previous;
    solver->previous = solver->present;
    solver->present = (LassoEstimate){penalty, next.covariances, next.coefficients};
    for (size_t index = 0; index < solver->count * solver->targets.columns; index++) {
        solver->rough_covariances[index] = (float)next.covariances.values[index];
    }
}

Status lasso_solve(LassoSolver *solver, double penalty, double tolerance, Task *task) {
    move_to(solver, penalty);

    /* Early sweeps need not solve their regressions finely. */
    double change = penalty / 100;
    solver->converged = false;
    for (size_t sweep = 0; sweep < MOST_SWEEPS && !solver->converged; sweep++) {
        const double inner_tolerance = fmax(fmin(change / 10, penalty / 1000), tolerance);
        change = 0;
        for (size_t feature = 0; feature < solver->count; feature++) {
            change = fmax(change, update_feature(solver, feature, inner_tolerance));
            TRY(task_check(task));
        }
        solver->converged = change < tolerance;
    }
    return STATUS_OK;
}

size_t lasso_precision(const LassoSolver *solver) {
    const Matrix *precision = &solver->square;
    size_t edges = 0;
    for (size_t row = 0; row < solver->count; row++) {
        const double *coefficients = matrix_row(&solver->present.coefficients, row);
        double *values = matrix_row(precision, row);
        values[row] =
            1 / (1 - algebra_dot(coefficients, matrix_row(&solver->present.covariances, row),
                                 solver->count));

        for (size_t column = 0; column < row; column++) {
            const double forward = -coefficients[column] * values[row];
            const double backward = -matrix_row(&solver->present.coefficients, column)[row] *
                                    matrix_row(precision, column)[column];
            const bool joined = fmin(fabs(forward), fabs(backward)) > least_edge;
            values[column] = joined ? (forward + backward) / 2 : 0;
            matrix_row(precision, column)[row] = values[column];
            edges += joined;
        }
    }
    return edges;
}
