#include "retention_plots.h"

#include "../scree.h"
#include "plot/charts.h"

static void add_curve(Figure *figure, const Retention *retention, const char *label,
                      const double *values, double chosen) {
    Figure panel = {.arena = figure->arena, .x = {"factors", .whole = true}, .y = {label}};
    chart_curve(&panel, retention->sizes, values, retention->count, chosen, "lowest");
    figure_add_panel(figure, &panel);
}

static Status draw_fit(const PlotRequest *request, Figure *figure) {
    const Retention *retention = RESULT_DETAIL(request->result, Retention);
    const double least = (double)retention->least_average;
    const bool was_tried =
        least >= retention->sizes[0] && least <= retention->sizes[retention->count - 1];
    figure->title = "Fit by the number of factors";
    add_curve(figure, retention, "RMSEA", retention->rmseas, (double)NAN);
    add_curve(figure, retention, "BIC", retention->bics, retention->lowest_bic);
    add_curve(figure, retention, "MAP", retention->averages, was_tried ? least : (double)NAN);
    return STATUS_OK;
}

static Status draw_horn(const PlotRequest *request, const Horn *horn, const char *noun,
                        Figure *figure) {
    const double total = (double)request->result->space.sample.matrix.columns;
    return scree_draw(&(Scree){horn->observed, horn->count, total, horn->components, horn, noun},
                      figure, &request->task->error);
}

static Status draw_components(const PlotRequest *request, Figure *figure) {
    return draw_horn(request, &RESULT_DETAIL(request->result, Retention)->components, "component",
                     figure);
}

static Status draw_factors(const PlotRequest *request, Figure *figure) {
    return draw_horn(request, &RESULT_DETAIL(request->result, Retention)->factors, "factor",
                     figure);
}

static const Legend fit_legend = {
    .note = "Lower is better. MAP is the mean squared partial correlation.",
    .height = 3,
};

static const Legend scree_legend = {
    .note = "Those that rise above the noise are worth keeping.",
    .usual = true,
    .height = 3,
};

const PlotKind retention_plots[] = {
    {"fit", draw_fit, &fit_legend},
    {"scree", draw_components, &scree_legend},
    {"factors", draw_factors},
    {0},
};
