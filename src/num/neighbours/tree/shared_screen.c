#include "shared_screen.h"

#include "base/macros.h"

static const double farthest_packed = 1e15;
static const double highest_limit = 1e32;

static ScreenRows rows_create(const SharedScreen *screen, size_t count, Arena *arena) {
    return (ScreenRows){arena_allocate(arena, count, screen->cells * sizeof(float)),
                        ARENA_ARRAY(arena, float, count),
                        arena_allocate(arena, count, 2 * screen->words * sizeof(uint32_t))};
}

/* Returns the row's norm. Its values and words go `step` apart. */
static float pack_row(const SharedScreen *screen, const double *row, size_t step, float *values,
                      uint32_t *sets) {
    for (size_t word = 0; word < 2 * screen->words; word++) {
        sets[word * step] = 0;
    }
    double norm = 0;
    for (size_t cell = 0; cell < screen->cells; cell++) {
        double value = (row[cell] - screen->centre[cell]) * screen->scale;
        value = fabs(value) > farthest_packed ? copysign(farthest_packed, value) : value;
        values[cell * step] = (float)value;
        if (isnan(value)) {
            continue;
        }
        const size_t word = cell / SCREEN_WORD_BITS;
        const uint32_t bit = 1U << cell % SCREEN_WORD_BITS;
        sets[word * step] |= bit;
        sets[(screen->words + word) * step] |=
            screen->metric != METRIC_GOWER || row[cell] != 0 ? bit : 0;
        norm += screen->metric == METRIC_SHARED_EUCLIDEAN ? value * value : fabs(value);
    }
    return (float)norm;
}

/* The means of the cells that are there. */
static Status find_centre(const Matrix *prepared, double *centre, double *counts, Task *task) {
    for (size_t row = 0; row < prepared->rows; row++) {
        TRY(task_check(task));
        const double *values = matrix_row(prepared, row);
        for (size_t column = 0; column < prepared->columns; column++) {
            if (!isnan(values[column])) {
                centre[column] += (values[column] - centre[column]) / ++counts[column];
            }
        }
    }
    return STATUS_OK;
}

Status shared_screen_build(const Matrix *prepared, Metric metric, Arena *arena,
                           const SharedScreen **screen, Task *task) {
    *screen = NULL;
    if (metric != METRIC_GOWER && metric != METRIC_SHARED_EUCLIDEAN &&
        metric != METRIC_SHARED_MANHATTAN) {
        return STATUS_OK;
    }
    const size_t cells = prepared->columns - 1;
    double *centre = ARENA_ARRAY(arena, double, 2 * prepared->columns);
    SharedScreen made = {metric, cells, size_blocks(cells, SCREEN_WORD_BITS), centre};
    made.points = rows_create(&made, prepared->rows, arena);
    TRY(arena_check(arena, &task->error));

    double extent;
    TRY(find_centre(prepared, centre, centre + prepared->columns, task));
    TRY(matrix_extent(prepared, centre, &extent, task));
    made.scale = points_safe_scale(extent);
    for (size_t row = 0; row < prepared->rows; row++) {
        TRY(task_check(task));
        made.points.norms[row] =
            pack_row(&made, matrix_row(prepared, row), 1, made.points.values + row * cells,
                     made.points.sets + 2 * row * made.words);
    }
    *screen = ARENA_COPY(arena, SharedScreen, &made, 1);
    return arena_check(arena, &task->error);
}

ScreenPanel shared_screen_panel_create(const SharedScreen *screen, Arena *arena) {
    return (ScreenPanel){.queries = rows_create(screen, PANEL_LANES, arena)};
}

void shared_screen_set_query(const SharedScreen *screen, const KdQuery *query, ScreenPanel *panel,
                             size_t lane) {
    const ScreenRows *queries = &panel->queries;
    queries->norms[lane] =
        pack_row(screen, query->row, PANEL_LANES, queries->values + lane, queries->sets + lane);
    panel->groups[lane] = query->group;
}

float shared_screen_limit(const SharedScreen *screen, double distance) {
    const double packed = distance * screen->scale;
    const double sum = screen->metric == METRIC_SHARED_EUCLIDEAN ? packed * packed : packed;
    const double mean = screen->metric == METRIC_GOWER ? sum : sum / (double)screen->cells;
    return (float)fmin(mean * (1 + 1e-6), highest_limit);
}
