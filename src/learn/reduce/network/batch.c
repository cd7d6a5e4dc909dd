/* With tens of features, coordinate descent spends its time waiting for the step before. So sixteen
 * neighbouring penalties, which have much the same edges, descend together in single precision. */
#include "batch.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/random.h"
#include "batch_kernel.h"

#include <math.h>

enum {
    MOST_SWEEPS = 100,
};

/* For the change of a covariance in a sweep, as in R's glasso. */
static const float tolerance = 1e-4F;

/* Of a network's edges, at least so many are there at every lower penalty. */
static const double lasting_share = 0.98;

static Status begin(const Matrix *correlations, Arena *arena, Batch *batch, Error *error) {
    const size_t count = correlations->rows;
    float *rough = ARENA_ARRAY(arena, float, count *count);
    uint32_t *orders = ARENA_ARRAY(arena, uint32_t, count * BATCH_ORDERS);
    *batch = (Batch){
        .count = count,
        .correlations = rough,
        .covariances = ARENA_ARRAY(arena, Lanes, count * count),
        .coefficients = ARENA_ARRAY(arena, Lanes, count * count),
        .precision = ARENA_ARRAY(arena, Lanes, count * count),
        .factor = ARENA_ARRAY(arena, Lanes, count * count),
        .orders = orders,
        .lists = ARENA_ARRAY(arena, uint32_t, 3 * count),
    };
    TRY(arena_check(arena, error));

    Random random = random_stream(0, 0);
    for (size_t order = 0; order < BATCH_ORDERS; order++) {
        random_permutation(&random, orders + order * count, count);
    }
    for (size_t cell = 0; cell < count * count; cell++) {
        rough[cell] = (float)correlations->values[cell];
    }

    /* The empty network is the answer for the penalty 1. */
    batch->penalties.at[BATCH_LANES - 1] = 1;
    for (size_t row = 0; row < count; row++) {
        batch->covariances[row * count + row].at[BATCH_LANES - 1] = 1;
    }
    return STATUS_OK;
}

/* Early sweeps need not solve their regressions finely. */
static Status solve(const BatchKernels *kernels, Batch *batch, bool *converged, Task *task) {
    float change = batch->penalties.at[BATCH_LANES - 1] / 3;
    *converged = false;
    for (size_t sweep = 0; sweep < MOST_SWEEPS && !*converged && isfinite(change); sweep++) {
        const float inner_tolerance = fmaxf(change / 3, tolerance);
        change = 0;
        for (size_t feature = 0; feature < batch->count; feature++) {
            change = fmaxf(change, kernels->regress(batch, feature, inner_tolerance));
            TRY(task_check(task));
        }
        *converged = change < tolerance;
    }
    return STATUS_OK;
}

/* NaN unless the precision is positive definite. */
static double log_determinant(const Batch *batch, size_t lane) {
    double product = 1;
    double logarithm = 0;
    for (size_t row = 0; row < batch->count; row++) {
        const double pivot = (double)batch->factor[row * batch->count + row].at[lane];
        product *= pivot > 0 ? pivot : (double)NAN;
        if (row % BATCH_LANES == 0) {
            logarithm += real_log(product);
            product = 1;
        }
    }
    return logarithm + real_log(product);
}

static void keep_precision(const Batch *batch, size_t lane, const Matrix *precision) {
    for (size_t row = 0; row < batch->count; row++) {
        for (size_t column = 0; column <= row; column++) {
            const double value = (double)batch->precision[row * batch->count + column].at[lane];
            matrix_row(precision, row)[column] = matrix_row(precision, column)[row] = value;
        }
    }
}

/* The first batch is the short one, and repeats the first penalty in its spare lanes. */
static size_t step_in(size_t end, size_t lane) {
    return size_max(end + lane, BATCH_LANES) - BATCH_LANES;
}

/* No network fits better than the full one, and lower penalties keep nearly as many edges as are
 * there already, which cost `edges_cost`. */
static bool rest_cannot_win(const Invertible *source, double edges_cost, double best) {
    double least_misfit = 0;
    for (size_t axis = 0; axis < source->correlations.rows; axis++) {
        least_misfit += 1 + real_log(source->eigenvalues[axis]);
    }
    return (double)source->rows * least_misfit + lasting_share * edges_cost > best;
}

Status batch_follow_path(const Invertible *source, double edge_cost, Network *network, Task *task) {
    const BatchKernels *kernels = KERNEL_CHOOSE(batch_kernels);
    SCRATCH(scratch);
    Batch batch;
    TRY(begin(&source->correlations, scratch, &batch, &task->error));

    double best = INFINITY;
    network->converged = true;
    for (size_t end = NETWORK_PENALTIES % BATCH_LANES;
         end <= NETWORK_PENALTIES && network->converged; end += BATCH_LANES) {
        Lanes penalties;
        for (size_t lane = 0; lane < BATCH_LANES; lane++) {
            penalties.at[lane] = (float)network->penalties[step_in(end, lane)];
        }
        kernels->advance(&batch, &penalties);
        TRY(solve(kernels, &batch, &network->converged, task));

        BatchScores scores;
        size_t winner = BATCH_LANES;
        kernels->score(&batch, &scores);
        for (size_t lane = 0; lane < BATCH_LANES; lane++) {
            const double misfit = scores.traces[lane] - log_determinant(&batch, lane);
            const double ebic =
                (double)source->rows * misfit + edge_cost * (double)scores.edges.at[lane];
            network->ebic[step_in(end, lane)] = ebic;
            network->converged &= !isnan(ebic);
            winner = ebic < best ? lane : winner;
            best = fmin(best, ebic);
        }
        if (winner < BATCH_LANES) {
            network->chosen = step_in(end, winner);
            network->edges = (size_t)scores.edges.at[winner];
            keep_precision(&batch, winner, &network->weights);
        }
        if (rest_cannot_win(source, edge_cost * (double)scores.edges.at[BATCH_LANES - 1], best)) {
            break;
        }
    }
    return STATUS_OK;
}
