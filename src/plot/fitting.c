#include "fitting.h"

#include "axis_names.h"
#include "base/macros.h"

static const double DOTS_FOR_EDGE = 3; /* of the side of the plot */
static const double ARROWS_FOR_LINE = 0.6;
static const double SPOKES_FOR_LINE = 0.62;
static const double LONGEST_JOINED_NAME = 5; /* characters; two such share a line well */

enum {
    FEWEST_KEPT = 3
};

Figure figure_without_marks(const Figure *figure, Arena *arena) {
    Figure bare = *figure;
    bare.arena = arena;
    bare.layers = NULL;
    bare.layer_count = 0;
    return bare;
}

void fitting_confess(Canvas *canvas, const char **omitted, size_t shown, size_t count,
                     const char *which, const char *things) {
    if (shown < count) {
        *omitted = arena_format(canvas->scratch, "%s%s %zu%s of %zu %s",
                                *omitted != NULL ? *omitted : "Room for",
                                *omitted != NULL ? "," : "", shown, which, count, things);
    }
}

/* Whether an item is among the `most` largest. Ties go to the earlier. */
static bool is_kept(const double *sizes, size_t count, size_t item, size_t most) {
    size_t ahead = 0;
    for (size_t other = 0; other < count && ahead < most; other++) {
        ahead += sizes[other] > sizes[item] || (sizes[other] == sizes[item] && other < item);
    }
    return ahead < most;
}

static Figure thin_edges(Canvas *canvas, const Figure *figure, Area box, const char **omitted) {
    const size_t most = (size_t)(sqrt(area_width(box) * area_height(box)) / DOTS_FOR_EDGE) + 1;
    const size_t spare = figure->edge_count - size_min(most, figure->edge_count);
    Figure thinned = *figure;
    thinned.layers += spare;
    thinned.layer_count -= spare;
    fitting_confess(canvas, omitted, most, figure->edge_count, " strongest", "edges");
    return thinned;
}

static bool is_named_arrow(const PlotLayer *layer) {
    return layer->kind == LAYER_SEGMENT && layer->segment.arrow && layer->segment.label != NULL;
}

static Figure thin_arrows(Canvas *canvas, const Figure *figure, size_t most, const char **omitted) {
    double *lengths = NULL;
    size_t count = 0;
    for (size_t index = 0; index < figure->layer_count; index++) {
        const PlotSegment *arrow = &figure->layers[index].segment;
        if (is_named_arrow(&figure->layers[index])) {
            ARENA_APPEND(canvas->scratch, lengths, count,
                         hypot(arrow->x1 - arrow->x0, arrow->y1 - arrow->y0));
        }
    }
    if (count <= most || canvas->scratch->refused_size != 0) {
        return *figure;
    }

    Figure thinned = figure_without_marks(figure, canvas->scratch);
    for (size_t index = 0, arrow = 0; index < figure->layer_count; index++) {
        if (!is_named_arrow(&figure->layers[index]) || is_kept(lengths, count, arrow++, most)) {
            figure_add_layer(&thinned, &figure->layers[index]);
        }
    }
    fitting_confess(canvas, omitted, most, count, " longest", "arrows");
    return thinned;
}

static Figure thin_spokes(Canvas *canvas, const Figure *figure, PlotLayer layer, size_t most,
                          const char **omitted) {
    const RadarLayer all = layer.radar;
    double *spreads = ARENA_ARRAY(canvas->scratch, double, all.spokes);
    double *values = ARENA_ARRAY(canvas->scratch, double, most *all.outlines);
    const char **names = ARENA_ARRAY(canvas->scratch, const char *, most);
    if (all.spokes <= most || spreads == NULL || values == NULL || names == NULL) {
        return *figure;
    }
    for (size_t spoke = 0; spoke < all.spokes; spoke++) {
        const Range range =
            range_of_series((PlotSeries){all.values + spoke, all.spokes}, all.outlines);
        spreads[spoke] = range.high - range.low;
    }

    for (size_t spoke = 0, kept = 0; spoke < all.spokes; spoke++) {
        if (is_kept(spreads, all.spokes, spoke, most)) {
            for (size_t outline = 0; outline < all.outlines; outline++) {
                values[outline * most + kept] = all.values[outline * all.spokes + spoke];
            }
            names[kept++] = all.names[spoke];
        }
    }
    layer.radar = (RadarLayer){most, all.outlines, names, values};
    Figure thinned = figure_without_marks(figure, canvas->scratch);
    figure_add_layer(&thinned, &layer);
    fitting_confess(canvas, omitted, most, all.spokes, " most telling", "spokes");
    return thinned;
}

