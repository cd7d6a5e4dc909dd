/* Dates and times that a file stores as numbers, as ISO 8601 text. */
#pragma once

#include "base/number.h"

#define SECONDS_PER_DAY 86400.0

typedef enum MomentKind {
    MOMENT_NONE,
    MOMENT_DATE, /* still shows a time that is not midnight */
    MOMENT_DATE_AND_TIME,
    MOMENT_DURATION,
} MomentKind;

/* `seconds` count from 1970, or are a duration. They fit within the years 1 to 9999. */
bool moment_fits(double seconds);

/* The seconds must fit. */
NumberText moment_text(double seconds, MomentKind kind);
