#include "learn/cluster/gmm.h"

#include "base/limits.h"
#include "base/text.h"
#include "commands/clustering.h"
#include "plot/charts.h"
#include "writeup/prose.h"

/* The square root of chi-square's 95% point at two degrees of freedom. */
static const double ELLIPSE_RADIUS = 2.447746830680816;

/* With a larger tolerance, overlapping components are often still on the move. */
static const double LOOSE_TOLERANCE = 1e-5;

static const Mixture *mixture_of(const LatentFit *fit) {
    return fit->model.parameters;
}

static Status make_clusterer(Call *call, const Space *space, Clusterer *clusterer) {
    const GmmShape shape = (GmmShape)call_choice(call, "covariance");
    if (!call_has(call, "n_init")) {
        const size_t starts =
            gmm_usual_starts(shape, space->sample.matrix.rows, space->sample.matrix.columns);
        call_settle_number(call, "n_init", (double)starts);
    }
    const GmmForm form = {.shape = shape, .ridge = call_number(call, "reg_covar")};
    const LatentOptions options = {
        .family = &gmm_family,
        .form = ARENA_COPY(call->arena, GmmForm, &form, 1),
        .classes = call_size(call, "k"),
        .starts = call_size(call, "n_init"),
        .max_iterations = call_size(call, "max_iter"),
        .tolerance = call_number(call, "tol"),
    };
    TRY(clustering_require_distinct(call, space, options.classes));
    *clusterer = latent_clusterer(ARENA_COPY(call->arena, LatentOptions, &options, 1));
    return arena_check(call->arena, call->error);
}

static void add_ellipses(const Mixture *mixture, const ClusterMap *map, Figure *figure) {
    const double *across = matrix_row(&map->weights, 0);
    const double *up = matrix_row(&map->weights, 1);
    for (size_t component = 0; component < mixture->components; component++) {
        const double *mean = matrix_row(&mixture->means, component);
        const double covariance[3] = {
            mixture_covariance_along(mixture, component, across, across),
            mixture_covariance_along(mixture, component, across, up),
            mixture_covariance_along(mixture, component, up, up),
        };
        chart_ellipse(figure, cluster_map_place(map, 0, mean), cluster_map_place(map, 1, mean),
                      covariance, ELLIPSE_RADIUS, component + 1);
    }
    figure_add_note(figure, "each ellipse holds 95% of its component");
}

static Status draw_scatter(const PlotRequest *request, Figure *figure) {
    const LatentFit *fit = RESULT_DETAIL(request->result, LatentFit);
    const PlotGroups groups = scatter_clusters(request->state, request->result, figure->arena);
    ClusterMap map;
    TRY(clustering_draw_rows(request, &groups, figure, &map));
    if (map.axes == 2) {
        add_ellipses(mixture_of(fit), &map, figure);
    }
    cluster_map_mark(&map, &mixture_of(fit)->means, "mean", figure);
    if (fit->clustering.degenerate) {
        figure_add_note(figure, "this fit collapsed");
    }
    return STATUS_OK;
}

static const PlotKind plots[] = {{"scatter", draw_scatter}, CLUSTERING_JUDGING_PLOTS, {0}};

static void warn_of_faults(Call *call, const LatentFit *fit) {
    const char **collapsed = NULL;
    size_t count = 0;
    for (size_t component = 0; component < fit->classes; component++) {
        if (mixture_of(fit)->collapsed[component]) {
            ARENA_APPEND(call->arena, collapsed, count,
                         arena_format(call->arena, "%zu", component + 1));
        }
    }
    if (count > 0) {
        report_warn(call->report,
                    "This fit collapsed: component%s %s ha%s almost no variance in some direction, "
                    "as happens "
                    "when rows share an answer or are too few, or a column repeats others. Its "
                    "likelihood and BIC "
                    "mean nothing. Try a lower k, covariance=tied, or other columns.",
                    count > 1 ? "s" : "", text_list(call->arena, collapsed, count, "and", 8),
                    count > 1 ? "ve" : "s");
        report_prose(call->report, PROSE_RESULTS,
                     "The fit was degenerate, with a variance near zero.");
    }

    const size_t unused = fit->classes - fit->clustering.clusters;
    if (unused > 0) {
        report_warn(call->report, "%s of the %zu is no row's likeliest. Try a lower k.",
                    unused > 1 ? arena_format(call->arena, "Each of the last %zu", unused)
                               : "The last component",
                    fit->classes);
    }
}

