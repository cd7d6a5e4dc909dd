#include "variables.h"

#include "base/text.h"
#include "shell/arguments.h"

#include <ctype.h>
#include <string.h>

static const char *find_value(const char *const *variables, const char *name, size_t length) {
    const char *value = NULL;
    for (; variables != NULL && *variables != NULL; variables++) {
        if (strncmp(*variables, name, length) == 0 && (*variables)[length] == '=') {
            value = *variables + length + 1;
        }
    }
    return value;
}

/* Numbers, ranges, lists, paths and patterns keep their meaning without quotes. */
static bool needs_quotes(const char *value) {
    for (const char *cursor = value; *cursor != '\0'; cursor++) {
        const unsigned char byte = (unsigned char)*cursor;
        if (byte < 0x80 && !isalnum(byte) && strchr("_.,:/*{}+-~", byte) == NULL) {
            return true;
        }
    }
    return *value == '\0';
}

/* `quote` is the mark that is open at this point, or 0. */
static void add_value(Buffer *filled, const char *value, char quote) {
    const bool wraps = quote == '\0' && needs_quotes(value);
    const int mark = wraps ? '"' : quote;

    buffer_add(filled, wraps ? "\"" : "");
    for (const char *cursor = value; *cursor != '\0'; cursor++) {
        if ((unsigned char)*cursor < ' ') {
            buffer_format(filled, "\\x%02x", (unsigned)*cursor);
            continue;
        }
        if (*cursor == mark || *cursor == '\\') {
            buffer_add(filled, *cursor == '`' ? "`" : "\\");
        }
        buffer_append(filled, cursor, 1);
    }
    buffer_add(filled, wraps ? "\"" : "");
}

/* A value can pair up with a stray apostrophe, and so lay bare a ; or a # that was quoted. */
static Status check_one_statement(const char *filled, Error *error) {
    const char *start;
    size_t line = 0;
    size_t length;
    if (words_next_statement(&filled, &line, &start, &length) && *filled != '\0') {
        return FAIL(error, "With its values filled in, this would no longer be one command. Close "
                           "each quote, and put the $NAME in double quotes.");
    }
    return STATUS_OK;
}

Status variables_fill(const char *statement, const char *const *variables, Arena *arena,
                      const char **filled, Error *error) {
    if (statement[strcspn(statement, "$ \t")] == '$') {
        return FAIL(error, "A $NAME fills in a value, never a command. Spell the command out.");
    }

    BUFFER(text);
    char quote = '\0';
    for (const char *cursor = statement; *cursor != '\0';) {
        const size_t length = *cursor == '$' ? words_name_length(cursor + 1) : 0;
        const char *value = length > 0 ? find_value(variables, cursor + 1, length) : NULL;

        if (value != NULL) {
            add_value(text, value, quote);
            cursor += length + 1;
        } else if (length > 0 && quote != '`') {
            return FAIL(error,
                        "$%.*s has no value. Give it one after the script's name, as %.*s=VALUE, "
                        "or write \\$ for a dollar sign.",
                        (int)length, cursor + 1, (int)length, cursor + 1);
        } else if (cursor[0] == '\\' && cursor[1] == '$') {
            buffer_add(text, "$");
            cursor += 2;
        } else {
            const size_t bytes = quote != '\0' && cursor[0] == '\\' && cursor[1] != '\0' ? 2 : 1;
            if (quote == '\0' && words_opens_quote(statement, cursor)) {
                quote = *cursor;
            } else if (*cursor == quote) {
                quote = '\0';
            }
            buffer_append(text, cursor, bytes);
            cursor += bytes;
        }
    }
    *filled = buffer_keep(text, arena);
    TRY(arena_check(arena, error));
    return check_one_statement(*filled, error);
}

static bool is_one_variable(const char *typed) {
    const size_t quotes = words_opens_quote(typed, typed) ? 1 : 0;
    const size_t length = typed[quotes] == '$' ? words_name_length(typed + quotes + 1) : 0;
    return length > 0 && strlen(typed) == 1 + length + 2 * quotes;
}

const char *variables_folder(const Command *command, const char *statement, const char *folder,
                             Arena *arena) {
    const Option *option;
    const char *typed;
    const bool is_callers =
        arguments_file_word(command, statement, arena, &option, &typed) && is_one_variable(typed);
    return is_callers ? NULL : folder;
}
