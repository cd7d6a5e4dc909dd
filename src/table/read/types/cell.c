#include "cell.h"

#include "base/macros.h"
#include "flag.h"
#include "table/dates.h"

#include <string.h>
#include <strings.h>

enum {
    LONGEST_NUMERAL = 400,
    LONGEST_DATE = 48,
    LONGEST_MARKER = 7,
    EXACT_DIGITS = 15,
};

/* Text that is being taken apart from both ends. */
typedef struct Span {
    const char *start;
    const char *end;
} Span;

static const char digits[] = "0123456789";
static const char *const spaces[] = {" ", "\t", "\u00a0", "\u202f", "\u2009"};
static const char *const minus_signs[] = {"-", "\u2212", "\u2013"};
static const char *const units[] = {"%", "$", "\u20ac", "\u00a3", "\u00a5"};
static const char *const measures[] = {
    " mm",  " cm", " m", " km", " in", " ft",  " mg", " g",     " kg",  " lb",
    " lbs", " ml", " l", " ms", " s",  " min", " h",  " years", " yrs", "\u00b0C",
};
static const char *const apostrophes[] = {"'", "\u2019"};

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static bool is_letter(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

/* These take off whichever of the words is there, and return it or NULL. */
static const char *take_prefix(Span *span, const char *const *words, size_t count) {
    for (size_t index = 0; index < count && span->start < span->end; index++) {
        if (*span->start == words[index][0]) {
            const size_t length = strlen(words[index]);
            if (length <= (size_t)(span->end - span->start) &&
                memcmp(span->start, words[index], length) == 0) {
                span->start += length;
                return words[index];
            }
        }
    }
    return NULL;
}

static const char *take_suffix(Span *span, const char *const *words, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const size_t length = strlen(words[index]);
        if (length <= (size_t)(span->end - span->start) &&
            memcmp(span->end - length, words[index], length) == 0) {
            span->end -= length;
            return words[index];
        }
    }
    return NULL;
}

static void trim(Span *span) {
    while (span->start < span->end && !is_digit(*span->start) && !is_letter(*span->start) &&
           take_prefix(span, spaces, COUNT_OF(spaces)) != NULL) {
    }
    while (span->start < span->end && !is_digit(span->end[-1]) && !is_letter(span->end[-1]) &&
           take_suffix(span, spaces, COUNT_OF(spaces)) != NULL) {
    }
}

const char *cell_trim(const char *text, size_t *length) {
    Span span = {text, text + *length};
    trim(&span);
    *length = (size_t)(span.end - span.start);
    return span.start;
}

/* Leaves the bare digits and marks in the span. Returns true for a negative number. */
static bool undress(Span *span, Numeral *numeral) {
    trim(span);
    const bool in_brackets =
        span->end - span->start > 2 && *span->start == '(' && span->end[-1] == ')';
    span->start += in_brackets;
    span->end -= in_brackets;

    bool has_minus = !in_brackets && take_prefix(span, minus_signs, COUNT_OF(minus_signs)) != NULL;
    span->start += !has_minus && *span->start == '+';
    numeral->unit = take_prefix(span, units, COUNT_OF(units));
    if (numeral->unit == NULL) {
        numeral->unit = take_suffix(span, units, COUNT_OF(units));
    }
    if (numeral->unit == NULL && span->start < span->end && is_letter(span->end[-1])) {
        numeral->unit = take_suffix(span, measures, COUNT_OF(measures));
    }
    if (numeral->unit != NULL) {
        trim(span);
        has_minus = has_minus || take_prefix(span, minus_signs, COUNT_OF(minus_signs)) != NULL;
    }
    numeral->is_accounting =
        in_brackets || (!has_minus && take_suffix(span, minus_signs, 1) != NULL);
    return has_minus || numeral->is_accounting;
}

static size_t copy_digits(Span *span, char *plain, size_t *length) {
    size_t count = 0;
    for (; span->start < span->end && is_digit(*span->start); count++) {
        plain[(*length)++] = *span->start++;
    }
    return count;
}

