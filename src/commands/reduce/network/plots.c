#include "../correlations.h"
#include "base/elementary.h"
#include "model.h"
#include "plot/charts.h"
#include "session/resolve.h"
#include "session/space.h"

const char *const network_centrality_names[] = {"strength", "expected influence",
                                                "bridge strength"};

static Status draw_coloured(const PlotRequest *request, const FeatureSets *sets, Figure *figure) {
    const Matrix *weights = &RESULT_DETAIL(request->result, NetworkDetail)->network.weights;
    const char **names = ARENA_ARRAY(figure->arena, const char *, sets->count + 1);
    TRY(arena_check(figure->arena, &request->task->error));

    for (size_t label = 0; label <= sets->count; label++) {
        names[label] = label == 0 ? "none" : sets->names != NULL ? sets->names[label] : NULL;
    }
    chart_network(figure, request->result->space.names, weights->rows, weights->values,
                  sets->count > 1 ? &(PlotGroups){sets->labels, sets->count, names} : NULL);
    return STATUS_OK;
}

/* Nodes take the colour of the sets that were given, or of their scales, or of their communities.
 */
static Status draw_network(const PlotRequest *request, Figure *figure) {
    const NetworkDetail *model = RESULT_DETAIL(request->result, NetworkDetail);
    const ColumnList features = space_columns(&request->result->space);
    const FeatureSets scales = feature_sets_of_scales(request->table, &features, figure->arena);
    const bool by_scale = model->communities.names == NULL && scales.count > 1;

    figure->title = "Network of partial correlations";
    return draw_coloured(request, by_scale ? &scales : &model->communities, figure);
}

static Status draw_communities(const PlotRequest *request, Figure *figure) {
    figure->title = "Communities of the network";
    return draw_coloured(request, &RESULT_DETAIL(request->result, NetworkDetail)->communities,
                         figure);
}

/* The first `kinds` of centrality, from the strongest feature down. */
static Status draw_ranked(const PlotRequest *request, size_t kinds, const char *label,
                          Figure *figure) {
    const NetworkDetail *model = RESULT_DETAIL(request->result, NetworkDetail);
    const size_t count = model->network.weights.rows;
    const char **names = ARENA_ARRAY(figure->arena, const char *, count);
    const Matrix values = matrix_create(figure->arena, kinds, count);
    TRY(arena_check(figure->arena, &request->task->error));

    for (size_t place = 0; place < count; place++) {
        const size_t feature = model->ranking[place];
        names[place] = model->names[feature];
        for (size_t kind = 0; kind < kinds; kind++) {
            matrix_row(&values, kind)[place] = matrix_row(&model->centralities, kind)[feature];
        }
    }
    chart_bars(figure,
               &(BarChart){.count = count,
                           .names = resolve_texts(request->state, names, count, figure->arena),
                           .series_count = kinds,
                           .series_names = network_centrality_names,
                           .values = values.values,
                           .optional = true,
                           .value_label = label});
    return STATUS_OK;
}

static Status draw_strength(const PlotRequest *request, Figure *figure) {
    figure->title = "Strength of each feature";
    return draw_ranked(request, 1, "sum of edge sizes", figure);
}

static Status draw_centrality(const PlotRequest *request, Figure *figure) {
    figure->title = "Centrality of each feature";
    return draw_ranked(request, network_centralities(RESULT_DETAIL(request->result, NetworkDetail)),
                       "sum of edges", figure);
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
    figure->x = (PlotAxis){.label = "penalty", .kind = AXIS_LOG};
    figure->y.label = "EBIC (lower is better)";
    chart_curve(figure, powers, network->ebic, NETWORK_PENALTIES, powers[network->chosen],
                "chosen");
    return STATUS_OK;
}

static const Legend network_legend = {
    .note = "A line is a correlation that remains when the other features are held constant. It "
            "does not show what causes what.",
};

const PlotKind network_plots[] = {
    {"network", draw_network, &network_legend},
    {"strength", draw_strength},
    {"heatmap", draw_heat_map},
    {"ebic", draw_ebic},
    {"communities", draw_communities, &network_legend},
    {"centrality", draw_centrality},
    {0},
};
