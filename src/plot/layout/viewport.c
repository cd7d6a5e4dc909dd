/* Zooming and panning. An axis of numbers moves freely, and a list by whole names. */
#include "plot/cells.h"

#include "../layer.h"
#include "base/macros.h"

static const double FINEST_WINDOW = 1e-11; /* as a share of its values, so that they still differ */

/* One axis of a frame, and the ends that the viewport gives it. */
typedef struct Track {
    const PlotAxis *axis;
    PlotList list;
    double *from; /* the left or the bottom */
    double *to;
    bool *by_rank;
} Track;

/* Points the viewport at the frame. It keeps its own window if that is the frame's already, so that
 * keys pressed between two draws add up. */
static void take_frame(Viewport *viewport, const PlotFrame *frame, Track tracks[static 2]) {
    PlotWindow *window = &viewport->window;
    if (!viewport->zoomed || viewport->panel != frame->panel) {
        *window = frame->lists[1].count > 0 ? frame->asked.window : frame->window;
        viewport->by_rank[0] = frame->asked.by_rank[0];
        viewport->by_rank[1] = frame->asked.by_rank[1];
    }
    viewport->zoomed = true;
    viewport->panel = frame->panel;

    const Figure *figure = frame->figure;
    tracks[0] =
        (Track){&figure->x, frame->lists[0], &window->left, &window->right, &viewport->by_rank[0]};
    tracks[1] =
        (Track){&figure->y, frame->lists[1], &window->bottom, &window->top, &viewport->by_rank[1]};
}

/* The present ends of an axis of numbers. */
static Range track_ends(Track track, double from, double to) {
    return *track.from != *track.to ? (Range){*track.from, *track.to} : (Range){from, to};
}

/* A window too small or too large to compute with leaves the view as it was. */
static void show_numbers(Track track, double from, double to) {
    if (plot_is_drawable(from) && plot_is_drawable(to) &&
        fabs(to - from) > fmax(FINEST_WINDOW * fabs(from), 1e-290)) {
        *track.from = from;
        *track.to = to;
    }
}

/* Whether the names on show were picked by their strength. */
static bool shows_strongest(Track track) {
    const PlotList list = track.list;
    return list.by_rank && track.axis->ranking != NULL && list.end - list.begin < list.count;
}

/* Shows `size` names from `begin`, as far as the list goes. If they fill the room, the zoom runs on
 * to the end, so that more room shows more; and from the start that is no zoom at all. */
static void show_names(Track track, double begin, double size) {
    const PlotList list = track.list;
    const double most = (double)size_min(list.room, list.count);
    size = fmin(fmax(size, 1), most);
    begin = fmin(fmax(round(begin), 0), (double)list.count - size);

    *track.by_rank = shows_strongest(track) || track.axis->ranking == NULL;
    const double end = size == most ? (double)list.count : begin + size;
    const bool whole = end - begin == (double)list.count && (*track.by_rank || size == end);
    *track.from = whole ? 0 : begin - 0.5;
    *track.to = whole ? 0 : end - 0.5;
}

/* `share` is how far along the axis the fixed place is, from the left or the top. */
static void zoom_names(Track track, double factor, double share) {
    const double shown = (double)(track.list.end - track.list.begin);
    const double size = factor > 1 ? floor(shown / factor) : ceil(shown / factor);
    const double fixed = shows_strongest(track) ? 0 : share;
    show_names(track, (double)track.list.begin + fixed * (shown - size), size);
}

void viewport_zoom(Viewport *viewport, const PlotFrame *frame, double factor, size_t column,
                   size_t line) {
    Track tracks[2];
    take_frame(viewport, frame, tracks);
    const PlotWindow window = frame->window;
    const Range ends[] = {track_ends(tracks[0], window.left, window.right),
                          track_ends(tracks[1], window.bottom, window.top)};
    const double shares[] = {((double)column + 0.5 - (double)frame->column) / (double)frame->width,
                             ((double)line + 0.5 - (double)frame->line) / (double)frame->height};

    for (size_t axis = 0; axis < 2; axis++) {
        if (tracks[axis].list.count > 0) {
            zoom_names(tracks[axis], factor, shares[axis]);
            continue;
        }
        const Range range = ends[axis];
        const double fixed =
            range.low + (axis == 0 ? shares[0] : 1 - shares[1]) * (range.high - range.low);
        show_numbers(tracks[axis], fixed + (range.low - fixed) / factor,
                     fixed + (range.high - fixed) / factor);
    }
}

static void pan_names(Track track, double share) {
    const double shown = (double)(track.list.end - track.list.begin);
    const double step = shows_strongest(track) ? shown : ceil(fabs(share) * shown);
    show_names(track, (double)track.list.begin + copysign(step, share), shown);
}

void viewport_pan(Viewport *viewport, const PlotFrame *frame, double right, double up) {
    Track tracks[2];
    take_frame(viewport, frame, tracks);
    const PlotWindow window = frame->window;
    const Range ends[] = {track_ends(tracks[0], window.left, window.right),
                          track_ends(tracks[1], window.bottom, window.top)};
    const double shares[] = {right, up};

    for (size_t axis = 0; axis < 2; axis++) {
        const double shift = shares[axis] * (ends[axis].high - ends[axis].low);
        if (shares[axis] != 0 && tracks[axis].list.count > 0) {
            pan_names(tracks[axis], axis == 0 ? right : -up);
        } else if (shares[axis] != 0) {
            show_numbers(tracks[axis], ends[axis].low + shift, ends[axis].high + shift);
        }
    }
}

void viewport_show_panel(Viewport *viewport, const PlotFrame *frame, size_t panel) {
    Track tracks[2];
    take_frame(viewport, frame, tracks);
    for (size_t axis = 0; axis < 2; axis++) {
        if (tracks[axis].list.count == 0) {
            *tracks[axis].from = *tracks[axis].to = 0;
        }
    }
    viewport->panel = panel;
}
