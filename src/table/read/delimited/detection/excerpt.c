#include "excerpt.h"

#include "../../types/cell.h"
#include "../../types/vectors.h"
#include "../lines.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "encoding.h"

#include <string.h>

enum {
    HEAD_SIZE = 256 << 10,
    FEWEST_LINES = 6,
    MOST_LINES = 1000,
    MOST_RECORDS = 100,
};

typedef struct Collector {
    const Dialect *dialect;
    Arena *arena;
    Excerpt *excerpt;
    LineCounter counter;
    Record record;
} Collector;

static const char byte_order_mark[] = "\xef\xbb\xbf";

static size_t whole_lines(const char *text, size_t size) {
    size -= size > 0 && text[size - 1] == '\r';
    while (size > 0 && text[size - 1] != '\n' && text[size - 1] != '\r') {
        size--;
    }
    return size;
}

Status excerpt_head(const Reader *reader, const Source *source, Window *window, Head *head) {
    const size_t skip = reader->options->skip.count;
    for (size_t wanted = HEAD_SIZE;; wanted *= 2) {
        const size_t size = size_min(wanted, source->size);
        TRY(source_fetch(reader, source, 0, size, window));
        const char *text = window->text;
        const size_t end = size == source->size ? size : whole_lines(text, size);

        size_t offset = text_starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
        offset = size_min(offset, end);
        offset += lines_skip(text + offset, end - offset, skip);
        const size_t length = lines_skip(text + offset, end - offset, MOST_LINES);
        *head = (Head){text + offset, length, offset, skip + 1, offset + length == source->size};

        if (size == source->size || size >= LIMIT_LINE_BYTES ||
            records_count_lines(head->text, length) >= FEWEST_LINES) {
            TRY(encoding_require_text(reader, head->text, length, head->first_line));
            return end > 0 || size == 0
                       ? STATUS_OK
                       : reader_fail_limit(reader, LIMIT_LINE_BYTES >> 20, "MB in one line");
        }
    }
}

static void collect_field(void *field, size_t length, void *context) {
    Collector *collector = context;
    Record *record = &collector->record;
    const bool is_spacing = field == NULL && records_are_spaced(collector->dialect);
    if (is_spacing || collector->excerpt->count == MOST_RECORDS || record->width > LIMIT_COLUMNS) {
        return;
    }

    const char *text = records_clean(collector->dialect, &collector->counter, field, &length);
    text = cell_trim(text, &length);
    ARENA_APPEND(collector->arena, record->cells, record->width,
                 length > 0 ? arena_slice(collector->arena, text, length) : "");
    if (length > 0) {
        record->filled++;
        record->extent = record->width;
    }
}

static void collect_line(int end, void *context) {
    Collector *collector = context;
    Record *record = &collector->record;
    record->line = collector->counter.line;
    records_end_line(&collector->counter, end, record->width > 0);
    record->next_line = collector->counter.line;

    if (record->filled > 0) {
        record->width = size_max(record->width, collector->dialect->sheet_width);
        ARENA_APPEND(collector->arena, collector->excerpt->records, collector->excerpt->count,
                     *record);
    }
    *record = (Record){0};
}

Status excerpt_parse(const Head *head, const Dialect *dialect, Arena *arena, Excerpt *excerpt,
                     Error *error) {
    SCRATCH(scratch);
    char *text = ARENA_COPY(scratch, char, head->text, head->size);
    TRY(arena_check(scratch, error));

    *excerpt = (Excerpt){0};
    Collector collector = {
        .dialect = dialect, .arena = arena, .excerpt = excerpt, .counter.line = head->first_line};
    TRY(records_parse(dialect, text, head->size, head->is_complete, collect_field, collect_line,
                      &collector, error));
    return arena_check(arena, error);
}

size_t excerpt_usual_width(const Excerpt *excerpt, size_t least, size_t *count) {
    size_t usual = 0;
    *count = 0;
    for (size_t index = 0; index < excerpt->count; index++) {
        const size_t width = excerpt->records[index].width;
        size_t equals = 0;
        for (size_t other = 0; other < excerpt->count; other++) {
            equals += excerpt->records[other].width == width;
        }
        if (width >= least && (equals > *count || (equals == *count && width > usual))) {
            usual = width;
            *count = equals;
        }
    }
    return usual;
}

const char *record_cell(const Record *record, size_t column) {
    return column < record->extent ? record->cells[column] : "";
}

CellKind record_kind(const Record *record, size_t column) {
    const char *text = record_cell(record, column);
    unsigned evidence = 0;
    double value;
    if (*text == '\0') {
        return CELL_BLANK;
    }
    if (number_parse(text, strlen(text), &value) || cell_may_be_number(text, &evidence) ||
        vectors_are_measures(text)) {
        return CELL_NUMBER;
    }
    if (cell_is_missing(text, true, &(Texts){0}) || cell_is_placeholder(text) ||
        text_equal_ignoring_case(text, "none")) {
        return CELL_MISSING;
    }
    return cell_is_date(text) ? CELL_DATE : CELL_WORD;
}

size_t record_count_kind(const Record *record, CellKind kind) {
    size_t count = 0;
    for (size_t column = 0; column < record->extent; column++) {
        count += record_kind(record, column) == kind;
    }
    return count;
}

Excerpt excerpt_below(const Excerpt *excerpt, size_t skipped) {
    skipped = size_min(skipped, excerpt->count);
    return (Excerpt){.count = excerpt->count - skipped, .records = excerpt->records + skipped};
}

bool excerpt_holds(const Excerpt *body, size_t column, const char *text) {
    for (size_t index = 0; index < body->count; index++) {
        if (text_equal(record_cell(&body->records[index], column), text)) {
            return true;
        }
    }
    return false;
}

bool record_has_values(const Record *record) {
    return record_count_kind(record, CELL_NUMBER) > 0 || record_count_kind(record, CELL_DATE) > 0;
}
