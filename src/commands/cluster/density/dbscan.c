#include "learn/cluster/dbscan.h"

#include "../distances.h"
#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "commands/graphs.h"
#include "writeup/prose.h"

typedef struct DbscanDetail {
    const DbscanOptions *options;
    double knee; /* as reported; 0 if eps was given */
} DbscanDetail;

static Status read_options(Call *call, const Space *space, DbscanOptions **options) {
    *options = ARENA_NEW(call->arena, DbscanOptions);
    TRY(arena_check(call->arena, call->error));
    (*options)->eps = call_has(call, "eps") ? call_number(call, "eps") : 0;
    (*options)->min_samples = call_size(call, "min_samples");
    (*options)->exact = graphs_want_exact(call);
    return call_metric(call, space, &(*options)->metric);
}

static Status make_clusterer(Call *call, const Space *space, Clusterer *clusterer) {
    DbscanOptions *options;
    TRY(read_options(call, space, &options));
    *clusterer = dbscan_clusterer(options);
    return STATUS_OK;
}

static Status measure_curve(const Result *result, Arena *arena, void *curve, Task *task) {
    const DbscanDetail *model = RESULT_DETAIL(result, DbscanDetail);
    return dbscan_k_distances(&result->space.sample.matrix, model->options, arena, curve, task);
}

static void mark_knee(const KDistances *curve, double knee, Figure *figure) {
    size_t within = 0;
    while (within < curve->count && curve->distances[within] <= knee * (1 + DBSCAN_TOLERANCE)) {
        within++;
    }
    figure_add_marker(figure, &(PlotMarker){.x = 100 * (double)within / (double)curve->count,
                                            .y = knee,
                                            .label = "knee"});
}

static Status draw_k_distances(const PlotRequest *request, Figure *figure) {
    const DbscanDetail *model = RESULT_DETAIL(request->result, DbscanDetail);
    const DbscanOptions *options = model->options;
    KDistances curve;
    TRY(result_remember(request->result, measure_curve, &curve, sizeof curve, request->task));
    double *shares = ARENA_ARRAY(figure->arena, double, curve.count);
    TRY(arena_check(figure->arena, &request->task->error));
    for (size_t index = 0; index < curve.count; index++) {
        shares[index] = 100 * ((double)index + 1) / (double)curve.count;
    }

    figure->title =
        arena_format(figure->arena, "Distance to reach %s",
                     text_count(figure->arena, size_max(options->min_samples, 2), "row"));
    figure->x = (PlotAxis){.label = "% of rows, densest first", .low = 0, .high = 100};
    figure->y = (PlotAxis){.label = "k-distance", .from_zero = true};
    figure_add_line(figure, &(PlotLine){.count = curve.count,
                                        .x = {.values = shares},
                                        .y = {.values = curve.distances}});

    const double knee = model->knee > 0 ? model->knee : dbscan_knee(&curve);
    const char *label = arena_format(figure->arena, "eps %s", number_exact(options->eps).text);
    figure_add_rule(figure, &(PlotRule){.at = options->eps, .label = label});
    mark_knee(&curve, knee, figure);
    figure_add_note(figure,
                    arena_format(figure->arena, "the knee is at %s; rows under the line %s",
                                 number_exact(knee).text,
                                 options->min_samples > 1 ? "are core rows" : "have a neighbour"));
    return STATUS_OK;
}

static Status draw_radius(const PlotRequest *request, Figure *figure) {
    Figure scatter = {.arena = figure->arena};
    Figure curve = {.arena = figure->arena};
    TRY(clustering_draw_scatter(request, &scatter));
    TRY(draw_k_distances(request, &curve));

    figure->title = scatter.title;
    figure->panel_columns = 2;
    scatter.title = NULL;
    curve.title = NULL;
    figure_add_panel(figure, &scatter);
    figure_add_panel(figure, &curve);
    return STATUS_OK;
}

static const Legend radius_legend = {
    .caption = "The rows by cluster, and their k-distances",
    .note = "Colour can make any cloud look divided, so a plot is no test of groups. The radius is "
            "usually set at the knee of the curve.",
};

static const Legend kdistance_legend = {
    .note = "The radius is usually set at the knee of this curve.",
    .height = 3,
};

static const PlotKind plots[] = {
    {"radius", draw_radius, &radius_legend},
    {"scatter", clustering_draw_scatter},
    {"kdistance", draw_k_distances, &kdistance_legend},
    CLUSTERING_JUDGING_PLOTS,
    {0},
};

