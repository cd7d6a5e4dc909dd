#include "detail.h"

#include "plot/charts.h"

static PlotSeries series_of(const CarelessDetail *model, size_t index) {
    return (PlotSeries){model->careless.indices.values + index, CARELESS_INDICES};
}

static Status draw_indices(const PlotRequest *request, Figure *figure) {
    const CarelessDetail *model = RESULT_DETAIL(request->result, CarelessDetail);
    figure->title = "Signs of careless answers, in rows";
    figure->panel_columns = 2;
    for (size_t index = 0; index < CARELESS_RANDOM; index++) {
        const bool is_absent = index == CARELESS_MAHALANOBIS
                                   ? model->careless.is_singular
                                   : index == CARELESS_EVENODD &&
                                         model->careless.key.scale_count < CARELESS_FEWEST_SCALES;
        if (!is_absent) {
            Figure panel = {.arena = figure->arena, .x.label = careless_titles[index]};
            chart_histogram(&panel, series_of(model, index), model->careless.indices.rows,
                            &(PlotGroups){model->groups, 3, careless_groups});
            panel.y.label = NULL;
            panel.key_count =
                figure->panel_count == 0 ? panel.key_count : 0; /* one legend serves */
            figure_add_panel(figure, &panel);
        }
    }
    return STATUS_OK;
}

static Status draw_rows(const PlotRequest *request, Figure *figure) {
    const CarelessDetail *model = RESULT_DETAIL(request->result, CarelessDetail);
    const size_t upright = model->careless.is_singular ? CARELESS_RANDOM : CARELESS_MAHALANOBIS;
    figure->title = "Flagged rows among the others";
    figure->x.label = careless_titles[CARELESS_IRV];
    figure->y.label = careless_titles[upright];
    figure_add_points(figure, &(PlotPoints){.count = model->careless.indices.rows,
                                            .x = series_of(model, CARELESS_IRV),
                                            .y = series_of(model, upright),
                                            .groups = {model->groups, 3, careless_groups},
                                            .rows = request->result->space.rows});
    return STATUS_OK;
}

const PlotKind careless_plots[] = {{"flagged", draw_rows}, {"indices", draw_indices}, {0}};
