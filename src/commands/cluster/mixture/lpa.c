#include "base/text.h"
#include "gaussian.h"
#include "session/space.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    FEATURES_SHOWN = 30,
};

/* By the choices of variances=, and then of covariances=. */
static const GmmShape shapes[2][3] = {
    {GMM_TIED_DIAGONAL, GMM_TIED, GMM_TIED_VARIANCES},
    {GMM_DIAGONAL, GMM_TIED_COVARIANCES, GMM_FULL},
};

static const Legend profile_legend = {
    .caption = "Model-estimated means of the latent profiles",
    .note = "In standard deviations from the overall mean. Any bars are 95% confidence intervals.",
};

static const PlotKind plots[] = {
    {"profile", latent_draw_profiles, &profile_legend},
    {"scatter", gaussian_draw_scatter},
    {"silhouette", clustering_draw_silhouette, &clustering_silhouette_legend},
    {"radar", clustering_draw_radar},
    {0},
};

static Status make_clusterer(Call *call, const Space *space, Clusterer *clusterer) {
    return gaussian_clusterer(
        call, space, shapes[call_choice(call, "variances")][call_choice(call, "covariances")],
        clusterer);
}

/* A class's means or its variances, with their errors, and with the scaling undone. */
typedef struct Estimates {
    Matrix values;
    Matrix errors; /* may be empty */
} Estimates;

static double divisor_of(const Space *space, size_t column) {
    return space->on != NULL ? 1 : space->features->scaling.divisors[column];
}

static Estimates estimates_create(const Mixture *mixture, bool with_errors, Arena *arena) {
    return (Estimates){
        matrix_create(arena, mixture->components, mixture->columns),
        matrix_create(arena, with_errors ? mixture->components : 0, mixture->columns)};
}

static void restore_units(const Space *space, const Mixture *mixture, const LatentErrors *errors,
                          const Estimates *means, const Estimates *variances) {
    Mixture of_errors = *mixture;
    of_errors.covariances = errors->covariances;
    for (size_t class = 0; class < mixture->components; class ++) {
        for (size_t column = 0; column < mixture->columns; column++) {
            const size_t cell = class * mixture->columns + column;
            const double unit = divisor_of(space, column);
            const double offset = space->on != NULL ? 0 : space->features->scaling.offsets[column];
            means->values.values[cell] = offset + unit * mixture->means.values[cell];
            variances->values.values[cell] = unit * unit * mixture_variance(mixture, class, column);
            if (errors->found) {
                means->errors.values[cell] = unit * errors->profiles.values[cell];
                variances->errors.values[cell] =
                    unit * unit * mixture_variance(&of_errors, class, column);
            }
        }
    }
}

static Grid *tabulate(Call *call, const Space *space, const Estimates *estimates, const char *name,
                      const char *title) {
    const bool with_errors = estimates->errors.rows > 0;
    Grid *grid = report_grid(call->report, name, title);
    grid_column(grid, "feature", GRID_TEXT, 0);
    latent_grid_columns(call, grid, estimates->values.rows, with_errors, GRID_BRIEF, 0);
    grid_show_at_most(grid, FEATURES_SHOWN);
    for (size_t column = 0; column < estimates->values.columns; column++) {
        grid_text(grid, space_marked_title(space, column, call->arena));
        for (size_t class = 0; class < estimates->values.rows; class ++) {
            grid_number(grid, matrix_row(&estimates->values, class)[column]);
            if (with_errors) {
                grid_number(grid, matrix_row(&estimates->errors, class)[column]);
            }
        }
    }
    return grid;
}

