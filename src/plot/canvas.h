/* What the layout needs of a surface to draw on. Its units are square, with y downwards: points in
 * a document, and braille dots on cells. */
#pragma once

#include "projection.h"

typedef struct Lettering {
    Ink ink;
    bool bold;
    bool small;    /* in a document */
    bool haloed;   /* in a document, marks behind it are paled */
    bool on_patch; /* it must stand out among marks of its own ink */
    double angle;  /* anticlockwise in radians, in a document */
} Lettering;

#define NAME_LETTERING ((Lettering){.ink = INK_TEXT, .small = true})
#define NUMBER_LETTERING ((Lettering){.ink = INK_MUTED, .small = true})

typedef struct Stroke {
    Ink ink;
    double weight; /* from thin to bold, up to 1; 0 for the usual */
    bool dashed;
    bool arrow;
    bool tinted; /* in a document, the inside has a wash of the ink */
} Stroke;

typedef enum Side {
    SIDE_LEFT,
    SIDE_RIGHT,
    SIDE_TOP,
    SIDE_BOTTOM,
} Side;

typedef struct Fill {
    Ink ink;
    Side base;      /* that it grows from */
    size_t group;   /* whose symbol stands for the ink where there is no colour */
    bool stacked;   /* on another bar */
    bool fine;      /* on cells, drawn in dots where they can be told apart */
    bool patterned; /* the ink has to be told from others */
    bool
        parted; /* on cells, it gives up its finer length for a gap from the bar on the next line */
} Fill;

typedef enum Emphasis {
    EMPHASIS_NONE,
    EMPHASIS_MARKER,
    EMPHASIS_CENTRE, /* of the group whose shape it has */
} Emphasis;

typedef struct Symbol {
    size_t shape; /* a group's number */
    Ink ink;
    Emphasis emphasis;
} Symbol;

/* Rows of equal rectangles from the top left, each with its share of a colour scale or NaN. */
typedef struct Tiles {
    Area area;
    size_t columns;
    size_t rows;
    const double *shares;
    bool diverging;
} Tiles;

typedef struct Cloud {
    const CloudLayer *layer;
    Projection projection;
    Area area;
    const uint8_t *marks; /* NULL for none */
    size_t mark_count;
    size_t panels; /* that share the canvas */
    bool overlaid; /* lines may be drawn across it, which symbols would hide */
} Cloud;

typedef struct Canvas Canvas;

typedef struct CanvasMethods {
    /* Text must have been made safe. It is drawn from `start`, at half its height. */
    double (*measure)(Canvas *canvas, const char *text, Lettering lettering);
    void (*text)(Canvas *canvas, Spot start, const char *text, Lettering lettering);

    void (*path)(Canvas *canvas, const Spot *spots, size_t count, Stroke stroke);
    /* A level or upright line, which on cells joins others as box-drawing characters. */
    void (*rail)(Canvas *canvas, Spot from, Spot to, Stroke stroke);
    void (*tick)(Canvas *canvas, Spot spot, Side side);
    void (*bar)(Canvas *canvas, Area area, Fill fill);
    void (*symbol)(Canvas *canvas, Spot spot, Symbol symbol);
    void (*tiles)(Canvas *canvas, const Tiles *tiles);
    void (*cloud)(Canvas *canvas, const Cloud *cloud);
    void (*clip)(Canvas *canvas, Area area);
    /* Whether text there would wipe out a symbol, as it can on cells. NULL in a document. */
    bool (*holds_symbol)(Canvas *canvas, Area area);
    /* Draws in a legend the mark that the symbol's ink has had so far, which on cells depends on
     * the room. False if it has had none. NULL in a document. */
    bool (*sample)(Canvas *canvas, Spot spot, Symbol symbol);

    /* The ink for text on a tile. */
    Ink (*ink_on_tile)(const Canvas *canvas, double share, bool diverging);
} CanvasMethods;

struct Canvas {
    const CanvasMethods *draw;
    Arena *scratch; /* a failure here leaves things undrawn, and is reported at the end */
    Area whole;
    double character; /* the width of a digit */
    double line;      /* the distance between lines of text */
    Spot cell;        /* the size of a character cell; zero in a document */
    Spot smallest_tile;
    GroupStyles styles;
    bool ascii;
    bool colourless;
    bool bare_tiles;  /* no values are written on them */
    bool dry_run;     /* the layout is only being tried, and nothing is to be drawn */
    bool places_only; /* all that is wanted is where the panels go */
};

static inline bool canvas_has_cells(const Canvas *canvas) {
    return canvas->cell.x > 0;
}

static inline bool canvas_has_room(const Canvas *canvas, Area area) {
    return area_width(area) >= canvas->character && area_height(area) >= canvas->line;
}

/* A length or place rounded down to whole cells across, or down the canvas. */
static inline double canvas_floor_x(const Canvas *canvas, double x) {
    return canvas_has_cells(canvas) ? floor(x / canvas->cell.x + 1e-9) * canvas->cell.x : x;
}

static inline double canvas_floor_y(const Canvas *canvas, double y) {
    return canvas_has_cells(canvas) ? floor(y / canvas->cell.y + 1e-9) * canvas->cell.y : y;
}

/* Text that is safe to show. */
typedef struct Phrase {
    const char *text;
    double width;
    Lettering lettering;
} Phrase;

/* Any text, or NULL for none, cut with an ellipsis to at most `room`. */
Phrase canvas_phrase(Canvas *canvas, const char *text, double room, Lettering lettering);

/* The same, but rather than cut a word it ends before a bracket or a later clause or sentence. */
Phrase canvas_heading(Canvas *canvas, const char *text, double room, Lettering lettering);

double canvas_text_width(Canvas *canvas, const char *text, Lettering lettering);

/* Puts the point `anchor` of the way along the phrase (0, 0.5 or 1) at `spot`. */
void canvas_write(Canvas *canvas, Phrase phrase, Spot spot, double anchor);

/* The symbol of a line or a marker: its group's, or else one that goes with its ink. */
Symbol canvas_symbol_for(size_t group, Ink ink, Emphasis emphasis);
