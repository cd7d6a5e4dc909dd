#include "../weighting.h"
#include "base/text.h"
#include "reshaping.h"
#include "session/script.h"
#include "writeup/prose.h"

typedef struct Plan {
    Aggregate *aggregates;
    size_t count;
    const char **phrases; /* such as "the sum of a and b" */
    size_t phrase_count;
    Weighting weighting;
    RowSet rows; /* that count */
    Sample weighed;
} Plan;

static Status read_plan(Call *call, Plan *plan) {
    Arena *arena = call->arena;
    *plan = (Plan){0};
    ARENA_APPEND(arena, plan->phrases, plan->phrase_count, "the number of records");
    for (Statistic statistic = 0; statistic < STATISTICS; statistic++) {
        ColumnList columns;
        TRY(call_columns(call, statistic_names[statistic], &columns));
        for (size_t index = 0; index < columns.count; index++) {
            ARENA_APPEND(arena, plan->aggregates, plan->count,
                         (Aggregate){columns.columns[index], statistic});
        }
        if (columns.count > 0) {
            const char *phrase = arena_format(arena, "the %s of %s", statistic_words[statistic],
                                              prose_columns(arena, &columns));
            ARENA_APPEND(arena, plan->phrases, plan->phrase_count, phrase);
        }
    }
    return arena_check(arena, call->error);
}

/* Those of `use` are pinned, so that a saved model's step weights other data alike. */
static Status read_weights(Call *call, Arena *arena, Plan *plan) {
    const Weighting chosen = call->state->choice.preparation.weighting;
    if (chosen.column != NULL && !call_has(call, "weight")) {
        call_settle_typed(call, "weight", script_quote_name(call->arena, chosen.column->name));
        if (!call_has(call, "weights")) {
            call_settle_text(call, "weights", space_weight_names[chosen.kind]);
        }
    }
    TRY(weighting_read(call, &plan->weighting));
    return weights_take(&plan->weighting, call_rows(call), arena, &plan->rows, &plan->weighed,
                        call->error);
}

static void tell_of_weights(Call *call, const Plan *plan) {
    const char *weight = mention_column(call->arena, plan->weighting.column);
    const char *manner = sample_is_counted(&plan->weighed) ? "" : ", rescaled to average 1";
    const size_t weightless = call_rows(call).count - plan->rows.count;
    report_aside(call->report, "n, sums, means and medians are weighted by %s%s.", weight, manner);
    report_prose(call->report, PROSE_DATA, "The records were weighted by %s%s.", weight, manner);
    if (weightless > 0) {
        report_aside(call->report, "Left out, for a weight that is 0 or missing: %s.",
                     text_count(call->arena, weightless, "row"));
    }
}

static void tell(Call *call, const ColumnList *keys, const Numbering *groups, const Plan *plan) {
    Arena *arena = call->arena;
    const size_t left_out = reshaping_warn_ungrouped(call, keys, plan->rows, groups);
    const size_t used = plan->rows.count - left_out;
    report_say(call->report, "Grouped %s into %s, one for each %s.", text_count(arena, used, "row"),
               number_grouped(groups->count).text, column_list_text(arena, keys));
    report_prose(call->report, PROSE_DATA, "The %s%s were aggregated by %s into %s, each with %s.",
                 text_count(arena, used, "record"),
                 left_out > 0 ? arena_format(arena, " (after deleting %s with a missing key)",
                                             prose_number(arena, left_out))
                              : "",
                 prose_columns(arena, keys), text_count(arena, groups->count, "row"),
                 prose_list(arena, plan->phrases, plan->phrase_count));
}

static Status run(Call *call) {
    SCRATCH(scratch);
    ColumnList keys;
    Plan plan;
    Numbering groups;
    Reshaped reshaped;
    TRY(call_columns(call, "keys", &keys));
    TRY(read_plan(call, &plan));
    TRY(read_weights(call, scratch, &plan));
    TRY(reshaping_begin(call, &keys, plan.rows, scratch, &groups, &reshaped));
    TRY(reshaping_require_room(call, groups.count, keys.count + 1 + plan.count, "Ask for fewer."));
    TRY(reshape_aggregate(&groups, plan.rows, plan.weighed.weights, plan.aggregates, plan.count,
                          call->arena, call->task));

    reshaping_add(call, &reshaped,
                  reshape_count(&groups, plan.rows, plan.weighed.weights, call->arena));
    for (size_t index = 0; index < plan.count; index++) {
        reshaping_add(call, &reshaped, plan.aggregates[index].column);
        reshaping_note_read(call, &reshaped, &(ColumnList){1, &plan.aggregates[index].source});
    }
    tell(call, &keys, &groups, &plan);
    if (plan.weighting.column != NULL) {
        reshaping_note_read(call, &reshaped, &(ColumnList){1, &plan.weighting.column});
        tell_of_weights(call, &plan);
    }
    return reshaping_finish(call, &reshaped,
                            arena_format(scratch, "by %s", column_list_text(scratch, &keys)));
}

const Command command_group = {
    .name = "group",
    .menu = MENU_DATA,
    .question = QUESTION_SHAPE,
    .summary = "Make a table with a row for each group",
    .help = "Replaces the table with one that has a row for each value of the keys, such as each "
            "customer of a list of transactions. Its columns are the keys, the number of rows n, "
            "and COL_sum, COL_mean and so on. Only kept rows count, and missing cells are passed "
            "over; a row with a missing key is left out. Dates have a min and a max. Weights count "
            "in n, sums, means and medians.",
    .example = "group species island mean=*_mm max=body_mass_g; rows",
    .keys = "rows, names, missing",
    .options =
        (const Option[]){
            {"keys", OPTION_COLUMNS, "The columns that tell the groups apart", .positional = true,
             .required = true},
            {"sum", OPTION_COLUMNS, "Columns to add up"},
            {"mean", OPTION_COLUMNS, "Columns to average", .asked = true},
            {"median", OPTION_COLUMNS, "Columns whose median to take"},
            {"min", OPTION_COLUMNS, "Columns whose lowest or earliest value to take"},
            {"max", OPTION_COLUMNS, "Columns whose highest or latest value to take"},
            {"first", OPTION_COLUMNS, "Columns whose first value in the file to take"},
            {"last", OPTION_COLUMNS, "Columns whose last value in the file to take"},
            {"distinct", OPTION_COLUMNS, "Columns whose different values to count"},
            WEIGHTING_OPTIONS("The column that weights the rows, or none; by default that of use"),
            {0},
        },
    .needs_real_data = true,
    .prepares = true,
    .run = run,
};
