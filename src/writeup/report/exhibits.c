#include "exhibits.h"

#include "base/macros.h"
#include "base/text.h"
#include "plot/figure.h"
#include "rounding.h"
#include "session/privacy.h"
#include "session/resolve.h"
#include "session/space.h"

enum {
    MOST_TABLE_ROWS = 120,
    MOST_TABLE_COLUMNS = 24,
};

static const char *entitle(Arena *arena, const char *title, const char *subject) {
    return subject != NULL ? arena_format(arena, "%s, for %s", title, subject) : title;
}

/* A line for each of its columns, since a page is taller than it is wide. */
static const Grid *turn(const Grid *grid, Arena *arena) {
    Grid *turned = report_grid(&(Report){.arena = arena}, grid->name, grid->title);
    NumberText storage;
    grid_caption(turned, grid->caption, grid->note);
    grid_column(turned, grid->turned, GRID_TEXT, 0);
    for (size_t row = 0; row < grid_rows(grid); row++) {
        grid_column(turned,
                    arena_format(arena, "%s %s", grid->columns[0].heading,
                                 grid_cell_text(grid, row, 0, &storage)),
                    GRID_BRIEF, 0);
    }
    for (size_t column = 1; column < grid->column_count; column++) {
        grid_text(turned, grid->columns[column].heading);
        for (size_t row = 0; row < grid_rows(grid); row++) {
            grid_number(turned, grid_cell(grid, row, column)->number);
        }
    }
    return turned ?: grid;
}

void exhibits_add_table(const Outline *outline, const Grid *grid, const char *subject) {
    Arena *arena = outline->arena;
    if (grid == NULL || grid_rows(grid) == 0 || grid->export_only || grid->holds_persons) {
        return;
    }
    grid = resolve_grid(outline->account.state, AUDIENCE_PUBLIC, grid, arena);
    grid = grid->turned != NULL && grid_rows(grid) < grid->column_count ? turn(grid, arena) : grid;
    const size_t rows = grid_rows(grid);
    if (grid->column_count > MOST_TABLE_COLUMNS) {
        outline->markup->paragraph(
            outline->manuscript, PARAGRAPH_FAINT, NULL,
            arena_format(arena, "The %s table is too wide for a page.", grid->name));
        return;
    }

    const size_t shown = size_min(
        rows, rows > MOST_TABLE_ROWS && grid->most_shown > 0 ? grid->most_shown : MOST_TABLE_ROWS);
    const Caption caption = {
        arena_format(arena, "Table %zu", ++outline->manuscript->table_count),
        grid->caption != NULL ? entitle(arena, resolve_text(outline->account.state, AUDIENCE_PUBLIC, grid->caption, arena), subject) : grid->title ?: grid->name,
        shown < rows ? arena_format(arena, "The first %zu of %s lines are shown. %s", shown,
                                    number_grouped(rows).text, grid->note ?: "") : grid->note,
    };
    outline->markup->table(outline->manuscript, rounding_apply(grid, shown, arena), shown,
                           &caption);
}

static bool shows_stale_column(const State *state, const View *view) {
    const char *const names[] = {view->x, view->y, view->z, view->color};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const Column *column = NULL;
        Error gone;
        const Result *owner = names[index] != NULL && state_find_column(state, names[index],
                                                                        &column, &gone) == STATUS_OK
                                  ? results_owner(state, column)
                                  : NULL;
        if (owner != NULL && results_staleness(state, owner) != NULL) {
            return true;
        }
    }
    return false;
}

/* A column's values can appear in a legend, or beside bars and boxes. */
static bool names_people(const State *state, const View *view) {
    SCRATCH(scratch);
    const char *const names[] = {view->x, view->y, view->z, view->color};
    Error gone;
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const Column *column;
        if (names[index] != NULL &&
            state_find_column(state, names[index], &column, &gone) == STATUS_OK &&
            privacy_withholds(state, column)) {
            return true;
        }
    }
    ColumnList listed = {0};
    if (view->columns != NULL &&
        state_select_columns(state, view->columns, scratch, &listed, &gone) != STATUS_OK) {
        return false;
    }
    /* A plot of the data takes what it was not given from the features. */
    if (view->columns == NULL && view->of == NULL &&
        space_feature_columns(state, scratch, &listed, &gone) != STATUS_OK) {
        return false;
    }
    for (size_t index = 0; index < listed.count; index++) {
        if (privacy_withholds(state, listed.columns[index])) {
            return true;
        }
    }
    return false;
}

