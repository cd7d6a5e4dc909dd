/* What keys do in the data pane. */
#include "../explorer.h"

#include "base/macros.h"
#include "base/text.h"
#include "session/space.h"
#include "table/selection.h"

#include <string.h>

/* The frame and the two lines of headings. */
static const int lines_around_rows = 4;

static size_t moved(size_t position, int steps, size_t count) {
    const size_t target =
        steps < 0 ? position - size_min(position, (size_t)-steps) : position + (size_t)steps;
    return size_min(target, count > 0 ? count - 1 : 0);
}

void data_follow(Explorer *explorer) {
    DataPane *data = &explorer->data;
    Sheet *sheet = &data->sheet;
    SCRATCH(scratch);
    const size_t count = sheet->table.column_count;
    const bool *ticks = ARENA_COPY(scratch, bool, sheet->chosen, count);

    /* Ticks that wait for a use to finish outlast the states before it; one that failed is undone.
     */
    const bool still_pending = data->choice_pending && engine_has_waiting(explorer->engine);
    sheet_follow(sheet, explorer_state(explorer));
    if (data->choice_pending && !still_pending && sheet->state != NULL) {
        sheet_find_chosen(sheet);
    }
    if (still_pending && ticks != NULL && count > 0 && sheet->table.column_count == count) {
        memcpy(sheet->chosen, ticks, count * sizeof *ticks);
    }
    data->choice_pending = still_pending;
    data->place = moved(data->place, 0, sheet->listing.count);
    data->column = moved(data->column, 0, sheet->table.column_count);
}

void data_reset(DataPane *data) {
    data->place = data->column = data->top_place = data->first_column = data->carded = 0;
}

void data_free(DataPane *data) {
    sheet_free(&data->sheet);
    buffer_free(&data->search);
}

void data_show_row(DataPane *data, uint32_t row) {
    const size_t place = sheet_find_row(&data->sheet, row);
    data->place = place < data->sheet.listing.count ? place : data->place;
}

static void move_across(Explorer *explorer, int steps) {
    DataPane *data = &explorer->data;
    data->column = moved(data->column, steps, data->sheet.table.column_count);
}

static void move_down(Explorer *explorer, int steps) {
    DataPane *data = &explorer->data;
    if (data->lists_columns) {
        move_across(explorer, steps);
    } else {
        data->place = moved(data->place, steps, data->sheet.listing.count);
    }
}

static void move_pages(Explorer *explorer, int pages) {
    move_down(explorer, pages * int_max(1, explorer->frames[PANE_DATA].height - lines_around_rows));
}

static const Column *current_column(const Explorer *explorer) {
    const DataPane *data = &explorer->data;
    static const Column none = {.name = ""};
    return data->sheet.table.column_count > 0 ? data->sheet.table.columns[data->column] : &none;
}

static void toggle_feature(Explorer *explorer, int argument UNUSED) {
    DataPane *data = &explorer->data;
    Sheet *sheet = &data->sheet;
    if (current_column(explorer)->numbers == NULL &&
        (!sheet->chosen || !sheet->chosen[data->column])) {
        explorer_notify(explorer, "%s holds text. levels turns ordered answers into numbers.",
                        current_column(explorer)->name);
        return;
    }
    if (sheet->chosen[data->column] && sheet_chosen_count(sheet) == 1) {
        explorer_notify(explorer, "That is the last feature. Tick another first.");
        return;
    }
    sheet->chosen[data->column] = !sheet->chosen[data->column];
    data->choice_pending = true;

    SCRATCH(scratch);
    const Column **columns = NULL;
    size_t count = 0;
    for (size_t column = 0; column < sheet->table.column_count; column++) {
        if (sheet->chosen[column]) {
            ARENA_APPEND(scratch, columns, count, sheet->table.columns[column]);
        }
    }
    explorer_run_live(explorer, "%s",
                      space_use_line(sheet->state, &(ColumnList){count, columns}, scratch));
}

static void sort_by_column(Explorer *explorer, int descending) {
    SCRATCH(scratch);
    const Ordering *ordering = &explorer_state(explorer)->ordering;
    const char *name = current_column(explorer)->name;
    explorer->data.place = 0;
    if (ordering->rows != NULL && text_equal(ordering->column, name) &&
        ordering->descending == (descending != 0)) {
        explorer_run_live(explorer, "sort");
    } else {
        explorer_run_live(explorer, "sort %s%s", names_quote(scratch, name),
                          descending ? " order=descending" : "");
    }
}

static void find_next(Explorer *explorer, int argument UNUSED) {
    DataPane *data = &explorer->data;
    const char *text = buffer_text(&data->search);
    if (text[0] == '\0' || data->sheet.listing.count == 0) {
        explorer_notify(explorer, "Press / to search first.");
    } else if (sheet_search(&data->sheet, text, &data->place, &data->column)) {
        data->lists_columns = false;
    } else {
        explorer_notify(explorer, "Found no \"%s\" in this column or in any column of text.", text);
    }
}

