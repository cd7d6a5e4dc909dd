#include "table/dates.h"

#include "base/macros.h"
#include "base/text.h"
#include "read/moment.h"

#include <ctype.h>
#include <string.h>

enum {
    SPREADSHEET_1970 = 25569,
    FIRST_SHORT_YEAR = 69,
};

/* A run of digits, or a month's name. */
typedef struct Part {
    int value;
    size_t digits; /* 0 for a name */
} Part;

DateOrder dates_order_named(const char *name) {
    static const char *const names[] = {"dmy", "mdy", "ymd"};
    const size_t position = text_position(name, names, COUNT_OF(names));
    return position < COUNT_OF(names) ? (DateOrder)(DATE_DAY_FIRST + position) : DATE_ORDER_UNKNOWN;
}

/* Hinnant's days_from_civil, which counts from March so that a leap day ends its year. */
static double civil_days(int year, int month, int day) {
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const bool leaps = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    if (year < 1 || month < 1 || month > 12 || day < 1 ||
        day > lengths[month - 1] + (month == 2 && leaps)) {
        return (double)NAN;
    }
    const int years = year - (month <= 2);
    const int of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    const int leap_days = years / 4 - years / 100 + years / 400;
    return 365 * years + leap_days + of_year - 719468;
}

static Part read_digits(const char **text, size_t most) {
    Part part = {0};
    for (; isdigit((unsigned char)**text) && part.digits < most; part.digits++) {
        part.value = 10 * part.value + *(*text)++ - '0';
    }
    return part;
}

int dates_month_named(const char *word, size_t length) {
    static const char *const months[] = {
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december",
    };
    for (size_t month = 0; length >= 3 && month < COUNT_OF(months); month++) {
        if ((word[0] | ' ') == months[month][0] && strncasecmp(word, months[month], length) == 0) {
            return (int)month + 1;
        }
    }
    return 0;
}

static bool read_part(const char **text, Part *part) {
    const char *start = *text + strspn(*text, " ,./-");
    size_t letters = 0;
    while (isalpha((unsigned char)start[letters])) {
        letters++;
    }
    *part = letters > 0 ? (Part){dates_month_named(start, letters), 0} : read_digits(&start, 4);
    start += letters;
    const bool found = letters > 0 ? part->value > 0 : part->digits > 0;
    *text = found ? start : *text;
    return found;
}

static double join_parts(Part year, Part month, Part day) {
    const int century = year.digits == 4 ? 0 : year.value < FIRST_SHORT_YEAR ? 2000 : 1900;
    const bool is_plain = (year.digits == 2 || year.digits == 4) && day.digits > 0;
    return is_plain ? civil_days(century + year.value, month.value, day.value) : (double)NAN;
}

/* A month's name or a year of four digits shows the order by itself. */
static double order_parts(const Part *parts, size_t count, DateOrder order) {
    static const Part first = {1, 1};
    if (count == 2) {
        return parts[0].digits == 4   ? join_parts(parts[0], parts[1], first)
               : parts[1].digits == 4 ? join_parts(parts[1], parts[0], first)
                                      : (double)NAN;
    }
    order = parts[0].digits == 4   ? DATE_YEAR_FIRST
            : parts[0].digits == 0 ? DATE_MONTH_FIRST
            : parts[1].digits == 0 ? DATE_DAY_FIRST
                                   : order;
    return order == DATE_DAY_FIRST     ? join_parts(parts[2], parts[1], parts[0])
           : order == DATE_MONTH_FIRST ? join_parts(parts[2], parts[0], parts[1])
                                       : join_parts(parts[0], parts[1], parts[2]);
}

/* In seconds east of UTC: nothing, Z, UTC, +02, -0530 or +05:30. */
static double read_offset(const char *text) {
    text += strspn(text, " ");
    text += text_starts_with(text, "UTC") || text_starts_with(text, "GMT") ? 3 : *text == 'Z';
    if (*text != '+' && *text != '-') {
        return *text == '\0' ? 0 : (double)NAN;
    }
    const int sign = *text++ == '-' ? -1 : 1;
    const Part hours = read_digits(&text, 2);
    text += *text == ':';
    const Part minutes = read_digits(&text, 2);
    return *text == '\0' && hours.digits > 0 ? sign * (3600 * hours.value + 60 * minutes.value)
                                             : (double)NAN;
}