static bool is_new(Outline *outline, const View *view) {
    const char *line = view_line(view, outline->arena);
    for (size_t index = 0; index < outline->drawn_count; index++) {
        if (text_equal(outline->drawn[index], line)) {
            return false;
        }
    }
    ARENA_APPEND(outline->arena, outline->drawn, outline->drawn_count, line);
    return true;
}

static Legend legend_of(const Result *result, const View *view) {
    const PlotKind *kind = result != NULL ? view_find_kind(result->plots, view->kind) : NULL;
    Legend legend = kind != NULL && kind->legend != NULL ? *kind->legend : (Legend){0};
    if (result != NULL && result_is_clustering(result) && text_equal(view->kind, "scatter")) {
        legend.caption = view->color == NULL ? "The rows by cluster" : "The rows";
        legend.note = "Colour can make any cloud look divided, so a plot is no test of groups.";
    }
    const bool is_usual = view->beside == NULL && view->title == NULL && view->cluster == 0;
    legend.caption = is_usual ? legend.caption : NULL;
    return legend;
}

/* A plot that cannot be drawn any more, say of a dropped column, is left out. */
static Status add_figure(Outline *outline, const Result *result, const View *view,
                         const char *subject) {
    Call *call = outline->call;
    const State *state = outline->account.state;
    SCRATCH(scratch);
    const Figure *figure;
    if (!is_new(outline, view)) {
        return STATUS_OK;
    }
    if (names_people(state, view)) {
        outline->markup->paragraph(outline->manuscript, PARAGRAPH_FAINT, NULL,
                                   "A figure is left out here, because it could identify people.");
        return STATUS_OK;
    }
    if (shows_stale_column(state, view) || view_draw(state, view, call->language->data_plots,
                                                     scratch, &figure, call->task) != STATUS_OK) {
        TRY(arena_check(scratch, call->error));
        return task_check(call->task);
    }

    /* The caption takes the title's place. */
    const Legend legend = legend_of(result, view);
    Figure untitled = *figure;
    untitled.title = NULL;
    const char *own =
        legend.caption != NULL && legend.names_x && figure->x.label != NULL
            ? arena_format(scratch, "%s %s", legend.caption, mention_text(scratch, figure->x.label))
            : legend.caption;
    const char *title = legend.caption != NULL ? entitle(scratch, own, subject) : figure->title;
    const Caption caption = {
        arena_format(scratch, "Figure %zu", ++outline->manuscript->figure_count),
        result != NULL && view->color != NULL
            ? arena_format(scratch, "%s, coloured by %s", title ?: view->kind, view->color)
            : title ?: view->kind,
        legend.note,
    };
    TRY(outline->markup->figure(outline->manuscript, &untitled, legend.height, &caption,
                                call->task));
    return task_check(call->task);
}

Status exhibits_add_figures(Outline *outline, const Result *result, const char *subject) {
    const PlotKind *kinds = result != NULL ? result->plots : NULL;
    for (size_t index = 0; kinds != NULL && kinds[index].name != NULL; index++) {
        if (index == 0 || (kinds[index].legend != NULL && kinds[index].legend->usual)) {
            const View view = {.of = result->name, .kind = kinds[index].name};
            TRY(add_figure(outline, result, &view, subject));
        }
    }
    for (size_t index = 0; index < outline->account.count; index++) {
        const Step *step = outline->account.entries[index].step;
        const View *view = step->plotted;
        if (view != NULL && text_equal(view->of ?: "", result != NULL ? result->name : "")) {
            const State *now = outline->account.state;
            const View resolved = resolve_view(step->before ?: now, now, view, outline->arena);
            TRY(add_figure(outline, result, &resolved, subject));
        }
    }
    return STATUS_OK;
}
