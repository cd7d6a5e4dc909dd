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

typedef struct ParallelDetail {
    Horn horn;
    const char *noun;
} ParallelDetail;

static Status draw_scree(const PlotRequest *request, Figure *figure) {
    const ParallelDetail *detail = RESULT_DETAIL(request->result, ParallelDetail);
    const Horn *horn = &detail->horn;
    const double total = (double)request->result->space.sample.matrix.columns;
    return scree_draw(
        &(Scree){horn->observed, horn->count, total, horn->components, horn, detail->noun}, figure,
        &request->task->error);
}

static const Legend scree_legend = {
    .note = "Those that rise above the noise are worth keeping.",
    .height = 3,
};

static const PlotKind plots[] = {{"scree", draw_scree, &scree_legend}, {0}};

static void report_table(Call *call, const Horn *horn, const char *noun) {
    Grid *grid =
        report_grid(call->report, "eigenvalues",
                    text_equal(noun, "factor") ? "Eigenvalues of the reduced correlation matrix"
                                               : "Eigenvalues of the correlation matrix");
    grid_caption(grid, "Eigenvalues of the data and of random noise",
                 arena_format(call->arena,
                              "A %s is kept if its eigenvalue passes the limit that noise reaches.",
                              noun));
    grid_column(grid, noun, GRID_COUNT, 0);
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

static void report_horn(Call *call, const Horn *horn, const char *noun, HornOptions options) {
    Report *report = call->report;
    const char *count = text_count(call->arena, horn->components, noun);
    const char *runs = text_count(call->arena, options.runs, "table");
    const double percentile = call_number(call, "percentile");
    report_count(report, arena_format(call->arena, "%ss", noun), horn->components);
    report_numbers(report, "eigenvalues", horn->observed, horn->count);
    report_numbers(report, "noise_mean", horn->noise_means, horn->compared);
    report_numbers(report, "noise_limit", horn->noise_limits, horn->compared);

    if (horn->components == 0) {
        report_say(report, "No %s is stronger than those of random noise.", noun);
    } else {
        report_say(report, "Keep %s: later ones are no stronger than those of random noise.",
                   count);
    }
    report_table(call, horn, noun);
    report_aside(report, "The limit is percentile %g in %s of uncorrelated noise of the same size.",
                 percentile, runs);

    scree_describe_horn(call, options,
                        text_equal(noun, "factor") ? "common factors" : "principal components");
    report_prose(report, PROSE_RESULTS, "Parallel analysis suggested retaining %s.",
                 prose_count(call->arena, horn->components, noun));
}

static Status run(Call *call) {
    Space space;
    TRY(call_space(call, &space));
    HornOptions options = {
        .runs = call_size(call, "runs"),
        .share = call_number(call, "percentile") / 100,
        .seed = call_seed(call),
    };
    const bool of_factors = text_equal(call_text(call, "kind"), "factors");
    ParallelDetail *detail = ARENA_NEW(call->arena, ParallelDetail);
    TRY(arena_check(call->arena, call->error));
    Horn *horn = &detail->horn;
    detail->noun = of_factors ? "factor" : "component";
    TRY(correlations_take_method(call, "correlation", &space.sample.matrix, space.names,
                                 &options.correlation));
    TRY(of_factors
            ? horn_analyse_factors(&space.sample, options, call->arena, NULL, horn, call->task)
            : horn_analyse(&space.sample, options, call->arena, horn, call->task));

    Result *result;
    TRY(call_begin_result(call, &space, &result));
    RESULT_KEEP(result, ParallelDetail, detail);
    if (!of_factors && options.correlation == CORRELATION_PEARSON) {
        RESULT_KEEP(result, Horn, horn); /* for other results' scree plots */
    }
    result->plots = plots;
    report_horn(call, horn, detail->noun, options);
    correlations_tell_basis(call, &space.sample, horn->treatment);
    return STATUS_OK;
}

const Command command_parallel = {
    .name = "parallel",
    .menu = MENU_REDUCE,
    .question = QUESTION_COMPONENTS,
    .topic = {.heading = "Number of components"},
    .summary = "How many components beat noise?",
    .help = "Horn's parallel analysis. Even pure noise has a largest component, so this keeps only "
            "those that are stronger than their counterparts in random tables of the same size. It "
            "works on the correlations, however the features are scaled.",
    .example = "parallel",
    .quicker = "lower runs=, or use fewer features",
    .keys = "components, factors, eigenvalues, noise_mean, noise_limit",
    .options =
        (const Option[]){
            {"percentile", OPTION_NUMBER,
             "The percentage of random tables that a component must beat", "95", .least = 50,
             .most = 100, .step = 1},
            {"runs", OPTION_INTEGER, "How many random tables to draw", "100", .least = 1,
             .most = LIMIT_REPLICATES, .step = 50},
            {"kind", OPTION_CHOICE, "Whether to count principal components or common factors",
             "components", .choices = CHOICES("components", "factors")},
            OPTION_CORRELATION("correlation"),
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
