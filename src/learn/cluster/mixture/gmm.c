#include "learn/cluster/gmm.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/random.h"
#include "gmm_model.h"
#include "learn/cluster/labels.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_USUAL_STARTS = 20,
    MOST_USUAL_STARTS = 1000,
    FIRST_GUESS_STARTS = 10,

    /* Starts are sifted on a sample where that spares two thirds of the rows. */
    FEWEST_SAMPLE_ROWS = 2500,
    SAMPLE_ROWS_PER_MEAN = 10, /* for each component and column */
    SAMPLE_SAVING = 3,
    FEWEST_SIFTED_STARTS = 10,

    REFIT_STARTS_DIVISOR = 16,
    FEWEST_REFIT_STARTS = 4,
    REFIT_ITERATIONS = 100,
};

static const double REFIT_TOLERANCE = 1e-5;

/* The usual starts, times the root of one component's work in one iteration. */
static const double STARTS_BUDGET = 40000;

size_t gmm_usual_starts(GmmShape shape, size_t rows, size_t columns) {
    const double width = (double)columns;
    const double row_work = 16 + width + (gmm_has_correlations(shape) ? width * width / 5 : 0);
    const size_t tens = (size_t)(STARTS_BUDGET / sqrt((double)rows * row_work) / 10);
    return size_min(size_max(10 * tens, FEWEST_USUAL_STARTS), MOST_USUAL_STARTS);
}

static Status check_size(const GmmOptions *options, const Matrix *matrix, Error *error) {
    const size_t columns = matrix->columns;
    if (gmm_has_correlations(options->shape) && columns > GMM_MOST_CORRELATED_COLUMNS) {
        return FAIL(error,
                    "A mixture with correlations takes at most %d features, and there are %zu. "
                    "Try covariance=diag, or run pca first and add on=pca.",
                    GMM_MOST_CORRELATED_COLUMNS, columns);
    }
    const size_t cells = gmm_has_correlations(options->shape) ? columns * columns : columns;
    const double bytes = 8.0 * (double)size_min(options->components, matrix->rows) *
                         (12.0 * (double)cells + (double)matrix->rows);
    return memory_require(bytes, "The mixture",
                          "Try covariance=diag, a lower k, or fewer rows or columns.", error);
}

/* One random row from each of `count` equal stretches. Allocates as arena_allocate does. */
static Matrix draw_sample(const Matrix *matrix, size_t count, uint64_t seed, Arena *arena) {
    const Matrix sample = matrix_create(arena, count, matrix->columns);
    Random random = random_stream(seed, 0);
    for (size_t index = 0; sample.values != NULL && index < count; index++) {
        const size_t first = index * matrix->rows / count;
        const size_t row =
            first + random_below(&random, (index + 1) * matrix->rows / count - first);
        memcpy(matrix_row(&sample, index), matrix_row(matrix, row),
               matrix->columns * sizeof(double));
    }
    return sample;
}

static Status search(const GmmModel *model, const EmOptions *options, uint64_t seed, Arena *arena,
                     EmFit *fit, Task *task) {
    const EmModel whole = gmm_model_for_em(model);
    const size_t sample_rows = size_max(
        FEWEST_SAMPLE_ROWS, SAMPLE_ROWS_PER_MEAN * model->components * model->matrix.columns);
    if (options->starts < FEWEST_SIFTED_STARTS || whole.rows < SAMPLE_SAVING * sample_rows) {
        return em_search(&whole, NULL, options, seed, arena, fit, task);
    }

    GmmModel thinned = *model;
    thinned.matrix = draw_sample(&model->matrix, sample_rows, seed, arena);
    thinned.guess = NULL;
    TRY(arena_check(arena, &task->error));
    const EmModel sample = gmm_model_for_em(&thinned);
    return em_search(&whole, &sample, options, seed, arena, fit, task);
}

static Status read_mixture(const GmmModel *model, const EmRun *run, Arena *arena, Mixture *mixture,
                           Task *task) {
    *mixture = mixture_create(model->shape, model->components, model->matrix.columns, arena);
    TRY(arena_check(arena, &task->error));

    bool singular;
    mixture_read(mixture, run->parameters);
    TRY(mixture_factor(mixture, &singular, task));
    if (singular || run->score.health == EM_INVALID) {
        return FAIL(
            &task->error,
            "A component's covariance is singular: its rows have no spread in some "
            "direction. Raise reg_covar, lower k, or leave out columns that repeat others.");
    }
    return STATUS_OK;
}

