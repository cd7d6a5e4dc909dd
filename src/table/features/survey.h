/* The sample of the features' rows on which they are screened. */
#pragma once

#include "table/features/screening.h"

enum {
    MOST_SAMPLED_ROWS = 2000,
    MANY_COLUMNS = 256, /* among more, no one feature counts for much, and chance leaves gaps */
    WIDEST_RATING = 10,
};

/* Where West, Finch and Curran (1995) find that methods for normal data begin to fail. */
static const double severe_skew = 2;

typedef struct Survey {
    const Features *features;
    RowSet rows;
    size_t sample_size;
    const uint32_t *sample_rows; /* spread evenly over the matrix, whatever the file's order */
    const uint32_t *counting;    /* 0, 1, 2 ... */
    Suspect *wild;               /* for each feature */
    bool *ratings;               /* likewise */
} Survey;

typedef struct Interval {
    double low;
    double high;
} Interval;

/* The sample's values that are not missing. */
size_t survey_sample(const Survey *survey, size_t column, double *values);

/* Of the values within an interval; 0 if they do not vary. */
double survey_skew_within(const double *values, size_t count, size_t stride, Interval interval);

/* Fills in one feature's `wild` and `ratings`. The context is a Survey. */
MUST_CHECK Status survey_find_wild(void *context, size_t column, Task *task);