static void write_up(Call *call, const Space *space, const DbscanOptions *options, double knee) {
    report_prose(call->report, PROSE_ANALYSIS,
                 "The rows were clustered by DBSCAN (Ester et al., 1996) on %s. A core row had at "
                 "least %s, itself included, within a radius of %s.",
                 prose_distances(call->arena, space, options->metric),
                 prose_count(call->arena, options->min_samples, "row"),
                 number_exact(options->eps).text);
    if (knee > 0) {
        report_prose(
            call->report, PROSE_ANALYSIS,
            "That radius was chosen automatically, %s the knee of the sorted k-distances%s.",
            options->eps == knee ? "at" : "by widening",
            options->eps == knee ? ""
                                 : arena_format(call->arena, " (%s)", number_exact(knee).text));
    }
    report_cite(call->report,
                "Ester, M., Kriegel, H.-P., Sander, J., & Xu, X. (1996). A density-based algorithm "
                "for discovering clusters in large spatial databases with noise. In *Proceedings "
                "of the 2nd International Conference on Knowledge Discovery and Data Mining* (pp. "
                "226-231). AAAI Press.");
}

static const char *origin_of_eps(const Dbscan *fit, Arena *arena) {
    if (fit->knee == 0) {
        return "";
    }
    return fit->eps == fit->knee
               ? ", the knee of the k-distances"
               : arena_format(arena, ", widened from the knee of the k-distances at %s",
                              number_exact(fit->knee).text);
}

static void report_fit(Call *call, const Space *space, const Dbscan *fit) {
    Report *report = call->report;
    const Clustering *clustering = &fit->clustering;
    const size_t borders = space->sample.matrix.rows - clustering->sizes[0] - fit->cores;
    report_number(report, "eps", fit->eps);
    report_count(report, "core", fit->cores);

    report_say(report, "At eps=%s%s: %s and %s.", number_exact(fit->eps).text,
               origin_of_eps(fit, call->arena), text_count(call->arena, fit->cores, "core row"),
               text_count(call->arena, borders, "border row"));
    if (clustering->clusters == 0) {
        report_warn(report,
                    "Every row is noise, since none has min_samples=%s rows within eps. Raise eps "
                    "or lower min_samples; 'plot kdistance' shows how far apart the rows are.",
                    call_text(call, "min_samples"));
    } else if (clustering->clusters == 1) {
        report_aside(report, "All the dense rows are connected. A smaller eps may part them; see "
                             "'plot kdistance', or try hdbscan.");
    }
    distances_warn_of_repeats(call, space, clustering, fit->distinct);
    clustering_report_sizes(call, clustering, NULL, 0);
}

/* A new row joins the cluster of its nearest core row, if that is within eps. */
static Status keep_core_rows(Call *call, const Dbscan *fit, Result *result) {
    SCRATCH(scratch);
    double *radii = ARENA_ARRAY(scratch, double, fit->clustering.clusters);
    TRY(arena_check(scratch, call->error));
    for (size_t cluster = 0; cluster < fit->clustering.clusters; cluster++) {
        radii[cluster] = fit->eps * (1 + DBSCAN_TOLERANCE);
    }
    return distances_keep_model(result, fit->is_core, radii, call->error);
}

static Status run(Call *call) {
    Space space;
    DbscanOptions *options;
    Dbscan fit;
    TRY(call_space(call, &space));
    TRY(read_options(call, &space, &options));
    TRY(dbscan_fit(&space.sample.matrix, options, call->arena, &fit, call->task));

    const DbscanDetail *model =
        ARENA_COPY(call->arena, DbscanDetail, (&(DbscanDetail){options, fit.knee}), 1);
    TRY(arena_check(call->arena, call->error));
    options->eps = fit.eps;
    call_settle_number(call, "eps", fit.eps);

    Result *result;
    write_up(call, &space, options, fit.knee);
    TRY(clustering_keep(call, &space, fit.clustering, dbscan_clusterer(options), &result));
    RESULT_KEEP(result, DbscanDetail, model);
    result->plots = plots;
    TRY(keep_core_rows(call, &fit, result));
    report_fit(call, &space, &fit);
    graphs_write_up_search(call->report, fit.approximate);
    return STATUS_OK;
}

const Command command_dbscan = {
    .name = "dbscan",
    .menu = MENU_CLUSTER,
    .question = QUESTION_SHAPES,
    .topic = {.heading = "DBSCAN", .method = "DBSCAN"},
    .summary = "Dense regions of any shape, and noise",
    .help = "A row with min_samples rows within eps, itself included, is a core row. Core rows "
            "within eps of each other form a cluster, rows within eps of one join it, and the rest "
            "are noise. Without eps it takes the knee of 'plot kdistance', widened to close the "
            "cracks that chance leaves in thin clusters. A distance that exceeds "
            "eps by less than one part in a billion counts as within it.",
    .example = "dbscan eps=0.8",
    .quicker = "pca, then on=pca",
    .keys = "clusters, noise, sizes, eps, core, approximate_neighbors",
    .options =
        (const Option[]){
            {"eps", OPTION_NUMBER,
             "How near a neighbour must be; by default the knee, or a little more",
             .above_least = true},
            {"min_samples", OPTION_INTEGER, "Rows within eps that make a core row, itself included",
             "5", .least = 1, .most = LIMIT_ROWS},
            OPTION_METRIC,
            OPTION_EXACT,
            OPTION_ON,
            OPTION_COLORS,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_METRIC,
    .run = run,
    .model = &nearest_neighbour_model_type,
    .clusterer = make_clusterer,
};
