#include "multinomial.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "num/algebra.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    TILE_ROWS = 128,
    SHARES = 16, /* of the rows, each with sums of its own */
};

typedef struct Pass {
    const Multinomial *model;
    Matrix coefficients;
    Curvature curvature;
    size_t pairs; /* of contrasts, with repeats; 0 if no curvature is wanted */
    size_t share_rows;
    /* For each share: the gradient, a square of terms for each pair, and the log-likelihood. */
    Matrix sums;
} Pass;

/* One row's chances for each contrast's class, before and after its label is seen. */
typedef struct Chances {
    double *prior;
    double *posterior;
} Chances;

/* Gives the chance of the row's label. */
static double find_chances(const Multinomial *model, const double *logits, size_t row,
                           Chances chances) {
    const Membership *membership = model->membership;
    const size_t contrasts = membership->groups - 1;
    const size_t label = (size_t)membership->labels[row] - 1;
    double highest = 0;
    for (size_t contrast = 0; contrast < contrasts; contrast++) {
        highest = fmax(highest, logits[contrast]);
    }

    /* The reference comes last. */
    double total = 0;
    double joint = 0;
    for (size_t place = 0; place <= contrasts; place++) {
        const size_t class =
            place < contrasts ? place + (place >= model->reference) : model->reference;
        const double error = membership_is_uncertain(membership)
                                 ? matrix_row(&membership->errors, class)[label]
                                 : (double)(class == label);
        chances.prior[place] = real_exp((place < contrasts ? logits[place] : 0) - highest);
        chances.posterior[place] = chances.prior[place] * error;
        total += chances.prior[place];
        joint += chances.posterior[place];
    }

    joint = fmax(joint, DBL_MIN);
    for (size_t place = 0; place < contrasts; place++) {
        chances.prior[place] /= total;
        chances.posterior[place] /= joint;
    }
    return joint / total;
}

static double bend(const Pass *pass, Chances chances, size_t row, size_t first, size_t second) {
    const Membership *membership = pass->model->membership;
    const double *prior = chances.prior;
    const double *posterior = chances.posterior;
    if (pass->curvature == CURVATURE_SCORES) {
        return membership_variance_weight(membership, row) * (posterior[first] - prior[first]) *
               (posterior[second] - prior[second]);
    }
    const double same = first == second;
    const double unseen =
        pass->curvature == CURVATURE_OBSERVED ? posterior[first] * (same - posterior[second]) : 0;
    return membership_weight(membership, row) * (prior[first] * (same - prior[second]) - unseen);
}

/* Writes the factors by which the row's terms enter each line of the sums. */
static double weigh_row(const Pass *pass, const double *logits, size_t row, Chances chances,
                        double *factors) {
    const Multinomial *model = pass->model;
    const double *terms = matrix_row(&model->design, row);
    const double weight = membership_weight(model->membership, row);
    const double chance = find_chances(model, logits, row, chances);

    for (size_t contrast = 0; contrast < pass->coefficients.rows; contrast++) {
        *factors++ = weight * (chances.posterior[contrast] - chances.prior[contrast]);
    }
    for (size_t first = 0; pass->pairs > 0 && first < pass->coefficients.rows; first++) {
        for (size_t second = 0; second <= first; second++) {
            const double factor = bend(pass, chances, row, first, second);
            for (size_t term = 0; term < model->design.columns; term++) {
                *factors++ = factor * terms[term];
            }
        }
    }
    return weight * real_log(chance);
}

static Status sum_share(void *context, size_t begin, size_t end, Task *task) {
    const Pass *pass = context;
    const Matrix *design = &pass->model->design;
    const size_t contrasts = pass->coefficients.rows;
    const size_t lines = contrasts + pass->pairs * design->columns;
    double *sums = matrix_row(&pass->sums, begin / pass->share_rows);
    SCRATCH(scratch);
    Matrix logits = matrix_create(scratch, TILE_ROWS, contrasts);
    Matrix factors = matrix_create(scratch, TILE_ROWS, lines);
    const Matrix product = matrix_create(scratch, lines, design->columns);
    const Chances chances = {ARENA_ARRAY(scratch, double, contrasts + 1),
                             ARENA_ARRAY(scratch, double, contrasts + 1)};
    TRY(arena_check(scratch, &task->error));

    for (size_t first = begin; first < end; first += TILE_ROWS) {
        TRY(task_check(task));
        const Matrix tile = {size_min(TILE_ROWS, end - first), design->columns,
                             matrix_row(design, first)};
        logits.rows = tile.rows;
        factors.rows = tile.rows;
        algebra_multiply(&tile, ALGEBRA_PLAIN, &pass->coefficients, ALGEBRA_TRANSPOSED, &logits);
        for (size_t row = 0; row < tile.rows; row++) {
            sums[pass->sums.columns - 1] += weigh_row(pass, matrix_row(&logits, row), first + row,
                                                      chances, matrix_row(&factors, row));
        }
        algebra_multiply(&factors, ALGEBRA_TRANSPOSED, &tile, ALGEBRA_PLAIN, &product);
        algebra_add_multiple(sums, 1, product.values, lines * design->columns);
    }
    return STATUS_OK;
}

static void spread_squares(const Pass *pass, const double *squares, const Matrix *curvature) {
    const size_t terms = pass->coefficients.columns;
    for (size_t first = 0; pass->pairs > 0 && first < pass->coefficients.rows; first++) {
        for (size_t second = 0; second <= first; second++) {
            for (size_t cell = 0; cell < terms * terms; cell++, squares++) {
                const size_t down = first * terms + cell / terms;
                const size_t across = second * terms + cell % terms;
                matrix_row(curvature, down)[across] = *squares;
                matrix_row(curvature, across)[down] = *squares;
            }
        }
    }
}

Status multinomial_evaluate(const Multinomial *model, const double *coefficients,
                            Curvature curvature, MultinomialPoint *point, Task *task) {
    const size_t rows = model->design.rows;
    const size_t terms = model->design.columns;
    const size_t contrasts = model->membership->groups - 1;
    SCRATCH(scratch);
    Pass pass = {
        .model = model,
        .coefficients = {contrasts, terms,
                         ARENA_COPY(scratch, double, coefficients, contrasts *terms)},
        .curvature = curvature,
        .pairs = curvature == CURVATURE_NONE ? 0 : contrasts * (contrasts + 1) / 2,
        .share_rows = size_max(TILE_ROWS, size_blocks(rows, SHARES)),
    };
    pass.sums = matrix_create(scratch, size_blocks(rows, pass.share_rows),
                              (contrasts + pass.pairs * terms) * terms + 1);
    TRY(arena_check(scratch, &task->error));
    TRY(parallel_blocks(task, rows, pass.share_rows, sum_share, &pass));

    double *total = pass.sums.values;
    for (size_t share = 1; share < pass.sums.rows; share++) {
        algebra_add_multiple(total, 1, matrix_row(&pass.sums, share), pass.sums.columns);
    }
    point->log_likelihood = total[pass.sums.columns - 1];
    memcpy(point->gradient, total, contrasts * terms * sizeof *total);
    spread_squares(&pass, total + contrasts * terms, &point->curvature);
    return STATUS_OK;
}
