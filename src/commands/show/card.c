#include "base/limits.h"
#include "base/text.h"
#include "commands/anchors.h"
#include "commands/matches.h"
#include "commands/rows.h"
#include "portrait.h"
#include "session/space.h"

enum {
    NEAREST_ROWS = 3,
    MOST_TEXTS = 4,
    WIDEST_TEXT = 160,
};

static const char *describe_membership(Call *call, uint32_t row) {
    const Result *result = results_latest(call->state, result_is_clustering);
    if (result == NULL || results_staleness(call->state, result) != NULL ||
        column_is_missing(result_labels(result), row)) {
        return "";
    }
    const size_t label = (size_t)result_labels(result)->numbers[row];
    const double *probabilities = result_membership(result, label);
    report_count(call->report, "cluster", label);
    if (probabilities != NULL) {
        report_number(call->report, "probability", probabilities[row]);
    }
    return arena_format(call->arena, ": %s %s%s", result->name,
                        results_cluster_name(call->state, result, label, call->arena),
                        probabilities != NULL ? arena_format(call->arena, ", with probability %.2f",
                                                             probabilities[row])
                                              : "");
}

static void say_texts(Call *call, uint32_t row) {
    const Table *table = &call->state->dataset->table;
    BUFFER(texts);
    for (size_t position = 0, count = 0; position < table->column_count && count < MOST_TEXTS;
         position++) {
        const Column *column = table->columns[position];
        const bool is_worded = column->numbers == NULL || column->is_category;
        if (is_worded && column != state_label(call->state) && !column_is_missing(column, row)) {
            buffer_format(texts, "%s%s: ", count++ > 0 ? "; " : "", column->name);
            text_add_fitted(texts, rows_cell(call, column, row), WIDEST_TEXT, false);
        }
    }
    if (texts->length > 0) {
        report_say(call->report, "%s.", buffer_keep(texts, call->arena));
    }
}

static Status say_unusual(Call *call, uint32_t row) {
    SCRATCH(scratch);
    const char *extremes;
    uint8_t *flags = ARENA_ARRAY(scratch, uint8_t, call->state->dataset->table.rows);
    TRY(arena_check(scratch, call->error));
    flags[row] = 1;
    TRY(portrait_extremes(call, flags, &extremes));
    if (extremes != NULL) {
        report_say(call->report, "It is %s.", extremes);
    }
    return STATUS_OK;
}

/* Unlike call_space, this gives no advice and pins no features: a card only looks. */
static Status find_space(Call *call, Arena *arena, Space *space) {
    ColumnList columns;
    const Features *features;
    Preparation preparation = call->state->choice.preparation;
    if (call->state->dataset->holds == HOLDS_DISTANCES) {
        return space_of_distances(call->state, arena, space, call->task);
    }
    TRY(space_feature_columns(call->state, arena, &columns, call->error));
    preparation.takes = call->arguments.command->takes;
    call_prepare_for_metric(call, &columns, &preparation);
    TRY(space_features(call->state, &columns, preparation, &features, call->task));
    *space = space_of_features(features, arena);
    return arena_check(arena, call->error);
}

/* A table without features, or a row that lacks some, has no neighbours but still has a card. */
static Status say_nearest(Call *call, uint32_t row) {
    SCRATCH(scratch);
    Space space;
    if (find_space(call, scratch, &space) != STATUS_OK) {
        return task_check(call->task);
    }
    const size_t place = matches_place(&space, row);
    if (place == space.sample.matrix.rows || space.sample.matrix.rows < 2) {
        return STATUS_OK;
    }

    Metric metric;
    Matches matches;
    TRY(call_metric(call, &space, &metric));
    TRY(matches_find(&space, metric, place, NEAREST_ROWS, scratch, &matches, call->task));
    const char *names[NEAREST_ROWS];
    size_t numbers[NEAREST_ROWS];
    for (size_t rank = 1; rank < matches.count; rank++) {
        const uint32_t other = space.rows[matches.rows[rank]];
        names[rank - 1] = state_row_mention(call->state, other, scratch);
        numbers[rank - 1] = table_row_number(&call->state->dataset->table, other);
    }
    report_sizes(call->report, "nearest", numbers, matches.count - 1);
    report_say(call->report, "Nearest: %s.",
               text_list(scratch, names, matches.count - 1, "and", NEAREST_ROWS));
    return STATUS_OK;
}

static Status run(Call *call) {
    const size_t number = call_size(call, "row");
    uint32_t row;
    if (!table_find_row(&call->state->dataset->table, (double)number, &row)) {
        return FAIL(call->error, "No row has the number %zu. Give one of the table's.", number);
    }
    TRY(call_require_rows(call));
    TRY(anchor_rows(call, number_exact((double)number).text));

    const bool is_named = state_label(call->state) != NULL;
    report_count(call->report, "row", number);
    report_say(call->report, "Row %zu%s%s%s.", number, is_named ? ", " : "",
               is_named ? state_row_mention(call->state, row, call->arena) : "",
               describe_membership(call, row));
    TRY(say_unusual(call, row));
    TRY(say_nearest(call, row));
    say_texts(call, row);
    return STATUS_OK;
}

const Command command_card = {
    .name = "card",
    .menu = MENU_SHOW,
    .question = QUESTION_LOOKING,
    .summary = "One row: its cluster, oddities and neighbours",
    .help = "Gives a row's label, its cluster in the latest clustering with the probability if the "
            "method has one, the features on which it is most unusual, and its nearest rows.",
    .example = "gmm k=3; card 1",
    .keys = "row, cluster, probability, nearest",
    .options =
        (const Option[]){
            {"row", OPTION_INTEGER, "The row's number", .positional = true, .required = true,
             .least = 1},
            OPTION_METRIC,
            {0},
        },
    .takes = TAKES_METRIC | TAKES_WEIGHTS,
    .effect = EFFECT_READS,
    .run = run,
};