static void tabulate_shared(Call *call, const Space *space, const Estimates *variances) {
    const bool with_errors = variances->errors.rows > 0;
    Grid *grid = report_grid(call->report, "shared_variances", "Variances within every cluster");
    grid_caption(grid, "Model-estimated variances, equal across the profiles", NULL);
    grid_column(grid, "feature", GRID_TEXT, 0);
    grid_column(grid, "variance", GRID_BRIEF, 0);
    if (with_errors) {
        grid_column(grid, "SE", GRID_BRIEF, 0);
    }
    grid_show_at_most(grid, FEATURES_SHOWN);
    for (size_t column = 0; column < variances->values.columns; column++) {
        grid_text(grid, space_marked_title(space, column, call->arena));
        grid_number(grid, variances->values.values[column]);
        if (with_errors) {
            grid_number(grid, variances->errors.values[column]);
        }
    }
}

static void tabulate_covariances(Call *call, const Space *space, const Mixture *mixture,
                                 const LatentErrors *errors) {
    const size_t columns = mixture->columns;
    Grid *grid = report_grid(call->report, "covariances", "Covariances within each cluster");
    grid_column(grid, "feature", GRID_TEXT, 0);
    grid_column(grid, "with", GRID_TEXT, 0);
    latent_grid_columns(call, grid, mixture->components, errors->found, GRID_BRIEF, 0);
    grid_hide(grid);
    for (size_t line = 0; line < columns; line++) {
        for (size_t column = line + 1; column < columns; column++) {
            const size_t cell = line * columns + column;
            const double unit = divisor_of(space, line) * divisor_of(space, column);
            grid_text(grid, space_marked_title(space, line, call->arena));
            grid_text(grid, space_marked_title(space, column, call->arena));
            for (size_t class = 0; class < mixture->components; class ++) {
                grid_number(grid, unit * matrix_row(&mixture->covariances, class)[cell]);
                if (errors->found) {
                    grid_number(grid, unit * matrix_row(&errors->covariances, class)[cell]);
                }
            }
        }
    }
}

static Status report_estimates(Call *call, const Space *space, const LatentFit *fit,
                               const LatentErrors *errors) {
    const Mixture *mixture = fit->model.parameters;
    const Estimates means = estimates_create(mixture, errors->found, call->arena);
    const Estimates variances = estimates_create(mixture, errors->found, call->arena);
    TRY(arena_check(call->arena, call->error));
    restore_units(space, mixture, errors, &means, &variances);

    grid_hide(clustering_report_centres(call, space, &mixture->means, "means", "Means",
                                        "Model-estimated means of the profiles"));
    report_matrix(call->report, "variances", &variances.values);
    if (errors->found) {
        report_matrix(call->report, "means_se", &means.errors);
        report_matrix(call->report, "variances_se", &variances.errors);
    }
    const char *note = errors->found ? "SE = standard error of the estimate to its left." : NULL;
    grid_caption(tabulate(call, space, &means, "estimates", "Means in each cluster"),
                 "Model-estimated means of the profiles", note);
    Grid *spreads = tabulate(call, space, &variances, "variances", "Variances within each cluster");
    grid_caption(spreads, "Model-estimated variances within the profiles", note);
    if (gmm_ties_variances(mixture->shape)) {
        grid_hide(spreads);
        tabulate_shared(call, space, &variances);
    }
    if (gmm_has_correlations(mixture->shape) && fit->parameters <= LATENT_MOST_ERRORS) {
        tabulate_covariances(call, space, mixture, errors);
    }
    return STATUS_OK;
}

/* In SDs of the whole mixture from its mean, whatever the features' scale. */
static void standardise(const Mixture *mixture, const LatentErrors *errors, size_t column,
                        const Estimates *scores) {
    double mean = 0;
    double variance = 0;
    for (size_t class = 0; class < mixture->components; class ++) {
        mean += mixture->weights[class] * matrix_row(&mixture->means, class)[column];
    }
    for (size_t class = 0; class < mixture->components; class ++) {
        const double deviation = matrix_row(&mixture->means, class)[column] - mean;
        variance += mixture->weights[class] *
                    (deviation * deviation + mixture_variance(mixture, class, column));
    }
    for (size_t class = 0; class < mixture->components; class ++) {
        const size_t cell = class * mixture->columns + column;
        scores->values.values[cell] = (mixture->means.values[cell] - mean) / sqrt(variance);
        if (errors->found) {
            scores->errors.values[cell] = errors->profiles.values[cell] / sqrt(variance);
        }
    }
}

