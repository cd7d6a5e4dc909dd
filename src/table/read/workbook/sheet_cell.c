#include "sheet_cell.h"

#include "../delimited/records.h"
#include "../moment.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistr.h>

enum {
    ESCAPE_LENGTH = sizeof "_x0000_" - 1,

    /* Serial numbers, which count days. Excel counts 29 February 1900, a day that never was. */
    MARCH_1900 = 61,
    JANUARY_1901 = 367,
    JANUARY_1970 = 25569,
    JANUARY_10000 = 2958466,
    SHIFT_OF_1904 = 1462,
};

/* Takes the escapes of one character, which are two for a surrogate pair. */
static bool take_escape(const char **text, ucs4_t *character) {
    uint16_t units[2];
    size_t count = 0;
    for (const char *escape = *text;
         count < 2 && text_starts_with(escape, "_x") &&
         strspn(escape + 2, "0123456789ABCDEFabcdef") == 4 && escape[ESCAPE_LENGTH - 1] == '_';
         escape += ESCAPE_LENGTH) {
        units[count++] = (uint16_t)strtoul(escape + 2, NULL, 16);
    }
    if (count > 0) {
        *text += ESCAPE_LENGTH * (size_t)u16_mbtouc(character, units, count);
    }
    return count > 0;
}

void sheet_cell_unescape(Buffer *decoded, const char *text) {
    while (*text != '\0') {
        ucs4_t character;
        if (!take_escape(&text, &character)) {
            const size_t length = 1 + strcspn(text + 1, "_");
            buffer_append(decoded, text, length);
            text += length;
        } else if (character != 0) {
            text_add_character(decoded, character);
        }
    }
}

/* Digits alone read the same however they are stored, so they need no mark. */
void sheet_cell_add_plain_text(Buffer *line, const char *text) {
    static const char marked_quote[] = {'"', SHEET_TEXT, '\0'};
    static const char line_break[] = {SHEET_BREAK, '\0'};
    buffer_add(line, text[strspn(text, "0123456789")] == '\0' ? "\"" : marked_quote);
    while (*text != '\0') {
        const size_t length = strcspn(text, "\"\r\n");
        buffer_append(line, text, length);
        text += length;
        if (*text != '\0') {
            buffer_add(line, *text == '"' ? "\"\"" : line_break);
            text += 1 + (text[0] == '\r' && text[1] == '\n');
        }
    }
    buffer_add(line, "\"");
}

void sheet_cell_add_text(Buffer *line, const char *text) {
    if (strstr(text, "_x") == NULL) {
        sheet_cell_add_plain_text(line, text);
        return;
    }
    BUFFER(decoded);
    sheet_cell_unescape(decoded, text);
    sheet_cell_add_plain_text(line, buffer_text(decoded));
    line->failed |= decoded->failed;
}

/* Times add up to more than a day under a clock's format too, but not to a date that anyone means.
 */
static bool is_duration(double days, NumberStyle style, bool counts_from_1904) {
    return style == STYLE_ELAPSED || (style == STYLE_CLOCK && days < JANUARY_1901) ||
           (days >= 0 && days < 1 && !counts_from_1904);
}

static NumberText serial_text(double days, NumberStyle style, bool counts_from_1904) {
    if (days <= -JANUARY_10000 || days >= JANUARY_10000) {
        return number_exact(days);
    }
    if (is_duration(days, style, counts_from_1904)) {
        return moment_text(days * SECONDS_PER_DAY, MOMENT_DURATION);
    }
    /* Programs that count back from 1900, as Excel does not, know that it was no leap year. */
    const int shift = counts_from_1904 ? SHIFT_OF_1904 : days > 0 && days < MARCH_1900;
    const double seconds = (days - (JANUARY_1970 - shift)) * SECONDS_PER_DAY;
    return moment_fits(seconds) ? moment_text(seconds, MOMENT_DATE) : number_exact(days);
}

void sheet_cell_add_number(Buffer *line, double number, NumberStyle style, bool counts_from_1904) {
    /* Excel stores 5.1 as 5.0999999999999996. */
    const bool is_moment = style != STYLE_PLAIN && style != STYLE_PERCENT;
    const NumberText text =
        is_moment ? serial_text(number, style, counts_from_1904) : number_exact(number);
    buffer_add(line, text.text);
}

/* Returns what follows a time of day, or the text itself if it starts with none. */
static const char *take_clock(const char *text, double *seconds) {
    struct tm parts = {0};
    const char *rest = strptime(text + (*text == 'T'), "%H:%M:%S", &parts);
    if (rest == NULL) {
        return text;
    }
    double fraction = 0;
    const size_t length = strspn(rest, ".0123456789");
    rest += number_parse(rest, length, &fraction) ? length : 0;
    *seconds = 3600 * parts.tm_hour + 60 * parts.tm_min + parts.tm_sec + fraction;
    return rest + (*rest == 'Z');
}

void sheet_cell_add_date(Buffer *line, const char *text, NumberStyle style) {
    struct tm day = {0};
    double seconds = 0;
    const char *clock = strptime(text, "%Y-%m-%d", &day);
    if (*take_clock(clock != NULL ? clock : text, &seconds) != '\0') {
        sheet_cell_add_text(line, text);
        return;
    }
    if (clock == NULL) {
        buffer_add(line, moment_text(seconds, MOMENT_DURATION).text);
        return;
    }

    seconds += (double)timegm(&day);
    const double days = seconds / SECONDS_PER_DAY + JANUARY_1970;
    if (days >= 0 && is_duration(days, style, false)) {
        buffer_add(line, moment_text(days * SECONDS_PER_DAY, MOMENT_DURATION).text);
    } else {
        buffer_add(line, moment_fits(seconds) ? moment_text(seconds, MOMENT_DATE).text : text);
    }
}
