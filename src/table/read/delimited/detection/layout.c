/* Where the table starts, and which rows are its header. A header that is one name short, as R
 * writes it, means that rows start with their names. */
#include "layout.h"

#include "../../workbook/merges.h"
#include "base/macros.h"
#include "base/number.h"
#include "base/text.h"
#include "first_row.h"

#include <string.h>

enum {
    WIDEST_GROUP = 1000,
};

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
    if (excerpt->count < 2 || record_has_values(&excerpt->records[0])) {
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
    const Excerpt body = excerpt_below(excerpt, 1);
    size_t phrases = 0;
    size_t questions = 0;
    for (size_t column = 0; column < first->extent; column++) {
        const char *text = first->cells[column];
        if (is_bound(text)) {
            return false;
        }
        if (!excerpt_holds(&body, column, text)) {
            phrases += strpbrk(text, " ?([") != NULL;
            questions += text_ends_with(text, "?");
        }
    }
    const size_t headings = first_row_count_headings(excerpt);
    return headings > 1 || (headings == 1 && first->width > 1 && 2 * phrases > first->filled) ||
           (questions > 1 && 2 * questions >= first->filled);
}

static size_t count_header_rows(const Excerpt *table) {
    const Excerpt rest = excerpt_below(table, 1);
    if (is_import_row(table, 2)) {
        return 3;
    }
    if (!first_row_is_names(table)) {
        return 0;
    }
    return is_import_row(table, 1) || starts_with_descriptions(&rest) ? 2 : 1;
}

/* `width` is the usual number of fields, and `extent` how many of them are in use. */
static bool starts_with_title(const Excerpt *excerpt, size_t width, size_t extent) {
    const Record *first = &excerpt->records[0];
    const Record *second = &excerpt->records[1];
    const Excerpt rest = excerpt_below(excerpt, 1);
    const bool names_follow = second->filled > 1 && first_row_is_names(&rest);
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
    return first->width != width && second->width + 1 >= width && !record_has_values(second) &&
           first_row_count_headings(&rest) > 0;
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
        rest = excerpt_below(excerpt, ++titles);
    }
    return titles;
}

/* Every row is one field longer than the header, and the first fields could be names. */
static bool has_row_names(const Excerpt *body, size_t names) {
    bool uses_last = false;
    for (size_t index = 0; index < body->count; index++) {
        const Record *record = &body->records[index];
        const Excerpt later = excerpt_below(body, index + 1);
        if (record->width != names + 1 || excerpt_holds(&later, 0, record->cells[0])) {
            return false;
        }
        uses_last |= record->extent == record->width;
    }
    return uses_last;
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
    const Excerpt table = excerpt_below(excerpt, titles);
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
    const Excerpt body = excerpt_below(&table, layout.header_rows);
    layout.data_line =
        layout.header_rows > 0 ? first[layout.header_rows - 1].next_line : first->line;
    layout.has_row_names =
        layout.header_rows == 1 && dialect->sheet_width == 0 && has_row_names(&body, first->width);
    layout.width += layout.has_row_names;
    if (layout.header_rows == 1 && !options->header.known) {
        layout.recurring_name = first_row_recurring_name(&table);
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
