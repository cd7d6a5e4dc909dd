#include "editing.h"

#include "base/text.h"

#include <string.h>

Status editing_select(Call *call, const char *option, Selection *selection) {
    SCRATCH(scratch);
    Names names;
    TRY(names_index(call_table(call), scratch, &names, call->error));
    return selection_resolve(&names, call_text(call, option), call->arena, selection, call->error);
}

void editing_warn_stale(Call *call, const ColumnList *columns) {
    for (size_t position = 0; position < call->state->result_count; position++) {
        const Result *result = call->state->results[position].result;
        const char *reason = results_staleness(call->state, result);
        for (size_t index = 0; reason != NULL && index < columns->count; index++) {
            if (results_owner(call->state, columns->columns[index]) == result) {
                report_warn(call->report, "The result %s is stale: %s.", result->name, reason);
                break;
            }
        }
    }
}

Status editing_new_name(Call *call, const char *option, const char **name) {
    *name = call_text(call, option);
    const bool quoted = !text_equal(arguments_find(&call->arguments, option)->typed, *name);
    if (**name == '\0' || (!quoted && strpbrk(*name, "+*/^<>!?:,(){}") != NULL)) {
        return FAIL(call->error,
                    "\"%.80s\" cannot name a column as it stands. Use letters, digits and _, or "
                    "put an odd name in backticks.",
                    *name);
    }
    return STATUS_OK;
}

Status editing_put(Call *call, const Column *column, const char **deed) {
    const Table *table = &call->state->dataset->table;
    *deed = table_position(table, column->name) < table->column_count ? "Replaced" : "Made";
    return state_put_columns(call->state, &(ColumnList){1, &column}, call->error);
}

const char *editing_mention(const Call *call, const Column *column) {
    const Table *table = &call->state->dataset->table;
    return mention_column(call->arena, table->columns[table_position(table, column->name)]);
}

Column *editing_successor(Call *call, const Column *original, const double *numbers) {
    Column *column = column_of_numbers(call->arena, original->name, numbers, original->rows);
    if (column != NULL) {
        column->description = arena_optional_text(call->arena, original->description);
        column->lineage = lineage_of(call->arena, &(ColumnList){1, &original});
    }
    return column;
}

void editing_warn_doubts(Call *call, const Evaluation *evaluation) {
    for (size_t index = 0; index < evaluation->doubt_count; index++) {
        report_warn(call->report, "%s", evaluation->doubts[index]);
    }
    editing_warn_stale(call, &evaluation->read);
}

void editing_warn_undefined(Call *call, size_t count) {
    report_count(call->report, "undefined", count);
    if (count > 0) {
        report_warn(call->report,
                    "%s could not be computed, as after a division by zero or the log of a "
                    "negative number, and became missing.",
                    text_count(call->arena, count, "value"));
    }
}
