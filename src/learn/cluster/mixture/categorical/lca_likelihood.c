#include "lca_likelihood.h"

#include "lca_pass.h"

#include <string.h>

static Status read_patterns(const void *model, const Sample *sample, Arena *arena, void **patterns,
                            Task *task) {
    Answers *answers = ARENA_NEW(arena, Answers);
    *patterns = ARENA_NEW(arena, Patterns);
    TRY(arena_check(arena, &task->error));
    TRY(answers_read(&((const LatentClasses *)model)->codebook, sample, arena, answers, task));
    return patterns_find(answers, arena, *patterns, task);
}

/* Each slope is an expected count over its probability. */
static Status find_gradient(const void *model, const void *patterns, const double *at,
                            double *gradient, Task *task) {
    LatentClasses moved = *(const LatentClasses *)model;
    const size_t classes = moved.probabilities.rows;
    const size_t categories = moved.probabilities.columns;
    moved.weights = memcpy(gradient, at, classes * (1 + categories) * sizeof *at);
    moved.probabilities.values = gradient + classes;

    SCRATCH(scratch);
    LcaPass pass;
    double log_likelihood;
    TRY(lca_pass_create(patterns, classes, scratch, &pass, task));
    lca_pass_load(&pass, &moved);
    TRY(lca_pass_count(&pass, &log_likelihood, task));

    for (size_t class = 0; class < classes; class ++) {
        const double *counts = pass.counts + lca_column(&pass, class);
        gradient[class] = counts[0] / at[class];
        for (size_t category = 0; category < categories; category++) {
            const size_t cell = classes + class * categories + category;
            gradient[cell] = counts[(1 + category) * LCA_LANES] / at[cell];
        }
    }
    return STATUS_OK;
}

Status lca_describe(const LatentFit *fit, Arena *arena, Likelihood *likelihood, Task *task) {
    const LatentClasses *model = fit->model.parameters;
    const Codebook *codebook = &model->codebook;
    const size_t width = codebook->categories;
    TRY(likelihood_begin(fit, width, fit->classes * (1 + width), arena, likelihood, &task->error));
    memcpy(likelihood->estimates + fit->classes, model->probabilities.values,
           fit->classes * width * sizeof(double));
    likelihood->read = read_patterns;
    likelihood->gradient = find_gradient;

    for (size_t class = 0; class < fit->classes; class ++) {
        for (size_t item = 0; item < codebook->items; item++) {
            likelihood_free_distribution(
                likelihood, fit->classes + class * width + codebook->firsts[item],
                codebook_size(codebook, item), fit->weights[class] * fit->rows);
        }
    }
    return STATUS_OK;
}
