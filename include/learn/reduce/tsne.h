/* t-distributed stochastic neighbour embedding (van der Maaten and Hinton, 2008), in the plane.
 *
 * Identical rows are embedded once and share their coordinates, so sizes below count distinct rows.
 */
#pragma once

#include "learn/method.h"
#include "learn/reduce/embedding.h"

enum {
    TSNE_EXAGGERATED_ITERATIONS = 250,
};

typedef struct TsneOptions {
    double
        perplexity; /* lowered to tsne_default_perplexity unless it is below the number of rows */
    Metric metric;
    bool exact; /* the neighbour search must be */
    double exaggeration;
    double learning_rate; /* 0 for rows / exaggeration / 4, but at least 50 */
    size_t iterations;    /* the exaggerated ones included */
} TsneOptions;

typedef struct Tsne {
    Matrix coordinates;
    double divergence; /* Kullback-Leibler, of the map's similarities from the data's */
    double learning_rate;
    size_t neighbours; /* that each row is drawn to */
    bool approximate;  /* the neighbour search was */
    bool on_mesh;      /* repulsion was interpolated wherever that was quicker than summing it */
} Tsne;

/* 30, or less so that a row has three times as many others to choose from. */
double tsne_default_perplexity(size_t distinct_rows);

/* Gradient descent with momentum and gains, from the first two principal components; the seed only
 * parts rows that coincide there. Fails with fewer than four rows. After the neighbour search an
 * iteration takes time rows * perplexity, plus rows^2 for a few thousand rows and above that a
 * Fourier transform over the map's area. Memory is rows * perplexity. */
MUST_CHECK Status tsne_fit(const EmbeddingRows *rows, const TsneOptions *options, uint64_t seed,
                           Arena *arena, Tsne *tsne, Task *task);

/* `options` must outlive it. */
Reducer tsne_reducer(const TsneOptions *options);
