/* Where the table starts, and which rows are its header. A first row that looks like the data
 * below it, or whose words come again as answers, is data; but years and other series, such as
 * wavelengths, can be names. A header that is one name short, as R writes it, means that rows
 * start with their names. */
#include "layout.h"

#include "../../types/cell.h"
#include "../../workbook/merges.h"
#include "base/macros.h"
#include "base/text.h"

#include <string.h>

enum {
    JUDGED_RECORDS = 30,
    WIDEST_GROUP = 1000,
    LONGEST_REPLY = 24,
    LONG_SERIES = 8, /* too many numbers to be in order by chance */
};

static Excerpt below(const Excerpt *excerpt, size_t skipped) {
    skipped = size_min(skipped, excerpt->count);
    return (Excerpt){.count = excerpt->count - skipped, .records = excerpt->records + skipped};
}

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

static bool recurs(const Excerpt *body, size_t column, const char *text) {
    for (size_t index = 0; index < body->count; index++) {
        if (text_equal(record_cell(&body->records[index], column), text)) {
            return true;
        }
    }
    return false;
}

/* What people answer where a number is asked for. "No" also heads a column of numbers. */
static bool is_reply(const char *text) {
    return (cell_is_refusal(text) && strlen(text) < LONGEST_REPLY && strchr(text, '?') == NULL) ||
           (cell_means_zero(text) && !text_equal_ignoring_case(text, "no"));
}

/* Counts, up to two, the words of the first record that stand above columns of values. */
static size_t count_headings(const Excerpt *excerpt) {
    const Record *first = &excerpt->records[0];
    const Excerpt body = below(excerpt, 1);
    size_t count = 0;
    for (size_t column = 0; column < first->extent && count < 2; column++) {
        if (record_kind(first, column) == CELL_WORD && value_balance(&body, column) > 0 &&
            !recurs(&body, column, first->cells[column]) && !is_reply(first->cells[column])) {
            count++;
        }
    }
    return count;
}

static bool has_values(const Record *record) {
    return record_count_kind(record, CELL_NUMBER) > 0 || record_count_kind(record, CELL_DATE) > 0;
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
    const Excerpt body = below(excerpt, 1);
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
    const Excerpt body = below(excerpt, 1);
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
    const size_t headings = count_headings(excerpt);
    if (headings != 1 || record_kind(first, 0) != CELL_NUMBER) {
        return headings > 0;
    }
    const Series numbers = find_series(first);
    return numbers.are_years || (numbers.is_ordered && numbers.is_whole);
}

static bool starts_with_names(const Excerpt *excerpt) {
    const Record *first = &excerpt->records[0];
    if (!has_values(first)) {
        return !starts_with_answers(excerpt);
    }
    if (excerpt->count == 1) {
        return record_count_kind(first, CELL_WORD) > 0;
    }
    return starts_with_headings(excerpt) || names_are_numbers(excerpt) ||
           has_numbers_only_above_words(excerpt);
}

static bool is_import_row(const Excerpt *excerpt, size_t index) {
    return index < excerpt->count &&
           strstr(record_cell(&excerpt->records[index], 0), "ImportId") != NULL;
}

/* SurveyMonkey writes these under a question that has a single column. */
static bool is_placeholder(const char *text) {
    return text_equal(text, "Response") || text_equal(text, "Open-Ended Response");
}

/* A rule under the header, or a row of units where no column has one. */
static bool has_only_dashes(const Record *record) {
    for (size_t column = 0; column < record->extent; column++) {
        if (record->cells[column][strspn(record->cells[column], "-=:+")] != '\0') {
            return false;
        }
    }
    return true;
}

/* Such as <5 or 90+. */
static bool is_bound(const char *text) {
    const size_t length = strlen(text);
    const size_t signs = strspn(text, "<>= ");
    double value;
    return length > signs &&
           number_parse(text + signs, length - signs - (text[length - 1] == '+'), &value);
}