/* East Asian keyboards type digits and marks from U+FF01 on, which follow ASCII's order. */
static Span narrow(const char *text, char *room) {
    char *end = room;
    while (*text != '\0') {
        const bool is_wide = text[0] == '\xef' && text[1] == '\xbc' && text[2] != '\0';
        *end++ = (char)(is_wide ? ' ' + (text[2] & 0x3f) : text[0]);
        text += is_wide ? 3 : 1;
    }
    *end = '\0';
    return (Span){room, end};
}

bool cell_number(const char *text, DecimalMark mark, Numeral *numeral) {
    *numeral = (Numeral){0};
    if (is_letter(*text) || strlen(text) > LONGEST_NUMERAL) {
        return false;
    }
    char narrowed[LONGEST_NUMERAL + 1];
    Span span = narrow(text, narrowed);
    const bool negative = undress(&span, numeral);
    const char *const thousands = mark == DECIMAL_COMMA ? "." : ",";

    char plain[LONGEST_NUMERAL];
    size_t length = 0;
    const size_t leading = copy_digits(&span, plain, &length);
    while (take_prefix(&span, &thousands, 1) != NULL ||
           take_prefix(&span, spaces, COUNT_OF(spaces)) != NULL ||
           take_prefix(&span, apostrophes, COUNT_OF(apostrophes)) != NULL) {
        if (leading == 0 || leading > 3 || plain[0] == '0' ||
            copy_digits(&span, plain, &length) != 3) {
            return false;
        }
        numeral->is_grouped = true;
    }

    if (span.start < span.end && *span.start == (mark == DECIMAL_COMMA ? ',' : '.')) {
        plain[length++] = '.';
        span.start++;
    }
    const size_t rest = (size_t)(span.end - span.start);
    memcpy(plain + length, span.start, rest);
    if (length == 0 || !number_parse(plain, length + rest, &numeral->value)) {
        return false;
    }
    numeral->value = negative ? -numeral->value : numeral->value;
    return true;
}

bool cell_flagged_number(const char *text, DecimalMark mark, Numeral *numeral) {
    size_t length = is_letter(*text) ? 0 : strlen(text);
    if (length == 0 || is_digit(text[length - 1])) {
        return false;
    }
    text = cell_trim(text, &length);
    const size_t start = flag_start(text, length);
    if (start == length || start > LONGEST_NUMERAL) {
        return false;
    }
    char bare[LONGEST_NUMERAL + 1];
    memcpy(bare, text, start);
    bare[start] = '\0';
    return cell_number(bare, mark, numeral);
}

bool cell_may_be_number(const char *text, unsigned *evidence) {
    Numeral with_point;
    Numeral with_comma;
    bool suits_point = cell_number(text, DECIMAL_POINT, &with_point);
    bool suits_comma = cell_number(text, DECIMAL_COMMA, &with_comma);
    if (!suits_point && !suits_comma) {
        suits_point = cell_flagged_number(text, DECIMAL_POINT, &with_point);
        suits_comma = cell_flagged_number(text, DECIMAL_COMMA, &with_comma);
    }

    if (suits_point != suits_comma) {
        *evidence |= suits_point ? SHOWS_POINT : SHOWS_COMMA;
    } else if (suits_point && with_point.value != with_comma.value) {
        *evidence |= strchr(text, '.') != NULL ? UNCLEAR_POINT : UNCLEAR_COMMA;
    }
    return suits_point || suits_comma;
}

bool cell_is_among(const char *text, size_t length, const char *const *words, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if ((words[index][0] | ' ') == (text[0] | ' ') && strlen(words[index]) == length &&
            strncasecmp(text, words[index], length) == 0) {
            return true;
        }
    }
    return false;
}

bool cell_is_missing(const char *text, bool among_numbers, const Texts *further) {
    static const char *const anywhere[] = {
        ".",      "NA",        "N/A",       "NaN",       "NULL",     "<NA>",
        "\\N",    "NaT",       "#N/A",      "#NULL!",    "#DIV/0!",  "#VALUE!",
        "#REF!",  "#NAME?",    "#NUM!",     "#SPILL!",   "#CALC!",   "#FIELD!",
        "#BUSY!", "#BLOCKED!", "#CONNECT!", "#UNKNOWN!", "#PYTHON!", "#GETTING_DATA",
    };
    static const char *const not_numbers[] = {
        "-", "--", "..", "?", "missing", "n.a.", "n.a", "-nan", "\u2013", "\u2014",
    };
    size_t length = strlen(text);
    text = cell_trim(text, &length);
    if (length > LONGEST_MARKER && *text != '#') {
        return cell_is_among(text, length, further->items, further->count);
    }
    return length == 0 || cell_is_among(text, length, anywhere, COUNT_OF(anywhere)) ||
           (among_numbers && cell_is_among(text, length, not_numbers, COUNT_OF(not_numbers))) ||
           cell_is_among(text, length, further->items, further->count);
}

