#include "first_row.h"

#include "../../types/cell.h"
#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    JUDGED_RECORDS = 30,
    LONGEST_REPLY = 24,
    LONG_SERIES = 8, /* too many numbers to be in order by chance */
};

/* Numbers and dates less words, in the first rows of a column. */
static int value_balance(const Excerpt *body, size_t column) {
    int values = 0;
    int words = 0;
    for (size_t index = 0; index < size_min(body->count, JUDGED_RECORDS); index++) {
        const CellKind kind = record_kind(&body->records[index], column);
        values += kind == CELL_NUMBER || kind == CELL_DATE;
        words += kind == CELL_WORD;
    }
    return values - words;
}

/* What people answer where a number is asked for. "No" also heads a column of numbers. */
static bool is_reply(const char *text) {
    return (cell_is_refusal(text) && strlen(text) < LONGEST_REPLY && strchr(text, '?') == NULL) ||
           (cell_means_zero(text) && !text_equal_ignoring_case(text, "no"));
}

size_t first_row_count_headings(const Excerpt *excerpt) {
    const Record *first = &excerpt->records[0];
    const Excerpt body = excerpt_below(excerpt, 1);
    size_t count = 0;
    for (size_t column = 0; column < first->extent && count < 2; column++) {
        if (record_kind(first, column) == CELL_WORD && value_balance(&body, column) > 0 &&
            !excerpt_holds(&body, column, first->cells[column]) &&
            !is_reply(first->cells[column])) {
            count++;
        }
    }
    return count;
}

/* The record's numbers, as far as they could be names: years, wavelengths or 0, 1, 2. */
typedef struct Series {
    size_t count;
    bool is_ordered; /* rising or falling */
    bool is_even;    /* rising in equal steps */
    bool is_whole;
    bool are_years;
} Series;

static bool number_in(const Record *record, size_t column, double *value) {
    const char *text = record_cell(record, column);
    if (number_parse(text, strlen(text), value)) {
        return true;
    }
    Numeral numeral;
    const bool is_number = cell_number(text, DECIMAL_POINT, &numeral) ||
                           cell_number(text, DECIMAL_COMMA, &numeral) ||
                           cell_flagged_number(text, DECIMAL_POINT, &numeral) ||
                           cell_flagged_number(text, DECIMAL_COMMA, &numeral);
    *value = is_number ? numeral.value : 0;
    return is_number;
}

static Series find_series(const Record *record) {
    Series series = {.is_ordered = true, .is_even = true, .is_whole = true, .are_years = true};
    double previous = 0;
    double step = 0;
    for (size_t column = 0; column < record->extent; column++) {
        double value;
        if (!number_in(record, column, &value)) {
            continue;
        }
        series.is_whole &= strpbrk(record->cells[column], ".,") == NULL;
        step = series.count == 1 ? value - previous : step;
        series.is_ordered &= series.count == 0 || (value - previous) * step > 0;
        series.is_even &= series.count == 0 || (step > 0 && value - previous == step);
        series.are_years &= value >= 1800 && value <= 2100;
        previous = value;
        series.count++;
    }
    series.are_years &= series.is_whole && series.count > 0;
    return series;
}

/* True if no number below one of the first record's could be a year, or a measure of that size. */
static bool are_unlike_years(const Excerpt *excerpt) {
    const size_t rows = size_min(excerpt->count, JUDGED_RECORDS);
    for (size_t column = 0; column < excerpt->records[0].extent; column++) {
        double value;
        for (size_t row = 1; row < rows && number_in(&excerpt->records[0], column, &value); row++) {
            if (number_in(&excerpt->records[row], column, &value) && value == floor(value) &&
                value >= 500 && value < 10000) {
                return false;
            }
        }
    }
    return rows > 2;
}

static bool has_rows_of_years(const Excerpt *excerpt) {
    const size_t rows = size_min(excerpt->count, JUDGED_RECORDS);
    size_t count = 0;
    for (size_t row = 1; row < rows; row++) {
        count += find_series(&excerpt->records[row]).are_years;
    }
    return 2 * count >= rows;
}

static bool has_only_first_in_order(const Excerpt *excerpt) {
    for (size_t row = 1; row < size_min(excerpt->count, JUDGED_RECORDS); row++) {
        if (find_series(&excerpt->records[row]).is_ordered) {
            return false;
        }
    }
    return true;
}

