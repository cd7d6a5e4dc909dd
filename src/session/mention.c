/* A mention is OPEN, its kind, its variable in hexadecimal, its text, PART, its stand-in and CLOSE.
 * UTF-8 never uses those three bytes. */
#include "session/mention.h"

#include "base/buffer.h"

#include <stdlib.h>
#include <string.h>

#define OPEN "\xfd"
#define PART "\xfe"
#define CLOSE "\xff"

enum {
    ID_DIGITS = 2 * sizeof(ColumnId),
    HEAD_SIZE = 2 + ID_DIGITS,
};

static const char digits[] = "0123456789abcdef";

static const char *mark(Arena *arena, const Mention *mention, size_t length) {
    char *marked = ARENA_ARRAY(arena, char,
                               HEAD_SIZE + strlen(mention->text) + strlen(mention->stand_in) +
                                   sizeof PART CLOSE);
    if (marked == NULL) {
        return "";
    }
    char *end = stpcpy(marked, OPEN);
    *end++ = (char)mention->kind;
    for (size_t digit = ID_DIGITS; digit-- > 0;) {
        *end++ = digits[(mention->variable >> (4 * digit)) & 0xf];
    }
    end = stpcpy(mempcpy(end, mention->text, length), PART);
    stpcpy(stpcpy(stpcpy(end, mention->stand_in), CLOSE), mention->text + length);
    return marked;
}

/* Of an indicator such as sex=female, only the first part is a column's name. */
const char *mention_column(Arena *arena, const Column *column) {
    const size_t tail = column->level != NULL ? strlen(column->level) + 1 : 0;
    const size_t length = strlen(column->name);
    return mark(arena, &(Mention){MENTION_NAME, column->variable, column->name, ""},
                length >= tail ? length - tail : length);
}

const char **mention_columns(Arena *arena, const ColumnList *columns) {
    const char **mentions = ARENA_ARRAY(arena, const char *, columns->count);
    for (size_t index = 0; mentions != NULL && index < columns->count; index++) {
        mentions[index] = mention_column(arena, columns->columns[index]);
    }
    return mentions;
}

const char *mention_value(Arena *arena, ColumnId variable, const char *text, const char *stand_in) {
    return mark(arena, &(Mention){MENTION_VALUE, variable, text, stand_in}, strlen(text));
}

const char *mention_folder(Arena *arena, const char *path) {
    return mark(arena, &(Mention){MENTION_FOLDER, 0, path, ""}, strlen(path));
}

const char *mention_column_as(Arena *arena, const Column *column, const char *phrase) {
    return mark(arena, &(Mention){MENTION_NAME, column->variable, column->name, phrase},
                strlen(column->name));
}

const char *mention_cluster(Arena *arena, uint64_t serial, size_t label, const char *text) {
    return mark(arena, &(Mention){MENTION_CLUSTER, column_id(serial, label), text, ""},
                strlen(text));
}

/* Where a mention lies in a text. */
typedef struct Span {
    const char *open;
    const char *part;
    const char *close;
} Span;

/* A script in another encoding may hold the bytes too, but not in this form. */
static bool find_span(const char *text, Span *span) {
    for (const char *open = strchr(text, *OPEN); open != NULL; open = strchr(open + 1, *OPEN)) {
        const char *part = strchr(open, *PART);
        if (part != NULL && part - open >= HEAD_SIZE &&
            (open[1] == MENTION_NAME || open[1] == MENTION_VALUE || open[1] == MENTION_FOLDER ||
             open[1] == MENTION_CLUSTER || open[1] == MENTION_TEXT)) {
            *span = (Span){open, part, strchr(part, *CLOSE)};
            return span->close != NULL;
        }
    }
    return false;
}

static Mention read_span(const Span *span, Arena *arena) {
    const char *text = span->open + HEAD_SIZE;
    return (Mention){
        .kind = (MentionKind)span->open[1],
        .variable = strtoull(arena_slice(arena, span->open + 2, ID_DIGITS), NULL, 16),
        .text = arena_slice(arena, text, (size_t)(span->part - text)),
        .stand_in = arena_slice(arena, span->part + 1, (size_t)(span->close - span->part - 1)),
    };
}

static void add_between(Buffer *filled, const char *text, size_t length, const Wording *wording,
                        Arena *arena) {
    if (wording->between != NULL) {
        buffer_add(filled,
                   wording->between(wording->context, arena_slice(arena, text, length), arena));
    } else {
        buffer_append(filled, text, length);
    }
}

const char *mention_fill(Arena *arena, const char *text, const Wording *wording) {
    static const Wording plain = {0};
    wording = wording ?: &plain;
    Span span;
    if (wording->between == NULL && !find_span(text, &span)) {
        return text;
    }
    BUFFER(filled);
    for (; find_span(text, &span); text = span.close + 1) {
        add_between(filled, text, (size_t)(span.open - text), wording, arena);
        if (wording->word != NULL) {
            const Mention mention = read_span(&span, arena);
            buffer_add(filled, wording->word(wording->context, &mention, arena));
        } else {
            buffer_append(filled, span.open + HEAD_SIZE,
                          (size_t)(span.part - span.open) - HEAD_SIZE);
        }
    }
    add_between(filled, text, strlen(text), wording, arena);
    return buffer_keep(filled, arena);
}

static const char *mark_again(void *context, const Mention *mention, Arena *arena) {
    (void)context;
    return mark(arena, mention, strlen(mention->text));
}

static const char *mark_as_text(void *context, const char *text, Arena *arena) {
    return text[0] != '\0' ? mark_again(context, &(Mention){MENTION_TEXT, 0, text, ""}, arena) : "";
}

const char *mention_text(Arena *arena, const char *text) {
    return mention_fill(arena, text, &(Wording){.word = mark_again, .between = mark_as_text});
}

const char *mention_plain(Arena *arena, const char *text) {
    /* A table of 20,000 features has as many cells that are just one mention. */
    Span span;
    if (find_span(text, &span) && span.open == text && span.close[1] == '\0') {
        return arena_slice(arena, text + HEAD_SIZE, (size_t)(span.part - text) - HEAD_SIZE);
    }
    return mention_fill(arena, text, NULL);
}
