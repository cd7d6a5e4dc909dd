/* The canvas that cairo draws, in points. */
#pragma once

#include "../canvas.h"
#include "base/error.h"

#include <pango/pangocairo.h>

#define DOCUMENT_LINE 11.5 /* the distance between lines of text */

/* What is drawn on: white paper, or a terminal's background. */
typedef struct Theme {
    uint32_t paper;
    bool dark;
} Theme;

#define THEME_PAPER ((Theme){.paper = 0xffffff})

uint32_t theme_ink(Theme theme, Ink ink);
uint32_t theme_scale(Theme theme, double share, bool diverging);

/* How finely a terminal's picture is drawn, since each detail costs bytes on the link. */
typedef struct Detail {
    size_t most_dots;   /* in the whole figure */
    double tile_pixels; /* the smallest tile */
    bool translucent;   /* marks show through each other */
    bool smooth_marks;
    bool smooth_text;
    bool bare_tiles;
} Detail;

typedef struct DocumentCanvas {
    Canvas canvas;
    cairo_t *cairo;
    PangoLayout *layout; /* for one piece of text after another */
    Theme theme;
    const Detail *detail; /* NULL in a file */

    /* A picture may be drawn again in less detail, and then finds its clouds' densities in this
     * list, in the order in which they are met. */
    struct Crowd **next_crowd;
    Arena *crowd_arena;

    double dpi;
    bool raster; /* the file is an image itself, so its size does not depend on the marks */
} DocumentCanvas;

static inline DocumentCanvas *document_canvas_of(Canvas *canvas) {
    return (DocumentCanvas *)canvas;
}

static inline Theme theme_of(const Canvas *canvas) {
    return ((const DocumentCanvas *)canvas)->theme;
}

static inline uint32_t document_rgb(const Canvas *canvas, Ink ink) {
    return theme_ink(theme_of(canvas), group_styles_ink(&canvas->styles, ink));
}

/* In a picture a scale has steps, though too fine to be seen. */
uint32_t document_scale_rgb(const Canvas *canvas, double share, bool diverging);

/* Refuses when Pango would be short of memory or threads, since it would end the program. */
MUST_CHECK Status document_require_resources(Error *error);

/* Also paints the paper. The caller keeps and frees `layout`, from document_text_start. */
DocumentCanvas document_canvas_create(cairo_t *cairo, PangoLayout *layout, Spot size, double dpi,
                                      bool raster, Theme theme, Arena *scratch);

/* `detail` is NULL for a file. */
PangoLayout *document_text_start(const Detail *detail);
double document_text_measure(Canvas *canvas, const char *text, Lettering lettering);
void document_text(Canvas *canvas, Spot start, const char *text, Lettering lettering);

void document_set_colour(cairo_t *cairo, uint32_t rgb, double opacity);

/* Makes a group's symbol the path, and returns whether it is hollow. Noise is a thin cross. */
bool document_trace_shape(cairo_t *cairo, size_t group, Spot spot, double radius);

/* Paints a group's symbol in the present colour, with the area of a disc of this radius. */
void document_paint_shape(cairo_t *cairo, size_t shape, Spot spot, double radius);

/* Stretches premultiplied 0xAARRGGBB pixels over an area. They may be freed afterwards. */
void document_paint_image(cairo_t *cairo, Area area, const uint32_t *pixels, size_t width,
                          size_t height);
