#include "kind.h"

#include "base/text.h"

enum {
    KIND_NUMBERS = 0,
    MOST_CODES = 10,
    NAMES_LISTED = 6,
};

/* What a column's numbers look like. */
typedef struct Coding {
    bool is_whole;
    bool is_labelled; /* every one of them */
    double low;
    double high;
    bool has_middle; /* a value between those two */
} Coding;

static Coding find_coding(const Column *column) {
    Coding coding = {true, true, HUGE_VAL, -HUGE_VAL, false};
    for (size_t row = 0; coding.is_whole && row < column->rows; row++) {
        const double value = column->numbers[row];
        if (!isnan(value)) {
            coding.is_whole = value == floor(value);
            coding.is_labelled = coding.is_labelled && column_value_label(column, value) != NULL;
            coding.has_middle |=
                coding.low < coding.high && value != coding.low && value != coding.high;
            coding.low = fmin(coding.low, value);
            coding.high = fmax(coding.high, value);
        }
    }
    return coding;
}

static bool has_same_labels(const Column *column, const Column *other) {
    bool same = other->id != column->id && other->label_count == column->label_count;
    for (size_t index = 0; same && index < column->label_count; index++) {
        same = text_equal(column->labels[index].text, other->labels[index].text);
    }
    return same;
}

/* The items of a scale share their answers, as regions or diagnoses do not. */
static bool is_rating(const Table *table, const Column *column) {
    bool shared = false;
    for (size_t index = 0; !shared && index < table->column_count; index++) {
        shared = has_same_labels(column, table->columns[index]);
    }
    return column->is_ordered || shared;
}

bool kind_looks_like_categories(Call *call, const Column *column) {
    const Result *owner = results_owner(call->state, column);
    if (features_is_nominal(&call->state->choice.preparation, column) || column->is_category ||
        (owner != NULL && result_labels(owner) == column)) {
        return true;
    }
    const Coding coding = find_coding(column);
    const bool is_code = coding.is_whole && coding.low < coding.high;
    return is_code && (!coding.has_middle ||
                       (coding.is_labelled && !is_rating(&call->state->dataset->table, column)));
}

static void pin_kinds(Call *call, const ColumnList *columns, const bool *categories) {
    const Column **nominal = NULL;
    size_t count = 0;
    for (size_t index = 0; index < columns->count; index++) {
        if (categories[index]) {
            ARENA_APPEND(call->arena, nominal, count, columns->columns[index]);
        }
    }
    call_settle_text(call, "kind", count == columns->count ? "categories" : "numbers");
    if (count > 0 && count < columns->count) {
        call_settle_columns(call, "categories", &(ColumnList){.columns = nominal, .count = count});
    }
}

Status kind_find_categories(Call *call, const ColumnList *columns, bool **categories) {
    ColumnList named;
    TRY(call_columns(call, "categories", &named));
    *categories = ARENA_ARRAY(call->arena, bool, columns->count);
    TRY(arena_check(call->arena, call->error));
    for (size_t index = 0; index < named.count; index++) {
        if (!column_list_holds(columns, named.columns[index])) {
            return FAIL(call->error,
                        "%s is in categories=, but not among the columns. Add it there.",
                        named.columns[index]->name);
        }
    }

    const bool stated = call_has(call, "kind");
    for (size_t index = 0; index < columns->count; index++) {
        const Column *column = columns->columns[index];
        (*categories)[index] = column_list_holds(&named, column) ||
                               (stated ? call_choice(call, "kind") != KIND_NUMBERS
                                       : kind_looks_like_categories(call, column));
    }
    if (!stated) {
        pin_kinds(call, columns, *categories);
    }
    return STATUS_OK;
}

static bool is_short_scale(const Column *column) {
    const Coding coding = find_coding(column);
    return coding.is_whole && coding.high - coding.low < MOST_CODES;
}

void kind_explain(Call *call, const ColumnList *columns, const bool *categories) {
    const char **names[2] = {0};
    size_t counts[2] = {0};
    for (size_t index = 0; !call_given(call, "kind") && index < columns->count; index++) {
        const Column *column = columns->columns[index];
        const size_t side = categories[index];
        if (column->numbers != NULL && results_owner(call->state, column) == NULL &&
            (categories[index] || is_short_scale(column))) {
            ARENA_APPEND(call->arena, names[side], counts[side], column->name);
        }
    }

    const char *ratings = text_list(call->arena, names[0], counts[0], "and", NAMES_LISTED);
    const char *codes = text_list(call->arena, names[1], counts[1], "and", NAMES_LISTED);
    if (counts[1] > 0 && !call_given(call, "categories")) {
        report_aside(call->report, "%s %s read as categories; kind=numbers takes %s as amounts.",
                     codes, counts[1] > 1 ? "were" : "was", counts[1] > 1 ? "them" : "it");
    }
    if (counts[0] > 0) {
        report_aside(call->report, "%s %s. If the numbers only name groups, add %s.", ratings,
                     counts[0] > 1 ? "were read as ratings" : "was read as a rating",
                     columns->count > 1 ? "categories=" : "kind=categories");
    }
}
