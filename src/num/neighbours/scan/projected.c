#include "projected.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "num/algebra.h"
#include "num/shortlist.h"
#include "scan.h"

#include <string.h>

enum {
    FEWEST_COLUMNS = 96,
    ROWS_PER_COLUMN = 20, /* with fewer, finding the components costs more than it saves */
    FITTED_ROWS = 4096,
    MOST_COMPONENTS = 256,
    COMPONENT_STEP = 8,
    TRIAL_GROUPS = 2,
    TRIALS_IN_GROUP = PROJECTED_TRIALS / TRIAL_GROUPS,
    POOL_FACTOR = 6, /* of k: further rows seldom come to seem among the nearest */
    BLOCK_ROWS = 256,
};

static const double planned_recall = 0.99;
static const double least_recall = 0.95;
static const double candidate_factors[] = {1.25, 1.5, 2, 3};

/* What the components leave of two rows adds to their squared distance: in full where it is noise,
 * and less where neighbours share it, as pictures do. A higher weight costs unusual rows their
 * neighbours. */
static const double residual_weight = 0.3;

typedef struct Trials {
    const Matrix *rows;
    const Subspace *full; /* with every component that might be used */
    TrialRow *tried;      /* by group */
    size_t k;
    size_t pool;
    size_t steps;
    size_t (*kept)[COUNT_OF(candidate_factors)]; /* by group, then by step */
} Trials;

typedef struct Sketch {
    const Matrix *rows;
    const double *centre;
    const Points *points;
} Sketch;

static size_t count_candidates(size_t k, size_t factor) {
    return (size_t)ceil(candidate_factors[factor] * (double)k);
}

static Status find_components(const Matrix *rows, size_t count, Arena *arena, Subspace *subspace,
                              Task *task) {
    SCRATCH(scratch);
    const Matrix sample = matrix_thin(scratch, rows, FITTED_ROWS);
    subspace->centre = ARENA_ARRAY(arena, double, rows->columns);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    Matrix covariance;
    Eigen eigen;
    TRY(algebra_covariance(&sample, subspace->centre, scratch, &covariance, task));
    TRY(algebra_eigen(&covariance, count, scratch, &eigen, task));
    subspace->weights = matrix_transpose(arena, &eigen.vectors);
    return arena_check(arena, &task->error);
}

/* `members` are a row and then its pool, from the nearest. Counts how many of the first k would be
 * among the candidates, as more and more components are taken. */
static Status try_row(const Trials *trials, const uint32_t *members, size_t group, Task *task) {
    SCRATCH(scratch);
    Matrix scores;
    const Matrix taken = matrix_take_rows(scratch, trials->rows, members, trials->pool + 1);
    double *squares = ARENA_ARRAY(scratch, double, trials->pool + 1);
    TRY(arena_check(scratch, &task->error));
    TRY(algebra_project(&taken, trials->full->centre, &trials->full->weights, scratch, &scores,
                        task));
    for (size_t member = 1; member <= trials->pool; member++) {
        squares[member] =
            residual_weight * metric_squared_distance(matrix_row(&taken, member),
                                                      trials->full->centre, taken.columns);
    }

    for (size_t step = 0; step < trials->steps; step++) {
        const double *own = scores.values + step * COMPONENT_STEP;
        for (size_t member = 1; member <= trials->pool; member++) {
            const double *other = own + member * scores.columns;
            squares[member] += metric_squared_distance(own, other, COMPONENT_STEP) -
                               residual_weight * algebra_dot(other, other, COMPONENT_STEP);
        }
        for (size_t member = 1; member <= trials->k; member++) {
            TRY(task_check(task));
            size_t rank = 0;
            for (size_t other = 1; other <= trials->pool; other++) {
                rank += squares[other] <= squares[member];
            }
            for (size_t factor = 0; factor < COUNT_OF(candidate_factors); factor++) {
                trials->kept[group * trials->steps + step][factor] +=
                    rank <= count_candidates(trials->k, factor);
            }
        }
    }
    return STATUS_OK;
}

/* `members` are the row itself and its k nearest. */
static double measure_farthest(const Trials *trials, size_t row, const uint32_t *members) {
    const Matrix *rows = trials->rows;
    double farthest = 0;
    for (size_t member = 0; member <= trials->k; member++) {
        farthest = fmax(farthest,
                        metric_squared_distance(matrix_row(rows, row),
                                                matrix_row(rows, members[member]), rows->columns));
    }
    return farthest;
}

/* Offers a block of rows to each trial's list, by their squared distance less a constant. */
static Status offer_block(const Matrix *block, const double *centre, const Matrix *queries,
                          Shortlist *lists, size_t first, Task *task) {
    SCRATCH(scratch);
    Matrix products;
    TRY(algebra_project(block, centre, queries, scratch, &products, task));
    for (size_t row = 0; row < block->rows; row++) {
        const double norm = metric_squared_distance(matrix_row(block, row), centre, block->columns);
        for (size_t trial = 0; trial < products.columns; trial++) {
            shortlist_offer(&lists[trial], (uint32_t)(first + row),
                            norm - 2 * matrix_row(&products, row)[trial]);
        }
    }
    return STATUS_OK;
}

