/* A filter's condition in words. Only plain comparisons are put into words: anything else is
 * clearer as it was typed. */
#include "base/macros.h"
#include "base/text.h"
#include "commands/prose.h"
#include "table/names.h"

#include <string.h>

typedef struct Reader {
    const char *cursor;
    Arena *arena;
} Reader;

/* Longer symbols come before those that begin them. */
static const char *const relations[][2] = {
    {"==", ""},          {"!=", "not "},      {"<>", "not "},      {"<=", "at most "},
    {">=", "at least "}, {"<", "less than "}, {">", "more than "}, {"=", ""},
};

static bool take(Reader *reader, const char *symbol) {
    reader->cursor += strspn(reader->cursor, " ");
    const bool found = text_starts_with(reader->cursor, symbol);
    reader->cursor += found ? strlen(symbol) : 0;
    return found;
}

/* A name, a number or a quoted text; NULL if there is none. */
static const char *take_operand(Reader *reader) {
    const char *start = reader->cursor + strspn(reader->cursor, " ");
    if (*start == '\0' || strchr("\"'`", *start) == NULL) {
        const size_t sign = *start == '-';
        const size_t length = strcspn(start + sign, " =!<>()[],&|+-*/%^\"'`");
        reader->cursor = start + sign + length;
        return length > 0 ? arena_slice(reader->arena, start, sign + length) : NULL;
    }
    const char *end = names_quote_end(start);
    if (end == NULL) {
        return NULL;
    }
    reader->cursor = end;
    const char *text = names_unquote(reader->arena, start, end);
    return *start == '`' ? text : arena_format(reader->arena, "\"%s\"", text);
}

static const char *take_members(Reader *reader, const char *opening) {
    const char **members = NULL;
    size_t count = 0;
    if (!take(reader, "(")) {
        return NULL;
    }
    do {
        const char *member = take_operand(reader);
        if (member == NULL) {
            return NULL;
        }
        ARENA_APPEND(reader->arena, members, count, member);
    } while (take(reader, ","));
    return take(reader, ")") ? arena_format(reader->arena, "%s%s", opening,
                                            text_list(reader->arena, members, count, "or", count))
                             : NULL;
}

/* What is said of `*subject`, such as "at least 18"; NULL if this is no plain comparison. */
static const char *take_comparison(Reader *reader, const char **subject) {
    const bool negated = take(reader, "not ") || take(reader, "!");
    const bool missing = take(reader, "is_missing(");
    *subject = take_operand(reader);
    if (*subject == NULL || (negated && !missing)) {
        return NULL;
    }
    if (missing) {
        return !take(reader, ")") ? NULL : negated ? "not missing" : "missing";
    }
    for (size_t index = 0; index < COUNT_OF(relations); index++) {
        if (take(reader, relations[index][0])) {
            const char *other = take_operand(reader);
            return other != NULL ? arena_format(reader->arena, "%s%s", relations[index][1], other)
                                 : NULL;
        }
    }
    const bool excluded = take(reader, "not ");
    return take(reader, "in") ? take_members(reader, excluded ? "not " : "") : NULL;
}

static const char *take_conjunction(Reader *reader) {
    if (take(reader, "and ") || take(reader, "&&") || take(reader, "&")) {
        return " and ";
    }
    return take(reader, "or ") || take(reader, "||") || take(reader, "|") ? " or " : NULL;
}

/* Words have no precedence, so "and" and "or" must not be mixed. */
static bool put_into_words(Reader *reader, Buffer *words) {
    const char *previous = "";
    const char *joint = NULL;
    for (;;) {
        const char *subject;
        const char *predicate = take_comparison(reader, &subject);
        if (predicate == NULL) {
            return false;
        }
        if (!text_equal(subject, previous) || text_starts_with(predicate, "not ") ||
            strstr(buffer_text(words), "not ") != NULL) {
            buffer_format(words, "%s was ", text_equal(subject, "row") ? "their number" : subject);
        }
        buffer_add(words, predicate);
        previous = subject;

        const char *next = take_conjunction(reader);
        if (next == NULL || (joint != NULL && !text_equal(next, joint))) {
            return next == NULL && *reader->cursor == '\0';
        }
        joint = next;
        buffer_add(words, joint);
    }
}

const char *prose_condition(Arena *arena, const char *condition) {
    BUFFER(words);
    return put_into_words(&(Reader){condition, arena}, words)
               ? buffer_keep(words, arena)
               : arena_format(arena, "they met the condition %s", condition);
}
