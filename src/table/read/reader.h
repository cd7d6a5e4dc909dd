/* What every part of the reader is given. */
#pragma once

#include "table/read.h"

typedef struct Reader {
    const char *name; /* of the file, for messages */
    const ReadOptions *options;
    Arena *arena; /* the table's */
    Reading *reading;
    Task *task;
} Reader;

void reader_note(const Reader *reader, const char *format, ...) PRINTF_LIKE(2);
void reader_warn(const Reader *reader, const char *format, ...) PRINTF_LIKE(2);

/* What users call the place of a record: "line" in text, otherwise "row". */
const char *reader_place(const Reader *reader);

/* These set the task's error and return STATUS_FAILED. */
MUST_CHECK Status reader_fail_damaged(const Reader *reader, const char *cause);
MUST_CHECK Status reader_fail_limit(const Reader *reader, size_t limit, const char *things);
MUST_CHECK Status reader_fail_long_cell(const Reader *reader, size_t line);
MUST_CHECK Status reader_fail_large_cell(const Reader *reader);
MUST_CHECK Status reader_fail_unpacked_size(const Reader *reader);
MUST_CHECK Status reader_fail_memory(const Reader *reader);
MUST_CHECK Status reader_fail_changed(const Reader *reader);
MUST_CHECK Status reader_fail_no_rows(const Reader *reader);
