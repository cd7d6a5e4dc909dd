/* Figures on a grid of character cells, in braille or ASCII. Columns and lines count from 0 at the
 * top left. */
#pragma once

#include "base/buffer.h"
#include "plot/figure.h"

typedef struct CellStyle {
    bool ascii;
    ColourDepth depth;
    bool light; /* the terminal's background */
} CellStyle;

typedef struct PlotCell {
    uint32_t character; /* 0 in the second cell of a wide character */
    uint32_t combining; /* 0 for none */
    uint8_t foreground; /* an Ink, for palette_terminal */
    uint8_t background;
    bool bold;
    bool dim;
    bool reverse;
} PlotCell;

/* The values at the edges of a plot. On a reversed axis they run from high to low. */
typedef struct PlotWindow {
    double left;
    double right;
    double bottom;
    double top;
} PlotWindow;

/* How a figure is looked at. All zero is the whole of it, and for 3-D a view from above a corner.
 */
typedef struct Viewport {
    bool zoomed;
    size_t panel;      /* the one that is zoomed */
    PlotWindow window; /* if zoomed; an axis whose ends are equal is left to fit */
    bool by_rank[2];   /* on x and y, as PlotAxis.zoom_by_rank */
    double yaw;        /* in radians, from the usual view */
    double pitch;
    const uint8_t *marks; /* by position in the table: points that are not 0 here stand out */
    size_t mark_count;
} Viewport;

/* The names of an axis that are on show: those from `begin` to before `end`. */
typedef struct PlotList {
    size_t count; /* in all; 0 on an axis of numbers */
    size_t begin;
    size_t end;
    size_t room;  /* how many would fit */
    bool by_rank; /* they are counted along the axis's ranking */
} PlotList;

/* Where one panel's data were drawn. It is valid for as long as the figure. */
typedef struct PlotFrame {
    const Figure *figure;
    size_t panel;
    size_t column; /* the cells inside the axes */
    size_t line;
    size_t width;
    size_t height;
    PlotWindow edges;  /* the same in fractions of cells, since a picture's axes lie anywhere */
    PlotWindow window; /* for 3-D, in the plane of the screen */
    double yaw;
    double pitch;
    PlotList lists[2];      /* on x and y */
    bool is_one_of_several; /* the figure has panels */
    Viewport asked;         /* the zoom that it was drawn with */
} PlotFrame;

typedef struct CellGrid {
    size_t width;
    size_t height;
    CellStyle style;
    PlotCell *cells; /* by lines */
    PlotFrame *frames;
    size_t frame_count; /* one for each panel that had room; possibly none */
} CellGrid;

/* Draws at any size, in time linear in the marks and the cells. `viewport` may be NULL. */
MUST_CHECK Status cells_draw(const Figure *figure, size_t width, size_t height, CellStyle style,
                             const Viewport *viewport, Arena *arena, CellGrid *grid, Error *error);

/* The height, up to `most`, that suits the figure where height is free, as in a printed report. */
size_t cells_natural_height(const Figure *figure, size_t width, size_t most);

/* Appends the lines up to the last that is used, without trailing spaces, and with ANSI colours
 * unless the style has none. */
void cells_add_text(const CellGrid *grid, Buffer *text);

/* The frame that holds a cell, or else the nearest one; NULL if there is none. */
const PlotFrame *cells_frame_at(const CellGrid *grid, size_t column, size_t line);

/* The frame's points if they are rows of the table, and otherwise NULL. So it is for no frame. */
const PlotPoints *frame_rows(const PlotFrame *frame);

static inline bool frame_is_solid(const PlotFrame *frame) {
    return frame_rows(frame) != NULL && frame_rows(frame)->z.values != NULL;
}

/* Whether some names on x (0) or y (1) have no room. */
static inline bool frame_is_cut(const PlotFrame *frame, size_t axis) {
    return frame != NULL &&
           frame->lists[axis].end - frame->lists[axis].begin < frame->lists[axis].count;
}

typedef struct PlotCursor {
    size_t column;
    size_t line;
} PlotCursor;

/* The nearest cell inside the frame's axes. */
PlotCursor frame_hold(const PlotFrame *frame, PlotCursor cursor);

/* Moves the cursor one step, in a direction of which one part is 0. Among rows that is to a cell
 * inside the axes, and elsewhere to the next mark with a value. False if there is none that way. */
bool cells_step(const CellGrid *grid, int right, int down, PlotCursor *cursor);

/* Whether the cursor has marks to read there. */
bool frame_has_values(const PlotFrame *frame);

typedef struct PlotReading {
    PlotCursor cursor;  /* on the mark */
    size_t tile_column; /* the cells of a heat map's tile, on that line */
    size_t tile_width;  /* 0 for any other mark */
    const char *text;
    size_t branch; /* as figure_count_branches numbers them; 0 for any other mark */
} PlotReading;

/* The names and values of the mark nearest to a cell. False in a plot of rows, or without marks. */
bool cells_read(const CellGrid *grid, PlotCursor cursor, Arena *arena, PlotReading *reading);

typedef struct FramePoint {
    uint32_t row; /* its position in the table */
    size_t column;
    size_t line;
    double x;
    double y;
} FramePoint;

/* Find the visible point nearest to a cell, and the visible point of a table's row. Only points
 * that are rows count. False if there is none. */
bool frame_nearest(const PlotFrame *frame, size_t column, size_t line, FramePoint *point);
bool frame_find_row(const PlotFrame *frame, uint32_t row, FramePoint *point);

/* Sets marks[row] to 1 for the points in the box with these two cells as its corners, and returns
 * their number. `window`, unless NULL, receives the box in data coordinates. */
size_t frame_brush(const PlotFrame *frame, size_t column0, size_t line0, size_t column1,
                   size_t line1, uint8_t *marks, size_t mark_count, PlotWindow *window);

/* Magnifies by `factor` (below 1 to draw back), keeping a cell where it is. */
void viewport_zoom(Viewport *viewport, const PlotFrame *frame, double factor, size_t column,
                   size_t line);

/* Moves the window right and up by shares of its size. A list moves by whole names, and one that
 * shows its strongest by a whole page, since they do not stand in order of rank. */
void viewport_pan(Viewport *viewport, const PlotFrame *frame, double right, double up);

/* Shows the page of panels that holds this one. Names that they all list stay as they are. */
void viewport_show_panel(Viewport *viewport, const PlotFrame *frame, size_t panel);
