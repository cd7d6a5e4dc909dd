#include "learn/reduce/umap.h"

#include "base/number.h"
#include "base/text.h"
#include "map.h"
#include "writeup/prose.h"

typedef struct UmapDetail {
    Map map;
    UmapOptions options;
    UmapGraph graph;
    UmapEmbedding embedding;
    Arena *graph_arena; /* its own, so that a later result can hold the graph and nothing else */
} UmapDetail;

static Status read_options(Call *call, Metric metric, size_t rows, UmapOptions *options) {
    *options = (UmapOptions){
        .dimensions = call_size(call, "n"),
        .neighbours = call_size(call, "n_neighbors"),
        .metric = metric,
        .exact = graphs_want_exact(call),
        .min_dist = call_number(call, "min_dist"),
        .spread = call_number(call, "spread"),
        .epochs =
            call_has(call, "n_epochs") ? call_size(call, "n_epochs") : umap_default_epochs(rows),
        .negative_samples = call_size(call, "negative_sample_rate"),
        .learning_rate = call_number(call, "learning_rate"),
    };
    if (options->min_dist > options->spread) {
        return FAIL(call->error,
                    "min_dist can be at most spread, which is %s. Lower min_dist or raise spread.",
                    number_exact(options->spread).text);
    }
    if (options->neighbours >= rows && call_given(call, "n_neighbors")) {
        return FAIL(call->error,
                    "n_neighbors must be less than the number of distinct rows, which is %zu, so "
                    "it can be at most %zu. Lower it, or keep more rows.",
                    rows, rows - 1);
    }
    return STATUS_OK;
}

static Status find_graph(Call *call, const Space *space, const EmbeddingRows *rows,
                         UmapDetail *model) {
    const Result *replaced = call_reusable(call, space);
    const UmapDetail *earlier = RESULT_DETAIL(replaced, UmapDetail);
    const bool reused = earlier != NULL && earlier->graph.metric == model->options.metric &&
                        earlier->options.neighbours == model->options.neighbours &&
                        earlier->options.exact == model->options.exact;
    report_value(call->report, value_truth("graph_reused", reused));
    if (reused) {
        model->graph = earlier->graph;
        model->graph_arena = earlier->graph_arena;
        arena_hold(call->arena, model->graph_arena);
        return arena_check(call->arena, call->error);
    }

    model->graph_arena = arena_create();
    if (model->graph_arena == NULL) {
        return FAIL(call->error, "Out of memory. Keep fewer rows with filter.");
    }
    arena_hold(call->arena, model->graph_arena);
    arena_release(model->graph_arena);
    TRY(arena_check(call->arena, call->error));
    return umap_graph(rows, &model->options, model->graph_arena, &model->graph, call->task);
}

static void describe(Call *call, const UmapDetail *model) {
    Report *report = call->report;
    const UmapOptions *options = &model->options;
    const UmapCurve curve = model->embedding.curve;
    report_count(report, "n_neighbors", options->neighbours);
    report_count(report, "pieces", model->graph.pieces);
    report_number(report, "a", curve.a);
    report_number(report, "b", curve.b);

    if (model->graph.pieces > 1) {
        report_say(report,
                   "The neighbour graph falls into %s pieces, so where they lie from each other "
                   "says little. A larger n_neighbors may join them.",
                   number_grouped(model->graph.pieces).text);
    }
    report_prose(
        report, PROSE_ANALYSIS,
        "The rows were mapped to %s by UMAP (McInnes et al., 2018) on %s, with %zu %s neighbours, "
        "a minimum distance of %s, %s from a spectral start, and seed %s.",
        prose_count(call->arena, options->dimensions, "dimension"),
        prose_distances(call->arena, &call->space, options->metric), options->neighbours,
        model->graph.approximate ? "approximate" : "nearest", number_exact(options->min_dist).text,
        text_count(call->arena, options->epochs, "epoch"), call_text(call, "seed"));
    graphs_cite_umap(report);
}

