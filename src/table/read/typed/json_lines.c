/* JSON lines: an object on each line is a row, and its keys name the columns. jansson parses a
 * batch of lines on all threads, and their values are then placed in order. */
#include "../delimited/detection/encoding.h"
#include "../signature.h"
#include "../types/vectors.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats.h"
#include "typed.h"

#include <jansson.h>
#include <stdlib.h>

enum {
    BATCH_BYTES = 1 << 20,
    BLOCK_LINES = 8,
    LONGEST_INTEGER = 18, /* digits that are sure to fit 64 bits */
};

typedef struct Line {
    const char *text;
    size_t length;
    size_t number;
    json_t *value;
} Line;

/* The lines of a piece of the file that are not blank. */
typedef struct Batch {
    const Reader *reader;
    const Source *source;
    Window *window;
    Arena *arena;
    size_t offset; /* of the next batch */
    size_t lines_before;
    Line *lines;
    size_t count;
} Batch;

typedef struct Placing {
    const Reader *reader;
    Drafts *drafts;
    Dictionary *names;
    size_t *indexes; /* of the drafts, by the code of their name less 1 */
    size_t name_count;
    Buffer *name; /* of the value in hand: its keys, with points between */
    size_t row;
} Placing;

/* The size of the whole lines that the window then holds. */
static Status fetch_lines(const Batch *batch, size_t *size) {
    const size_t left = batch->source->size - batch->offset;
    for (size_t wanted = BATCH_BYTES;; wanted = size_min(2 * wanted, LIMIT_LINE_BYTES + 1)) {
        *size = size_min(wanted, left);
        TRY(source_fetch(batch->reader, batch->source, batch->offset, *size, batch->window));
        const char *end = memrchr(batch->window->text, '\n', *size);
        if (end == NULL && *size > LIMIT_LINE_BYTES) {
            return reader_fail_limit(batch->reader, LIMIT_LINE_BYTES >> 20, "MB in one line");
        }
        if (end != NULL || *size == left) {
            *size = *size == left ? left : (size_t)(end + 1 - batch->window->text);
            return STATUS_OK;
        }
    }
}

static Status next_batch(Batch *batch) {
    static const char order_mark[] = "\xef\xbb\xbf";
    size_t size;
    TRY(fetch_lines(batch, &size));
    const char *text = batch->window->text;
    const char *const end = text + size;
    TRY(encoding_require_text(batch->reader, text, size, batch->lines_before + 1));
    batch->offset += size;

    arena_clear(batch->arena);
    batch->lines = NULL;
    batch->count = 0;
    while (text < end) {
        text += text_starts_with(text, order_mark) ? strlen(order_mark) : 0;
        const size_t length = (size_t)(strchrnul(text, '\n') - text);
        const Line line = {text, length, ++batch->lines_before};
        if (strspn(text, " \t\r") < length) {
            ARENA_APPEND(batch->arena, batch->lines, batch->count, line);
        }
        text += length + 1;
    }
    TRY(arena_check(batch->arena, &batch->reader->task->error));
    return task_progress(batch->reader->task, batch->offset, batch->source->size);
}

static size_t string_length(const char *text, const char *end) {
    const char *cursor = text + 1;
    while (cursor < end && *cursor != '"') {
        cursor += *cursor == '\\' ? 2 : 1;
    }
    return (size_t)((cursor < end ? cursor + 1 : end) - text);
}

/* Python writes NaN and Infinity, which JSON lacks, and whole numbers of any size. */
static void translate_python(const Line *line, Buffer *json) {
    const char *const end = line->text + line->length;
    for (const char *text = line->text; text < end;) {
        const size_t length =
            *text == '"' ? string_length(text, end) : size_max(strcspn(text, "\"[]{},: \t\r\n"), 1);
        const size_t sign = *text == '-';
        const bool is_long =
            strspn(text + sign, "0123456789") + sign == length && length - sign > LONGEST_INTEGER;
        if (length == strlen("NaN") && text_starts_with(text, "NaN")) {
            buffer_add(json, "null");
        } else if (length == sign + strlen("Infinity") &&
                   text_starts_with(text + sign, "Infinity")) {
            buffer_add(json, sign ? "\"-inf\"" : "\"inf\"");
        } else if (is_long) {
            buffer_format(json, "\"%.*s\"", (int)length, text);
        } else {
            buffer_append(json, text, length);
        }
        text += length;
    }
}

static Status parse_line(const Reader *reader, Line *line, Error *error) {
    json_error_t fault;
    line->value = json_loadb(line->text, line->length, 0, &fault);
    if (line->value == NULL) {
        BUFFER(json);
        translate_python(line, json);
        TRY(buffer_check(json, error));
        line->value = json_loadb(buffer_text(json), json->length, 0, &fault);
    }
    const bool is_lone_bracket = line->number == 1 && strspn(line->text, "[{ \r") == line->length;
    if (is_lone_bracket || json_is_object(json_array_get(line->value, 0))) {
        return FAIL(error, "%s is JSON in one piece, which cannot be opened. " CURE_JSON,
                    reader->name);
    }
    if (line->value == NULL && json_error_code(&fault) == json_error_out_of_memory) {
        return FAIL(error, OUT_OF_MEMORY);
    }
    if (line->value == NULL) {
        return FAIL(error,
                    "Line %zu of %s is damaged or cut off: it is no whole JSON object (%s). Mend "
                    "or remove that line.",
                    line->number, reader->name, fault.text);
    }
    return STATUS_OK;
}

