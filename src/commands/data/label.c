#include "base/text.h"
#include "shell/call.h"
#include "table/selection.h"

static Status run(Call *call) {
    const Table *table = call_table(call);
    const char *typed = call_text(call, "column");
    if (text_equal_ignoring_case(typed, "off") &&
        table_position(table, typed) == table->column_count) {
        state_set_label(call->state, NULL);
        report_text(call->report, "name", NULL);
        report_say(call->report, "Rows go by their numbers.");
        return STATUS_OK;
    }

    const Column *column;
    TRY(call_column(call, "column", &column));
    state_set_label(call->state, column);
    report_text(call->report, "name", column->name);
    report_say(call->report, "Rows go by %s in plots and lists.",
               names_quote(call->arena, column->name));
    return STATUS_OK;
}

const Command command_label = {
    .name = "label",
    .menu = MENU_DATA,
    .question = QUESTION_CLEANING,
    .summary = "Name the rows after a column",
    .help = "Names each row by its value in this column, in plots and lists and for nearest. A row "
            "without a value keeps its number, and label off returns to numbers.",
    .example = "label species",
    .keys = "name",
    .options =
        (const Option[]){
            {"column", OPTION_COLUMN, "The column of names, or off", .positional = true,
             .required = true},
            {0},
        },
    .needs_real_data = true,
    .run = run,
};
