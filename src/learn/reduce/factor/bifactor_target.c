/* Rotation to a partly specified target (Reise, Moore and Maydeu-Olivares, 2011): the cells that
 * are free take the pattern's own values, and Procrustes' solution gives the next pattern.
 *
 * Jennrich and Bentler's criterion needs no target, but is as content with a factor that sets one
 * subscale against another as with a factor for each, and on the DASS prefers it. */
#include "criteria.h"

#include "learn/reduce/simple_structure.h"
#include "num/algebra.h"

#include <math.h>

enum {
    MOST_STEPS = 20000,
};

static const double tolerance = 1e-9;

/* Of a feature's oblique loading, what is first taken to be its group's own. */
static const double first_share = 0.5;

/* The general factor starts as the first principal axis, with every group pointing its way. */
static void start_target(const Matrix *loadings, const Matrix *groups, const Matrix *agreements,
                         size_t *homes, const Matrix *target) {
    algebra_multiply(loadings, ALGEBRA_TRANSPOSED, groups, ALGEBRA_PLAIN, agreements);
    for (size_t row = 0; row < target->rows; row++) {
        const size_t group = simple_structure_home(groups, row, false);
        homes[row] = group + 1;
        matrix_row(target, row)[0] = matrix_row(loadings, row)[0];
        matrix_row(target, row)[group + 1] =
            copysign(first_share, agreements->values[group]) * matrix_row(groups, row)[group];
    }
}

/* Gives the largest change. */
static double follow_pattern(const Matrix *pattern, const size_t *homes, const Matrix *target) {
    double change = 0;
    for (size_t row = 0; row < target->rows; row++) {
        const double *values = matrix_row(pattern, row);
        double *wanted = matrix_row(target, row);
        change = fmax(change, fabs(values[0] - wanted[0]));
        change = fmax(change, fabs(values[homes[row]] - wanted[homes[row]]));
        wanted[0] = values[0];
        wanted[homes[row]] = values[homes[row]];
    }
    return change;
}

Status bifactor_target_search(const Matrix *loadings, const Matrix *groups, const Matrix *transform,
                              bool *converged, Task *task) {
    SCRATCH(scratch);
    const Matrix target = matrix_create(scratch, loadings->rows, loadings->columns);
    const Matrix pattern = matrix_create(scratch, loadings->rows, loadings->columns);
    const Matrix agreements = matrix_create(scratch, loadings->columns, groups->columns);
    size_t *homes = ARENA_ARRAY(scratch, size_t, loadings->rows);
    TRY(arena_check(scratch, &task->error));
    start_target(loadings, groups, &agreements, homes, &target);

    *converged = false;
    for (size_t step = 0; step < MOST_STEPS && !*converged; step++) {
        algebra_multiply(loadings, ALGEBRA_TRANSPOSED, &target, ALGEBRA_PLAIN, transform);
        TRY(algebra_nearest_orthogonal(transform, transform, task));
        algebra_multiply(loadings, ALGEBRA_PLAIN, transform, ALGEBRA_PLAIN, &pattern);
        *converged = follow_pattern(&pattern, homes, &target) <= tolerance;
        TRY(task_check(task));
    }
    return STATUS_OK;
}
