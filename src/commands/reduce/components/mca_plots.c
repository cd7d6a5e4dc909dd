#include "mca_plots.h"

#include "../loadings.h"
#include "../scree.h"
#include "base/macros.h"
#include "base/sort.h"
#include "plot/charts.h"
#include "session/space.h"

#include <string.h>

enum {
    MOST_LABELLED = 100, /* of those that contribute most */
    MOST_ARROWS = 15,
    BAR_PANELS = 3,
};

Status mca_rank_columns(const Mca *mca, const size_t *dimensions, size_t count, uint32_t *order,
                        Error *error) {
    SCRATCH(scratch);
    const Matrix *contributions = &mca->contributions;
    double *keys = ARENA_ARRAY(scratch, double, contributions->rows);
    TRY(arena_check(scratch, error));

    /* Rounded to single precision, so that columns which tie stay in their order. */
    for (size_t column = 0; column < contributions->rows; column++) {
        for (size_t index = 0; index < count; index++) {
            keys[column] += matrix_row(contributions, column)[dimensions[index]] *
                            mca->shares[dimensions[index]];
        }
        keys[column] = (double)(float)keys[column];
    }
    return sort_order_falling(keys, contributions->rows, order, error);
}

static Status choose_plane(const PlotRequest *request, Figure *figure, size_t plane[2]) {
    const ReductionPart *reduction = result_reduction(request->result);
    plane[0] = 0;
    plane[1] = reduction->coordinates.columns > 1;
    TRY(loadings_find_component(request, request->x, &plane[0]));
    TRY(loadings_find_component(request, request->y, &plane[1]));
    figure->x.label = reduction->axis_titles[plane[0]];
    figure->y.label = reduction->axis_titles[plane[1]];
    return STATUS_OK;
}

/* A category goes by its value alone, unless another feature has the same or it is only a code. */
static const char *short_name(const Space *space, size_t column) {
    const ColumnList *columns = &space->features->columns;
    const char *level = columns->columns[column]->level;
    bool is_clear = level != NULL && strpbrk(level, "0123456789") != level;
    for (size_t other = 0; is_clear && other < columns->count; other++) {
        const char *rival = columns->columns[other]->level;
        is_clear = other == column || rival == NULL || strcmp(rival, level) != 0;
    }
    return is_clear ? level : space->names[column];
}

static Status draw_categories(const PlotRequest *request, Figure *figure) {
    const Space *space = &request->result->space;
    const Mca *mca = RESULT_DETAIL(request->result, Mca);
    const size_t columns = mca->places.rows;
    size_t plane[2];
    uint32_t *order = ARENA_ARRAY(figure->arena, uint32_t, columns);
    double *places = ARENA_ARRAY(figure->arena, double, 2 * columns);
    const char **labels = ARENA_ARRAY(figure->arena, const char *, columns);
    TRY(arena_check(figure->arena, &request->task->error));
    TRY(choose_plane(request, figure, plane));
    TRY(mca_rank_columns(mca, plane, 2, order, &request->task->error));

    size_t count = 0;
    for (size_t rank = 0; rank < columns; rank++) {
        const double *place = matrix_row(&mca->places, order[rank]);
        const char *label = rank < MOST_LABELLED ? short_name(space, order[rank]) : NULL;
        if (sample_kind(&space->sample, order[rank]) == FEATURE_NOMINAL) {
            places[2 * count] = place[plane[0]];
            places[2 * count + 1] = place[plane[1]];
            labels[count++] = label;
        } else if (label != NULL && rank - count < MOST_ARROWS) {
            figure_add_segment(figure, &(PlotSegment){.x1 = place[plane[0]],
                                                      .y1 = place[plane[1]],
                                                      .ink = INK_ACCENT,
                                                      .arrow = true,
                                                      .label = label});
        }
    }
    figure_add_points(figure, &(PlotPoints){.count = count,
                                            .x = {places, 2},
                                            .y = {places + 1, 2},
                                            .ink = INK_PRIMARY,
                                            .labels = labels});
    figure_add_marker(figure, &(PlotMarker){.ink = INK_MUTED, .label = "average"});

    figure->title = arena_format(figure->arena, "Categories of %s", request->result->name);
    if (mca->is_mixed) {
        figure_add_note(figure, "arrows are the correlations of numbers");
    }
    return STATUS_OK;
}

static Status draw_features(const PlotRequest *request, Figure *figure) {
    const Result *result = request->result;
    const Matrix *shares = &RESULT_DETAIL(result, Mca)->eta_squared;
    const char *const *names = space_feature_names(&result->space, figure->arena);
    size_t plane[2];
    TRY(choose_plane(request, figure, plane));
    figure->x.from_zero = figure->y.from_zero = true;
    figure->title = "The share of each dimension that a feature explains";
    figure_add_points(figure, &(PlotPoints){.count = shares->rows,
                                            .x = {shares->values + plane[0], shares->columns},
                                            .y = {shares->values + plane[1], shares->columns},
                                            .ink = INK_PRIMARY,
                                            .labels = names});
    return STATUS_OK;
}

static Status draw_contributions(const PlotRequest *request, Figure *figure) {
    const Result *result = request->result;
    const Mca *mca = RESULT_DETAIL(result, Mca);
    const size_t columns = mca->places.rows;
    const size_t panels = size_min(BAR_PANELS, mca->places.columns);
    double *values = ARENA_ARRAY(figure->arena, double, panels *columns);
    TRY(arena_check(figure->arena, &request->task->error));

    for (size_t cell = 0; cell < panels * columns; cell++) {
        values[cell] =
            copysign(100 * matrix_row(&mca->contributions, cell % columns)[cell / columns],
                     matrix_row(&mca->places, cell % columns)[cell / columns]);
    }
    figure->title = "Contributions, with the sign of each category's side";
    chart_bars(figure, &(BarChart){.count = columns,
                                   .names = result->space.names,
                                   .series_count = panels,
                                   .series_names = result_reduction(result)->axis_titles,
                                   .values = values,
                                   .colouring = BARS_BY_SIGN,
                                   .optional = true,
                                   .value_label = "%"});
    return STATUS_OK;
}

static Status draw_scree(const PlotRequest *request, Figure *figure) {
    const Mca *mca = RESULT_DETAIL(request->result, Mca);
    const Scree scree = {mca->eigenvalues, mca->rank, mca->inertia, mca->places.columns, NULL};
    return scree_draw(&scree, figure, &request->task->error);
}

static const Legend categories_legend = {
    .caption = "Map of the categories",
    .note = "Categories that lie near each other tend to be found in the same rows. Rare ones lie "
            "far from the centre.",
};

static const Legend scatter_legend = {
    .caption = "The rows on the first two dimensions",
    .note = "Each axis gives its share of the inertia.",
};

const PlotKind mca_plots[] = {
    {"categories", draw_categories, &categories_legend},
    {"scatter", loadings_draw_scores, &scatter_legend},
    {"contributions", draw_contributions},
    {"features", draw_features},
    {"scree", draw_scree},
    {0},
};
