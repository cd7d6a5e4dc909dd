#include "rds_object.h"

#include "../../draft.h"
#include "base/limits.h"
#include "base/text.h"

#include <endian.h>
#include <stdlib.h>
#include <uniconv.h>
#include <unistr.h>

enum {
    DEEPEST = 200,
    LONGEST_ENCODING_NAME = 64,

    /* In the flags that start an object, above its type. */
    HAS_ATTRIBUTES = 1 << 9,
    HAS_TAG = 1 << 10,
    IS_LATIN_1 = 1 << 14,
    IS_UTF_8 = 1 << 15,
    IS_ASCII = 1 << 18,

    R_CLOSURE = 3,
    R_ENVIRONMENT = 4,
    R_PROMISE = 5,
    R_CALL = 6,
    R_SPECIAL = 7,
    R_BUILT_IN = 8,
    R_COMPLEXES = 15,
    R_DOTS = 17,
    R_EXPRESSIONS = 20,
    R_POINTER = 22,
    R_WEAK_REFERENCE = 23,
    R_BYTES = 24,
    R_S4 = 25,
    R_COMPACT = 238,
    R_BASE_ENVIRONMENT = 241,
    R_PERSISTENT = 247,
    R_NAMESPACE = 249,
    R_REFERENCE = 255,
};

static Status parse_object(RFile *file, size_t depth, const RObject **result);

static Status fail_malformed(const RFile *file) {
    return reader_fail_damaged(file->stream.reader, "it is not as R writes it");
}

static Status take_bytes(RFile *file, void *room, size_t size) {
    const size_t count = byte_stream_read(&file->stream, room, size);
    TRY(file->stream.status);
    return count == size ? STATUS_OK : reader_fail_damaged(file->stream.reader, "it ends too soon");
}

static Status take_word(RFile *file, uint32_t *word) {
    *word = 0;
    TRY(take_bytes(file, word, sizeof *word));
    *word = be32toh(*word);
    return STATUS_OK;
}

/* Fails unless the file has room for that many items of `size`. */
static Status take_length(RFile *file, size_t size, size_t *length) {
    uint32_t halves[2] = {0};
    TRY(take_word(file, &halves[1]));
    if (halves[1] == UINT32_MAX) {
        TRY(take_word(file, &halves[0]));
        TRY(take_word(file, &halves[1]));
    }
    *length = (size_t)halves[0] << 32 | halves[1];
    return *length <= (file->stream.source->size - file->stream.position) / size
               ? STATUS_OK
               : reader_fail_damaged(file->stream.reader, "it ends too soon");
}

static Status convert_text(const RFile *file, const char *encoding, Buffer *text) {
    const Reader *reader = file->stream.reader;
    uint8_t *converted = u8_strconv_from_encoding(buffer_text(text), encoding, iconveh_error);
    if (converted == NULL) {
        return FAIL(&reader->task->error,
                    "The text in %s is not all in the encoding %s. Name the right one, such as "
                    "encoding=windows-1252.",
                    reader->name, encoding);
    }
    buffer_truncate(text, 0);
    buffer_add(text, (const char *)converted);
    free(converted);
    return buffer_check(text, &reader->task->error);
}

/* After its flags. `text` may be NULL. */
static Status take_string(RFile *file, uint32_t flags, Buffer *text) {
    uint32_t length;
    TRY(take_word(file, &length));
    length = length == UINT32_MAX ? 0 : length;
    if (text == NULL) {
        return byte_stream_seek(&file->stream, file->stream.position + length)
                   ? STATUS_OK
                   : reader_fail_damaged(file->stream.reader, "it ends too soon");
    }
    if (length > LIMIT_CELL_BYTES) {
        return reader_fail_large_cell(file->stream.reader);
    }
    buffer_truncate(text, 0);
    buffer_repeat(text, " ", length);
    TRY(buffer_check(text, &file->stream.reader->task->error));
    TRY(take_bytes(file, text->bytes, length));
    const char *encoding = flags & IS_LATIN_1              ? "windows-1252"
                           : flags & (IS_UTF_8 | IS_ASCII) ? "UTF-8"
                                                           : file->encoding;
    const bool is_sound = text_equal(encoding, "UTF-8") &&
                          u8_check((const uint8_t *)buffer_text(text), length) == NULL;
    return is_sound ? STATUS_OK : convert_text(file, encoding, text);
}

