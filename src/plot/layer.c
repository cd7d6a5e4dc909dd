#include "layer.h"

Range range_of_series(PlotSeries series, size_t count) {
    enum {
        LANES = 4 /* so that one comparison need not wait for the last */
    };
    Range lanes[LANES] = {RANGE_EMPTY, RANGE_EMPTY, RANGE_EMPTY, RANGE_EMPTY};
    size_t done = 0;
    for (; series.values != NULL && done + LANES <= count; done += LANES) {
        range_include(&lanes[0], plot_series_at(series, done));
        range_include(&lanes[1], plot_series_at(series, done + 1));
        range_include(&lanes[2], plot_series_at(series, done + 2));
        range_include(&lanes[3], plot_series_at(series, done + 3));
    }

    Range range = RANGE_EMPTY;
    for (; series.values != NULL && done < count; done++) {
        range_include(&range, plot_series_at(series, done));
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        range_include(&range, lanes[lane].low);
        range_include(&range, lanes[lane].high);
    }
    return range;
}

Range range_widened(Range range) {
    if (range.low > range.high) {
        return (Range){0, 1};
    }
    const double size = fmax(fabs(range.low), fabs(range.high));
    if (range.high - range.low > fmax(size * 1e-13, 1e-290)) {
        return range;
    }
    const double margin = size > 1e-290 && (size < 1 || size > 1e6) ? size / 2 : 1;
    return (Range){range.low - margin, range.high + margin};
}

const char *groups_name(const PlotGroups *groups, size_t group, Arena *arena) {
    if (groups->names != NULL && groups->names[group] != NULL) {
        return arena_text(arena, groups->names[group]);
    }
    return group == 0 ? "noise" : arena_format(arena, "%zu", group);
}

const PlotLayer *figure_layer(const Figure *figure, LayerKind kind) {
    for (size_t index = 0; index < figure->layer_count; index++) {
        if (figure->layers[index].kind == kind) {
            return &figure->layers[index];
        }
    }
    return NULL;
}

size_t figure_count_names(const Figure *figure, const PlotAxis *axis) {
    const PlotLayer *tree = axis == &figure->y ? figure_layer(figure, LAYER_TREE) : NULL;
    return tree != NULL ? tree->tree.leaves : axis->name_count;
}

Range figure_extent(const Figure *figure, size_t axis) {
    Range extent = RANGE_EMPTY;
    for (size_t index = 0; index < figure->layer_count; index++) {
        range_include(&extent, figure->layers[index].extent[axis].low);
        range_include(&extent, figure->layers[index].extent[axis].high);
    }
    return extent;
}

bool figure_is_spatial(const Figure *figure) {
    const PlotLayer *layer = figure_layer(figure, LAYER_CLOUD);
    return layer != NULL && layer->cloud->points.z.values != NULL;
}

const ColourScale *figure_colour_scale(const Figure *figure) {
    for (size_t index = 0; index < figure->layer_count; index++) {
        const PlotLayer *layer = &figure->layers[index];
        if (layer->kind == LAYER_HEAT) {
            return &layer->heat.scale;
        }
        if (layer->kind == LAYER_CLOUD && layer->cloud->points.shade.values != NULL) {
            return &layer->cloud->scale;
        }
    }
    return NULL;
}

const PlotPoints *figure_points(const Figure *figure) {
    const PlotLayer *layer = figure_layer(figure, LAYER_CLOUD);
    for (size_t panel = 0; layer == NULL && panel < figure->panel_count; panel++) {
        layer = figure_layer(figure->panels[panel], LAYER_CLOUD);
    }
    return layer != NULL ? &layer->cloud->points : NULL;
}
