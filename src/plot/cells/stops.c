#include "stops.h"

#include "../marks/list.h"
#include "base/macros.h"

typedef struct Finder {
    Stops stops;
    Stop next; /* with the frame, the figure and the layer */
    Arena *arena;
} Finder;

/* In cells from the frame's left, and from its top. */
static double cells_across(const PlotFrame *frame, double x) {
    const PlotWindow window = frame->window;
    return (x - window.left) / (window.right - window.left) * (double)frame->width;
}

static double cells_down(const PlotFrame *frame, double y) {
    const PlotWindow window = frame->window;
    return (y - window.top) / (window.bottom - window.top) * (double)frame->height;
}

static double between(double from, double to, double share) {
    return from + share * (to - from);
}

/* A line of a million vertices has no more stops than it has cells. */
static bool repeats_last(const Stops *stops, const Stop *stop) {
    const Stop *last = stops->count > 0 ? &stops->items[stops->count - 1] : NULL;
    return last != NULL && last->layer == stop->layer && last->column == stop->column &&
           last->line == stop->line;
}

/* What lies on the border of two cells is in the earlier, as a name and the end of a bar are. */
static void add_stop(Finder *finder, double x, double y) {
    Stop stop = finder->next;
    const PlotFrame *frame = stop.frame;
    const double across = cells_across(frame, x);
    const double down = cells_down(frame, y);
    if (!(across > -1e-6 && across < (double)frame->width + 1e-6 && down > -1e-6 &&
          down < (double)frame->height + 1e-6)) {
        return;
    }
    stop.x = x;
    stop.y = y;
    stop.column = frame->column + (size_t)fmax(across - 1e-6, 0);
    stop.line = frame->line + (size_t)fmax(down - 1e-6, 0);
    if (!repeats_last(&finder->stops, &stop)) {
        ARENA_APPEND(finder->arena, finder->stops.items, finder->stops.count, stop);
    }
}

static Span span_of_cell(double from, double to, size_t cell, size_t cells, size_t count) {
    return heat_span(between(from, to, (double)cell / (double)cells),
                     between(from, to, (double)(cell + 1) / (double)cells), count);
}

static double span_middle(Span span) {
    return (double)(span.begin + span.end - 1) / 2;
}

/* One for each tile, or where tiles are smaller than cells, for each cell. */
static void add_tiles(Finder *finder, const PlotHeat *heat) {
    Stop *stop = &finder->next;
    const PlotFrame *frame = stop->frame;
    const PlotWindow window = frame->window;
    stop->width = (size_t)fmax(cells_across(frame, 1) - cells_across(frame, 0) + 1e-6, 1);

    for (size_t line = 0; line < frame->height; line++) {
        const Span rows = span_of_cell(window.top, window.bottom, line, frame->height, heat->rows);
        if (rows.end <= stop->rows.end) {
            continue;
        }
        stop->rows = rows;
        for (size_t column = 0; column < frame->width; column++) {
            stop->columns =
                span_of_cell(window.left, window.right, column, frame->width, heat->columns);
            if (stop->columns.begin < stop->columns.end) {
                add_stop(finder, span_middle(stop->columns), span_middle(rows));
            }
        }
    }
}

static void add_series(Finder *finder, PlotSeries x, PlotSeries y, size_t count) {
    for (size_t index = 0; index < count; index++) {
        finder->next.index = index;
        add_stop(finder, plot_series_at(x, index), plot_series_at(y, index));
    }
}

/* A bar that the zoom cuts off is read where it leaves the plot. */
static void add_bar(Finder *finder, const PlotBar *bar) {
    const PlotWindow window = finder->next.frame->window;
    if (bar->horizontal) {
        add_stop(finder, fmin(fmax(bar->x1, window.left), window.right), (bar->y0 + bar->y1) / 2);
    } else {
        add_stop(finder, (bar->x0 + bar->x1) / 2, fmin(bar->y1, window.top));
    }
}

static void add_layer(Finder *finder, const PlotLayer *layer) {
    const PlotInterval *interval = &layer->interval;
    if (layer->kind == LAYER_HEAT) {
        add_tiles(finder, &layer->heat.heat);
    } else if (layer->kind == LAYER_BAR && !layer->bar.slice) {
        add_bar(finder, &layer->bar);
    } else if (layer->kind == LAYER_LINE && !layer->line.closed) {
        add_series(finder, layer->line.x, layer->line.y, layer->line.count);
    } else if (layer->kind == LAYER_CLOUD) {
        const PlotPoints *points = &layer->cloud->points;
        add_series(finder, points->x, points->y, points->count);
    } else if (layer->kind == LAYER_MARKER) {
        add_stop(finder, layer->marker.x, layer->marker.y);
    } else if (layer->kind == LAYER_INTERVAL && interval->horizontal) {
        add_stop(finder, interval->middle, interval->at);
    } else if (layer->kind == LAYER_INTERVAL) {
        add_stop(finder, interval->at, interval->middle);
    }
}

/* Bands are redrawn to whole lines, and places on a network are no values. */
static bool has_values(const PlotFrame *frame) {
    const Figure *figure = frame->figure;
    return frame_rows(frame) == NULL && figure->y.bands == NULL &&
           (figure_layer(figure, LAYER_HEAT) != NULL || !figure->x.hidden || !figure->y.hidden);
}

Stops stops_find(const CellGrid *grid, Arena *arena) {
    Finder finder = {.arena = arena};
    for (const PlotFrame *frame = grid->frames; frame < grid->frames + grid->frame_count; frame++) {
        Figure *figure = has_values(frame) ? ARENA_NEW(arena, Figure) : NULL;
        if (figure == NULL) {
            continue;
        }
        *figure = lists_excerpt(frame->figure, frame->lists, arena);
        for (size_t index = 0; arena->refused_size == 0 && index < figure->layer_count; index++) {
            finder.next = (Stop){frame, figure, &figure->layers[index]};
            add_layer(&finder, &figure->layers[index]);
        }
    }
    return finder.stops;
}
