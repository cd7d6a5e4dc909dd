#include "learn/cluster/gmm.h"

#include "base/elementary.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/random.h"
#include "gmm_likelihood.h"
#include "gmm_model.h"
#include "num/algebra.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_USUAL_STARTS = 20,
    MOST_USUAL_STARTS = 1000,
};

/* The usual starts, times the root of one component's work in one iteration. */
static const double STARTS_BUDGET = 40000;

size_t gmm_usual_starts(GmmShape shape, size_t rows, size_t columns) {
    const double width = (double)columns;
    const double row_work = 16 + width + (gmm_has_correlations(shape) ? width * width / 5 : 0);
    const size_t tens = (size_t)(STARTS_BUDGET / sqrt((double)rows * row_work) / 10);
    return size_min(size_max(10 * tens, FEWEST_USUAL_STARTS), MOST_USUAL_STARTS);
}

static Status check_size(GmmShape shape, size_t components, const Matrix *matrix, Error *error) {
    const size_t columns = matrix->columns;
    if (gmm_has_correlations(shape) && columns > GMM_MOST_CORRELATED_COLUMNS) {
        return FAIL(
            error,
            "A mixture with correlations takes at most %d features, and there are %zu. "
            "Try covariance=diag (in lpa, covariances=zero), or run pca first and add on=pca.",
            GMM_MOST_CORRELATED_COLUMNS, columns);
    }
    const size_t cells = gmm_has_correlations(shape) ? columns * columns : columns;
    const double bytes = 8.0 * (double)size_min(components, matrix->rows) *
                         (12.0 * (double)cells + (double)matrix->rows);
    return memory_require(bytes, "The mixture",
                          "Try a model without covariances, a lower k, or fewer rows or columns.",
                          error);
}

static Status search(const GmmModel *model, const EmOptions *options, uint64_t seed, Arena *arena,
                     EmFit *fit, Task *task) {
    const EmModel whole = gmm_model_for_em(model);
    const size_t means = model->components * model->rows.matrix.columns;
    size_t count;
    const uint32_t *rows = em_sifting_rows(options, whole.rows, means, seed, arena, &count);
    TRY(arena_check(arena, &task->error));
    if (count == 0) {
        return em_search(&whole, NULL, options, seed, arena, fit, task);
    }

    GmmModel thinned;
    TRY(gmm_model_thin(model, rows, count, arena, &thinned, task));
    const EmModel sample = gmm_model_for_em(&thinned);
    return em_search(&whole, &sample, options, seed, arena, fit, task);
}

