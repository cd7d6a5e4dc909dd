#include "loadings.h"

#include "base/macros.h"
#include "commands/scatter.h"
#include "plot/charts.h"

#include <math.h>

enum {
    PANELS_AT_ONCE = 5,
    MOST_ARROWS = 15,
    MOST_COMPONENTS = 100,
};

/* The share of the way to the farthest point that the longest arrow reaches. */
static const double arrow_reach = 0.85;

Status loadings_find_component(const PlotRequest *request, const Column *column,
                               size_t *component) {
    const Result *result = request->result;
    for (size_t index = 0; column != NULL && index < result_reduction(result)->coordinates.columns;
         index++) {
        if (result->columns[index] == column) {
            *component = index;
            return STATUS_OK;
        }
    }
    if (column == NULL) {
        return STATUS_OK;
    }
    return FAIL(&request->task->error,
                "%s is not a coordinate of %s, so it has no loadings. Choose one such as %s.",
                column->name, result->name, result->columns[0]->name);
}

static void note_first(const Loadings *loadings, size_t shown, Figure *figure) {
    if (shown < loadings->values.columns) {
        figure_add_note(figure, arena_format(figure->arena, "the first %zu of %zu %ss", shown,
                                             loadings->values.columns, loadings->noun));
    }
}

/* Which features to show for these components: all, or the `most` with the largest loadings. */
static Status choose_features(const PlotRequest *request, const size_t *components, size_t count,
                              size_t most, Figure *figure, const bool **chosen) {
    const Loadings *loadings = RESULT_DETAIL(request->result, Loadings);
    const size_t features = loadings->values.rows;
    uint32_t *order = ARENA_ARRAY(figure->arena, uint32_t, features);
    bool *shown = ARENA_ARRAY(figure->arena, bool, features);
    TRY(arena_check(figure->arena, &request->task->error));
    TRY(loadings_rank(&loadings->values, components, count, order, &request->task->error));

    for (size_t place = 0; place < size_min(most, features); place++) {
        shown[order[place]] = true;
    }
    if (features > most) {
        figure_add_note(figure, arena_format(figure->arena, "the %zu strongest of %zu features",
                                             most, features));
    }
    *chosen = shown;
    return STATUS_OK;
}

Status loadings_draw_bars(const PlotRequest *request, Figure *figure) {
    const Result *result = request->result;
    const Loadings *loadings = RESULT_DETAIL(result, Loadings);
    size_t components[MOST_COMPONENTS];
    size_t count = size_min(MOST_COMPONENTS, loadings->values.columns);
    for (size_t index = 0; index < MOST_COMPONENTS; index++) {
        components[index] = index;
    }
    if (request->x != NULL || request->y != NULL) {
        TRY(loadings_find_component(request, request->x, &components[0]));
        TRY(loadings_find_component(request, request->y, &components[1]));
        count = request->y != NULL ? 2 : 1;
    } else {
        note_first(loadings, count, figure);
    }

    SCRATCH(scratch);
    const char *titles[MOST_COMPONENTS];
    const size_t bars = loadings->values.rows;
    double *values = ARENA_ARRAY(scratch, double, count *bars);
    TRY(arena_check(scratch, &request->task->error));
    for (size_t panel = 0; panel < count; panel++) {
        titles[panel] = result_reduction(result)->axis_titles[components[panel]];
        for (size_t bar = 0; bar < bars; bar++) {
            values[panel * bars + bar] = matrix_row(&loadings->values, bar)[components[panel]];
        }
    }

    figure->title = arena_format(figure->arena, "Loadings of %s",
                                 count > 1 ? result->name
                                           : result_reduction(result)->axis_titles[components[0]]);
    if (loadings->bounded && count > 1) {
        figure->x.low = -1;
        figure->x.high = 1;
    }
    figure->most_panels = PANELS_AT_ONCE;
    chart_bars(figure, &(BarChart){
                           .count = bars,
                           .names = result->space.names,
                           .series_count = count,
                           .series_names = titles,
                           .values = values,
                           .colouring = BARS_BY_SIGN,
                           .optional = true,
                           .value_label = loadings->measure,
                       });
    return STATUS_OK;
}

