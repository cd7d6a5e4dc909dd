/* Colours, symbols and images, which marks, clouds and text share. */
#include "cairo_canvas.h"

#include <string.h>

void document_set_colour(cairo_t *cairo, uint32_t rgb, double opacity) {
    cairo_set_source_rgba(cairo, (rgb >> 16 & 0xff) / 255.0, (rgb >> 8 & 0xff) / 255.0,
                          (rgb & 0xff) / 255.0, opacity);
}

typedef struct Shape {
    double corners; /* 0 for a circle */
    double turn;    /* of the first corner from the top, in degrees */
    double reach;   /* of the corners, in radii */
    double waist;   /* of the points between them, as a share of that; 0 for straight sides */
    bool hollow;
} Shape;

/* In the order of palette_symbol. */
static const Shape shapes[PALETTE_SYMBOLS] = {
    {0, 0, 1, 0, false},      {3, 0, 1.4, 0, false},   {4, 45, 1.25, 0, false},
    {4, 0, 1.25, 0, false},   {3, 180, 1.4, 0, false}, {4, 0, 1.5, 0.3, false},
    {0, 0, 0.9, 0, true},     {3, 0, 1.2, 0, true},    {4, 45, 1.15, 0, true},
    {4, 0, 1.15, 0, true},    {3, 180, 1.2, 0, true},  {4, 45, 1.5, 0.3, false},
    {5, 0, 1.5, 0.45, false},
};

bool document_trace_shape(cairo_t *cairo, size_t group, Spot spot, double radius) {
    const Shape shape =
        group > 0 ? shapes[(group - 1) % PALETTE_SYMBOLS] : (Shape){4, 45, 1.35, 0.22, false};
    const int vertices = (int)shape.corners * (shape.waist > 0 ? 2 : 1);

    cairo_new_path(cairo);
    if (vertices == 0) {
        cairo_arc(cairo, spot.x, spot.y, radius * shape.reach, 0, 2 * M_PI);
    }
    for (int vertex = 0; vertex < vertices; vertex++) {
        const double angle = (shape.turn / 180 + 2.0 * vertex / vertices) * M_PI;
        const double reach =
            radius * shape.reach * (shape.waist > 0 && vertex % 2 == 1 ? shape.waist : 1);
        cairo_line_to(cairo, spot.x + reach * sin(angle), spot.y - reach * cos(angle));
    }
    cairo_close_path(cairo);
    return shape.hollow;
}

void document_paint_shape(cairo_t *cairo, size_t shape, Spot spot, double radius) {
    if (document_trace_shape(cairo, shape, spot, radius)) {
        cairo_set_line_width(cairo, radius * 0.45);
        cairo_stroke(cairo);
    } else {
        cairo_fill(cairo);
    }
}

void document_paint_image(cairo_t *cairo, Area area, const uint32_t *pixels, size_t width,
                          size_t height) {
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)width, (int)height);
    if (cairo_surface_status(image) == CAIRO_STATUS_SUCCESS) {
        memcpy(cairo_image_surface_get_data(image), pixels, width * height * sizeof *pixels);
        cairo_surface_mark_dirty(image);
    }

    cairo_save(cairo);
    cairo_translate(cairo, area.left, area.top);
    cairo_scale(cairo, area_width(area) / (double)width, area_height(area) / (double)height);
    cairo_set_source_surface(cairo, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
    cairo_paint(cairo);
    cairo_restore(cairo);
    cairo_surface_destroy(image);
}
