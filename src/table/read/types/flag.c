#include "flag.h"

#include "base/macros.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

/* Eurostat's, which it writes in this order. That tells "bep" from a unit such as "sec". */
static const char flag_letters[] = "bcdefnprsuz";

static bool are_flag_letters(const char *text, size_t length) {
    const char *allowed = flag_letters;
    for (size_t index = 0; index < length; index++) {
        allowed = text[index] != '\0' ? strchr(allowed, text[index]) : NULL;
        if (allowed == NULL) {
            return false;
        }
        allowed++;
    }
    return length > 0;
}

static size_t before_symbol(const char *text, size_t length) {
    static const char *const symbols[] = {"*", "\u2020", "\u2021", "\u00a7"};
    for (size_t index = 0; index < COUNT_OF(symbols); index++) {
        const size_t size = strlen(symbols[index]);
        if (size <= length && memcmp(text + length - size, symbols[index], size) == 0) {
            return length - size;
        }
    }
    return length;
}

/* (p), [e], [1] or [note 3]; but 12 (3) is more likely a mean with its deviation. */
static size_t before_brackets(const char *text, size_t length) {
    const char opening = text[length - 1] == ']' ? '[' : '(';
    const char *start = memchr(text, opening, length);
    if (start == NULL) {
        return length;
    }
    const char *inside = start + 1;
    inside += text_starts_with(inside, "note ") ? strlen("note ") : 0;
    const size_t size = (size_t)(text + length - 1 - inside);
    const bool is_flag = (size == 1 && isalpha((unsigned char)*inside)) ||
                         are_flag_letters(inside, size) ||
                         (opening == '[' && size > 0 && strspn(inside, "0123456789") == size);
    return is_flag ? (size_t)(start - text) : length;
}

/* Letters that touch a whole number, as in 12e or 720p, are more likely part of a name. */
static size_t before_letters(const char *text, size_t length) {
    size_t start = length;
    while (start > 0 && isalpha((unsigned char)text[start - 1])) {
        start--;
    }
    if (start == 0 || start == length) {
        return length;
    }
    const bool stands_apart = text[start - 1] == ' ' || text[start - 1] == ':';
    const bool is_common = length - start == 1 && strchr("eprEP", text[start]) != NULL;
    const bool has_fraction = strcspn(text, ".,") < start;
    return (stands_apart && are_flag_letters(text + start, length - start)) ||
                   (is_common && (stands_apart || has_fraction))
               ? start
               : length;
}

size_t flag_start(const char *text, size_t length) {
    if (length == 0 || isdigit((unsigned char)text[length - 1])) {
        return length;
    }
    size_t start = text[length - 1] == ']' || text[length - 1] == ')'
                       ? before_brackets(text, length)
                       : before_letters(text, length);
    for (size_t shorter; (shorter = before_symbol(text, start)) < start;) {
        start = shorter;
    }
    while (start > 0 && start < length && text[start - 1] == ' ') {
        start--;
    }
    return start > 0 ? start : length;
}
