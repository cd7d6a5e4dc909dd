#include "base/limits.h"
#include "base/text.h"
#include "shell/call.h"
#include "table/groups.h"
#include "table/selection.h"

enum {
    ROWS_SHOWN = 40,
};

static void report_frequencies(Call *call, const Column *column, const Groups *groups) {
    const size_t present = call_rows(call).count - groups->missing;
    report_sizes(call->report, "table", groups->sizes, groups->count);
    report_count(call->report, "missing", groups->missing);
    report_say(call->report, "%s has %s in %s, and is missing in %s.",
               names_quote(call->arena, column->name),
               text_count(call->arena, groups->count, "different value"),
               text_count(call->arena, present, "row"), number_grouped(groups->missing).text);

    const bool labelled = column->label_count > 0;
    Grid *grid = report_grid(call->report, "table", NULL);
    grid_caption(grid, "Numbers of rows", NULL);
    grid_column(grid, mention_column(call->arena, column), GRID_TEXT, 0);
    if (labelled) {
        grid_column(grid, "code", GRID_EXACT, 0);
    }
    grid_column(grid, "rows", GRID_COUNT, 0);
    grid_column(grid, "share", GRID_PERCENT, 1);
    grid_show_at_most(grid, ROWS_SHOWN);

    for (size_t group = 0; group < groups->count; group++) {
        grid_text(grid, groups->names[group]);
        if (labelled) {
            grid_number(grid, groups->values[group]);
        }
        grid_number(grid, (double)groups->sizes[group]);
        grid_number(grid, (double)groups->sizes[group] / (double)present);
    }
}

/* `counts` has a last row and a last column of totals. */
static void show_crossed(Call *call, const char *heading, const Groups *down, const Groups *across,
                         const Matrix *counts) {
    Grid *grid = report_grid(call->report, "table", NULL);
    grid_caption(grid, "Numbers of rows", NULL);
    grid_column(grid, heading, GRID_TEXT, 0);
    for (size_t column = 0; column <= across->count; column++) {
        grid_column(grid, column < across->count ? across->names[column] : "total", GRID_COUNT, 0);
    }
    grid_show_at_most(grid, ROWS_SHOWN);
    for (size_t row = 0; row <= down->count; row++) {
        grid_text(grid, row < down->count ? down->names[row] : "total");
        grid_numbers(grid, matrix_row(counts, row), counts->columns);
    }
}

static Status report_crossed(Call *call, const Column *first, const Groups *down,
                             const Column *second) {
    SCRATCH(scratch);
    const RowSet rows = call_rows(call);
    Groups across;
    TRY(groups_build(second, rows, scratch, &across, call->error));
    if (across.count > LIMIT_CROSS_COLUMNS || down->count * across.count > LIMIT_CROSS_CELLS) {
        return FAIL(
            call->error,
            "A table of %s by %s values is over the limit of %s across and %s cells. Group the "
            "values first, for instance with let and round.",
            number_grouped(down->count).text, number_grouped(across.count).text,
            number_grouped(LIMIT_CROSS_COLUMNS).text, number_grouped(LIMIT_CROSS_CELLS).text);
    }
    const Matrix counts = matrix_create(scratch, down->count, across.count);
    const Matrix framed = matrix_create(scratch, down->count + 1, across.count + 1);
    TRY(arena_check(scratch, call->error));

    size_t counted = 0;
    for (size_t index = 0; index < rows.count; index++) {
        if (down->members[index] != GROUP_MISSING && across.members[index] != GROUP_MISSING) {
            matrix_row(&counts, (size_t)down->members[index])[across.members[index]]++;
            counted++;
        }
    }
    for (size_t row = 0; row < counts.rows; row++) {
        for (size_t column = 0; column < counts.columns; column++) {
            const double count = matrix_row(&counts, row)[column];
            matrix_row(&framed, row)[column] = count;
            matrix_row(&framed, row)[counts.columns] += count;
            matrix_row(&framed, counts.rows)[column] += count;
        }
    }
    matrix_row(&framed, counts.rows)[counts.columns] = (double)counted;

    report_matrix(call->report, "table", &counts);
    report_texts(call->report, "across", across.names, across.count);
    report_count(call->report, "missing", rows.count - counted);
    report_say(call->report, "%s down and %s across, in %s; %s left out for a missing value.",
               names_quote(scratch, first->name), names_quote(scratch, second->name),
               text_count(scratch, counted, "row"), number_grouped(rows.count - counted).text);
    show_crossed(call, mention_column(scratch, first), down, &across, &framed);
    return STATUS_OK;
}

static Status run(Call *call) {
    SCRATCH(scratch);
    const Column *first;
    const Column *second;
    Groups groups;
    TRY(call_column(call, "column", &first));
    TRY(call_column(call, "across", &second));
    TRY(groups_build(first, call_rows(call), scratch, &groups, call->error));

    report_texts(call->report, "values", groups.names, groups.count);
    if (second != NULL) {
        return report_crossed(call, first, &groups, second);
    }
    report_frequencies(call, first, &groups);
    return STATUS_OK;
}

const Command command_count = {
    .name = "count",
    .menu = MENU_DATA,
    .summary = "Count a column's values, or cross two",
    .help = "Counts the kept rows with each value of a column, or with each pair of values of two "
            "columns. Shares are of the rows that have a value.",
    .example = "count species; count species island",
    .keys = "table, values, across, missing",
    .options =
        (const Option[]){
            {"column", OPTION_COLUMN, "The column to count", .positional = true, .required = true},
            {"across", OPTION_COLUMN, "A second column, for a cross-table", .positional = true},
            {0},
        },
    .effect = EFFECT_LOOKS,
    .role = ROLE_COUNTING,
    .run = run,
};
