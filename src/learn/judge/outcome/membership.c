#include "learn/judge/membership.h"

#include "num/algebra.h"

Status membership_measure_errors(Membership *membership, const Matrix *probabilities, Arena *arena,
                                 Error *error) {
    const size_t groups = membership->groups;
    const Matrix errors = matrix_create(arena, groups, groups);
    double *totals = ARENA_ARRAY(arena, double, groups);
    TRY(arena_check(arena, error));

    for (size_t row = 0; row < membership->rows; row++) {
        for (size_t group = 0; membership->labels[row] > 0 && group < groups; group++) {
            const double share =
                membership_weight(membership, row) * matrix_row(probabilities, row)[group];
            matrix_row(&errors, group)[membership->labels[row] - 1] += share;
            totals[group] += share;
        }
    }
    for (size_t cell = 0; cell < groups * groups; cell++) {
        errors.values[cell] /= totals[cell / groups];
    }

    Matrix inverse;
    Error singular;
    if (algebra_inverse(&errors, arena, &inverse, &singular) == STATUS_OK) {
        membership->errors = errors;
        membership->inverse = inverse;
    }
    return arena_check(arena, error);
}
