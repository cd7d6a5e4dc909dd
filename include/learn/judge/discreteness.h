/* How coarsely the features were measured. A short response scale makes gaps of its own. */
#pragma once

#include "base/task.h"
#include "num/matrix.h"

enum {
    GRAIN_MOST_STEPS = 50,
};

/* A value of a discrete column, and the stretch of the scale that it stands for. */
typedef struct GrainStep {
    double value;
    double low;
    double high;
} GrainStep;

typedef struct GrainColumn {
    size_t step_count; /* 0 for a column with more than GRAIN_MOST_STEPS values */
    GrainStep steps[GRAIN_MOST_STEPS];
    double bound_share; /* of the rows at the lowest value or at the highest, whichever has more */
} GrainColumn;

typedef struct Grain {
    const GrainColumn *columns;
    size_t short_columns; /* with at most 11 values */
    size_t piled_columns; /* the others that have 15% of their rows at one bound */
    bool coarse;          /* half of the columns are short or piled */
} Grain;

MUST_CHECK Status grain_measure(const Matrix *matrix, Arena *arena, Grain *grain, Task *task);

/* A copy with each discrete value moved at random by up to half a step. `matrix` holds no values
 * but the measured matrix's, as its twins and resamples do. */
MUST_CHECK Status grain_jitter(const Grain *grain, const Matrix *matrix, uint64_t seed,
                               Arena *arena, Matrix *jittered, Task *task);
