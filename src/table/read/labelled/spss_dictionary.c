/* The records are those of "System File Format" in the PSPP Developers Guide. */
#include "spss_dictionary.h"

#include "base/macros.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum {
    LAYOUT_CODE_OFFSET = 64,
    TIMESTAMP_OFFSET = 92,
    SEGMENT_BYTES = 252,
    HEADER_BYTES = 176,
    DOCUMENT_LINE_BYTES = 80,
    LONGEST_NAME = 64,

    RECORD_VARIABLE = 2,
    RECORD_VALUE_LABELS = 3,
    RECORD_LABELLED_VARIABLES = 4,
    RECORD_DOCUMENT = 6,
    RECORD_EXTENSION = 7,
    EXTENSION_INTEGERS = 3,
    EXTENSION_WIDTHS = 14,
    EXTENSION_ENCODING = 20,
};

typedef struct Scan {
    ByteStream *stream;
    bool is_swapped;
    size_t widths_offset;
    uint32_t code_page;
    char name[LONGEST_NAME + 1];
} Scan;

/* 0 at the end of the file, which is no record's type. */
static uint32_t take_integer(const Scan *scan) {
    uint32_t value = 0;
    byte_stream_read(scan->stream, &value, sizeof value);
    return scan->is_swapped ? __builtin_bswap32(value) : value;
}

static bool skip(const Scan *scan, size_t size) {
    return byte_stream_seek(scan->stream, scan->stream->position + size);
}

static bool skip_variable(const Scan *scan) {
    take_integer(scan);
    const bool has_label = take_integer(scan) != 0;
    const size_t missing_values = (size_t)labs((int32_t)take_integer(scan));
    return skip(scan, 16) && (!has_label || skip(scan, 4 * size_blocks(take_integer(scan), 4))) &&
           skip(scan, 8 * missing_values);
}

static bool skip_value_labels(const Scan *scan) {
    for (uint32_t count = take_integer(scan); count > 0; count--) {
        uint8_t length;
        if (!skip(scan, 8) || byte_stream_read(scan->stream, &length, 1) == 0 ||
            !skip(scan, length | 7U)) {
            return false;
        }
    }
    return true;
}

static bool take_extension(Scan *scan) {
    const uint32_t subtype = take_integer(scan);
    const size_t item_size = take_integer(scan);
    const size_t size = item_size * take_integer(scan);
    if (size > scan->stream->source->size) {
        return false;
    }
    const size_t end = scan->stream->position + size;
    if (subtype == EXTENSION_INTEGERS && skip(scan, 7 * sizeof(uint32_t))) {
        scan->code_page = take_integer(scan);
    } else if (subtype == EXTENSION_WIDTHS) {
        scan->widths_offset = scan->stream->position;
    } else if (subtype == EXTENSION_ENCODING) {
        byte_stream_read(scan->stream, scan->name, size_min(size, LONGEST_NAME));
    }
    return byte_stream_seek(scan->stream, end);
}

/* False at the end of the dictionary, and at damage, which ReadStat will report. */
static bool take_record(Scan *scan) {
    switch (take_integer(scan)) {
    case RECORD_VARIABLE:
        return skip_variable(scan);
    case RECORD_VALUE_LABELS:
        return skip_value_labels(scan);
    case RECORD_LABELLED_VARIABLES:
        return skip(scan, sizeof(uint32_t) * take_integer(scan));
    case RECORD_DOCUMENT:
        return skip(scan, (size_t)DOCUMENT_LINE_BYTES * take_integer(scan));
    case RECORD_EXTENSION:
        return take_extension(scan);
    default:
        return false;
    }
}

static bool is_known(const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    return (intptr_t)converter != -1 && iconv_close(converter) == 0;
}

static const char *name_encoding(const Scan *scan, Arena *arena) {
    const char *code_page = arena_format(arena, "CP%u", scan->code_page);
    if (is_known(code_page)) {
        return code_page;
    }
    return scan->name[0] != '\0' && is_known(scan->name) ? arena_text(arena, scan->name) : NULL;
}

SpssDictionary spss_dictionary_scan(ByteStream *stream, Arena *arena) {
    Scan scan = {.stream = stream};
    if (byte_stream_seek(stream, LAYOUT_CODE_OFFSET)) {
        scan.is_swapped = take_integer(&scan) > UINT16_MAX;
    }
    for (bool goes_on = byte_stream_seek(stream, HEADER_BYTES); goes_on;) {
        goes_on = take_record(&scan);
    }
    byte_stream_seek(stream, 0);
    return (SpssDictionary){name_encoding(&scan, arena), scan.widths_offset};
}

/* ReadStat's room for a text is so tight that one which fills its variable can lose its last byte.
 * Each NAME=WIDTH grows to all that its segments hold, as far as its digits allow. */
static void widen_texts(char *list, size_t size) {
    char *const end = list + size;
    for (char *sign = memchr(list, '=', size); sign != NULL;) {
        char *digit = sign + 1;
        size_t width = 0;
        size_t largest = 0;
        for (; digit < end && *digit >= '0' && *digit <= '9' && largest <= UINT16_MAX; digit++) {
            width = 10 * width + (size_t)(*digit - '0');
            largest = 10 * largest + 9;
        }
        width = size_min(SEGMENT_BYTES * size_blocks(width, SEGMENT_BYTES), largest);
        for (char *place = digit - 1; place > sign; place--, width /= 10) {
            *place = (char)('0' + width % 10);
        }
        sign = memchr(digit, '=', (size_t)(end - digit));
    }
}

void spss_dictionary_amend(const SpssDictionary *dictionary, size_t offset, char *bytes,
                           size_t size) {
    /* ReadStat refuses a file that was not dated in English. We have no use for the date. */
    static const char timestamp[] = "01 Jan 0012:00:00";
    if (offset == 0 && size == HEADER_BYTES) {
        memcpy(bytes + TIMESTAMP_OFFSET, timestamp, sizeof timestamp - 1);
    } else if (offset > 0 && offset == dictionary->widths_offset) {
        widen_texts(bytes, size);
    }
}
