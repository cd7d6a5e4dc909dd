#include "num/points.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "num/panel.h"

_Static_assert((int)POINTS_BLOCK == (int)PANEL_LANES, "a block of points is a panel");

enum {
    CENTRE_SAMPLE = 127,
    BLOCK_VALUES = 1 << 16,
};

static const double farthest_packed = 1e15;

/* The median of evenly spaced rows: unlike the mean, it stays among the data when one is wild. */
static double typical_value(const Matrix *matrix, size_t column) {
    const size_t count = size_min(matrix->rows, CENTRE_SAMPLE);
    uint64_t keys[2 * CENTRE_SAMPLE];
    uint32_t rows[2 * CENTRE_SAMPLE];

    for (size_t index = 0; index < count; index++) {
        rows[index] = (uint32_t)(index * matrix->rows / count);
        keys[index] = sort_key(matrix_row(matrix, rows[index])[column]);
    }
    sort_pairs(keys, rows, count, keys + count, rows + count);
    return count == 0 ? 0 : matrix_row(matrix, rows[count / 2])[column];
}

double points_safe_scale(double extent) {
    int exponent = 0;
    frexp(extent, &exponent);

    /* The square of the scale must be finite too. */
    return ldexp(1, exponent < -500 ? 500 : -exponent);
}

float points_pack_row(const Points *points, const double *row, float *packed) {
    double norm = 0;
    for (size_t column = 0; column < points->columns; column++) {
        double value = (row[column] - points->centre[column]) * points->scale;
        if (fabs(value) > farthest_packed) {
            value = copysign(farthest_packed, value);
        }
        packed[column * POINTS_BLOCK] = (float)value;
        norm += points->metric == METRIC_MANHATTAN ? fabs(value) : value * value;
    }
    return (float)norm;
}

static Status pack_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Points *points = context;
    for (size_t row = begin; row < end; row++) {
        points->norms[row] =
            points_pack_row(points, matrix_row(&points->exact, row), points_at(points, row));
    }
    return STATUS_OK;
}

Status points_pack_like(const Points *model, const Matrix *prepared, Arena *arena, Points *points,
                        Task *task) {
    Points packed = *model;
    packed.rows = prepared->rows;
    packed.padded_rows = size_blocks(prepared->rows, POINTS_PADDING) * POINTS_PADDING;
    packed.exact = *prepared;
    packed.panels = NULL;
    const size_t packed_columns = metric_is_general(model->metric) ? 0 : packed.columns;
    packed.values = arena_allocate(arena, packed.padded_rows, packed_columns * sizeof(float));
    packed.norms = ARENA_ARRAY(arena, float, packed.padded_rows);
    TRY(arena_check(arena, &task->error));

    const size_t blocks = size_blocks(BLOCK_VALUES, POINTS_BLOCK * size_max(packed.columns, 1));
    if (packed_columns > 0) {
        TRY(parallel_blocks(task, packed.rows, blocks * POINTS_BLOCK, pack_range, &packed));
    }

    packed.largest_norm = 0;
    for (size_t row = 0; row < packed.rows; row++) {
        if (packed.norms[row] > packed.largest_norm) {
            packed.largest_norm = packed.norms[row];
        }
    }
    for (size_t row = packed.rows; row < packed.padded_rows; row++) {
        packed.norms[row] = INFINITY;
    }
    *points = packed;
    return STATUS_OK;
}

Status points_pack(const Matrix *prepared, Metric metric, Arena *arena, Points *points,
                   Task *task) {
    if (metric_is_general(metric)) {
        const Points model = {
            .columns = prepared->columns, .metric = metric, .scale = 1, .surrogate_scale = 1};
        return points_pack_like(&model, prepared, arena, points, task);
    }
    double *centre = ARENA_ARRAY(arena, double, prepared->columns);
    TRY(arena_check(arena, &task->error));
    for (size_t column = 0; column < prepared->columns; column++) {
        centre[column] = typical_value(prepared, column);
    }

    double extent;
    TRY(matrix_extent(prepared, centre, &extent, task));
    const double scale = points_safe_scale(extent);
    const Points model = {
        .columns = prepared->columns,
        .metric = metric,
        .centre = centre,
        .scale = scale,
        .surrogate_scale = metric == METRIC_MANHATTAN ? scale : scale * scale,
    };
    return points_pack_like(&model, prepared, arena, points, task);
}

Status points_lay_panels(Points *points, Arena *arena, Task *task) {
    const Matrix panels = matrix_create(arena, points->padded_rows, points->columns);
    TRY(arena_check(arena, &task->error));
    for (size_t row = 0; row < points->rows; row++) {
        TRY(task_check(task));
        panel_set(matrix_row(&panels, row - row % POINTS_BLOCK), row % POINTS_BLOCK,
                  matrix_row(&points->exact, row), points->columns);
    }
    points->panels = panels.values;
    return STATUS_OK;
}