static void report_search(Call *call, const LatentOptions *options, const LatentFit *fit) {
    Report *report = call->report;
    report_count(report, "replicated", fit->replicated);
    report_count(report, "iterations", fit->iterations);
    report_value(report, value_truth("converged", fit->converged));
    if (!fit->converged) {
        report_warn(report, "The likelihood was still rising after %s. Raise max_iter.",
                    text_count(call->arena, fit->iterations, "iteration"));
    }
    if (fit->classes == 1 || fit->clustering.degenerate) {
        return;
    }

    if (fit->converged && options->tolerance > LOOSE_TOLERANCE) {
        report_warn(report,
                    "tol=%s can stop a fit well short of its maximum. Leave out tol, max_iter and "
                    "n_init to finish it.",
                    call_text(call, "tol"));
    }
    if (options->starts == 1) {
        return;
    }
    report_prose(report, PROSE_RESULTS, "This solution was reached by %zu of the starts.",
                 fit->replicated);
    if (2 * fit->degenerate_starts > options->starts) {
        report_aside(
            report,
            "%zu of %zu starts collapsed and were set aside, as happens when many rows share "
            "a value or the rows are too few. What is left may miss plain groups. Try "
            "covariance=tied, or a lower k.",
            fit->degenerate_starts, options->starts);
    }
    if (fit->replicated > 1) {
        report_say(report, "%zu of %zu starts reached this fit.", fit->replicated, options->starts);
    } else {
        report_warn(report,
                    "Only 1 of %zu starts reached this fit, so another seed may find a better one. "
                    "That is usual when k is more than the data support. Lower k, or raise n_init.",
                    options->starts);
    }
}

/* How sure each cluster's own rows are of it, on average. */
static double *mean_probabilities(const LatentFit *fit, Arena *arena) {
    const Clustering *clustering = &fit->clustering;
    double *means = ARENA_ARRAY(arena, double, clustering->clusters);
    for (size_t row = 0; means != NULL && row < fit->probabilities.rows; row++) {
        const size_t cluster = (size_t)clustering->labels[row] - 1;
        means[cluster] +=
            matrix_row(&fit->probabilities, row)[cluster] / (double)clustering->sizes[cluster + 1];
    }
    return means;
}

static Status report_fit(Call *call, const Space *space, const LatentOptions *options,
                         const LatentFit *fit) {
    Report *report = call->report;
    report_number(report, "log_likelihood", fit->log_likelihood);
    report_number(report, "bic", fit->bic);
    report_number(report, "aic", fit->aic);
    report_count(report, "parameters", fit->parameters);
    report_number(report, "entropy", fit->entropy);
    report_numbers(report, "weights", fit->weights, fit->classes);
    report_value(report, value_truth("collapsed", fit->clustering.degenerate));

    report_say(report, "BIC %s (lower is better), from a log-likelihood of %s and %s.",
               number_fixed(fit->bic, 2).text, number_fixed(fit->log_likelihood, 2).text,
               text_count(call->arena, fit->parameters, "parameter"));
    report_prose(
        report, PROSE_RESULTS,
        "Its log-likelihood was %s with %s, giving a Bayesian information criterion (BIC) of %s.",
        number_fixed(fit->log_likelihood, 2).text,
        prose_count(call->arena, fit->parameters, "parameter"), number_fixed(fit->bic, 2).text);
    if (!isnan(fit->entropy)) {
        const NumberText entropy = number_bounded(fit->entropy, 2);
        report_say(report, "Entropy %s, where 1 means that every row's cluster is certain.",
                   entropy.text);
        report_prose(report, PROSE_RESULTS, "Relative entropy was %s.", entropy.text);
    }
    report_search(call, options, fit);
    warn_of_faults(call, fit);

    const SizeColumn columns[] = {
        {"weight", GRID_BOUNDED, 3, fit->weights},
        {"mean probability", GRID_BOUNDED, 3, mean_probabilities(fit, call->arena)},
    };
    TRY(arena_check(call->arena, call->error));
    clustering_report_centres(call, space, &mixture_of(fit)->means, "means", "Means",
                              "Model-estimated means of the components");
    clustering_report_sizes(call, &fit->clustering, columns, 2);
    return STATUS_OK;
}

