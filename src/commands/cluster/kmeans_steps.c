#include "kmeans_steps.h"

#include "base/text.h"
#include "commands/clustering.h"

static const char *describe_step(const KmeansStep *step, Arena *arena) {
    const size_t clusters = step->clustering.clusters;
    switch (step->stage) {
    case KMEANS_PLACED:
        return arena_format(arena, "place %s on %s rows", text_count(arena, clusters, "centroid"),
                            step->init == KMEANS_RANDOM ? "random" : "far-apart");
    case KMEANS_ASSIGNED:
        if (step->step == 2) {
            return "give each row to its nearest centroid";
        }
        return arena_format(arena, "assign again; %s changed cluster",
                            text_count(arena, step->changed_rows, "row"));
    case KMEANS_MOVED:
        return "move each centroid to its rows' mean";
    case KMEANS_FINISHED:
        break;
    }
    return step->converged ? "converged; the centroids have settled" : "stopped by max_iter";
}

static Status draw_step(const PlotRequest *request, Figure *figure) {
    const KmeansStep *step = RESULT_DETAIL(request->result, KmeansStep);
    PlotGroups groups = {.count = step->clustering.clusters, .title = request->result->name};
    groups.labels = step->stage != KMEANS_PLACED ? step->clustering.labels : NULL;
    ClusterMap map;
    TRY(clustering_draw_rows(request, &groups, figure, &map));

    const bool shows_moves = step->stage == KMEANS_MOVED && map.axes == 2;
    for (size_t cluster = 0; shows_moves && cluster < step->centroids.rows; cluster++) {
        const double *from = matrix_row(&step->previous_centroids, cluster);
        const double *to = matrix_row(&step->centroids, cluster);
        figure_add_segment(figure, &(PlotSegment){.x0 = cluster_map_place(&map, 0, from),
                                                  .y0 = cluster_map_place(&map, 1, from),
                                                  .x1 = cluster_map_place(&map, 0, to),
                                                  .y1 = cluster_map_place(&map, 1, to),
                                                  .ink = INK_TEXT,
                                                  .arrow = true});
    }
    cluster_map_mark(&map, &step->centroids, "centroid", figure);
    figure->stepped = true;
    figure->title =
        arena_format(figure->arena, "Step %zu: %s", step->step, describe_step(step, figure->arena));
    return STATUS_OK;
}

static const PlotKind step_plots[] = {{"scatter", draw_step}, {0}};

Status kmeans_steps_run(Call *call, const Space *space, const KmeansOptions *options) {
    static const char *const stages[] = {"placed", "assigned", "moved", "finished"};
    KmeansStep *step = ARENA_NEW(call->arena, KmeansStep);
    TRY(arena_check(call->arena, call->error));
    TRY(kmeans_step(options, &space->sample, call_seed(call), call_size(call, "step"), call->arena,
                    step, call->task));
    call_settle_number(call, "step", (double)step->step);

    Result *result;
    TRY(call_begin_result(call, space, &result));
    RESULT_KEEP(result, KmeansStep, step);
    result->plots = step_plots;

    Report *report = call->report;
    const Clustering *clustering = &step->clustering;
    report_count(report, "step", step->step);
    report_text(report, "stage", stages[step->stage]);
    report_number(report, "inertia", clustering->criterion);
    report_sizes(report, "sizes", clustering->sizes + 1, clustering->clusters);

    report_say(report, "Step %zu: %s.", step->step, describe_step(step, call->arena));
    if (step->stage != KMEANS_PLACED) {
        report_say(report,
                   "The inertia, the rows' summed squared distance from their centroids, "
                   "is now %s.",
                   number_brief(clustering->criterion).text);
    }
    clustering_report_centres(call, space, &step->centroids, "centroids", "Centroids",
                              "Centroids of the clusters");
    report_aside(report, "This shows one start at work. Go back to step=0 for the clustering.");
    return STATUS_OK;
}