static Status take_next_string(RFile *file, Buffer *text) {
    uint32_t flags;
    TRY(take_word(file, &flags));
    return (flags & 255) == R_STRING ? take_string(file, flags, text) : fail_malformed(file);
}

static Status parse_strings(RFile *file, RObject *object) {
    TRY(take_length(file, 2 * sizeof(uint32_t), &object->length));
    object->offset = file->stream.position;
    for (size_t index = 0; index < object->length; index++) {
        TRY(take_next_string(file, NULL));
    }
    return STATUS_OK;
}

static Status parse_values(RFile *file, size_t size, RObject *object) {
    TRY(take_length(file, size, &object->length));
    object->offset = file->stream.position;
    file->stream.position += object->length * size;
    return STATUS_OK;
}

static Status parse_items(RFile *file, size_t depth, RObject *object) {
    object->items = ARENA_ARRAY(file->arena, const RObject *, object->length);
    TRY(arena_check(file->arena, &file->stream.reader->task->error));
    for (size_t index = 0; index < object->length; index++) {
        TRY(parse_object(file, depth + 1, &object->items[index]));
    }
    return STATUS_OK;
}

static bool is_pair(uint32_t flags) {
    const uint32_t type = flags & 255;
    return type == R_PAIRS || type == R_CLOSURE || type == R_PROMISE || type == R_CALL ||
           type == R_DOTS;
}

/* A chain that ends in something other than NULL has that as its last item. */
static Status parse_pairs(RFile *file, uint32_t flags, size_t depth, RObject *object) {
    size_t tag_count = 0;
    object->type = R_PAIRS;
    for (bool is_last = false; !is_last;) {
        const RObject *ignored;
        const RObject *tag = NULL;
        const RObject *item;
        is_last = !is_pair(flags);
        file->stream.position -= is_last ? sizeof flags : 0;
        TRY(!is_last && flags & HAS_ATTRIBUTES ? parse_object(file, depth + 1, &ignored)
                                               : STATUS_OK);
        TRY(!is_last && flags & HAS_TAG ? parse_object(file, depth + 1, &tag) : STATUS_OK);
        TRY(parse_object(file, depth + 1, &item));
        ARENA_APPEND(file->arena, object->items, object->length, item);
        ARENA_APPEND(file->arena, object->tags, tag_count,
                     tag != NULL && tag->name ? tag->name : "");
        TRY(is_last ? STATUS_OK : take_word(file, &flags));
    }
    return arena_check(file->arena, &file->stream.reader->task->error);
}

static const RObject *first_item(const RObject *object) {
    return object != NULL && object->items != NULL && object->length > 0 ? object->items[0] : NULL;
}

/* Its state is the length, the start and the step. */
static Status make_sequence(RFile *file, const RObject *state, RObject *object) {
    const size_t position = file->stream.position;
    double values[3];
    if (state == NULL || state->type != R_DOUBLES || state->length != 3) {
        return fail_malformed(file);
    }
    rds_seek(file, state);
    for (size_t index = 0; index < state->length; index++) {
        TRY(rds_take_number(file, state, index, &values[index]));
    }
    file->stream.position = position;
    if (!(values[0] >= 0 && values[0] <= (double)LIMIT_ROWS)) {
        return reader_fail_limit(file->stream.reader, LIMIT_ROWS, "rows");
    }
    *object = (RObject){R_DOUBLES, (size_t)values[0], .is_sequence = true, .start = values[1],
                        .step = values[2]};
    return STATUS_OK;
}

