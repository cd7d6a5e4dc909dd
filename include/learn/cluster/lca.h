/* Latent classes of categorical items (Lazarsfeld & Henry, 1968; Goodman, 1974), as a family for
 * learn/cluster/latent.h, which needs no form. Each class has a probability for every category, and
 * within a class the items are independent. A nominal feature is one item, and so is any other
 * column, whose distinct values are its categories. A missing cell, or a value that the fit never
 * saw, is left out of its row's likelihood.
 *
 * An iteration takes time distinct rows * items * classes. */
#pragma once

#include "learn/cluster/latent.h"

enum {
    LCA_MOST_CATEGORIES = 200, /* of one item */
    LCA_MOST_PAIRED_ITEMS = 500,
};

/* A row is in category c if it has values[c] in the column columns[c]. Whole numbers are kept as
 * doubles, which a model can save. */
typedef struct Codebook {
    size_t categories;
    const double *columns;
    const double *values;
    const double *item_of;

    size_t items;
    const size_t *firsts; /* item i has the categories from firsts[i] up to firsts[i + 1] */
} Codebook;

typedef struct LatentClasses {
    Codebook codebook;
    double *weights;
    Matrix probabilities; /* classes by categories */
} LatentClasses;

extern const struct LatentFamily lca_family;
extern const ModelType lca_model_type;

/* Lists a column's distinct values from the lowest up, and returns their number. It stops at one
 * more than LCA_MOST_CATEGORIES, and a fit to such a column fails. */
size_t lca_list_values(const Matrix *matrix, size_t column,
                       double values[static LCA_MOST_CATEGORIES + 1]);

/* Such a clusterer needs the values exactly as they are, and ties do it no harm. */
static inline bool lca_is_method_of(const Clusterer *clusterer) {
    const LatentOptions *options = latent_options_of(clusterer);
    return options != NULL && options->family == &lca_family;
}

/* Hundreds for a small table, and fewer for the largest. */
size_t lca_usual_starts(size_t rows, size_t items);

/* Whether so many classes of these items could be recovered from data without end. */
bool lca_is_identified(const Codebook *codebook, size_t classes);

static inline size_t codebook_size(const Codebook *codebook, size_t item) {
    return codebook->firsts[item + 1] - codebook->firsts[item];
}

static inline size_t codebook_pair_degrees(const Codebook *codebook, size_t first, size_t second) {
    return (codebook_size(codebook, first) - 1) * (codebook_size(codebook, second) - 1);
}

typedef struct LcaMisfit {
    double patterns; /* that the items allow */

    /* Of the table of all those; NaN if any answer is missing. */
    double g_squared;
    double chi_square;

    /* Bivariate residuals (Vermunt & Magidson, 2005): Pearson's statistic for the table of two
     * items, over its degrees of freedom. Items by items, or empty above LCA_MOST_PAIRED_ITEMS. */
    Matrix residuals;
} LcaMisfit;

/* For latent_fit's fit to this sample. Takes time rows * items^2. */
MUST_CHECK Status lca_misfit(const LatentFit *fit, const Sample *sample, Arena *arena,
                             LcaMisfit *misfit, Task *task);
