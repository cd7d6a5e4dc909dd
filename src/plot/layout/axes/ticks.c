/* Where a scale has its ticks, and what they say. */
#include "scale.h"

#include "base/macros.h"

#include <stdio.h>

static const double DAYS_IN_MONTH = 30.436875;
static const double MINUTES_IN_DAY = 1440;
static const double FIRST_MONDAY = 4; /* of 1970 */

double scale_round_step(double least) {
    static const double multiples[] = {1, 2, 5};
    const double power = pow(10, floor(log10(least)));

    for (size_t index = 0; index < COUNT_OF(multiples); index++) {
        if (multiples[index] * power >= least * (1 - 1e-9)) {
            return multiples[index] * power;
        }
    }
    return 10 * power;
}

double scale_count_ticks(Range range, double step) {
    return floor(range.high / step + 1e-9) - ceil(range.low / step - 1e-9) + 1;
}

/* The multiples of `step` from `origin`. */
static size_t even_ticks(Range range, double step, double origin, double *ticks) {
    range = (Range){range.low - origin, range.high - origin};
    const double first = ceil(range.low / step - 1e-9);
    const size_t count = (size_t)fmin(fmax(scale_count_ticks(range, step), 0), SCALE_MOST_TICKS);
    for (size_t index = 0; index < count; index++) {
        ticks[index] = origin + (first + (double)index) * step;
    }
    return count;
}

/* Powers of ten, then more and more multiples of them; and well within one power, round values. */
static size_t log_ticks(Range range, double step, double *ticks) {
    if (step > 0.5 && scale_count_ticks(range, ceil(scale_round_step(step))) >= 2) {
        return even_ticks(range, ceil(scale_round_step(step)), 0, ticks);
    }
    static const double sets[][5] = {{1, 3}, {1, 2, 5}, {1, 2, 3, 5, 7}};
    const double *multiples = sets[(step <= 0.3) + (step <= 0.15)];
    size_t count = 0;
    for (int turn = 0; floor(range.low) + turn <= range.high; turn++) {
        for (size_t index = 0; index < COUNT_OF(sets[0]) && multiples[index] > 0; index++) {
            const double tick = floor(range.low) + turn + log10(multiples[index]);
            if (tick >= range.low && tick <= range.high && count < SCALE_MOST_TICKS) {
                ticks[count++] = tick;
            }
        }
    }
    if (count >= (step > 0.15 ? 2 : 4)) {
        return count;
    }

    const Range values = {pow(10, range.low), pow(10, range.high)};
    const double least = values.high * (1 - pow(10, -step));
    count = isnormal(least) ? even_ticks(values, scale_round_step(0.7 * least), 0, ticks) : 0;
    for (size_t index = 0; index < count; index++) {
        ticks[index] = log10(ticks[index]);
    }
    return count;
}

static double first_at_least(const double *steps, size_t count, double least) {
    size_t index = 0;
    while (index + 1 < count && steps[index] < least) {
        index++;
    }
    return steps[index];
}

/* The calendar's step of at least `days`: in months, or 0 if it is less than one. */
static double step_in_months(double days) {
    static const double steps[] = {1, 2, 3, 6, 12};
    const double months = days / DAYS_IN_MONTH;
    if (months > 12) {
        return 12 * scale_round_step(months / 12);
    }
    return months > 0.5 ? first_at_least(steps, COUNT_OF(steps), months) : 0;
}

static double step_in_days(double days) {
    static const double minutes[] = {1, 2, 5, 15, 30, 60, 180, 360, 720, 1440, 2880, 10080, 20160};
    return first_at_least(minutes, COUNT_OF(minutes), days * MINUTES_IN_DAY) / MINUTES_IN_DAY;
}

static size_t date_ticks(Range range, double step, double *ticks) {
    const double months = step_in_months(step);
    struct tm first;
    struct tm last;
    if (!date_of_days(range.low, &first) || !date_of_days(range.high, &last)) {
        return 0;
    }
    if (months == 0) {
        return even_ticks(range, step_in_days(step), FIRST_MONDAY, ticks);
    }

    /* Months are counted from the year 0, so that decades are round. */
    const Range span = {12.0 * (first.tm_year + 1900) + first.tm_mon,
                        12.0 * (last.tm_year + 1900) + last.tm_mon};
    size_t count = 0;
    for (size_t index = 0, all = even_ticks(span, months, 0, ticks); index < all; index++) {
        const struct tm start = {.tm_year = -1900, .tm_mon = (int)ticks[index], .tm_mday = 1};
        ticks[count] = date_days(start);
        count += ticks[count] >= range.low;
    }
    return count;
}

size_t scale_ticks(const Scale *scale, double ticks[SCALE_MOST_TICKS]) {
    switch (scale->kind) {
    case AXIS_LOG:
        return log_ticks(scale->ticked, scale->step, ticks);
    case AXIS_DATES:
        return date_ticks(scale->ticked, scale->step, ticks);
    default:
        return even_ticks(scale->ticked, scale->step, 0, ticks);
    }
}

NumberText scale_tick_text(double value, double step) {
    const int place = (int)floor(log10(step) + 1e-9);
    NumberText result = {"0"};

    if (fabs(value) < step / 2) {
        return result;
    }
    if (place < -5 || place > 6 || fabs(value) >= 1e15) {
        const int digits = (int)floor(log10(fabs(value)) + 1e-9) - place;
        snprintf(result.text, sizeof result.text, "%.*e", digits > 16 ? 16 : digits, value);
        return result;
    }
    if (place < 2) {
        return number_fixed(value, place < 0 ? -place : 0);
    }
    snprintf(result.text, sizeof result.text, "%s%.40s", value < 0 ? "-" : "",
             number_grouped((size_t)round(fabs(value))).text);
    return result;
}

static NumberText log_label(double value) {
    NumberText text;
    if (value > 999.5 && value < 2e6 && fabs(value - round(value)) < 1e-6) {
        return number_grouped((size_t)round(value));
    }
    snprintf(text.text, sizeof text.text, "%.11g", value);
    return text;
}

/* Among hours, midnight has its date. */
static NumberText date_label(double days, double step) {
    const double months = step_in_months(step);
    NumberText text = {""};
    struct tm date;
    if (date_of_days(days, &date)) {
        const bool midnight = date.tm_hour + date.tm_min == 0;
        strftime(text.text, sizeof text.text,
                 months >= 12 ? "%Y"
                 : months > 0 ? "%Y-%m"
                 : midnight   ? "%F"
                              : "%R",
                 &date);
    }
    return text;
}

NumberText scale_label(const Scale *scale, double tick) {
    switch (scale->kind) {
    case AXIS_LOG:
        return log_label(pow(10, tick));
    case AXIS_DATES:
        return date_label(tick, scale->step);
    default:
        return scale_tick_text(tick, scale->step);
    }
}
