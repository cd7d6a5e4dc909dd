/* The reader's inner loop: a cell that is a number and nothing else.
 *
 * Both functions read terminated text such as -12.5 or 12,5, take either mark as the decimal one,
 * and add what it shows to `evidence`. They refuse digits that a number would not give back. */
#pragma once

#include "../types/cell.h"

enum {
    PLAIN_EXACT_DIGITS = 15,
};

bool plain_number(const char *text, size_t length, double *value, uint8_t *evidence);

/* What a mark shows, with `whole` digits before it and `decimals` after it. */
static inline uint8_t plain_evidence(char mark, char first_digit, size_t whole, size_t decimals) {
    const bool is_unclear = decimals == 3 && whole - 1 < 3 && first_digit != '0';
    if (is_unclear) {
        return mark == '.' ? UNCLEAR_POINT : UNCLEAR_COMMA;
    }
    return mark == '.' ? SHOWS_POINT : SHOWS_COMMA;
}

static inline const char *plain_digits(const char *cursor, uint64_t *digits) {
    for (unsigned digit; (digit = (unsigned)(unsigned char)*cursor - '0') < 10; cursor++) {
        *digits = 10 * *digits + digit;
    }
    return cursor;
}

/* Takes only what has no exponent, and few enough digits for a double to hold. */
static inline bool plain_short_number(const char *text, size_t length, double *value,
                                      uint8_t *evidence) {
    static const double divisors[2][PLAIN_EXACT_DIGITS + 1] = {
        {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15},
        {-1e0, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8, -1e9, -1e10, -1e11, -1e12, -1e13,
         -1e14, -1e15},
    };
    const size_t negative = *text == '-';
    const char *const start = text + negative;
    const char *const end = text + length;
    if (length - negative - 1 >= PLAIN_EXACT_DIGITS) {
        return false;
    }

    uint64_t digits = 0;
    const char *const mark = plain_digits(start, &digits);
    if (mark == end) {
        *value = (double)(int64_t)digits * divisors[negative][0];
        return (*start != '0') | (length == 1);
    }
    const size_t decimals = (size_t)(end - mark) - 1;
    if ((*mark != '.' && *mark != ',') || decimals == 0 || plain_digits(mark + 1, &digits) != end) {
        return false;
    }
    /* Both operands are exact, so their quotient is correctly rounded. */
    *value = (double)(int64_t)digits / divisors[negative][decimals];
    *evidence |= plain_evidence(*mark, *start, (size_t)(mark - start), decimals);
    return true;
}