/* The seconds of what follows a date. */
static double read_time(const char *text) {
    text += strspn(text, " ,T");
    text += text_starts_with(text, "at ") ? 3 : 0;
    if (*text == '\0') {
        return 0;
    }
    Part hours = read_digits(&text, 2);
    const char mark = *text;
    if (hours.digits == 0 || (mark != ':' && mark != '.')) {
        return (double)NAN;
    }
    text++;
    const Part minutes = read_digits(&text, 2);
    double seconds = 0;
    if (*text == mark) {
        const size_t length = strspn(++text, "0123456789.");
        seconds = number_parse(text, length, &seconds) ? seconds : (double)NAN;
        text += length;
    }

    text += strspn(text, " ");
    if (strncasecmp(text, "am", 2) == 0 || strncasecmp(text, "pm", 2) == 0) {
        hours.value = hours.value % 12 + ((*text | ' ') == 'p' ? 12 : 0);
        text += 2;
    }
    const bool is_valid = hours.value <= 24 && minutes.value < 60 && seconds < 61;
    return is_valid ? 3600 * hours.value + 60 * minutes.value + seconds - read_offset(text)
                    : (double)NAN;
}

/* For a date that is stored as one number: 20240131, a spreadsheet's days since 1900, or seconds or
 * milliseconds since 1970. NaN for a number of any other size. */
static double days_of_stamp(double stamp) {
    if (stamp >= 19e6 && stamp <= 21e6) {
        const int digits = (int)stamp;
        return civil_days(digits / 10000, digits / 100 % 100, digits % 100);
    }
    return stamp >= 1e4 && stamp <= 7e4     ? stamp - SPREADSHEET_1970
           : stamp >= 6e8 && stamp <= 4e9   ? stamp / SECONDS_PER_DAY
           : stamp >= 6e11 && stamp <= 4e12 ? stamp / (1000 * SECONDS_PER_DAY)
                                            : (double)NAN;
}

double dates_days(const char *text, DateOrder order) {
    double stamp;
    if (number_parse(text, strlen(text), &stamp)) {
        return days_of_stamp(stamp);
    }
    Part parts[3];
    size_t count = 0;
    while (count < COUNT_OF(parts) && read_part(&text, &parts[count])) {
        count++;
    }
    return count >= 2 ? order_parts(parts, count, order) + read_time(text) / SECONDS_PER_DAY
                      : (double)NAN;
}

static const char *first_difference(const char *const *texts, size_t count, DateOrder one,
                                    DateOrder other) {
    for (size_t index = 0; index < count; index++) {
        if (fabs(dates_days(texts[index], one) - dates_days(texts[index], other)) > 0) {
            return texts[index];
        }
    }
    return NULL;
}

static bool begins_with_year(const char *text) {
    return *text == '\0' || (strspn(text, "0123456789") >= 4 && !isnan(dates_days(text, 0)));
}

Status dates_find_order(const char *const *texts, size_t count, const char *owner, DateOrder *order,
                        Error *error) {
    size_t plain = 0;
    while (plain < count && begins_with_year(texts[plain])) {
        plain++;
    }
    *order = DATE_YEAR_FIRST;
    if (plain == count) {
        return STATUS_OK;
    }

    size_t valid[DATE_YEAR_FIRST + 1] = {0};
    for (DateOrder tried = DATE_YEAR_FIRST; tried >= DATE_DAY_FIRST; tried--) {
        for (size_t index = 0; index < count; index++) {
            valid[tried] += isnan(dates_days(texts[index], tried)) ? 0 : 1;
        }
        *order = valid[tried] >= valid[*order] ? tried : *order;
    }
    if (valid[*order] == 0) {
        return FAIL(error, "%s holds %.80s, which is no date such as 2024-03-31 or 31 March 2024.",
                    owner, texts[plain]);
    }
    for (DateOrder rival = *order + 1; rival <= DATE_YEAR_FIRST; rival++) {
        const char *unclear =
            valid[rival] == valid[*order] ? first_difference(texts, count, *order, rival) : NULL;
        if (unclear != NULL) {
            return FAIL(error,
                        "%s holds dates such as %.80s, and none shows which number is the day. "
                        "Say so with days(%s, \"dmy\"), \"mdy\" or \"ymd\".",
                        owner, unclear, owner);
        }
    }
    return STATUS_OK;
}
