#include "learn/reduce/network.h"

#include "base/elementary.h"
#include "base/text.h"
#include "correlations.h"
#include "learn/reduce/projection.h"
#include "plot/charts.h"
#include "session/retell.h"
#include "session/space.h"

enum {
    STRENGTHS_SHOWN = 10,
};

typedef struct NetworkDetail {
    Network network;
    const char **ranked_names; /* from the strongest feature down */
    double *ranked_strengths;
} NetworkDetail;

static Status draw_network(const PlotRequest *request, Figure *figure) {
    const Matrix *weights = &RESULT_DETAIL(request->result, NetworkDetail)->network.weights;
    figure->title = "Network of partial correlations";
    chart_network(figure, request->result->space.names, weights->rows, weights->values);
    return STATUS_OK;
}

static Status draw_strength(const PlotRequest *request, Figure *figure) {
    const NetworkDetail *model = RESULT_DETAIL(request->result, NetworkDetail);
    const size_t count = model->network.weights.rows;
    figure->title = "Strength of each feature";
    chart_bars(figure, &(BarChart){.count = count,
                                   .names = retell_texts(request->state, model->ranked_names, count,
                                                         figure->arena),
                                   .values = model->ranked_strengths,
                                   .optional = true,
                                   .value_label = "sum of edge sizes"});
    return STATUS_OK;
}

static Status draw_heat_map(const PlotRequest *request, Figure *figure) {
    const NetworkDetail *model = RESULT_DETAIL(request->result, NetworkDetail);
    figure->title = "Regularised partial correlations";
    correlations_draw(&model->network.weights, request->result->space.names, false, figure);
    return STATUS_OK;
}

static Status draw_ebic(const PlotRequest *request, Figure *figure) {
    const Network *network = &RESULT_DETAIL(request->result, NetworkDetail)->network;
    double powers[NETWORK_PENALTIES];
    for (size_t step = 0; step < NETWORK_PENALTIES; step++) {
        powers[step] = real_log10(network->penalties[step]);
    }
    figure->title = "Choosing the penalty";
    figure->x.label = "log10 of the penalty";
    figure->y.label = "EBIC (lower is better)";
    chart_curve(figure, powers, network->ebic, NETWORK_PENALTIES, powers[network->chosen],
                "chosen");
    return STATUS_OK;
}

static const Legend network_legend = {
    .note = "A line is a correlation that remains when the other features are held constant. It "
            "does not "
            "show what causes what.",
};

static const PlotKind plots[] = {
    {"network", draw_network, &network_legend},
    {"strength", draw_strength},
    {"heatmap", draw_heat_map},
    {"ebic", draw_ebic},
    {0},
};

static Status rank_features(Call *call, const Space *space, NetworkDetail *model) {
    const size_t count = space->sample.matrix.columns;
    uint32_t *order = ARENA_ARRAY(call->arena, uint32_t, count);
    model->ranked_names = ARENA_ARRAY(call->arena, const char *, count);
    model->ranked_strengths = ARENA_ARRAY(call->arena, double, count);
    TRY(arena_check(call->arena, call->error));

    projection_order_by_size(model->network.strengths, count, order);
    for (size_t place = 0; place < count; place++) {
        model->ranked_names[place] = space_mention(space, order[place], call->arena);
        model->ranked_strengths[place] = model->network.strengths[order[place]];
    }
    return STATUS_OK;
}

