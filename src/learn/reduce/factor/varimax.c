/* Two components are turned by Kaiser's exact angle. More are turned all at once, with the
 * iteration and the stopping rule of R's varimax, so that a table of loadings agrees with R's to
 * the last printed digit. That iteration can stall on symmetric loadings; Kaiser's turns of one
 * pair at a time then take over. */
#include "base/elementary.h"
#include "criteria.h"

#include "num/algebra.h"

#include <math.h>

enum {
    MOST_ITERATIONS = 1000,
};

static const double least_gain = 1e-5;
static const double stalled_angle = 0.05;
static const double settled_angle = 1e-9;

/* The gradient of the criterion with respect to the rotated loadings, in their place. */
static void replace_by_gradient(const Matrix *components) {
    const size_t features = components->columns;
    for (size_t row = 0; row < components->rows; row++) {
        double *loadings = matrix_row(components, row);
        const double mean_square = algebra_dot(loadings, loadings, features) / (double)features;
#pragma omp simd
        for (size_t feature = 0; feature < features; feature++) {
            loadings[feature] *= loadings[feature] * loadings[feature] - mean_square;
        }
    }
}

static Status turn_together(const Matrix *loadings, const Matrix *transform,
                            const Matrix *components, Task *task) {
    double previous = 0;
    for (size_t iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        SCRATCH(scratch);
        const Matrix gradient = matrix_create(scratch, transform->rows, transform->columns);
        TRY(arena_check(scratch, &task->error));
        algebra_multiply(transform, ALGEBRA_TRANSPOSED, loadings, ALGEBRA_TRANSPOSED, components);
        replace_by_gradient(components);
        algebra_multiply(loadings, ALGEBRA_TRANSPOSED, components, ALGEBRA_TRANSPOSED, &gradient);

        TRY(algebra_nearest_orthogonal(&gradient, transform, task));

        /* The sum of the gradient's singular values. */
        const double progress =
            algebra_dot(gradient.values, transform->values, gradient.rows * gradient.columns);
        if (progress <= previous * (1 + least_gain)) {
            break;
        }
        previous = progress;
    }
    return STATUS_OK;
}

/* The best turn in the plane of two components; 0 where every turn is as good. */
static double best_angle(const double *first, const double *second, size_t features) {
    double u_sum = 0;
    double v_sum = 0;
    double cosine_part = 0;
    double sine_part = 0;
    double size = 0;
    for (size_t feature = 0; feature < features; feature++) {
        const double x = first[feature];
        const double y = second[feature];
        const double u = x * x - y * y;
        const double v = 2 * x * y;
        u_sum += u;
        v_sum += v;
        cosine_part += u * u - v * v;
        sine_part += 2 * u * v;
        size += u * u + v * v;
    }

    cosine_part -= (u_sum * u_sum - v_sum * v_sum) / (double)features;
    sine_part -= 2 * u_sum * v_sum / (double)features;
    return real_hypot(sine_part, cosine_part) > 1e-10 * size
               ? real_atan2(sine_part, cosine_part) / 4
               : 0;
}

static void turn_rows(const Matrix *matrix, size_t first, size_t second, double angle) {
    const double cosine = real_cos(angle);
    const double sine = real_sin(angle);
    double *xs = matrix_row(matrix, first);
    double *ys = matrix_row(matrix, second);
#pragma omp simd
    for (size_t column = 0; column < matrix->columns; column++) {
        const double x = xs[column];
        xs[column] = cosine * x + sine * ys[column];
        ys[column] = cosine * ys[column] - sine * x;
    }
}

/* Turns every pair whose best angle exceeds `least_angle`. Both matrices have a row for each
 * component. */
static Status turn_pairs(const Matrix *axes, const Matrix *components, double least_angle,
                         bool *turned, Task *task) {
    *turned = false;
    for (size_t first = 0; first < components->rows; first++) {
        for (size_t second = first + 1; second < components->rows; second++) {
            const double angle = best_angle(matrix_row(components, first),
                                            matrix_row(components, second), components->columns);
            if (fabs(angle) > least_angle) {
                turn_rows(components, first, second, angle);
                turn_rows(axes, first, second, angle);
                *turned = true;
            }
        }
        TRY(task_check(task));
    }
    return STATUS_OK;
}

Status varimax_search(const Matrix *loadings, const Matrix *transform, bool *converged,
                      Task *task) {
    const size_t size = loadings->columns;
    SCRATCH(scratch);
    const Matrix components = matrix_create(scratch, size, loadings->rows);
    TRY(arena_check(scratch, &task->error));
    if (size > 2) {
        TRY(turn_together(loadings, transform, &components, task));
    }

    const Matrix axes = matrix_transpose(scratch, transform);
    TRY(arena_check(scratch, &task->error));
    algebra_multiply(&axes, ALGEBRA_PLAIN, loadings, ALGEBRA_TRANSPOSED, &components);

    bool turned = true;
    if (size > 2) {
        TRY(turn_pairs(&axes, &components, stalled_angle, &turned, task));
    }
    for (size_t sweep = 0; turned && sweep < MOST_ITERATIONS; sweep++) {
        TRY(turn_pairs(&axes, &components, settled_angle, &turned, task));
    }
    *converged = !turned;

    for (size_t cell = 0; cell < size * size; cell++) {
        transform->values[cell] = matrix_row(&axes, cell % size)[cell / size];
    }
    return STATUS_OK;
}
