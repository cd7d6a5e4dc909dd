/* Each cluster's means beside the overall mean, with eta squared from a one-way analysis of
 * variance. Sums of squares take two passes, so time is linear in the cells. */
#pragma once

#include "learn/method.h"

/* Columns that are read where they lie, so that no matrix need be made of them. */
typedef struct ProfileColumns {
    size_t count;
    const char *const *names; /* which the profile keeps */
    const double *const *values;
    size_t rows;
    const uint32_t *positions; /* of each labelled row in the columns */
    const double *weights;     /* of each labelled row, or NULL */
} ProfileColumns;

typedef struct Profile {
    const char *const *names;
    Matrix means;      /* clusters by columns, in the columns' own units; NaN without any value */
    Matrix z;          /* (mean - overall) / SD; NaN for a constant column */
    Matrix spreads;    /* each cluster's own SD, with divisor n */
    double *overall;   /* over all the rows that have a label, the noise included */
    double *sds;       /* likewise, with divisor n */
    double *explained; /* the share of the clustered rows' variance that lies between clusters */
} Profile;

/* Rows labelled -1 and missing cells are passed over. */
MUST_CHECK Status profile_fit(const ProfileColumns *columns, const Clustering *clustering,
                              Arena *arena, Profile *profile, Task *task);

/* Cluster c, from 0, has the columns from starts[c] to before starts[c + 1]. */
typedef struct Markers {
    size_t *starts;
    uint32_t *columns;
} Markers;

/* A column marks the one cluster in which it is highest. Each keeps its `most` with the highest z,
 * from the highest down. */
MUST_CHECK Status profile_markers(const Profile *profile, size_t most, Arena *arena,
                                  Markers *markers, Error *error);
