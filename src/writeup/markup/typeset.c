#include "typeset.h"

#include "base/macros.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

typedef struct Symbol {
    const char *word;
    const char *before; /* what must follow it; NULL for a relation, such as " = " */
    const char *italic;
    const char *upright; /* Greek letters and exponents are not in italics */
} Symbol;

static const Symbol symbols[] = {
    {"M", NULL, "M", ""},
    {"SD", NULL, "SD", ""},
    {"N", NULL, "N", ""},
    {"n", NULL, "n", ""},
    {"p", NULL, "p", ""},
    {"r", NULL, "r", ""},
    {"V", NULL, "V", ""},
    {"k", NULL, "k", ""},
    {"z", NULL, "z", ""},
    {"k", "-me", "k", ""},
    {"z", " score", "z", ""},
    {"F", "(", "F", ""},
    {"R-squared", NULL, "R", "\u00b2"},
    {"chi-square", "(", "", "\u03c7\u00b2"},
    {"eta squared", NULL, "", "\u03b7\u00b2"},
    {"alpha", NULL, "", "\u03b1"},
    {"gamma", NULL, "", "\u03b3"},
};

static bool starts_relation(const char *text) {
    return text[0] == ' ' && text[1] != '\0' && strchr("=<>", text[1]) != NULL && text[2] == ' ';
}

static const Symbol *symbol_at(const char *cursor) {
    for (const Symbol *symbol = symbols; symbol < symbols + COUNT_OF(symbols); symbol++) {
        if (text_starts_with(cursor, symbol->word)) {
            const char *rest = cursor + strlen(symbol->word);
            if (symbol->before != NULL ? text_starts_with(rest, symbol->before)
                                       : starts_relation(rest)) {
                return symbol;
            }
        }
    }
    return NULL;
}

static void add(Spans *spans, Arena *arena, const char *text, bool italic) {
    if (text[0] != '\0') {
        ARENA_APPEND(arena, spans->items, spans->count, (Span){text, italic});
    }
}

Spans typeset_sentences(Arena *arena, const char *text) {
    Spans spans = {0};
    const char *plain = text;
    for (const char *cursor = text; *cursor != '\0';) {
        const bool starts_word = cursor == text || cursor[-1] == ' ' || cursor[-1] == '(';
        const Symbol *symbol = starts_word ? symbol_at(cursor) : NULL;
        if (symbol == NULL) {
            cursor++;
            continue;
        }
        add(&spans, arena, arena_slice(arena, plain, (size_t)(cursor - plain)), false);
        add(&spans, arena, symbol->italic, true);
        add(&spans, arena, symbol->upright, false);
        cursor += strlen(symbol->word);
        plain = cursor;
    }
    add(&spans, arena, plain, false);
    return spans;
}

Spans typeset_reference(Arena *arena, const char *text) {
    Spans spans = {0};
    BUFFER(part);
    bool italic = false;
    for (const char *cursor = text; *cursor != '\0'; cursor++) {
        if (*cursor == '*') {
            add(&spans, arena, buffer_keep(part, arena), italic);
            buffer_truncate(part, 0);
            italic = !italic;
        } else if (*cursor == '-' && cursor > text && isdigit((unsigned char)cursor[-1]) &&
                   isdigit((unsigned char)cursor[1])) {
            buffer_add(part, "\u2013");
        } else {
            buffer_append(part, cursor, 1);
        }
    }
    add(&spans, arena, buffer_keep(part, arena), italic);
    return spans;
}
