/* What a method reads: rows of features, with all that is known about them; or else the distances
 * between rows. A sample that has only its matrix set is complete, numeric and unweighted. */
#pragma once

#include "num/matrix.h"

typedef enum FeatureKind {
    FEATURE_NUMBER,
    FEATURE_ORDERED, /* numbered levels, from low to high */
    FEATURE_NOMINAL, /* categories, as adjacent indicator columns, one for each */
} FeatureKind;

typedef struct SampleColumn {
    FeatureKind kind;
    size_t feature; /* the same for the indicators of one feature, and for no other columns */
} SampleColumn;

/* What a matrix or a table holds. The last two are square. */
typedef enum Holds {
    HOLDS_ROWS,
    HOLDS_DISTANCES,    /* between rows */
    HOLDS_CORRELATIONS, /* or covariances */
} Holds;

/* "distances", or "correlations or covariances". */
const char *sample_holds_words(Holds holds);

typedef enum WeightKind {
    WEIGHTS_SAMPLING,  /* how many of a population a row stands for, rescaled to a mean of 1 */
    WEIGHTS_FREQUENCY, /* how many times the row was observed */
} WeightKind;

typedef struct Sample {
    Matrix matrix;
    const SampleColumn *columns; /* NULL if every column is a number */
    const double *weights;       /* positive, and 2 counts as a repeated row; NULL if all are 1 */
    Holds holds;
    bool has_missing; /* cells may be NaN; a nominal feature's are so all together */
    WeightKind weight_kind;
    size_t observations; /* behind a table of correlations; 0 if that is not known */
} Sample;

/* Points to a sample of plain numbers, which lasts to the end of the block. */
#define SAMPLE_OF(numbers) (&(const Sample){.matrix = (numbers)})

/* What a method can take besides complete, unweighted rows of numbers: any of these, joined with |.
 */
typedef enum Takes {
    TAKES_NO_MORE = 0,
    TAKES_MISSING = 1 << 0,
    TAKES_WEIGHTS = 1 << 1,
    TAKES_DISTANCES = 1 << 2,
    TAKES_NOMINAL = 1 << 3,
    TAKES_CORRELATIONS = 1 << 4,
} Takes;

/* Fails, with the name of the `method` and the cure, if the sample has more than it takes.
 * Nominal features pass: once text has become indicators, any method can read them as numbers. */
MUST_CHECK Status sample_require(const Sample *sample, Takes takes, const char *method,
                                 Error *error);

static inline FeatureKind sample_kind(const Sample *sample, size_t column) {
    return sample->columns != NULL ? sample->columns[column].kind : FEATURE_NUMBER;
}

static inline double sample_weight(const Sample *sample, size_t row) {
    return sample->weights != NULL ? sample->weights[row] : 1;
}

/* Whether its matrix is all there is to it: complete rows that count alike. */
static inline bool sample_is_plain(const Sample *sample) {
    return sample->holds == HOLDS_ROWS && !sample->has_missing && sample->weights == NULL;
}

/* Whether some rows stand for several observations. */
static inline bool sample_is_counted(const Sample *sample) {
    return sample->weights != NULL && sample->weight_kind == WEIGHTS_FREQUENCY;
}

/* The sum of the weights: the N of a table of results. */
double sample_total(const Sample *sample);

/* How many unweighted rows would be as precise: under sampling weights Kish's (1965)
 * (sum w)^2 / sum w^2, and otherwise the total. */
double sample_effective_size(const Sample *sample);

bool sample_has_nominal(const Sample *sample);

/* The column after the last one of the feature that `column` belongs to. */
size_t sample_feature_end(const Sample *sample, size_t column);
size_t sample_feature_count(const Sample *sample);

/* Of rows or distances. The rows may repeat. Shares `columns`, and allocates the rest as
 * arena_allocate does. */
Sample sample_take_rows(Arena *arena, const Sample *sample, const uint32_t *rows, size_t count);

/* Only their weights; NULL if the sample has none. */
const double *sample_take_weights(Arena *arena, const Sample *sample, const uint32_t *rows,
                                  size_t count);

/* `count` rows in rising order, each as often as its share of the weight asks, to within 1. If the
 * count is the total of frequency weights, they are the expanded table. Check the arena. */
uint32_t *sample_spread_rows(Arena *arena, const Sample *sample, size_t count);
