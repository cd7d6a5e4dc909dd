#include "commands/rows.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    WIDEST_CELL = 30, /* a table would cut longer texts short */
    MOST_IN_A_TABLE = 30,
    MOST_COLUMNS = 200, /* unless they are named */
};

/* The first of the kept rows, in the order of the data pane. */
static Status choose_rows(Call *call, Arena *arena, RowSet *chosen) {
    const RowSet kept = call_rows(call);
    const uint32_t *order = call->state->ordering.rows;
    const size_t table_rows = call->state->dataset->table.rows;
    *chosen = (RowSet){size_min(call_size(call, "n"), kept.count), kept.rows};
    if (order == NULL) {
        return STATUS_OK;
    }
    bool *is_kept = ARENA_ARRAY(arena, bool, table_rows);
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, chosen->count);
    TRY(arena_check(arena, call->error));
    for (size_t index = 0; index < kept.count; index++) {
        is_kept[kept.rows[index]] = true;
    }
    for (size_t place = 0, count = 0; count < chosen->count; place++) {
        rows[count] = order[place];
        count += is_kept[order[place]];
    }
    chosen->rows = rows;
    return STATUS_OK;
}

const char *rows_cell(Call *call, const Column *column, size_t row) {
    NumberText storage;
    if (column->numbers == NULL || isnan(column->numbers[row])) {
        return column_text(column, row, &storage);
    }
    const double value = column->numbers[row];
    const Result *owner = results_owner(call->state, column);
    if (owner != NULL && column == result_labels(owner)) {
        return results_cluster_name(call->state, owner, (size_t)value, call->arena);
    }
    storage = number_exact(value);
    const bool is_computed = strlen(storage.text) > 12 && value != trunc(value);
    return column_value_label(column, value)
               ?: arena_text(call->arena, is_computed ? number_brief(value).text : storage.text);
}

static bool fits_a_table(Call *call, const ColumnList *columns, RowSet rows) {
    bool fits = columns->count <= MOST_IN_A_TABLE;
    for (size_t column = 0; fits && column < columns->count; column++) {
        for (size_t index = 0; fits && index < rows.count; index++) {
            const char *text = rows_cell(call, columns->columns[column], rows.rows[index]);
            fits = text_width(text) <= WIDEST_CELL;
        }
    }
    return fits;
}

static void show_table(Call *call, const char *title, const ColumnList *columns, RowSet rows) {
    Grid *grid = report_grid(call->report, "rows", title);
    grid_mark_personal(grid);
    grid_show_at_most(grid, rows.count);
    grid_column(grid, "row", GRID_COUNT, 0);
    for (size_t column = 0; column < columns->count; column++) {
        const Column *shown = columns->columns[column];
        grid_column(grid, shown->name, shown->numbers != NULL ? GRID_EXACT : GRID_TEXT, 0);
    }
    for (size_t index = 0; index < rows.count; index++) {
        grid_number(grid, (double)table_row_number(&call->state->dataset->table, rows.rows[index]));
        for (size_t column = 0; column < columns->count; column++) {
            grid_text(grid, rows_cell(call, columns->columns[column], rows.rows[index]));
        }
    }
}

static void show_one_by_one(Call *call, const ColumnList *columns, RowSet rows) {
    const size_t shown =
        call_has(call, "columns") ? columns->count : size_min(columns->count, MOST_COLUMNS);
    for (size_t index = 0; index < rows.count; index++) {
        const size_t number = table_row_number(&call->state->dataset->table, rows.rows[index]);
        BUFFER(text);
        for (size_t column = 0; column < shown; column++) {
            const char *cell = rows_cell(call, columns->columns[column], rows.rows[index]);
            buffer_format(text, "%s%s: %s", column > 0 ? "; " : "", columns->columns[column]->name,
                          *cell != '\0' ? cell : "missing");
        }
        report_say(call->report, "Row %s. %s", number_grouped(number).text,
                   buffer_keep(text, call->arena));
    }
    if (shown < columns->count) {
        report_aside(call->report, "There are %s; name those to see.",
                     text_count(call->arena, columns->count - shown, "more column"));
    }
}

void rows_show(Call *call, const char *title, const ColumnList *columns, RowSet rows) {
    if (fits_a_table(call, columns, rows)) {
        show_table(call, title, columns, rows);
        return;
    }
    if (title != NULL) {
        report_say(call->report, "%s:", title);
    }
    show_one_by_one(call, columns, rows);
}

static Status report_records(Call *call, const ColumnList *columns, RowSet rows) {
    SCRATCH(scratch);
    const char **keys = column_list_names(call->arena, columns);
    Value *records = ARENA_ARRAY(scratch, Value, rows.count);
    Value *cells = ARENA_ARRAY(scratch, Value, columns->count);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->arena, call->error));
    for (size_t column = 0; column < columns->count; column++) {
        keys[column] = arena_text(call->arena, keys[column]);
    }

    for (size_t index = 0; index < rows.count; index++) {
        TRY(task_check(call->task));
        const uint32_t row = rows.rows[index];
        for (size_t place = 0; place < columns->count; place++) {
            const Column *column = columns->columns[place];
            cells[place] =
                column->numbers != NULL
                    ? value_number(keys[place], column->numbers[row])
                    : value_text(call->arena, keys[place],
                                 column->codes[row] != 0 ? column->levels[column->codes[row]]
                                                         : NULL);
        }
        records[index] = value_record(call->arena, NULL, cells, columns->count);
    }
    report_value(call->report, value_list(call->arena, "rows", records, rows.count));
    return STATUS_OK;
}

static Status run(Call *call) {
    SCRATCH(scratch);
    ColumnList columns;
    RowSet rows;
    TRY(call_columns(call, "columns", &columns));
    TRY(choose_rows(call, scratch, &rows));
    if (columns.count == 0) {
        const Table *table = call_table(call);
        columns = (ColumnList){table->column_count, table->columns};
    }

    TRY(report_records(call, &columns, rows));
    const char *sorted = call->state->ordering.rows != NULL ? call->state->ordering.column : NULL;
    report_say(call->report, "%s %s%s%s.",
               rows.count < call_rows(call).count
                   ? arena_format(scratch, "The first %s of", number_grouped(rows.count).text)
                   : "All",
               text_count(scratch, call_rows(call).count, "row"),
               sorted != NULL ? ", sorted by " : "", sorted ?: "");
    rows_show(call, NULL, &columns, rows);
    return STATUS_OK;
}

const Command command_rows = {
    .name = "rows",
    .menu = MENU_DATA,
    .question = QUESTION_CONTENTS,
    .summary = "Print some rows, with their text in full",
    .help = "Prints the first kept rows, in the file's order or that of sort. Long texts are given "
            "whole. Long fractions are rounded for reading, but not in --json.",
    .example = "sort body_mass_g; rows species body_mass_g n=5",
    .keys = "rows",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The columns, if not all", .positional = true},
            {"n", OPTION_INTEGER, "How many rows", "10", .least = 1, .most = LIMIT_LIST_ITEMS},
            {0},
        },
    .effect = EFFECT_READS,
    .run = run,
};
