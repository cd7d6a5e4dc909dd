#include "learn/reduce/simple_structure.h"

#include "base/sort.h"

#include <math.h>

/* In single precision, so that loadings which tie stay in their order. */
static double size_of(const Matrix *loadings, size_t feature, size_t factor) {
    return (double)(float)fabs(matrix_row(loadings, feature)[factor]);
}

size_t simple_structure_home(const Matrix *loadings, size_t feature, bool has_general) {
    size_t home = has_general ? 1 : 0;
    for (size_t factor = home + 1; factor < loadings->columns; factor++) {
        home =
            size_of(loadings, feature, factor) > size_of(loadings, feature, home) ? factor : home;
    }
    return home;
}

bool simple_structure_crosses(const Matrix *loadings, size_t feature, size_t factor,
                              bool has_general) {
    return (factor > 0 || !has_general) &&
           fabs(matrix_row(loadings, feature)[factor]) >= SIMPLE_STRUCTURE_SALIENT &&
           factor != simple_structure_home(loadings, feature, has_general);
}

Status simple_structure_order(const Matrix *loadings, bool has_general, uint32_t *order,
                              Error *error) {
    SCRATCH(scratch);
    double *keys = ARENA_ARRAY(scratch, double, loadings->rows);
    TRY(arena_check(scratch, error));

    for (size_t feature = 0; feature < loadings->rows; feature++) {
        const size_t home = simple_structure_home(loadings, feature, has_general);
        keys[feature] = (double)home + 1 / (2 + size_of(loadings, feature, home));
    }
    return sort_order(keys, loadings->rows, order, error);
}
