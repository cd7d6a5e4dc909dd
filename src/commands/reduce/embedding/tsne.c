#include "learn/reduce/tsne.h"
#include "base/text.h"

#include "base/number.h"
#include "map.h"
#include "writeup/prose.h"

typedef struct TsneDetail {
    Map map;
    TsneOptions options;
} TsneDetail;

static Status read_options(Call *call, Metric metric, size_t rows, TsneOptions *options) {
    *options = (TsneOptions){
        .perplexity = call_number(call, "perplexity"),
        .metric = metric,
        .exact = graphs_want_exact(call),
        .exaggeration = call_number(call, "early_exaggeration"),
        .learning_rate = call_has(call, "learning_rate") ? call_number(call, "learning_rate") : 0,
        .iterations = call_size(call, "max_iter"),
    };
    if (call_size(call, "n") != 2) {
        return FAIL(call->error, "t-SNE maps have 2 dimensions here. For %zu, use umap n=%zu.",
                    call_size(call, "n"), call_size(call, "n"));
    }
    if (call_given(call, "perplexity") && options->perplexity >= (double)rows) {
        return FAIL(call->error,
                    "perplexity must be less than the number of distinct rows, which is %zu, and "
                    "works best below a third of it. Lower it, or keep more rows.",
                    rows);
    }
    if (!call_given(call, "perplexity") && tsne_default_perplexity(rows) < options->perplexity) {
        report_warn(call->report,
                    "With only %zu distinct rows, perplexity was lowered from %s to %s.", rows,
                    number_exact(options->perplexity).text,
                    number_exact(tsne_default_perplexity(rows)).text);
        options->perplexity = tsne_default_perplexity(rows);
        call_settle_number(call, "perplexity", options->perplexity);
    }
    return STATUS_OK;
}

static void describe(Call *call, const TsneOptions *options, const Tsne *tsne) {
    Report *report = call->report;
    report_number(report, "kl", tsne->divergence);
    report_number(report, "perplexity", options->perplexity);
    report_aside(
        report,
        "The Kullback-Leibler divergence is %s. Lower is better, but only among maps of the "
        "same rows at the same perplexity.",
        number_fixed(tsne->divergence, 3).text);

    report_prose(report, PROSE_ANALYSIS,
                 "The rows were mapped to two dimensions by t-SNE (van der Maaten & Hinton, 2008) "
                 "on %s, with a perplexity of %s over %zu %s neighbours, %s from the "
                 "first two principal %s, and seed %s%s.",
                 prose_distances(call->arena, &call->space, options->metric),
                 number_exact(options->perplexity).text, tsne->neighbours,
                 tsne->approximate ? "approximate" : "nearest",
                 text_count(call->arena, options->iterations, "iteration"),
                 metric_is_general(options->metric) ? "coordinates" : "components",
                 call_text(call, "seed"),
                 tsne->on_mesh ? "; repulsion was interpolated on a mesh" : "");
    report_prose(report, PROSE_RESULTS, "The final Kullback-Leibler divergence was %s.",
                 number_fixed(tsne->divergence, 3).text);
    report_cite(report, "van der Maaten, L., & Hinton, G. (2008). Visualizing data using t-SNE. "
                        "*Journal of Machine Learning Research, 9*, 2579-2605.");
}

static Status run(Call *call) {
    SCRATCH(scratch);
    Space space;
    EmbeddingRows rows;
    TRY(call_space(call, &space));
    TRY(map_find_rows(call, &space, scratch, &rows));
    TsneDetail *model = ARENA_NEW(call->arena, TsneDetail);
    TRY(arena_check(call->arena, call->error));
    TsneOptions *options = &model->options;
    TRY(read_options(call, rows.metric, embedding_points(&rows), options));

    Tsne tsne;
    TRY(tsne_fit(&rows, options, call_seed(call), call->arena, &tsne, call->task));
    options->learning_rate = tsne.learning_rate;
    call_settle_number(call, "learning_rate", tsne.learning_rate);

    model->map = (Map){
        .method = "t-SNE",
        .title = arena_format(call->arena, "t-SNE, perplexity %s",
                              number_exact(options->perplexity).text),
        .approximate = tsne.approximate,
        .coordinates = tsne.coordinates,
        .reducer = tsne_reducer(options),
    };
    TRY(map_keep(call, &space, &rows, &model->map));
    describe(call, options, &tsne);
    return STATUS_OK;
}

const Command command_tsne = {
    .name = "tsne",
    .menu = MENU_REDUCE,
    .question = QUESTION_MAP,
    .topic = {.heading = "t-SNE", .method = "t-SNE", .axis = "t-SNE dimension"},
    .summary = "A map of close neighbours (t-SNE)",
    .help = "Draws the rows in two dimensions so that each keeps its closest neighbours. It is "
            "slower than umap and more faithful up close. Gaps and sizes on the map are not "
            "measurements, and at a low perplexity even noise falls into clumps.",
    .example = "tsne perplexity=20",
    .quicker = "umap, or pca, then on=pca",
    .keys = "kl, " MAP_KEYS ", perplexity",
    .options =
        (const Option[]){
            {"perplexity", OPTION_NUMBER, "About how many neighbours each row attends to", "30",
             .least = 1, .step = 5},
            {"n", OPTION_INTEGER, "How many dimensions; only 2, where umap takes others", "2",
             .least = 1, .folded = true},
            OPTION_METRIC,
            {"max_iter", OPTION_INTEGER, "Iterations, of which the first 250 are exaggerated",
             "1000", .least = TSNE_EXAGGERATED_ITERATIONS, .most = 100000, .step = 250,
             .folded = true},
            {"early_exaggeration", OPTION_NUMBER, "How much harder neighbours pull at first", "12",
             .least = 1, .most = 1000, .folded = true},
            {"learning_rate", OPTION_NUMBER, "The step size; by default it grows with the rows",
             .above_least = true, .most = 1e7, .folded = true},
            OPTION_EXACT,
            OPTION_SEED,
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_METRIC,
    .run = run,
};
