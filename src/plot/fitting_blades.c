/* Giving each group of a silhouette whole lines of cells. */
#include "fitting.h"

/* Where each blade lies, from the slices that make it. They follow one another by group. */
static void find_blades(const Figure *figure, Range *blades) {
    size_t count = 0;
    const PlotBar *previous = NULL;
    for (size_t index = 0; index < figure->layer_count; index++) {
        const PlotBar *bar = &figure->layers[index].bar;
        if (figure->layers[index].kind == LAYER_BAR) {
            if (previous == NULL || previous->group != bar->group) {
                blades[count++].low = bar->y0;
            }
            blades[count - 1].high = bar->y1;
            previous = bar;
        }
    }
}

/* A line for each blade, and every further line to the one that has most rows for its lines. */
static void share_lines(const Range *blades, size_t count, size_t lines, double *shares) {
    for (size_t blade = 0; blade < count; blade++) {
        shares[blade] = 1;
    }
    for (size_t line = count; line < lines; line++) {
        size_t neediest = 0;
        double most = 0;
        for (size_t blade = 0; blade < count; blade++) {
            const double need = (blades[blade].high - blades[blade].low) / (shares[blade] + 0.5);
            neediest = need > most ? blade : neediest;
            most = fmax(most, need);
        }
        shares[neediest]++;
    }
}

Figure fitting_align_blades(Canvas *canvas, const Figure *figure, size_t lines) {
    const size_t count = figure->y.name_count;
    if (!canvas_has_cells(canvas) || figure->y.places == NULL || count == 0 || count > lines ||
        figure_layer(figure, LAYER_BAR) == NULL || figure->y.zoom[0] != figure->y.zoom[1]) {
        return *figure;
    }
    Range *blades = ARENA_ARRAY(canvas->scratch, Range, count);
    double *shares = ARENA_ARRAY(canvas->scratch, double, count);
    double *places = ARENA_ARRAY(canvas->scratch, double, count);
    if (canvas->scratch->refused_size != 0) {
        return *figure;
    }
    find_blades(figure, blades);
    share_lines(blades, count, lines, shares);

    /* The axis keeps its range, so that a window into it means the same with and without this. */
    const double line = blades[count - 1].high / (double)lines;
    Figure aligned = figure_without_marks(figure, canvas->scratch);
    double top = 0;
    for (size_t index = 0, blade = 0; index < figure->layer_count; index++) {
        PlotLayer layer = figure->layers[index];
        if (layer.kind == LAYER_BAR) {
            if (layer.bar.y0 >= blades[blade].high) {
                top += shares[blade++] * line;
            }
            const double height = (shares[blade] - (shares[blade] > 1 ? 0.25 : 0)) * line;
            const double gain = height / (blades[blade].high - blades[blade].low);
            layer.bar.y0 = top + gain * (layer.bar.y0 - blades[blade].low);
            layer.bar.y1 = top + gain * (layer.bar.y1 - blades[blade].low);
            places[blade] = top + height / 2;
        }
        figure_add_layer(&aligned, &layer);
    }
    aligned.y.places = places;
    aligned.y.zoom[1] = blades[count - 1].high;
    aligned.y.zoom[0] = 0;
    return aligned;
}
