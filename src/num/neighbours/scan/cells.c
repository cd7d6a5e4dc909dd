#include "cells.h"

#include "base/macros.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "voronoi.h"

enum {
    MOST_CROWDING = 4, /* a cell's points, over those of the average centre */
};

typedef struct Filling {
    const Points *source;
    const Cells *cells;
    const uint32_t *members;
    const uint32_t *firsts; /* of each cell in `members` */
} Filling;

static size_t padded(size_t count) {
    return size_blocks(count, POINTS_PADDING) * POINTS_PADDING;
}

static Status fill_cell(void *context, size_t index, UNUSED Task *task) {
    const Filling *job = context;
    const Points *points = &job->cells->points;
    Cell *cell = &job->cells->cells[index];

    for (size_t point = cell->begin; point < cell->end; point++) {
        const uint32_t row = job->members[job->firsts[index] + point - cell->begin];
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

static size_t count_centres(size_t rows, size_t fewest) {
    size_t count = 1;
    while (16 * count * count <= rows &&
           rows / (2 * count) >= fewest + (size_t)2 * POINTS_PADDING) {
        count *= 2;
    }
    return count;
}

static void add_cell(Cells *cells, size_t size, const float *centre) {
    const size_t begin = cells->points.padded_rows;
    cells->cells[cells->count++] = (Cell){.begin = begin, .end = begin + size, .centre = centre};
    cells->widest = size_max(cells->widest, padded(size));
    cells->points.padded_rows += padded(size);
}

/* `starts` are those of each centre's points. There will be at most twice as many cells. */
static void lay_out(const uint32_t *starts, const float *centres, size_t count, Cells *cells,
                    uint32_t *firsts) {
    const size_t most = MOST_CROWDING * size_blocks(cells->points.rows, count);
    cells->points.padded_rows = 0;
    for (size_t centre = 0; centre < count; centre++) {
        size_t first = starts[centre];
        const size_t end = starts[centre + 1];
        for (size_t pieces = size_max(1, size_blocks(end - first, most)); pieces > 0; pieces--) {
            const size_t size = (end - first) / pieces;
            firsts[cells->count] = (uint32_t)first;
            add_cell(cells, size, centres + centre * cells->points.columns);
            first += size;
        }
    }
    while (cells->count % count != 0) {
        add_cell(cells, 0, centres);
    }
}

Status cells_build(const Points *points, size_t fewest, Arena *arena, Cells *cells, Task *task) {
    SCRATCH(scratch);
    const size_t count = count_centres(points->rows, fewest);
    *cells = (Cells){.points = *points,
                     .places = ARENA_ARRAY(arena, uint32_t, points->rows),
                     .cells = ARENA_ARRAY(arena, Cell, 2 * count)};
    float *middles = arena_allocate(arena, count, points->columns * sizeof(float));
    uint32_t *nearest = ARENA_ARRAY(scratch, uint32_t, points->rows);
    uint32_t *members = ARENA_ARRAY(scratch, uint32_t, points->rows);
    uint32_t *starts = ARENA_ARRAY(scratch, uint32_t, count + 2);
    uint32_t *firsts = ARENA_ARRAY(scratch, uint32_t, 2 * count);
    TRY(arena_check(arena, &task->error));
    TRY(arena_check(scratch, &task->error));

    Points centres;
    TRY(voronoi_centres(points, count, scratch, &centres, task));
    TRY(voronoi_assign(points, &centres, nearest, task));
    for (size_t place = 0; place < count * points->columns; place++) {
        middles[place] = (float)centres.exact.values[place];
    }
    sort_into_buckets(nearest, NULL, points->rows, count, starts, members);
    lay_out(starts, middles, count, cells, firsts);

    const size_t room = cells->points.padded_rows;
    cells->points.values = arena_allocate(arena, room, points->columns * sizeof(float));
    cells->points.norms = ARENA_ARRAY(arena, float, room);
    cells->rows = ARENA_ARRAY(arena, uint32_t, room);
    TRY(arena_check(arena, &task->error));
    return parallel_each(task, cells->count, fill_cell, &(Filling){points, cells, members, firsts});
}

const Cell *cells_of_point(const Cells *cells, size_t point) {
    const Cell *cell = cells->cells;
    for (size_t step = cells->count / 2; step > 0; step /= 2) {
        cell += cell[step].begin <= point ? step : 0;
    }
    return cell;
}
