#include "../pairs.h"
#include "base/text.h"
#include "learn/judge/accuracy.h"
#include "model.h"
#include "plot/figure.h"
#include "session/resolve.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    USUAL_RUNS = 1000,
    /* With fewer, a single subsample of a level is over 5% of them, and decides its fate. */
    ADVISED_RUNS = 21 * ACCURACY_LEVELS,
};

typedef struct NetworkStudy {
    const NetworkDetail *model;
    Accuracy accuracy;
    Pairs pairs;
} NetworkStudy;

static const char *measure_name(size_t kind) {
    return kind == ACCURACY_EDGES ? "edge weights" : network_centrality_names[kind];
}

static bool has_measure(const NetworkStudy *study, size_t kind) {
    return kind == ACCURACY_EDGES || kind < network_centralities(study->model);
}

/* Its place among the pairs (0, 1), (0, 2) ... (1, 2) ... */
static const AccuracySpread *spread_at(const NetworkStudy *study, size_t cell) {
    const size_t count = study->pairs.values.rows;
    const size_t first = cell / count;
    return &study->accuracy.edges[cell - (first + 1) * (first + 2) / 2];
}

/* ---- Plots */

static Status draw_edges(const PlotRequest *request, Figure *figure) {
    const Pairs *pairs = &RESULT_DETAIL(request->result, NetworkStudy)->pairs;
    const Matrix curves = matrix_create(figure->arena, pairs->count, 3);
    TRY(arena_check(figure->arena, &request->task->error));

    /* The positive edges from the strongest down, then the negative ones from the weakest. */
    for (size_t place = 0, front = 0, back = pairs->count; place < pairs->count; place++) {
        const size_t cell = pairs->cells[place];
        double *point = matrix_row(&curves, pairs->values.values[cell] < 0 ? --back : front++);
        point[0] = pairs->lows.values[cell];
        point[1] = pairs->highs.values[cell];
        point[2] = pairs->values.values[cell];
    }
    figure->title = "Every edge, with its bootstrap interval";
    figure->x = (PlotAxis){.label = "pairs, by weight", .whole = true};
    figure->y.label = "partial r";
    for (size_t place = 0; place < pairs->count; place++) {
        const double *point = matrix_row(&curves, place);
        figure_add_segment(figure, &(PlotSegment){(double)place + 1, point[0], (double)place + 1,
                                                  point[1], INK_NOISE, .name = "95% interval"});
    }
    figure_add_line(figure, &(PlotLine){.count = pairs->count,
                                        .y = {curves.values + 2, 3},
                                        .ink = INK_PRIMARY,
                                        .name = "estimate"});
    return STATUS_OK;
}

static Status draw_intervals(const PlotRequest *request, Figure *figure) {
    const NetworkStudy *study = RESULT_DETAIL(request->result, NetworkStudy);
    figure->title = "The strongest edges, with bootstrap intervals";
    figure->x.label = "partial r";
    pairs_draw(
        &study->pairs,
        resolve_texts(request->state, study->model->names, study->pairs.values.rows, figure->arena),
        figure);
    return STATUS_OK;
}

static Status draw_dropping(const PlotRequest *request, Figure *figure) {
    const NetworkStudy *study = RESULT_DETAIL(request->result, NetworkStudy);
    const Accuracy *accuracy = &study->accuracy;
    figure->title = "Centrality as rows are dropped";
    figure->shared_axes = true;
    figure->panel_columns = network_centralities(study->model);

    double lowest = ACCURACY_GOOD_CS;
    for (size_t cell = 0; cell < figure->panel_columns * ACCURACY_LEVELS; cell++) {
        lowest = fmin(lowest,
                      accuracy->correlations[cell / ACCURACY_LEVELS][cell % ACCURACY_LEVELS].low);
    }
    for (size_t kind = 0; kind < figure->panel_columns; kind++) {
        Figure panel = {.arena = figure->arena,
                        .title = measure_name(kind),
                        .x = {.label = "% dropped", .from_zero = true},
                        .y = {.label = "r with all rows", .low = lowest, .high = 1}};
        double percentages[ACCURACY_LEVELS];
        double means[ACCURACY_LEVELS];
        for (size_t level = 0; level < ACCURACY_LEVELS; level++) {
            const AccuracySpread *spread = &accuracy->correlations[kind][level];
            percentages[level] = 100 * accuracy->dropped[level];
            means[level] = spread->mean;
            figure_add_segment(&panel, &(PlotSegment){percentages[level], spread->low,
                                                      percentages[level], spread->high, INK_MUTED});
        }
        figure_add_rule(&panel, &(PlotRule){.at = ACCURACY_AGREEMENT});
        figure_add_line(
            &panel,
            &(PlotLine){
                ACCURACY_LEVELS, {percentages}, {means}, .ink = INK_PRIMARY, .dotted = true});
        figure_add_panel(figure, &panel);
    }
    return STATUS_OK;
}

