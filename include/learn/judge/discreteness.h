/* How coarsely the features were measured. A short response scale makes gaps of its own. */
#pragma once

#include "base/task.h"
#include "num/sample.h"

/* A value of a discrete column, and the stretch of the scale that it stands for. */
typedef struct ScaleStep {
    double value;
    double low;
    double high;
} ScaleStep;

typedef struct ColumnScale {
    /* 0 unless it has at most 50 values, or at most 1,000 that two rows share on average. */
    size_t step_count;
    ScaleStep *steps;
    double bound_share; /* of the rows that repeat the lowest value or the highest */
} ColumnScale;

typedef struct Discreteness {
    const ColumnScale *columns;
    size_t short_columns; /* with at most 11 values, which three rows share on average */
    size_t piled_columns; /* the others that have 15% of their rows at their bounds */
    /* A feature is nominal, or half of the columns are short or piled; and the columns are few
     * enough to have twins. */
    bool coarse;
    bool are_items; /* a feature is nominal, or half of the columns are short */
    bool is_fine;   /* so fine that equal rows are copies of each other, and no coincidence */
} Discreteness;

MUST_CHECK Status discreteness_measure(const Sample *sample, Arena *arena,
                                       Discreteness *discreteness, Task *task);

/* A copy with each discrete value moved at random by up to half a step. `matrix` holds no values
 * but the measured matrix's, as its twins and resamples do. */
MUST_CHECK Status discreteness_jitter(const Discreteness *discreteness, const Matrix *matrix,
                                      uint64_t seed, Arena *arena, Matrix *jittered, Task *task);
