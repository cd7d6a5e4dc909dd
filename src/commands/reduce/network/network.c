#include "../correlations.h"
#include "base/sort.h"
#include "base/text.h"
#include "commands/graphs.h"
#include "model.h"
#include "session/space.h"
#include "writeup/prose.h"

enum {
    STRENGTHS_SHOWN = 10,
};

static Status take_communities(Call *call, const Space *space, FeatureSets *sets) {
    const ColumnList features = space_columns(space);
    return call_has(call, "communities") ? feature_sets_take(call, "communities", &features, sets)
                                         : STATUS_OK;
}

static Status measure_features(Call *call, NetworkDetail *model) {
    const Matrix *weights = &model->network.weights;
    if (model->communities.labels == NULL) {
        Clustering found;
        TRY(centrality_communities(weights, call->arena, &found, call->task));
        model->communities = (FeatureSets){found.clusters, found.labels};
    }
    uint32_t *ranking = ARENA_ARRAY(call->arena, uint32_t, weights->rows);
    model->centralities = matrix_create(call->arena, CENTRALITIES, weights->rows);
    model->ranking = ranking;
    TRY(arena_check(call->arena, call->error));

    centrality_measure(weights, model->communities.labels, &model->centralities);
    return sort_order_falling(matrix_row(&model->centralities, CENTRALITY_STRENGTH), weights->rows,
                              ranking, call->error);
}

static void say_finding(Call *call, const NetworkDetail *model) {
    const Network *network = &model->network;
    Report *report = call->report;
    const size_t count = network->weights.rows;
    const size_t first = model->ranking[0];
    const NumberText edges = number_grouped(network->edges);
    const char *pairs = text_count(call->arena, count * (count - 1) / 2, "pair");

    if (network->edges == 0) {
        report_say(report, "The network is empty: no pair of features is clearly related once the "
                           "others are held constant.");
        report_advise(report, "Weak edges go unseen among few rows. Try fewer features%s.",
                      model->gamma > 0 ? ", or allow more edges, and more false ones, with gamma=0"
                                       : "");
    } else {
        report_say(report, "Edges join %s of the %s of features.", edges.text, pairs);
        report_say(report, "The most connected is %s (strength %.2f).", model->names[first],
                   matrix_row(&model->centralities, CENTRALITY_STRENGTH)[first]);
    }
    if (!network->converged) {
        report_warn(report, "The graphical lasso did not converge. Leave out features that nearly "
                            "repeat others.");
    }
    if (network_is_dense(network)) {
        report_warn(report, "The chosen network is dense: its penalty is under a tenth of the "
                            "largest. The lasso then keeps some false edges, so read the weakest "
                            "with care.");
    }

    report_prose(report, PROSE_ANALYSIS,
                 "A network of partial correlations was estimated from the %s by the graphical "
                 "lasso (Friedman et al., 2008). Its penalty was chosen by the extended BIC "
                 "(Foygel & Drton, 2010) with gamma = %g.",
                 correlations_cite(call, model->method), model->gamma);
    report_prose(report, PROSE_RESULTS,
                 "The network of partial correlations joined %s of the %s of features%s%s.",
                 edges.text, pairs, network->edges > 0 ? ", and the most connected was " : "",
                 network->edges > 0 ? model->names[first] : "");
    report_cite(report,
                "Friedman, J., Hastie, T., & Tibshirani, R. (2008). Sparse inverse covariance "
                "estimation with the graphical lasso. *Biostatistics, 9*(3), 432-441.");
    report_cite(
        report,
        "Foygel, R., & Drton, M. (2010). Extended Bayesian information criteria for Gaussian "
        "graphical models. *Advances in Neural Information Processing Systems, 23*, 604-612.");
}

static void say_communities(Call *call, const NetworkDetail *model) {
    Report *report = call->report;
    const FeatureSets *sets = &model->communities;
    const bool found = sets->names == NULL;
    if (model->network.edges == 0) {
        return;
    }
    report_prose(report, PROSE_ANALYSIS,
                 "A feature's strength was the sum of its absolute edge weights, and its expected "
                 "influence their signed sum (Robinaugh et al., 2016).");
    report_cite(report, "Robinaugh, D. J., Millner, A. J., & McNally, R. J. (2016). Identifying "
                        "highly influential nodes in the complicated grief network. *Journal of "
                        "Abnormal Psychology, 125*(6), 747-757.");
    if (found) {
        report_prose(report, PROSE_ANALYSIS,
                     "Communities were found on the absolute weights by %s.",
                     graphs_cite_leiden(report));
    }
    if (sets->count < 2) {
        return;
    }

    const double *bridges = matrix_row(&model->centralities, CENTRALITY_BRIDGE);
    size_t best = 0;
    for (size_t feature = 1; feature < model->centralities.columns; feature++) {
        best = bridges[feature] > bridges[best] ? feature : best;
    }
    const char *finding =
        bridges[best] == 0
            ? "no edge between them"
            : arena_format(call->arena, "%s as the main bridge (bridge strength %.2f)",
                           model->names[best], bridges[best]);
    report_say(report, "It has %zu communities%s, with %s.", sets->count, found ? "" : " as given",
               finding);
    report_prose(report, PROSE_RESULTS, "It had %s communities%s, with %s.",
                 prose_number(call->arena, sets->count), found ? "" : ", set by the analyst",
                 finding);
    report_prose(
        report, PROSE_ANALYSIS,
        "Bridge strength counted only the edges to other communities (Jones et al., 2021).");
    report_cite(report, "Jones, P. J., Ma, R., & McNally, R. J. (2021). Bridge centrality: A "
                        "network approach to understanding comorbidity. *Multivariate Behavioral "
                        "Research, 56*(2), 353-367.");
}

