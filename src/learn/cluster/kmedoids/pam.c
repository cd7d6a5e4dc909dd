#include "pam.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "pam_kernel.h"

#include <string.h>

enum {
    BLOCK_ROWS = 64,
    MOST_TABLED_ROWS = 2048, /* 32 MB */
    FEWEST_TABLED_COLUMNS = 16,
};

/* A swap must win by more than rounding, or two equally good medoids could take turns for ever. */
static const double LEAST_GAIN_SHARE = 1e-12;

typedef struct Search {
    const PamKernels *kernels;
    const PamSample *sample;
    PamRows rows;
    uint32_t *medoids;
    size_t count;
    uint32_t *runners_up; /* each row's second nearest medoid */
    double *candidates;   /* a panel */
    double *losses;       /* by medoid and candidate */
    double cost;
} Search;

/* ---- The table */

/* The last panel is filled up with the first rows. */
static void fill_panel(const Matrix *matrix, size_t number, double *panel) {
    for (size_t lane = 0; lane < PANEL_LANES; lane++) {
        const size_t row = (number * PANEL_LANES + lane) % matrix->rows;
        panel_set(panel, lane, matrix_row(matrix, row), matrix->columns);
    }
}

static Status tabulate_panel(void *context, size_t number, Task *task) {
    const PamSample *sample = context;
    const Matrix *matrix = &sample->prepared;
    SCRATCH(scratch);
    double *panel = matrix_create(scratch, PANEL_LANES, matrix->columns).values;
    TRY(arena_check(scratch, &task->error));

    fill_panel(matrix, number, panel);
    metric_measure_panel(sample->metric, panel, matrix, 0, matrix->rows,
                         matrix_row(&sample->table, number));
    return STATUS_OK;
}

bool pam_table_pays(const Matrix *prepared) {
    return prepared->rows <= MOST_TABLED_ROWS && prepared->columns >= FEWEST_TABLED_COLUMNS;
}

Status pam_tabulate(PamSample *sample, Arena *arena, Task *task) {
    const size_t rows = sample->prepared.rows;
    sample->table = matrix_create(arena, size_blocks(rows, PANEL_LANES), rows * PANEL_LANES);
    TRY(arena_check(arena, &task->error));
    return parallel_each(task, sample->table.rows, tabulate_panel, sample);
}

/* ---- The search */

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
    const PamSample *sample = search->sample;
    const Matrix *matrix = &sample->prepared;
    const size_t other = search->medoids[medoid];
    const double distance =
        sample->table.rows > 0
            ? matrix_row(&sample->table,
                         other / PANEL_LANES)[row * PANEL_LANES + other % PANEL_LANES]
            : metric_distance(sample->metric, matrix_row(matrix, row), matrix_row(matrix, other),
                              matrix->columns);
    offer_medoid(search, row, medoid, distance);
}

static void rank_medoids(Search *search, size_t row) {
    search->rows.nearest[row] = (double)INFINITY;
    search->rows.second[row] = (double)INFINITY;
    for (size_t medoid = 0; medoid < search->count; medoid++) {
        measure_medoid(search, row, medoid);
    }
}

static Status begin_search(Search *search, Arena *arena, Task *task) {
    const Matrix *matrix = &search->sample->prepared;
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
    for (size_t row = 0; row < search->sample->prepared.rows; row++) {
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

/* Fills the gains and the losses of a panel of rows. */
static void weigh_panel(Search *search, size_t number, double gains[PANEL_LANES]) {
    const PamSample *sample = search->sample;
    const Matrix *matrix = &sample->prepared;
    memset(search->losses, 0, search->count * PANEL_LANES * sizeof *search->losses);
    if (sample->table.rows > 0) {
        search->kernels->weigh(&search->rows, 0, matrix->rows, matrix_row(&sample->table, number),
                               gains, search->losses);
        return;
    }

    fill_panel(matrix, number, search->candidates);
    for (size_t begin = 0; begin < matrix->rows; begin += BLOCK_ROWS) {
        const size_t end = size_min(begin + BLOCK_ROWS, matrix->rows);
        _Alignas(64) double distances[BLOCK_ROWS * PANEL_LANES];
        metric_measure_panel(sample->metric, search->candidates, matrix, begin, end, distances);
        search->kernels->weigh(&search->rows, begin, end, distances, gains, search->losses);
    }
}

/* Tries the rows from `first` to the end of its panel, until one becomes a medoid, which outdates
 * the others' sums. Returns how many were tried in vain. */
static size_t try_candidates(Search *search, size_t first, bool *swapped) {
    const size_t number = first / PANEL_LANES;
    const size_t end = size_min((number + 1) * PANEL_LANES, search->sample->prepared.rows);
    double gains[PANEL_LANES] = {0};
    weigh_panel(search, number, gains);

    for (size_t candidate = first; candidate < end; candidate++) {
        const size_t lane = candidate % PANEL_LANES;
        const size_t medoid = cheapest_medoid(search, lane);
        const double gain = gains[lane] - search->losses[medoid * PANEL_LANES + lane];
        *swapped = search->sample->eligible[candidate] && search->rows.nearest[candidate] > 0 &&
                   gain > LEAST_GAIN_SHARE * search->cost;
        if (*swapped) {
            swap_medoid(search, medoid, candidate);
            return candidate - first;
        }
    }
    return end - first;
}

Status pam_improve(const PamSample *sample, size_t first, size_t max_passes, uint32_t *medoids,
                   size_t count, bool *converged, Task *task) {
    SCRATCH(scratch);
    Search search = {.kernels = KERNEL_CHOOSE(pam_kernels), .sample = sample, .count = count};
    search.medoids = medoids;
    TRY(begin_search(&search, scratch, task));

    /* The search is over when every row has been tried since the last swap. */
    const size_t rows = sample->prepared.rows;
    size_t fruitless = 0;
    for (size_t turn = 0; turn < max_passes * rows && fruitless < rows;) {
        TRY(task_check(task));
        bool swapped = false;
        const size_t in_vain = try_candidates(&search, (first + turn) % rows, &swapped);
        fruitless = swapped ? 0 : fruitless + in_vain;
        turn += in_vain + swapped;
    }
    *converged = fruitless >= rows;
    return STATUS_OK;
}
