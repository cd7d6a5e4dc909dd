/* JSON lines: an object on each line is a row, and its keys name the columns. Values go to their
 * cells as they are met. */
#include "../bytes/signature.h"
#include "../delimited/detection/encoding.h"
#include "../types/vectors.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "formats.h"
#include "json_tokens.h"
#include "typed.h"

#include <string.h>

enum {
    BATCH_BYTES = 1 << 20,
    DEEPEST = 200,
    SHOWN_WIDTH = 20, /* of a token in a message */
};

typedef struct Line {
    const char *text;
    size_t length;
    size_t number;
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
    Buffer *text; /* that value, if it is a string or a list of more than numbers */
    size_t row;
    const Line *line;
    JsonToken token; /* the next to be taken */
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

static void advance(Placing *placing) {
    placing->token = json_token_at(placing->token.end);
}

static bool take(Placing *placing, JsonKind kind) {
    const bool is_next = placing->token.kind == kind;
    if (is_next) {
        advance(placing);
    }
    return is_next;
}

static Status fail_malformed(const Placing *placing) {
    SCRATCH(scratch);
    BUFFER(shown);
    const JsonToken *token = &placing->token;
    text_add_fitted(shown, arena_slice(scratch, token->start, (size_t)(token->end - token->start)),
                    SHOWN_WIDTH, false);
    return FAIL(&placing->reader->task->error,
                "Line %zu of %s is damaged or cut off: it is no whole JSON object (%s%s). Mend or "
                "remove that line.",
                placing->line->number, placing->reader->name,
                token->kind == JSON_KIND_END ? "it ends too soon" : "the trouble starts at ",
                buffer_text(shown));
}

static Status expect(Placing *placing, JsonKind kind) {
    return take(placing, kind) ? STATUS_OK : fail_malformed(placing);
}

static Status take_string(Placing *placing, Buffer *text) {
    if (placing->token.kind != JSON_KIND_STRING || !json_add_string(&placing->token, text)) {
        return fail_malformed(placing);
    }
    advance(placing);
    return buffer_check(text, &placing->reader->task->error);
}

static Status check_depth(const Placing *placing, size_t depth) {
    return depth < DEEPEST ? STATUS_OK
                           : reader_fail_limit(placing->reader, DEEPEST, "levels of brackets");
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

static bool is_scalar(JsonKind kind) {
    return kind == JSON_KIND_NUMBER || kind == JSON_KIND_DIGITS || kind == JSON_KIND_TRUTH ||
           kind == JSON_KIND_STRING;
}

static Status set_text(const Placing *placing, const char *text, size_t length, Draft *draft) {
    return typed_set_text(placing->reader, draft, placing->row, text, length);
}

static Status place_scalar(Placing *placing, Draft *draft) {
    const JsonToken token = placing->token;
    if (token.kind == JSON_KIND_NUMBER) {
        typed_set_number(draft, placing->row, token.number);
    } else if (token.kind == JSON_KIND_DIGITS) {
        TRY(set_text(placing, token.start, (size_t)(token.end - token.start), draft));
    } else if (token.kind == JSON_KIND_TRUTH) {
        const char *word = token.number != 0 ? "TRUE" : "FALSE";
        TRY(set_text(placing, word, strlen(word), draft));
    } else {
        buffer_truncate(placing->text, 0);
        TRY(take_string(placing, placing->text));
        return set_text(placing, buffer_text(placing->text), placing->text->length, draft);
    }
    advance(placing);
    return STATUS_OK;
}

static Status spell_scalar(Placing *placing) {
    if (!is_scalar(placing->token.kind) || !json_add_token(&placing->token, placing->text)) {
        return fail_malformed(placing);
    }
    advance(placing);
    return STATUS_OK;
}

/* Takes any value, and adds it to the text. NOLINTNEXTLINE(misc-no-recursion) */
static Status spell(Placing *placing, size_t depth) {
    const bool is_object = take(placing, JSON_KIND_OBJECT);
    if (!is_object && !take(placing, JSON_KIND_LIST)) {
        return spell_scalar(placing);
    }
    TRY(check_depth(placing, depth));
    buffer_add(placing->text, is_object ? "{" : "[");
    for (size_t count = 0; !take(placing, is_object ? JSON_KIND_OBJECT_END : JSON_KIND_LIST_END);
         count++) {
        TRY(count > 0 ? expect(placing, JSON_KIND_COMMA) : STATUS_OK);
        buffer_add(placing->text, count > 0 ? ", " : "");
        if (is_object) {
            TRY(spell_scalar(placing));
            TRY(expect(placing, JSON_KIND_COLON));
            buffer_add(placing->text, ": ");
        }
        TRY(spell(placing, depth + 1));
    }
    buffer_add(placing->text, is_object ? "}" : "]");
    return STATUS_OK;
}

/* Of the list that starts here, if it has no string, truth, list or object; otherwise 0. No number,
 * null or Infinity has an r or an s, as true and false do. */
static size_t vector_length(const char *list) {
    const size_t span = strcspn(list + 1, "]\"[{rs\n");
    size_t commas = 0;
    for (size_t index = 1; index <= span; index++) {
        commas += list[index] == ',';
    }
    return list[1 + span] == ']' ? commas + 1 : 0;
}

static Status place_vector(Placing *placing, size_t index, size_t length) {
    Drafts *drafts = placing->drafts;
    TRY(vectors_expect(placing->reader, drafts, index, length, placing->line->number,
                       drafts->rows));
    Draft *elements = &drafts->items[drafts->items[index].spread.first];
    for (size_t element = 0; element < length; element++) {
        TRY(expect(placing, element == 0 ? JSON_KIND_LIST : JSON_KIND_COMMA));
        TRY(place_scalar(placing, &elements[element]));
    }
    return expect(placing, JSON_KIND_LIST_END);
}

static Status place_value(Placing *placing, size_t depth) {
    size_t index = 0;
    TRY(find_draft(placing, &index));
    Draft *draft = &placing->drafts->items[index];
    if (placing->token.kind != JSON_KIND_LIST) {
        return place_scalar(placing, draft);
    }
    const bool is_empty = json_token_at(placing->token.end).kind == JSON_KIND_LIST_END;
    const size_t length = is_empty ? 0 : vector_length(placing->token.start);
    if (length > 0 && !draft_is_kept_as_text(placing->reader, draft->name)) {
        return place_vector(placing, index, length);
    }
    buffer_truncate(placing->text, 0);
    TRY(spell(placing, depth));
    TRY(buffer_check(placing->text, &placing->reader->task->error));
    return set_text(placing, buffer_text(placing->text), is_empty ? 0 : placing->text->length,
                    draft);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static Status place(Placing *placing, size_t depth) {
    if (!take(placing, JSON_KIND_OBJECT)) {
        return place_value(placing, depth);
    }
    TRY(check_depth(placing, depth));
    const size_t length = placing->name->length;
    for (size_t count = 0; !take(placing, JSON_KIND_OBJECT_END); count++) {
        TRY(count > 0 ? expect(placing, JSON_KIND_COMMA) : STATUS_OK);
        buffer_add(placing->name, length > 0 ? "." : "");
        TRY(take_string(placing, placing->name));
        TRY(expect(placing, JSON_KIND_COLON));
        TRY(place(placing, depth + 1));
        buffer_truncate(placing->name, length);
    }
    return STATUS_OK;
}

static Status place_line(Placing *placing, const Line *line) {
    placing->line = line;
    placing->token = json_token_at(line->text);
    const JsonKind first = placing->token.kind;
    const bool is_lone_bracket = line->number == 1 && strspn(line->text, "[{ \r") == line->length;
    if (is_lone_bracket ||
        (first == JSON_KIND_LIST && json_token_at(placing->token.end).kind == JSON_KIND_OBJECT)) {
        return FAIL(&placing->reader->task->error,
                    "%s is JSON in one piece, which cannot be opened. " CURE_JSON,
                    placing->reader->name);
    }
    if (first != JSON_KIND_OBJECT && first != JSON_KIND_LIST) {
        return fail_malformed(placing);
    }
    TRY(place(placing, 0));
    return expect(placing, JSON_KIND_END);
}

static Status place_batch(Placing *placing, const Batch *batch) {
    for (size_t index = 0; index < batch->count; index++, placing->row++) {
        if (placing->row == placing->drafts->rows) {
            return reader_fail_changed(batch->reader);
        }
        placing->drafts->lines[placing->row] = (uint32_t)batch->lines[index].number;
        TRY(place_line(placing, &batch->lines[index]));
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
    BUFFER(text);
    Placing placing = {
        .reader = reader, .drafts = drafts, .names = names, .name = name, .text = text};
    TRY(typed_create(reader, 0, rows, drafts));
    for (Batch batch = start; batch.offset < source->size;) {
        TRY(next_batch(&batch));
        TRY(place_batch(&placing, &batch));
    }
    return typed_assemble(reader, drafts);
}
