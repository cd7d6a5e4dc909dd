/* DuckDB's account of a Parquet file, as the messages that a child process sends. */
#pragma once

#include "../../bytes/source.h"
#include "../packed.h"

#include <stdio.h>

typedef enum MessageKind {
    MESSAGE_SHAPE, /* `rows` of `column` columns; the first message */
    MESSAGE_NAME,  /* of a column of numbers or lists */
    MESSAGE_TEXT_NAME,
    MESSAGE_NUMBERS, /* for `rows` from `first_row` */
    MESSAGE_LISTS,   /* the same, with `length` numbers for each; none where they are missing */
    MESSAGE_TEXTS,   /* the same, each after its length in 32 bits */
    MESSAGE_DAMAGE,  /* DuckDB's words */
    MESSAGE_REFUSAL, /* a whole error */
    MESSAGE_END,
} MessageKind;

/* It is followed by `size` bytes. */
typedef struct Message {
    MessageKind kind;
    size_t column;
    size_t first_row;
    size_t rows;
    size_t length;
    PackedType type;
    size_t size;
} Message;

typedef struct ParquetFile {
    const Reader *reader;
    const Source *source;
} ParquetFile;

/* The child's body (outside/child.h), whose context is a ParquetFile. */
void parquet_scan(const void *context, int file, FILE *stream);
