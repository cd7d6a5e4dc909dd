#include "gaussian.h"
#include "writeup/prose.h"

static const PlotKind plots[] = {{"scatter", gaussian_draw_scatter}, CLUSTERING_JUDGING_PLOTS, {0}};

static Status make_clusterer(Call *call, const Space *space, Clusterer *clusterer) {
    return gaussian_clusterer(call, space, (GmmShape)call_choice(call, "covariance"), clusterer);
}

static const char *model_words(Call *call) {
    static const char *const shapes[] = {
        [GMM_FULL] = "full covariance matrices",
        [GMM_TIED] = "one shared covariance matrix",
        [GMM_DIAGONAL] = "diagonal covariance matrices",
        [GMM_SPHERICAL] = "spherical covariance matrices",
    };
    return arena_format(call->arena, "A Gaussian mixture of %s with %s",
                        prose_count(call->arena, call_size(call, "k"), "component"),
                        shapes[call_choice(call, "covariance")]);
}

static Status run(Call *call) {
    Space space;
    Clusterer clusterer;
    const LatentFit *fit;
    TRY(call_space(call, &space));
    TRY(make_clusterer(call, &space, &clusterer));
    TRY(latent_call_fit(call, &space, clusterer, model_words(call), "component", &fit));
    call->result->plots = plots;

    const Mixture *mixture = fit->model.parameters;
    gaussian_report_collapse(call, fit, "component", "covariance=tied");
    clustering_report_centres(call, &space, &mixture->means, "means", "Means",
                              "Model-estimated means of the components");
    return latent_report_classes(call, &space, fit, &(LatentErrors){0});
}

const Command command_gmm = {
    .name = "gmm",
    .menu = MENU_CLUSTER,
    .question = QUESTION_TYPES,
    .topic = {.heading = "Gaussian mixture", .method = "Gaussian mixture"},
    .summary = "Overlapping ellipses, with probabilities",
    .help = "Fits a mixture of k normal distributions. Clusters may overlap and differ in size and "
            "shape, and each row gets a probability for each. Compare values of k by their BIC "
            "with sweep gmm. lpa fits such mixtures as latent profiles, with standard errors.",
    .example = "gmm k=3",
    .quicker = "lower n_init=, or pca, then on=pca",
    .keys = LATENT_KEYS ", means, names, collapsed",
    .options =
        (const Option[]){
            {"k", OPTION_INTEGER, "How many components to fit", "1", .least = 1,
             .most = LIMIT_CLUSTERS},
            {"covariance", OPTION_CHOICE, "Any ellipse, one for all, upright ones, or spheres",
             "full", .choices = CHOICES("full", "tied", "diag", "spherical")},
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
