/* Tucker's congruence, the cosine between two columns of loadings: between two solutions, and
 * between a solution and those of its bootstrap samples. */
#pragma once

#include "base/task.h"
#include "num/sample.h"

/* Lorenzo-Seva and ten Berge's (2006) marks of factors that are alike, and the same. */
#define CONGRUENCE_SIMILAR 0.85
#define CONGRUENCE_EQUAL 0.95

typedef struct Congruence {
    Matrix table;      /* the first solution's factors by the second's */
    int32_t *partners; /* for each of the first, its match among the second, or -1 */
    double *sizes;     /* of its congruence with that match, or NaN */
} Congruence;

/* Both have the same features as rows. Factors are paired one to one, so that the congruences are
 * largest in size; neither solution is rotated towards the other. */
MUST_CHECK Status congruence_measure(const Matrix *first, const Matrix *second, Arena *arena,
                                     Congruence *congruence, Task *task);

typedef struct LoadingsMethod {
    /* Safe to call from several threads at once. */
    Status (*fit)(const void *options, const Sample *sample, Arena *arena, Matrix *loadings,
                  Task *task);
    const void *options;
} LoadingsMethod;

typedef struct CongruenceStudy {
    Matrix runs;   /* for each factor, its congruence in each resample that could be fitted */
    size_t failed; /* the other resamples */
} CongruenceStudy;

/* Costs a fit for each run, and one more. A factor that finds no match counts as 0. */
MUST_CHECK Status congruence_resample(const Sample *sample, LoadingsMethod method, size_t runs,
                                      uint64_t seed, Arena *arena, CongruenceStudy *study,
                                      Task *task);
