#include "base/parallel.h"
#include "ties.h"

#include <float.h>
#include <math.h>

/* Keeps a component that has lost all its rows from dividing by zero, as in scikit-learn. */
static const double LEAST_WEIGHT = 10 * DBL_EPSILON;

typedef struct Maximisation {
    const MixturePass *pass;
    const Mixture *mixture;
} Maximisation;

/* A component's weight, its mean, and its own covariance without the ridge. */
static void estimate_component(const MixturePass *pass, const Mixture *mixture, size_t component) {
    const Moments moments = mixture_moments(pass, mixture);
    const size_t columns = mixture->columns;
    const size_t stride = pass->stride;
    const double weight = fmax(moments.weights[component], LEAST_WEIGHT);
    double *shift = moments.firsts + component * stride;
    double *covariance = matrix_row(&mixture->covariances, component);

    mixture->weights[component] = weight / pass->rows->total_weight;
    for (size_t line = 0; line < columns; line++) {
        shift[line] /= weight;
        matrix_row(&mixture->means, component)[line] += shift[line];

        if (!gmm_has_correlations(mixture->shape)) {
            const double square = moments.seconds[component * stride + line] / weight;
            covariance[line] = fmax(square - shift[line] * shift[line], 0);
            continue;
        }
        const double *products = moments.seconds + (component * stride + line) * stride;
        for (size_t column = 0; column <= line; column++) {
            const double value = products[column] / weight - shift[line] * shift[column];
            covariance[line * columns + column] = value;
            covariance[column * columns + line] = value;
        }
    }
}

static Status estimate_components(void *context, size_t begin, size_t end, Task *task) {
    const Maximisation *step = context;
    for (size_t component = begin; component < end; component++) {
        estimate_component(step->pass, step->mixture, component);
    }
    return task_check(task);
}

static void add_ridges(const Mixture *mixture, size_t component, const Ridges *ridges) {
    double mean = 0;
    for (size_t column = 0; column < mixture->columns; column++) {
        double *variance = mixture_variance_at(mixture, component, column);
        *variance += ridges->amounts[column] + ridges->share * *variance;
        mean += *variance / (double)mixture->columns;
    }
    for (size_t column = 0; mixture->shape == GMM_SPHERICAL && column < mixture->columns;
         column++) {
        *mixture_variance_at(mixture, component, column) = mean;
    }
}

Status mixture_maximise(const MixturePass *pass, const Ridges *ridges, const Mixture *mixture,
                        Task *task) {
    const bool partly = gmm_ties_variances(mixture->shape) != gmm_ties_covariances(mixture->shape);
    SCRATCH(scratch);
    const Matrix earlier = partly ? matrix_copy(scratch, &mixture->covariances) : (Matrix){0};
    TRY(arena_check(scratch, &task->error));

    Maximisation step = {pass, mixture};
    TRY(parallel_blocks(task, mixture->components, mixture_block_of_components(mixture),
                        estimate_components, &step));
    for (size_t component = 0; component < mixture->components; component++) {
        add_ridges(mixture, component, ridges);
    }
    if (partly) {
        return ties_improve(mixture, &earlier, task);
    }
    if (gmm_ties_variances(mixture->shape)) {
        ties_pool(mixture, mixture->shape, &mixture->covariances);
    }
    return STATUS_OK;
}
