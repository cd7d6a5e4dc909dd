/* The display formats by which SPSS, Stata and SAS make numbers into dates and times. */
#pragma once

#include "../moment.h"

typedef struct Calendar Calendar;

/* NULL for a format of plain numbers. Stata's years are such, being stored as they are written. */
const Calendar *calendar_of_format(const char *format);
const Calendar *calendar_of_sas_format(const char *format);

/* Stata's business days, which mean nothing without a file of their own. */
bool calendar_is_private(const char *format);

/* A week, month, quarter or half-year gives its first day. What no calendar holds stays a number.
 */
NumberText calendar_text(const Calendar *calendar, double value);
