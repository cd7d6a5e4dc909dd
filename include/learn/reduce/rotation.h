/* Turning components or factors so that each feature loads on few of them: varimax (Kaiser, 1958),
 * promax (Hendrickson and White, 1964), oblimin and geomin by gradient projection (Jennrich, 2002),
 * and a bifactor target (Reise, Moore and Maydeu-Olivares, 2011). */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

typedef enum RotationKind {
    ROTATION_NONE,
    ROTATION_VARIMAX, /* the components stay uncorrelated */
    ROTATION_OBLIMIN, /* direct quartimin: they may correlate */
    ROTATION_PROMAX,
    ROTATION_GEOMIN,
    ROTATION_BIFACTOR, /* a general one first, and all uncorrelated; needs at least 3 */
} RotationKind;

static inline bool rotation_is_oblique(RotationKind kind) {
    return kind == ROTATION_OBLIMIN || kind == ROTATION_PROMAX || kind == ROTATION_GEOMIN;
}

typedef struct RotationOptions {
    RotationKind kind;
    bool kaiser;         /* every feature counts equally while rotating, whatever its communality */
    const bool *flipped; /* the components, in their final order, to turn round; may be NULL */
} RotationOptions;

/* Columns go by falling sum of squares, with the signs of learn/reduce/signs.h. */
typedef struct Rotation {
    Matrix pattern;      /* features by components: the regression of each feature on them */
    Matrix structure;    /* covariances with them; the same unless they correlate */
    Matrix correlations; /* among the components */
    Matrix transform;    /* from standardised scores before to those after, on the right */
    double *squares;     /* the variance that each accounts for; the total does not change */
    bool converged;
} Rotation;

/* Rotates the `loadings` (features by components) of uncorrelated components. Each iteration costs
 * features * components^2. */
MUST_CHECK Status rotation_fit(const Matrix *loadings, RotationOptions options, Arena *arena,
                               Rotation *rotation, Task *task);
