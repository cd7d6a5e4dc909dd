#include "learn/reduce/bifactor.h"

#include "base/elementary.h"
#include "num/algebra.h"

#include <math.h>

/* `sums` holds zeros, and gets the loadings of the scale's sum. */
static BifactorScale measure_scale(const Matrix *loadings, const Matrix *keys, size_t factor,
                                   double *sums) {
    const size_t factors = loadings->columns;
    size_t items = 0;
    double unique = 0;
    double squares = 0;
    for (size_t item = 0; item < loadings->rows; item++) {
        const double *values = matrix_row(loadings, item);
        squares += real_square(values[factor]);
        if (matrix_row(keys, item)[factor] != 0) {
            algebra_add_multiple(sums, matrix_row(keys, item)[0], values, factors);
            unique += 1 - algebra_dot(values, values, factors);
            items++;
        }
    }

    const double explained = algebra_dot(sums, sums, factors);
    const double variance = items > 0 ? explained + unique : (double)NAN;
    return (BifactorScale){
        .items = items,
        .omega = explained / variance,
        .general = real_square(sums[0]) / variance,
        .own = real_square(sums[factor]) / variance,
        .common =
            squares / algebra_dot(loadings->values, loadings->values, loadings->rows * factors),
    };
}

Status bifactor_scales(const Matrix *loadings, const Matrix *keys, BifactorScale *scales,
                       Error *error) {
    SCRATCH(scratch);
    const Matrix sums = matrix_create(scratch, loadings->columns, loadings->columns);
    TRY(arena_check(scratch, error));

    for (size_t factor = 0; factor < loadings->columns; factor++) {
        scales[factor] = measure_scale(loadings, keys, factor, matrix_row(&sums, factor));
    }
    return STATUS_OK;
}
