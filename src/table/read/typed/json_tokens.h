/* The tokens of a line of JSON (RFC 8259), with the NaN, Infinity and long integers of Python.
 * jansson refuses those, and building its tree takes most of the time, so
 * it only decodes escapes here. */
#pragma once

#include "base/buffer.h"

/* A bracket, comma or colon is its own character. */
typedef enum JsonKind {
    JSON_KIND_END, /* of the line */
    JSON_KIND_INVALID,
    JSON_KIND_NUMBER, /* null is NaN */
    JSON_KIND_DIGITS, /* a whole number past TYPED_LARGEST_WHOLE */
    JSON_KIND_TRUTH,
    JSON_KIND_STRING,
    JSON_KIND_COMMA = ',',
    JSON_KIND_COLON = ':',
    JSON_KIND_LIST = '[',
    JSON_KIND_LIST_END = ']',
    JSON_KIND_OBJECT = '{',
    JSON_KIND_OBJECT_END = '}',
} JsonKind;

typedef struct JsonToken {
    JsonKind kind;
    const char *start; /* as written, with any quotes */
    const char *end;
    double number;
} JsonToken;

/* The token at or after `text`, which is UTF-8 and ends in a line feed or a zero. */
JsonToken json_token_at(const char *text);

/* Adds a string's text. False if an escape stands for no character; a lack of memory is left marked
 * in the buffer. */
bool json_add_string(const JsonToken *token, Buffer *text);

/* Adds a token as JSON, with no escape that it can do without. False as above. */
bool json_add_token(const JsonToken *token, Buffer *text);
