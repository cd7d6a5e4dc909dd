#include "base/elementary.h"
#include "base/macros.h"
#include "family.h"
#include "learn/cluster/labels.h"

#include <math.h>
#include <string.h>

enum {
    REFIT_STARTS_DIVISOR = 16,
    FEWEST_REFIT_STARTS = 4,
    REFIT_ITERATIONS = 100,
};

static const double REFIT_TOLERANCE = 1e-5;

static void set_likelihood(LatentFit *fit, double log_likelihood) {
    const double parameters = (double)fit->parameters;
    fit->log_likelihood = log_likelihood;
    fit->aic = 2 * parameters - 2 * fit->log_likelihood;
    fit->bic = parameters * real_log(fit->rows) - 2 * fit->log_likelihood;
    fit->sabic = parameters * real_log((fit->rows + 2) / 24) - 2 * fit->log_likelihood;
}

Status latent_maximise(const LatentOptions *options, const Sample *sample, uint64_t seed,
                       Arena *arena, LatentFit *fit, Task *task) {
    EmFit search;
    *fit = (LatentFit){.family = options->family, .smallest = 1, .entropy = (double)NAN};
    TRY(options->family->maximise(options, sample, seed, arena, &search, fit, task));

    fit->classes = fit->model.outputs;
    fit->degenerate |= fit->classes < options->classes;
    fit->iterations = search.best.iterations;
    fit->converged = search.best.converged;
    fit->replicated = options->classes == 1 ? options->starts : search.best.starts;
    fit->degenerate_starts = search.degenerate_starts;
    for (size_t class = 0; class < fit->classes; class ++) {
        fit->smallest = fmin(fit->smallest, fit->weights[class]);
    }
    fit->rows = sample_total(sample);

    set_likelihood(fit, search.best.score.log_likelihood);
    return STATUS_OK;
}

/* Labels the rows, and puts the classes in the order of their clusters. */
static Status classify(const Sample *sample, Arena *arena, LatentFit *fit, Task *task) {
    const size_t rows = sample->matrix.rows;
    const size_t classes = fit->classes;
    SCRATCH(scratch);
    int32_t *numbers = ARENA_ARRAY(scratch, int32_t, classes + 1);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, classes);
    double *spare = ARENA_ARRAY(scratch, double, classes);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, rows);
    fit->probabilities = matrix_create(arena, rows, classes);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    double total;
    const RowScores scores = {labels, fit->probabilities.values, NULL, &total};
    TRY(fit->family->score(fit->model.parameters, sample, scores, task));
    set_likelihood(fit, total);
    TRY(labels_normalise_weighted(labels, sample->weights, rows, classes, numbers, arena,
                                  &fit->clustering, &task->error));

    size_t last = fit->clustering.clusters;
    for (uint32_t class = 0; class < classes; class ++) {
        order[numbers[class + 1] > 0 ? (size_t)numbers[class + 1] - 1 : last++] = class;
    }
    for (size_t row = 0; row < rows; row++) {
        double *shares = matrix_row(&fit->probabilities, row);
        memcpy(spare, shares, classes * sizeof *spare);
        for (size_t class = 0; class < classes; class ++) {
            shares[class] = spare[order[class]];
        }
    }
    return fit->family->reorder(order, arena, fit, task);
}

static double relative_entropy(const LatentFit *fit, const Sample *sample) {
    double entropy = 0;
    for (size_t row = 0; row < sample->matrix.rows; row++) {
        const double *shares = matrix_row(&fit->probabilities, row);
        for (size_t class = 0; class < fit->classes; class ++) {
            const double share = shares[class];
            entropy -= share > 0 ? sample_weight(sample, row) * share * real_log(share) : 0;
        }
    }
    return 1 - entropy / (fit->rows * real_log((double)fit->classes));
}

Status latent_fit(const LatentOptions *options, const Sample *sample, uint64_t seed, Arena *arena,
                  LatentFit *fit, Task *task) {
    TRY(latent_maximise(options, sample, seed, arena, fit, task));
    TRY(classify(sample, arena, fit, task));
    fit->clustering.criterion = fit->bic;
    fit->clustering.degenerate = fit->degenerate;
    fit->entropy = fit->classes > 1 ? relative_entropy(fit, sample) : (double)NAN;
    return STATUS_OK;
}

Status latent_score_rows(const LatentFit *fit, const Sample *sample, double *log_likelihoods,
                         Task *task) {
    RowScores scores = {0};
    scores.log_likelihoods = log_likelihoods;
    return fit->family->score(fit->model.parameters, sample, scores, task);
}

Status latent_simulate(const LatentFit *fit, const Sample *like, uint64_t seed, Arena *arena,
                       Sample *drawn, Task *task) {
    const size_t rows = like->matrix.rows;
    SCRATCH(scratch);
    uint32_t *classes = ARENA_ARRAY(scratch, uint32_t, rows);
    *drawn = *like;
    drawn->matrix = matrix_create(arena, rows, like->matrix.columns);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    Random random = random_stream(seed, 0);
    for (size_t row = 0; row < rows; row++) {
        classes[row] = latent_draw(fit->weights, fit->classes, &random);
    }
    TRY(fit->family->draw(fit->model.parameters, classes, &random, &drawn->matrix, task));
    for (size_t cell = 0; like->has_missing && cell < rows * like->matrix.columns; cell++) {
        if (isnan(like->matrix.values[cell])) {
            drawn->matrix.values[cell] = (double)NAN;
        }
    }
    return STATUS_OK;
}

static Status fit_clustering(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                             Clustering *clustering, Task *task) {
    LatentFit fit;
    TRY(latent_fit(options, sample, seed, arena, &fit, task));
    *clustering = fit.clustering;
    return STATUS_OK;
}

static Status refit(const void *options, const Sample *sample, uint64_t seed, Arena *arena,
                    Clustering *clustering, Task *task) {
    LatentOptions light = *(const LatentOptions *)options;
    light.starts =
        size_min(light.starts, size_max(FEWEST_REFIT_STARTS, light.starts / REFIT_STARTS_DIVISOR));
    light.max_iterations = size_min(light.max_iterations, REFIT_ITERATIONS);
    light.tolerance = fmax(light.tolerance, REFIT_TOLERANCE);
    return fit_clustering(&light, sample, seed, arena, clustering, task);
}

Clusterer latent_clusterer(const LatentOptions *options) {
    return (Clusterer){
        .fit = fit_clustering,
        .refit = refit,
        .options = options,
        .shape = CLUSTER_MIXTURE,
        .uses_seed = true,
        .criterion_name = "bic",
    };
}

const LatentOptions *latent_options_of(const Clusterer *clusterer) {
    return clusterer->fit == fit_clustering ? clusterer->options : NULL;
}