static const Legend edges_legend = {
    .note =
        "The lasso shrinks edges towards zero, so the intervals show precision and are no test.",
};

static const Legend dropping_legend = {
    .note = "Each point is the mean correlation of the subsamples' centralities with those of the "
            "whole sample, and its bar covers 95% of them. The dashed line is at .70.",
    .usual = true,
};

static const PlotKind plots[] = {
    {"edges", draw_edges, &edges_legend},
    {"dropping", draw_dropping, &dropping_legend},
    {"intervals", draw_intervals, &edges_legend},
    {0},
};

/* ---- Reporting */

static const char *band_of(double cs) {
    const double shown = round(100 * cs) / 100;
    return shown > ACCURACY_GOOD_CS     ? "stable"
           : shown >= ACCURACY_LEAST_CS ? "moderately stable"
                                        : "unstable";
}

static void report_coefficients(Call *call, const NetworkStudy *study) {
    static const char *const keys[] = {"cs", "cs_expected_influence", "cs_bridge_strength",
                                       "cs_edges"};
    const char *clauses[ACCURACY_MEASURES];
    size_t count = 0;
    Grid *grid = report_grid(call->report, "cs", NULL);
    grid_caption(grid, "Correlation stability (CS) of the network's measures",
                 "CS is the largest share of rows, up to .75, that can be dropped while over 95% "
                 "of subsamples correlate above .70 with the whole. It should be at least .25, and "
                 "preferably above .50.");
    grid_column(grid, "measure", GRID_TEXT, 0);
    grid_column(grid, "CS", GRID_BOUNDED, 2);
    grid_column(grid, "band", GRID_TEXT, 0);

    for (size_t kind = 0; kind < ACCURACY_MEASURES; kind++) {
        const double cs = study->accuracy.cs[kind];
        report_number(call->report, keys[kind], has_measure(study, kind) ? cs : (double)NAN);
        if (has_measure(study, kind)) {
            grid_text(grid, measure_name(kind));
            grid_number(grid, cs);
            grid_text(grid, band_of(cs));
            clauses[count++] =
                arena_format(call->arena, "%s for %s (%s)", number_bounded(cs, 2).text,
                             measure_name(kind), band_of(cs));
        }
    }
    if (study->model->network.edges == 0) {
        grid_hide(grid);
        return;
    }
    report_prose(call->report, PROSE_RESULTS, "The network's CS coefficient was %s.",
                 prose_list(call->arena, clauses, count));
}

static void report_levels(Call *call, const NetworkStudy *study) {
    const Accuracy *accuracy = &study->accuracy;
    double means[ACCURACY_LEVELS];
    Grid *grid = report_grid(call->report, "dropping", NULL);
    grid_hide(grid);
    grid_column(grid, "dropped", GRID_PERCENT, 0);
    for (size_t kind = 0; kind < ACCURACY_MEASURES; kind++) {
        grid_column(grid, measure_name(kind), GRID_BOUNDED, 2);
    }
    for (size_t level = 0; level < ACCURACY_LEVELS; level++) {
        means[level] = accuracy->correlations[CENTRALITY_STRENGTH][level].mean;
        grid_number(grid, accuracy->dropped[level]);
        for (size_t kind = 0; kind < ACCURACY_MEASURES; kind++) {
            grid_number(grid, has_measure(study, kind) ? accuracy->correlations[kind][level].mean
                                                       : (double)NAN);
        }
    }
    report_numbers(call->report, "dropped", accuracy->dropped, ACCURACY_LEVELS);
    report_numbers(call->report, "strength_correlation", means, ACCURACY_LEVELS);
}

static void report_edges(Call *call, const NetworkStudy *study) {
    const Pairs *pairs = &study->pairs;
    report_texts(call->report, "names", study->model->names, pairs->values.rows);
    Grid *grid = pairs_report(call->report, pairs, "edges", "partial r");
    grid_caption(grid, "The strongest edges, with bootstrap intervals",
                 "Present is the share of bootstrap samples whose network had the edge.");
    grid_column(grid, "present", GRID_PERCENT, 0);
    for (size_t place = 0; place < pairs->count; place++) {
        pairs_add_line(grid, pairs, study->model->names, pairs->cells[place]);
        grid_number(grid, spread_at(study, pairs->cells[place])->share_nonzero);
    }
}

