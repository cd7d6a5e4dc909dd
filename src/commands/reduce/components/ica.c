#include "learn/reduce/ica.h"

#include "../loadings.h"
#include "base/limits.h"
#include "base/text.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    SOURCES_SHOWN = 10,
};

typedef struct IcaDetail {
    Loadings loadings;
    IcaOptions options;
    Ica ica;
} IcaDetail;

static const Legend scatter_legend = {
    .caption = "Scores on the independent components",
};

static const Legend loadings_legend = {
    .caption = "Loadings on the independent components",
    .usual = true,
};

static const PlotKind plots[] = {
    {"scatter", loadings_draw_scores, &scatter_legend},
    {"loadings", loadings_draw_bars, &loadings_legend},
    {"heatmap", loadings_draw_heat_map},
    {"biplot", loadings_draw_biplot},
    {0},
};

static void say_finding(Call *call, const Ica *ica) {
    Report *report = call->report;
    const size_t count = ica->loadings.columns;
    const char *sources = text_count(call->arena, count, "source");
    const char *iterations = text_count(call->arena, ica->iterations, "iteration");
    const char *outcome = ica->converged ? "converged" : "did not converge";
    const bool identifiable = ica->normal_sources < 2;
    report_value(report, value_truth("converged", ica->converged));
    report_value(report, value_truth("identifiable", identifiable));
    report_count(report, "iterations", ica->iterations);

    report_say(report, "The search for %s %s in %s.", sources, outcome, iterations);
    report_count(report, "replicated", ica->replicated);
    if (ica->starts > 1) {
        report_aside(report, "%zu of %zu starts reached these sources.", ica->replicated,
                     ica->starts);
    } else {
        report_aside(report, "This was one start, and others can end elsewhere: try n_init=10.");
    }
    if (!ica->converged) {
        report_warn(
            report,
            "ICA did not converge in %s, so these sources are not a solution. Try a smaller "
            "n, a larger max_iter or another seed.",
            iterations);
    }
    if (!identifiable) {
        report_warn(
            report,
            "%zu of the %zu sources look like normal (Gaussian) noise. Such sources are not "
            "identifiable: they cannot be told apart, and any mix of them fits as well. Do "
            "not interpret them; pca describes such data better.",
            ica->normal_sources, count);
    }

    report_prose(report, PROSE_ANALYSIS,
                 "FastICA (Hyv\u00e4rinen & Oja, 2000) was used to look for %s, with the log cosh "
                 "contrast, %s and seed %s.",
                 prose_count(call->arena, count, "independent component"),
                 prose_count(call->arena, ica->starts, "start"), call_text(call, "seed"));
    report_prose(report, PROSE_RESULTS, "The search for %s %s in %s%s.",
                 prose_count(call->arena, count, "independent component"), outcome,
                 prose_count(call->arena, ica->iterations, "iteration"),
                 identifiable ? "" : ", and some were too near normal to be identified");
    report_cite(report, "Hyv\u00e4rinen, A., & Oja, E. (2000). Independent component analysis: "
                        "Algorithms and applications. *Neural Networks, 13*(4-5), 411-430.");
}

static void report_sources(Call *call, const Ica *ica) {
    Grid *grid = report_grid(call->report, "sources", NULL);
    grid_caption(grid, "The independent components", NULL);
    grid_column(grid, "source", GRID_TEXT, 0);
    grid_column(grid, "variance", GRID_PERCENT, 1);
    grid_column(grid, "shape", GRID_TEXT, 0);
    grid_column(grid, "strongest features", GRID_TEXT, 0);
    grid_show_at_most(grid, SOURCES_SHOWN);

    for (size_t source = 0; source < ica->loadings.columns; source++) {
        const double departure = ica->departures[source];
        const char *shape = departure > 0 ? "flat or split" : "heavy tails";
        grid_text(grid, result_mention_axis(call->result, source, call->arena));
        grid_number(grid, ica->shares[source]);
        grid_text(grid, fabs(departure) < ica->chance_limit ? "normal" : shape);
        grid_text(grid, loadings_strongest(call->result, source, call->arena));
    }
    report_numbers(call->report, "explained_variance_ratio", ica->shares, ica->loadings.columns);
}

static Status run(Call *call) {
    Space space;
    TRY(call_space(call, &space));
    IcaDetail *model = ARENA_NEW(call->arena, IcaDetail);
    TRY(arena_check(call->arena, call->error));
    model->options = (IcaOptions){
        .count = call_has(call, "n") ? call_size(call, "n") : 0,
        .most_iterations = call_size(call, "max_iter"),
        .tolerance = call_number(call, "tol"),
        .starts = call_has(call, "n_init") ? call_size(call, "n_init") : 0,
    };
    const Ica *ica = &model->ica;
    TRY(ica_fit(&space.sample.matrix, model->options, call_seed(call), call->arena, &model->ica,
                call->task));
    model->options.count = ica->loadings.columns;
    call_settle_number(call, "n_init", (double)ica->starts);
    model->loadings = (Loadings){"source", "correlation", ica->loadings, ica->shares, true};

    Result *result;
    TRY(loadings_begin_result(call, &space, &model->loadings, &ica->projection, &result));
    result->plots = plots;
    result->as.reduction.reducer = ica_reducer(&model->options);

    say_finding(call, ica);
    report_sources(call, ica);
    loadings_report(call, NULL);
    loadings_export(call, "weights", &ica->projection.weights);
    return STATUS_OK;
}

const Command command_ica = {
    .name = "ica",
    .menu = MENU_REDUCE,
    .question = QUESTION_COMPONENTS,
    .topic = {.heading = "Independent component analysis",
              .method = "independent component",
              .axis = "independent component"},
    .summary = "Independent components",
    .help = "Unmixes the features into sources that are as independent as possible, as one might "
            "separate voices recorded together. It works only for sources that are not normally "
            "distributed, and says so when they cannot be told apart.",
    .example = "ica n=2",
    .keys = "converged, identifiable, iterations, replicated, loadings, explained_variance_ratio, "
            "names",
    .options =
        (const Option[]){
            {"n", OPTION_INTEGER, "How many sources; by default as many as features, up to 100",
             .least = 1},
            {"n_init", OPTION_INTEGER,
             "How many starts to try; by default 1 to 20, by the table's size", .least = 1,
             .most = LIMIT_REPLICATES, .folded = true},
            {"max_iter", OPTION_INTEGER, "The most iterations", "200", .least = 1, .most = 100000,
             .step = 50, .folded = true},
            {"tol", OPTION_NUMBER, "Stop when no source turns by more than this", "0.0001",
             .above_least = true, .most = 1, .folded = true},
            OPTION_SEED,
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .run = run,
    .model = &projection_model_type,
};
