/* Text that knows where it speaks of the data.
 *
 * A mention can be formatted into any sentence, list, heading or cell of a report. The report keeps
 * the plain text for showing at once, and the marked one for telling it again later: under a
 * column's new name, or without a value that names a person. */
#pragma once

#include "table/table.h"

typedef enum MentionKind {
    MENTION_NAME = 'n',   /* of a column */
    MENTION_VALUE = 'v',  /* that reveals a person */
    MENTION_FOLDER = 'f', /* whose path may name its owner */
    MENTION_TEXT = 't',   /* any other words of the user's */
} MentionKind;

typedef struct Mention {
    MentionKind kind;
    ColumnId variable; /* 0 for a value that belongs to no one column */
    const char *text;
    const char *stand_in; /* for a value that is withheld; may be "" */
} Mention;

/* These leave a lack of memory marked in the arena. */
const char *mention_column(Arena *arena, const Column *column);
const char **mention_columns(Arena *arena, const ColumnList *columns);
const char *mention_value(Arena *arena, ColumnId variable, const char *text, const char *stand_in);
const char *mention_folder(Arena *arena, const char *path);

/* Mentions do not nest, so a text that holds one stays as it is. */
const char *mention_text(Arena *arena, const char *text);

/* Either function may be NULL, to leave its part as it is. */
typedef struct Wording {
    const char *(*word)(void *context, const Mention *mention, Arena *arena);
    void *context;
    const char *(*between)(void *context, const char *text, Arena *arena); /* the mentions */
} Wording;

/* These give `text` itself if there is nothing to do. */
const char *mention_plain(Arena *arena, const char *text);
const char *mention_fill(Arena *arena, const char *text, const Wording *wording);
