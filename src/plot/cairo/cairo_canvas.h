/* The canvas that cairo draws, in points. */
#pragma once

#include "../canvas.h"
#include "cairo_library.h"

typedef struct PaperCanvas {
    Canvas canvas;
    Easel easel;
    PangoLayout *layout; /* for one piece of text after another */
    double dpi;
    bool raster; /* the file is an image itself, so its size does not depend on the marks */
} PaperCanvas;

static inline PaperCanvas *paper_canvas_of(Canvas *canvas) {
    return (PaperCanvas *)canvas;
}

/* Also paints the paper white. The caller keeps and frees `layout`, from paper_text_start. */
PaperCanvas paper_canvas_create(const Easel *easel, PangoLayout *layout, Spot size, double dpi,
                                bool raster, Arena *scratch);

PangoLayout *paper_text_start(const Easel *easel);
double paper_text_measure(Canvas *canvas, const char *text, Lettering lettering);
void paper_text(Canvas *canvas, Spot start, const char *text, Lettering lettering);

void paper_set_colour(const Easel *easel, uint32_t rgb, double opacity);

/* Paints a group's symbol in the present colour, with the area of a disc of this radius. */
void paper_paint_shape(const Easel *easel, size_t shape, Spot spot, double radius);

/* Stretches premultiplied 0xAARRGGBB pixels over an area. They may be freed afterwards. */
void paper_paint_image(const Easel *easel, Area area, const uint32_t *pixels, size_t width,
                       size_t height);

void paper_cloud(Canvas *canvas, const Cloud *cloud);
