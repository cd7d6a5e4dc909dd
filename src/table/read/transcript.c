#include "transcript.h"

#include "base/limits.h"
#include "base/macros.h"
#include "bytes/unpack.h"

#include <string.h>

enum {
    WINDOW_BYTES = 2 * LIMIT_CELL_BYTES, /* more than any entry of a sound file */
};

void transcript_put_tag(FILE *stream, Tag tag) {
    putc_unlocked((int)tag, stream);
}

void transcript_put_text(FILE *stream, const char *text) {
    fputs_unlocked(text != NULL ? text : "", stream);
    putc_unlocked('\0', stream);
}

void transcript_put_number(FILE *stream, double number) {
    fwrite_unlocked(&number, sizeof number, 1, stream);
}

void transcript_clear(Transcript *transcript) {
    spool_clear(&transcript->spool);
    window_free(&transcript->window);
    *transcript = (Transcript){0};
}

Status transcript_make(const Reader *reader, const ChildWork *work, Transcript *transcript) {
    CHILD(child);
    transcript_clear(transcript);
    transcript->spool.is_binary = true;
    task_stage(reader->task, "reading");
    TRY(child_start(child, work, &reader->task->error));
    TRY(unpack_pipe(reader, child->pipe, &transcript->spool));
    return spool_finish(reader, &transcript->spool, &transcript->source);
}

/* The child may have written anything before it died. False if the window has no whole entry. */
static bool take_entry(Transcript *transcript, Entry *entry) {
    static const size_t text_counts[TAGS] = {
        [TAG_NUMERIC_VARIABLE] = 3, [TAG_STRING_VARIABLE] = 3, [TAG_TEXT] = 1,
        [TAG_VALUE_LABEL] = 2,      [TAG_FAILURE] = 1,         [TAG_REFUSAL] = 1,
        [TAG_TEXT_LABEL] = 3,       [TAG_WARNING] = 1,
    };
    const char *bytes = transcript->window.text;
    const size_t size = transcript->window_size;
    size_t position = transcript->position;
    if (position == size || (unsigned char)bytes[position] >= TAGS) {
        return false;
    }
    *entry = (Entry){.tag = (Tag)bytes[position++], .texts = {"", "", ""}};

    if (entry->tag == TAG_NUMBER || entry->tag == TAG_VALUE_LABEL || entry->tag == TAG_WEIGHT) {
        if (size - position < sizeof entry->number) {
            return false;
        }
        memcpy(&entry->number, bytes + position, sizeof entry->number);
        position += sizeof entry->number;
    }
    for (size_t index = 0; index < text_counts[entry->tag]; index++) {
        const size_t length = strlen(bytes + position);
        if (position + length == size) {
            return false;
        }
        entry->texts[index] = bytes + position;
        position += length + 1;
    }
    transcript->position = position;
    return true;
}

bool transcript_next(const Reader *reader, Transcript *transcript, Entry *entry) {
    if (take_entry(transcript, entry)) {
        return true;
    }
    transcript->window_start += transcript->position;
    transcript->window_size =
        size_min(transcript->source.size - transcript->window_start, WINDOW_BYTES);
    transcript->position = 0;
    transcript->status = source_fetch(reader, &transcript->source, transcript->window_start,
                                      transcript->window_size, &transcript->window);
    return transcript->status == STATUS_OK && take_entry(transcript, entry);
}

void transcript_rewind(Transcript *transcript) {
    transcript->window_start = transcript->window_size = transcript->position = 0;
}
