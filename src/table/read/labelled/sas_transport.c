#include "sas_transport.h"

#include "../byte_stream.h"
#include "base/text.h"

enum {
    RECORD_BYTES = 80,
};

Status sas_transport_check(const Reader *reader, const Source *source) {
    if (source->size % RECORD_BYTES != 0) {
        return reader_fail_damaged(reader, "it ends within a record");
    }
    WINDOW(window);
    ByteStream stream = {reader, source, window};
    size_t members = 0;
    for (char record[RECORD_BYTES + 1] = {0};
         byte_stream_read(&stream, record, RECORD_BYTES) > 0;) {
        members += text_starts_with(record, "HEADER RECORD*******MEMB");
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
