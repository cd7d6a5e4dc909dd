#include "fuller_rows.h"

#include "base/macros.h"
#include "base/sort.h"

enum {
    FEW_ROWS = 20,
    FULL_ROWS_PER_NEIGHBOUR = 2,
    FULL_PART = 10,
};

static const double few_share = 0.05;
static const double nearly_full = 0.75;

/* Gower's coding gives each answered feature one cell that is not zero. */
static size_t count_values(const Matrix *matrix, size_t row, Metric metric) {
    const double *cells = matrix_row(matrix, row);
    size_t count = 0;
    for (size_t column = 0; column < matrix->columns; column++) {
        count += !isnan(cells[column]) && (metric != METRIC_GOWER || cells[column] != 0);
    }
    return count;
}

Status fuller_rows_are_needed(const Matrix *matrix, Metric metric, bool *needed, Error *error) {
    SCRATCH(scratch);
    size_t *missing = ARENA_ARRAY(scratch, size_t, matrix->columns);
    TRY(arena_check(scratch, error));

    size_t most_missing = 0;
    size_t fewest_values = matrix->columns;
    size_t most_values = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        for (size_t column = 0; column < matrix->columns; column++) {
            missing[column] += isnan(matrix_row(matrix, row)[column]) != 0;
            most_missing = size_max(most_missing, missing[column]);
        }
        const size_t values = count_values(matrix, row, metric);
        fewest_values = size_min(fewest_values, values);
        most_values = size_max(most_values, values);
    }
    *needed = most_missing > size_max(FEW_ROWS, (size_t)(few_share * (double)matrix->rows)) ||
              2 * fewest_values < most_values;
    return STATUS_OK;
}

/* Sets `order` and `values` for the `enough` that it has. */
static Status sort_rows(const Matrix *matrix, Metric metric, Fullness *fullness, Error *error) {
    SCRATCH(scratch);
    double *counts = ARENA_ARRAY(scratch, double, matrix->rows);
    TRY(arena_check(scratch, error));
    for (size_t row = 0; row < matrix->rows; row++) {
        counts[row] = (double)size_min(count_values(matrix, row, metric), fullness->enough);
    }
    TRY(sort_order_falling(counts, matrix->rows, fullness->order, error));

    fullness->full = 0;
    for (size_t place = 0; place < matrix->rows; place++) {
        fullness->values[place] = (uint32_t)counts[fullness->order[place]];
        fullness->full += fullness->values[place] == fullness->enough;
    }
    return STATUS_OK;
}

static Status create(size_t rows, size_t enough, Arena *arena, Fullness *fullness, Error *error) {
    *fullness = (Fullness){.enough = enough,
                           .order = ARENA_ARRAY(arena, uint32_t, rows),
                           .values = ARENA_ARRAY(arena, uint32_t, rows)};
    return arena_check(arena, error);
}

Status fuller_rows_rank(const Matrix *matrix, Metric metric, size_t k, Arena *arena,
                        Fullness *fullness, Error *error) {
    TRY(create(matrix->rows, matrix->columns, arena, fullness, error));
    TRY(sort_rows(matrix, metric, fullness, error));

    const size_t fewest = size_min(FULL_ROWS_PER_NEIGHBOUR * k, matrix->rows);
    const size_t strict = fullness->values[fewest - 1];
    const size_t wide = fullness->values[size_max(fewest, matrix->rows / FULL_PART) - 1];
    fullness->enough = (double)wide >= nearly_full * (double)strict ? wide : strict;
    return sort_rows(matrix, metric, fullness, error);
}

/* The queries that have one number of values, and the rows that may be their neighbours. */
typedef struct Tier {
    Matrix candidates;
    const uint32_t *candidate_rows;
    Matrix queries;
    const uint32_t *query_rows;
    bool includes_self;
} Tier;

static Status search_tier(const Tier *tier, Metric metric, const Neighbours *neighbours,
                          Task *task) {
    SCRATCH(scratch);
    const size_t k = neighbours->k;
    Neighbours found;
    TRY(neighbours_query(&tier->candidates, &tier->queries, metric, k + tier->includes_self,
                         scratch, &found, task));

    for (size_t query = 0; query < found.rows; query++) {
        const size_t row = tier->query_rows[query];
        for (size_t from = query * found.k, to = row * k; to < (row + 1) * k; from++) {
            const uint32_t other = tier->candidate_rows[found.indices[from]];
            if (!tier->includes_self || other != row) {
                neighbours->indices[to] = other;
                neighbours->distances[to++] = found.distances[from];
            }
        }
    }
    return STATUS_OK;
}

Status fuller_rows_search(const Matrix *matrix, const Fullness *fullness, const Matrix *queries,
                          Metric metric, size_t k, Arena *arena, Neighbours *neighbours,
                          Task *task) {
    SCRATCH(scratch);
    const Matrix *asking = queries ?: matrix;
    Fullness asked;
    TRY(create(asking->rows, fullness->enough, scratch, &asked, &task->error));
    TRY(sort_rows(asking, metric, &asked, &task->error));
    const Matrix sorted = matrix_take_rows(scratch, matrix, fullness->order, matrix->rows);
    const Matrix sorted_queries =
        queries != NULL ? matrix_take_rows(scratch, queries, asked.order, queries->rows) : sorted;
    TRY(arena_check(scratch, &task->error));
    TRY(neighbours_create(asking->rows, k, arena, neighbours, &task->error));

    size_t candidates = 0;
    for (size_t begin = 0, end = 0; begin < asking->rows; begin = end) {
        while (end < asking->rows && asked.values[end] == asked.values[begin]) {
            end++;
        }
        while (candidates < matrix->rows && fullness->values[candidates] >= asked.values[begin]) {
            candidates++;
        }
        const Tier tier = {
            .candidates = {candidates, matrix->columns, sorted.values},
            .candidate_rows = fullness->order,
            .queries = {end - begin, matrix->columns, matrix_row(&sorted_queries, begin)},
            .query_rows = asked.order + begin,
            .includes_self = queries == NULL,
        };
        TRY(search_tier(&tier, metric, neighbours, task));
    }
    return STATUS_OK;
}
