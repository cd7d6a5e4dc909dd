#include "cells.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "num/algebra.h"

enum {
    DIRECTION_SAMPLE = 128,
    POWER_ITERATIONS = 5,
    ROWS_PER_CHECK = 1024,
};

typedef struct Builder {
    const Points *source;
    Cells *cells;
    float *centres;
    size_t span; /* cells in each node of the level that is being halved */
    uint64_t *keys;
    uint64_t *spare_keys;
    uint32_t *spare_rows;
} Builder;

static size_t boundary(const Builder *builder, size_t cell) {
    const size_t units = builder->source->padded_rows / POINTS_PADDING;
    return size_min(cell * units / builder->cells->count * POINTS_PADDING, builder->source->rows);
}

/* Evenly spaced rows, centred and brought to the packed scale. */
static void take_sample(const Points *points, const uint32_t *rows, size_t count,
                        const Matrix *sample, double *mean) {
    for (size_t index = 0; index < sample->rows; index++) {
        const double *row = matrix_row(&points->exact, rows[index * count / sample->rows]);
        double *copy = matrix_row(sample, index);
        for (size_t column = 0; column < sample->columns; column++) {
            copy[column] = (row[column] - points->centre[column]) * points->scale;
        }
        algebra_add_multiple(mean, 1 / (double)sample->rows, copy, sample->columns);
    }
    for (size_t index = 0; index < sample->rows; index++) {
        algebra_add_multiple(matrix_row(sample, index), -1, mean, sample->columns);
    }
}

/* Roughly the first principal component. Any direction gives a right answer; a good one is faster.
 */
static void find_direction(const Matrix *sample, double *direction, double *next) {
    const size_t columns = sample->columns;
    memcpy(direction, sample->values, columns * sizeof *direction);

    for (size_t iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
        memset(next, 0, columns * sizeof *next);
        for (size_t index = 0; index < sample->rows; index++) {
            const double *row = matrix_row(sample, index);
            algebra_add_multiple(next, algebra_dot(row, direction, columns), row, columns);
        }
        const double length = sqrt(algebra_dot(next, next, columns));
        for (size_t column = 0; column < columns && length > 0; column++) {
            direction[column] = next[column] / length;
        }
    }
}

static Status halve_node(void *context, size_t node, Task *task) {
    const Builder *builder = context;
    const Points *points = builder->source;
    const size_t begin = boundary(builder, node * builder->span);
    const size_t count = boundary(builder, (node + 1) * builder->span) - begin;
    uint32_t *rows = builder->cells->rows + begin;
    uint64_t *keys = builder->keys + begin;

    SCRATCH(scratch);
    const Matrix sample =
        matrix_create(scratch, size_min(count, DIRECTION_SAMPLE), points->columns);
    double *direction = ARENA_ARRAY(scratch, double, points->columns);
    double *spare = ARENA_ARRAY(scratch, double, points->columns);
    TRY(arena_check(scratch, &task->error));
    take_sample(points, rows, count, &sample, spare);
    find_direction(&sample, direction, spare);

    for (size_t index = 0; index < count; index++) {
        if (index % ROWS_PER_CHECK == 0) {
            TRY(task_check(task));
        }
        const double *row = matrix_row(&points->exact, rows[index]);
        keys[index] = sort_key(algebra_dot(row, direction, points->columns));
    }
    sort_pairs(keys, rows, count, builder->spare_keys + begin, builder->spare_rows + begin);
    return STATUS_OK;
}

static Status fill_cell(void *context, size_t index, UNUSED Task *task) {
    const Builder *builder = context;
    const Points *points = &builder->cells->points;
    float *centre = builder->centres + index * points->columns;
    Cell cell = {boundary(builder, index), boundary(builder, index + 1), .centre = centre};
    const float share = 1 / (float)(cell.end - cell.begin);

    for (size_t point = cell.begin; point < cell.end; point++) {
        float *packed = points_at(points, point);
        const double *row = matrix_row(&points->exact, builder->cells->rows[point]);
        points->norms[point] = points_pack_row(points, row, packed);
        cell.largest_norm = fmaxf(cell.largest_norm, points->norms[point]);
        for (size_t column = 0; column < points->columns; column++) {
            centre[column] += share * packed[column * POINTS_BLOCK];
        }
    }
    builder->cells->cells[index] = cell;
    return STATUS_OK;
}

Status cells_build(const Points *points, size_t fewest, Arena *arena, Cells *cells, Task *task) {
    size_t count = 1;
    while (4 * count * count <= points->rows &&
           points->rows / (2 * count) >= fewest + (size_t)2 * POINTS_PADDING) {
        count *= 2;
    }
    *cells = (Cells){
        .points = *points,
        .rows = ARENA_ARRAY(arena, uint32_t, points->rows),
        .count = count,
        .widest = size_blocks(points->padded_rows / POINTS_PADDING, count) * POINTS_PADDING,
        .cells = ARENA_ARRAY(arena, Cell, count),
    };
    cells->points.values =
        arena_allocate(arena, points->padded_rows, points->columns * sizeof(float));
    cells->points.norms = ARENA_COPY(arena, float, points->norms, points->padded_rows);

    SCRATCH(scratch);
    Builder builder = {
        .source = points,
        .cells = cells,
        .centres = arena_allocate(arena, count, points->columns * sizeof(float)),
        .keys = ARENA_ARRAY(scratch, uint64_t, points->rows),
        .spare_keys = ARENA_ARRAY(scratch, uint64_t, points->rows),
        .spare_rows = ARENA_ARRAY(scratch, uint32_t, points->rows),
    };
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));

    for (size_t row = 0; row < points->rows; row++) {
        cells->rows[row] = (uint32_t)row;
    }
    for (builder.span = count; builder.span > 1; builder.span /= 2) {
        TRY(parallel_each(task, count / builder.span, halve_node, &builder));
    }
    return parallel_each(task, count, fill_cell, &builder);
}
