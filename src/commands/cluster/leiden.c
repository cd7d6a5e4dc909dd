#include "learn/cluster/leiden.h"

#include "base/limits.h"
#include "base/text.h"
#include "commands/graphs.h"
#include "distances.h"
#include "writeup/prose.h"

typedef struct LeidenDetail {
    LeidenOptions options;
    LeidenGraph graph;
    Arena *graph_arena; /* its own, so that a later result can hold the graph and nothing else */
} LeidenDetail;

static Status make_clusterer(Call *call, const Space *space, Clusterer *clusterer) {
    LeidenOptions options = {
        .resolution = call_number(call, "resolution"),
        .neighbours = call_size(call, "n_neighbors"),
        .exact = graphs_want_exact(call),
    };
    TRY(call_metric(call, space, &options.metric));
    const LeidenOptions *kept = ARENA_COPY(call->arena, LeidenOptions, &options, 1);
    TRY(arena_check(call->arena, call->error));
    *clusterer = leiden_clusterer(kept);
    return STATUS_OK;
}

static Status find_graph(Call *call, const Space *space, LeidenDetail *detail) {
    const LeidenOptions *options = &detail->options;
    const LeidenDetail *earlier = RESULT_DETAIL(call_reusable(call, space), LeidenDetail);
    const bool reused = earlier != NULL && earlier->options.metric == options->metric &&
                        earlier->options.neighbours == options->neighbours &&
                        earlier->options.exact == options->exact;
    report_value(call->report, value_truth("graph_reused", reused));
    if (reused) {
        detail->graph = earlier->graph;
        detail->graph_arena = earlier->graph_arena;
        arena_hold(call->arena, detail->graph_arena);
        return arena_check(call->arena, call->error);
    }

    detail->graph_arena = state_new_part(call->state);
    TRY(arena_check(call->state->arena, call->error));
    arena_hold(call->arena, detail->graph_arena);
    TRY(arena_check(call->arena, call->error));
    return leiden_graph(&space->sample, options, detail->graph_arena, &detail->graph, call->task);
}

static void write_up(Call *call, const Space *space, const LeidenDetail *detail) {
    report_prose(
        call->report, PROSE_ANALYSIS,
        "Each row was joined to its %zu %s neighbours, itself included, on %s, with the "
        "weights of UMAP (McInnes et al., 2018). Clusters were the communities of that "
        "graph, found by %s with a resolution of %s, %s and seed %s.",
        detail->graph.neighbours, detail->graph.approximate ? "approximately nearest" : "nearest",
        prose_distances(call->arena, space, detail->options.metric),
        graphs_cite_leiden(call->report), number_exact(detail->options.resolution).text,
        prose_count(call->arena, leiden_starts(&detail->graph), "start"), call_text(call, "seed"));
    graphs_cite_umap(call->report);
    if (sample_is_counted(&space->sample)) {
        report_aside(call->report, "A row counts once in the graph, whatever its frequency.");
    } else if (space->sample.weights != NULL) {
        report_prose(call->report, PROSE_ANALYSIS,
                     "Each edge was multiplied by the mean sampling weight of its two rows.");
    }
}

static void report_graph(Call *call, const LeidenDetail *detail, double modularity) {
    Report *report = call->report;
    const LeidenGraph *graph = &detail->graph;
    report_number(report, "modularity", modularity);
    report_count(report, "n_neighbors", graph->neighbours);
    report_count(report, "distinct_rows", graph->graph.points);

    report_say(report,
               "Modularity is %s. It is high for one cloud cut into pieces too, and a higher "
               "resolution gives more clusters.",
               number_bounded(modularity, 3).text);
    report_prose(report, PROSE_RESULTS, "Its modularity was %s.",
                 number_bounded(modularity, 2).text);
    if (graph->neighbours < detail->options.neighbours) {
        report_warn(report, "With only %zu distinct rows, n_neighbors was lowered from %zu to %zu.",
                    graph->graph.points, detail->options.neighbours, graph->neighbours);
    }
    if (graph->graph.points < graph->rows) {
        report_aside(report, "Identical rows count once in the graph: %s rows make %s.",
                     number_grouped(graph->rows).text,
                     text_count(report->arena, graph->graph.points, "point"));
    }
    graphs_report_search(report, graph->approximate);
}

static Status run(Call *call) {
    Space space;
    Clusterer clusterer;
    TRY(call_space(call, &space));
    TRY(make_clusterer(call, &space, &clusterer));
    LeidenDetail *detail = ARENA_NEW(call->arena, LeidenDetail);
    TRY(arena_check(call->arena, call->error));
    detail->options = *(const LeidenOptions *)clusterer.options;

    Clustering clustering;
    double modularity;
    TRY(find_graph(call, &space, detail));
    const CommunityOptions search = {detail->options.resolution, leiden_starts(&detail->graph),
                                     call_seed(call)};
    TRY(leiden_divide(&detail->graph, space.sample.weights, &search, call->arena, &clustering,
                      &modularity, call->task));

    Result *result;
    write_up(call, &space, detail);
    TRY(clustering_keep(call, &space, clustering, clusterer, &result));
    RESULT_KEEP(result, LeidenDetail, detail);
    TRY(distances_keep_model(result, NULL, NULL, call->error));
    report_graph(call, detail, modularity);
    clustering_report_sizes(call, &clustering, NULL, 0);
    return STATUS_OK;
}

const Command command_leiden = {
    .name = "leiden",
    .menu = MENU_CLUSTER,
    .question = QUESTION_SHAPES,
    .topic = {.heading = "Leiden clustering", .method = "Leiden"},
    .summary = "Communities of the neighbour graph",
    .help = "Joins each row to the rows most like it, as umap does, and divides that graph into "
            "communities with many links inside and few between. It suits wide data, such as "
            "embeddings or cells, and clusters of any shape. The resolution decides how many there "
            "are, and it divides one cloud too.",
    .example = "leiden resolution=0.2",
    .quicker = "pca, then on=pca",
    .keys = "clusters, sizes, modularity, n_neighbors, distinct_rows, approximate_neighbors, "
            "graph_reused",
    .options =
        (const Option[]){
            {"resolution", OPTION_NUMBER, "Higher gives more and smaller clusters", "1",
             .above_least = true, .most = 1000, .step = 0.1},
            {"n_neighbors", OPTION_INTEGER, "How many rows make a neighbourhood, its own included",
             "15", .least = 2, .most = LIMIT_ROWS, .step = 5},
            OPTION_METRIC,
            OPTION_EXACT,
            OPTION_SEED,
            OPTION_ON,
            OPTION_COLORS,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_METRIC | TAKES_WEIGHTS,
    .run = run,
    .model = &nearest_neighbour_model_type,
    .clusterer = make_clusterer,
};
