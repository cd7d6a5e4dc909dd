/* What the cursor reads on a mark: whose it is, and then its values. */
#include "stops.h"

#include "base/text.h"

#include "../projection.h"

static void add_part(Buffer *list, const char *label, const char *text) {
    if (text != NULL) {
        buffer_format(list, "%s%s%s%s", list->length > 0 ? ", " : "", label ?: "",
                      label != NULL ? " " : "", text);
    }
}

static const char *name_at(const PlotAxis *axis, double place) {
    const double index = round(place) - (double)axis->first;
    return index >= 0 && index < (double)axis->name_count ? axis->names[(size_t)index] : NULL;
}

/* What the legend calls marks of this ink. */
static const char *series_name(const Figure *figure, Ink ink) {
    const char *name = NULL;
    for (size_t index = 0; index < figure->key_count; index++) {
        if (figure->keys[index].ink == ink && name != NULL) {
            return NULL;
        }
        name = figure->keys[index].ink == ink ? figure->keys[index].name : name;
    }
    return name;
}

static const char *mark_name(const Stop *stop) {
    const PlotLayer *layer = stop->layer;
    const PlotPoints *points = layer->kind == LAYER_CLOUD ? &layer->cloud->points : NULL;
    switch (layer->kind) {
    case LAYER_LINE:
        return series_name(stop->figure, layer->line.ink);
    case LAYER_BAR:
        return series_name(stop->figure, layer->bar.ink);
    case LAYER_MARKER:
        return layer->marker.label ?: series_name(stop->figure, layer->marker.ink);
    case LAYER_CLOUD:
        return points->labels != NULL
                   ? points->labels[stop->index]
                   : series_name(stop->figure,
                                 palette_group(groups_at(&points->groups, stop->index)));
    default:
        return NULL;
    }
}

static void add_tile(Buffer *values, const Stop *stop) {
    const HeatLayer *layer = &stop->layer->heat;
    const double value = heat_value_over(&layer->heat, stop->rows, stop->columns);
    const size_t count =
        (stop->rows.end - stop->rows.begin) * (stop->columns.end - stop->columns.begin);
    add_part(values, layer->scale.title, number_brief(value).text);
    if (count > 1) {
        buffer_format(values, " (the %s of %s)", layer->heat.diverging ? "strongest" : "mean",
                      number_grouped(count).text);
    }
}

static void add_range(Buffer *text, const PlotAxis *axis, double low, double high) {
    buffer_format(text, "%s to %s", plot_axis_text(axis, low).text,
                  plot_axis_text(axis, high).text);
}

static void add_bar(Buffer *names, Buffer *values, const Stop *stop) {
    const Figure *figure = stop->figure;
    const PlotBar *bar = &stop->layer->bar;
    if (bar->horizontal) {
        add_part(values, figure->x.label, number_brief(bar->x1 - bar->x0).text);
        return;
    }
    if (figure->x.name_count == 0 && figure->x.whole) {
        add_part(names, figure->x.label, plot_axis_text(&figure->x, round(stop->x)).text);
    } else if (figure->x.name_count == 0) {
        add_part(names, figure->x.label, "");
        add_range(names, &figure->x, bar->x0, bar->x1);
    }
    add_part(values, figure->y.label, number_brief(bar->y1 - bar->y0).text);
}

static void add_box(Buffer *values, const Stop *stop) {
    const PlotInterval *box = &stop->layer->interval;
    const PlotAxis *axis = box->horizontal ? &stop->figure->x : &stop->figure->y;
    add_part(values, "median", plot_axis_text(axis, box->middle).text);
    add_part(values, "quartiles", "");
    add_range(values, axis, box->box_low, box->box_high);
}

/* A point with the error bar that runs through it, if there is one. */
static void add_point(Buffer *values, const Stop *stop) {
    const Figure *figure = stop->figure;
    if (figure->x.name_count == 0) {
        add_part(values, figure->x.label, plot_axis_text(&figure->x, stop->x).text);
    }
    if (figure->y.name_count == 0) {
        add_part(values, figure->y.label, plot_axis_text(&figure->y, stop->y).text);
    }
    for (size_t index = 0; index < figure->layer_count; index++) {
        const PlotInterval *bar = &figure->layers[index].interval;
        if (figure->layers[index].kind != LAYER_INTERVAL || bar->boxed) {
            continue;
        }
        const Spot spot = bar->horizontal ? (Spot){stop->x, stop->y} : (Spot){stop->y, stop->x};
        if (bar->at == spot.y && bar->low <= spot.x && spot.x <= bar->high) {
            buffer_add(values, " (");
            add_range(values, bar->horizontal ? &figure->x : &figure->y, bar->low, bar->high);
            buffer_add(values, ")");
            return;
        }
    }
}

static const char *describe_branch(const TreeLayer *tree, size_t node, double height,
                                   Arena *arena) {
    if (node < tree->leaves) {
        return tree->labels != NULL ? tree->labels[node] : "1 row";
    }
    return arena_format(arena, "%s, joined at %s", text_count(arena, tree->sizes[node], "row"),
                        number_brief(height).text);
}

const char *stop_describe(const Stop *stop, Arena *arena) {
    if (stop->layer->kind == LAYER_TREE) {
        return describe_branch(&stop->layer->tree, stop->index, stop->x, arena);
    }
    const Figure *figure = stop->figure;
    BUFFER(names);
    BUFFER(values);
    add_part(names, figure->y.label, name_at(&figure->y, stop->y));
    add_part(names, figure->x.label, name_at(&figure->x, stop->x));
    add_part(names, NULL, stop->frame->is_one_of_several ? figure->title : NULL);
    add_part(names, NULL, mark_name(stop));

    if (stop->layer->kind == LAYER_HEAT) {
        add_tile(values, stop);
    } else if (stop->layer->kind == LAYER_BAR) {
        add_bar(names, values, stop);
    } else if (stop->layer->kind == LAYER_INTERVAL && stop->layer->interval.boxed) {
        add_box(values, stop);
    } else {
        add_point(values, stop);
    }
    return arena_format(arena, "%s%s%s", buffer_text(names), names->length > 0 ? ": " : "",
                        buffer_text(values));
}
