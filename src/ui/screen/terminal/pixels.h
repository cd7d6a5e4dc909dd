/* The plot as a picture among the characters of curses. The picture's cells hold a stand-in while a
 * frame is drawn, so menus and cursors are painted over it like over any text. Then the terminal is
 * sent what it lacks of the parts that are still in sight. */
#pragma once

#include "paint.h"

typedef enum CellLook {
    LOOK_TEXT,
    LOOK_PICTURE,
    LOOK_HIGHLIGHTED, /* the picture, on another background */
} CellLook;

/* A picture as it stands on the screen. */
typedef struct Showing {
    Area area; /* empty for none */
    Display display;
    uint64_t digest; /* of its pixels */
    Arena arena;
    CellLook *looks; /* by lines */
} Showing;

typedef struct Pixels {
    Terminal *terminal;
    Settings settings;
    Display display;
    bool is_pictured; /* the grid that was laid out last */
    bool has_failed;  /* to draw or send, so cells are used until the screen is repainted */

    Arena arena;
    Picture picture; /* of that grid; without pixels until it is drawn */
    uint64_t digest;
    double drawing_seconds;

    Area area; /* in the frame that is being drawn */
    Showing shown;
    uint32_t id;     /* for kitty */
    size_t repaints; /* of the terminal, which wipe what it shows */
    size_t frames;
    double tmux_asked;
    bool watches_tmux;

    bool awaits_ack; /* of a whole picture */
    double
        writing_seconds; /* that it took to hand over, before the acknowledgement was asked for */
    double lateness;     /* a running mean of the seconds that pictures spend on the link */
} Pixels;

/* Settles how plots are to be shown now. True if they have to be laid out again. */
bool pixels_choose(Pixels *pixels, const Settings *settings);

/* True once, when plots have gone back to cells because pictures take too long to arrive. */
bool pixels_find_link_slow(Pixels *pixels);

/* As cells_draw and paint_cells, but in pixels wherever they can be had. */
MUST_CHECK Status pixels_lay_out(Pixels *pixels, Area area, const Figure *figure,
                                 const Viewport *viewport, Arena *arena, CellGrid *grid,
                                 Error *error);
void pixels_paint(Pixels *pixels, Area area, const Figure *figure, const Viewport *viewport,
                  const CellGrid *grid);

/* Ends a frame, in place of wrefresh. */
void pixels_refresh(Pixels *pixels);

void pixels_free(Pixels *pixels);