static void write_up(Call *call, const Space *space, const LatentOptions *options) {
    static const char *const shapes[] = {
        [GMM_FULL] = "full covariance matrices",
        [GMM_TIED] = "one shared covariance matrix",
        [GMM_DIAGONAL] = "diagonal covariance matrices",
        [GMM_SPHERICAL] = "spherical covariance matrices",
    };
    report_prose(
        call->report, PROSE_ANALYSIS,
        "A Gaussian mixture of %s with %s was fitted to %s by the EM algorithm (Dempster et al., "
        "1977), from %s with seed %s. Each row was assigned to its likeliest component.",
        prose_count(call->arena, options->classes, "component"),
        shapes[((const GmmForm *)options->form)->shape], prose_space(call->arena, space),
        options->starts > 1
            ? arena_format(call->arena,
                           "%zu k-means and random starts, of which the best were run to the end,",
                           options->starts)
            : "one k-means solution",
        call_text(call, "seed"));
    report_cite(call->report,
                "Dempster, A. P., Laird, N. M., & Rubin, D. B. (1977). Maximum likelihood from "
                "incomplete data via the EM algorithm. *Journal of the Royal Statistical Society: "
                "Series B (Methodological), 39*(1), 1-22.");
}

static Status run(Call *call) {
    Space space;
    Clusterer clusterer;
    TRY(call_space(call, &space));
    TRY(make_clusterer(call, &space, &clusterer));

    LatentFit *fit = ARENA_NEW(call->arena, LatentFit);
    TRY(arena_check(call->arena, call->error));
    TRY(latent_fit(clusterer.options, &space.sample, call_seed(call), call->arena, fit,
                   call->task));

    Result *result;
    write_up(call, &space, clusterer.options);
    TRY(clustering_keep(call, &space, fit->clustering, clusterer, &result));
    RESULT_KEEP(result, LatentFit, fit);
    result->plots = plots;
    result->model = fit->model;

    const Matrix *probabilities = &fit->probabilities;
    for (size_t component = 0; component < probabilities->columns; component++) {
        result_add_column(result, arena_format(call->arena, "p%zu", component + 1),
                          probabilities->values + component, probabilities->columns);
    }
    TRY(report_fit(call, &space, clusterer.options, fit));
    report_aside(call->report, "Each row's probabilities are the columns %s.p1 and so on.",
                 result->name);
    return STATUS_OK;
}

const Command command_gmm = {
    .name = "gmm",
    .menu = MENU_CLUSTER,
    .topic = {.heading = "Gaussian mixture", .method = "Gaussian mixture"},
    .summary = "Overlapping ellipses, with probabilities",
    .help = "Fits a mixture of k normal distributions, also known as latent profile analysis. "
            "Clusters may overlap and differ in size and shape, and each row gets a probability "
            "for each. Compare values of k by their BIC with sweep gmm.",
    .example = "gmm k=3",
    .keys = "log_likelihood, bic, sizes, aic, parameters, entropy, weights, means, names, "
            "collapsed, replicated, iterations, converged",
    .options =
        (const Option[]){
            {"k", OPTION_INTEGER, "How many components to fit", "1", .least = 1,
             .most = LIMIT_CLUSTERS},
            {"covariance", OPTION_CHOICE, "Any ellipse, one for all, upright ones, or spheres",
             "full", .choices = gmm_shape_names},
            {"n_init", OPTION_INTEGER,
             "How many starts to try; by default 20 to 1000, by the table's size", .least = 1,
             .most = LIMIT_REPLICATES},
            {"max_iter", OPTION_INTEGER, "The most rounds of the EM algorithm", "10000", .least = 1,
             .most = 1000000},
            {"tol", OPTION_NUMBER, "Stop when the log-likelihood per row gains less than this",
             "0.000000001"},
            {"reg_covar", OPTION_NUMBER, "Added to every variance, to keep it above zero",
             "0.000001", .most = 1000000},
            OPTION_SEED,
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .run = run,
    .model = &mixture_model_type,
    .clusterer = make_clusterer,
};
