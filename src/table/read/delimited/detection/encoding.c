#include "encoding.h"

#include "../records.h"
#include "base/macros.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <unistr.h>

enum {
    PIECE = 64 << 10,
};

static Status convert_all(const Reader *reader, const Source *source, iconv_t converter,
                          Spool *text) {
    WINDOW(window);
    char piece[PIECE];
    for (size_t done = 0; done < source->size;) {
        const size_t size = size_min(source->size - done, PIECE / 2);
        const bool is_last = done + size == source->size;
        TRY(source_fetch(reader, source, done, size, window));

        char *input = window->text;
        char *output = piece;
        size_t left = size;
        size_t room = sizeof piece;
        const int cause = iconv(converter, &input, &left, &output, &room) == (size_t)-1 ? errno : 0;
        done += size - left;
        TRY(spool_append(reader, text, piece, sizeof piece - room));
        TRY(task_progress(reader->task, done, source->size));

        /* A character that the piece cuts in two starts the next. */
        if (cause != 0 && cause != E2BIG && (cause != EINVAL || is_last)) {
            return FAIL(&reader->task->error,
                        "Line %zu of %s is not valid %s. Try another, such as encoding=latin1 or "
                        "encoding=macintosh, or save the file as UTF-8.",
                        spool_lines(text) + 1, reader->name, reader->options->encoding);
        }
    }

    /* Some encodings hold a letter back, in case an accent follows. */
    size_t room = sizeof piece;
    iconv(converter, NULL, NULL, &(char *){piece}, &room);
    return spool_append(reader, text, piece, sizeof piece - room);
}

Status encoding_convert(const Reader *reader, const Source *source, Spool *text) {
    iconv_t converter = iconv_open("UTF-8", reader->options->encoding);
    if ((intptr_t)converter == -1 && errno == ENOMEM) {
        return reader_fail_memory(reader);
    }
    if ((intptr_t)converter == -1) {
        return FAIL(&reader->task->error,
                    "There is no encoding called %s. Common ones are windows-1252, latin1 and "
                    "utf-16, and iconv -l lists them all.",
                    reader->options->encoding);
    }
    task_stage(reader->task, "converting");
    const Status status = convert_all(reader, source, converter, text);
    iconv_close(converter);
    return status;
}

/* Eight bytes at a time, as most data files are ASCII throughout. */
static size_t ascii_prefix(const char *text, size_t size) {
    size_t length = 0;
    for (uint64_t bytes; length + sizeof bytes <= size; length += sizeof bytes) {
        memcpy(&bytes, text + length, sizeof bytes);
        if ((bytes & 0x8080808080808080) != 0) {
            break;
        }
    }
    return length;
}

Status encoding_require_text(const Reader *reader, const char *text, size_t size,
                             size_t first_line) {
    const size_t checked = ascii_prefix(text, size);
    const char *invalid = (const char *)u8_check((const uint8_t *)text + checked, size - checked);
    const char *zero = memchr(text, '\0', size);
    if (invalid == NULL && zero == NULL) {
        return STATUS_OK;
    }

    SCRATCH(scratch);
    const char *place = invalid == NULL || (zero != NULL && zero < invalid) ? zero : invalid;
    const size_t line = first_line + records_count_lines(text, (size_t)(place - text));
    /* UTF-16 shows a zero byte by the end of its first line. */
    if (place == zero && line > 2 && !reader->options->skip.known) {
        return reader_fail_damaged(reader,
                                   arena_format(scratch, "line %zu holds a zero byte", line));
    }
    const char *quote = strpbrk(reader->name, " ;#=") != NULL ? "\"" : "";
    return FAIL(&reader->task->error,
                "Line %zu of %s is not UTF-8 text%s. Name the file's encoding, for instance: "
                "open %s%s%s encoding=%s",
                line, reader->name, place == zero ? ": it holds a zero byte" : "", quote,
                reader->name, quote, zero != NULL ? "utf-16" : "windows-1252");
}
