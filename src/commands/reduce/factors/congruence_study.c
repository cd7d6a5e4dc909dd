/* `stability` of factors and components. */
#include "commands/congruences.h"

#include "../loadings.h"
#include "base/text.h"
#include "congruence_words.h"
#include "num/quantile.h"
#include "plot/charts.h"
#include "session/resolve.h"
#include "writeup/prose.h"

enum {
    USUAL_RUNS = 100,
    FACTORS_SHOWN = 15,
    NAMES_SHOWN = 6,
};

static const double low_share = 0.05;

typedef struct Steadiness {
    CongruenceStudy study;
    const char *const *names; /* as mentions */
    double *means;
    double *lows;
} Steadiness;

static Status draw_boxes(const PlotRequest *request, Figure *figure) {
    const Steadiness *steadiness = RESULT_DETAIL(request->result, Steadiness);
    const Matrix *runs = &steadiness->study.runs;
    figure->title = arena_format(figure->arena, "%s: how well its loadings come back",
                                 request->result->subjects[0]->name);
    figure->x.label = "congruence";
    for (size_t factor = 0; factor < runs->rows; factor++) {
        chart_box(
            figure,
            resolve_text(request->state, AUDIENCE_OWNER, steadiness->names[factor], figure->arena),
            (PlotSeries){matrix_row(runs, factor)}, runs->columns, NULL);
    }
    figure_add_rule(figure,
                    &(PlotRule){.at = CONGRUENCE_EQUAL, .vertical = true, .label = "equal"});
    return STATUS_OK;
}

static const Legend boxes_legend = {
    .caption = "Congruence of the loadings over bootstrap samples",
    .height = 3,
};

static const PlotKind plots[] = {{"congruence", draw_boxes, &boxes_legend}, {0}};

static Status summarise(Call *call, Steadiness *steadiness) {
    const Matrix *runs = &steadiness->study.runs;
    steadiness->means = ARENA_ARRAY(call->arena, double, runs->rows);
    steadiness->lows = ARENA_ARRAY(call->arena, double, runs->rows);
    TRY(arena_check(call->arena, call->error));
    for (size_t factor = 0; factor < runs->rows; factor++) {
        double *values = matrix_row(runs, factor);
        for (size_t run = 0; run < runs->columns; run++) {
            steadiness->means[factor] += values[run];
        }
        steadiness->means[factor] /= (double)runs->columns;
        steadiness->lows[factor] = quantile_select(values, runs->columns, low_share);
    }
    return STATUS_OK;
}

static void say_finding(Call *call, const Result *subject, const Steadiness *steadiness) {
    Arena *arena = call->arena;
    const char *noun = RESULT_DETAIL(subject, Loadings)->noun;
    const size_t count = steadiness->study.runs.rows;
    const char **shaky = NULL;
    size_t shaky_count = 0;
    double least = 1;
    double most = 0;
    for (size_t factor = 0; factor < count; factor++) {
        least = fmin(least, steadiness->means[factor]);
        most = fmax(most, steadiness->means[factor]);
        if (!congruence_words_is_equal(steadiness->means[factor])) {
            ARENA_APPEND(arena, shaky, shaky_count, steadiness->names[factor]);
        }
    }

    const char *range = congruence_words_range(least, most, arena);
    const char *runs = text_count(arena, steadiness->study.runs.columns, "bootstrap sample");
    if (shaky_count == 0) {
        report_say(call->report, "Every %s of %s comes out again.", noun, subject->name);
    } else {
        report_say(call->report, "%s %s not come out the same again.",
                   text_list(arena, shaky, shaky_count, "and", NAMES_SHOWN),
                   shaky_count > 1 ? "do" : "does");
    }
    report_say(call->report, "Over %s, mean congruence is %s.", runs, range);
    report_prose(
        call->report, PROSE_ANALYSIS,
        "The stability of %s was assessed by fitting it to %s (seed %s), matching the %ss, "
        "and comparing their loadings by %s.",
        prose_solution(arena, subject),
        prose_count(arena, call_size(call, "runs"), "bootstrap sample"), call_text(call, "seed"),
        noun, congruence_words_cite(call->report));
    report_prose(call->report, PROSE_RESULTS,
                 "Over the bootstrap samples, the mean congruence of the %ss was %s, and %s.", noun,
                 range,
                 shaky_count == 0
                     ? "none fell below .95"
                     : arena_format(arena, "%s of %s fell below .95",
                                    prose_number(arena, shaky_count), prose_number(arena, count)));
}

static void report_study(Call *call, const Result *subject, const Steadiness *steadiness) {
    const size_t count = steadiness->study.runs.rows;
    Report *report = call->report;
    say_finding(call, subject, steadiness);
    report_numbers(report, "congruence", steadiness->means, count);
    report_numbers(report, "congruence_low", steadiness->lows, count);
    report_count(report, "failed", steadiness->study.failed);

    Grid *grid = report_grid(report, "congruence", NULL);
    grid_caption(grid, "Congruence of the loadings with those of bootstrap samples",
                 congruence_words_marks);
    grid_show_at_most(grid, FACTORS_SHOWN);
    grid_column(grid, RESULT_DETAIL(subject, Loadings)->noun, GRID_TEXT, 0);
    grid_column(grid, "mean congruence", GRID_BOUNDED, 3);
    grid_column(grid, "5th percentile", GRID_BOUNDED, 3);
    grid_column(grid, "loadings", GRID_TEXT, 0);
    for (size_t factor = 0; factor < count; factor++) {
        grid_text(grid, steadiness->names[factor]);
        grid_number(grid, steadiness->means[factor]);
        grid_number(grid, steadiness->lows[factor]);
        grid_text(grid, congruence_words_reading(steadiness->means[factor]));
    }
    report_aside(report, "%s", congruence_words_marks);
    if (steadiness->study.failed > 0) {
        report_warn(report,
                    "%s could not be fitted, so the figures flatter the solution. There may be too "
                    "few rows for these features, or answers that are too rare.",
                    text_count(call->arena, steadiness->study.failed, "bootstrap sample"));
    }
}

Status congruences_study(Call *call, const Result *subject, LoadingsMethod method) {
    const Sample *sample = &subject->space.sample;
    Steadiness *steadiness = ARENA_NEW(call->arena, Steadiness);
    TRY(arena_check(call->arena, call->error));
    TRY(sample_require(sample, TAKES_MISSING | TAKES_WEIGHTS, "stability", call->error));
    if (!call_has(call, "runs")) {
        call_settle_number(call, "runs", USUAL_RUNS);
    }

    TRY(congruence_resample(sample, method, call_size(call, "runs"), call_seed(call), call->arena,
                            &steadiness->study, call->task));
    if (steadiness->study.runs.columns == 0) {
        return FAIL(call->error,
                    "No bootstrap sample could be fitted as %s was: each repeats some rows and "
                    "lacks a third of the others. Use more rows, or fewer features.",
                    subject->name);
    }
    steadiness->names = loadings_mentions(subject, call->arena);
    TRY(summarise(call, steadiness));

    Result *result;
    TRY(call_begin_result(call, &subject->space, &result));
    RESULT_KEEP(result, Steadiness, steadiness);
    result->plots = plots;
    report_study(call, subject, steadiness);
    return STATUS_OK;
}