static void copy_row(const Matrix *from, size_t row, const Matrix *to, size_t place) {
    memcpy(matrix_row(to, place), matrix_row(from, row), from->columns * sizeof(double));
}

/* Labels the rows, and puts the components in the order of their clusters. */
static Status classify(const Matrix *matrix, const Mixture *found, Arena *arena, Gmm *fit,
                       Task *task) {
    const size_t rows = matrix->rows;
    const size_t components = found->components;
    SCRATCH(scratch);
    int32_t *numbers = ARENA_ARRAY(scratch, int32_t, components + 1);
    double *spare = ARENA_ARRAY(scratch, double, components);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, rows);
    fit->mixture = mixture_create(found->shape, components, found->columns, arena);
    fit->probabilities = matrix_create(arena, rows, components);
    TRY(arena_check(arena, &task->error));

    MixturePass pass;
    TRY(mixture_pass_create(found, matrix, scratch, &pass, task));
    TRY(mixture_classify(&pass, found, labels, &fit->probabilities, &fit->log_likelihood, task));
    TRY(labels_normalise(labels, rows, components, numbers, arena, &fit->clustering, &task->error));

    int32_t last = (int32_t)fit->clustering.clusters;
    for (size_t component = 0; component < components; component++) {
        numbers[component + 1] = numbers[component + 1] > 0 ? numbers[component + 1] : ++last;
        const size_t place = (size_t)numbers[component + 1] - 1;
        fit->mixture.weights[place] = found->weights[component];
        fit->mixture.log_scales[place] = found->log_scales[component];
        copy_row(&found->means, component, &fit->mixture.means, place);
        copy_row(&found->covariances, component, &fit->mixture.covariances, place);
        copy_row(&found->whiteners, component, &fit->mixture.whiteners, place);
    }
    for (size_t row = 0; row < rows; row++) {
        double *shares = matrix_row(&fit->probabilities, row);
        memcpy(spare, shares, components * sizeof *spare);
        for (size_t component = 0; component < components; component++) {
            shares[numbers[component + 1] - 1] = spare[component];
        }
    }
    return STATUS_OK;
}

static size_t count_parameters(const Mixture *mixture) {
    const size_t k = mixture->components;
    const size_t d = mixture->columns;
    const size_t covariances[] = {
        [GMM_FULL] = k * d * (d + 1) / 2,
        [GMM_TIED] = d * (d + 1) / 2,
        [GMM_DIAGONAL] = k * d,
        [GMM_SPHERICAL] = k,
    };
    return (k - 1) + k * d + covariances[mixture->shape];
}

static double relative_entropy(const Matrix *probabilities) {
    if (probabilities->columns == 1) {
        return (double)NAN;
    }
    double entropy = 0;
    for (size_t cell = 0; cell < probabilities->rows * probabilities->columns; cell++) {
        const double probability = probabilities->values[cell];
        entropy -= probability > 0 ? probability * real_log(probability) : 0;
    }
    return 1 - entropy / ((double)probabilities->rows * real_log((double)probabilities->columns));
}

Status gmm_fit(const GmmOptions *options, const Matrix *matrix, uint64_t seed, Arena *arena,
               Gmm *fit, Task *task) {
    TRY(check_size(options, matrix, &task->error));
    const bool has_one_maximum = options->components == 1;
    const EmOptions effort = {has_one_maximum ? 1 : options->starts, options->max_iterations,
                              options->tolerance};
    SCRATCH(scratch);
    Kmeans guess;
    GmmModel model;
    EmFit outcome;
    Mixture found;
    TRY(gmm_guess(matrix, options->components, has_one_maximum ? 1 : FIRST_GUESS_STARTS,
                  random_derive(seed, 0), scratch, &guess, task));
    TRY(gmm_model_create(options, matrix, &guess, scratch, &model, task));
    TRY(search(&model, &effort, seed, scratch, &outcome, task));
    const EmRun best = outcome.best;
    TRY(read_mixture(&model, &best, scratch, &found, task));

    bool *collapsed = ARENA_ARRAY(arena, bool, found.components);
    *fit = (Gmm){.iterations = best.iterations,
                 .converged = best.converged,
                 .replicated = has_one_maximum ? options->starts : best.starts,
                 .degenerate_starts = outcome.degenerate_starts};
    TRY(arena_check(arena, &task->error));
    TRY(classify(matrix, &found, arena, fit, task));

    fit->clustering.degenerate = found.components < options->components;
    for (size_t component = 0; component < found.components; component++) {
        collapsed[component] = gmm_model_has_collapsed(&model, &fit->mixture, component);
        fit->clustering.degenerate |= collapsed[component];
    }
    fit->collapsed = collapsed;
    fit->parameters = count_parameters(&fit->mixture);
    fit->bic = (double)fit->parameters * real_log((double)matrix->rows) - 2 * fit->log_likelihood;
    fit->aic = 2 * (double)fit->parameters - 2 * fit->log_likelihood;
    fit->entropy = relative_entropy(&fit->probabilities);
    fit->clustering.criterion = fit->bic;
    return STATUS_OK;
}

