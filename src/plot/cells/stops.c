#include "stops.h"

#include "../marks/list.h"
#include "../marks/tree.h"
#include "base/macros.h"

static const double SLACK = 1e-6; /* of a cell */

typedef struct Finder {
    Stops stops;
    Stop next; /* with the frame, the figure and the layer */
    Arena *arena;
} Finder;

/* The linear map that takes `from` to `start` and `to` to `end`. */
static double carry(double value, double from, double to, double start, double end) {
    return start + (value - from) / (to - from) * (end - start);
}

/* A line of a million vertices has no more stops than it has cells. */
static bool repeats_last(const Stops *stops, const Stop *stop) {
    const Stop *last = stops->count > 0 ? &stops->items[stops->count - 1] : NULL;
    return last != NULL && last->layer == stop->layer && last->column == stop->column &&
           last->line == stop->line && stop->width == 0;
}

/* What lies on the border of two cells is in the earlier, as a name and the end of a bar are. */
static void add_stop(Finder *finder, double x, double y) {
    Stop stop = finder->next;
    const PlotFrame *frame = stop.frame;
    const PlotWindow window = frame->window;
    const PlotWindow edges = frame->edges;
    const double column = carry(x, window.left, window.right, edges.left, edges.right) - SLACK;
    const double line = carry(y, window.top, window.bottom, edges.top, edges.bottom) - SLACK;
    if (!(column > edges.left - 2 * SLACK && column < edges.right && line > edges.top - 2 * SLACK &&
          line < edges.bottom)) {
        return;
    }
    const PlotCursor cell =
        frame_hold(frame, (PlotCursor){(size_t)fmax(column, 0), (size_t)fmax(line, 0)});
    stop.x = x;
    stop.y = y;
    stop.column = cell.column;
    stop.line = cell.line;
    if (!repeats_last(&finder->stops, &stop)) {
        ARENA_APPEND(finder->arena, finder->stops.items, finder->stops.count, stop);
    }
}

/* The rows or columns from `begin` that one stop reads: one that has a name, or else as many as a
 * cell of the screen holds. */
static Span span_from(size_t begin, size_t count, const PlotAxis *axis, double in_cell) {
    const size_t size =
        axis->name_count > 0 ? 1 : (size_t)fmin(ceil(in_cell - SLACK), (double)count);
    return (Span){begin, size_min(begin + size_max(size, 1), count)};
}

static double span_middle(Span span) {
    return (double)(span.begin + span.end - 1) / 2;
}

static void add_tiles(Finder *finder, const PlotHeat *heat) {
    Stop *stop = &finder->next;
    const PlotWindow window = stop->frame->window;
    const PlotWindow edges = stop->frame->edges;
    const double across = fabs((window.right - window.left) / (edges.right - edges.left));
    const double down = fabs((window.bottom - window.top) / (edges.bottom - edges.top));
    const Span rows = heat_span(window.top, window.bottom, heat->rows);
    const Span columns = heat_span(window.left, window.right, heat->columns);
    stop->width = (size_t)fmin(fmax(1 / across + SLACK, 1), (double)stop->frame->width);

    for (size_t row = rows.begin; row < rows.end; row = stop->rows.end) {
        stop->rows = span_from(row, rows.end, &stop->figure->y, down);
        for (size_t column = columns.begin; column < columns.end; column = stop->columns.end) {
            stop->columns = span_from(column, columns.end, &stop->figure->x, across);
            add_stop(finder, span_middle(stop->columns), span_middle(stop->rows));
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

static void add_branches(Finder *finder, const TreeLayer *tree) {
    const PlotFrame *frame = finder->next.frame;
    const size_t tips = (size_t)lround(fabs(frame->window.top - frame->window.bottom));
    size_t count;
    const Branch *branches = tree_branches(tree, frame->lists[1], tips, finder->arena, &count);
    for (size_t index = 0; index < count && finder->arena->refused_size == 0; index++) {
        finder->next.index = branches[index].node;
        add_stop(finder, tree_height(tree, branches[index].node), branches[index].place);
    }
}

static void add_layer(Finder *finder, const PlotLayer *layer) {
    const PlotInterval *interval = &layer->interval;
    if (layer->kind == LAYER_HEAT) {
        add_tiles(finder, &layer->heat.heat);
    } else if (layer->kind == LAYER_BAR) {
        add_bar(finder, &layer->bar);
    } else if (layer->kind == LAYER_LINE && !layer->line.closed) {
        add_series(finder, layer->line.x, layer->line.y, layer->line.count);
    } else if (layer->kind == LAYER_CLOUD) {
        const PlotPoints *points = &layer->cloud->points;
        add_series(finder, points->x, points->y, points->count);
    } else if (layer->kind == LAYER_TREE) {
        add_branches(finder, &layer->tree);
    } else if (layer->kind == LAYER_MARKER) {
        add_stop(finder, layer->marker.x, layer->marker.y);
    } else if (layer->kind == LAYER_INTERVAL && interval->horizontal) {
        add_stop(finder, interval->middle, interval->at);
    } else if (layer->kind == LAYER_INTERVAL) {
        add_stop(finder, interval->at, interval->middle);
    }
}

/* Bands are redrawn to whole lines, and places on a network are no values. */
bool frame_has_values(const PlotFrame *frame) {
    if (frame == NULL || frame_rows(frame) != NULL) {
        return false;
    }
    const Figure *figure = frame->figure;
    const PlotLayer *bar = figure_layer(figure, LAYER_BAR);
    const bool is_shape = bar != NULL && bar->bar.slice;
    return !is_shape && figure->y.bands == NULL &&
           (figure_layer(figure, LAYER_HEAT) != NULL || !figure->x.hidden || !figure->y.hidden);
}

Stops stops_find(const CellGrid *grid, Arena *arena) {
    Finder finder = {.arena = arena};
    for (const PlotFrame *frame = grid->frames; frame < grid->frames + grid->frame_count; frame++) {
        Figure *figure = frame_has_values(frame) ? ARENA_NEW(arena, Figure) : NULL;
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
