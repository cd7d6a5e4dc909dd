#include "outcome_kind.h"

#include "base/text.h"

enum {
    KIND_NUMBERS = 0,
    MOST_CODES = 10,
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

static bool looks_like_categories(Call *call, const Column *column) {
    const Result *owner = results_owner(call->state, column);
    if (column->numbers == NULL || column->is_category ||
        (owner != NULL && result_labels(owner) == column)) {
        return true;
    }
    const Coding coding = find_coding(column);
    const bool is_code = coding.is_whole && coding.low < coding.high;
    return is_code && (!coding.has_middle ||
                       (coding.is_labelled && !is_rating(&call->state->dataset->table, column)));
}

bool outcome_kind_is_categories(Call *call, const Column *column) {
    if (!call_has(call, "kind")) {
        call_settle_text(call, "kind",
                         looks_like_categories(call, column) ? "categories" : "numbers");
    }
    return call_choice(call, "kind") != KIND_NUMBERS;
}

void outcome_kind_explain(Call *call, const Column *column, bool categories) {
    if (call_given(call, "kind") || column->numbers == NULL ||
        results_owner(call->state, column) != NULL) {
        return;
    }
    const Coding coding = find_coding(column);
    if (categories) {
        report_aside(call->report, "%s was read as categories; kind=numbers compares its means.",
                     column->name);
    } else if (coding.is_whole && coding.high - coding.low < MOST_CODES) {
        report_aside(call->report,
                     "%s was read as a rating. If its numbers only name groups, add "
                     "kind=categories.",
                     column->name);
    }
}
