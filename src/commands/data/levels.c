#include "editing.h"

#include "base/text.h"
#include "commands/literals.h"
#include "table/dictionary.h"
#include "table/groups.h"
#include "writeup/prose.h"

#include <string.h>

typedef struct Order {
    const Dictionary *answers; /* an answer's code is its place, from 1 */
    const ValueLabel *labels;
    bool *met;
    RowSet all_rows;
} Order;

static Status read_order(Call *call, Dictionary *answers, Arena *scratch, Order *order) {
    const TextList typed = call_texts(call, "order");
    ValueLabel *labels = ARENA_ARRAY(call->arena, ValueLabel, typed.count);
    *order = (Order){answers, labels, ARENA_ARRAY(scratch, bool, typed.count),
                     table_all_rows(scratch, &call->state->dataset->table)};
    TRY(arena_check(call->arena, call->error));
    if (typed.count == 0) {
        return FAIL(call->error, "order= needs the answers, such as order=Never,Sometimes,Often.");
    }

    for (size_t index = 0; index < typed.count; index++) {
        const char *text = typed.items[index];
        const uint32_t code = dictionary_add(answers, text, strlen(text));
        TRY(arena_check(scratch, call->error));
        if (code != index + 1) {
            return FAIL(call->error, "\"%.80s\" is %s order=. Give each answer once.", text,
                        code == 0 ? "blank in" : "twice in");
        }
        labels[index] =
            (ValueLabel){call_number(call, "start") + (double)index, arena_text(call->arena, text)};
    }
    return STATUS_OK;
}

/* An answer's place in the order, from 0: by its exact text, or else ignoring case. */
static Status find_place(Call *call, const Order *order, const Column *column, const char *answer,
                         size_t *place) {
    size_t code = dictionary_find(order->answers, answer, strlen(answer));
    Nearest nearest = {.word = answer};
    for (size_t index = 0; code == 0 && index < order->answers->count; index++) {
        code = text_equal_ignoring_case(order->labels[index].text, answer) ? index + 1 : 0;
        text_offer(&nearest, order->labels[index].text);
    }
    if (code == 0) {
        const char *name = names_quote(call->arena, column->name);
        return FAIL(call->error,
                    "%s has the answer \"%.120s\", which order= lacks; the nearest there is "
                    "\"%.120s\". Add it, or if it means no answer, first run missing on it. count "
                    "%s lists the answers.",
                    name, answer, nearest.best, name);
    }
    *place = code - 1;
    return STATUS_OK;
}

static Status convert(Call *call, const Order *order, const Column *column, const Column **made) {
    SCRATCH(scratch);
    Groups groups;
    TRY(groups_build(column, order->all_rows, scratch, &groups, call->error));
    double *values = ARENA_ARRAY(scratch, double, groups.count);
    double *numbers = ARENA_ARRAY(call->arena, double, column->rows);
    Column *converted = editing_successor(call, column, numbers);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->arena, call->error));

    for (size_t group = 0; group < groups.count; group++) {
        size_t place;
        TRY(find_place(call, order, column, groups.names[group], &place));
        values[group] = order->labels[place].value;
        order->met[place] = true;
    }
    for (size_t row = 0; row < column->rows; row++) {
        const int32_t group = groups.members[row];
        numbers[row] = group != GROUP_MISSING ? values[group] : (double)NAN;
    }
    converted->labels = order->labels;
    converted->is_ordered = true;
    converted->label_count = order->answers->count;
    *made = converted;
    return STATUS_OK;
}

static Status report_order(Call *call, const Order *order, const ColumnList *columns) {
    SCRATCH(scratch);
    const size_t count = order->answers->count;
    const char **pairs = ARENA_ARRAY(scratch, const char *, count);
    const char **unmet = ARENA_ARRAY(scratch, const char *, count);
    TRY(arena_check(scratch, call->error));

    const TextList answers = literals_note_values(call, "order", columns);
    size_t unmet_count = 0;
    for (size_t index = 0; index < count; index++) {
        const ValueLabel *label = &order->labels[index];
        pairs[index] =
            arena_format(scratch, "%s = %s", number_exact(label->value).text, answers.items[index]);
        if (!order->met[index]) {
            unmet[unmet_count++] = label->text;
        }
    }
    const char *names = column_list_text(scratch, columns);
    const char *coding = text_list(scratch, pairs, count, "and", 12);
    report_texts(call->report, "names", column_list_names(scratch, columns), columns->count);
    report_say(call->report, "Coded %s as %s.", names, coding);
    if (unmet_count > 0) {
        report_aside(call->report, "Nobody answered %s.",
                     text_list(scratch, unmet, unmet_count, "or", 6));
    }
    report_prose(call->report, PROSE_MEASURES, "Answers to %s were coded as %s.",
                 prose_columns(scratch, columns),
                 mention_text(scratch, prose_list(scratch, pairs, count)));
    return STATUS_OK;
}

static Status run(Call *call) {
    SCRATCH(scratch);
    DICTIONARY(answers, scratch);
    ColumnList columns;
    Order order;
    TRY(call_columns(call, "columns", &columns));
    const Column **made = ARENA_ARRAY(scratch, const Column *, columns.count);
    TRY(read_order(call, answers, scratch, &order));

    for (size_t index = 0; index < columns.count; index++) {
        TRY(task_progress(call->task, index, columns.count));
        TRY(convert(call, &order, columns.columns[index], &made[index]));
    }
    TRY(state_put_columns(call->state, &(ColumnList){columns.count, made}, call->error));
    return report_order(call, &order, &columns);
}

const Command command_levels = {
    .name = "levels",
    .menu = MENU_DATA,
    .question = QUESTION_CLEANING,
    .summary = "Turn text answers into numbers",
    .help = "Numbers the answers in the order given, and keeps their words as value labels. Letter "
            "case need not match. An answer that is not in the order is an error, so that none "
            "is lost unnoticed.",
    .example = "levels sex order=female,male",
    .keys = "names",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The columns of answers", .positional = true,
             .required = true},
            {"order", OPTION_TEXTS, "The answers from lowest to highest", .required = true},
            {"start", OPTION_INTEGER, "The number of the first answer", "1", .least = -1000,
             .most = 1000},
            {0},
        },
    .needs_real_data = true,
    .prepares = true,
    .run = run,
};