static void say_finding(Call *call, const NetworkStudy *study) {
    const Accuracy *accuracy = &study->accuracy;
    const size_t edges = study->model->network.edges;
    const double cs = accuracy->cs[CENTRALITY_STRENGTH];
    if (edges == 0) {
        report_say(call->report, "The network is empty, so it has no order of features to repeat.");
        report_prose(call->report, PROSE_RESULTS,
                     "It had no order of features whose stability could be judged.");
        return;
    }
    report_say(call->report, "The order of the features by strength is %s: CS = %s.", band_of(cs),
               number_bounded(cs, 2).text);
    report_say(call->report, "A CS of .25 is the least to trust, and over .50 is good.");

    double width = 0;
    for (size_t place = 0; place < edges; place++) {
        const AccuracySpread *spread = spread_at(study, study->pairs.cells[place]);
        width += (spread->high - spread->low) / (double)edges;
    }
    const char *counted = text_count(call->arena, edges, "edge");
    report_say(call->report, "Over %s, the 95%% interval of its %s is %s wide on average.",
               text_count(call->arena, accuracy->runs - accuracy->failed, "bootstrap sample"),
               counted, number_bounded(width, 2).text);
    report_prose(call->report, PROSE_RESULTS,
                 "The 95%% bootstrap intervals of the network's %s had a mean width of %s.",
                 counted, number_bounded(width, 2).text);
}

static void report_method(Call *call, const Accuracy *accuracy) {
    Report *report = call->report;
    const NumberText runs = number_grouped(accuracy->runs);
    report_count(report, "failed", accuracy->failed);
    if (accuracy->failed > 0) {
        report_warn(report,
                    "%s of the %s bootstrap samples gave no network, because their correlations "
                    "could not be inverted. They were left out of the intervals.",
                    number_grouped(accuracy->failed).text, runs.text);
    }
    if (accuracy->runs < ADVISED_RUNS) {
        report_warn(report, "With only %s, CS and the intervals are rough. %s are usual.",
                    text_count(report->arena, accuracy->runs, "run"),
                    number_grouped(USUAL_RUNS).text);
    }
    report_aside(report, "The lasso shrinks edges towards zero, so an interval shows an edge's "
                         "precision, and is no test of it.");
    report_prose(report, PROSE_ANALYSIS,
                 "Following Epskamp et al. (2018), the network was estimated afresh in %s "
                 "bootstrap samples, for percentile intervals of its edges, and in %s subsamples "
                 "that dropped from 5%% to 75%% of the rows, for the correlation stability (CS) "
                 "coefficient (seed %s).",
                 runs.text, runs.text, call_text(call, "seed"));
    report_cite(report, "Epskamp, S., Borsboom, D., & Fried, E. I. (2018). Estimating "
                        "psychological networks and their accuracy: A tutorial paper. *Behavior "
                        "Research Methods, 50*(1), 195-212.");
}

static Status take_runs(Call *call, const Result *subject, size_t *runs) {
    *runs = call_has(call, "runs") ? call_size(call, "runs") : USUAL_RUNS;
    if (subject->space.sample.holds != HOLDS_ROWS) {
        return FAIL(call->error,
                    "stability resamples rows, but %s was made from a table of correlations. Open "
                    "the rows behind it.",
                    subject->name);
    }
    if (*runs < ACCURACY_LEVELS) {
        return FAIL(call->error,
                    "A network needs at least runs=%d, one for each share of rows that is dropped.",
                    ACCURACY_LEVELS);
    }
    call_settle_number(call, "runs", (double)*runs);
    return STATUS_OK;
}

Status network_study_stability(Call *call, const Result *subject) {
    const NetworkDetail *model = RESULT_DETAIL(subject, NetworkDetail);
    const AccuracySubject network = {&subject->space.sample, model->method, model->gamma,
                                     &model->network.weights, model->communities.labels};
    size_t runs;
    TRY(take_runs(call, subject, &runs));
    NetworkStudy *study = ARENA_NEW(call->arena, NetworkStudy);
    TRY(arena_check(call->arena, call->error));
    study->model = model;
    TRY(accuracy_assess(&network, runs, call_seed(call), call->arena, &study->accuracy,
                        call->task));

    Pairs *pairs = &study->pairs;
    TRY(pairs_begin(network.weights, call->arena, pairs, call->error));
    for (size_t place = 0; place < pairs->count; place++) {
        const AccuracySpread *spread = spread_at(study, pairs->cells[place]);
        pairs_set(&pairs->lows, pairs->cells[place], spread->low);
        pairs_set(&pairs->highs, pairs->cells[place], spread->high);
    }

    Result *result;
    TRY(call_begin_result(call, &subject->space, &result));
    RESULT_KEEP(result, NetworkStudy, study);
    result->plots = plots;
    say_finding(call, study);
    report_coefficients(call, study);
    report_edges(call, study);
    report_levels(call, study);
    report_method(call, &study->accuracy);
    return STATUS_OK;
}