static bool names_are_numbers(const Excerpt *excerpt) {
    const Record *first = &excerpt->records[0];
    const Record *second = &excerpt->records[1];
    const Series names = find_series(first);
    const Series data = find_series(second);
    const bool has_corner = record_kind(first, 0) != CELL_NUMBER;
    const bool counts_from_zero = text_equal(record_cell(first, has_corner), "0");

    if (record_count_kind(first, CELL_DATE) > record_count_kind(second, CELL_DATE) + 1) {
        return true;
    }
    if (names.are_years && ((names.count > 1 && names.is_ordered && !has_rows_of_years(excerpt)) ||
                            are_unlike_years(excerpt))) {
        return true;
    }
    if (names.count >= LONG_SERIES && names.is_ordered && has_only_first_in_order(excerpt)) {
        return true;
    }
    if (!names.is_whole || names.count < 2) {
        return false;
    }
    return names.is_even && (names.count >= 3 || counts_from_zero) &&
           (!data.is_whole || (names.count >= 6 && !data.is_even) ||
            (record_kind(first, 0) == CELL_BLANK && record_kind(second, 0) != CELL_BLANK));
}

/* As in "item,1,2" above rows of nothing but words. */
static bool has_numbers_only_above_words(const Excerpt *excerpt) {
    const Record *first = &excerpt->records[0];
    const Excerpt body = excerpt_below(excerpt, 1);
    for (size_t column = 0; column < first->extent; column++) {
        const CellKind kind = record_kind(first, column);
        if ((kind == CELL_NUMBER || kind == CELL_DATE) && value_balance(&body, column) >= -1) {
            return false;
        }
    }
    return true;
}

static bool repeats(const Record *first, const Record *other) {
    for (size_t column = 0; column < first->extent; column++) {
        if (!text_equal(first->cells[column], record_cell(other, column))) {
            return false;
        }
    }
    return first->filled > 1;
}

/* True if the first record's cell is also one of several answers in its column. A header that
 * comes again shows nothing, nor does a box that is ticked by writing its name. */
static bool is_answer(const Excerpt *excerpt, size_t column) {
    const Record *first = &excerpt->records[0];
    const char *text = record_cell(first, column);
    bool comes_again = false;
    bool has_other = false;
    for (size_t index = 1; index < excerpt->count && *text != '\0'; index++) {
        const char *cell = record_cell(&excerpt->records[index], column);
        comes_again =
            comes_again || (text_equal(cell, text) && !repeats(first, &excerpt->records[index]));
        has_other |= *cell != '\0' && !text_equal(cell, text);
    }
    return comes_again && has_other;
}

static size_t count_answers(const Excerpt *excerpt) {
    size_t count = 0;
    for (size_t column = 0; column < excerpt->records[0].extent; column++) {
        count += is_answer(excerpt, column);
    }
    return count;
}

static bool has_words_above_values(const Excerpt *excerpt) {
    const Excerpt body = excerpt_below(excerpt, 1);
    for (size_t column = 0; column < excerpt->records[0].extent; column++) {
        const char *text = excerpt->records[0].cells[column];
        if (record_kind(&excerpt->records[0], column) == CELL_WORD && !is_reply(text) &&
            value_balance(&body, column) > 0) {
            return true;
        }
    }
    return false;
}

/* Names seldom come again as values of their own columns, and answers do. */
static bool starts_with_answers(const Excerpt *excerpt) {
    if (has_words_above_values(excerpt)) {
        return false;
    }
    const size_t answers = count_answers(excerpt);
    const size_t filled = excerpt->records[0].filled;
    return answers == filled || (answers > 1 && 3 * answers >= filled);
}

/* One word among a row of numbers in no order, unless it is in the corner, is a stray. */
static bool starts_with_headings(const Excerpt *excerpt) {
    const Record *first = &excerpt->records[0];
    const size_t headings = first_row_count_headings(excerpt);
    if (headings != 1 || record_kind(first, 0) != CELL_NUMBER) {
        return headings > 0;
    }
    const Series numbers = find_series(first);
    return numbers.are_years || (numbers.is_ordered && numbers.is_whole);
}

bool first_row_is_names(const Excerpt *excerpt) {
    const Record *first = &excerpt->records[0];
    if (!record_has_values(first)) {
        return !starts_with_answers(excerpt);
    }
    if (excerpt->count == 1) {
        return record_count_kind(first, CELL_WORD) > 0;
    }
    return starts_with_headings(excerpt) || names_are_numbers(excerpt) ||
           has_numbers_only_above_words(excerpt);
}

const char *first_row_recurring_name(const Excerpt *table) {
    const Record *first = &table->records[0];
    if (has_words_above_values(table) || record_has_values(first)) {
        return NULL;
    }
    for (size_t column = 0; column < first->extent; column++) {
        if (is_answer(table, column)) {
            return first->cells[column];
        }
    }
    return NULL;
}
