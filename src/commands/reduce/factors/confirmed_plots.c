#include "confirmed.h"

#include "../correlations.h"
#include "num/distribution.h"
#include "plot/charts.h"
#include "session/resolve.h"

#include <string.h>

static const char *const *factor_names(const PlotRequest *request, const Confirmed *confirmed,
                                       Arena *arena) {
    return resolve_texts(request->state, confirmed->scales.names,
                         confirmed->confirmation.loadings.columns, arena);
}

static Status draw_loadings(const PlotRequest *request, Figure *figure) {
    const Confirmed *confirmed = RESULT_DETAIL(request->result, Confirmed);
    const Confirmation *fit = &confirmed->confirmation;
    const Matrix *keys = &confirmed->scales.structure.keys;
    const char *const *names = factor_names(request, confirmed, figure->arena);
    const double reach = distribution_normal_quantile(0.975);
    const char **groups = ARENA_ARRAY(figure->arena, const char *, keys->columns + 1);
    const Matrix places = matrix_create(figure->arena, keys->rows * keys->columns, 2);
    int32_t *labels = ARENA_ARRAY(figure->arena, int32_t, places.rows);
    TRY(arena_check(figure->arena, &request->task->error));

    figure_add_rule(figure, &(PlotRule){.vertical = true});
    size_t count = 0;
    memcpy(groups + 1, names, keys->columns * sizeof *groups);
    for (size_t cell = 0; cell < places.rows; cell++) {
        const size_t item = cell / keys->columns;
        const double loading = fit->loadings.values[cell];
        const double margin = reach * fit->loading_errors.values[cell];
        if (keys->values[cell] != 0) {
            figure_add_interval(figure,
                                &(PlotInterval){(double)item, loading - margin, loading + margin,
                                                (double)NAN, .horizontal = true,
                                                .ink = palette_group(cell % keys->columns + 1)});
            matrix_row(&places, count)[0] = loading;
            matrix_row(&places, count)[1] = (double)item;
            labels[count++] = (int32_t)(cell % keys->columns) + 1;
        }
    }
    figure_add_points(figure, &(PlotPoints){count,
                                            {places.values, 2},
                                            {places.values + 1, 2},
                                            .groups = {labels, keys->columns, groups, "factor"}});

    figure->title = arena_format(figure->arena, "Loadings of %s", request->result->name);
    figure->x = (PlotAxis){"standardised loading", .from_zero = true};
    figure_name_axis(figure, &figure->y, request->result->space.names, keys->rows);
    figure_add_note(figure, "lines are 95% confidence intervals");
    return STATUS_OK;
}

static Status draw_heat_map(const PlotRequest *request, Figure *figure) {
    const Confirmed *confirmed = RESULT_DETAIL(request->result, Confirmed);
    const Matrix *loadings = &confirmed->confirmation.loadings;
    const PlotHeat heat = {
        loadings->rows,     loadings->columns,      loadings->values,    -1, 1, .diverging = true,
        .title = "loading", .columns_ranked = true, .zeros_blank = true,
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
