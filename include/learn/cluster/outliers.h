/* Three scores of how unusual each row is. Higher is more unusual. */
#pragma once

#include "learn/model.h"
#include "num/metric.h"

typedef struct Outliers {
    double *scores;   /* by row */
    double threshold; /* above which a row is flagged; each method says how it is chosen */

    /* The rows with the highest scores, from the highest down, and for each of them a row of how
     * much each column has to do with it: positive where its value is high, negative where low. */
    uint32_t *top;
    Matrix blame;

    bool approximate; /* it rests on an approximate search for neighbours */
    Model fitted;     /* still without its threshold: see outliers_model */
} Outliers;

typedef struct MahalanobisOptions {
    double support_fraction; /* the share of rows to trust; 0 for 0.75, or more if rows are few */
    double alpha;            /* the chance that a row of normal data is flagged */
    uint64_t seed;
} MahalanobisOptions;

typedef struct MahalanobisNotes {
    size_t rank;
    bool *redundant; /* by column: the columns before it determine it, so it was left out */
    size_t support;  /* the rows that were trusted */
    size_t fitted;   /* those, and the rows that reweighting added */
    bool widened;    /* more than asked for, because that many lie in one plane */
} MahalanobisNotes;

/* Squared distances from the reweighted minimum covariance determinant estimate, by FastMCD
 * (Rousseeuw and Van Driessen, 1999), with the reweighting repeated. The threshold allows for the
 * number of rows behind the estimate. Blame is a value's distance, in SDs, from what the row's
 * other values predict. Time is linear in the rows and quadratic in the columns. Here and below,
 * `listed` is how many top rows to explain. */
MUST_CHECK Status outliers_mahalanobis(const Matrix *matrix, const MahalanobisOptions *options,
                                       size_t listed, Arena *arena, Outliers *outliers,
                                       MahalanobisNotes *notes, Task *task);

typedef struct LocalOptions {
    size_t k;
    Metric metric;
    uint64_t seed;
    bool exact; /* on a large table too */
} LocalOptions;

typedef struct LocalNotes {
    bool among_fuller; /* so many cells are missing that no row had a sparser one as a neighbour */
    double tied_share; /* of the distances to neighbours, those that equal the one before */
} LocalNotes;

/* The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000), for `k` below the number of
 * rows. A row with k or more copies would be infinitely dense, so its k-distance is taken to be
 * that to the nearest different row. The threshold is what 1% of rows exceed in simulated normal
 * data with the same covariance and missing cells, or 1% of the fuller half if that is higher.
 * Blame is the difference from the neighbours' mean. The time is that of the neighbour searches. */
MUST_CHECK Status outliers_local(const Matrix *matrix, const LocalOptions *options, size_t listed,
                                 Arena *arena, Outliers *outliers, LocalNotes *notes, Task *task);

typedef struct IsolationOptions {
    size_t trees;
    size_t sample; /* rows for each tree, from 2 to the number of rows */
    uint64_t seed;
} IsolationOptions;

/* The isolation forest's score, from 0 to 1 (Liu, Ting and Zhou, 2008). The threshold is a fence on
 * the scores that about 1% of normal rows pass. Blame is how much more than half of the other rows
 * the splits on a column cut away. Linear time. */
MUST_CHECK Status outliers_isolation(const Matrix *matrix, const IsolationOptions *options,
                                     size_t listed, Arena *arena, Outliers *outliers, Task *task);

/* Scores other rows against those that were fitted, and flags them by the threshold as it now
 * stands. The local outlier factor's borrows the fitted matrix. A lack of memory is left marked in
 * the arena. */
Model outliers_model(const Outliers *outliers, Arena *arena);

/* The parameters of each begin with the threshold. The first has the others as its siblings. */
extern const ModelType mahalanobis_model_type;
extern const ModelType local_outlier_model_type;
extern const ModelType isolation_model_type;

/* For the methods: fills `top` from the scores of `matrix`'s rows, and makes room for the blame. */
MUST_CHECK Status outliers_rank(const Matrix *matrix, size_t listed, Arena *arena,
                                Outliers *outliers, Error *error);
