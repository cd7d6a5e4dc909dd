#include "bands.h"

#include "commands/clustering.h"
#include "writeup/prose.h"

static Status make_clusterer(Call *call, const Space *space, Clusterer *clusterer) {
    (void)space;
    size_t *count = ARENA_NEW(call->arena, size_t);
    TRY(arena_check(call->arena, call->error));
    *count = call_size(call, "k");
    *clusterer = bands_clusterer(count);
    return STATUS_OK;
}

static const Legend silhouette_legend = {
    .caption = "How well the rows fit their bands",
    .note = "Rows at a cut fit worst.",
    .usual = true,
};

static const PlotKind plots[] = {
    {"scatter", clustering_draw_scatter},
    {"silhouette", clustering_draw_silhouette, &silhouette_legend},
    {0},
};

static void report_bands(Report *report, const Clustering *clustering) {
    Grid *grid = report_grid(report, "bands", NULL);
    grid_caption(grid, "Rows in each band", "The bands are equally wide.");
    grid_column(grid, "rows", GRID_COUNT, 0);
    for (size_t label = 1; label <= clustering->clusters; label++) {
        grid_number(grid, (double)clustering->sizes[label]);
    }
}

static Status run(Call *call) {
    Space space;
    Clusterer clusterer;
    Clustering clustering;
    TRY(call_space(call, &space));
    TRY(make_clusterer(call, &space, &clusterer));
    TRY(clusterer.fit(clusterer.options, &space.sample, 0, call->arena, &clustering, call->task));

    Result *result;
    TRY(clustering_keep(call, &space, clustering, clusterer, &result));
    clustering_report_sizes(call, &clustering, NULL, 0);
    report_bands(call->report, &clustering);
    report_prose(call->report, PROSE_ANALYSIS, "The first feature was cut into %s of equal width.",
                 prose_count(call->arena, call_size(call, "k"), "band"));
    result->plots = plots;
    return bands_model(&space.sample.matrix, &clustering, call->arena, &result->model, call->error);
}

const Command command_bands = {
    .name = "bands",
    .menu = MENU_CLUSTER,
    .topic = {.heading = "Equal-width banding", .method = "banded"},
    .summary = "Bands of equal width",
    .help = "Cuts the range of the first feature evenly.",
    .example = "bands k=2",
    .keys = "clusters, sizes",
    .options =
        (const Option[]){
            {"k", OPTION_INTEGER, "How many bands to cut", "2", .least = 1, .most = 100},
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .run = run,
    .model = &bands_model_type,
    .clusterer = make_clusterer,
};
