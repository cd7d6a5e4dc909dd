#include "plain.h"

#include <string.h>

enum {
    LONGEST = 64,
};

static const char *skip_digits(const char *cursor) {
    while (*cursor >= '0' && *cursor <= '9') {
        cursor++;
    }
    return cursor;
}

static bool parse_with_comma(const char *text, size_t length, size_t place, double *value) {
    char copy[LONGEST];
    if (length > sizeof copy) {
        return false;
    }
    memcpy(copy, text, length);
    copy[place] = '.';
    return number_parse(copy, length, value);
}

bool plain_number(const char *text, size_t length, double *value, uint8_t *evidence) {
    const char *const start = text + (*text == '-');
    const char *const mark = skip_digits(start);
    const size_t whole = (size_t)(mark - start);
    const bool has_mark = *mark == '.' || *mark == ',';
    const bool is_integer = mark == text + length;
    if ((whole == 0 && !has_mark) ||
        (is_integer && (whole > PLAIN_EXACT_DIGITS || (*start == '0' && length > 1)))) {
        return false;
    }
    if (!(*mark == ',' ? parse_with_comma(text, length, (size_t)(mark - text), value)
                       : number_parse(text, length, value))) {
        return false;
    }

    if (has_mark) {
        const size_t rest = length - (size_t)(mark + 1 - text);
        const bool has_exponent = rest == 3 && skip_digits(mark + 1) != text + length;
        *evidence |= plain_evidence(*mark, *start, whole, has_exponent ? 0 : rest);
    } else if (!is_integer) {
        *evidence |= SHOWS_SPELLING;
    }
    return true;
}
