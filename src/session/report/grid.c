#include "session/grid.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void grid_column(Grid *grid, const char *heading, GridFormat format, int decimals) {
    if (grid != NULL) {
        const char *marked = arena_text(grid->arena, heading);
        const char *plain = mention_plain(grid->arena, marked);
        const GridColumn column = {plain, format, decimals, plain != marked ? marked : NULL};
        ARENA_APPEND(grid->arena, grid->columns, grid->column_count, column);
    }
}

void grid_dim_below(Grid *grid, double size) {
    if (grid != NULL && grid->column_count > 0) {
        grid->columns[grid->column_count - 1].faint_below = size;
    }
}

void grid_abbreviate(Grid *grid, const char *brief) {
    if (grid != NULL && grid->column_count > 0) {
        grid->columns[grid->column_count - 1].brief = arena_optional_text(grid->arena, brief);
    }
}

GridCell grid_text_cell(Grid *grid, size_t cell, const char *text) {
    const char *marked = arena_text(grid->arena, text);
    const char *plain = mention_plain(grid->arena, marked);
    if (plain != marked) {
        ARENA_APPEND(grid->arena, grid->marked_cells, grid->marked_count,
                     (MarkedCell){cell, marked});
    }
    return (GridCell){.text = plain};
}

void grid_text(Grid *grid, const char *text) {
    if (grid != NULL) {
        const GridCell cell = grid_text_cell(grid, grid->cell_count, text);
        ARENA_APPEND(grid->arena, grid->cells, grid->cell_count, cell);
    }
}

void grid_number(Grid *grid, double number) {
    if (grid != NULL) {
        ARENA_APPEND(grid->arena, grid->cells, grid->cell_count, (GridCell){.number = number});
    }
}

void grid_numbers(Grid *grid, const double *numbers, size_t count) {
    for (size_t index = 0; index < count; index++) {
        grid_number(grid, numbers[index]);
    }
}

void grid_caption(Grid *grid, const char *caption, const char *note) {
    if (grid != NULL) {
        grid->caption = caption;
        grid->note = note;
    }
}

void grid_allow_turning(Grid *grid, const char *noun) {
    if (grid != NULL) {
        grid->turned = noun;
    }
}

void grid_show_at_most(Grid *grid, size_t rows) {
    if (grid != NULL) {
        grid->most_shown = rows;
    }
}

void grid_hide(Grid *grid) {
    if (grid != NULL) {
        grid->export_only = true;
    }
}

void grid_mark_personal(Grid *grid) {
    if (grid != NULL) {
        grid->holds_persons = true;
    }
}

size_t grid_rows(const Grid *grid) {
    return grid->column_count > 0 ? grid->cell_count / grid->column_count : 0;
}

const GridCell *grid_cell(const Grid *grid, size_t row, size_t column) {
    return &grid->cells[row * grid->column_count + column];
}

/* 5.100, to stand under 4.286. */
static NumberText brief_with_zeros(double number) {
    NumberText brief = number_brief(number);
    if (number != floor(number) && fabs(number) < 999) {
        snprintf(brief.text, sizeof brief.text, "%#.4g", number);
    }
    return brief;
}

static NumberText format_number(const GridColumn *column, double number) {
    switch (column->format) {
    case GRID_COUNT:
        return number >= 0 ? number_grouped((size_t)round(number)) : number_fixed(number, 0);
    case GRID_FIXED:
    case GRID_BOUNDED:
        return number_fixed(number, column->decimals);
    case GRID_P:
        return number < 0.001 ? (NumberText){"< 0.001"} : number_fixed(number, 3);
    case GRID_PERCENT: {
        NumberText share = number_fixed(100 * number, column->decimals);
        memcpy(share.text + strlen(share.text), "%", sizeof "%");
        return share;
    }
    case GRID_BRIEF:
        return brief_with_zeros(number);
    default:
        return number_exact(number);
    }
}

bool grid_is_faint(const Grid *grid, size_t row, size_t column) {
    return fabs(grid_cell(grid, row, column)->number) < grid->columns[column].faint_below;
}

bool grid_is_bold(const Grid *grid, size_t row, size_t column) {
    return grid->columns[column].faint_below > 0 && !grid_is_faint(grid, row, column);
}

const char *grid_cell_text(const Grid *grid, size_t row, size_t column, NumberText *storage) {
    const GridCell *cell = grid_cell(grid, row, column);
    if (cell->text != NULL || isnan(cell->number)) {
        return cell->text != NULL ? cell->text : "";
    }
    *storage = format_number(&grid->columns[column], cell->number);
    return storage->text;
}
