#include "lca_model.h"

#include "base/macros.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef enum Variation {
    VARY_BESIDE,  /* a class leaves its place, to share another's rows instead */
    VARY_SMALL,   /* or to gather those like one row */
    VARY_BLURRED, /* all are shaken, which also frees the probabilities that have reached 0 */
    VARIATIONS,
} Variation;

typedef struct Workspace {
    const LcaModel *model;
    LcaPass pass;
} Workspace;

static const Codebook *codebook_of(const LcaModel *model) {
    return model->patterns->answers->codebook;
}

static Status prepare(const void *context, Arena *arena, void **made, Task *task) {
    const LcaModel *model = context;
    Workspace *workspace = ARENA_NEW(arena, Workspace);
    TRY(arena_check(arena, &task->error));
    workspace->model = model;
    *made = workspace;
    return lca_pass_create(model->patterns, model->classes, arena, &workspace->pass, task);
}

/* ---- Steps */

static double floored_square(double root) {
    return root * root + LCA_LEAST_PROBABILITY;
}

/* False if the parameters are too large to square. */
static bool load(const LcaPass *pass, const double *roots) {
    const Codebook *codebook = pass->patterns->answers->codebook;
    double total_weight = 0;
    double everything = 0;
    for (size_t class = 0; class < pass->classes; class ++) {
        total_weight += floored_square(roots[class * pass->lines]);
    }
    for (size_t class = 0; class < pass->classes; class ++, roots += pass->lines) {
        double *column = pass->probabilities + lca_column(pass, class);
        column[0] = floored_square(roots[0]) / total_weight;
        for (size_t item = 0; item < codebook->items; item++) {
            const size_t first = 1 + codebook->firsts[item];
            const size_t end = 1 + codebook->firsts[item + 1];
            double total = 0;
            for (size_t line = first; line < end; line++) {
                total += floored_square(roots[line]);
            }
            for (size_t line = first; line < end; line++) {
                column[line * LCA_LANES] = floored_square(roots[line]) / total;
            }
            everything += total;
        }
    }
    return isfinite(everything + total_weight);
}

/* An item's probabilities come from the rows that answered it. */
static void maximise(const LcaPass *pass, double *roots) {
    const Codebook *codebook = pass->patterns->answers->codebook;
    for (size_t class = 0; class < pass->classes; class ++, roots += pass->lines) {
        const double *counts = pass->counts + lca_column(pass, class);
        roots[0] = sqrt(counts[0] / pass->patterns->total_weight);
        for (size_t item = 0; item < codebook->items; item++) {
            const size_t first = 1 + codebook->firsts[item];
            const size_t end = 1 + codebook->firsts[item + 1];
            double total = DBL_MIN;
            for (size_t line = first; line < end; line++) {
                total += counts[line * LCA_LANES];
            }
            for (size_t line = first; line < end; line++) {
                roots[line] = sqrt(counts[line * LCA_LANES] / total);
            }
        }
    }
}

static Status step(void *context, const double *from, double *to, EmScore *score, Task *task) {
    const Workspace *workspace = context;
    *score = (EmScore){EM_INVALID, -(double)INFINITY};
    if (load(&workspace->pass, from)) {
        score->health = EM_SOUND;
        TRY(lca_pass_count(&workspace->pass, &score->log_likelihood, task));
        maximise(&workspace->pass, to);
    }
    return STATUS_OK;
}

/* ---- Starts */

/* Moves a class's roots `share` of the way to those of all the rows, and then shakes each by up to
 * `noise` times itself. */
static void shake(const LcaModel *model, double share, double noise, Random *random,
                  double *roots) {
    for (size_t line = 1; line <= codebook_of(model)->categories; line++) {
        roots[line] += share * (model->overall[line] - roots[line]);
        roots[line] *= 1 + noise * (2 * random_uniform(random) - 1);
    }
}

