#include "delimiter.h"

#include "../../types/vectors.h"
#include "base/macros.h"
#include "base/text.h"
#include "comment.h"

#include <string.h>

/* In order of preference. Commas come late because they also stand in numbers. */
static const char candidates[] = "\t;|, ";

const char *read_delimiter_name(char delimiter) {
    static const char *const names[] = {"tab", "semicolon", "bar", "comma", "space"};
    const char *found = delimiter != '\0' ? strchr(candidates, delimiter) : NULL;
    return found != NULL ? names[found - candidates] : NULL;
}

/* A lone name above cells such as 1,5 is one column with decimal commas. */
static bool splits_numbers(const Excerpt *excerpt) {
    for (size_t index = 1; index < excerpt->count; index++) {
        const Record *record = &excerpt->records[index];
        const char *fraction = record_cell(record, 1);
        if (record->width > 2 || fraction[strspn(fraction, "0123456789")] != '\0' ||
            record_kind(record, 0) == CELL_WORD) {
            return false;
        }
    }
    return excerpt->records[0].width == 1;
}

/* Spaces also stand between words and inside dates, so they must part numbers to count. */
static bool parts_numbers(const Excerpt *excerpt, size_t width) {
    size_t cells = 0;
    size_t numbers = 0;
    for (size_t index = 1; index < excerpt->count; index++) {
        cells += excerpt->records[index].width;
        numbers += record_count_kind(&excerpt->records[index], CELL_NUMBER);
    }
    const bool has_lone_name = excerpt->records[0].width == 1 && width == 2;
    return numbers > 0 && !has_lone_name && 5 * numbers >= cells;
}

/* The share of records that have the usual width; 0 if they are no table. */
static double regularity(const Excerpt *excerpt, char delimiter) {
    size_t count;
    const size_t width = excerpt_usual_width(excerpt, 2, &count);
    if (count == 0 || (delimiter == ' ' && !parts_numbers(excerpt, width))) {
        return 0;
    }
    const bool starts_table = excerpt->records[0].width > 1 && delimiter != ' ';
    return starts_table || 2 * count > excerpt->count ? (double)count / (double)excerpt->count : 0;
}

/* As with ticked boxes, "Tea;Milk", a mark can stand in every row and still part no cells. */
static bool stands_outside_quotes(const Head *head, const Dialect *dialect, char mark) {
    const char *const end = head->text + head->size;
    bool is_quoted = false;
    for (const char *cursor = head->text; cursor < end; is_quoted = !is_quoted) {
        const char *quote =
            dialect->ignores_quotes ? NULL : memchr(cursor, '"', (size_t)(end - cursor));
        const char *stop = quote != NULL ? quote : end;
        if (!is_quoted && memchr(cursor, mark, (size_t)(stop - cursor)) != NULL) {
            return true;
        }
        cursor = stop + (quote != NULL);
    }
    return false;
}

/* True if rows differ in their tabs but not in their values, so that tabs only align them. */
static bool has_doubled_tabs(const Excerpt *excerpt) {
    size_t filled = 0;
    for (size_t index = 0; index < excerpt->count; index++) {
        filled = size_max(filled, excerpt->records[index].filled);
    }
    size_t extent = 0;
    bool extents_differ = false;
    for (size_t index = 0; index < excerpt->count; index++) {
        const Record *record = &excerpt->records[index];
        if (record->filled < filled && record->extent > 1) {
            return false;
        }
        if (record->filled == filled) {
            extents_differ |= extent > 0 && record->extent != extent;
            extent = record->extent;
        }
    }
    return extents_differ;
}

/* Then its commas or spaces are within one cell. The first line may be a name. */
static bool starts_with_lone_list(const Head *head, Arena *arena) {
    for (size_t lines = 0; lines < 2; lines++) {
        const size_t start = lines_skip(head->text, head->size, lines);
        const char *line = head->text + start;
        if (*line == '[' &&
            vectors_length(arena_slice(arena, line,
                                       size_min(strcspn(line, "\r\n"), head->size - start))) > 0) {
            return true;
        }
    }
    return false;
}

/* Comments are punctuated as their writer likes, so they have no say if anything follows them. */
static Head below_comments(const Head *head) {
    Head rest = *head;
    while (rest.size > 0 && comment_is_marked(rest.text)) {
        const size_t length = lines_skip(rest.text, rest.size, 1);
        rest.text += length;
        rest.size -= length;
    }
    return rest.size > 0 ? rest : *head;
}

Status delimiter_detect(const Head *head, Arena *arena, Dialect *dialect, Error *error) {
    if (head->size > 5 && text_starts_with(head->text, "sep=") && head->text[4] != '"' &&
        strchr("\r\n", head->text[4]) == NULL && strchr("\r\n", head->text[5]) != NULL) {
        dialect->delimiter = head->text[4];
        return STATUS_OK;
    }

    if (starts_with_lone_list(head, arena)) {
        dialect->delimiter = '\t';
        return STATUS_OK;
    }

    const Head body = below_comments(head);
    double best = 0;
    dialect->delimiter = ',';
    for (const char *candidate = candidates; *candidate != '\0' && best < 1; candidate++) {
        if (!stands_outside_quotes(&body, dialect, *candidate)) {
            continue;
        }
        SCRATCH(scratch);
        Excerpt excerpt;
        const Dialect trial = {.delimiter = *candidate, .ignores_quotes = dialect->ignores_quotes};
        TRY(excerpt_parse(&body, &trial, scratch, &excerpt, error));

        if (*candidate == ',' && best == 0 && excerpt.count > 1 && splits_numbers(&excerpt)) {
            dialect->delimiter = ';';
            return STATUS_OK;
        }
        /* Against another delimiter, spaces must do clearly better than a few ragged rows. */
        const double score = regularity(&excerpt, *candidate);
        const bool are_tabs_spacing = dialect->delimiter == '\t' && score == 1;
        const double margin = *candidate == ' ' && !are_tabs_spacing ? 2 : 1;
        if (score > margin * best) {
            best = score;
            dialect->delimiter = *candidate;
            dialect->merges_tabs = *candidate == '\t' && score < 1 && has_doubled_tabs(&excerpt);
        }
    }

    if (best < (dialect->delimiter == ' ' ? 1 : 0.5)) {
        const FixedColumns fixed = fixed_find(head->text, head->size, arena);
        if (fixed.are_needed) {
            dialect->merges_tabs = false;
            dialect->delimiter = ' ';
            dialect->fixed = fixed;
        }
    }
    return arena_check(arena, error);
}
