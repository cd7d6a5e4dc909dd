/* Zooming a figure, so that panels with a common axis move together. */
#include "layer.h"

#include "base/text.h"

bool axes_have_same_names(const PlotAxis *first, const PlotAxis *second) {
    bool same = first->name_count == second->name_count;
    for (size_t index = 0; same && first->names != second->names && index < first->name_count;
         index++) {
        same = text_equal(first->names[index], second->names[index]);
    }
    return same;
}

/* Two axes are one if they list the same names or measure the same thing. */
static bool are_one_axis(const Figure *whole, const PlotAxis *first, const PlotAxis *second) {
    if (first == second || (whole->shared_axes && !whole->paired)) {
        return true;
    }
    if (first->name_count + second->name_count > 0) {
        return axes_have_same_names(first, second);
    }
    return first->label != NULL && second->label != NULL && first->hidden == second->hidden &&
           text_equal(first->label, second->label);
}

/* Ranks mean nothing on an axis of numbers. */
static void set_zoom(const Figure *figure, PlotAxis *axis, bool moves, const double ends[static 2],
                     bool by_rank) {
    moves &= !by_rank || figure_count_names(figure, axis) > 0;
    axis->zoom[0] = moves ? ends[0] : 0;
    axis->zoom[1] = moves ? ends[1] : 0;
    axis->zoom_by_rank = moves && by_rank;
}

void figure_zoom(Figure *figure, size_t panel, const double x[static 2], const double y[static 2],
                 const bool by_rank[static 2]) {
    figure->zoomed_panel = panel < figure->panel_count ? panel : 0;
    if (figure->panel_count == 0) {
        set_zoom(figure, &figure->x, true, x, by_rank[0]);
        set_zoom(figure, &figure->y, true, y, by_rank[1]);
    }
    for (size_t index = 0; panel < figure->panel_count && index < figure->panel_count; index++) {
        const Figure *target = figure->panels[panel];
        Figure *other = figure->panels[index];
        set_zoom(other, &other->x, are_one_axis(figure, &target->x, &other->x), x, by_rank[0]);
        set_zoom(other, &other->y, are_one_axis(figure, &target->y, &other->y), y, by_rank[1]);
    }
}

void figure_drop_names(Figure *figure) {
    if (figure_layer(figure, LAYER_HEAT) != NULL) {
        figure->x.name_count = figure->y.name_count = 0;
        figure->x.hidden = figure->y.hidden = true;
        figure->y.bands = NULL;
    }
}
