/* ReadStat's account of an SPSS or Stata file, made in a child process: damaged files are known
 * to overflow its buffers, and must not take the user's work with them. */
#pragma once

#include "../spool.h"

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

/* If the child dies, the transcript lacks its end. */
MUST_CHECK Status transcript_make(const Reader *reader, const Source *source, Spool *transcript);
