/* A pair's ranks are those among the rows that it shares, so each pair is visited in turn. */
#include "methods.h"

#include "base/parallel.h"
#include "base/sort.h"

#include <math.h>
#include <string.h>

/* A column's different values, numbered from the lowest. A missing one has the number `count`. */
typedef struct Levels {
    size_t count;
    uint32_t *codes;
} Levels;

typedef struct Pairs {
    const Sample *sample;
    Matrix columns; /* one in each row */
    Levels *levels;
    const Matrix *correlations;
} Pairs;

/* The rows that two columns share, and room to rank their levels. */
typedef struct Shared {
    size_t count;
    double total; /* of their weights */
    uint32_t *rows;
    double *weights;
    double *first_ranks;
    double *second_ranks;
} Shared;

typedef struct Ranks {
    const uint32_t *codes;
    const double *centred; /* each level's rank less the mean */
    double squares;
} Ranks;

static Status find_levels(void *context, size_t column, Task *task) {
    const Pairs *pairs = context;
    const size_t rows = pairs->columns.columns;
    const double *values = matrix_row(&pairs->columns, column);
    Levels *levels = &pairs->levels[column];
    SCRATCH(scratch);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, rows);
    TRY(arena_check(scratch, &task->error));
    TRY(sort_order(values, rows, order, &task->error));

    for (size_t place = 0; place < rows; place++) {
        const double value = values[order[place]];
        if (isnan(value)) {
            levels->codes[order[place]] = (uint32_t)levels->count;
            continue;
        }
        levels->count += place == 0 || value != values[order[place - 1]];
        levels->codes[order[place]] = (uint32_t)levels->count - 1;
    }
    return STATUS_OK;
}

/* Ranks among the shared rows alone, by counting each level. */
static Ranks rank_shared(const Levels *levels, const Shared *shared, double *centred) {
    memset(centred, 0, levels->count * sizeof *centred);
    for (size_t index = 0; index < shared->count; index++) {
        centred[levels->codes[shared->rows[index]]] += shared->weights[index];
    }

    double below = -shared->total / 2;
    double squares = 0;
    for (size_t level = 0; level < levels->count; level++) {
        const double ties = centred[level];
        centred[level] = below + ties / 2;
        squares += ties * centred[level] * centred[level];
        below += ties;
    }
    return (Ranks){levels->codes, centred, squares};
}

static double correlate_pair(const Pairs *pairs, size_t first, size_t second, Shared *shared) {
    const double *x = matrix_row(&pairs->columns, first);
    const double *y = matrix_row(&pairs->columns, second);
    size_t count = 0;
    for (size_t row = 0; row < pairs->columns.columns; row++) {
        shared->rows[count] = (uint32_t)row;
        count += isunordered(x[row], y[row]) ? 0 : 1;
    }
    shared->count = count;
    shared->total = 0;
    for (size_t index = 0; index < count; index++) {
        shared->weights[index] = sample_weight(pairs->sample, shared->rows[index]);
        shared->total += shared->weights[index];
    }

    const Ranks down = rank_shared(&pairs->levels[first], shared, shared->first_ranks);
    const Ranks across = rank_shared(&pairs->levels[second], shared, shared->second_ranks);
    double products = 0;
    for (size_t index = 0; index < count; index++) {
        const uint32_t row = shared->rows[index];
        products += shared->weights[index] * down.centred[down.codes[row]] *
                    across.centred[across.codes[row]];
    }
    const double correlation = products / sqrt(down.squares * across.squares);
    return fabs(correlation) > 1 ? copysign(1, correlation) : correlation;
}

static Status correlate_with_later(void *context, size_t first, Task *task) {
    const Pairs *pairs = context;
    const size_t rows = pairs->columns.columns;
    SCRATCH(scratch);
    Shared shared = {
        .rows = ARENA_ARRAY(scratch, uint32_t, rows),
        .weights = ARENA_ARRAY(scratch, double, rows),
        .first_ranks = ARENA_ARRAY(scratch, double, rows),
        .second_ranks = ARENA_ARRAY(scratch, double, rows),
    };
    TRY(arena_check(scratch, &task->error));

    for (size_t second = first; second < pairs->columns.rows; second++) {
        double correlation = correlate_pair(pairs, first, second, &shared);
        if (second == first && !isnan(correlation)) {
            correlation = 1;
        }
        matrix_row(pairs->correlations, first)[second] = correlation;
        matrix_row(pairs->correlations, second)[first] = correlation;
        TRY(task_check(task));
    }
    return STATUS_OK;
}

Status correlation_pairwise_spearman(const Sample *sample, Arena *arena, Matrix *correlations,
                                     Task *task) {
    const Matrix *matrix = &sample->matrix;
    SCRATCH(scratch);
    Pairs pairs = {.sample = sample, .correlations = correlations};
    TRY(matrix_transpose_large(matrix, scratch, &pairs.columns, task));
    pairs.levels = ARENA_ARRAY(scratch, Levels, matrix->columns);
    uint32_t *codes = arena_allocate(scratch, matrix->columns, matrix->rows * sizeof *codes);
    *correlations = matrix_create(arena, matrix->columns, matrix->columns);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    for (size_t column = 0; column < matrix->columns; column++) {
        pairs.levels[column].codes = codes + column * matrix->rows;
    }
    TRY(parallel_each_staged(task, "ranking", matrix->columns, find_levels, &pairs));
    return parallel_each_staged(task, "correlating", matrix->columns, correlate_with_later, &pairs);
}
