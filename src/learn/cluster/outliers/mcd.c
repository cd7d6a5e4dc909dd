/* FastMCD. A concentration step fits an ellipsoid to the rows that lie nearest under the last one,
 * which never raises the determinant. Many starts take a few steps on small samples, and only the
 * best go on to larger ones. */
#include "mcd.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "num/quantile.h"

#include <math.h>

enum {
    MOST_STARTS = 500,
    FINALISTS = 10,
    SMALL_SAMPLE = 300,
    SAMPLE_PER_COLUMN = 5,
    SAMPLES = 5,
    QUICK_STEPS = 2,
    MOST_STEPS = 100,
};

/* Starts, times their sample's rows, times the columns squared. */
static const double starting_budget = 2e8;

/* A fall in the log determinant that is no longer worth a step. */
static const double least_gain = 1e-7;

typedef struct Search {
    Matrix shuffled;
    double share; /* of the rows in the support */
    uint64_t seed;
    Ellipsoid *candidates; /* one that could not start has an infinite log determinant */
    size_t count;

    /* The present stage: candidate i works on sample i % samples. */
    size_t sample_rows;
    size_t samples;
    size_t steps;
} Search;

static Matrix sample_for(const Search *search, size_t candidate) {
    return (Matrix){
        search->sample_rows, search->shuffled.columns,
        matrix_row(&search->shuffled, candidate % search->samples * search->sample_rows)};
}

/* `spare` has room for `count` values. */
static void choose_nearest(const double *distances, size_t count, size_t wanted, double *spare,
                           uint32_t *rows) {
    memcpy(spare, distances, count * sizeof *spare);
    const double cut =
        wanted == count
            ? (double)INFINITY
            : quantile_select(spare, count, ((double)wanted - 0.5) / (double)(count - 1));
    size_t chosen = 0;
    for (uint32_t row = 0; row < count; row++) {
        rows[chosen] = row;
        chosen += distances[row] < cut;
    }
    for (uint32_t row = 0; row < count && chosen < wanted; row++) {
        rows[chosen] = row;
        chosen += distances[row] == cut;
    }
}

/* Orders the rows by their distance from the columns' medians, in mean absolute deviations. */
static Status order_by_centrality(const Matrix *sample, uint32_t *rows, Error *error) {
    SCRATCH(scratch);
    const Matrix columns = matrix_transpose(scratch, sample);
    double *distances = ARENA_ARRAY(scratch, double, sample->rows);
    TRY(arena_check(scratch, error));

    for (size_t column = 0; column < sample->columns; column++) {
        double *values = matrix_row(&columns, column);
        const double median = quantile_select(values, sample->rows, 0.5);
        double deviation = 0;
        for (size_t row = 0; row < sample->rows; row++) {
            deviation += fabs(values[row] - median);
        }
        for (size_t row = 0; deviation > 0 && row < sample->rows; row++) {
            const double offset = (matrix_row(sample, row)[column] - median) / deviation;
            distances[row] += offset * offset;
        }
    }
    return sort_order(distances, sample->rows, rows, error);
}

/* From as few random rows as have a covariance. With many columns these are unlikely to be free of
 * outliers, so the first start on each sample takes its central half instead. */
static Status start_candidate(void *context, size_t index, Task *task) {
    SCRATCH(scratch);
    const Search *search = context;
    const Matrix sample = sample_for(search, index);
    Ellipsoid *candidate = &search->candidates[index];
    uint32_t *rows = ARENA_ARRAY(scratch, uint32_t, sample.rows);
    TRY(arena_check(scratch, &task->error));

    size_t count = sample.columns + 1;
    if (index < search->samples) {
        TRY(order_by_centrality(&sample, rows, &task->error));
        count = size_max(count, sample.rows / 2);
    } else {
        Random random = random_stream(search->seed, index);
        random_permutation(&random, rows, sample.rows);
    }

    TRY(ellipsoid_fit(&sample, rows, count, candidate, task));
    while (isinf(candidate->log_determinant) && count < sample.rows) {
        count = size_min(2 * count, sample.rows);
        TRY(ellipsoid_fit(&sample, rows, count, candidate, task));
    }
    if (isinf(candidate->log_determinant)) {
        candidate->log_determinant = (double)INFINITY;
    }
    return STATUS_OK;
}

