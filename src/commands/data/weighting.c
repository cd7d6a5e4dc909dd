#include "weighting.h"

#include "base/text.h"

bool weighting_names_columns(Call *call, const char *option) {
    const Table *table = call_table(call);
    return call_has(call, option) && (!text_equal(call_text(call, option), "none") ||
                                      table_position(table, "none") < table->column_count);
}

Status weighting_read(Call *call, Weighting *weighting) {
    if (!weighting_names_columns(call, "weight")) {
        return call_has(call, "weights") && !call_has(call, "weight")
                   ? FAIL(call->error, "weights= says what kind the weights are. Name their column "
                                       "too, with weight=.")
                   : STATUS_OK;
    }
    TRY(call_column(call, "weight", &weighting->column));
    const Table *data = &call->state->dataset->table;
    if (table_position(data, weighting->column->name) == data->column_count) {
        return FAIL(
            call->error,
            "%s is no column of the data. To weight the rows by it, copy it first with let.",
            weighting->column->name);
    }
    if (!call_has(call, "weights")) {
        call_settle_text(call, "weights", space_weight_names[WEIGHTS_SAMPLING]);
    }
    weighting->kind = (WeightKind)call_choice(call, "weights");
    return STATUS_OK;
}
