#include "base/text.h"
#include "reshaping.h"
#include "writeup/prose.h"

typedef struct Plan {
    Aggregate *aggregates;
    size_t count;
    const char **phrases; /* such as "the sum of a and b" */
    size_t phrase_count;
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

static void tell(Call *call, const ColumnList *keys, const Numbering *groups, const Plan *plan) {
    Arena *arena = call->arena;
    const size_t left_out = reshaping_warn_ungrouped(call, keys, groups);
    const size_t used = call_rows(call).count - left_out;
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
    TRY(reshaping_begin(call, &keys, scratch, &groups, &reshaped));
    TRY(reshaping_require_room(call, groups.count, keys.count + 1 + plan.count, "Ask for fewer."));
    TRY(reshape_aggregate(&groups, call_rows(call), plan.aggregates, plan.count, call->arena,
                          call->task));

    reshaping_add(call, &reshaped, reshape_count(&groups, call_rows(call), call->arena));
    for (size_t index = 0; index < plan.count; index++) {
        reshaping_add(call, &reshaped, plan.aggregates[index].column);
        reshaping_note_read(call, &reshaped, &(ColumnList){1, &plan.aggregates[index].source});
    }
    tell(call, &keys, &groups, &plan);
    call_warn_of_unused_weights(call);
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
            "over; a row with a missing key is left out. Dates have a min and a max.",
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
            {0},
        },
    .needs_real_data = true,
    .prepares = true,
    .run = run,
};
