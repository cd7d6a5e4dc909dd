#include "voronoi.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "num/algebra.h"
#include "scan_kernel.h"

enum {
    POINTS_PER_CENTRE = 48,
    LLOYD_ROUNDS = 6,
    POWER_ITERATIONS = 5,
    BLOCK_POINTS = 8 * POINTS_PADDING,
};

typedef struct Assignment {
    const Points *points;
    const Points *centres;
    uint32_t *nearest;
} Assignment;

static Status assign_range(void *context, size_t begin, size_t end, UNUSED Task *task) {
    const Assignment *job = context;
    KERNEL_CHOOSE(scan_kernels)->assign(job->points, begin, end, job->centres, job->nearest);
    return STATUS_OK;
}

Status voronoi_assign(const Points *points, const Points *centres, uint32_t *nearest, Task *task) {
    return parallel_blocks(task, points->rows, BLOCK_POINTS, assign_range,
                           &(Assignment){points, centres, nearest});
}

/* Evenly spaced points, with the values that they have when packed. */
static Matrix take_sample(Arena *arena, const Points *points, size_t count) {
    const Matrix sample = matrix_create(arena, count, points->columns);
    for (size_t index = 0; index < count && sample.values != NULL; index++) {
        const float *packed = points_at(points, (2 * index + 1) * points->rows / (2 * count));
        for (size_t column = 0; column < sample.columns; column++) {
            matrix_row(&sample, index)[column] = (double)packed[column * POINTS_BLOCK];
        }
    }
    return sample;
}

/* One round of Lloyd's algorithm. A centre that no point chose stays where it is. */
static Status move_centres(const Points *sample, const Matrix *centres, Task *task) {
    SCRATCH(scratch);
    Points packed;
    uint32_t *nearest = ARENA_ARRAY(scratch, uint32_t, sample->rows);
    uint32_t *sizes = ARENA_ARRAY(scratch, uint32_t, centres->rows);
    TRY(arena_check(scratch, &task->error));
    TRY(points_pack_like(sample, centres, scratch, &packed, task));
    TRY(voronoi_assign(sample, &packed, nearest, task));

    for (size_t point = 0; point < sample->rows; point++) {
        double *centre = matrix_row(centres, nearest[point]);
        if (sizes[nearest[point]]++ == 0) {
            memset(centre, 0, centres->columns * sizeof *centre);
        }
        algebra_add_multiple(centre, 1, matrix_row(&sample->exact, point), centres->columns);
    }
    for (size_t index = 0; index < centres->rows; index++) {
        for (size_t column = 0; column < centres->columns && sizes[index] > 0; column++) {
            matrix_row(centres, index)[column] /= sizes[index];
        }
    }
    return STATUS_OK;
}

static void subtract_mean(const Matrix *rows, double *mean) {
    for (size_t row = 0; row < rows->rows; row++) {
        algebra_add_multiple(mean, 1 / (double)rows->rows, matrix_row(rows, row), rows->columns);
    }
    for (size_t row = 0; row < rows->rows; row++) {
        algebra_add_multiple(matrix_row(rows, row), -1, mean, rows->columns);
    }
}

/* Roughly the first principal component, by power iteration. */
static void find_direction(const Matrix *centred, double *direction, double *next) {
    const size_t columns = centred->columns;
    memcpy(direction, centred->values, columns * sizeof *direction);

    for (size_t iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
        memset(next, 0, columns * sizeof *next);
        for (size_t index = 0; index < centred->rows; index++) {
            const double *row = matrix_row(centred, index);
            algebra_add_multiple(next, algebra_dot(row, direction, columns), row, columns);
        }
        const double length = sqrt(algebra_dot(next, next, columns));
        for (size_t column = 0; column < columns && length > 0; column++) {
            direction[column] = next[column] / length;
        }
    }
}

/* Sorts some of the centres along their direction of most spread. */
static Status sort_centres(const Matrix *centres, uint32_t *order, size_t count, Error *error) {
    SCRATCH(scratch);
    const Matrix taken = matrix_take_rows(scratch, centres, order, count);
    double *direction = ARENA_ARRAY(scratch, double, centres->columns);
    double *spare = ARENA_ARRAY(scratch, double, centres->columns);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * count);
    uint32_t *spare_order = ARENA_ARRAY(scratch, uint32_t, count);
    TRY(arena_check(scratch, error));

    subtract_mean(&taken, spare);
    find_direction(&taken, direction, spare);
    for (size_t index = 0; index < count; index++) {
        keys[index] = sort_key(algebra_dot(matrix_row(&taken, index), direction, taken.columns));
    }
    sort_pairs(keys, order, count, keys + count, spare_order);
    return STATUS_OK;
}

/* Halves the centres again and again. */
static Status arrange(const Matrix *centres, Arena *arena, Matrix *arranged, Task *task) {
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, centres->rows);
    TRY(arena_check(arena, &task->error));
    for (size_t index = 0; index < centres->rows; index++) {
        order[index] = (uint32_t)index;
    }
    for (size_t span = centres->rows; span > 2; span /= 2) {
        for (size_t first = 0; first < centres->rows; first += span) {
            TRY(sort_centres(centres, order + first, span, &task->error));
        }
    }
    *arranged = matrix_take_rows(arena, centres, order, centres->rows);
    return arena_check(arena, &task->error);
}

Status voronoi_centres(const Points *points, size_t count, Arena *arena, Points *centres,
                       Task *task) {
    SCRATCH(scratch);
    const Points unit = {.columns = points->columns,
                         .metric = points->metric,
                         .centre = ARENA_ARRAY(arena, double, points->columns),
                         .scale = 1,
                         .surrogate_scale = 1};
    const Matrix taken =
        take_sample(scratch, points, size_min(points->rows, POINTS_PER_CENTRE * count));
    const Matrix moving = take_sample(scratch, points, count);
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));

    Points sample;
    TRY(points_pack_like(&unit, &taken, scratch, &sample, task));
    for (size_t round = 0; round < LLOYD_ROUNDS && count > 1; round++) {
        TRY(move_centres(&sample, &moving, task));
    }

    Matrix arranged;
    TRY(arrange(&moving, arena, &arranged, task));
    return points_pack_like(&unit, &arranged, arena, centres, task);
}