static Status try_group(void *context, size_t group, Task *task) {
    const Trials *trials = context;
    const Matrix *rows = trials->rows;
    const double *centre = trials->full->centre;
    TrialRow *tried = trials->tried + group * TRIALS_IN_GROUP;
    SCRATCH(scratch);
    const Matrix queries = matrix_create(scratch, rows->columns, TRIALS_IN_GROUP);
    Shortlist lists[TRIALS_IN_GROUP];
    for (size_t trial = 0; trial < TRIALS_IN_GROUP; trial++) {
        lists[trial] =
            (Shortlist){ARENA_ARRAY(scratch, uint32_t, trials->pool + 1),
                        ARENA_ARRAY(scratch, double, trials->pool + 1), 0, trials->pool + 1};
    }
    TRY(arena_check(scratch, &task->error));

    for (size_t trial = 0; trial < TRIALS_IN_GROUP; trial++) {
        const size_t place = 2 * (trial * TRIAL_GROUPS + group) + 1;
        tried[trial].row = place * rows->rows / ((size_t)2 * PROJECTED_TRIALS);
        const double *row = matrix_row(rows, tried[trial].row);
        for (size_t column = 0; column < rows->columns; column++) {
            matrix_row(&queries, column)[trial] = row[column] - centre[column];
        }
    }
    for (size_t first = 0; first < rows->rows; first += BLOCK_ROWS) {
        const Matrix block = {size_min(BLOCK_ROWS, rows->rows - first), rows->columns,
                              matrix_row(rows, first)};
        TRY(offer_block(&block, centre, &queries, lists, first, task));
    }
    for (size_t trial = 0; trial < TRIALS_IN_GROUP; trial++) {
        tried[trial].surrogate = measure_farthest(trials, tried[trial].row, lists[trial].indices);
        TRY(try_row(trials, lists[trial].indices, group, task));
    }
    return STATUS_OK;
}

static double recall_of(const Trials *trials, size_t step, size_t factor) {
    size_t kept = 0;
    for (size_t group = 0; group < TRIAL_GROUPS; group++) {
        kept += trials->kept[group * trials->steps + step][factor];
    }
    return (double)kept / (double)(trials->k * PROJECTED_TRIALS);
}

/* For each row, in the time that one column of one candidate takes to measure. */
static double cost_of(const Matrix *rows, size_t components, size_t candidates) {
    return 2 * sqrt((double)rows->rows) * (double)components + (double)(rows->columns * candidates);
}

static void choose_cheapest(const Trials *trials, size_t *components, size_t *candidates) {
    double least = cost_of(trials->rows, trials->rows->columns, trials->k);
    *components = 0;
    for (size_t step = 0; step < trials->steps; step++) {
        for (size_t factor = 0; factor < COUNT_OF(candidate_factors); factor++) {
            const size_t count = count_candidates(trials->k, factor);
            const double cost = cost_of(trials->rows, (step + 1) * COMPONENT_STEP, count);
            if (cost < least && recall_of(trials, step, factor) >= planned_recall) {
                least = cost;
                *components = (step + 1) * COMPONENT_STEP;
                *candidates = count;
            }
        }
    }
}

Status projected_plan(const Matrix *rows, size_t k, Arena *arena, Subspace *subspace, Task *task) {
    *subspace = (Subspace){0};
    if (rows->columns < FEWEST_COLUMNS || rows->rows < ROWS_PER_COLUMN * rows->columns ||
        rows->rows <= POOL_FACTOR * k) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    Trials trials = {.rows = rows,
                     .full = subspace,
                     .tried = subspace->tried,
                     .k = k,
                     .pool = POOL_FACTOR * k,
                     .steps = size_min(rows->columns / 2, MOST_COMPONENTS) / COMPONENT_STEP};
    trials.kept = arena_allocate(scratch, TRIAL_GROUPS * trials.steps, sizeof *trials.kept);
    TRY(arena_check(scratch, &task->error));
    TRY(find_components(rows, trials.steps * COMPONENT_STEP, arena, subspace, task));
    TRY(parallel_each(task, TRIAL_GROUPS, try_group, &trials));

    const Matrix all = subspace->weights;
    choose_cheapest(&trials, &subspace->weights.columns, &subspace->candidates);
    for (size_t column = 0; column < all.rows; column++) {
        memmove(matrix_row(&subspace->weights, column), matrix_row(&all, column),
                subspace->weights.columns * sizeof(double));
    }
    return STATUS_OK;
}

/* A tile adds both rows' norms to their surrogate, and so it will add their residuals too. */
static Status add_residuals(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Sketch *sketch = context;
    const Points *points = sketch->points;
    for (size_t row = begin; row < end; row++) {
        const double *scores = matrix_row(&points->exact, row);
        const double residual = metric_squared_distance(matrix_row(sketch->rows, row),
                                                        sketch->centre, sketch->rows->columns) -
                                algebra_dot(scores, scores, points->columns);
        points->norms[row] += points_pack_surrogate(points, residual_weight * fmax(0, residual));
    }
    return STATUS_OK;
}

Status projected_neighbours(const Matrix *rows, const Subspace *subspace, const Neighbours *found,
                            Task *task) {
    SCRATCH(scratch);
    Matrix scores;
    Points points;
    TRY(algebra_project(rows, subspace->centre, &subspace->weights, scratch, &scores, task));
    TRY(points_pack(&scores, METRIC_EUCLIDEAN, scratch, &points, task));
    TRY(parallel_blocks(task, rows->rows, BLOCK_ROWS, add_residuals,
                        &(Sketch){rows, subspace->centre, &points}));
    points.exact = *rows;
    return scan_neighbours(&points, true, subspace->candidates, found, task);
}

bool projected_succeeded(const Subspace *subspace, const Neighbours *found) {
    size_t kept = 0;
    for (size_t trial = 0; trial < PROJECTED_TRIALS; trial++) {
        const TrialRow *tried = &subspace->tried[trial];
        for (size_t rank = 0; rank < found->k; rank++) {
            kept += found->distances[tried->row * found->k + rank] <= tried->surrogate;
        }
    }
    return (double)kept >= least_recall * (double)(found->k * PROJECTED_TRIALS);
}
