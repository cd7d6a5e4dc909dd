/* The rows that the test reads: all of them jittered, a pair's own, and which of them face each
 * other. Where third clusters push in between two, as the cells of a honeycomb do, the two alone
 * have a waist that the data lack. */
#include "base/macros.h"
#include "learn/judge/draw.h"
#include "learn/reduce/pca.h"
#include "num/algebra.h"
#include "num/distinct.h"
#include "num/metric.h"
#include "parts.h"

#include <string.h>

enum {
    /* Every pair finds its own leading components, so those of a wider table are found once. */
    MOST_COLUMNS = 100,
};

Status gap_drop_copies(Solution *solution, Discreteness *discreteness, Arena *arena,
                       const uint32_t **of_row, Task *task) {
    const Matrix *matrix = &solution->features.matrix;
    Distinct distinct = {*matrix};
    *of_row = NULL;
    if (discreteness->is_fine) {
        TRY(distinct_find(matrix, arena, &distinct, task));
    }
    const size_t count = distinct.matrix.rows;
    if (count == matrix->rows) {
        return STATUS_OK;
    }

    uint32_t *firsts = ARENA_ARRAY(arena, uint32_t, count);
    TRY(arena_check(arena, &task->error));
    for (size_t index = 0; index < count; index++) {
        firsts[index] = distinct_first(&distinct, index);
    }
    *of_row = distinct.of_row;
    solution->features = sample_take_rows(arena, &solution->features, firsts, count);
    if (solution->labels != NULL) {
        solution->labels = draw_labels(arena, solution->labels, firsts, count);
    }
    TRY(arena_check(arena, &task->error));
    return discreteness_measure(&solution->features, arena, discreteness, task);
}

Status gap_place_rows(const Procedure *procedure, const Sample *features,
                      const Discreteness *discreteness, Arena *arena, Matrix *rows, Task *task) {
    Sample jittered = *features;
    TRY(discreteness_jitter(discreteness, &features->matrix, 0, arena, &jittered.matrix, task));
    Matrix reduced;
    TRY(procedure_reduce(procedure, &jittered, 0, arena, &reduced, task));
    *rows = reduced;
    if (reduced.columns <= MOST_COLUMNS) {
        return STATUS_OK;
    }
    return pca_scores(&reduced, size_min(MOST_COLUMNS, reduced.rows), arena, rows, NULL, task);
}

/* Whether a row, slid along the line between the pair's means to halfway, is still nearer to those
 * than to any other mean. `slid` is spare. */
static bool faces_the_other(const Centres *centres, const GapPair *pair, const double *line,
                            const double *row, double *slid) {
    const size_t columns = centres->means.columns;
    const double *first = matrix_row(&centres->means, pair->first);
    const double along = algebra_dot(row, line, columns) - algebra_dot(first, line, columns);
    memcpy(slid, row, columns * sizeof *slid);
    algebra_add_multiple(slid, 0.5 - along / algebra_dot(line, line, columns), line, columns);

    const double own = metric_squared_distance(slid, first, columns);
    for (size_t third = 1; third < centres->means.rows; third++) {
        if (third != pair->first && third != pair->second && centres->sizes[third] > 0 &&
            metric_squared_distance(slid, matrix_row(&centres->means, third), columns) < own) {
            return false;
        }
    }
    return true;
}

GapRows gap_rows_of(Arena *arena, const int32_t *labels, size_t rows, const GapPair *pair) {
    uint32_t *chosen = ARENA_ARRAY(arena, uint32_t, rows + 1);
    GapRows both = {.rows = chosen};

    for (size_t side = 0; chosen != NULL && side < 2; side++) {
        const int32_t label = (int32_t)(side == 0 ? pair->first : pair->second);
        both.first_count = both.count;
        for (uint32_t row = 0; row < rows; row++) {
            chosen[both.count] = row;
            both.count += labels[row] == label;
        }
    }
    return both;
}

GapRows gap_rows_facing(Arena *arena, const Matrix *space, const Centres *centres,
                        const GapPair *pair, const GapRows *both) {
    uint32_t *chosen = ARENA_ARRAY(arena, uint32_t, both->count);
    double *line =
        ARENA_COPY(arena, double, matrix_row(&centres->means, pair->second), space->columns);
    double *slid = ARENA_ARRAY(arena, double, space->columns);
    GapRows facing = {.rows = chosen};
    if (chosen == NULL || line == NULL || slid == NULL) {
        return facing;
    }

    algebra_add_multiple(line, -1, matrix_row(&centres->means, pair->first), space->columns);
    for (size_t index = 0; index < both->count; index++) {
        if (faces_the_other(centres, pair, line, matrix_row(space, both->rows[index]), slid)) {
            chosen[facing.count++] = both->rows[index];
            facing.first_count += index < both->first_count;
        }
    }
    return facing;
}
