/* How items answer to latent traits, on a grid of nodes. */
#pragma once

#include "rivals.h"
#include "traits_kernel.h"

enum {
    TRAIT_TERMS = 1 + TRAITS_MOST,
    LINES_OF_A_NUMBER = 3, /* for 1, the number and its square */
};

typedef struct TraitGrid {
    size_t traits;
    size_t nodes;
    double places[TRAITS_DISC_NODES][TRAIT_TERMS]; /* 1, and then each trait's value */
    float priors[TRAITS_DISC_NODES];
} TraitGrid;

/* A category's logit, or a number's mean, is linear in a node's place. */
typedef struct Response {
    double coefficients[TRAIT_TERMS];
    double variance; /* of a number */
} Response;

typedef struct TraitItems {
    const Codebook *codebook; /* NULL for numbers */
    size_t count;             /* of the categories, or of the numbers */
    Response *responses;
} TraitItems;

static inline size_t trait_items_lines(const TraitItems *items) {
    return items->count * (items->codebook != NULL ? 1 : LINES_OF_A_NUMBER);
}

/* Writes a row's terms, at most one for each line, and returns their number. */
size_t trait_items_terms(const TraitItems *items, const double *row, TraitTerm *terms);

/* Fills the lines of a TraitTable. */
void trait_items_tabulate(const TraitItems *items, const TraitGrid *grid, float *lines);

/* The maximisation step, from the table's sums. */
void trait_items_improve(const TraitItems *items, const TraitGrid *grid, const float *sums);
