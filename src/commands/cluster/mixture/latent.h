/* What gmm, lpa and lca share: their search, their result and most of their report. */
#pragma once

#include "base/limits.h"
#include "commands/clustering.h"
#include "learn/cluster/latent.h"

/* clang-format off */
#define LATENT_SEARCH_OPTIONS                                                                      \
    {"n_init", OPTION_INTEGER, "How many starts to try; by default 20 to 1000, by the table's size",\
     .least = 1, .most = LIMIT_REPLICATES, .folded = true},                                        \
    {"max_iter", OPTION_INTEGER, "The most rounds of the EM algorithm", "10000", .least = 1,       \
     .most = 1000000, .folded = true},                                                             \
    {"tol", OPTION_NUMBER, "Stop when the log-likelihood per row gains less than this",            \
     "0.000000001", .folded = true}

#define LATENT_OPTION_SE                                                                           \
    {"se", OPTION_CHOICE, "Whether to find standard errors", "yes",                                \
     .choices = CHOICES("no", "yes"), .folded = true}
/* clang-format on */

#define LATENT_KEYS                                                                                \
    "log_likelihood, bic, sizes, aic, sabic, parameters, entropy, weights, "                       \
    "average_probabilities, replicated, iterations, converged"

/* The clusterer for the call's k and search options. `form` must live in the call's arena. */
MUST_CHECK Status latent_call_clusterer(Call *call, const Space *space,
                                        const struct LatentFamily *family, const void *form,
                                        size_t usual_starts, Clusterer *clusterer);

/* Fits the model, and begins the result and the report with it. `model` begins the write-up's
 * sentence, as "A Gaussian mixture of two components" does, and `noun` is one of its classes. */
MUST_CHECK Status latent_call_fit(Call *call, const Space *space, Clusterer clusterer,
                                  const char *model, const char *noun, const LatentFit **fit);

/* Leaves them unfound, and says why, if the call declines them or the fit has none. */
MUST_CHECK Status latent_call_errors(Call *call, const Space *space, const LatentFit *fit,
                                     LatentErrors *errors);

/* Ends the report with the tables of sizes and of average probabilities. */
MUST_CHECK Status latent_report_classes(Call *call, const Space *space, const LatentFit *fit,
                                        const LatentErrors *errors);

/* Adds a column for each class, and one for its standard errors if there are any. */
void latent_grid_columns(const Call *call, Grid *grid, size_t classes, bool with_errors,
                         GridFormat format, int decimals);

/* What the profile plot shows. A result keeps it beside its LatentFit. */
typedef struct LatentProfiles {
    const char *title;
    const char *value_label;
    bool are_probabilities;
    const char *const *names;
    const bool *breaks; /* or NULL: by name, that no line joins it to the one before */
    Matrix values;      /* classes by names */
    Matrix errors;      /* the same, or empty */

    /* Of latent classes. */
    const char *const *items;
    Matrix residuals;
} LatentProfiles;

Status latent_draw_profiles(const PlotRequest *request, Figure *figure);