static Status fit_clustering(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                             Clustering *clustering, Task *task) {
    Gmm fit;
    TRY(gmm_fit(options, &sample->matrix, seed, arena, &fit, task));
    *clustering = fit.clustering;
    return STATUS_OK;
}

static Status refit(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                    Clustering *clustering, Task *task) {
    GmmOptions light = *(const GmmOptions *)options;
    light.starts =
        size_min(light.starts, size_max(FEWEST_REFIT_STARTS, light.starts / REFIT_STARTS_DIVISOR));
    light.max_iterations = size_min(light.max_iterations, REFIT_ITERATIONS);
    light.tolerance = fmax(light.tolerance, REFIT_TOLERANCE);
    return fit_clustering(&light, sample, seed, arena, clustering, task);
}

Clusterer gmm_clusterer(const GmmOptions *options) {
    return (Clusterer){
        .fit = fit_clustering,
        .refit = refit,
        .options = options,
        .shape = CLUSTER_MIXTURE,
        .uses_seed = true,
        .criterion_name = "bic",
    };
}

static Status label_rows(const void *model, const Matrix *matrix, int32_t *labels, Task *task) {
    SCRATCH(scratch);
    MixturePass pass;
    double log_likelihood;
    TRY(mixture_pass_create(model, matrix, scratch, &pass, task));
    return mixture_classify(&pass, model, labels, NULL, &log_likelihood, task);
}

static Status derive_densities(void *parameters, size_t inputs, Arena *arena, Task *task) {
    Mixture *mixture = parameters;
    const size_t cells = gmm_has_correlations(mixture->shape) ? inputs * inputs : inputs;
    if (mixture->covariances.columns != cells) {
        return MODEL_DAMAGED(&task->error, "covariances", "does not suit its inputs and shape");
    }
    mixture->components = mixture->means.rows;
    mixture->columns = inputs;
    mixture->whiteners = matrix_create(arena, mixture->components, cells);
    mixture->log_scales = ARENA_ARRAY(arena, double, mixture->components);
    TRY(arena_check(arena, &task->error));

    bool singular;
    TRY(mixture_factor(mixture, &singular, task));
    return singular ? MODEL_DAMAGED(&task->error, "weights", "or \"covariances\" is not positive")
                    : STATUS_OK;
}

const char *const gmm_shape_names[] = {"full", "tied", "diag", "spherical", NULL};

const ModelType mixture_model_type = {
    .name = "gaussian_mixture",
    .size = sizeof(Mixture),
    .fields =
        (const ModelField[]){
            {"shape", MODEL_CHOICE, offsetof(Mixture, shape), .choices = gmm_shape_names},
            {"weights", MODEL_NUMBERS, offsetof(Mixture, weights), .length = MODEL_OUTPUTS,
             .nonnegative = true},
            {"means", MODEL_MATRIX, offsetof(Mixture, means), .length = MODEL_OUTPUTS,
             .columns = MODEL_INPUTS},
            {"covariances", MODEL_MATRIX, offsetof(Mixture, covariances), .length = MODEL_OUTPUTS,
             .columns = MODEL_WIDTH},
            {0},
        },
    .label = label_rows,
    .complete = derive_densities,
};

Model mixture_model(const Mixture *mixture) {
    return (Model){&mixture_model_type, mixture, mixture->columns, mixture->components};
}