static Status keep_profiles(Call *call, const Space *space, const Mixture *mixture,
                            const LatentErrors *errors) {
    LatentProfiles *profiles = ARENA_NEW(call->arena, LatentProfiles);
    const Estimates scores = estimates_create(mixture, errors->found, call->arena);
    TRY(arena_check(call->arena, call->error));
    for (size_t column = 0; column < mixture->columns; column++) {
        standardise(mixture, errors, column, &scores);
    }
    *profiles = (LatentProfiles){.title = "means of each cluster",
                                 .value_label = "SDs from the mean",
                                 .names = space->names,
                                 .values = scores.values,
                                 .errors = scores.errors};
    RESULT_KEEP(call->result, LatentProfiles, profiles);
    call->result->plots = plots;
    return STATUS_OK;
}

static const char *model_words(Call *call) {
    static const char *const variances[] = {"equal across profiles", "free in each profile"};
    static const char *const covariances[] = {"fixed at zero", "equal across profiles",
                                              "free in each profile"};
    return arena_format(
        call->arena, "A latent profile model of %s, with variances %s and covariances %s,",
        prose_count(call->arena, call_size(call, "k"), "profile"),
        variances[call_choice(call, "variances")], covariances[call_choice(call, "covariances")]);
}

static Status run(Call *call) {
    Space space;
    Clusterer clusterer;
    const LatentFit *fit;
    LatentErrors errors;
    TRY(call_space(call, &space));
    TRY(make_clusterer(call, &space, &clusterer));
    TRY(latent_call_fit(call, &space, clusterer, model_words(call), "profile", &fit));
    gaussian_report_collapse(call, fit, "profile", "variances=equal");

    TRY(latent_call_errors(call, &space, fit, &errors));
    TRY(report_estimates(call, &space, fit, &errors));
    TRY(keep_profiles(call, &space, fit->model.parameters, &errors));
    return latent_report_classes(call, &space, fit, &errors);
}

const Command command_lpa = {
    .name = "lpa",
    .menu = MENU_CLUSTER,
    .question = QUESTION_TYPES,
    .topic = {.heading = "Latent profile analysis", .method = "latent profile"},
    .summary = "Latent profiles: types behind scores",
    .help = "Latent profile analysis. Each row belongs to one of k unseen profiles, within which "
            "the features are normal. Gives each profile's share and means with standard errors, "
            "and each row's probabilities. With use missing=keep, every observed value counts. "
            "Compare values of k and models with sweep lpa.",
    .example = "lpa k=3 variances=varying",
    .quicker = "covariances=zero, or lower n_init=",
    .keys = LATENT_KEYS ", weights_se, names, means, means_se, variances, variances_se, collapsed, "
                        "identified",
    .options =
        (const Option[]){
            {"k", OPTION_INTEGER, "How many profiles to fit", "2", .least = 1,
             .most = LIMIT_CLUSTERS},
            {"variances", OPTION_CHOICE, "A feature's variance from profile to profile", "equal",
             .choices = CHOICES("equal", "varying")},
            {"covariances", OPTION_CHOICE, "Two features' covariance within the profiles", "zero",
             .choices = CHOICES("zero", "equal", "varying")},
            LATENT_OPTION_SE,
            LATENT_SEARCH_OPTIONS,
            GAUSSIAN_OPTION_RIDGE,
            OPTION_SEED,
            OPTION_ON,
            OPTION_COLORS,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_MISSING | TAKES_WEIGHTS,
    .run = run,
    .model = &mixture_model_type,
    .clusterer = make_clusterer,
};
