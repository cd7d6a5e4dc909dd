/* Changing the shape of each column's distribution, while keeping the order of its values.
 * Missing cells stay missing. */
#pragma once

#include "base/task.h"
#include "num/sample.h"

typedef enum TransformKind {
    TRANSFORM_NONE,
    /* ln(x) for a column that is positive throughout. Any other takes sign(x) ln(1 + |x|), the
     * log-modulus of John and Draper (1980), which is ln(1 + x) for counts. */
    TRANSFORM_LOG,
    TRANSFORM_RANK, /* from 1; equal values share the mean of their ranks */
} TransformKind;

typedef struct ColumnTransform {
    double least; /* for a logarithm: the smallest value that was fitted */

    size_t count;         /* for ranks: of the distinct values */
    const double *values; /* rising */
    const double *ranks;
} ColumnTransform;

typedef struct Transform {
    TransformKind kind;
    const ColumnTransform *columns; /* NULL for TRANSFORM_NONE */
    const SampleColumn *kinds;      /* the sample's, if any is nominal; otherwise NULL */
} Transform;

/* Fits the transform to a matrix of at least one row, and transforms it in place. Linear in the
 * cells. */
MUST_CHECK Status transform_fit(const Matrix *matrix, TransformKind kind, Arena *arena,
                                Transform *transform, Task *task);

/* The same, but that ranks count each row by its weight, and nominal features stay as they are. */
MUST_CHECK Status transform_fit_sample(const Sample *sample, TransformKind kind, Arena *arena,
                                       Transform *transform, Task *task);

/* Transforms other rows in place. A new value's rank is interpolated between those of its fitted
 * neighbours. One that is beyond the fitted ranks, or has no ln(x), counts as the nearest fitted.
 */
MUST_CHECK Status transform_apply(const Transform *transform, const Matrix *matrix, Task *task);

/* The value of `column` that is transformed into `transformed`. */
double transform_invert(const Transform *transform, size_t column, double transformed);

static inline bool transform_changes(const Transform *transform, size_t column) {
    return transform->kind != TRANSFORM_NONE &&
           (transform->kinds == NULL || transform->kinds[column].kind != FEATURE_NOMINAL);
}

/* Whether a logarithm of `column` is ln(x) itself. */
static inline bool transform_is_plain_log(const Transform *transform, size_t column) {
    return transform->kind == TRANSFORM_LOG && transform->columns[column].least > 0;
}
