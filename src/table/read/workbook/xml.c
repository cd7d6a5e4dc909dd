#include "xml.h"

#include "base/limits.h"
#include "base/macros.h"

#include <expat.h>
#include <string.h>

enum {
    PIECE = 128 << 10,
    DEEPEST = 100,
};

typedef struct Parse {
    XmlWalk *walk;
    XML_Parser parser;
    size_t depth;
    bool has_moved; /* an element has started or ended since this was cleared */
    Status status;
} Parse;

static const char *without_prefix(const char *name) {
    for (const char *cursor = name; *cursor != '\0'; cursor++) {
        if (*cursor == ':') {
            return cursor + 1;
        }
    }
    return name;
}

const char *xml_attribute(const char **attributes, const char *name) {
    for (; attributes[0] != NULL; attributes += 2) {
        const char *own = without_prefix(attributes[0]);
        if (own[0] == name[0] && strcmp(own, name) == 0) {
            return attributes[1];
        }
    }
    return "";
}

bool xml_flag(const char **attributes, const char *name, bool otherwise) {
    const char *value = xml_attribute(attributes, name);
    return *value == '\0' ? otherwise : *value == '1' || *value == 't';
}

static void settle(Parse *parse, Status status) {
    if (status != STATUS_OK) {
        parse->status = status;
        XML_StopParser(parse->parser, XML_FALSE);
    }
}

/* expat may still call a handler or two after it has been stopped. */
static void on_start(void *context, const char *name, const char **attributes) {
    Parse *parse = context;
    parse->has_moved = true;
    if (parse->status == STATUS_OK) {
        settle(parse, ++parse->depth > DEEPEST
                          ? reader_fail_damaged(parse->walk->reader, "its XML is nested too deeply")
                          : parse->walk->on_start(parse->walk, without_prefix(name), attributes));
    }
}

static void on_end(void *context, const char *name) {
    Parse *parse = context;
    parse->depth--;
    if (parse->status == STATUS_OK && parse->walk->on_end != NULL) {
        settle(parse, parse->walk->on_end(parse->walk, without_prefix(name)));
    }
}

static void on_text(void *context, const char *text, int length) {
    Parse *parse = context;
    XmlWalk *walk = parse->walk;
    if (parse->status == STATUS_OK && walk->is_collecting) {
        buffer_append(walk->text, text, (size_t)length);
        settle(parse, walk->text->length > LIMIT_CELL_BYTES
                          ? reader_fail_large_cell(walk->reader)
                          : buffer_check(walk->text, &walk->reader->task->error));
    }
}

static void on_document_type(void *context, const char *name, const char *system_id,
                             const char *public_id, int has_subset) {
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    Parse *parse = context;
    settle(parse, reader_fail_damaged(parse->walk->reader, "its XML declares a document type"));
}

static Status feed(Parse *parse, const XmlInput *input) {
    const Reader *reader = parse->walk->reader;
    size_t done = 0;
    size_t last_element = 0;
    for (size_t size = PIECE; size > 0;) {
        char *room = XML_GetBuffer(parse->parser, PIECE);
        if (room == NULL) {
            return reader_fail_memory(reader);
        }
        size = PIECE;
        TRY(input->read(reader, input->context, room, &size));
        parse->has_moved = false;
        if (XML_ParseBuffer(parse->parser, (int)size, size == 0) != XML_STATUS_OK) {
            TRY(parse->status);
            const enum XML_Error cause = XML_GetErrorCode(parse->parser);
            return cause == XML_ERROR_NO_MEMORY
                       ? reader_fail_memory(reader)
                       : reader_fail_damaged(reader, XML_ErrorString(cause));
        }

        done += size;
        last_element = parse->has_moved ? done : last_element;
        if (done - last_element > 8 * LIMIT_CELL_BYTES) {
            return reader_fail_large_cell(reader);
        }
        if (done > LIMIT_UNPACKED_BYTES) {
            return reader_fail_unpacked_size(reader);
        }
        TRY(task_progress(reader->task, done, size_max(done, input->expected_size) + 1));
    }
    return STATUS_OK;
}

Status xml_walk(XmlWalk *walk, const XmlInput *input) {
    Parse parse = {.walk = walk, .parser = XML_ParserCreate(NULL)};
    if (parse.parser == NULL) {
        return reader_fail_memory(walk->reader);
    }
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, on_start, on_end);
    XML_SetCharacterDataHandler(parse.parser, on_text);
    XML_SetStartDoctypeDeclHandler(parse.parser, on_document_type);

    const Status status = feed(&parse, input);
    XML_ParserFree(parse.parser);
    return status;
}