Status loadings_draw_heat_map(const PlotRequest *request, Figure *figure) {
    const Result *result = request->result;
    const Loadings *loadings = RESULT_DETAIL(result, Loadings);
    const Matrix shown = matrix_create(figure->arena, loadings->values.rows,
                                       size_min(loadings->values.columns, MOST_COMPONENTS));
    TRY(arena_check(figure->arena, &request->task->error));
    for (size_t row = 0; row < shown.rows; row++) {
        for (size_t column = 0; column < shown.columns; column++) {
            matrix_row(&shown, row)[column] = matrix_row(&loadings->values, row)[column];
        }
    }
    note_first(loadings, shown.columns, figure);

    const PlotHeat heat = {
        .rows = shown.rows,
        .columns = shown.columns,
        .values = shown.values,
        .low = loadings->bounded ? -1 : 0,
        .high = loadings->bounded ? 1 : 0,
        .diverging = true,
        .title = loadings->measure,
        .columns_ranked = true,
    };
    figure->title = arena_format(figure->arena, "Loadings of %s", result->name);
    chart_heat_map(figure, &heat, result->space.names, result_reduction(result)->coordinate_names);
    return STATUS_OK;
}

Status loadings_draw_scores(const PlotRequest *request, Figure *figure) {
    const Scatter scatter = scatter_of_coordinates(request->result);
    figure->title =
        arena_format(figure->arena, "%s, with a point for each row", request->result->name);
    return scatter_draw(request, &scatter, figure);
}

/* The factor by which the longest arrow comes near the edge of the points, on either axis. */
static double arrow_scale(const Result *result, const size_t components[2]) {
    const Matrix *loadings = &RESULT_DETAIL(result, Loadings)->values;
    double scale = INFINITY;
    for (size_t axis = 0; axis < 2; axis++) {
        double farthest = 0;
        double longest = 0;
        for (size_t row = 0; row < result_reduction(result)->coordinates.rows; row++) {
            const double score =
                fabs(matrix_row(&result_reduction(result)->coordinates, row)[components[axis]]);
            farthest = score > farthest ? score : farthest;
        }
        for (size_t feature = 0; feature < loadings->rows; feature++) {
            longest = fmax(longest, fabs(matrix_row(loadings, feature)[components[axis]]));
        }
        scale = fmin(scale, arrow_reach * farthest / longest);
    }
    return scale;
}

Status loadings_draw_biplot(const PlotRequest *request, Figure *figure) {
    const Result *result = request->result;
    const Loadings *loadings = RESULT_DETAIL(result, Loadings);
    if (loadings->values.columns < 2) {
        return FAIL(&request->task->error, "A biplot needs 2 %ss, but %s has 1. Run it with n=2.",
                    loadings->noun, result->name);
    }
    size_t components[2] = {0, 1};
    TRY(loadings_find_component(request, request->x, &components[0]));
    TRY(loadings_find_component(request, request->y, &components[1]));

    PlotRequest flat = *request;
    flat.x = result->columns[components[0]];
    flat.y = result->columns[components[1]];
    flat.z = NULL;
    TRY(loadings_draw_scores(&flat, figure));
    figure->x.label = result_reduction(result)->axis_titles[components[0]];
    figure->y.label = result_reduction(result)->axis_titles[components[1]];
    figure->title = arena_format(figure->arena, "Biplot of %s", result->name);

    const bool *shown;
    const double scale = arrow_scale(result, components);
    figure_add_note(
        figure, arena_format(figure->arena, "arrows are %ss times %.2g", loadings->measure, scale));
    TRY(choose_features(request, components, 2, MOST_ARROWS, figure, &shown));
    for (size_t feature = 0; feature < loadings->values.rows; feature++) {
        const double *values = matrix_row(&loadings->values, feature);
        const PlotSegment arrow = {
            .x1 = scale * values[components[0]],
            .y1 = scale * values[components[1]],
            .ink = INK_TEXT,
            .arrow = true,
            .label = result->space.names[feature],
        };
        if (shown[feature]) {
            figure_add_segment(figure, &arrow);
        }
    }
    return STATUS_OK;
}