static void search_for(Explorer *explorer, const char *text) {
    buffer_truncate(&explorer->data.search, 0);
    buffer_add(&explorer->data.search, text);
    find_next(explorer, 0);
}

static void ask_search(Explorer *explorer, int argument UNUSED) {
    prompt_open(explorer, "Search: ", "", search_for);
}

static void go_to_row(Explorer *explorer, const char *text) {
    DataPane *data = &explorer->data;
    const RowSet listing = data->sheet.listing;
    double number;
    const bool is_number = number_parse(text, strlen(text), &number);
    for (size_t place = 0; is_number && place < listing.count; place++) {
        if ((double)table_row_number(&data->sheet.table, listing.rows[place]) == number) {
            data->place = place;
            data->lists_columns = false;
            return;
        }
    }
    explorer_notify(explorer, "No kept row has the number %s.", text);
}

static void ask_row(Explorer *explorer, int argument UNUSED) {
    prompt_open(explorer, "Go to row: ", "", go_to_row);
}

static void go_to_column(Explorer *explorer, const char *name) {
    const Table *table = &explorer->data.sheet.table;
    explorer->data.column = moved(table_position(table, name), 0, table->column_count);
}

static void ask_column(Explorer *explorer, int argument UNUSED) {
    overlay_choose_column(explorer, "Go to column", false, NULL, go_to_column);
}

static void toggle_view(Explorer *explorer, int argument UNUSED) {
    explorer->data.lists_columns = !explorer->data.lists_columns;
    explorer->data.first_column = 0;
}

static void show_column(Explorer *explorer, int argument UNUSED) {
    SCRATCH(scratch);
    const Column *column = current_column(explorer);
    explorer_run(explorer, "%s%s", column->numbers != NULL ? "plot histogram x=" : "count ",
                 names_quote(scratch, column->name));
}

static void plot_column(Explorer *explorer, int role) {
    plot_assign(explorer, (PlotRole)role, current_column(explorer)->name);
}

static void label_by_column(Explorer *explorer, int argument UNUSED) {
    SCRATCH(scratch);
    explorer_run(explorer, "label %s", names_quote(scratch, current_column(explorer)->name));
}

static void click(Explorer *explorer, int column UNUSED, int line) {
    DataPane *data = &explorer->data;
    if (data->lists_columns) {
        data->column = moved(data->first_column, line - 2, data->sheet.table.column_count);
    } else {
        data->place = moved(data->top_place, line - 3, data->sheet.listing.count);
    }
}

static const Binding bindings[] = {
    {{KEY_DOWN, 'j'}, "←→↑↓ h j k l", "move", .act = move_down, 1},
    {{KEY_UP, 'k'}, .act = move_down, -1},
    {{KEY_RIGHT, 'l'}, .act = move_across, 1},
    {{KEY_LEFT, 'h'}, .act = move_across, -1},
    {{KEY_NPAGE, KEY_CONTROL('f')}, "PgUp PgDn", "move by a page", .act = move_pages, 1},
    {{KEY_PPAGE, KEY_CONTROL('b')}, .act = move_pages, -1},
    {{KEY_HOME, 'g'}, "g G", "the first or the last row", .act = move_down, -TO_THE_END},
    {{KEY_END, 'G'}, .act = move_down, TO_THE_END},
    {{'^'}, "^ $", "the first or the last column", .act = move_across, -TO_THE_END},
    {{'$'}, .act = move_across, TO_THE_END},
    {{' '}, "Space", "put the column in or out of the features", "feature", .act = toggle_feature},
    {{'i'}, "i", "list the columns with their summaries, and back", .act = toggle_view},
    {{'\r', '\n', KEY_ENTER}, "Enter", "the column's histogram or counts", .act = show_column},
    {{'<'},
     "< >",
     "sort by the column, up or down; again for the file's order",
     .act = sort_by_column},
    {{'>'}, .act = sort_by_column, 1},
    {{'/'}, "/ n", "search, and find the next", .act = ask_search},
    {{'n'}, .act = find_next},
    {{'#'}, "#", "go to a row by number", .act = ask_row},
    {{'|'}, "|", "go to a column by name", .act = ask_column},
    {{'x'}, "x y C", "plot the column across, upwards or as colour", .act = plot_column, ROLE_X},
    {{'y'}, .act = plot_column, ROLE_Y},
    {{'C'}, .act = plot_column, ROLE_COLOR},
    {{'N'}, "N", "name the rows by the column", .act = label_by_column},
    {{'X'}, "X", "clear the marks", "clear", .command = "mark", .is_timely = selection_exists},
    {{0}},
};

const Pane data_pane = {"1 Data", data_draw, click, bindings};
