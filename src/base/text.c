#include "base/text.h"

#include "base/macros.h"
#include "base/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd,
    CONTROL_PICTURES = 0x2400,
    ELLIPSIS = 0x2026,
    COMPARED_BYTES = 128,
};

bool text_equal(const char *first, const char *second) {
    return strcmp(first, second) == 0;
}

static ucs4_t next_character(const char **text) {
    const uint8_t *bytes = (const uint8_t *)*text;
    ucs4_t character = bytes[0];
    *text += character < 0x80 ? 1 : u8_mbtouc(&character, bytes, strnlen(*text, 4));
    return character;
}

bool text_equal_ignoring_case(const char *first, const char *second) {
    while (*first != '\0' && *second != '\0') {
        if (uc_tolower(next_character(&first)) != uc_tolower(next_character(&second))) {
            return false;
        }
    }
    return *first == *second;
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

size_t text_position(const char *text, const char *const *items, size_t count) {
    size_t position = 0;
    while (position < count && !text_equal(items[position], text)) {
        position++;
    }
    return position;
}

bool text_is_among(const char *text, const char *const *items, size_t count) {
    return text_position(text, items, count) < count;
}

bool text_is_among_ignoring_case(const char *text, const char *const *items, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (text_equal_ignoring_case(items[index], text)) {
            return true;
        }
    }
    return false;
}

bool text_ends_with(const char *text, const char *suffix) {
    const size_t length = strlen(text);
    const size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(text + length - suffix_length, suffix) == 0;
}

uint32_t text_next_safe(const char **text, bool ascii) {
    const ucs4_t character = next_character(text);
    if (character >= ' ' && character < 0x7f) {
        return character;
    }
    if (character == '\t' || character == '\n' || character == '\r') {
        return ' ';
    }
    if (ascii) {
        return '?';
    }
    if (character < ' ') {
        return CONTROL_PICTURES + character;
    }
    const bool unsafe = uc_is_cntrl(character) || uc_is_property_bidi_control(character);
    return unsafe ? REPLACEMENT_CHARACTER : character;
}

size_t text_character_width(uint32_t character) {
    const int width = character < 0x7f ? 1 : uc_width(character, "UTF-8");
    return width > 0 ? (size_t)width : 0;
}

static size_t shown_width(const char *text, bool ascii) {
    size_t width = 0;
    while (*text != '\0') {
        width += text_character_width(text_next_safe(&text, ascii));
    }
    return width;
}

size_t text_width(const char *text) {
    return shown_width(text, false);
}

void text_add_character(Buffer *buffer, uint32_t character) {
    uint8_t bytes[4];
    const int length = u8_uctomb(bytes, character, sizeof bytes);
    buffer_append(buffer, (const char *)bytes, length > 0 ? (size_t)length : 0);
}

size_t text_add_fitted(Buffer *buffer, const char *text, size_t width, bool ascii) {
    const bool cut = width > 0 && shown_width(text, ascii) > width;
    const size_t room = cut ? width - 1 : width;
    size_t used = 0;

    while (*text != '\0') {
        const uint32_t character = text_next_safe(&text, ascii);
        if (text_character_width(character) > room - used) {
            break;
        }
        text_add_character(buffer, character);
        used += text_character_width(character);
    }
    if (cut) {
        text_add_character(buffer, ascii ? '~' : ELLIPSIS);
        used++;
    }
    return used;
}

const char *text_add_escaped(Buffer *text, const char *backslash) {
    static const char letters[] = "ntr\\\"'`$";
    static const char meanings[] = "\n\t\r\\\"'`$";
    const char *letter = backslash[1] != '\0' ? strchr(letters, backslash[1]) : NULL;
    if (letter != NULL) {
        buffer_append(text, &meanings[letter - letters], 1);
        return backslash + 2;
    }
    if (backslash[1] == 'x' && isxdigit((unsigned char)backslash[2]) &&
        isxdigit((unsigned char)backslash[3])) {
        const char digits[] = {backslash[2], backslash[3], '\0'};
        const char byte = (char)strtol(digits, NULL, 16);
        buffer_append(text, &byte, byte != '\0');
        return backslash + 4;
    }
    buffer_add(text, "\\");
    return backslash + 1;
}

