#include "sas_transport.h"

#include "../bytes/byte_stream.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    RECORD_BYTES = 80,
    COUNT_PLACE = 48, /* in a header record */
    VARIABLE_DIGITS = 10,
    ROW_DIGITS = 15,
    VARIABLE_BYTES = 140,
    WIDTH_PLACE = 4, /* among those */
};

static size_t count_in(const char *record, size_t digits) {
    char text[RECORD_BYTES] = {0};
    memcpy(text, record + COUNT_PLACE, digits);
    return strtoull(text, NULL, 10);
}

/* Reads the variables' descriptions, and leaves the stream where it was. */
static size_t measure_row(ByteStream *stream, size_t variables) {
    const size_t position = stream->position;
    size_t bytes = 0;
    for (uint8_t variable[VARIABLE_BYTES];
         variables-- > 0 &&
         byte_stream_read(stream, variable, sizeof variable) == sizeof variable;) {
        bytes += (size_t)variable[WIDTH_PLACE] << 8 | variable[WIDTH_PLACE + 1];
    }
    byte_stream_seek(stream, position);
    return bytes;
}

/* Version 8 may state its rows; version 5 never does. */
static Status check_rows(const ByteStream *stream, size_t stated, size_t row_bytes) {
    const size_t room =
        row_bytes > 0 ? (stream->source->size - stream->position) / row_bytes : stated;
    if (room >= stated) {
        return STATUS_OK;
    }
    const Reader *reader = stream->reader;
    return reader_fail_damaged(reader, arena_format(reader->arena, "it has %s of its %s",
                                                    number_grouped(room).text,
                                                    text_count(reader->arena, stated, "row")));
}

Status sas_transport_check(const Reader *reader, const Source *source) {
    if (source->size % RECORD_BYTES != 0) {
        return reader_fail_damaged(reader, "it ends within a record");
    }
    WINDOW(window);
    ByteStream stream = {reader, source, window};
    size_t members = 0;
    size_t row_bytes = 0;
    for (char record[RECORD_BYTES + 1] = {0};
         byte_stream_read(&stream, record, RECORD_BYTES) > 0;) {
        members += text_starts_with(record, "HEADER RECORD*******MEMB");
        if (text_starts_with(record, "HEADER RECORD*******NAMSTV8") && row_bytes == 0) {
            row_bytes = measure_row(&stream, count_in(record, VARIABLE_DIGITS));
        } else if (text_starts_with(record, "HEADER RECORD*******OBSV8") && members == 1) {
            TRY(check_rows(&stream, count_in(record, ROW_DIGITS), row_bytes));
        }
    }
    if (members > 1) {
        return FAIL(&reader->task->error,
                    "%s holds %zu data sets. Save each to a file of its own, in SAS or in R with "
                    "foreign::read.xport.",
                    reader->name, members);
    }
    return stream.status;
}

Status sas_transport_check_rest(const Reader *reader, const char *bytes, size_t size) {
    for (size_t index = 0; index < size; index++) {
        if (bytes[index] != ' ' && bytes[index] != '\0') {
            return reader_fail_damaged(reader, "it ends within a row");
        }
    }
    return STATUS_OK;
}
