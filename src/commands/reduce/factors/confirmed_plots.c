#include "confirmed.h"

#include "../correlations.h"
#include "num/distribution.h"
#include "plot/charts.h"
#include "session/retell.h"

static const char *const *factor_names(const PlotRequest *request, const Confirmed *confirmed,
                                       Arena *arena) {
    return retell_texts(request->state, confirmed->scales.names,
                        confirmed->confirmation.loadings.columns, arena);
}

static Status draw_loadings(const PlotRequest *request, Figure *figure) {
    const Confirmed *confirmed = RESULT_DETAIL(request->result, Confirmed);
    const Confirmation *fit = &confirmed->confirmation;
    const Matrix *keys = &confirmed->scales.structure.keys;
    const char *const *names = factor_names(request, confirmed, figure->arena);
    const double reach = distribution_normal_quantile(0.975);
    TRY(arena_check(figure->arena, &request->task->error));

    figure->title = arena_format(figure->arena, "Loadings of %s", request->result->name);
    figure->x = (PlotAxis){"standardised loading", .from_zero = true};
    figure_name_axis(figure, &figure->y, request->result->space.names, keys->rows);
    for (size_t factor = 0; factor < keys->columns; factor++) {
        const char *name = names[factor];
        for (size_t item = 0; item < keys->rows; item++) {
            const double loading = matrix_row(&fit->loadings, item)[factor];
            const double margin = reach * matrix_row(&fit->loading_errors, item)[factor];
            if (matrix_row(keys, item)[factor] == 0) {
                continue;
            }
            figure_add_interval(figure,
                                &(PlotInterval){(double)item, loading - margin, loading + margin,
                                                (double)NAN, .horizontal = true, .ink = INK_MUTED});
            figure_add_marker(
                figure, &(PlotMarker){loading, (double)item, .group = factor + 1, .name = name});
            name = NULL;
        }
    }
    figure_add_note(figure, "lines are 95% confidence intervals");
    return STATUS_OK;
}

static Status draw_heat_map(const PlotRequest *request, Figure *figure) {
    const Confirmed *confirmed = RESULT_DETAIL(request->result, Confirmed);
    const Matrix *loadings = &confirmed->confirmation.loadings;
    const PlotHeat heat = {
        loadings->rows,    loadings->columns,  loadings->values,       -1, 1,
        .diverging = true, .title = "loading", .columns_ranked = true,
    };
    figure->title = arena_format(figure->arena, "Loadings of %s", request->result->name);
    chart_heat_map(figure, &heat, request->result->space.names,
                   factor_names(request, confirmed, figure->arena));
    return STATUS_OK;
}

static Status draw_residuals(const PlotRequest *request, Figure *figure) {
    const Confirmed *confirmed = RESULT_DETAIL(request->result, Confirmed);
    figure->title = arena_format(figure->arena, "Correlations that %s leaves unexplained",
                                 request->result->name);
    correlations_draw(&confirmed->confirmation.residuals, request->result->space.names, false,
                      figure);
    return STATUS_OK;
}

static const Legend loadings_legend = {.caption = "Loadings of the confirmatory model"};

static const Legend residuals_legend = {
    .caption = "Residual correlations of the confirmatory model",
    .note = "Each is the observed correlation less the fitted one.",
};

const PlotKind confirmed_plots[] = {
    {"loadings", draw_loadings, &loadings_legend},
    {"heatmap", draw_heat_map, &loadings_legend},
    {"residuals", draw_residuals, &residuals_legend},
    {0},
};
