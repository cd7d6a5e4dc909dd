/* An arc, a wave or a ring is one piece, yet seen along a straight line its rows pile up at both
 * ends, and they really do crowd wherever it turns. So the thinner a winding band is, the emptier a
 * valley in it must be.
 *
 * Widths are taken in the first three components, and a pair with a small share of the rows must
 * be thinner to count as a band. A pair with no row at all for half the way between them is
 * spared. */
#include "base/macros.h"
#include "learn/judge/draw.h"
#include "learn/reduce/pca.h"
#include "num/algebra.h"
#include "num/metric.h"
#include "num/quantile.h"
#include "parts.h"

#include <math.h>

enum {
    DIMENSIONS = 3,
    MOST_ROWS = 1000,
    PROBES = 48,
    FEWEST_NEIGHBOURS = 10,
    /* A neighbourhood of a fifth of the rows reaches across a wide band. One of a sixteenth stays
     * on one turn of a coil, but with few rows in it, it would look thin by chance. */
    WIDE_PARTS = 5,
    NARROW_PARTS = 16,
    FEWEST_NARROW_NEIGHBOURS = 18,
};

/* The principal axes of the rows nearest to `centre`. */
static Status probe(const Matrix *rows, const double *centre, size_t wanted, Arena *arena,
                    Eigen *axes, Task *task) {
    double *squares = ARENA_ARRAY(arena, double, rows->rows);
    double *shuffled = ARENA_ARRAY(arena, double, rows->rows);
    uint32_t *near = ARENA_ARRAY(arena, uint32_t, rows->rows);
    TRY(arena_check(arena, &task->error));

    for (size_t row = 0; row < rows->rows; row++) {
        squares[row] = metric_squared_distance(centre, matrix_row(rows, row), DIMENSIONS);
        shuffled[row] = squares[row];
    }
    const double reach =
        quantile_at(shuffled, rows->rows, (double)size_min(wanted, rows->rows) - 1);
    size_t count = 0;
    for (uint32_t row = 0; row < rows->rows; row++) {
        if (squares[row] <= reach) {
            near[count++] = row;
        }
    }

    const Matrix neighbours = matrix_take_rows(arena, rows, near, count);
    TRY(arena_check(arena, &task->error));
    Matrix covariance;
    TRY(algebra_covariance(&neighbours, NULL, arena, &covariance, task));
    return algebra_eigen(&covariance, 1, arena, axes, task);
}

/* Width is a neighbourhood's variance across over its variance along. Turn is the share of the
 * neighbourhoods' directions that their main one does not account for. */
static Status narrow_to(const Matrix *rows, size_t neighbours, double *thinnest, Task *task) {
    const size_t probes = size_min(PROBES, rows->rows);
    SCRATCH(scratch);
    const Matrix directions = matrix_create(scratch, probes, DIMENSIONS);
    TRY(arena_check(scratch, &task->error));

    double width = 0;
    for (size_t index = 0; index < probes; index++) {
        SCRATCH(own);
        Eigen axes;
        TRY(probe(rows, matrix_row(rows, index * rows->rows / probes), neighbours, own, &axes,
                  task));
        const double *variances = axes.values;
        width +=
            (variances[0] > 0 ? (variances[1] + variances[2]) / variances[0] : 1) / (double)probes;
        algebra_add_multiple(matrix_row(&directions, index), 1, axes.vectors.values, DIMENSIONS);
    }

    Matrix products;
    Eigen spread;
    TRY(algebra_gram(&directions, NULL, scratch, &products, task));
    TRY(algebra_eigen(&products, 0, scratch, &spread, task));
    const double turn = 1 - spread.values[0] / (double)probes;
    if (turn > gap_limits.band_turn) {
        *thinnest = fmin(*thinnest, width);
    }
    return STATUS_OK;
}

Status band_measure(GapSpace *space, Arena *arena, Task *task) {
    TRY(pca_scores(&space->rows, DIMENSIONS, arena, &space->flat, NULL, task));
    SCRATCH(scratch);
    const size_t count = size_min(space->flat.rows, MOST_ROWS);
    Random random = random_stream(0, 0);
    const uint32_t *chosen = draw_split(scratch, &random, space->flat.rows, count);
    TRY(arena_check(scratch, &task->error));
    const Matrix rows = matrix_take_rows(scratch, &space->flat, chosen, count);
    TRY(arena_check(scratch, &task->error));

    space->width = (double)INFINITY;
    if (count / NARROW_PARTS >= FEWEST_NARROW_NEIGHBOURS) {
        TRY(narrow_to(&rows, count / NARROW_PARTS, &space->width, task));
    }
    return narrow_to(&rows, size_max(count / WIDE_PARTS, FEWEST_NEIGHBOURS), &space->width, task);
}
