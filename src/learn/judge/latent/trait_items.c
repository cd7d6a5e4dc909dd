#include "trait_items.h"

#include "base/elementary.h"
#include "learn/reduce/extraction.h"
#include "num/algebra.h"

#include <math.h>

enum {
    SWEEPS = 2, /* over an item's categories, in one step */
};

/* A normal prior on every coefficient of a category keeps a rare one's finite. */
static const double PRIOR_PRECISION = 0.02;
static const double LONGEST_MOVE = 1.5;
static const double HIGHEST_LOGIT = 200;

size_t trait_items_terms(const TraitItems *items, const double *row, TraitTerm *terms) {
    const Codebook *codebook = items->codebook;
    size_t count = 0;
    for (uint32_t index = 0; index < items->count; index++) {
        if (codebook != NULL) {
            if (row[(size_t)codebook->columns[index]] == codebook->values[index]) {
                terms[count++] = (TraitTerm){index, 1};
            }
        } else if (!isnan(row[index])) {
            const float value = (float)row[index];
            terms[count++] = (TraitTerm){index * LINES_OF_A_NUMBER, 1};
            terms[count++] = (TraitTerm){index * LINES_OF_A_NUMBER + 1, value};
            terms[count++] = (TraitTerm){index * LINES_OF_A_NUMBER + 2, value * value};
        }
    }
    return count;
}

static double predict(const Response *response, const double *place) {
    double sum = 0;
    for (size_t term = 0; term < TRAIT_TERMS; term++) {
        sum += response->coefficients[term] * place[term];
    }
    return sum;
}

/* The normal equations of a weighted regression on the nodes' places. */
typedef struct Equations {
    size_t size;
    double left[TRAIT_TERMS * TRAIT_TERMS];
    double right[TRAIT_TERMS];
} Equations;

static void add_node(Equations *equations, const double *place, double weight, double response) {
    for (size_t first = 0; first < equations->size; first++) {
        equations->right[first] += response * place[first];
        for (size_t second = 0; second < equations->size; second++) {
            equations->left[first * equations->size + second] +=
                weight * place[first] * place[second];
        }
    }
}

/* Leaves the solution on the right. */
static bool solve(Equations *equations) {
    const Matrix left = {equations->size, equations->size, equations->left};
    const bool solvable = algebra_cholesky(&left);
    if (solvable) {
        algebra_cholesky_solve(&left, &(Matrix){1, equations->size, equations->right});
    }
    return solvable;
}

/* ---- Numbers */

static void tabulate_number(const Response *response, const TraitGrid *grid, float *lines) {
    const double precision = M_LOG2E / response->variance;
    const double constant = -real_log2(2 * M_PI * response->variance) / 2;
    for (size_t node = 0; node < grid->nodes; node++) {
        const double mean = predict(response, grid->places[node]);
        lines[node] = (float)(constant - precision * mean * mean / 2);
        lines[grid->nodes + node] = (float)(precision * mean);
        lines[2 * grid->nodes + node] = (float)(-precision / 2);
    }
}

static void improve_number(Response *response, const TraitGrid *grid, const float *sums) {
    const float *values = sums + grid->nodes;
    const float *squares = values + grid->nodes;
    Equations equations = {.size = 1 + grid->traits};
    for (size_t node = 0; node < grid->nodes; node++) {
        add_node(&equations, grid->places[node], (double)sums[node], (double)values[node]);
    }
    const double count = equations.left[0];
    if (!solve(&equations)) {
        return;
    }

    for (size_t term = 0; term < equations.size; term++) {
        response->coefficients[term] = equations.right[term];
    }
    double residual = 0;
    for (size_t node = 0; node < grid->nodes; node++) {
        residual +=
            (double)squares[node] - predict(response, grid->places[node]) * (double)values[node];
    }
    response->variance = fmax(residual / count, EXTRACTION_LEAST_UNIQUE);
}

/* ---- Categories */

static double logit_at(const Response *response, const double *place) {
    return fmax(fmin(predict(response, place), HIGHEST_LOGIT), -HIGHEST_LOGIT);
}

