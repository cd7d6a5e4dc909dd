#include "cells.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "voronoi.h"

typedef struct Filling {
    const Points *source;
    const Cells *cells;
    const uint32_t *starts; /* of each cell in `members` */
    const uint32_t *members;
    float *centres;
} Filling;

static size_t padded(size_t count) {
    return size_blocks(count, POINTS_PADDING) * POINTS_PADDING;
}

static Status fill_cell(void *context, size_t index, UNUSED Task *task) {
    const Filling *job = context;
    const Points *points = &job->cells->points;
    Cell *cell = &job->cells->cells[index];
    float *centre = job->centres + index * points->columns;
    cell->centre = centre;

    for (size_t point = cell->begin; point < cell->end; point++) {
        const uint32_t row = job->members[job->starts[index] + point - cell->begin];
        const float *from = points_at(job->source, row);
        float *to = points_at(points, point);
        for (size_t column = 0; column < points->columns; column++) {
            to[column * POINTS_BLOCK] = from[column * POINTS_BLOCK];
        }
        points->norms[point] = job->source->norms[row];
        cell->largest_norm = fmaxf(cell->largest_norm, points->norms[point]);
        job->cells->rows[point] = row;
        job->cells->places[row] = (uint32_t)point;
    }
    for (size_t point = cell->end; point < padded(cell->end); point++) {
        points->norms[point] = INFINITY;
    }
    return STATUS_OK;
}

static size_t count_cells(size_t rows, size_t fewest) {
    size_t count = 1;
    while (16 * count * count <= rows &&
           rows / (2 * count) >= fewest + (size_t)2 * POINTS_PADDING) {
        count *= 2;
    }
    return count;
}

static Status lay_out(const uint32_t *starts, Arena *arena, Cells *cells, Error *error) {
    size_t begin = 0;
    for (size_t index = 0; index < cells->count; index++) {
        const size_t size = starts[index + 1] - starts[index];
        cells->cells[index] = (Cell){.begin = begin, .end = begin + size};
        cells->widest = size_max(cells->widest, padded(size));
        begin += padded(size);
    }
    cells->points.padded_rows = begin;
    cells->points.values = arena_allocate(arena, begin, cells->points.columns * sizeof(float));
    cells->points.norms = ARENA_ARRAY(arena, float, begin);
    cells->rows = ARENA_ARRAY(arena, uint32_t, begin);
    return arena_check(arena, error);
}

Status cells_build(const Points *points, size_t fewest, Arena *arena, Cells *cells, Task *task) {
    SCRATCH(scratch);
    const size_t count = count_cells(points->rows, fewest);
    *cells = (Cells){.points = *points,
                     .places = ARENA_ARRAY(arena, uint32_t, points->rows),
                     .count = count,
                     .cells = ARENA_ARRAY(arena, Cell, count)};
    float *middles = arena_allocate(arena, count, points->columns * sizeof(float));
    uint32_t *nearest = ARENA_ARRAY(scratch, uint32_t, points->rows);
    uint32_t *members = ARENA_ARRAY(scratch, uint32_t, points->rows);
    uint32_t *starts = ARENA_ARRAY(scratch, uint32_t, count + 2);
    TRY(arena_check(arena, &task->error));

    Points centres;
    TRY(voronoi_centres(points, count, scratch, &centres, task));
    TRY(voronoi_assign(points, &centres, nearest, task));
    for (size_t place = 0; place < count * points->columns; place++) {
        middles[place] = (float)centres.exact.values[place];
    }

    sort_into_buckets(nearest, NULL, points->rows, count, starts, members);
    TRY(lay_out(starts, arena, cells, &task->error));
    return parallel_each(task, count, fill_cell,
                         &(Filling){points, cells, starts, members, middles});
}

const Cell *cells_of_point(const Cells *cells, size_t point) {
    const Cell *cell = cells->cells;
    for (size_t step = cells->count / 2; step > 0; step /= 2) {
        cell += cell[step].begin <= point ? step : 0;
    }
    return cell;
}