static Status read_mixture(const GmmModel *model, const EmRun *run, Arena *arena, Mixture *mixture,
                           Task *task) {
    *mixture = mixture_create(model->shape, model->components, model->rows.matrix.columns, arena);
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

static size_t count_parameters(const Mixture *mixture) {
    const size_t k = mixture->components;
    const size_t d = mixture->columns;
    const GmmShape shape = mixture->shape;
    const size_t variances = shape == GMM_SPHERICAL ? 1 : d;
    const size_t covariances = gmm_has_correlations(shape) ? d * (d - 1) / 2 : 0;
    return (k - 1) + k * d + (gmm_ties_variances(shape) ? 1 : k) * variances +
           (gmm_ties_covariances(shape) ? 1 : k) * covariances;
}

static Status maximise(const LatentOptions *options, const Sample *sample, uint64_t seed,
                       Arena *arena, EmFit *outcome, LatentFit *fit, Task *task) {
    const GmmForm *form = options->form;
    const Matrix *matrix = &sample->matrix;
    const EmOptions effort = latent_effort(options);
    TRY(check_size(form->shape, options->classes, matrix, &task->error));
    Mixture *mixture = ARENA_NEW(arena, Mixture);
    TRY(arena_check(arena, &task->error));

    SCRATCH(scratch);
    GmmModel model;
    TRY(gmm_model_create(options, sample, seed, scratch, &model, task));
    TRY(search(&model, &effort, seed, scratch, outcome, task));
    TRY(read_mixture(&model, &outcome->best, arena, mixture, task));

    for (size_t component = 0; component < mixture->components; component++) {
        mixture->collapsed[component] = gmm_model_has_collapsed(&model, mixture, component);
        fit->degenerate |= mixture->collapsed[component];
    }
    fit->model = (Model){&mixture_model_type, mixture, mixture->columns, mixture->components};
    fit->weights = mixture->weights;
    fit->parameters = count_parameters(mixture);
    return STATUS_OK;
}

static Status score_rows(const void *mixture, const Sample *sample, RowScores scores, Task *task) {
    SCRATCH(scratch);
    MixtureRows rows;
    MixturePass pass;
    TRY(mixture_rows_create(sample, scratch, &rows, task));
    TRY(mixture_pass_create(mixture, &rows, scratch, &pass, task));
    return mixture_score(&pass, mixture, scores, task);
}

static Status reorder(const uint32_t *order, Arena *arena, LatentFit *fit, Task *task) {
    const Mixture *found = fit->model.parameters;
    const size_t components = found->components;
    Mixture *mixture = ARENA_COPY(arena, Mixture, found, 1);
    TRY(arena_check(arena, &task->error));
    mixture->weights = ARENA_ARRAY(arena, double, components);
    mixture->means = matrix_take_rows(arena, &found->means, order, components);
    mixture->covariances = matrix_take_rows(arena, &found->covariances, order, components);
    mixture->whiteners = matrix_take_rows(arena, &found->whiteners, order, components);
    mixture->log_scales = ARENA_ARRAY(arena, double, components);
    mixture->collapsed = ARENA_ARRAY(arena, bool, components);
    TRY(arena_check(arena, &task->error));

    for (size_t component = 0; component < components; component++) {
        mixture->weights[component] = found->weights[order[component]];
        mixture->log_scales[component] = found->log_scales[order[component]];
        mixture->collapsed[component] = found->collapsed[order[component]];
    }
    fit->model.parameters = mixture;
    fit->weights = mixture->weights;
    return STATUS_OK;
}

/* Each row is the one that its component's whitener would turn into standard normal draws. */
static Status draw_rows(const void *parameters, const uint32_t *components, Random *random,
                        const Matrix *rows, Task *task) {
    const Mixture *mixture = parameters;
    const size_t columns = mixture->columns;
    const bool correlated = gmm_has_correlations(mixture->shape);
    for (size_t row = 0; row < rows->rows; row++) {
        const double *whitener = matrix_row(&mixture->whiteners, components[row]);
        double *values = matrix_row(rows, row);
        for (size_t column = 0; column < columns; column++) {
            const double *line = whitener + (correlated ? column * columns : 0);
            const double earlier = correlated ? algebra_dot(line, values, column) : 0;
            values[column] = (random_normal(random) - earlier) / line[column];
        }
        algebra_add_multiple(values, 1, matrix_row(&mixture->means, components[row]), columns);
        TRY(task_check(task));
    }
    return STATUS_OK;
}

const LatentFamily gmm_family = {
    .maximise = maximise,
    .score = score_rows,
    .reorder = reorder,
    .draw = draw_rows,
    .describe = gmm_describe,
};

static Status weigh_rows(const void *mixture, const Matrix *matrix, double *probabilities,
                         Task *task) {
    RowScores scores = {0};
    scores.probabilities = probabilities;
    return score_rows(mixture, &(Sample){*matrix, .has_missing = true}, scores, task);
}

static Status label_rows(const void *mixture, const Matrix *matrix, int32_t *labels, Task *task) {
    RowScores scores = {0};
    scores.labels = labels;
    return score_rows(mixture, &(Sample){*matrix, .has_missing = true}, scores, task);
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

const char *const gmm_shape_names[] = {
    "full", "tied", "diag", "spherical", "tied_diag", "tied_variances", "tied_covariances", NULL};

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
    .weigh = weigh_rows,
    .complete = derive_densities,
};
