#include "pairs.h"

#include "base/macros.h"
#include "base/sort.h"
#include "plot/figure.h"

#include <math.h>

enum {
    LINES_SHOWN = 15,
    MOST_DRAWN = 500,
};

Status pairs_begin(const Matrix *values, Arena *arena, Pairs *pairs, Error *error) {
    const size_t count = values->rows;
    SCRATCH(scratch);
    double *sizes = ARENA_ARRAY(scratch, double, count *count / 2);
    uint32_t *listed = ARENA_ARRAY(scratch, uint32_t, count * count / 2);
    uint32_t *cells = ARENA_ARRAY(arena, uint32_t, count * count / 2);
    *pairs = (Pairs){*values, matrix_create(arena, count, count),
                     matrix_create(arena, count, count), 0, cells};
    TRY(arena_check(scratch, error));
    TRY(arena_check(arena, error));

    for (size_t cell = 0; cell < count * count; cell++) {
        pairs->lows.values[cell] = pairs->highs.values[cell] = (double)NAN;
        if (cell / count < cell % count && !isnan(values->values[cell])) {
            sizes[pairs->count] = fabs(values->values[cell]);
            listed[pairs->count++] = (uint32_t)cell;
        }
    }
    TRY(sort_order_falling(sizes, pairs->count, cells, error));
    for (size_t place = 0; place < pairs->count; place++) {
        cells[place] = listed[cells[place]];
    }
    return STATUS_OK;
}

void pairs_set(const Matrix *matrix, size_t cell, double value) {
    matrix->values[cell] = matrix_row(matrix, cell % matrix->rows)[cell / matrix->rows] = value;
}

Grid *pairs_report(Report *report, const Pairs *pairs, const char *name, const char *heading) {
    report_matrix(report, "ci_low", &pairs->lows);
    report_matrix(report, "ci_high", &pairs->highs);
    Grid *grid = report_grid(report, name, NULL);
    grid_column(grid, "first", GRID_TEXT, 0);
    grid_column(grid, "second", GRID_TEXT, 0);
    grid_column(grid, heading, GRID_BOUNDED, 2);
    grid_column(grid, "95% from", GRID_BOUNDED, 2);
    grid_column(grid, "to", GRID_BOUNDED, 2);
    grid_show_at_most(grid, LINES_SHOWN);
    return grid;
}

void pairs_add_line(Grid *grid, const Pairs *pairs, const char *const *names, size_t cell) {
    grid_text(grid, names[cell / pairs->values.rows]);
    grid_text(grid, names[cell % pairs->values.rows]);
    grid_number(grid, pairs->values.values[cell]);
    grid_number(grid, pairs->lows.values[cell]);
    grid_number(grid, pairs->highs.values[cell]);
}

void pairs_draw(const Pairs *pairs, const char *const *names, Figure *figure) {
    const size_t count = size_min(pairs->count, MOST_DRAWN);
    const char *labels[MOST_DRAWN];
    figure_add_rule(figure, &(PlotRule){.vertical = true, .ink = INK_MUTED});
    for (size_t place = 0; place < count; place++) {
        const size_t cell = pairs->cells[place];
        labels[place] = arena_format(figure->arena, "%s - %s", names[cell / pairs->values.rows],
                                     names[cell % pairs->values.rows]);
        figure_add_interval(figure, &(PlotInterval){.at = (double)place,
                                                    .low = pairs->lows.values[cell],
                                                    .high = pairs->highs.values[cell],
                                                    .middle = pairs->values.values[cell],
                                                    .horizontal = true});
    }
    figure_name_axis(figure, &figure->y, labels, count);
    figure->x.from_zero = true;
}