/* An ALTREP vector is its class, its state and its attributes. */
static Status parse_compact(RFile *file, size_t depth, RObject *object) {
    RObject parts = {.length = 3};
    TRY(parse_items(file, depth, &parts));
    const RObject *class = first_item(parts.items[0]);
    const RObject *inner = first_item(parts.items[1]);
    const char *name = class != NULL && class->name != NULL ? class->name : "";
    if (text_starts_with(name, "compact_")) {
        TRY(make_sequence(file, parts.items[1], object));
    } else if (inner != NULL && text_starts_with(name, "wrap_")) {
        *object = *inner;
    } else if (inner != NULL && rds_has_numbers(inner) && text_equal(name, "deferred_string")) {
        *object = *inner;
        object->is_spelled = true;
    }
    object->attributes = parts.items[2];
    return STATUS_OK;
}

static Status parse_referable(RFile *file, size_t depth, RObject *object) {
    BUFFER(name);
    uint32_t ignored;
    const unsigned type = object->type;
    ARENA_APPEND(file->arena, file->references, file->reference_count, object);
    if (type == R_SYMBOL) {
        TRY(take_next_string(file, name));
        object->name = buffer_keep(name, file->arena);
        return STATUS_OK;
    }
    TRY(type == R_ENVIRONMENT || type >= R_PERSISTENT ? take_word(file, &ignored) : STATUS_OK);
    if (type >= R_PERSISTENT) {
        return parse_strings(file, &(RObject){0});
    }
    const size_t parts = type == R_ENVIRONMENT ? 4 : type == R_POINTER ? 2 : 0;
    return parse_items(file, depth, &(RObject){.length = parts});
}

static Status parse_contents(RFile *file, uint32_t flags, size_t depth, RObject *object) {
    switch (flags & 255) {
    case R_LOGICALS:
    case R_INTEGERS:
        return parse_values(file, sizeof(int32_t), object);
    case R_DOUBLES:
        return parse_values(file, sizeof(double), object);
    case R_COMPLEXES:
        return parse_values(file, 2 * sizeof(double), object);
    case R_BYTES:
    case R_SPECIAL:
    case R_BUILT_IN:
        return parse_values(file, 1, object);
    case R_STRING:
        return take_string(file, flags, NULL);
    case R_STRINGS:
        return parse_strings(file, object);
    case R_LIST:
    case R_EXPRESSIONS:
        TRY(take_length(file, sizeof flags, &object->length));
        return parse_items(file, depth, object);
    case R_SYMBOL:
    case R_ENVIRONMENT:
    case R_POINTER:
    case R_WEAK_REFERENCE:
    case R_PERSISTENT ... R_NAMESPACE:
        return parse_referable(file, depth, object);
    case R_COMPACT:
        return parse_compact(file, depth, object);
    case R_S4:
        return STATUS_OK;
    default:
        return FAIL(&file->stream.reader->task->error,
                    "%s is damaged, or holds compiled R code, as a fitted model does. Save a plain "
                    "table, with saveRDS(as.data.frame(x), file).",
                    file->stream.reader->name);
    }
}

static Status parse_object(RFile *file, size_t depth, const RObject **result) {
    uint32_t flags;
    *result = NULL;
    TRY(depth > DEEPEST ? fail_malformed(file) : take_word(file, &flags));
    const uint32_t type = flags & 255;
    if (type == R_REFERENCE) {
        uint32_t number = flags >> 8;
        TRY(number == 0 ? take_word(file, &number) : STATUS_OK);
        *result = number - 1 < file->reference_count ? file->references[number - 1] : NULL;
        return *result != NULL ? STATUS_OK : fail_malformed(file);
    }
    if (type >= R_BASE_ENVIRONMENT && (type < R_PERSISTENT || type > R_NAMESPACE)) {
        return STATUS_OK; /* NULL, or an environment that every session has */
    }

    RObject *object = ARENA_NEW(file->arena, RObject);
    TRY(arena_check(file->arena, &file->stream.reader->task->error));
    *result = object;
    object->type = (RType)type;
    if (is_pair(flags)) {
        return parse_pairs(file, flags, depth, object);
    }
    TRY(parse_contents(file, flags, depth, object));
    return flags & HAS_ATTRIBUTES && type != R_COMPACT
               ? parse_object(file, depth + 1, &object->attributes)
               : STATUS_OK;
}