size_t text_wrap(const char *text, size_t width, const char **rest) {
    const char *last_space = NULL;
    const char *cursor = text;

    for (size_t used = 0; *cursor != '\0' && *cursor != '\n';) {
        const char *start = cursor;
        if (*start == ' ' && start > text && start[-1] != ' ') {
            last_space = start;
        }
        used += text_character_width(text_next_safe(&cursor, false));
        if (used > width && start > text) {
            const char *end = last_space != NULL ? last_space : start;
            *rest = end + strspn(end, " ");
            return (size_t)(end - text);
        }
    }
    *rest = *cursor == '\n' ? cursor + 1 : cursor;
    return (size_t)(cursor - text);
}

static bool same_letter(char first, char second) {
    return uc_tolower((unsigned char)first) == uc_tolower((unsigned char)second);
}

/* Edits that turn one word into the other, where swapping two neighbours counts once. */
static size_t edit_distance(const char *first, const char *second) {
    const size_t first_length = strnlen(first, COMPARED_BYTES);
    const size_t second_length = strnlen(second, COMPARED_BYTES);
    size_t rows[3][COMPARED_BYTES + 1];

    for (size_t row = 0; row <= first_length; row++) {
        size_t *current = rows[row % 3];
        const size_t *above = rows[(row + 2) % 3];
        const size_t *two_above = rows[(row + 1) % 3];

        for (size_t column = 0; column <= second_length; column++) {
            if (row == 0 || column == 0) {
                current[column] = row + column;
                continue;
            }
            size_t cost = above[column - 1] + !same_letter(first[row - 1], second[column - 1]);
            cost = size_min(cost, size_min(above[column], current[column - 1]) + 1);
            if (row > 1 && column > 1 && same_letter(first[row - 1], second[column - 2]) &&
                same_letter(first[row - 2], second[column - 1])) {
                cost = size_min(cost, two_above[column - 2] + 1);
            }
            current[column] = cost;
        }
    }
    return rows[first_length % 3][second_length];
}

void text_offer(Nearest *nearest, const char *candidate) {
    /* Doubled, so that a word cut short ranks between one slip and two. */
    size_t distance = 2 * edit_distance(nearest->word, candidate);
    if (strlen(nearest->word) > 2 && strcasestr(candidate, nearest->word) != NULL) {
        distance = size_min(distance, 3);
    }
    /* Of two as near, the one that starts as the word does: first letters are seldom mistyped. */
    const bool starts_better = nearest->best != NULL && distance == nearest->distance &&
                               candidate[0] == nearest->word[0] &&
                               nearest->best[0] != nearest->word[0];
    if (nearest->best == NULL || distance < nearest->distance || starts_better) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

const char *text_suggestion(Arena *arena, const Nearest *nearest) {
    const bool is_near = nearest->best != NULL && nearest->distance <= strlen(nearest->word) + 1;
    return is_near ? arena_format(arena, " Did you mean %s?", nearest->best) : "";
}

const char *text_list(Arena *arena, const char *const *items, size_t count, const char *conjunction,
                      size_t most) {
    const size_t shown = size_min(count, most);
    BUFFER(list);

    for (size_t index = 0; index < shown; index++) {
        if (index > 0 && index + 1 == count) {
            buffer_format(list, " %s ", conjunction);
        } else if (index > 0) {
            buffer_add(list, ", ");
        }
        buffer_add(list, items[index]);
    }
    if (shown < count) {
        buffer_format(list, " %s %s more", conjunction, number_grouped(count - shown).text);
    }
    return buffer_keep(list, arena);
}

const char *text_count(Arena *arena, size_t count, const char *noun) {
    return arena_format(arena, "%s %s%s", number_grouped(count).text, noun, count == 1 ? "" : "s");
}