static void report_centralities(Call *call, const NetworkDetail *model) {
    static const char *const keys[] = {"strength", "expected_influence", "bridge_strength"};
    const Matrix *values = &model->centralities;
    for (size_t kind = 0; kind < CENTRALITIES; kind++) {
        report_numbers(call->report, keys[kind], matrix_row(values, kind), values->columns);
    }

    Grid *grid = report_grid(call->report, "strength", "The most connected features");
    grid_column(grid, "feature", GRID_TEXT, 0);
    for (size_t kind = 0; kind < network_centralities(model); kind++) {
        grid_column(grid, network_centrality_names[kind], GRID_FIXED, 2);
    }
    grid_column(grid, "community", GRID_TEXT, 0);
    grid_show_at_most(grid, STRENGTHS_SHOWN);
    for (size_t place = 0; place < values->columns; place++) {
        const size_t feature = model->ranking[place];
        grid_text(grid, model->names[feature]);
        for (size_t kind = 0; kind < network_centralities(model); kind++) {
            grid_number(grid, matrix_row(values, kind)[feature]);
        }
        grid_text(grid, feature_sets_name(&model->communities,
                                          (size_t)model->communities.labels[feature], call->arena));
    }
}

static void report_network(Call *call, const NetworkDetail *model) {
    const Network *network = &model->network;
    report_count(call->report, "edges", network->edges);
    report_number(call->report, "penalty", network->penalties[network->chosen]);
    report_number(call->report, "ebic", network->ebic[network->chosen]);
    report_value(call->report, value_truth("dense", network_is_dense(network)));

    correlations_report_strongest(call, model->names, &network->weights, "partial r");
    report_centralities(call, model);
    Grid *members = feature_sets_report(call, &model->communities, model->names,
                                        network->weights.rows, "communities", "community");
    grid_caption(members, "Communities of the network", NULL);
    if (model->communities.count < 2) {
        grid_hide(members);
    }
}

static Status run(Call *call) {
    Space space;
    TRY(call_space(call, &space));
    if (space.sample.matrix.columns < 2) {
        return FAIL(call->error, "A network needs at least 2 features. Choose more with use.");
    }

    SCRATCH(scratch);
    Invertible source;
    NetworkDetail *model = ARENA_NEW(call->arena, NetworkDetail);
    TRY(arena_check(call->arena, call->error));
    model->gamma = call_number(call, "gamma");
    model->names = space_mentions(&space, call->arena);
    TRY(take_communities(call, &space, &model->communities));
    TRY(correlations_take_method(call, "correlation", &space.sample.matrix, space.names,
                                 &model->method));
    TRY(invertible_correlations(&space.sample, model->method, "A network", space.names, scratch,
                                &source, call->task));
    TRY(network_fit(&source, model->gamma, call->arena, &model->network, call->task));
    TRY(measure_features(call, model));

    Result *result;
    TRY(call_begin_result(call, &space, &result));
    RESULT_KEEP(result, NetworkDetail, model);
    result->plots = network_plots;
    say_finding(call, model);
    say_communities(call, model);
    correlations_warn_if_smoothed(call, &source);
    TRY(correlations_report_matrix(call, model->names, &model->network.weights, false));
    report_network(call, model);
    if (model->network.edges > 0) {
        report_aside(call->report,
                     "An edge is a partial correlation, shrunk towards zero. It does not show what "
                     "causes what, and the weakest edges may be chance: see stability of=%s.",
                     result->name);
    }
    correlations_tell_basis(call, &space.sample, source.treatment);
    return STATUS_OK;
}

const Command command_network = {
    .name = "network",
    .menu = MENU_REDUCE,
    .question = QUESTION_ITEMS,
    .topic = {.heading = "Network analysis"},
    .summary = "Partial correlations between features",
    .help =
        "Joins two features when they are still related with all the others held constant, as in "
        "a symptom network. The graphical lasso drops weak edges, and the extended BIC decides "
        "how many. A feature's strength is the sum of the sizes of its edges, its expected "
        "influence "
        "their sum with signs, and its bridge strength that towards other communities. stability "
        "says how well all these repeat.",
    .example = "network",
    .quicker = "fewer features, as with use top=100",
    .keys = "names, matrix, strength, edges, penalty, ebic, dense, expected_influence, "
            "bridge_strength, communities",
    .options =
        (const Option[]){
            {"gamma", OPTION_NUMBER, "How much to prefer fewer edges", "0.5", .most = 10,
             .step = 0.25},
            OPTION_CORRELATION("correlation"),
            {"communities", OPTION_TEXTS,
             "Sets of features or scales, such as A1:A5,C1:C5, if not those that are found"},
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_MISSING | TAKES_WEIGHTS | TAKES_CORRELATIONS,
    .run = run,
    .stability = network_study_stability,
};
