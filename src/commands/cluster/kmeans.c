#include "learn/cluster/kmeans.h"

#include "base/limits.h"
#include "base/text.h"
#include "commands/clustering.h"
#include "kmeans_steps.h"
#include "writeup/prose.h"

static Status read_options(Call *call, const Space *space, Clusterer *clusterer) {
    if (!call_has(call, "n_init")) {
        const size_t starts =
            kmeans_usual_starts(space->sample.matrix.rows, space->sample.matrix.columns);
        call_settle_number(call, "n_init", (double)starts);
    }
    const KmeansOptions options = {
        .clusters = call_size(call, "k"),
        .starts = call_size(call, "n_init"),
        .max_iterations = call_size(call, "max_iter"),
        .tolerance = call_number(call, "tol"),
        .init = (KmeansInit)call_choice(call, "init"),
    };
    TRY(clustering_require_distinct(call, space, options.clusters));
    *clusterer = kmeans_clusterer(ARENA_COPY(call->arena, KmeansOptions, &options, 1));
    return arena_check(call->arena, call->error);
}

static Status make_clusterer(Call *call, const Space *space, Clusterer *clusterer) {
    if (call_size(call, "step") > 0) {
        return FAIL(call->error, "step= only shows k-means at work. Leave it out here, or limit "
                                 "the rounds with max_iter=.");
    }
    return read_options(call, space, clusterer);
}

static Status draw_scatter(const PlotRequest *request, Figure *figure) {
    const Kmeans *fit = RESULT_DETAIL(request->result, Kmeans);
    const PlotGroups groups = scatter_clusters(request->state, request->result, figure->arena);
    ClusterMap map;
    TRY(clustering_draw_rows(request, &groups, figure, &map));
    cluster_map_mark(&map, &fit->centroids, "centroid", figure);
    return STATUS_OK;
}

static const PlotKind plots[] = {{"scatter", draw_scatter}, CLUSTERING_JUDGING_PLOTS, {0}};

static void write_up(Call *call, const Space *space, const KmeansOptions *options) {
    const bool at_random = options->init == KMEANS_RANDOM;
    report_prose(
        call->report, PROSE_ANALYSIS,
        "The rows were divided into %s by k-means (Lloyd, 1982)%s%s. The best of %s%s was kept, "
        "with seed %s.",
        prose_count(call->arena, options->clusters, "cluster"),
        space->on != NULL ? " applied to " : "",
        space->on != NULL ? prose_space(call->arena, space) : "",
        prose_count(call->arena, options->starts, at_random ? "random start" : "k-means++ start"),
        at_random ? "" : " (Arthur & Vassilvitskii, 2007)", call_text(call, "seed"));
    report_cite(call->report, "Lloyd, S. P. (1982). Least squares quantization in PCM. *IEEE "
                              "Transactions on Information Theory, 28*(2), 129-137.");
    if (space->sample.has_missing) {
        report_prose(call->report, PROSE_ANALYSIS,
                     "Distances and centroids used only the values that were present, which "
                     "minimises the criterion of k-POD (Chi et al., 2016).");
        report_cite(call->report,
                    "Chi, J. T., Chi, E. C., & Baraniuk, R. G. (2016). k-POD: A method "
                    "for k-means clustering of missing data. *The American "
                    "Statistician, 70*(1), 91-99.");
    }
    if (at_random) {
        return;
    }
    report_cite(call->report,
                "Arthur, D., & Vassilvitskii, S. (2007). k-means++: The advantages of careful "
                "seeding. In *Proceedings of the Eighteenth Annual ACM-SIAM Symposium on Discrete "
                "Algorithms* (pp. 1027-1035). Society for Industrial and Applied Mathematics.");
}

