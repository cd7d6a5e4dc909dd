#include "moment.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

bool moment_fits(double seconds) {
    return seconds >= -719162 * SECONDS_PER_DAY && seconds < 2932897 * SECONDS_PER_DAY;
}

NumberText moment_text(double seconds, MomentKind kind) {
    const bool is_negative = kind == MOMENT_DURATION && seconds < 0;
    const double milliseconds = round(1000 * (is_negative ? -seconds : seconds));
    const time_t whole = (time_t)floor(milliseconds / 1000);
    const int fraction = (int)(milliseconds - 1000 * (double)whole);
    struct tm parts;
    gmtime_r(&whole, &parts);

    NumberText moment;
    size_t length;
    if (kind == MOMENT_DURATION) {
        length = (size_t)snprintf(moment.text, sizeof moment.text, "%s%02ld:%02d:%02d",
                                  is_negative ? "-" : "", (long)(whole / 3600), parts.tm_min,
                                  parts.tm_sec);
    } else if (kind == MOMENT_DATE && fmod(milliseconds, 1000 * SECONDS_PER_DAY) == 0) {
        length = strftime(moment.text, sizeof moment.text, "%4Y-%m-%d", &parts);
    } else {
        length = strftime(moment.text, sizeof moment.text, "%4Y-%m-%d %H:%M:%S", &parts);
    }
    if (fraction != 0) {
        snprintf(moment.text + length, sizeof moment.text - length, ".%03d", fraction);
    }
    return moment;
}
