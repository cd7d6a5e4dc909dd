#include "calendar.h"

#include "base/macros.h"
#include "base/text.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <time.h>

#define SPSS_ORIGIN (-141428 * SECONDS_PER_DAY) /* 14 October 1582 */
#define STATA_ORIGIN (-3653 * SECONDS_PER_DAY)  /* 1 January 1960, which is SAS's too */

enum {
    STATA_FIRST_YEAR = 1960,
    STATA_WEEKS = 52, /* the last has 8 or 9 days */
};

struct Calendar {
    const char *format; /* how it starts, after any %- of Stata; or a pattern for SAS */
    double (*seconds)(double value); /* from 1970 */
    MomentKind kind;
};

static double day_in_seconds(int year, int month, int day) {
    return (double)timegm(
        &(struct tm){.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day});
}

static double from_duration(double value) {
    return value;
}

static double from_spss_seconds(double value) {
    return SPSS_ORIGIN + value;
}

static double from_sas_seconds(double value) {
    return STATA_ORIGIN + value;
}

static double from_milliseconds(double value) {
    return STATA_ORIGIN + value / 1000;
}

/* A leap second came just before each of these months. */
static double from_leap_milliseconds(double value) {
    static const int months[] = {
        197207, 197301, 197401, 197501, 197601, 197701, 197801, 197901, 198001,
        198107, 198207, 198307, 198507, 198801, 199001, 199101, 199207, 199307,
        199407, 199601, 199707, 199901, 200601, 200901, 201207, 201507, 201701,
    };
    double seconds = from_milliseconds(value);
    for (size_t index = 0; index < COUNT_OF(months); index++) {
        seconds -= seconds >= day_in_seconds(months[index] / 100, months[index] % 100, 1);
    }
    return seconds;
}

static double from_days(double value) {
    return STATA_ORIGIN + value * SECONDS_PER_DAY;
}

static double from_periods(double value, int per_year) {
    const double years = floor(value / per_year);
    if (!(fabs(years) < 10000)) {
        return (double)NAN;
    }
    const int year = STATA_FIRST_YEAR + (int)years;
    const int period = (int)(value - years * per_year);
    return per_year == STATA_WEEKS ? day_in_seconds(year, 1, 1 + 7 * period)
                                   : day_in_seconds(year, 1 + period * 12 / per_year, 1);
}

static double from_weeks(double value) {
    return from_periods(value, STATA_WEEKS);
}

static double from_months(double value) {
    return from_periods(value, 12);
}

static double from_quarters(double value) {
    return from_periods(value, 4);
}

static double from_half_years(double value) {
    return from_periods(value, 2);
}

static const Calendar calendars[] = {
    {"DATETIME", from_spss_seconds, MOMENT_DATE_AND_TIME},
    {"YMDHMS", from_spss_seconds, MOMENT_DATE_AND_TIME},
    {"DATE", from_spss_seconds, MOMENT_DATE},
    {"ADATE", from_spss_seconds, MOMENT_DATE},
    {"EDATE", from_spss_seconds, MOMENT_DATE},
    {"JDATE", from_spss_seconds, MOMENT_DATE},
    {"SDATE", from_spss_seconds, MOMENT_DATE},
    {"QYR", from_spss_seconds, MOMENT_DATE},
    {"MOYR", from_spss_seconds, MOMENT_DATE},
    {"WKYR", from_spss_seconds, MOMENT_DATE},
    {"TIME", from_duration, MOMENT_DURATION},
    {"DTIME", from_duration, MOMENT_DURATION},
    {"MTIME", from_duration, MOMENT_DURATION},

    {"tc", from_milliseconds, MOMENT_DATE_AND_TIME},
    {"tC", from_leap_milliseconds, MOMENT_DATE_AND_TIME},
    {"td", from_days, MOMENT_DATE},
    {"d", from_days, MOMENT_DATE},
    {"tw", from_weeks, MOMENT_DATE},
    {"tm", from_months, MOMENT_DATE},
    {"tq", from_quarters, MOMENT_DATE},
    {"th", from_half_years, MOMENT_DATE},
};

static const char *without_alignment(const char *format) {
    return *format == '%' ? format + 1 + (format[1] == '-') : format;
}

const Calendar *calendar_of_format(const char *format) {
    for (size_t index = 0; index < COUNT_OF(calendars); index++) {
        if (text_starts_with(without_alignment(format), calendars[index].format)) {
            return &calendars[index];
        }
    }
    return NULL;
}

/* Patterns for whole names, since users call their own formats TIMEPT or TODAY. A last letter of B,
 * C, D, N, P or S picks a separator. */
static const Calendar sas_calendars[] = {
    {"@(DATETIME|DATEAMPM|MDYAMPM|EURDFDT|NLDATM*)", from_sas_seconds, MOMENT_DATE_AND_TIME},
    {"DT@(DATE|MONYY|WKDATX|YEAR|YYQC)", from_sas_seconds, MOMENT_DATE_AND_TIME},
    {"@(B|E|IS)8601@(D[NTXZ]|LX)", from_sas_seconds, MOMENT_DATE_AND_TIME},

    {"@(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQ|YYQR)?([BCDNPS])", from_days, MOMENT_DATE},
    {"@(DATE|MONYY|YYMON|WEEKDAT[EX]|WORDDAT[EX]|JULIAN|MINGUO|NENGO)", from_days, MOMENT_DATE},
    {"@(DAY|JULDAY|DOWNAME|WEEKDAY|WEEK[UVW]|MONNAME|MONTH|QTR|QTRR|YEAR)", from_days, MOMENT_DATE},
    {"@(NLDATE*|EURDF*|@(B|E|IS)8601DA)", from_days, MOMENT_DATE},

    {"@(TIME|TIMEAMPM|TOD|HHMM|HOUR|MMSS|NLTIME|NLTIMAP)", from_duration, MOMENT_DURATION},
    {"@(B|E|IS)8601@(T[MXZ]|LZ)", from_duration, MOMENT_DURATION},
};

/* No name ends in a digit, so those are the width and the decimals. */
const Calendar *calendar_of_sas_format(const char *format) {
    SCRATCH(scratch);
    size_t length = strlen(format);
    while (length > 0 && strchr("0123456789.", format[length - 1]) != NULL) {
        length--;
    }
    const char *name = arena_slice(scratch, format, length);
    for (size_t index = 0; index < COUNT_OF(sas_calendars); index++) {
        if (fnmatch(sas_calendars[index].format, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0) {
            return &sas_calendars[index];
        }
    }
    return NULL;
}

bool calendar_is_private(const char *format) {
    return text_starts_with(without_alignment(format), "tb");
}

NumberText calendar_text(const Calendar *calendar, double value) {
    const double seconds = calendar->seconds(value);
    return moment_fits(seconds) ? moment_text(seconds, calendar->kind) : number_exact(value);
}
