#include "editing.h"

#include "base/text.h"
#include "commands/literals.h"
#include "table/summary.h"

static Status run(Call *call) {
    const char *text = call_text(call, "expression");
    const char *name;
    TRY(editing_new_name(call, "name", &name));

    SCRATCH(scratch);
    Names names;
    Evaluation evaluation;
    TRY(names_index(call_table(call), scratch, &names, call->error));
    TRY(expression_evaluate(&names, text, NULL, call->arena, &evaluation, call->task));
    TRY(literals_note_expression(call, "expression", &names, NULL, &evaluation, &text));
    editing_warn_doubts(call, &evaluation);
    editing_warn_undefined(call, evaluation.undefined);

    Column *column = evaluation.column;
    column->name = arena_text(call->arena, name);
    column->lineage = lineage_of(call->arena, &evaluation.read);
    const char *deed;
    TRY(editing_put(call, column, &deed));

    const Summary extent = summary_extent(column, call_rows(call));
    const char *range = isnan(extent.min)
                            ? ""
                            : arena_format(scratch, " from %s to %s", number_brief(extent.min).text,
                                           number_brief(extent.max).text);
    report_text(call->report, "name", name);
    report_count(call->report, "n", extent.count);
    report_count(call->report, "missing", extent.missing);
    report_say(call->report, "%s %s: %s%s, and %s missing.", deed, names_quote(scratch, name),
               text_count(scratch, extent.count, column->numbers != NULL ? "value" : "text"), range,
               number_grouped(extent.missing).text);
    report_prose(call->report, PROSE_MEASURES, "The variable %s was computed as %s.",
                 editing_mention(call, column), mention_text(scratch, text));
    return STATUS_OK;
}

const Command command_let = {
    .name = "let",
    .menu = MENU_DATA,
    .question = QUESTION_COMPUTING,
    .summary = "Compute a new column",
    .help = "Computes a column for every row, also those that a filter has set aside, and replaces "
            "any column of that name. Functions such as sum, mean and answered work across a row. "
            "The result is missing wherever a value that it needs is.",
    .example = "let bill_shape = bill_length_mm / bill_depth_mm",
    .keys = "name, n, missing, undefined",
    .options =
        (const Option[]){
            {"name", OPTION_TEXT, "The column's name", .positional = true, .required = true},
            {"expression", OPTION_EXPRESSION, "Its value in each row", .positional = true,
             .required = true},
            {0},
        },
    .needs_real_data = true,
    .prepares = true,
    .run = run,
};