bool cell_is_placeholder(const char *text) {
    static const char *const placeholders[] = {":", "...", "\u2026"};
    if (is_letter(*text) || is_digit(*text)) {
        return false;
    }
    size_t length = strlen(text);
    text = cell_trim(text, &length);
    return cell_is_among(text, flag_start(text, length), placeholders, COUNT_OF(placeholders)) ||
           (length == 2 && text[0] == '.' && text[1] >= 'a' && text[1] <= 'z');
}

bool cell_means_zero(const char *text) {
    static const char *const words[] = {
        "none", "no", "nil", "never", "zero", "nothing", "nobody", "no one", "not at all", "absent",
    };
    return cell_is_among(text, strlen(text), words, COUNT_OF(words));
}

bool cell_is_refusal(const char *text) {
    static const char *const stems[] = {
        "refus",    "declin",    "prefer not",  "rather not", "t know",    "unknown",
        "not sure", "no answer", "no response", "not applic", "not avail", "no data",
        "skipped",  "revoked",   "withheld",    "withdr",     "expired",   "suppressed",
    };
    for (size_t index = 0; index < COUNT_OF(stems); index++) {
        if (strcasestr(text, stems[index]) != NULL) {
            return true;
        }
    }
    return false;
}

/* "3 May 2024" has the shape "9 M Y". Other words become "a", and other numbers "n". */
static void find_shape(const char *text, char *shape) {
    while (*text != '\0') {
        size_t length = strspn(text, digits);
        if (length > 0) {
            *shape++ = *(length <= 2                                   ? "9"
                         : length == 4 && *text >= '1' && *text <= '2' ? "Y"
                                                                       : "n");
        } else if (is_letter(*text)) {
            while (is_letter(text[length])) {
                length++;
            }
            *shape++ = dates_month_named(text, length) > 0 ? 'M' : 'a';
        } else {
            *shape++ = text[length++];
        }
        text += length;
    }
    *shape = '\0';
}

bool cell_is_date(const char *text) {
    static const char *const dates[] = {
        "Y-9-9", "Y/9/9", "Y.9.9", "9/9/Y", "9/9/9",  "9-9-Y", "9-9-9", "9.9.Y", "9.9.9",
        "9 M Y", "9-M-Y", "9-M-9", "9MY",   "M 9, Y", "M 9 Y", "M Y",   "Y-9",   "",
    };
    char shape[LONGEST_DATE + 1] = "";
    const bool may_start =
        is_digit(*text) || (strnlen(text, 3) == 3 && dates_month_named(text, 3) > 0);
    if (!may_start || strlen(text) > LONGEST_DATE) {
        return false;
    }
    find_shape(text, shape);
    if (strchr("Y9M", shape[0]) == NULL) {
        return false;
    }

    for (size_t index = 0; index < COUNT_OF(dates); index++) {
        const size_t length = strlen(dates[index]);
        if (strncmp(shape, dates[index], length) == 0) {
            const char *time = shape + length + (length > 0 ? strspn(shape + length, " ,a") : 0);
            if (shape[length] == '\0' || strncmp(time, "9:9", 3) == 0 ||
                (length > 0 && strcmp(time, "9.9.9") == 0)) {
                return true;
            }
        }
    }
    return false;
}

bool cell_is_code(const char *text) {
    const size_t length = strspn(text, digits);
    return text[length] == '\0' && (length > EXACT_DIGITS || (length > 1 && text[0] == '0'));
}

bool cell_is_list(const char *text) {
    Numeral numeral;
    return is_digit(*text) && text[strspn(text, "0123456789,")] == '\0' &&
           strchr(text, ',') != strrchr(text, ',') && !cell_number(text, DECIMAL_POINT, &numeral);
}
