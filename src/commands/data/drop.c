#include "base/text.h"
#include "shell/call.h"
#include "writeup/prose.h"

static Status run(Call *call) {
    ColumnList columns;
    TRY(call_columns(call, "columns", &columns));
    TRY(state_drop_columns(call->state, &columns, call->error));

    const Table *table = &call->state->dataset->table;
    if (table->column_count == 0) {
        return FAIL(call->error, "That would drop every column. Keep at least one.");
    }
    const ColumnList left = {table->column_count, table->columns};
    const char *names = column_list_text(call->arena, &columns);
    report_texts(call->report, "names", column_list_names(call->arena, &left), left.count);
    report_say(call->report, "Dropped %s, which leaves %s.", names,
               text_count(call->arena, left.count, "column"));
    report_prose(call->report, PROSE_DATA, "The %s %s %s removed.",
                 columns.count == 1 ? "variable" : "variables",
                 prose_columns(call->arena, &columns), columns.count == 1 ? "was" : "were");
    return STATUS_OK;
}

const Command command_drop = {
    .name = "drop",
    .menu = MENU_DATA,
    .question = QUESTION_SUBSET,
    .summary = "Remove columns from the table",
    .help = "Removes columns from the table, and so from the features and from exports. The data "
            "file is not touched, and undo brings them back.",
    .example = "drop island sex",
    .keys = "names",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The columns to remove", .positional = true,
             .required = true},
            {0},
        },
    .needs_real_data = true,
    .run = run,
};
