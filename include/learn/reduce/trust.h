/* Trustworthiness (Venna and Kaski, 2001): whether rows that are near on a map are near in the
 * data. */
#pragma once

#include "base/task.h"
#include "num/metric.h"

enum {
    TRUST_NEIGHBOURS = 5,
    TRUST_MOST_EXACT_ROWS = 5000,
    TRUST_SAMPLE = 1000,
    TRUST_MOST_RANKED_ROWS = 25000,
};

typedef struct Trust {
    double value;          /* 1 if no neighbour on the map is false; about 0.5 for a random map */
    double standard_error; /* from sampling rows, so 0 if all were checked */
    size_t neighbours;     /* TRUST_NEIGHBOURS, or as many as are below half the rows */
    size_t checked;        /* rows */
} Trust;

/* Ranks each row's nearest rows on the map among all rows of `matrix`, and adds up how far the
 * ranks exceed the number of neighbours. Of equally near rows the lower comes first, on both sides.
 * Needs at least three rows. They come from metric_prepare.
 *
 * Above TRUST_MOST_EXACT_ROWS it checks a sample. Above TRUST_MOST_RANKED_ROWS a rank is estimated
 * from evenly spaced rows, whose error is small beside that of the sample. */
MUST_CHECK Status trust_measure(const Matrix *matrix, Metric metric, const Matrix *map,
                                uint64_t seed, Trust *trust, Task *task);
