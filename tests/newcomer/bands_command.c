#include "bands.h"

#include "commands/clustering.h"

static Status make_clusterer(Call *call, const Space *space, Clusterer *clusterer) {
    (void)space;
    size_t *count = ARENA_NEW(call->arena, size_t);
    TRY(arena_check(call->arena, call->error));
    *count = call_size(call, "k");
    *clusterer = bands_clusterer(count);
    return STATUS_OK;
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
    return STATUS_OK;
}

const Command command_bands = {
    .name = "bands",
    .menu = MENU_CLUSTER,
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
    .clusterer = make_clusterer,
};
