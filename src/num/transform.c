#include "num/transform.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"

#include <math.h>

enum {
    BLOCK_CELLS = 1 << 15,
};

typedef struct Ranking {
    const Sample *sample;
    ColumnTransform *columns;
    Matrix values; /* these two have a row for each column */
    Matrix ranks;
} Ranking;

typedef struct Application {
    const Transform *transform;
    const Matrix *matrix;
} Application;

/* The broken line through the points (from, to), and level beyond its ends. `from` rises. */
static double interpolate(const double *from, const double *to, size_t count, double place) {
    size_t low = 0;
    for (size_t left = count; left > 1; left -= left / 2) {
        low += from[low + left / 2] <= place ? left / 2 : 0;
    }
    if (place <= from[low] || low + 1 == count) {
        return to[low];
    }
    const double share = (place / 2 - from[low] / 2) / (from[low + 1] / 2 - from[low] / 2);
    return to[low] * (1 - share) + to[low + 1] * share;
}

static double transform_value(const Transform *transform, size_t column, double value) {
    const ColumnTransform *fitted = &transform->columns[column];
    if (transform->kind == TRANSFORM_RANK) {
        return interpolate(fitted->values, fitted->ranks, fitted->count, value);
    }
    if (transform_is_plain_log(transform, column)) {
        return real_log(value > 0 ? value : fitted->least);
    }
    return copysign(real_log1p(fabs(value)), value);
}

double transform_invert(const Transform *transform, size_t column, double transformed) {
    if (!transform_changes(transform, column)) {
        return transformed;
    }
    const ColumnTransform *fitted = &transform->columns[column];
    if (transform->kind == TRANSFORM_RANK) {
        return interpolate(fitted->ranks, fitted->values, fitted->count, transformed);
    }
    if (transform_is_plain_log(transform, column)) {
        return real_exp(transformed);
    }
    return 2 * real_sinh(transformed / 2) * real_exp(fabs(transformed) / 2);
}

static Status apply_block(void *context, size_t begin, size_t end, Task *task) {
    const Application *application = context;
    for (size_t row = begin; row < end; row++) {
        double *values = matrix_row(application->matrix, row);
        for (size_t column = 0; column < application->matrix->columns; column++) {
            if (!isnan(values[column]) && transform_changes(application->transform, column)) {
                values[column] = transform_value(application->transform, column, values[column]);
            }
        }
    }
    return task_check(task);
}

Status transform_apply(const Transform *transform, const Matrix *matrix, Task *task) {
    if (transform->kind == TRANSFORM_NONE) {
        return STATUS_OK;
    }
    Application application = {transform, matrix};
    return parallel_blocks(task, matrix->rows, size_blocks(BLOCK_CELLS, matrix->columns),
                           apply_block, &application);
}

static Status rank_column(void *context, size_t column, Task *task) {
    const Ranking *ranking = context;
    const Matrix *matrix = &ranking->sample->matrix;
    SCRATCH(scratch);
    const double *cells = matrix_take_column(scratch, matrix, column);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, matrix->rows);
    TRY(arena_check(scratch, &task->error));
    TRY(sort_order(cells, matrix->rows, order, &task->error));

    double *values = matrix_row(&ranking->values, column);
    double *ranks = matrix_row(&ranking->ranks, column);
    const bool changes = sample_kind(ranking->sample, column) != FEATURE_NOMINAL;
    size_t count = 0;
    double below = 0;
    for (size_t begin = 0, end = 0; begin < matrix->rows && !isnan(cells[order[begin]]);
         begin = end, count++) {
        values[count] = cells[order[begin]];
        double tied = 0;
        while (end < matrix->rows && cells[order[end]] == values[count]) {
            tied += sample_weight(ranking->sample, order[end++]);
        }
        ranks[count] = changes ? below + (tied + 1) / 2 : values[count];
        below += tied;
        for (size_t place = begin; place < end; place++) {
            matrix_row(matrix, order[place])[column] = ranks[count];
        }
    }
    ranking->columns[column] = (ColumnTransform){.count = count, .values = values, .ranks = ranks};
    return STATUS_OK;
}

static Status fit_ranks(const Sample *sample, Arena *arena, ColumnTransform *columns, Task *task) {
    const Matrix *matrix = &sample->matrix;
    Ranking ranking = {
        .sample = sample,
        .columns = columns,
        .values = matrix_create(arena, matrix->columns, matrix->rows),
        .ranks = matrix_create(arena, matrix->columns, matrix->rows),
    };
    TRY(arena_check(arena, &task->error));
    return parallel_each(task, matrix->columns, rank_column, &ranking);
}

static void find_least(const Matrix *matrix, ColumnTransform *columns) {
    for (size_t row = 0; row < matrix->rows; row++) {
        const double *values = matrix_row(matrix, row);
        for (size_t column = 0; column < matrix->columns; column++) {
            if (row == 0 || isnan(columns[column].least) ||
                values[column] < columns[column].least) {
                columns[column].least = values[column];
            }
        }
    }
}

Status transform_fit(const Matrix *matrix, TransformKind kind, Arena *arena, Transform *transform,
                     Task *task) {
    return transform_fit_sample(SAMPLE_OF(*matrix), kind, arena, transform, task);
}

Status transform_fit_sample(const Sample *sample, TransformKind kind, Arena *arena,
                            Transform *transform, Task *task) {
    const Matrix *matrix = &sample->matrix;
    *transform =
        (Transform){.kind = kind, .kinds = sample_has_nominal(sample) ? sample->columns : NULL};
    if (kind == TRANSFORM_NONE) {
        return STATUS_OK;
    }
    ColumnTransform *columns = ARENA_ARRAY(arena, ColumnTransform, matrix->columns);
    TRY(arena_check(arena, &task->error));
    transform->columns = columns;

    if (kind == TRANSFORM_RANK) {
        return fit_ranks(sample, arena, columns, task);
    }
    find_least(matrix, columns);
    return transform_apply(transform, matrix, task);
}
