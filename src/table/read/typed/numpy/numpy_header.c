#include "numpy_header.h"

#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"

#include <stdlib.h>
#include <uniconv.h>
#include <unistr.h>

enum {
    VERSION_PLACE = 6,
    LENGTH_PLACE = 8,
    LONGEST_PREFIX = 12,
    UTF8_VERSION = 3, /* before it, names are Latin-1 */
};

typedef struct Parser {
    const Reader *reader;
    const char *cursor;
    Arena *arena;
    NumpyHeader *header;
} Parser;

static Status fail_malformed(const Reader *reader) {
    return reader_fail_damaged(reader, "its header is not whole");
}

/* Commas part everything, and are passed over like spaces. */
static bool take(Parser *parser, const char *token) {
    parser->cursor += strspn(parser->cursor, ", \n");
    const bool is_next = text_starts_with(parser->cursor, token);
    parser->cursor += is_next ? strlen(token) : 0;
    return is_next;
}

/* NULL if none comes next. */
static const char *take_string(Parser *parser) {
    const char *quote = take(parser, "'") ? "'" : take(parser, "\"") ? "\"" : NULL;
    if (quote == NULL) {
        return NULL;
    }
    BUFFER(text);
    while (*parser->cursor != *quote && *parser->cursor != '\0') {
        parser->cursor += parser->cursor[0] == '\\' && strspn(parser->cursor + 1, "\\'\"") > 0;
        buffer_append(text, parser->cursor++, 1);
    }
    return take(parser, quote) ? buffer_keep(text, parser->arena) : NULL;
}

static Status take_shape(Parser *parser, size_t *shape, size_t *axes) {
    for (*axes = 0; !take(parser, ")"); ++*axes) {
        if (*axes == NUMPY_MOST_AXES || *parser->cursor < '0' || *parser->cursor > '9') {
            return fail_malformed(parser->reader);
        }
        char *end;
        shape[*axes] = strtoull(parser->cursor, &end, 10);
        parser->cursor = end + (*end == 'L'); /* from Python 2 */
    }
    return STATUS_OK;
}

static Status refuse_type(const Reader *reader, const char *code) {
    if (code[0] != '\0' && code[1] == 'O') {
        return FAIL(
            &reader->task->error,
            "%s holds pickled Python objects, which are never loaded, since that can run "
            "code. Save its numbers with numpy.save(file, numpy.stack(array).astype(float)).",
            reader->name);
    }
    if (code[0] != '\0' && (code[1] == 'f' || code[1] == 'c')) {
        return FAIL(&reader->task->error,
                    "%s holds numbers of NumPy's type %.20s, whose bytes differ from one kind of "
                    "processor to another. Save it with numpy.save(file, array.astype(float)).",
                    reader->name, code);
    }
    return FAIL(&reader->task->error,
                "%s holds values of NumPy's type %.20s, which are no numbers. Save it as CSV, with "
                "pandas.DataFrame(array).to_csv(file, index=False).",
                reader->name, code);
}

/* `code` is such as <f4. Padding between fields has the letter V, and no name. */
static Status add_field(Parser *parser, const char *name, const char *code, size_t count) {
    NumpyHeader *header = parser->header;
    if (strspn(code, "<>|=") != 1 || code[1] == '\0') {
        return refuse_type(parser->reader, code);
    }
    const size_t size = strtoull(code + 2, NULL, 10);
    const bool is_complex = code[1] == 'c';
    const PackedType type = {
        .kind = code[1] == 'i'          ? PACKED_SIGNED
                : strchr("ub", code[1]) ? PACKED_UNSIGNED
                                        : PACKED_FLOAT,
        .size = is_complex ? size / 2 : size,
        .is_swapped = code[0] == (BYTE_ORDER == LITTLE_ENDIAN ? '>' : '<'),
    };
    const bool has_usual_size = type.size == 2 || type.size == 4 || type.size == 8 ||
                                (type.size == 1 && type.kind != PACKED_FLOAT);
    if (strchr("iubfc", code[1]) != NULL && has_usual_size) {
        const NumpyField field = {name, type, is_complex, header->item_size, count};
        ARENA_APPEND(parser->arena, header->fields, header->field_count, field);
    } else if (code[1] != 'V' || *name != '\0') {
        return refuse_type(parser->reader, code);
    }
    if (numpy_product(size, count) > LIMIT_LINE_BYTES - header->item_size) {
        return reader_fail_limit(parser->reader, LIMIT_LINE_BYTES >> 20, "MB in one row");
    }
    header->item_size += size * count;
    return STATUS_OK;
}

