#include "pam.h"

#include "pam_kernel.h"

#include <string.h>

/* A swap must win by more than rounding, or two equally good medoids could take turns for ever. */
static const double LEAST_GAIN_SHARE = 1e-12;

typedef struct Search {
    const PamKernels *kernels;
    PamRows rows;
    const bool *eligible;
    uint32_t *medoids;
    size_t count;
    uint32_t *runners_up; /* each row's second nearest medoid */
    double *candidates;   /* a panel */
    double *losses;       /* by medoid and candidate */
    double cost;
} Search;

static void offer_medoid(Search *search, size_t row, size_t medoid, double distance) {
    const PamRows *rows = &search->rows;
    if (distance < rows->nearest[row]) {
        rows->second[row] = rows->nearest[row];
        search->runners_up[row] = rows->owners[row];
        rows->nearest[row] = distance;
        rows->owners[row] = (uint32_t)medoid;
    } else if (distance < rows->second[row]) {
        rows->second[row] = distance;
        search->runners_up[row] = (uint32_t)medoid;
    }
}

static void measure_medoid(Search *search, size_t row, size_t medoid) {
    const Matrix *matrix = search->rows.matrix;
    offer_medoid(search, row, medoid,
                 metric_distance(search->rows.metric, matrix_row(matrix, row),
                                 matrix_row(matrix, search->medoids[medoid]), matrix->columns));
}

static void rank_medoids(Search *search, size_t row) {
    search->rows.nearest[row] = (double)INFINITY;
    search->rows.second[row] = (double)INFINITY;
    for (size_t medoid = 0; medoid < search->count; medoid++) {
        measure_medoid(search, row, medoid);
    }
}

static Status begin_search(Search *search, Arena *arena, Task *task) {
    const Matrix *matrix = search->rows.matrix;
    search->rows.nearest = ARENA_ARRAY(arena, double, matrix->rows);
    search->rows.second = ARENA_ARRAY(arena, double, matrix->rows);
    search->rows.owners = ARENA_ARRAY(arena, uint32_t, matrix->rows);
    search->runners_up = ARENA_ARRAY(arena, uint32_t, matrix->rows);
    search->candidates = matrix_create(arena, PANEL_LANES, matrix->columns).values;
    search->losses = matrix_create(arena, search->count, PANEL_LANES).values;
    TRY(arena_check(arena, &task->error));

    for (size_t row = 0; row < matrix->rows; row++) {
        TRY(task_check(task));
        rank_medoids(search, row);
        search->cost += search->rows.nearest[row];
    }
    return STATUS_OK;
}

static void swap_medoid(Search *search, size_t medoid, size_t candidate) {
    search->medoids[medoid] = (uint32_t)candidate;
    search->cost = 0;
    for (size_t row = 0; row < search->rows.matrix->rows; row++) {
        if (search->rows.owners[row] == medoid || search->runners_up[row] == medoid) {
            rank_medoids(search, row);
        } else {
            measure_medoid(search, row, medoid);
        }
        search->cost += search->rows.nearest[row];
    }
}

static size_t cheapest_medoid(const Search *search, size_t lane) {
    const double *losses = search->losses + lane;
    size_t cheapest = 0;
    for (size_t medoid = 1; medoid < search->count; medoid++) {
        if (losses[medoid * PANEL_LANES] < losses[cheapest * PANEL_LANES]) {
            cheapest = medoid;
        }
    }
    return cheapest;
}

/* Tries a panel of rows from `first` on, until one becomes a medoid, which outdates the others'
 * sums. Returns how many were tried in vain. */
static size_t try_candidates(Search *search, size_t first) {
    const Matrix *matrix = search->rows.matrix;
    for (size_t lane = 0; lane < PANEL_LANES; lane++) {
        panel_set(search->candidates, lane, matrix_row(matrix, (first + lane) % matrix->rows),
                  matrix->columns);
    }
    double gains[PANEL_LANES] = {0};
    memset(search->losses, 0, search->count * PANEL_LANES * sizeof *search->losses);
    search->kernels->weigh(&search->rows, search->candidates, gains, search->losses);

    for (size_t lane = 0; lane < PANEL_LANES; lane++) {
        const size_t candidate = (first + lane) % matrix->rows;
        const size_t medoid = cheapest_medoid(search, lane);
        const double gain = gains[lane] - search->losses[medoid * PANEL_LANES + lane];
        if (search->eligible[candidate] && search->rows.nearest[candidate] > 0 &&
            gain > LEAST_GAIN_SHARE * search->cost) {
            swap_medoid(search, medoid, candidate);
            return lane;
        }
    }
    return PANEL_LANES;
}

Status pam_improve(const Matrix *prepared, const bool *eligible, Metric metric, size_t max_passes,
                   uint32_t *medoids, size_t count, bool *converged, Task *task) {
    SCRATCH(scratch);
    Search search = {.kernels = KERNEL_CHOOSE(pam_kernels),
                     .rows = {.matrix = prepared, .metric = metric},
                     .eligible = eligible,
                     .count = count};
    search.medoids = medoids;
    TRY(begin_search(&search, scratch, task));

    /* The search is over when every row has been tried since the last swap. */
    const size_t rows = prepared->rows;
    size_t fruitless = 0;
    for (size_t turn = 0; turn < max_passes * rows && fruitless < rows;) {
        TRY(task_check(task));
        const size_t in_vain = try_candidates(&search, turn % rows);
        const bool swapped = in_vain < PANEL_LANES;
        fruitless = swapped ? 0 : fruitless + in_vain;
        turn += in_vain + swapped;
    }
    *converged = fruitless >= rows;
    return STATUS_OK;
}
