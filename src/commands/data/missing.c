#include "editing.h"

#include "base/sort.h"
#include "base/text.h"
#include "commands/literals.h"
#include "table/dictionary.h"
#include "writeup/prose.h"

#include <string.h>

/* Every code as text, and those that are numbers or ranges also as rising numbers. */
typedef struct Codes {
    Dictionary *texts;
    double *numbers;
    size_t number_count;
    const char *word; /* the first that is not a number */
} Codes;

static Status read_codes(Call *call, Arena *scratch, Codes *codes) {
    const TextList typed = call_texts(call, "codes");
    double *numbers = NULL;
    size_t count = 0;

    for (size_t index = 0; index < typed.count; index++) {
        const char *text = typed.items[index];
        NumberList list = {0};
        Error not_numbers;
        dictionary_add(codes->texts, text, strlen(text));
        if (argument_parse_numbers("codes", text, scratch, &list, &not_numbers) != STATUS_OK) {
            /* A range that runs backwards or too far is a slip, not a word. */
            const char *dots = strstr(text, "..");
            double first;
            if (dots != NULL && number_parse(text, (size_t)(dots - text), &first)) {
                return FAIL(call->error, "%s", not_numbers.message);
            }
            codes->word = codes->word != NULL ? codes->word : text;
        }
        for (size_t item = 0; item < list.count; item++) {
            const NumberText exact = number_exact(list.values[item]);
            dictionary_add(codes->texts, exact.text, strlen(exact.text));
            ARENA_APPEND(scratch, numbers, count, list.values[item]);
        }
    }

    codes->numbers = numbers;
    codes->number_count = count;
    TRY(arena_check(scratch, call->error));
    return sort_numbers(numbers, count, call->error);
}

static bool is_text_code(const Codes *codes, const char *text) {
    return text != NULL && dictionary_find(codes->texts, text, strlen(text)) != 0;
}

static bool is_number_code(const Codes *codes, double value) {
    const double *first = codes->numbers;
    for (size_t count = codes->number_count; count > 1; count -= count / 2) {
        first += first[count / 2] <= value ? count / 2 : 0;
    }
    return codes->number_count > 0 && *first == value;
}

static bool holds_code(const Codes *codes, const Column *column, size_t row) {
    if (column->numbers == NULL) {
        return is_text_code(codes, column->levels[column->codes[row]]);
    }
    const double value = column->numbers[row];
    return is_number_code(codes, value) ||
           (codes->word != NULL && is_text_code(codes, column_value_label(column, value)));
}

/* Leaves `*cleared` NULL if no cell holds a code, so that nothing made from the column goes stale.
 */
static Status clear_codes(Call *call, const Codes *codes, const Column *column,
                          const Column **cleared, size_t *cells) {
    size_t row = 0;
    while (row < column->rows && !holds_code(codes, column, row)) {
        row++;
    }
    if (row == column->rows) {
        return STATUS_OK;
    }
    const bool numeric = column->numbers != NULL;
    Column *copy = column_derive(call->arena, column);
    double *numbers =
        numeric ? ARENA_COPY(call->arena, double, column->numbers, column->rows) : NULL;
    uint32_t *levels =
        numeric ? NULL : ARENA_COPY(call->arena, uint32_t, column->codes, column->rows);
    TRY(arena_check(call->arena, call->error));

    for (; row < column->rows; row++) {
        const bool found = holds_code(codes, column, row);
        *cells += found;
        if (numeric) {
            numbers[row] = found ? (double)NAN : numbers[row];
        } else {
            levels[row] = found ? 0 : levels[row];
        }
    }
    copy->numbers = numbers;
    copy->codes = levels;
    *cleared = copy;
    return STATUS_OK;
}

static Status require_words_to_match(Call *call, const Codes *codes, const ColumnList *columns) {
    for (size_t index = 0; index < columns->count; index++) {
        const Column *column = columns->columns[index];
        if (column->numbers == NULL || column->label_count > 0 || column->strays.count > 0) {
            return STATUS_OK;
        }
    }
    return FAIL(call->error,
                "These columns hold only numbers, so the codes must be numbers or ranges, as in "
                "codes=0,97..99, and not \"%.80s\".",
                codes->word);
}

/* Participant 99 is not a missing answer, nor is the 0 of a clustering's noise. */
static Status read_columns(Call *call, ColumnList *columns) {
    Selection selection;
    TRY(editing_select(call, "columns", &selection));
    const Column **answers = NULL;
    size_t count = 0;
    for (size_t index = 0; index < selection.list.count; index++) {
        const Column *column = selection.list.columns[index];
        if (selection.named[index] ||
            (column->type != COLUMN_ID && results_owner(call->state, column) == NULL)) {
            ARENA_APPEND(call->arena, answers, count, column);
        }
    }
    TRY(arena_check(call->arena, call->error));
    if (count == 0) {
        return FAIL(call->error,
                    "A pattern or a span passes over IDs and results, and nothing else "
                    "matches. To change an ID column, name it.");
    }
    *columns = (ColumnList){count, answers};
    return STATUS_OK;
}

static Status run(Call *call) {
    SCRATCH(scratch);
    DICTIONARY(texts, scratch);
    ColumnList columns;
    Codes codes = {.texts = texts};
    TRY(read_columns(call, &columns));
    const Column **cleared = ARENA_ARRAY(scratch, const Column *, columns.count);
    TRY(read_codes(call, scratch, &codes));
    if (codes.word != NULL) {
        TRY(require_words_to_match(call, &codes, &columns));
    }

    size_t count = 0;
    size_t cells = 0;
    for (size_t index = 0; index < columns.count; index++) {
        TRY(task_progress(call->task, index, columns.count));
        TRY(clear_codes(call, &codes, columns.columns[index], &cleared[count], &cells));
        count += cleared[count] != NULL;
    }
    const ColumnList changed = {count, cleared};
    TRY(state_put_columns(call->state, &changed, call->error));

    const TextList typed = literals_note_values(call, "codes", &columns);
    const char *listed = text_list(scratch, typed.items, typed.count, "or", 8);
    report_count(call->report, "cells", cells);
    if (cells == 0) {
        report_say(call->report, "No cell holds %s, so nothing changed.", listed);
        return STATUS_OK;
    }
    const char *names = column_list_text(scratch, &changed);
    report_say(call->report, "%s became missing, in %s.", text_count(scratch, cells, "cell"),
               names);
    report_prose(call->report, PROSE_DATA, "Values of %s in %s were treated as missing (%s).",
                 mention_text(scratch, listed), prose_columns(scratch, &changed),
                 prose_count(scratch, cells, "cell"));
    return STATUS_OK;
}

const Command command_missing = {
    .name = "missing",
    .menu = MENU_DATA,
    .question = QUESTION_CLEANING,
    .summary = "Treat codes such as -99 as missing",
    .help = "Makes every cell that holds one of the codes missing, also in rows that a filter has "
            "set aside. A code is a number, a range, a text answer or a value's label. describe "
            "points out likely ones.",
    .example = "missing body_mass_g codes=2700,6300",
    .keys = "cells",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The columns to look in", .positional = true,
             .required = true},
            {"codes", OPTION_TEXTS, "What stands for no answer, such as 0,-99", .required = true},
            {0},
        },
    .needs_real_data = true,
    .prepares = true,
    .run = run,
};
