/* Placing new rows in clusters that have no centres: each takes the label of its nearest old row.
 */
#pragma once

#include "learn/method.h"
#include "num/metric.h"

typedef struct Adoption {
    Matrix matrix; /* the rows that were clustered */
    Metric metric;
    const int32_t *labels;
    const bool *eligible;  /* which of them may adopt; NULL for all */
    double reach;          /* a new row that is further away is noise */
    const double *reaches; /* if not NULL, a reach for each label instead */
} Adoption;

/* Keeps `adoption`. */
Placer adoption_placer(const Adoption *adoption);