static Status run(Call *call) {
    SCRATCH(scratch);
    Space space;
    EmbeddingRows rows;
    TRY(call_space(call, &space));
    TRY(map_find_rows(call, &space, scratch, &rows));
    UmapDetail *model = ARENA_NEW(call->arena, UmapDetail);
    TRY(arena_check(call->arena, call->error));
    UmapOptions *options = &model->options;
    TRY(read_options(call, rows.metric, embedding_points(&rows), options));

    TRY(find_graph(call, &space, &rows, model));
    if (model->graph.neighbours < options->neighbours) {
        report_warn(call->report,
                    "With only %zu distinct rows, n_neighbors was lowered from %zu to %zu.",
                    embedding_points(&rows), options->neighbours, model->graph.neighbours);
        options->neighbours = model->graph.neighbours;
        call_settle_number(call, "n_neighbors", (double)options->neighbours);
    }
    call_settle_number(call, "n_epochs", (double)options->epochs);

    model->map = (Map){
        .method = "UMAP",
        .title = arena_format(call->arena, "UMAP, %zu neighbours, min_dist %s", options->neighbours,
                              number_exact(options->min_dist).text),
        .approximate = model->graph.approximate,
        .reducer = umap_reducer(options),
    };
    TRY(umap_embed(&rows, &model->graph, options, call_seed(call), call->arena,
                   &model->map.coordinates, call->task));
    TRY(map_keep(call, &space, &rows, &model->map));
    RESULT_KEEP(call->result, UmapDetail, model);
    model->embedding = (UmapEmbedding){options->metric, options->neighbours - 1,
                                       umap_curve(options->min_dist, options->spread),
                                       space.sample.matrix, model->map.coordinates};
    call->result->model = umap_model(&model->embedding);
    describe(call, model);
    return STATUS_OK;
}

const Command command_umap = {
    .name = "umap",
    .menu = MENU_REDUCE,
    .question = QUESTION_MAP,
    .topic = {.heading = "UMAP", .method = "UMAP", .axis = "UMAP dimension"},
    .summary = "A map that keeps neighbours together",
    .help = "Draws the rows in two dimensions, or n of them, so that each stays near the rows most "
            "like "
            "it. It shows shapes that pca cannot, but gaps and sizes on the map are not "
            "measurements, and it can tear one group into several.",
    .example = "umap n_neighbors=30 min_dist=0.3",
    .quicker = "pca, then on=pca",
    .keys = MAP_KEYS ", n_neighbors, pieces, graph_reused, a, b",
    .options =
        (const Option[]){
            {"n_neighbors", OPTION_INTEGER, "How many rows make a neighbourhood, its own included",
             "15", .least = 2, .step = 5},
            {"min_dist", OPTION_NUMBER, "How tightly neighbours may be packed on the map", "0.1",
             .most = 100, .step = 0.1},
            {"n", OPTION_INTEGER, "How many dimensions; more than 3 are for clustering on=", "2",
             .least = 1, .most = UMAP_MOST_DIMENSIONS},
            OPTION_METRIC,
            {"spread", OPTION_NUMBER, "The scale of the map", "1", .least = 0.01, .most = 100,
             .folded = true},
            {"n_epochs", OPTION_INTEGER,
             "Rounds of layout; by default 500, or 200 above 10,000 rows", .least = 1,
             .most = 100000, .step = 100, .folded = true},
            {"negative_sample_rate", OPTION_INTEGER,
             "Random rows pushed away for each neighbour pulled", "5", .least = 1, .most = 100,
             .folded = true},
            {"learning_rate", OPTION_NUMBER, "The size of the first steps", "1",
             .above_least = true, .most = 100, .folded = true},
            OPTION_EXACT,
            OPTION_SEED,
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_METRIC,
    .run = run,
    .model = &umap_model_type,
};
