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
    TRIALS_IN_GROUP = 32,
    POOL_FACTOR = 6, /* of k: further rows seldom come to seem among the nearest */
    BLOCK_ROWS = 256,
};

static const double least_recall = 0.99;
static const double candidate_factors[] = {1.25, 1.5, 2, 3};

/* Measuring a candidate costs as much, for each column, as scanning so many rows of the table. */
static const double rows_per_candidate = 600;

typedef struct Trials {
    const Matrix *rows;
    const Subspace *full; /* with every component that might be used */
    size_t k;
    size_t pool;
    size_t steps;
    size_t (*kept)[COUNT_OF(candidate_factors)]; /* by group, then by step */
} Trials;

typedef struct Reranking {
    const Matrix *rows;
    const Neighbours *candidates;
    const uint32_t *order;
    const Neighbours *found;
} Reranking;

static size_t count_candidates(size_t k, size_t factor) {
    return (size_t)ceil(candidate_factors[factor] * (double)k);
}

static Status find_components(const Matrix *rows, size_t count, Arena *arena, Subspace *subspace,
                              Task *task) {
    SCRATCH(scratch);
    const size_t fitted = size_min(rows->rows, FITTED_ROWS);
    uint32_t *chosen = ARENA_ARRAY(scratch, uint32_t, fitted);
    subspace->centre = ARENA_ARRAY(arena, double, rows->columns);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));
    for (size_t index = 0; index < fitted; index++) {
        chosen[index] = (uint32_t)(index * rows->rows / fitted);
    }

    Matrix sample;
    Matrix covariance;
    Eigen eigen;
    TRY(matrix_take_rows_large(rows, chosen, fitted, scratch, &sample, task));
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

    for (size_t step = 0; step < trials->steps; step++) {
        const double *own = scores.values + step * COMPONENT_STEP;
        for (size_t member = 1; member <= trials->pool; member++) {
            squares[member] +=
                metric_squared_distance(own, own + member * scores.columns, COMPONENT_STEP);
        }
        for (size_t member = 1; member <= trials->k; member++) {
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

static Status try_group(void *context, size_t group, Task *task) {
    const Trials *trials = context;
    const Matrix *rows = trials->rows;
    SCRATCH(scratch);
    Shortlist lists[TRIALS_IN_GROUP];
    uint32_t queries[TRIALS_IN_GROUP];
    for (size_t trial = 0; trial < TRIALS_IN_GROUP; trial++) {
        const size_t place = 2 * (trial * TRIAL_GROUPS + group) + 1;
        queries[trial] =
            (uint32_t)(place * rows->rows / ((size_t)2 * TRIAL_GROUPS * TRIALS_IN_GROUP));
        lists[trial] =
            (Shortlist){ARENA_ARRAY(scratch, uint32_t, trials->pool + 1),
                        ARENA_ARRAY(scratch, double, trials->pool + 1), 0, trials->pool + 1};
    }
    TRY(arena_check(scratch, &task->error));

    for (uint32_t row = 0; row < rows->rows; row++) {
        double squares[TRIALS_IN_GROUP];
        TRY(task_check(task));
        neighbours_measure(METRIC_EUCLIDEAN, matrix_row(rows, row), rows, queries, TRIALS_IN_GROUP,
                           squares);
        for (size_t trial = 0; trial < TRIALS_IN_GROUP; trial++) {
            shortlist_offer(&lists[trial], row, squares[trial]);
        }
    }
    for (size_t trial = 0; trial < TRIALS_IN_GROUP; trial++) {
        TRY(try_row(trials, lists[trial].indices, group, task));
    }
    return STATUS_OK;
}

static double recall_of(const Trials *trials, size_t step, size_t factor) {
    size_t kept = 0;
    for (size_t group = 0; group < TRIAL_GROUPS; group++) {
        kept += trials->kept[group * trials->steps + step][factor];
    }
    return (double)kept / (double)(trials->k * TRIAL_GROUPS * TRIALS_IN_GROUP);
}

static void choose_cheapest(const Trials *trials, size_t *components, size_t *candidates) {
    const double rows = (double)trials->rows->rows;
    const double columns = (double)trials->rows->columns;
    double least = columns * (rows + rows_per_candidate * (double)trials->k);
    *components = 0;
    for (size_t step = 0; step < trials->steps; step++) {
        for (size_t factor = 0; factor < COUNT_OF(candidate_factors); factor++) {
            const size_t count = count_candidates(trials->k, factor);
            const double cost =
                (double)((step + 1) * COMPONENT_STEP) * rows * candidate_factors[factor] +
                columns * rows_per_candidate * (double)count;
            if (cost < least && recall_of(trials, step, factor) >= least_recall) {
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

static Status rerank(void *context, size_t begin, size_t end, Task *task) {
    SCRATCH(scratch);
    const Reranking *job = context;
    double *squares = ARENA_ARRAY(scratch, double, job->candidates->k);
    TRY(arena_check(scratch, &task->error));

    const size_t k = job->found->k;
    for (size_t place = begin; place < end; place++) {
        const size_t row = job->order[place];
        const uint32_t *others = job->candidates->indices + row * job->candidates->k;
        Shortlist list = {job->found->indices + row * k, job->found->distances + row * k, 0, k};
        neighbours_measure(METRIC_EUCLIDEAN, matrix_row(job->rows, row), job->rows, others,
                           job->candidates->k, squares);
        for (size_t rank = 0; rank < job->candidates->k; rank++) {
            shortlist_offer(&list, others[rank], squares[rank]);
        }
    }
    return STATUS_OK;
}

Status projected_neighbours(const Matrix *rows, const Subspace *subspace, const Neighbours *found,
                            Task *task) {
    SCRATCH(scratch);
    Matrix scores;
    Points points;
    Neighbours candidates;
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, rows->rows);
    TRY(neighbours_create(rows->rows, subspace->candidates, scratch, &candidates, &task->error));
    TRY(algebra_project(rows, subspace->centre, &subspace->weights, scratch, &scores, task));
    TRY(points_pack(&scores, METRIC_EUCLIDEAN, scratch, &points, task));
    TRY(scan_neighbours(&points, true, &candidates, order, task));

    Reranking job = {rows, &candidates, order, found};
    return parallel_blocks_staged(task, "measuring neighbours", rows->rows, BLOCK_ROWS, rerank,
                                  &job);
}
