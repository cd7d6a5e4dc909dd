/* Drawing within a rectangle of the screen. Whatever falls outside it is cut off. */
#pragma once

#include "../../page/page.h"
#include "terminal.h"

typedef struct Area {
    int left;
    int top;
    int width; /* never negative, nor the height */
    int height;
    CellStyle style;
} Area;

typedef struct Pen {
    Ink ink;
    attr_t attributes;
    Ink background;
} Pen;

#define PEN_PLAIN ((Pen){INK_DEFAULT, A_NORMAL})
#define PEN_FAINT ((Pen){INK_MUTED, A_NORMAL})
#define PEN_BOLD ((Pen){INK_DEFAULT, A_BOLD})
#define PEN_FOCUS ((Pen){INK_PRIMARY, A_BOLD})
#define PEN_HINT ((Pen){INK_PRIMARY, A_NORMAL})
#define PEN_CURSOR ((Pen){INK_PRIMARY, A_REVERSE})
#define PEN_WARNING ((Pen){INK_ACCENT, A_NORMAL})

static inline int int_min(int first, int second) {
    return first < second ? first : second;
}

static inline int int_max(int first, int second) {
    return first > second ? first : second;
}

static inline int int_clamp(int value, int low, int high) {
    return int_max(low, int_min(value, high));
}

/* A part of `area`, placed from its top left. */
Area area_part(Area area, int left, int top, int width, int height);
Area area_line(Area area, int line);
Area area_inside(Area frame);
bool area_holds(Area area, int column, int line);
bool area_equal(Area first, Area second); /* in place and size */

/* One of two spellings, by whether the area is in ASCII. */
const char *area_glyph(Area area, const char *unicode, const char *ascii);

/* These write on the area's first line, making the text safe. paint_text returns what is left of
 * the line, so that calls chain. */
Area paint_text(Area line, Pen pen, const char *text);
void paint_right(Area line, Pen pen, const char *text);
void paint_fill(Area area, Pen pen);

/* Clears the area and draws a border around it. Returns the rest of the top edge after the title.
 */
Area paint_frame(Area frame, bool focused, const char *title);

/* The same for a pane without a box, which has only a rule along its top. */
Area paint_rule(Area frame, bool focused, const char *title);

/* Text on the bottom edge of a frame, at its left or its right. */
void paint_footer(Area frame, Pen pen, const char *text, bool right);

void paint_cells(Area area, const CellGrid *grid);
void paint_reverse(Area area, int column, int line);

/* The page from line `first` on. */
void paint_page(Area area, const Page *page, size_t first);
