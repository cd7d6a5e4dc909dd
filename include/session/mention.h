/* Text that knows where it speaks of the data.
 *
 * A mention can be formatted into any sentence, list, heading or cell of a report. The report keeps
 * the plain text for showing at once, and the marked one for telling it again later: under a
 * column's new name, or without a value that names a person. */
#pragma once

#include "table/table.h"

typedef enum MentionKind {
    MENTION_NAME = 'n',    /* of a column */
    MENTION_VALUE = 'v',   /* that reveals a person */
    MENTION_FOLDER = 'f',  /* whose path may name its owner */
    MENTION_CLUSTER = 'c', /* which may be given a name later */
    MENTION_TEXT = 't',    /* any other words of the user's */
} MentionKind;

typedef struct Mention {
    MentionKind kind;
    ColumnId variable; /* 0 for a value of no one column; for a cluster, its result and label */
    const char *text;
    const char
        *stand_in; /* for a value that is withheld, or a name that is the program's; may be "" */
} Mention;

/* These leave a lack of memory marked in the arena. */
const char *mention_column(Arena *arena, const Column *column);
const char **mention_columns(Arena *arena, const ColumnList *columns);
const char *mention_value(Arena *arena, ColumnId variable, const char *text, const char *stand_in);
const char *mention_folder(Arena *arena, const char *path);

/* A result's column, which a write-up calls `phrase` unless the user has named it. */
const char *mention_column_as(Arena *arena, const Column *column, const char *phrase);

/* A cluster of the result with this serial, which is now shown as `text`. */
const char *mention_cluster(Arena *arena, uint64_t serial, size_t label, const char *text);

/* Mentions do not nest, so this marks the parts around any that the text holds. */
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
