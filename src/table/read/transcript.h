/* A library's account of a file, made in a child process: damaged files are known to overflow the
 * buffers of ReadStat and FreeXL, and must not take the user's work with them. */
#pragma once

#include "../outside/child.h"
#include "bytes/spool.h"

/* A transcript is a run of entries: a tag byte, and then what the tag says. Texts end in a zero
 * byte. Cells come row by row, after all the variables. */
typedef enum Tag {
    TAG_NUMERIC_VARIABLE, /* three texts: name, label, label set */
    TAG_STRING_VARIABLE,  /* the same */
    TAG_NUMBER,           /* a double */
    TAG_TEXT,             /* a text */
    TAG_BLANK,
    TAG_DECLARED_MISSING,
    TAG_VALUE_LABEL,         /* a double, and two texts: label set, label */
    TAG_TEXT_LABEL,          /* three texts: label set, label, the text that it labels */
    TAG_WEIGHT,              /* a double: the variable's index */
    TAG_WARNING,             /* a text */
    TAG_UNDECLARED_ENCODING, /* the texts are the file's own bytes */
    TAG_FAILURE,             /* a text: the damage */
    TAG_REFUSAL,             /* a text: the whole message */
    TAG_BAD_ENCODING,
    TAG_END,
    TAGS,
} Tag;

/* The child's side. */
void transcript_put_tag(FILE *stream, Tag tag);
void transcript_put_text(FILE *stream, const char *text); /* NULL is "" */
void transcript_put_number(FILE *stream, double number);

typedef struct Entry {
    Tag tag;
    double number;
    const char *texts[3];
} Entry;

typedef struct Transcript {
    Spool spool;
    Source source;
    Window window;
    size_t window_start;
    size_t window_size;
    size_t position; /* in the window */
    Status status;   /* of fetching the window */
} Transcript;

/* Declares `Transcript *name`, which is cleared when the scope ends. */
#define TRANSCRIPT(name)                                                                           \
    Transcript name##_storage __attribute__((cleanup(transcript_clear))) = {0};                    \
    Transcript *const name = &name##_storage

void transcript_clear(Transcript *transcript);

/* If the child dies, the transcript lacks its end. */
MUST_CHECK Status transcript_make(const Reader *reader, const ChildWork *work,
                                  Transcript *transcript);

/* False at the end, or if the status has failed. The entry's texts last until the next call. */
bool transcript_next(const Reader *reader, Transcript *transcript, Entry *entry);
void transcript_rewind(Transcript *transcript);