/* Question wording or units. One word above one column of numbers is more likely a stray. */
static bool starts_with_descriptions(const Excerpt *excerpt) {
    if (excerpt->count < 2 || has_values(&excerpt->records[0])) {
        return false;
    }
    const Record *first = &excerpt->records[0];
    for (size_t column = 1; column < first->extent; column++) {
        if (first->cells[0][0] == '\0' && is_placeholder(first->cells[column])) {
            return true;
        }
    }
    if (has_only_dashes(first)) {
        return true;
    }
    const Excerpt body = below(excerpt, 1);
    size_t phrases = 0;
    size_t questions = 0;
    for (size_t column = 0; column < first->extent; column++) {
        const char *text = first->cells[column];
        if (is_bound(text)) {
            return false;
        }
        if (!recurs(&body, column, text)) {
            phrases += strpbrk(text, " ?([") != NULL;
            questions += text_ends_with(text, "?");
        }
    }
    const size_t headings = count_headings(excerpt);
    return headings > 1 || (headings == 1 && first->width > 1 && 2 * phrases > first->filled) ||
           (questions > 1 && 2 * questions >= first->filled);
}

static size_t count_header_rows(const Excerpt *table) {
    const Excerpt rest = below(table, 1);
    if (is_import_row(table, 2)) {
        return 3;
    }
    if (!starts_with_names(table)) {
        return 0;
    }
    return is_import_row(table, 1) || starts_with_descriptions(&rest) ? 2 : 1;
}

/* `width` is the usual number of fields, and `extent` how many of them are in use. */
static bool starts_with_title(const Excerpt *excerpt, size_t width, size_t extent) {
    const Record *first = &excerpt->records[0];
    const Record *second = &excerpt->records[1];
    const Excerpt rest = below(excerpt, 1);
    const bool names_follow = second->filled > 1 && starts_with_names(&rest);
    const char *text = first->cells[first->extent - 1];

    if (text_starts_with(first->cells[0], "```") || text_starts_with(first->cells[0], "sep=")) {
        return true;
    }
    const bool is_commented = second->cells[0][0] == '#' && text_starts_with(first->cells[0], "# ");
    if (first->cells[0][0] == '#' && (first->width != width || names_follow || is_commented)) {
        return true;
    }
    if (record_kind(first, 0) == CELL_NUMBER && first->width == width) {
        return false;
    }
    if (first->filled == 1 && first->extent < extent) {
        return names_follow || second->filled == 1 || first->width < width ||
               strchr(text, ' ') != NULL;
    }
    /* Details of an export, such as "Date, 3 May". */
    if (first->filled == 2 && first->extent + 1 < extent) {
        return names_follow || second->filled <= 2;
    }
    const bool stands_apart = first->extent < extent && second->line > first->next_line;
    if (stands_apart || first->width + 1 < width) {
        return names_follow;
    }
    /* One field short is also how R writes names, so a header must clearly follow. */
    return first->width != width && second->width + 1 >= width && !has_values(second) &&
           count_headings(&rest) > 0;
}

static size_t count_title_records(const Excerpt *excerpt) {
    size_t count;
    const size_t width = excerpt_usual_width(excerpt, 1, &count);
    size_t extent = 0;
    for (size_t index = 0; index < excerpt->count; index++) {
        if (excerpt->records[index].width == width) {
            extent = size_max(extent, excerpt->records[index].extent);
        }
    }

    size_t titles = 0;
    for (Excerpt rest = *excerpt; rest.count > 2 && starts_with_title(&rest, width, extent);) {
        rest = below(excerpt, ++titles);
    }
    return titles;
}

/* Every row is one field longer than the header, and the first fields could be names. */
static bool has_row_names(const Excerpt *body, size_t names) {
    bool uses_last = false;
    for (size_t index = 0; index < body->count; index++) {
        const Record *record = &body->records[index];
        const Excerpt later = below(body, index + 1);
        if (record->width != names + 1 || recurs(&later, 0, record->cells[0])) {
            return false;
        }
        uses_last |= record->extent == record->width;
    }
    return uses_last;
}

