/* Walking through XML with expat. */
#pragma once

#include "../reader.h"
#include "base/buffer.h"

/* `read` fills up to `*size` bytes of `room`, and sets that to how many: 0 at the end. */
typedef struct XmlInput {
    Status (*read)(const Reader *reader, void *context, char *room, size_t *size);
    void *context;
    size_t expected_size; /* for progress */
} XmlInput;

/* Names come without their prefix. Text is collected while `is_collecting` is set. */
typedef struct XmlWalk XmlWalk;
struct XmlWalk {
    const Reader *reader;
    void *context;
    Status (*on_start)(XmlWalk *walk, const char *name, const char **attributes);
    Status (*on_end)(XmlWalk *walk, const char *name); /* may be NULL */
    Buffer *text;
    bool is_collecting;
};

/* Refuses a document type, which a workbook never has and whose entities could be vast. */
MUST_CHECK Status xml_walk(XmlWalk *walk, const XmlInput *input);

/* "" if there is none. */
const char *xml_attribute(const char **attributes, const char *name);

/* An attribute of XML Schema's type boolean. */
bool xml_flag(const char **attributes, const char *name, bool otherwise);