static void report_fit(Call *call, const Space *space, const KmeansOptions *options,
                       const Kmeans *fit) {
    Report *report = call->report;
    const double inertia = fit->clustering.criterion;
    const double explained = fit->total > 0 ? 1 - inertia / fit->total : 0;
    report_number(report, "inertia", inertia);
    report_number(report, "explained", explained);
    report_count(report, "iterations", fit->iterations);
    report_value(report, value_truth("converged", fit->converged));

    report_say(report, "Inertia %s: the clusters account for %.1f%% of the variance.",
               number_brief(inertia).text, 100 * explained);
    report_prose(report, PROSE_RESULTS, "The clusters accounted for %.1f%% of the variance%s.",
                 100 * explained, fit->converged ? "" : ", but the fit had not converged");
    if (fit->refined) {
        report_prose(report, PROSE_ANALYSIS,
                     "The best starts were refined by moving single rows between clusters and by "
                     "perturbing the centroids.");
    }
    if (fit->relocations > 0) {
        report_aside(report, "The starts disagreed, and %s lowered the best one's inertia further.",
                     text_count(call->arena, fit->relocations, "relocated centroid"));
        report_prose(report, PROSE_ANALYSIS,
                     "The best start was then improved by moving a centroid from the two most "
                     "alike clusters to a loose one, and iterating again, for as long as this "
                     "lowered the within-cluster sum of squares.");
    } else if (options->starts > 1) {
        report_aside(report, "%zu of %zu starts came within 0.01%% of this inertia.",
                     fit->agreeing_starts, options->starts);
    }
    if (!fit->converged) {
        report_warn(report, "The centroids were still moving after %s. Raise max_iter.",
                    text_count(call->arena, fit->iterations, "iteration"));
    }
    clustering_report_centres(call, space, &fit->centroids, "centroids", "Centroids",
                              "Centroids of the clusters");
    clustering_report_sizes(call, &fit->clustering,
                            &(SizeColumn){"inertia", GRID_BRIEF, 0, fit->within}, 1);
}

static Status run(Call *call) {
    Space space;
    Clusterer clusterer;
    TRY(call_space(call, &space));
    TRY(read_options(call, &space, &clusterer));
    const KmeansOptions *options = clusterer.options;
    if (call_size(call, "step") > 0) {
        return kmeans_steps_run(call, &space, options);
    }

    Kmeans *fit = ARENA_NEW(call->arena, Kmeans);
    TRY(arena_check(call->arena, call->error));
    TRY(kmeans_fit_sample(options, &space.sample, call_seed(call), call->arena, fit, call->task));

    Result *result;
    write_up(call, &space, options);
    TRY(clustering_keep(call, &space, fit->clustering, clusterer, &result));
    RESULT_KEEP(result, Kmeans, fit);
    result->plots = plots;
    result->model = kmeans_model(&fit->assigners);
    report_fit(call, &space, options, fit);
    return STATUS_OK;
}

const Command command_kmeans = {
    .name = "kmeans",
    .menu = MENU_CLUSTER,
    .question = QUESTION_PARTITION,
    .topic = {.heading = "k-means clustering", .method = "k-means"},
    .summary = "Round clusters around k centroids",
    .help = "Divides the rows into k clusters so that each row is as near as can be to its "
            "cluster's mean, the centroid. It gives k clusters whether or not the data have any, "
            "so follow it with silhouette or verdict. To watch it work, raise step= from 1.",
    .example = "kmeans k=3",
    .quicker = "lower n_init= or k=",
    .keys = "inertia, sizes, centroids, names, explained, iterations, converged",
    .options =
        (const Option[]){
            {"k", OPTION_INTEGER, "How many clusters to look for", "8", .least = 1,
             .most = LIMIT_CLUSTERS},
            {"step", OPTION_INTEGER, "Pause after this many steps of one start; 0 runs to the end",
             "0", .most = 1000000},
            {"init", OPTION_CHOICE, "Start from far-apart rows, or from any", "k-means++",
             .choices = CHOICES("k-means++", "random"), .folded = true},
            {"n_init", OPTION_INTEGER,
             "How many starts to try; by default 10 to 1000, by the table's size", .least = 1,
             .most = LIMIT_REPLICATES, .folded = true},
            {"max_iter", OPTION_INTEGER, "The most rounds of assigning and moving", "300",
             .least = 1, .most = 1000000, .folded = true},
            {"tol", OPTION_NUMBER, "Stop when the centroids move less than this", "0.0001",
             .folded = true},
            OPTION_SEED,
            OPTION_ON,
            OPTION_COLORS,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_MISSING | TAKES_WEIGHTS,
    .run = run,
    .model = &kmeans_model_type,
    .clusterer = make_clusterer,
};
