/* How names are written in COLS and EXPR. */
#include "table/names.h"

#include "base/macros.h"
#include "base/text.h"

static bool is_letter(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
           (unsigned char)byte >= 0x80;
}

size_t names_plain_length(const char *text) {
    size_t length = 0;
    while (is_letter(text[length]) ||
           (length > 0 && (text[length] == '.' || (text[length] >= '0' && text[length] <= '9')))) {
        length++;
    }
    return length;
}

bool names_is_keyword(const char *word) {
    static const char *const keywords[] = {"and", "or", "not", "in", "missing", "true", "false"};
    return text_is_among_ignoring_case(word, keywords, COUNT_OF(keywords));
}

const char *names_quote_end(const char *text) {
    const char mark = *text;
    for (const char *cursor = text + 1; *cursor != '\0'; cursor++) {
        if ((*cursor == '\\' && cursor[1] != '\0') || (*cursor == mark && cursor[1] == mark)) {
            cursor++;
        } else if (*cursor == mark) {
            return cursor + 1;
        }
    }
    return NULL;
}

const char *names_unquote(Arena *arena, const char *text, const char *end) {
    BUFFER(bare);
    for (const char *cursor = text + 1; cursor < end - 1;) {
        if (*cursor == '\\') {
            cursor = text_add_escaped(bare, cursor);
        } else {
            buffer_append(bare, cursor, 1);
            cursor += *cursor == *text ? 2 : 1;
        }
    }
    return buffer_keep(bare, arena);
}

const char *names_quote(Arena *arena, const char *name) {
    if (*name != '\0' && name[names_plain_length(name)] == '\0' && !names_is_keyword(name)) {
        return arena_text(arena, name);
    }
    BUFFER(quoted);
    buffer_add(quoted, "`");
    for (; *name != '\0'; name++) {
        if ((unsigned char)*name < ' ' || *name == 0x7f) {
            buffer_format(quoted, "\\x%02x", (unsigned)*name);
        } else {
            buffer_repeat(quoted, (char[]){*name, '\0'}, *name == '`' || *name == '\\' ? 2 : 1);
        }
    }
    buffer_add(quoted, "`");
    return buffer_keep(quoted, arena);
}
