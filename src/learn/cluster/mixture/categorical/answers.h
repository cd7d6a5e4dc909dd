/* A sample's rows as answers to items, and those as patterns for the kernels. */
#pragma once

#include "learn/cluster/lca.h"

MUST_CHECK Status codebook_build(const Sample *sample, Arena *arena, Codebook *codebook,
                                 Task *task);

/* Derives `items` and `firsts` from `item_of`, which rises from 0 in steps of 1. */
MUST_CHECK Status codebook_index(Codebook *codebook, Arena *arena, Error *error);

typedef struct Answers {
    const Codebook *codebook;
    size_t rows;
    const uint8_t *codes;    /* items by rows: from 0, and the item's size for no answer */
    const bool *has_missing; /* by item */
    const double *weights;   /* or NULL */
} Answers;

/* Keeps the pointers to the codebook and the sample's weights. */
MUST_CHECK Status answers_read(const Codebook *codebook, const Sample *sample, Arena *arena,
                               Answers *answers, Task *task);

/* Neighbouring items whose answers are looked up together, as one cell of their joint table. The
 * first item's code is the lowest digit of the cell's number. */
typedef struct Bundle {
    size_t first_item;
    size_t end_item;
    size_t first_cell; /* among those of all the bundles */
    size_t cells;
} Bundle;

/* Each distinct row once. Lists are padded with zeros to `room`. */
typedef struct Patterns {
    const Answers *answers;
    const Bundle *bundles;
    size_t bundle_count;
    size_t cell_count;

    size_t count;
    size_t room;
    const uint8_t *cells; /* bundles by room */
    const double *weights;
    double total_weight;
    const uint32_t *of_row; /* each row's pattern; NULL among some patterns only */
} Patterns;

/* Keeps the pointer to `answers`. */
MUST_CHECK Status patterns_find(const Answers *answers, Arena *arena, Patterns *patterns,
                                Task *task);

MUST_CHECK Status patterns_take(const Patterns *patterns, const uint32_t *chosen, size_t count,
                                Arena *arena, Patterns *taken, Error *error);

/* How many codes an item has, with that for no answer if any row gives none. */
static inline size_t answers_radix(const Answers *answers, size_t item) {
    return codebook_size(answers->codebook, item) + answers->has_missing[item];
}
