/* Dates and times that a column holds as text, as days since 1970-01-01. */
#pragma once

#include "table/column.h"

/* Of a date that is written in numbers alone, such as 03/04/25. */
typedef enum DateOrder {
    DATE_ORDER_UNKNOWN,
    DATE_DAY_FIRST,
    DATE_MONTH_FIRST,
    DATE_YEAR_FIRST,
} DateOrder;

/* "dmy", "mdy" or "ymd"; DATE_ORDER_UNKNOWN for any other word. */
DateOrder dates_order_named(const char *name);

/* The order in which most of the texts are dates. Fails, naming `owner`, if two orders suit equally
 * and give different days, or if none of the texts is a date. Empty texts are passed over. */
MUST_CHECK Status dates_find_order(const char *const *texts, size_t count, const char *owner,
                                   DateOrder *order, Error *error);

/* A time of day is the fraction, moved to UTC if it names its offset. A year of two digits is from
 * 1969 to 2068, as POSIX has it. NaN for what is no date of the Gregorian calendar. */
double dates_days(const char *text, DateOrder order);

/* From 1, for the first three or more letters of an English name; otherwise 0. */
int dates_month_named(const char *word, size_t length);