Figure fitting_thin_marks(Canvas *canvas, const Figure *figure, Area box, const char **omitted) {
    const double lines = area_height(box) / canvas->line;
    const PlotLayer *radar = figure_layer(figure, LAYER_RADAR);
    if (!canvas_has_cells(canvas) || lines < 1 || area_width(box) <= 0) {
        return *figure;
    }
    if (figure->edge_count > 0) {
        return thin_edges(canvas, figure, box, omitted);
    }
    const size_t most = (size_t)(lines * (radar != NULL ? SPOKES_FOR_LINE : ARROWS_FOR_LINE));
    return radar != NULL ? thin_spokes(canvas, figure, *radar, size_max(most, FEWEST_KEPT), omitted)
                         : thin_arrows(canvas, figure, size_max(most, FEWEST_KEPT), omitted);
}

/* ---- Lists down the side */

static size_t bar_name(const PlotBar *bar) {
    return (size_t)lround((bar->y0 + bar->y1) / 2);
}

static void note_longest(const Figure *figure, double *lengths) {
    for (size_t index = 0; index < figure->layer_count; index++) {
        const PlotBar *bar = &figure->layers[index].bar;
        if (figure->layers[index].kind == LAYER_BAR) {
            lengths[bar_name(bar)] = fmax(lengths[bar_name(bar)], fabs(bar->x1));
        }
    }
}

/* `places` has each old name's position on `axis`, or NaN. */
static Figure move_bars(Canvas *canvas, const Figure *figure, const PlotAxis *axis,
                        const double *places) {
    Figure moved = figure_without_marks(figure, canvas->scratch);
    moved.y = *axis;
    for (size_t index = 0; index < figure->layer_count; index++) {
        PlotLayer layer = figure->layers[index];
        double shift = 0;
        if (layer.kind == LAYER_BAR) {
            shift = places[bar_name(&layer.bar)] - (double)bar_name(&layer.bar);
            layer.bar.y0 += shift;
            layer.bar.y1 += shift;
        }
        if (!isnan(shift)) {
            figure_add_layer(&moved, &layer);
        }
    }
    return moved;
}

static Figure thin_bars(Canvas *canvas, const Figure *figure, size_t panels, size_t lines,
                        const char **omitted) {
    const size_t count = figure->y.name_count;
    const bool joined =
        !canvas->ascii && count <= 2 * lines &&
        axis_names_width(canvas, &figure->y) <= LONGEST_JOINED_NAME * canvas->character;
    double *lengths = ARENA_ARRAY(canvas->scratch, double, count);
    double *places = ARENA_ARRAY(canvas->scratch, double, count);
    const char **names = ARENA_ARRAY(canvas->scratch, const char *, lines);
    Figure *copies = ARENA_ARRAY(canvas->scratch, Figure, panels);
    Figure **pointers = ARENA_ARRAY(canvas->scratch, Figure *, panels);
    if (joined || canvas->scratch->refused_size != 0) {
        return *figure;
    }

    note_longest(figure, lengths);
    for (size_t panel = 0; panel < panels; panel++) {
        note_longest(figure->panels[panel], lengths);
    }
    PlotAxis axis = figure->y;
    axis.names = names;
    axis.name_count = 0;
    for (size_t name = 0; name < count; name++) {
        places[name] = (double)NAN;
        if (is_kept(lengths, count, name, lines)) {
            places[name] = (double)axis.name_count;
            names[axis.name_count++] = figure->y.names[name];
        }
    }

    Figure thinned = move_bars(canvas, figure, &axis, places);
    for (size_t panel = 0; panel < panels; panel++) {
        copies[panel] = move_bars(canvas, figure->panels[panel], &axis, places);
        pointers[panel] = &copies[panel];
    }
    thinned.panels = pointers;
    thinned.panel_count = panels;
    fitting_confess(canvas, omitted, lines, count, " longest", "bars");
    return thinned;
}

/* Intervals past the last name that is kept fall outside the plot. */
static Figure keep_first_names(Canvas *canvas, const Figure *figure, size_t panels, size_t lines) {
    Figure cut = *figure;
    cut.y.name_count = size_min(figure->y.name_count, lines);
    Figure *copies = ARENA_ARRAY(canvas->scratch, Figure, panels);
    Figure **pointers = ARENA_ARRAY(canvas->scratch, Figure *, panels);
    if (copies == NULL || pointers == NULL) {
        return cut;
    }

    for (size_t panel = 0; panel < panels; panel++) {
        copies[panel] = *figure->panels[panel];
        copies[panel].y.name_count = size_min(copies[panel].y.name_count, lines);
        pointers[panel] = &copies[panel];
    }
    cut.panels = pointers;
    cut.panel_count = panels;
    return cut;
}

Figure fitting_shorten_list(Canvas *canvas, const Figure *figure, size_t panels, size_t lines,
                            const char **omitted) {
    const Figure *first = figure->panel_count > 0 ? figure->panels[0] : figure;
    const size_t count = first->y.name_count;
    if (!canvas_has_cells(canvas) || figure->paired || count <= lines || lines == 0) {
        return *figure;
    }
    if (figure_layer(first, LAYER_INTERVAL) != NULL) {
        fitting_confess(canvas, omitted, lines, count, "", "lines");
        return keep_first_names(canvas, figure, panels, lines);
    }
    return figure->y.optional ? thin_bars(canvas, figure, panels, lines, omitted) : *figure;
}