/* Makes a class like all the rows, but leaning to the answers of a random one. */
static void lean_to_row(const LcaModel *model, Random *random, double *roots) {
    const Answers *answers = model->patterns->answers;
    const Codebook *codebook = answers->codebook;
    const size_t row = random_below(random, answers->rows);
    const double lean = 0.1 + 0.4 * random_uniform(random);
    shake(model, 1, 0.05, random, roots);
    for (size_t item = 0; item < codebook->items; item++) {
        const size_t code = answers->codes[item * answers->rows + row];
        if (code < codebook_size(codebook, item)) {
            roots[1 + codebook->firsts[item] + code] += lean;
        }
    }
}

/* Classes that begin nearly alike part along the strongest associations, and those that begin on
 * rows find small groups. */
static Status start(void *context, size_t index, uint64_t seed, double *parameters,
                    UNUSED Task *task) {
    const Workspace *workspace = context;
    const LcaModel *model = workspace->model;
    const double noise = index % 4 == 0 ? 0.15 : 0.6;
    Random random = random_stream(seed, 0);
    for (size_t class = 0; class < model->classes; class ++) {
        double *roots = parameters + class * workspace->pass.lines;
        roots[0] = 1;
        if (index % 2 == 0) {
            shake(model, 1, noise, &random, roots);
        } else {
            lean_to_row(model, &random, roots);
        }
    }
    return STATUS_OK;
}

static Status vary(void *context, const double *origin, size_t index, uint64_t seed,
                   double *parameters, UNUSED Task *task) {
    const Workspace *workspace = context;
    const LcaModel *model = workspace->model;
    const size_t lines = workspace->pass.lines;
    const Variation variation = (Variation)(index % VARIATIONS);
    Random random = random_stream(seed, 0);
    const double blur = variation == VARY_BLURRED ? 0.05 + 0.4 * random_uniform(&random) : 0.05;
    memcpy(parameters, origin, model->classes * lines * sizeof *parameters);
    for (size_t class = 0; class < model->classes; class ++) {
        shake(model, blur, blur, &random, parameters + class * lines);
    }

    const size_t moved = random_below(&random, model->classes);
    const size_t other = (moved + 1 + random_below(&random, model->classes - 1)) % model->classes;
    double *roots = parameters + moved * lines;
    double *host = parameters + other * lines;
    if (variation == VARY_BESIDE) {
        host[0] *= M_SQRT1_2;
        memcpy(roots, host, lines * sizeof *roots);
        shake(model, 0, 0.3, &random, roots);
    } else if (variation == VARY_SMALL) {
        roots[0] = host[0] / 2;
        lean_to_row(model, &random, roots);
    }
    return STATUS_OK;
}

/* ---- The model */

EmModel lca_model_for_em(const LcaModel *model) {
    return (EmModel){
        .context = model,
        .rows = model->patterns->count,
        .weight = model->patterns->total_weight,
        .parameter_count = model->classes * (1 + codebook_of(model)->categories),
        .units = model->units,
        .prepare = prepare,
        .start = start,
        .vary = vary,
        .step = step,
    };
}

Status lca_model_create(const Patterns *patterns, size_t classes, Arena *arena, LcaModel *model,
                        Task *task) {
    const size_t lines = 1 + patterns->answers->codebook->categories;
    double *overall = ARENA_ARRAY(arena, double, lines);
    double *units = matrix_create(arena, classes, lines).values;
    TRY(arena_check(arena, &task->error));
    for (size_t index = 0; index < classes * lines; index++) {
        units[index] = 1;
    }
    *model = (LcaModel){patterns, classes, overall, units};

    SCRATCH(scratch);
    Workspace whole = {model};
    EmScore score;
    TRY(lca_pass_create(patterns, 1, scratch, &whole.pass, task));
    return step(&whole, units, overall, &score, task);
}

Status lca_model_read(const LcaModel *model, const double *parameters, const LatentClasses *classes,
                      Task *task) {
    SCRATCH(scratch);
    LcaPass pass;
    TRY(lca_pass_create(model->patterns, model->classes, scratch, &pass, task));
    load(&pass, parameters);
    for (size_t class = 0; class < model->classes; class ++) {
        const double *column = pass.probabilities + lca_column(&pass, class);
        classes->weights[class] = column[0];
        for (size_t line = 1; line < pass.lines; line++) {
            matrix_row(&classes->probabilities, class)[line - 1] = column[line * LCA_LANES];
        }
    }
    return STATUS_OK;
}
