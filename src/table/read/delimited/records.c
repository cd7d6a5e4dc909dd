#include "records.h"

#include "table/formula.h"

#include <csv.h>
#include <stdint.h>
#include <string.h>

enum {
    FIELD_GROWTH = 64 << 10,
    NEVER_IN_UTF8 = 0xff,
};

typedef unsigned char ByteLanes __attribute__((vector_size(16)));

static void replace_all(char *text, size_t size, char old, char new) {
    for (char *found = memchr(text, old, size); found != NULL;
         found = memchr(found, old, size - (size_t)(found - text))) {
        *found = new;
    }
}

static bool is_padding(char byte) {
    return byte == ' ' || byte == '\t';
}

/* libcsv passes over padding in silence, so a CR, spaces and an LF would look like one line end.
 * Such a CR becomes an LF, and so do those before it, which would otherwise pair with it. */
static void part_false_pairs(char *text, size_t size) {
    char *const end = text + size;
    for (char *found = memchr(text, '\r', size); found != NULL;) {
        char *next = found + 1;
        while (next < end && (is_padding(*next) || *next == '\r')) {
            next++;
        }
        if (next < end && *next == '\n' && is_padding(next[-1])) {
            replace_all(found, (size_t)(next - found), '\r', '\n');
        }
        found = memchr(next, '\r', (size_t)(end - next));
    }
}

Status records_parse(const Dialect *dialect, char *text, size_t size, bool is_complete,
                     FieldHandler on_field, LineHandler on_line, void *context, Error *error) {
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_APPEND_NULL | CSV_EMPTY_IS_NULL);
    csv_set_blk_size(&parser, FIELD_GROWTH);
    csv_set_delim(&parser, (unsigned char)dialect->delimiter);
    if (dialect->ignores_quotes) {
        csv_set_quote(&parser, NEVER_IN_UTF8);
    }
    if (dialect->delimiter == ' ') {
        replace_all(text, size, '\t', ' ');
    }
    part_false_pairs(text, size);
    if (dialect->fixed.count > 0) {
        fixed_cut(&dialect->fixed, text, size);
        csv_set_delim(&parser, '\t');
    }

    const bool parsed = csv_parse(&parser, text, size, on_field, on_line, context) == size;
    if (parsed && is_complete) {
        csv_fini(&parser, on_field, on_line, context);
    }
    csv_free(&parser);
    return parsed ? STATUS_OK : FAIL(error, "Out of memory while reading a very long cell.");
}

const char *records_clean(const Dialect *dialect, LineCounter *counter, char *field,
                          size_t *length) {
    if (field == NULL) {
        return "";
    }
    if (dialect->sheet_width > 0) {
        replace_all(field, *length, SHEET_BREAK, '\n');
        const bool is_marked = field[0] == SHEET_TEXT;
        *length -= is_marked;
        return field + is_marked;
    }
    if (field[strcspn(field, "\r\n")] != '\0') {
        counter->breaks += records_count_lines(field, *length);
    }
    const bool is_guarded = field[0] == '\'' && formula_needs_guard(field + 1);
    *length -= is_guarded;
    return field + is_guarded;
}

static size_t sum_lanes(ByteLanes lanes) {
    size_t sum = 0;
    for (size_t lane = 0; lane < sizeof lanes; lane++) {
        sum += lanes[lane];
    }
    return sum;
}

LineTally records_tally_lines(const char *text, size_t size) {
    if (size == 0) {
        return (LineTally){0};
    }
    LineTally tally = {.ends = lines_is_end(text[0]), .filled = !lines_is_end(text[size - 1])};

    size_t index = 1;
    while (index + sizeof(ByteLanes) <= size) {
        ByteLanes line_counts = {0};
        ByteLanes filled_counts = {0};
        for (int step = 0; step < UINT8_MAX && index + sizeof(ByteLanes) <= size; step++) {
            ByteLanes here;
            ByteLanes before;
            memcpy(&here, text + index, sizeof here);
            memcpy(&before, text + index - 1, sizeof before);
            line_counts -= (ByteLanes)((here == '\r') | ((here == '\n') & (before != '\r')));
            filled_counts -= (ByteLanes)(((here == '\r') | (here == '\n')) &
                                         ~((before == '\r') | (before == '\n')));
            index += sizeof here;
        }
        tally.ends += sum_lanes(line_counts);
        tally.filled += sum_lanes(filled_counts);
    }
    for (; index < size; index++) {
        tally.ends += text[index] == '\r' || (text[index] == '\n' && text[index - 1] != '\r');
        tally.filled += lines_is_end(text[index]) && !lines_is_end(text[index - 1]);
    }
    return tally;
}