/* ('name', 'code') or ('name', 'code', (shape)), after its bracket. */
static Status take_field(Parser *parser) {
    const char *name = take_string(parser);
    const char *code = take_string(parser);
    if (name == NULL || code == NULL) {
        return take(parser, "[") || take(parser, "(") ? refuse_type(parser->reader, "nested record")
                                                      : fail_malformed(parser->reader);
    }
    size_t shape[NUMPY_MOST_AXES];
    size_t axes = 0;
    size_t count = 1;
    TRY(take(parser, "(") ? take_shape(parser, shape, &axes) : STATUS_OK);
    for (size_t axis = 0; axis < axes; axis++) {
        count = numpy_product(count, shape[axis]);
    }
    return take(parser, ")") ? add_field(parser, name, code, count)
                             : fail_malformed(parser->reader);
}

static Status take_type(Parser *parser) {
    const char *code = take_string(parser);
    if (code != NULL) {
        return add_field(parser, "", code, 1);
    }
    for (const bool is_list = take(parser, "["); is_list && take(parser, "(");) {
        TRY(take_field(parser));
    }
    return take(parser, "]") ? STATUS_OK : fail_malformed(parser->reader);
}

static Status take_dictionary(Parser *parser) {
    NumpyHeader *header = parser->header;
    unsigned found = 0;
    const bool has_start = take(parser, "{");
    for (const char *key; (key = take_string(parser)) != NULL && take(parser, ":");) {
        if (text_equal(key, "descr")) {
            TRY(take_type(parser));
            found |= 1;
        } else if (text_equal(key, "shape") && take(parser, "(")) {
            TRY(take_shape(parser, header->shape, &header->axes));
            found |= 2;
        } else if (text_equal(key, "fortran_order")) {
            header->is_fortran = take(parser, "True");
            found |= header->is_fortran || take(parser, "False") ? 4 : 0;
        }
    }
    TRY(arena_check(parser->arena, &parser->reader->task->error));
    return has_start && found == 7 && take(parser, "}") ? STATUS_OK
                                                        : fail_malformed(parser->reader);
}

Status numpy_header_read(const Reader *reader, const Source *source, Arena *arena,
                         NumpyHeader *header) {
    WINDOW(window);
    if (source->size < LONGEST_PREFIX) {
        return fail_malformed(reader);
    }
    TRY(source_fetch(reader, source, 0, LONGEST_PREFIX, window));
    const int version = (uint8_t)window->text[VERSION_PLACE];
    if (version < 1 || version > UTF8_VERSION) {
        return FAIL(&reader->task->error,
                    "%s is in version %d of NumPy's format, and 1 to 3 are known. Save it again "
                    "with numpy.save.",
                    reader->name, version);
    }
    uint32_t length = 0;
    const size_t start = version == 1 ? LENGTH_PLACE + 2 : LONGEST_PREFIX;
    memcpy(&length, window->text + LENGTH_PLACE, start - LENGTH_PLACE);
    length = le32toh(length);
    if (length > size_min(source->size - start, LIMIT_LINE_BYTES)) {
        return fail_malformed(reader);
    }
    TRY(source_fetch(reader, source, start, length, window));

    uint8_t *text = u8_strconv_from_encoding(
        window->text, version < UTF8_VERSION ? "ISO-8859-1" : "UTF-8", iconveh_error);
    *header = (NumpyHeader){.data_offset = start + length};
    const Status status = text != NULL
                              ? take_dictionary(&(Parser){reader, (char *)text, arena, header})
                              : fail_malformed(reader);
    free(text);
    return status;
}