static void total_odds(const Response *responses, size_t count, const TraitGrid *grid,
                       double *totals) {
    for (size_t node = 0; node < grid->nodes; node++) {
        totals[node] = 0;
        for (size_t category = 0; category < count; category++) {
            totals[node] += real_exp(logit_at(&responses[category], grid->places[node]));
        }
    }
}

static void tabulate_item(const Response *responses, size_t count, const TraitGrid *grid,
                          float *lines) {
    double totals[TRAITS_DISC_NODES];
    total_odds(responses, count, grid, totals);
    for (size_t node = 0; node < grid->nodes; node++) {
        const double whole = real_log(totals[node]);
        for (size_t category = 0; category < count; category++) {
            lines[category * grid->nodes + node] =
                (float)(M_LOG2E * (logit_at(&responses[category], grid->places[node]) - whole));
        }
    }
}

/* One step of Newton's method for one category, which keeps the `totals` of the odds up to date. */
static void improve_category(Response *response, const TraitGrid *grid, const float *counts,
                             const double *answered, double *totals) {
    Equations equations = {.size = 1 + grid->traits};
    for (size_t term = 0; term < equations.size; term++) {
        equations.left[term * equations.size + term] = PRIOR_PRECISION;
        equations.right[term] = -PRIOR_PRECISION * response->coefficients[term];
    }
    for (size_t node = 0; node < grid->nodes; node++) {
        const double odds = real_exp(logit_at(response, grid->places[node]));
        const double chance = fmin(odds / totals[node], 1);
        add_node(&equations, grid->places[node], answered[node] * chance * (1 - chance),
                 (double)counts[node] - answered[node] * chance);
        totals[node] = fmax(totals[node] - odds, 0);
    }

    if (solve(&equations)) {
        const double length = sqrt(algebra_dot(equations.right, equations.right, equations.size));
        algebra_add_multiple(response->coefficients, LONGEST_MOVE / fmax(length, LONGEST_MOVE),
                             equations.right, equations.size);
    }
    for (size_t node = 0; node < grid->nodes; node++) {
        totals[node] += real_exp(logit_at(response, grid->places[node]));
    }
}

static void improve_item(Response *responses, size_t count, const TraitGrid *grid,
                         const float *sums) {
    double answered[TRAITS_DISC_NODES] = {0};
    double totals[TRAITS_DISC_NODES];
    for (size_t category = 0; category < count; category++) {
        for (size_t node = 0; node < grid->nodes; node++) {
            answered[node] += (double)sums[category * grid->nodes + node];
        }
    }
    total_odds(responses, count, grid, totals);

    for (size_t sweep = 0; sweep < SWEEPS; sweep++) {
        for (size_t category = 0; category < count; category++) {
            improve_category(&responses[category], grid, sums + category * grid->nodes, answered,
                             totals);
        }
    }
}

/* ---- Both */

void trait_items_tabulate(const TraitItems *items, const TraitGrid *grid, float *lines) {
    const Codebook *codebook = items->codebook;
    for (size_t item = 0; item < (codebook != NULL ? codebook->items : items->count); item++) {
        if (codebook != NULL) {
            const size_t first = codebook->firsts[item];
            tabulate_item(items->responses + first, codebook_size(codebook, item), grid,
                          lines + first * grid->nodes);
        } else {
            tabulate_number(items->responses + item, grid,
                            lines + item * LINES_OF_A_NUMBER * grid->nodes);
        }
    }
}

void trait_items_improve(const TraitItems *items, const TraitGrid *grid, const float *sums) {
    const Codebook *codebook = items->codebook;
    for (size_t item = 0; item < (codebook != NULL ? codebook->items : items->count); item++) {
        if (codebook != NULL) {
            const size_t first = codebook->firsts[item];
            improve_item(items->responses + first, codebook_size(codebook, item), grid,
                         sums + first * grid->nodes);
        } else {
            improve_number(items->responses + item, grid,
                           sums + item * LINES_OF_A_NUMBER * grid->nodes);
        }
    }
}