static void say_finding(Call *call, const NetworkDetail *model, CorrelationMethod method) {
    const Network *network = &model->network;
    Report *report = call->report;
    const size_t count = network->weights.rows;
    const NumberText edges = number_grouped(network->edges);
    const char *pairs = text_count(call->arena, count * (count - 1) / 2, "pair");

    if (network->edges == 0) {
        report_say(report, "The network is empty: no pair of features is clearly related once the "
                           "others are held constant.");
    } else {
        report_say(report,
                   "Edges join %s of the %s of features. The most connected is %s (strength %.2f).",
                   edges.text, pairs, model->ranked_names[0], model->ranked_strengths[0]);
        report_aside(report,
                     "An edge is a partial correlation, shrunk towards zero. It does not show "
                     "what causes what, and the weakest edges may be chance.");
    }
    if (!network->converged) {
        report_warn(report, "The graphical lasso did not converge. Leave out features that nearly "
                            "repeat others.");
    }

    report_prose(report, PROSE_ANALYSIS,
                 "A network of partial correlations was estimated from the %s by the graphical "
                 "lasso (Friedman et al., 2008). Its penalty was chosen by the extended BIC "
                 "(Foygel & Drton, 2010) with gamma = %g.",
                 correlations_cite(call, method), call_number(call, "gamma"));
    report_prose(report, PROSE_RESULTS,
                 "The network of partial correlations joined %s of the %s of features%s%s.",
                 edges.text, pairs, network->edges > 0 ? ", and the most connected was " : "",
                 network->edges > 0 ? model->ranked_names[0] : "");
    report_cite(report,
                "Friedman, J., Hastie, T., & Tibshirani, R. (2008). Sparse inverse covariance "
                "estimation with the graphical lasso. *Biostatistics, 9*(3), 432-441.");
    report_cite(
        report,
        "Foygel, R., & Drton, M. (2010). Extended Bayesian information criteria for Gaussian "
        "graphical models. *Advances in Neural Information Processing Systems, 23*, 604-612.");
}

static void report_network(Call *call, const Space *space, const NetworkDetail *model) {
    const Network *network = &model->network;
    const size_t count = network->weights.rows;
    report_numbers(call->report, "strength", network->strengths, count);
    report_count(call->report, "edges", network->edges);
    report_number(call->report, "penalty", network->penalties[network->chosen]);
    report_number(call->report, "ebic", network->ebic[network->chosen]);

    correlations_report_strongest(call, space_mentions(space, call->arena), &network->weights,
                                  "partial r");
    Grid *grid = report_grid(call->report, "strength", "The most connected features");
    grid_column(grid, "feature", GRID_TEXT, 0);
    grid_column(grid, "strength", GRID_FIXED, 2);
    grid_show_at_most(grid, STRENGTHS_SHOWN);
    for (size_t place = 0; place < count; place++) {
        grid_text(grid, model->ranked_names[place]);
        grid_number(grid, model->ranked_strengths[place]);
    }
}

static Status run(Call *call) {
    Space space;
    TRY(call_space(call, &space));
    if (space.sample.matrix.columns < 2) {
        return FAIL(call->error, "A network needs at least 2 features. Choose more with use.");
    }

    SCRATCH(scratch);
    CorrelationMethod method;
    Invertible source;
    NetworkDetail *model = ARENA_NEW(call->arena, NetworkDetail);
    TRY(arena_check(call->arena, call->error));
    TRY(correlations_take_method(call, "correlation", &space.sample.matrix, space.names, &method));
    TRY(invertible_correlations(&space.sample, method, "A network", space.names, scratch, &source,
                                call->task));
    TRY(network_fit(&source, call_number(call, "gamma"), call->arena, &model->network, call->task));
    TRY(rank_features(call, &space, model));

    Result *result;
    TRY(call_begin_result(call, &space, &result));
    RESULT_KEEP(result, NetworkDetail, model);
    result->plots = plots;
    say_finding(call, model, method);
    correlations_warn_if_smoothed(call, &source);
    TRY(correlations_report_matrix(call, space_mentions(&space, call->arena),
                                   &model->network.weights, false));
    report_network(call, &space, model);
    correlations_tell_basis(call, &space.sample, source.gaps);
    return STATUS_OK;
}

const Command command_network = {
    .name = "network",
    .menu = MENU_REDUCE,
    .topic = {.heading = "Network analysis"},
    .summary = "Partial correlations between features",
    .help =
        "Joins two features when they are still related with all the others held constant, as in "
        "a symptom network. The graphical lasso drops weak edges, and the extended BIC decides "
        "how many. A feature's strength is the sum of the sizes of its edges.",
    .example = "network",
    .keys = "names, matrix, strength, edges, penalty, ebic",
    .options =
        (const Option[]){
            {"gamma", OPTION_NUMBER, "How much to prefer fewer edges", "0.5", .most = 10,
             .step = 0.25},
            OPTION_CORRELATION("correlation"),
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_MISSING | TAKES_WEIGHTS | TAKES_CORRELATIONS,
    .run = run,
};