static const char *find_recurring_name(const Excerpt *table) {
    const Record *first = &table->records[0];
    if (has_words_above_values(table) || has_values(first)) {
        return NULL;
    }
    for (size_t column = 0; column < first->extent; column++) {
        if (is_answer(table, column)) {
            return first->cells[column];
        }
    }
    return NULL;
}

/* A name that is merged down into the row below shows that both rows are the header's. */
static bool is_merged_with_next(const Record *record, const Dialect *dialect) {
    for (size_t column = 0; column < record->extent; column++) {
        if (*record->cells[column] != '\0' &&
            merges_reach(dialect->sheet, record->line, column + 1, record[1].line)) {
            return true;
        }
    }
    return false;
}

Layout layout_decide(const Excerpt *excerpt, const Head *head, const Dialect *dialect,
                     const ReadOptions *options) {
    size_t titles = excerpt->names != NULL ? (size_t)(excerpt->names - excerpt->records)
                    : options->skip.known  ? 0
                                           : count_title_records(excerpt);
    titles -= titles > 0 && is_merged_with_next(&excerpt->records[titles - 1], dialect);
    const Excerpt table = below(excerpt, titles);
    const Record *first = &table.records[0];

    Layout layout = {
        .skipped_lines = titles > 0 ? first->line - 1 : head->first_line - 1,
        .skipped_records = titles,
        .header = first,
        .header_rows = excerpt->names != NULL  ? 1
                       : options->header.known ? size_min(options->header.count, table.count)
                                               : count_header_rows(&table),
        .width = size_max(first->width, dialect->sheet_width),
        .is_qualtrics = is_import_row(&table, 1) || is_import_row(&table, 2),
    };
    const Excerpt body = below(&table, layout.header_rows);
    layout.data_line =
        layout.header_rows > 0 ? first[layout.header_rows - 1].next_line : first->line;
    layout.has_row_names =
        layout.header_rows == 1 && dialect->sheet_width == 0 && has_row_names(&body, first->width);
    layout.width += layout.has_row_names;
    if (layout.header_rows == 1 && !options->header.known) {
        layout.recurring_name = find_recurring_name(&table);
    }

    size_t count;
    if (layout.header_rows == 0) {
        layout.width = size_max(layout.width, excerpt_usual_width(&body, 1, &count));
    }
    for (size_t row = 1; row < layout.header_rows; row++) {
        layout.width = size_max(layout.width, first[row].extent);
    }
    return layout;
}

/* True where a column has a name only in the second row, under a question that spans several. */
static bool continues_group(const Layout *layout, size_t column) {
    return *record_cell(&layout->header[0], column) == '\0' &&
           *record_cell(&layout->header[1], column) != '\0';
}

void layout_name(const Layout *layout, size_t column, Arena *arena, const char **name,
                 const char **description) {
    *name = "";
    *description = NULL;
    if (layout->header_rows == 0 || (layout->has_row_names && column == 0)) {
        return;
    }
    const char *upper = record_cell(&layout->header[0], column - layout->has_row_names);
    const char *lower = layout->header_rows > 1 ? record_cell(&layout->header[1], column) : "";
    if (lower[strspn(lower, "-=:+")] == '\0' || is_placeholder(lower) ||
        strstr(lower, "ImportId") != NULL) {
        *name = arena_text(arena, upper);
        return;
    }

    const bool in_group = continues_group(layout, column) || continues_group(layout, column + 1);
    for (size_t step = 0; step < WIDEST_GROUP && column > 0 && continues_group(layout, column);
         step++) {
        upper = record_cell(&layout->header[0], --column);
    }
    *name = arena_text(arena, in_group ? lower : upper);
    const char *wording = in_group ? upper : lower;
    *description = *wording != '\0' ? arena_text(arena, wording) : NULL;
}
