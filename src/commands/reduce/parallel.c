#include "base/limits.h"
#include "base/macros.h"
#include "base/text.h"
#include "correlations.h"
#include "scree.h"
#include "shell/call.h"
#include "writeup/prose.h"

enum {
    SHOWN_PAST_KEPT = 3,
};

static Status draw_scree(const PlotRequest *request, Figure *figure) {
    const Horn *horn = RESULT_DETAIL(request->result, Horn);
    const double total = (double)request->result->space.sample.matrix.columns;
    return scree_draw(&(Scree){horn->observed, horn->count, total, horn->components, horn}, figure,
                      &request->task->error);
}

static const Legend scree_legend = {
    .note = "Components that rise above the noise are worth keeping.",
    .height = 3,
};

static const PlotKind plots[] = {{"scree", draw_scree, &scree_legend}, {0}};

static void report_table(Call *call, const Horn *horn) {
    Grid *grid = report_grid(call->report, "eigenvalues", "Eigenvalues of the correlation matrix");
    grid_caption(grid, "Eigenvalues of the data and of random noise",
                 "A component is kept if its eigenvalue passes the limit that noise reaches.");
    grid_column(grid, "component", GRID_COUNT, 0);
    grid_column(grid, "data", GRID_FIXED, 3);
    grid_column(grid, "noise mean", GRID_FIXED, 3);
    grid_column(grid, "noise limit", GRID_FIXED, 3);
    grid_column(grid, "keep", GRID_TEXT, 0);
    grid_show_at_most(grid, horn->components + SHOWN_PAST_KEPT);

    for (size_t axis = 0; axis < horn->compared; axis++) {
        const double cells[] = {(double)axis + 1, horn->observed[axis], horn->noise_means[axis],
                                horn->noise_limits[axis]};
        grid_numbers(grid, cells, COUNT_OF(cells));
        grid_text(grid, axis < horn->components ? "yes" : "no");
    }
}

static void report_horn(Call *call, const Horn *horn, HornOptions options) {
    Report *report = call->report;
    const char *count = text_count(call->arena, horn->components, "component");
    const char *runs = text_count(call->arena, options.runs, "table");
    const double percentile = call_number(call, "percentile");
    report_count(report, "components", horn->components);
    report_numbers(report, "eigenvalues", horn->observed, horn->count);
    report_numbers(report, "noise_mean", horn->noise_means, horn->compared);
    report_numbers(report, "noise_limit", horn->noise_limits, horn->compared);

    if (horn->components == 0) {
        report_say(report, "No component is stronger than those of random noise.");
    } else {
        report_say(report, "Keep %s: later ones are no stronger than those of random noise.",
                   count);
    }
    report_table(call, horn);
    report_aside(report, "The limit is percentile %g in %s of uncorrelated noise of the same size.",
                 percentile, runs);

    report_prose(report, PROSE_ANALYSIS,
                 "In a parallel analysis (Horn, 1965), the eigenvalues of the correlation matrix "
                 "were compared with the %s quantile of those from %s of uncorrelated normal data, "
                 "simulated with seed %s.",
                 number_bounded(percentile / 100, percentile == floor(percentile) ? 2 : 4).text,
                 prose_count(call->arena, options.runs, "set"), call_text(call, "seed"));
    report_prose(report, PROSE_RESULTS, "Parallel analysis suggested retaining %s.",
                 prose_count(call->arena, horn->components, "component"));
    scree_cite_horn(report);
}

static Status run(Call *call) {
    Space space;
    TRY(call_space(call, &space));
    const HornOptions options = {
        .runs = call_size(call, "runs"),
        .share = call_number(call, "percentile") / 100,
        .seed = call_seed(call),
    };
    Horn *horn = ARENA_NEW(call->arena, Horn);
    TRY(arena_check(call->arena, call->error));
    TRY(horn_analyse(&space.sample, options, call->arena, horn, call->task));

    Result *result;
    TRY(call_begin_result(call, &space, &result));
    RESULT_KEEP(result, Horn, horn);
    result->plots = plots;
    report_horn(call, horn, options);
    correlations_tell_basis(call, &space.sample, horn->gaps);
    return STATUS_OK;
}

const Command command_parallel = {
    .name = "parallel",
    .menu = MENU_REDUCE,
    .topic = {.heading = "Number of components"},
    .summary = "How many components beat noise?",
    .help = "Horn's parallel analysis. Even pure noise has a largest component, so this keeps only "
            "those that are stronger than their counterparts in random tables of the same size. It "
            "works on the correlations, however the features are scaled.",
    .example = "parallel",
    .keys = "components, eigenvalues, noise_mean, noise_limit",
    .options =
        (const Option[]){
            {"percentile", OPTION_NUMBER,
             "The percentage of random tables that a component must beat", "95", .least = 50,
             .most = 100, .step = 1},
            {"runs", OPTION_INTEGER, "How many random tables to draw", "100", .least = 1,
             .most = LIMIT_REPLICATES, .step = 50},
            OPTION_SEED,
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .role = ROLE_TEST,
    .checks = CHECK_DIMENSIONS,
    .takes = TAKES_MISSING | TAKES_WEIGHTS | TAKES_CORRELATIONS,
    .run = run,
};