static Status parse_lines(void *context, size_t begin, size_t end, Task *task) {
    const Batch *batch = context;
    for (size_t index = begin; index < end; index++) {
        TRY(parse_line(batch->reader, &batch->lines[index], &task->error));
    }
    return STATUS_OK;
}

static Status find_draft(Placing *placing, size_t *index) {
    const Reader *reader = placing->reader;
    Drafts *drafts = placing->drafts;
    Arena *scratch = placing->names->arena;
    if (placing->name->length > LIMIT_CELL_BYTES) {
        return reader_fail_large_cell(reader);
    }
    const char *name = placing->name->length > 0 ? buffer_text(placing->name) : "V";
    const uint32_t code = dictionary_add(placing->names, name, strlen(name));
    if (code > placing->name_count) {
        TRY(code > LIMIT_COLUMNS ? reader_fail_limit(reader, LIMIT_COLUMNS, "columns") : STATUS_OK);
        ARENA_APPEND(scratch, placing->indexes, placing->name_count, drafts->count);
        TRY(drafts_append(reader, 1, drafts->rows, drafts));
        drafts->items[drafts->count - 1].name = arena_text(reader->arena, name);
    }
    if (code == 0 || code > placing->name_count) {
        return reader_fail_memory(reader);
    }
    *index = placing->indexes[code - 1];
    return STATUS_OK;
}

static bool is_infinite(const json_t *value) {
    const char *text = json_string_value(value) ?: "";
    return text_equal(text + (*text == '-'), "inf");
}

static bool is_vector(const json_t *value) {
    for (size_t index = 0; index < json_array_size(value); index++) {
        const json_t *element = json_array_get(value, index);
        if (!json_is_number(element) && !json_is_null(element) && !is_infinite(element)) {
            return false;
        }
    }
    return json_is_array(value);
}

static Status set_value(const Placing *placing, const json_t *value, Draft *draft) {
    const Reader *reader = placing->reader;
    if (json_is_integer(value)) {
        typed_set_whole(draft, placing->row, json_integer_value(value));
    } else if (json_is_real(value)) {
        typed_set_number(draft, placing->row, json_real_value(value));
    } else if (json_is_array(value)) {
        char *text = json_dumps(value, 0);
        const Status status = text != NULL
                                  ? typed_set_text(reader, draft, placing->row, text, strlen(text))
                                  : reader_fail_memory(reader);
        free(text);
        return status;
    } else if (!json_is_null(value)) {
        const char *text = json_string_value(value) ?: json_is_true(value) ? "TRUE" : "FALSE";
        return typed_set_text(reader, draft, placing->row, text, strlen(text));
    }
    return STATUS_OK;
}

static Status place_value(Placing *placing, const json_t *value) {
    Drafts *drafts = placing->drafts;
    size_t index = 0;
    TRY(find_draft(placing, &index));
    if (json_is_array(value) && json_array_size(value) == 0) {
        return STATUS_OK;
    }
    if (!is_vector(value) || draft_is_kept_as_text(placing->reader, drafts->items[index].name)) {
        return set_value(placing, value, &drafts->items[index]);
    }

    TRY(vectors_expect(placing->reader, drafts, index, json_array_size(value),
                       drafts->lines[placing->row], drafts->rows));
    const Spread spread = drafts->items[index].spread;
    for (size_t element = 0; element < spread.length; element++) {
        TRY(set_value(placing, json_array_get(value, element),
                      &drafts->items[spread.first + element]));
    }
    return STATUS_OK;
}

/* jansson limits the depth. NOLINTNEXTLINE(misc-no-recursion) */
static Status place(Placing *placing, json_t *value) {
    if (!json_is_object(value)) {
        return place_value(placing, value);
    }
    const size_t length = placing->name->length;
    for (void *member = json_object_iter(value); member != NULL;
         member = json_object_iter_next(value, member)) {
        buffer_add(placing->name, length > 0 ? "." : "");
        buffer_add(placing->name, json_object_iter_key(member));
        TRY(buffer_check(placing->name, &placing->reader->task->error));
        TRY(place(placing, json_object_iter_value(member)));
        buffer_truncate(placing->name, length);
    }
    return STATUS_OK;
}

static Status place_batch(Placing *placing, Batch *batch) {
    TRY(parallel_blocks(batch->reader->task, batch->count, BLOCK_LINES, parse_lines, batch));
    for (size_t index = 0; index < batch->count; index++, placing->row++) {
        if (placing->row == placing->drafts->rows) {
            return reader_fail_changed(batch->reader);
        }
        placing->drafts->lines[placing->row] = (uint32_t)batch->lines[index].number;
        TRY(place(placing, batch->lines[index].value));
    }
    return STATUS_OK;
}

Status json_lines_read(const Reader *reader, const Source *source) {
    SCRATCH(scratch);
    SCRATCH(batch_arena);
    WINDOW(window);
    const Batch start = {reader, source, window, batch_arena};
    size_t rows = 0;
    task_stage(reader->task, "counting lines");
    for (Batch batch = start; batch.offset < source->size && rows <= LIMIT_ROWS;) {
        TRY(next_batch(&batch));
        rows += batch.count;
    }

    DRAFTS(drafts);
    DICTIONARY(names, scratch);
    BUFFER(name);
    Placing placing = {.reader = reader, .drafts = drafts, .names = names, .name = name};
    TRY(typed_create(reader, 0, rows, drafts));
    for (Batch batch = start; batch.offset < source->size;) {
        TRY(next_batch(&batch));
        const Status status = place_batch(&placing, &batch);
        for (size_t index = 0; index < batch.count; index++) {
            json_decref(batch.lines[index].value);
        }
        TRY(status);
    }
    return typed_assemble(reader, drafts);
}
