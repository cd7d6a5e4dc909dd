/* The uncorrelated noise that a parallel analysis compares a sample with. */
#pragma once

#include "base/random.h"
#include "learn/reduce/horn.h"

typedef struct Noise {
    const Sample *sample;
    size_t rows; /* the sample's effective size */
    size_t columns;
    size_t rank;
    Matrix eigenvalues; /* a row for each that is compared, and a column for each run */
    const void *context;
} Noise;

/* Fails if the sample is too small, or its size is not known. */
MUST_CHECK Status noise_begin(const Sample *sample, Noise *noise, Error *error);

/* With T lower triangular, normal below its diagonal and chi on it, T T' is distributed as the
 * centred sums of products of noise. Rows of length 1 make those correlations. This fills `values`
 * with one such row up to its zeros, and gives their number. */
size_t noise_draw_root_row(const Noise *noise, size_t row, Random *random, double *values);

/* As covariance_correlate, but a constant correlates 0 with everything. */
MUST_CHECK Status noise_correlate(const Sample *sample, CorrelationMethod method, Arena *arena,
                                  Covariance *correlations, Task *task);

/* Fills a column of the eigenvalues with each record of `draw`, whose context is the noise. */
typedef Status (*NoiseDraw)(const void *noise, size_t index, uint64_t seed, Arena *scratch,
                            void *record, Task *task);
MUST_CHECK Status noise_run(Noise *noise, NoiseDraw draw, uint64_t seed, Task *task);

/* From `drawn`, which has the runs of each compared eigenvalue in turn, gives the analysis its
 * means, its limits and its count. */
MUST_CHECK Status noise_compare(double *drawn, HornOptions options, Arena *arena, Horn *horn,
                                Error *error);