static Status concentrate(void *context, size_t index, Task *task) {
    SCRATCH(scratch);
    const Search *search = context;
    const Matrix sample = sample_for(search, index);
    const size_t support = (size_t)ceil(search->share * (double)sample.rows - 1e-6);
    Ellipsoid *candidate = &search->candidates[index];
    double *distances = ARENA_ARRAY(scratch, double, 2 * sample.rows);
    uint32_t *rows = ARENA_ARRAY(scratch, uint32_t, sample.rows);
    TRY(arena_check(scratch, &task->error));

    for (size_t step = 0; step < search->steps && isfinite(candidate->log_determinant); step++) {
        const double before = candidate->log_determinant;
        TRY(ellipsoid_distances(candidate, &sample, distances, task));
        choose_nearest(distances, sample.rows, support, distances + sample.rows, rows);
        TRY(ellipsoid_fit(&sample, rows, support, candidate, task));
        if (step > 0 && before - candidate->log_determinant < least_gain) {
            break;
        }
    }
    return STATUS_OK;
}

/* Steps on the present samples, after which the best `kept` on each remain, best first. */
static Status run_stage(Search *search, size_t steps, size_t kept, Task *task) {
    search->steps = steps;
    TRY(parallel_each_staged(task, "finding the central rows", search->count, concentrate, search));

    Ellipsoid *candidates = search->candidates;
    search->count = size_min(search->count, kept * search->samples);
    for (size_t place = 0; place < search->count; place++) {
        for (size_t other = place; candidates[other].centre != NULL; other += search->samples) {
            if (candidates[other].log_determinant < candidates[place].log_determinant) {
                const Ellipsoid better = candidates[other];
                candidates[other] = candidates[place];
                candidates[place] = better;
            }
        }
    }
    memset(candidates + search->count, 0, SAMPLES * sizeof *candidates);
    return STATUS_OK;
}

static Status run_stages(Search *search, Task *task) {
    const size_t rows = search->shuffled.rows;
    TRY(parallel_each(task, search->count, start_candidate, search));
    TRY(run_stage(search, QUICK_STEPS, FINALISTS, task));

    search->sample_rows *= search->samples;
    search->samples = 1;
    TRY(run_stage(search, QUICK_STEPS, FINALISTS, task));
    TRY(run_stage(search, MOST_STEPS, rows > 2 * search->sample_rows ? 2 : FINALISTS, task));

    search->sample_rows = rows;
    return run_stage(search, MOST_STEPS, 1, task);
}

Status mcd_search(const Matrix *matrix, size_t support, uint64_t seed, Arena *arena,
                  Ellipsoid *best, Task *task) {
    SCRATCH(scratch);
    const size_t columns = matrix->columns;
    const size_t small = size_max(SMALL_SAMPLE, SAMPLE_PER_COLUMN * columns);
    const size_t samples = size_max(size_min(matrix->rows / small, SAMPLES), 1);
    const size_t sample_rows = samples < SAMPLES ? matrix->rows / samples : small;
    const double affordable = starting_budget / (double)(sample_rows * columns * columns);
    const size_t count = size_max(size_min((size_t)affordable, MOST_STARTS), samples);

    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, matrix->rows);
    Ellipsoid *candidates = ARENA_ARRAY(scratch, Ellipsoid, count + SAMPLES);
    TRY(arena_check(scratch, &task->error));
    Random random = random_stream(seed, 0);
    random_permutation(&random, order, matrix->rows);

    Search search = {
        .shuffled = matrix_take_rows(scratch, matrix, order, matrix->rows),
        .share = (double)support / (double)matrix->rows,
        .seed = seed,
        .candidates = candidates,
        .count = count,
        .sample_rows = sample_rows,
        .samples = samples,
    };
    for (size_t index = 0; index < count; index++) {
        candidates[index] = ellipsoid_create(scratch, columns);
    }
    TRY(arena_check(scratch, &task->error));
    TRY(run_stages(&search, task));

    *best = (Ellipsoid){
        .centre = ARENA_COPY(arena, double, candidates->centre, columns),
        .whitener = matrix_copy(arena, &candidates->whitener),
        .log_determinant =
            isfinite(candidates->log_determinant) ? candidates->log_determinant : -(double)INFINITY,
    };
    return arena_check(arena, &task->error);
}
