#include "learn/reduce/network.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "batch.h"
#include "lasso.h"
#include "num/algebra.h"

#include <math.h>

enum {
    /* Penalties that one thread takes in turn, each starting from the answer before. */
    STRETCH = 25,
};

static const double least_penalty_share = 0.01;

/* For the change of a covariance in a sweep: along the path, and for the chosen network. */
static const double path_tolerance = 1e-6;
static const double final_tolerance = 1e-10;

typedef struct Path {
    const Invertible *source;
    double gamma;
    Network *network;
    const Task *watched; /* the stretches' own tasks go unseen */
    atomic_size_t solved;
} Path;

static double edge_cost(const Invertible *source, double gamma) {
    return real_log((double)source->rows) + 4 * gamma * real_log((double)source->correlations.rows);
}

static double extended_bic(const LassoSolver *solver, const Path *path) {
    const double rows = (double)path->source->rows;
    const double edges = (double)lasso_precision(solver);
    const double trace = algebra_dot(solver->square.values, path->source->correlations.values,
                                     solver->count * solver->count);
    if (!algebra_cholesky(&solver->square)) {
        return INFINITY;
    }
    return rows * (trace - algebra_cholesky_log_determinant(&solver->square)) +
           edges * edge_cost(path->source, path->gamma);
}

/* The densest stretch takes longest, so it goes first. */
static Status score_stretch(void *context, size_t index, Task *task) {
    Path *path = context;
    const size_t begin = NETWORK_PENALTIES - (index + 1) * STRETCH;
    SCRATCH(scratch);
    LassoSolver solver;
    TRY(lasso_begin(&path->source->correlations, scratch, &solver, &task->error));

    for (size_t step = begin; step < begin + STRETCH; step++) {
        TRY(lasso_solve(&solver, path->network->penalties[step], path_tolerance, task));
        path->network->ebic[step] = extended_bic(&solver, path);
        task_report(path->watched, ++path->solved, NETWORK_PENALTIES);
    }
    return STATUS_OK;
}

static void space_penalties(const Matrix *correlations, double *penalties) {
    double largest = final_tolerance;
    for (size_t row = 0; row < correlations->rows; row++) {
        for (size_t column = 0; column < row; column++) {
            largest = fmax(largest, fabs(matrix_row(correlations, row)[column]));
        }
    }
    for (size_t step = 0; step < NETWORK_PENALTIES; step++) {
        penalties[step] =
            largest * real_pow(least_penalty_share, (double)step / (NETWORK_PENALTIES - 1));
    }
}

static void keep_partial_correlations(const Matrix *precision, const Matrix *weights) {
    correlation_from_covariance(precision);
    for (size_t row = 0; row < weights->rows; row++) {
        for (size_t column = 0; column < weights->rows; column++) {
            matrix_row(weights, row)[column] =
                row == column ? 0 : 0 - matrix_row(precision, row)[column];
        }
    }
}

Status network_fit(const Invertible *source, double gamma, Arena *arena, Network *network,
                   Task *task) {
    const size_t count = source->correlations.rows;
    const double solvers = (double)size_min(task->threads, NETWORK_PENALTIES / STRETCH);
    TRY(memory_require(solvers * (double)count * (double)count * LASSO_BYTES_PER_CELL, "A network",
                       "Choose fewer features with use.", &task->error));
    *network = (Network){.weights = matrix_create(arena, count, count)};
    TRY(arena_check(arena, &task->error));

    space_penalties(&source->correlations, network->penalties);
    task_stage_of_steps(task, "fitting networks", NETWORK_PENALTIES, (size_t)solvers);
    TRY(parallel_each(task, NETWORK_PENALTIES / STRETCH, score_stretch,
                      &(Path){source, gamma, network, task}));
    for (size_t step = 1; step < NETWORK_PENALTIES; step++) {
        network->chosen =
            network->ebic[step] < network->ebic[network->chosen] ? step : network->chosen;
    }

    SCRATCH(scratch);
    LassoSolver solver;
    TRY(lasso_begin(&source->correlations, scratch, &solver, &task->error));
    TRY(lasso_solve(&solver, network->penalties[network->chosen], final_tolerance, task));
    network->edges = lasso_precision(&solver);
    network->converged = solver.converged;
    if (!isfinite(network->ebic[network->chosen])) {
        return FAIL(&task->error, "No network could be fitted. Leave out features that nearly "
                                  "repeat others.");
    }

    keep_partial_correlations(&solver.square, &network->weights);
    return STATUS_OK;
}

Status network_refit(const Invertible *source, double gamma, Arena *arena, Network *network,
                     Task *task) {
    const size_t count = source->correlations.rows;
    *network = (Network){.weights = matrix_create(arena, count, count)};
    TRY(arena_check(arena, &task->error));

    space_penalties(&source->correlations, network->penalties);
    TRY(batch_follow_path(source, edge_cost(source, gamma), network, task));
    if (!network->converged) {
        return network_fit(source, gamma, arena, network, task);
    }
    keep_partial_correlations(&network->weights, &network->weights);
    return STATUS_OK;
}

bool network_is_dense(const Network *network) {
    return network->penalties[network->chosen] < NETWORK_DENSE_SHARE * network->penalties[0];
}
