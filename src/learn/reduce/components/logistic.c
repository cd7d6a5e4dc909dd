#include "logistic.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 200,
    STEPS_PER_CURVATURE = 4, /* at most */
    /* So many factors of up to 2 have a product that a double holds. */
    BLOCK_ROWS = 512,
};

/* Shares of the loss, for the fall that a step promises: the search ends below the first, and below
 * the second the curvature has hardly changed. */
static const double tolerance = 1e-12;
static const double slight = 1e-3;

typedef struct Problem {
    const Matrix *predictors;
    const double *classes;
    size_t size; /* the intercept and the slopes */
    double *gradient;
    Matrix curvature;
    bool finds_curvature;

    /* For a block of rows. */
    double *odds;
    double *misses;
    double *roots; /* of the variances */
    double *weighted;
    Matrix products;
} Problem;

double logistic_chance(const double *row, size_t count, const double *coefficients) {
    return 1 / (1 + real_exp(-coefficients[0] - algebra_dot(row, coefficients + 1, count)));
}

static const double *predictor(const Problem *problem, size_t slope, size_t begin) {
    return matrix_row(problem->predictors, slope - 1) + begin;
}

/* Adds a block's rows to the gradient, and returns their loss. */
static double add_gradient(const Problem *problem, size_t begin, size_t rows,
                           const double *coefficients) {
    for (size_t row = 0; row < rows; row++) {
        problem->odds[row] = coefficients[0];
    }
    for (size_t slope = 1; slope < problem->size; slope++) {
        algebra_add_multiple(problem->odds, coefficients[slope], predictor(problem, slope, begin),
                             rows);
    }

    double loss = 0;
    double product = 1;
    for (size_t row = 0; row < rows; row++) {
        const double odds = problem->odds[row];
        const double ahead = odds > 0;
        const double lesser = real_exp(-fabs(odds));
        const double class = problem->classes[begin + row];
        problem->misses[row] = ahead - class - copysign(lesser / (1 + lesser), ahead - 0.5);
        problem->roots[row] = sqrt(lesser) / (1 + lesser);
        problem->gradient[0] += problem->misses[row];
        product *= 1 + lesser;
        loss += odds * (ahead - class);
    }

    for (size_t slope = 1; slope < problem->size; slope++) {
        problem->gradient[slope] +=
            algebra_dot(problem->misses, predictor(problem, slope, begin), rows);
    }
    return loss + real_log(product);
}

static void add_curvature(const Problem *problem, size_t begin, size_t rows) {
    const size_t size = problem->size;
    const Matrix block = {size, rows, problem->weighted};
    memcpy(block.values, problem->roots, rows * sizeof(double));
    for (size_t slope = 1; slope < size; slope++) {
        const double *values = predictor(problem, slope, begin);
        double *weighted = matrix_row(&block, slope);
#pragma omp simd
        for (size_t row = 0; row < rows; row++) {
            weighted[row] = problem->roots[row] * values[row];
        }
    }
    algebra_multiply(&block, ALGEBRA_PLAIN, &block, ALGEBRA_TRANSPOSED, &problem->products);
    algebra_add_multiple(problem->curvature.values, 1, problem->products.values, size * size);
}

static Status evaluate(const Problem *problem, const double *coefficients, double *loss,
                       Task *task) {
    const size_t size = problem->size;
    memcpy(problem->gradient, coefficients, size * sizeof(double));
    problem->gradient[0] = 0;
    *loss = algebra_dot(problem->gradient, problem->gradient, size) / 2;
    for (size_t cell = 0; problem->finds_curvature && cell < size * size; cell++) {
        problem->curvature.values[cell] = cell > 0 && cell % (size + 1) == 0;
    }

    for (size_t begin = 0; begin < problem->predictors->columns; begin += BLOCK_ROWS) {
        const size_t rows = size_min(BLOCK_ROWS, problem->predictors->columns - begin);
        *loss += add_gradient(problem, begin, rows, coefficients);
        if (problem->finds_curvature) {
            add_curvature(problem, begin, rows);
        }
        TRY(task_check(task));
    }
    return STATUS_OK;
}

Status logistic_fit(const Matrix *predictors, size_t count, const double *classes,
                    double *coefficients, Task *task) {
    const size_t size = count + 1;
    SCRATCH(scratch);
    Problem problem = {
        .predictors = predictors,
        .classes = classes,
        .size = size,
        .gradient = ARENA_ARRAY(scratch, double, size),
        .curvature = matrix_create(scratch, size, size),
        .finds_curvature = true,
        .odds = ARENA_ARRAY(scratch, double, BLOCK_ROWS),
        .misses = ARENA_ARRAY(scratch, double, BLOCK_ROWS),
        .roots = ARENA_ARRAY(scratch, double, BLOCK_ROWS),
        .weighted = matrix_create(scratch, size, BLOCK_ROWS).values,
        .products = matrix_create(scratch, size, size),
    };
    const Matrix step = matrix_create(scratch, 1, size);
    TRY(arena_check(scratch, &task->error));

    double best = INFINITY;
    double length = 1;
    for (size_t iteration = 0; iteration < MOST_STEPS; iteration++) {
        double loss;
        TRY(evaluate(&problem, coefficients, &loss, task));
        if (!(loss <= best && (!problem.finds_curvature || algebra_cholesky(&problem.curvature)))) {
            /* The last step went too far: take half of it back. */
            length /= 2;
            algebra_add_multiple(coefficients, length, step.values, size);
            problem.finds_curvature = true;
            continue;
        }

        best = loss;
        length = 1;
        memcpy(step.values, problem.gradient, size * sizeof(double));
        algebra_cholesky_solve(&problem.curvature, &step);
        algebra_add_multiple(coefficients, -1, step.values, size);
        const double fall = algebra_dot(step.values, problem.gradient, size) / (1 + loss);
        if (fall < tolerance) {
            break;
        }
        problem.finds_curvature = fall > slight || (iteration + 1) % STEPS_PER_CURVATURE == 0;
    }
    return STATUS_OK;
}
