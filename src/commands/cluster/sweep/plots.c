#include "model.h"
#include "plot/charts.h"

static Status draw_curve(const PlotRequest *request, const double *measures, const char *label,
                         const char *reading, Figure *figure) {
    const SweepDetail *model = RESULT_DETAIL(request->result, SweepDetail);
    double *x = ARENA_ARRAY(figure->arena, double, model->count);
    double *y = ARENA_ARRAY(figure->arena, double, model->count);
    TRY(arena_check(figure->arena, &request->task->error));
    for (size_t index = 0; index < model->count; index++) {
        x[index] = model->values[model->order[index]];
        y[index] = measures[model->order[index]];
    }

    figure->title = arena_format(figure->arena, "%s: %s", model->method->name, reading);
    figure->x.label = model->option->name;
    figure->x.whole = model->option->type == OPTION_INTEGER;
    figure->y.label = label;
    chart_curve(figure, x, y, model->count, sweep_suggested_value(model),
                sweep_has_bic(model) ? "lowest BIC (a guide)" : "best silhouette (a guide)");
    return STATUS_OK;
}

Status sweep_draw_elbow(const PlotRequest *request, Figure *figure) {
    const SweepDetail *model = RESULT_DETAIL(request->result, SweepDetail);
    const bool own = model->criterion_name != NULL && !sweep_has_bic(model);
    figure->y.from_zero = true;
    return draw_curve(request, own ? model->criteria : model->inertias,
                      own ? model->criterion_name : "inertia", "look for an elbow", figure);
}

Status sweep_draw_silhouettes(const PlotRequest *request, Figure *figure) {
    const SweepDetail *model = RESULT_DETAIL(request->result, SweepDetail);
    figure->y.from_zero = true;
    return draw_curve(request, model->silhouettes, "mean silhouette", "higher is better", figure);
}

void sweep_note_collapses(const SweepDetail *model, Figure *figure) {
    for (size_t index = 0; index < model->count; index++) {
        if (isnan(model->criteria[index])) {
            figure_add_note(figure, "collapsed fits are left out");
            break;
        }
    }
}

static Status draw_bic(const PlotRequest *request, Figure *figure) {
    const SweepDetail *model = RESULT_DETAIL(request->result, SweepDetail);
    sweep_note_collapses(model, figure);
    return draw_curve(request, model->criteria, "BIC", "lower is better", figure);
}

static Status draw_clusters(const PlotRequest *request, Figure *figure) {
    const SweepDetail *model = RESULT_DETAIL(request->result, SweepDetail);
    figure->y.whole = true;
    figure->y.from_zero = true;
    return draw_curve(request, model->clusters, "clusters", "how many it finds", figure);
}

static const Legend bic_legend = {
    .caption = "BIC of each solution tried",
    .note = "Lower is better.",
    .usual = true,
    .height = 3,
};

static const Legend silhouette_legend = {
    .caption = "Mean silhouette width of each solution tried",
    .note = "Higher is better.",
    .usual = true,
    .height = 3,
};

static const Legend elbow_legend = {
    .caption = "Spread within the clusters of each solution tried",
    .note = "A bend marks where further clusters stop paying.",
    .usual = true,
    .height = 3,
};

static const Legend clusters_legend = {.caption = "Number of clusters in each solution tried"};

const PlotKind *sweep_plots(const SweepDetail *model) {
    static const PlotKind by_bic[] = {{"bic", draw_bic, &bic_legend},
                                      {"silhouette", sweep_draw_silhouettes, &silhouette_legend},
                                      {"elbow", sweep_draw_elbow, &elbow_legend},
                                      {0}};
    static const PlotKind by_k[] = {{"elbow", sweep_draw_elbow, &elbow_legend},
                                    {"silhouette", sweep_draw_silhouettes, &silhouette_legend},
                                    {0}};
    static const PlotKind by_other[] = {{"silhouette", sweep_draw_silhouettes, &silhouette_legend},
                                        {"clusters", draw_clusters, &clusters_legend},
                                        {"elbow", sweep_draw_elbow, &elbow_legend},
                                        {0}};
    if (sweep_has_bic(model)) {
        return by_bic;
    }
    return sweep_is_over_k(model) ? by_k : by_other;
}