Status rds_parse(RFile *file, const RObject **object) {
    uint32_t versions[3]; /* of the format, of its writer, and of the oldest reader */
    uint32_t length = 0;
    char native[LONGEST_ENCODING_NAME] = {0};
    TRY(take_bytes(file, native, strlen("X\n")));
    for (size_t index = 0; index < 3; index++) {
        TRY(take_word(file, &versions[index]));
    }
    if (versions[0] != 2 && versions[0] != 3) {
        return FAIL(&file->stream.reader->task->error,
                    "%s is in version %u of R's format, and 2 and 3 are known. Save it with "
                    "saveRDS(x, file, version = 3).",
                    file->stream.reader->name, versions[0]);
    }
    TRY(versions[0] == 3 ? take_word(file, &length) : STATUS_OK);
    TRY(length < sizeof native ? take_bytes(file, native, length) : fail_malformed(file));
    native[length] = '\0';

    /* R without a locale says ASCII, and keeps whatever bytes it read. */
    const bool is_known =
        length > 0 && !text_starts_with(native, "ANSI") && !strstr(native, "ASCII");
    file->encoding = file->stream.reader->options->encoding
                         ?: is_known ? arena_text(file->arena, native)
                                     : "UTF-8";
    return parse_object(file, 0, object);
}

const RObject *rds_attribute(const RObject *object, const char *name) {
    const RObject *pairs = object != NULL ? object->attributes : NULL;
    for (size_t index = 0; pairs != NULL && pairs->type == R_PAIRS && index < pairs->length;
         index++) {
        if (text_equal(pairs->tags[index], name)) {
            return pairs->items[index];
        }
    }
    return NULL;
}

bool rds_has_numbers(const RObject *object) {
    return object != NULL && !object->is_spelled &&
           (object->type == R_LOGICALS || object->type == R_INTEGERS || object->type == R_DOUBLES);
}

void rds_seek(RFile *file, const RObject *vector) {
    file->stream.position = vector->offset;
}

Status rds_take_number(RFile *file, const RObject *vector, size_t index, double *number) {
    uint32_t halves[2];
    *number = vector->start + (double)index * vector->step;
    if (vector->is_sequence) {
        return draft_check(file->stream.reader, index);
    }
    TRY(take_word(file, &halves[0]));
    if (vector->type != R_DOUBLES) {
        *number = (int32_t)halves[0] == INT32_MIN ? (double)NAN : (double)(int32_t)halves[0];
        return STATUS_OK;
    }
    TRY(take_word(file, &halves[1]));
    memcpy(number, &(uint64_t){(uint64_t)halves[0] << 32 | halves[1]}, sizeof *number);
    return STATUS_OK;
}

/* R spells a number with 15 digits. */
Status rds_take_text(RFile *file, const RObject *vector, size_t index, Buffer *text) {
    double number;
    if (vector->type == R_STRINGS) {
        return take_next_string(file, text);
    }
    TRY(rds_take_number(file, vector, index, &number));
    buffer_truncate(text, 0);
    if (!isnan(number)) {
        buffer_format(text, "%.15g", number);
    }
    return buffer_check(text, &file->stream.reader->task->error);
}

Status rds_texts(RFile *file, const RObject *vector, Arena *arena, Texts *texts) {
    BUFFER(text);
    *texts = (Texts){0};
    if (vector == NULL ||
        !(vector->type == R_STRINGS || vector->is_spelled || rds_has_numbers(vector))) {
        return STATUS_OK;
    }
    const char **items = ARENA_ARRAY(arena, const char *, vector->length);
    TRY(arena_check(arena, &file->stream.reader->task->error));
    rds_seek(file, vector);
    for (size_t index = 0; index < vector->length; index++) {
        TRY(rds_take_text(file, vector, index, text));
        items[index] = buffer_keep(text, arena);
    }
    *texts = (Texts){vector->length, items};
    return arena_check(arena, &file->stream.reader->task->error);
}
