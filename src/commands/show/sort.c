#include "base/sort_threaded.h"
#include "shell/call.h"
#include "table/groups.h"

/* Text sorts by the rank of its group. Missing values are NaN, which comes last either way. */
static Status find_keys(Call *call, const Column *column, Arena *arena, const double **keys) {
    *keys = column->numbers;
    if (column->numbers != NULL) {
        return STATUS_OK;
    }
    const RowSet rows = table_all_rows(arena, &call->state->dataset->table);
    double *ranks = ARENA_ARRAY(arena, double, column->rows);
    Groups groups;
    TRY(arena_check(arena, call->error));
    TRY(groups_build(column, rows, arena, &groups, call->error));

    for (size_t row = 0; row < column->rows; row++) {
        ranks[row] = column_is_missing(column, row) ? (double)NAN : groups.members[row];
    }
    *keys = ranks;
    return STATUS_OK;
}

static Status put_marked_first(Call *call) {
    const Marks *marks = &call->state->marks;
    const size_t count = call->state->dataset->table.rows;
    if (marks->count == 0) {
        return FAIL(call->error, "No rows are marked. Mark some first, as with mark where=.");
    }
    uint32_t *rows = ARENA_ARRAY(call->arena, uint32_t, count);
    TRY(arena_check(call->arena, call->error));
    size_t next[2] = {marks->count, 0};
    for (uint32_t row = 0; row < count; row++) {
        rows[next[marks->flags[row]]++] = row;
    }
    call->state->ordering =
        (Ordering){.arena = call->arena, .column = "the marks", .by_marks = true, .rows = rows};
    report_say(call->report, "The marked rows are listed first.");
    return STATUS_OK;
}

static Status run(Call *call) {
    if (call_has(call, "marked")) {
        return put_marked_first(call);
    }
    const Column *column;
    TRY(call_column(call, "column", &column));
    if (column == NULL) {
        call->state->ordering = (Ordering){0};
        report_say(call->report, "Rows are listed in the file's order.");
        return STATUS_OK;
    }

    const bool descending = call_choice(call, "order") == 1;
    SCRATCH(scratch);
    const double *keys;
    uint32_t *rows = ARENA_ARRAY(call->arena, uint32_t, column->rows);
    TRY(arena_check(call->arena, call->error));
    TRY(find_keys(call, column, scratch, &keys));
    TRY(sort_order_threaded(keys, column->rows, descending, rows, call->task));

    call->state->ordering =
        (Ordering){call->arena, arena_text(call->arena, column->name), descending, .rows = rows};
    report_say(call->report, "Rows are listed by %s, %s first.", column->name,
               descending ? "highest" : "lowest");
    return STATUS_OK;
}

const Command command_sort = {
    .name = "sort",
    .menu = MENU_SHOW,
    .question = QUESTION_LOOKING,
    .summary = "List the rows by a column",
    .help = "Orders the rows of the data pane, or without a column puts them back in the file's "
            "order. It changes no result, and export keeps the file's order.",
    .example = "sort body_mass_g order=descending",
    .options =
        (const Option[]){
            {"column", OPTION_COLUMN, "The column to sort by", .positional = true, .asked = true},
            {"order", OPTION_CHOICE, "The direction", "ascending",
             .choices = CHOICES("ascending", "descending")},
            {"marked", OPTION_CHOICE, "List the marked rows first, in place of a column",
             .choices = CHOICES("first"), .excludes = "column"},
            {0},
        },
    .effect = EFFECT_READS,
    .run = run,
};
