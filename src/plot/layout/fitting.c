#include "fitting.h"

#include "base/macros.h"

static const double DOTS_FOR_EDGE = 3; /* of the side of the plot */
static const double ARROWS_FOR_LINE = 0.6;
static const double SPOKES_FOR_LINE = 0.62;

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

const char *fitting_join(Canvas *canvas, const char *first, const char *second) {
    return first != NULL && second != NULL ? arena_format(canvas->scratch, "%s, %s", first, second)
                                           : (first ?: second);
}

void fitting_confess(Canvas *canvas, const char **omitted, size_t shown, size_t count,
                     const char *which, const char *things) {
    if (shown < count) {
        *omitted = fitting_join(
            canvas, *omitted,
            arena_format(canvas->scratch, "%zu%s of %zu %s", shown, which, count, things));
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
    layer.radar = (RadarLayer){most, all.outlines, names, values, all.group, all.own_ranges};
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
