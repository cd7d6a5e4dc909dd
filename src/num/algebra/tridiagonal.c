#include "tridiagonal.h"

#include <float.h>
#include <math.h>

enum {
    MOST_STEPS_PER_VALUE = 30, /* fewer than two are usual */
};

/* Dropping a value this small changes the matrix less than its rounding did. */
static double negligible_size(const Tridiagonal *matrix) {
    double largest = 0;
    for (size_t row = 0; row < matrix->size; row++) {
        const double beside = row + 1 < matrix->size ? fabs(matrix->beside[row]) : 0;
        largest = fmax(largest, fmax(fabs(matrix->diagonal[row]), beside));
    }
    return largest * DBL_EPSILON / 4;
}

/* No shift can tell apart two values that differ by less than their own rounding. */
static bool joins(const Tridiagonal *matrix, size_t row, double negligible) {
    const double rounding =
        DBL_EPSILON * (fabs(matrix->diagonal[row]) + fabs(matrix->diagonal[row + 1]));
    return fabs(matrix->beside[row]) > negligible + rounding;
}

/* The eigenvalue of the two rows from `first` on that is nearer to the first's diagonal. */
static double wilkinson_shift(const Tridiagonal *matrix, size_t first) {
    const double beside = matrix->beside[first];
    const double ratio = (matrix->diagonal[first + 1] - matrix->diagonal[first]) / (2 * beside);
    return matrix->diagonal[first] - beside / (ratio + copysign(sqrt(ratio * ratio + 1), ratio));
}

/* Turns the last two rows of the block as the shift asks, and chases the bulge that this makes up
 * and out of it. `rotations` may be NULL. */
static void take_step(const Tridiagonal *matrix, size_t first, size_t last, Givens *rotations) {
    double *diagonal = matrix->diagonal;
    double *beside = matrix->beside;
    double lead = diagonal[last] - wilkinson_shift(matrix, first);
    double bulge = beside[last - 1];
    double joint = bulge;

    for (size_t row = last; row > first; row--) {
        const double squares = lead * lead + bulge * bulge;
        const double length = sqrt(squares);
        const Givens turn =
            squares >= DBL_MIN ? (Givens){lead / length, bulge / length} : (Givens){1, 0};
        if (row < last) {
            beside[row] = length;
        }

        const double change =
            turn.sine * (diagonal[row - 1] - diagonal[row]) + 2 * turn.cosine * joint;
        diagonal[row] += turn.sine * change;
        diagonal[row - 1] -= turn.sine * change;
        lead = turn.cosine * change - joint;

        const double above = row - 1 > first ? beside[row - 2] : 0;
        bulge = turn.sine * above;
        joint = turn.cosine * above;
        if (rotations != NULL) {
            rotations[row - 1 - first] = turn;
        }
    }
    beside[first] = lead;
}

static Status take_recorded_step(const Tridiagonal *matrix, size_t first, size_t last, Arena *arena,
                                 const QlStep **steps, Error *error) {
    QlStep *step = arena_allocate(arena, 1, sizeof *step + (last - first) * sizeof(Givens));
    TRY(arena_check(arena, error));
    *step = (QlStep){*steps, first, last - first};
    *steps = step;
    take_step(matrix, first, last, step->rotations);
    return STATUS_OK;
}

Status tridiagonal_diagonalise(const Tridiagonal *matrix, Arena *arena, const QlStep **steps,
                               Task *task) {
    const double negligible = negligible_size(matrix);
    size_t steps_left = MOST_STEPS_PER_VALUE * matrix->size;

    for (size_t first = 0; first + 1 < matrix->size;) {
        size_t last = first;
        while (last + 1 < matrix->size && joins(matrix, last, negligible)) {
            last++;
        }

        if (last == first) {
            first++;
            TRY(task_check(task));
        } else if (steps_left-- == 0) {
            return FAIL(&task->error, "A matrix could not be decomposed. Put the features on a "
                                      "common scale with use scale=z.");
        } else if (steps != NULL) {
            TRY(take_recorded_step(matrix, first, last, arena, steps, &task->error));
        } else {
            take_step(matrix, first, last, NULL);
        }
    }
    return STATUS_OK;
}
