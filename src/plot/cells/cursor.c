/* Moving a cursor: freely inside the axes of rows, and elsewhere from one mark to the next. */
#include "stops.h"

#include "base/macros.h"

#include <math.h>

enum {
    COLUMNS_IN_STEP = 2, /* which is about as far as a line */
    COLUMNS_IN_LINE = 2,
};

/* Greater than any distance on a screen, so that one measure goes before another. */
static const double FAR = 1e4;

/* In a list, the line counts before the column. */
static const Stop *nearest_stop(Stops stops, const PlotFrame *frame, PlotCursor cursor) {
    const double line_length = frame != NULL && frame->lists[1].count > 0 ? FAR : COLUMNS_IN_LINE;
    const Stop *nearest = NULL;
    double least = HUGE_VAL;
    for (const Stop *stop = stops.items; stop < stops.items + stops.count; stop++) {
        const double distance = fabs((double)stop->column - (double)cursor.column) +
                                fabs((double)stop->line - (double)cursor.line) * line_length;
        if (stop->frame == frame && distance < least) {
            least = distance;
            nearest = stop;
        }
    }
    return nearest;
}

bool cells_read(const CellGrid *grid, PlotCursor cursor, Arena *arena, PlotReading *reading) {
    SCRATCH(scratch);
    const Stops stops = stops_find(grid, scratch);
    const Stop *nearest =
        nearest_stop(stops, cells_frame_at(grid, cursor.column, cursor.line), cursor);
    if (nearest == NULL) {
        return false;
    }

    BUFFER(text);
    for (const Stop *stop = nearest; stop < stops.items + stops.count; stop++) {
        if (stop->column == nearest->column && stop->line == nearest->line) {
            buffer_format(text, "%s%s", stop > nearest ? "; " : "", stop_describe(stop, scratch));
        }
    }
    const size_t width = nearest->width;
    *reading = (PlotReading){
        .cursor = {nearest->column, nearest->line},
        .tile_column = nearest->column - size_min(width > 0 ? (width - 1) / 2 : 0, nearest->column),
        .tile_width = width,
        .text = buffer_keep(text, arena),
        .branch = nearest->layer->kind == LAYER_TREE
                      ? figure_count_branches(nearest->figure) - nearest->index
                      : 0};
    return true;
}

typedef struct Search {
    const PlotFrame *frame;
    PlotCursor from;
    int right;
    int down;
    PlotCursor best;
    double least;
} Search;

/* How far `to` is in the search's direction, and how far to its side. */
static void measure(const Search *search, PlotCursor to, double *along, double *aside) {
    const double right = (double)to.column - (double)search->from.column;
    const double down = (double)to.line - (double)search->from.line;
    *along = right * search->right + down * search->down;
    *aside = fabs(search->right != 0 ? down : right);
}

/* Down a list, or across any other plot, a step goes to the next mark wherever it is. The other
 * way it keeps to its line or column, and then goes on to the next panel. */
static void consider(Search *search, const PlotFrame *frame, PlotCursor to) {
    double along;
    double aside;
    measure(search, to, &along, &aside);
    double cost = along * FAR + aside;

    if (frame != search->frame) {
        double gap;
        double offset;
        measure(search, frame_hold(frame, search->from), &gap, &offset);
        cost = FAR * FAR * (gap + offset) + aside * FAR + along;
        along = offset > 0 ? 0 : gap;
    } else if (aside > 0 && (frame->lists[1].count > 0) != (search->down != 0)) {
        return;
    }
    if (along > 0 && cost < search->least) {
        search->least = cost;
        search->best = to;
    }
}

bool cells_step(const CellGrid *grid, int right, int down, PlotCursor *cursor) {
    SCRATCH(scratch);
    Search search = {cells_frame_at(grid, cursor->column, cursor->line),
                     *cursor,
                     right,
                     down,
                     *cursor,
                     HUGE_VAL};
    const PlotCursor next = {(size_t)fmax((double)cursor->column + right * COLUMNS_IN_STEP, 0),
                             (size_t)fmax((double)cursor->line + down, 0)};
    for (const PlotFrame *frame = grid->frames; frame < grid->frames + grid->frame_count; frame++) {
        if (frame_rows(frame) != NULL) {
            consider(&search, frame, frame_hold(frame, next));
        }
    }
    const Stops stops = stops_find(grid, scratch);
    for (const Stop *stop = stops.items; stop < stops.items + stops.count; stop++) {
        consider(&search, stop->frame, (PlotCursor){stop->column, stop->line});
    }
    *cursor = search.best;
    return !isinf(search.least);
}
