/* Cairo and Pango, loaded for the first figure. With the thirty libraries that they bring, linking
 * them would take longer than all the rest of the program's start. */
#pragma once

#include "base/error.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <pango/pangocairo.h>

// clang-format off
#define PAPER_FUNCTIONS(X) \
    X(cairo_arc) \
    X(cairo_clip) \
    X(cairo_close_path) \
    X(cairo_create) \
    X(cairo_destroy) \
    X(cairo_fill) \
    X(cairo_fill_preserve) \
    X(cairo_font_options_create) \
    X(cairo_font_options_destroy) \
    X(cairo_font_options_set_antialias) \
    X(cairo_font_options_set_hint_metrics) \
    X(cairo_font_options_set_hint_style) \
    X(cairo_get_source) \
    X(cairo_image_surface_create) \
    X(cairo_image_surface_create_for_data) \
    X(cairo_image_surface_get_data) \
    X(cairo_line_to) \
    X(cairo_move_to) \
    X(cairo_new_path) \
    X(cairo_paint) \
    X(cairo_pattern_set_filter) \
    X(cairo_pdf_surface_create_for_stream) \
    X(cairo_pdf_surface_set_metadata) \
    X(cairo_rectangle) \
    X(cairo_reset_clip) \
    X(cairo_restore) \
    X(cairo_rotate) \
    X(cairo_save) \
    X(cairo_scale) \
    X(cairo_set_dash) \
    X(cairo_set_line_cap) \
    X(cairo_set_line_join) \
    X(cairo_set_line_width) \
    X(cairo_set_source_rgba) \
    X(cairo_set_source_surface) \
    X(cairo_status) \
    X(cairo_status_to_string) \
    X(cairo_stroke) \
    X(cairo_stroke_preserve) \
    X(cairo_surface_destroy) \
    X(cairo_surface_finish) \
    X(cairo_surface_mark_dirty) \
    X(cairo_surface_set_device_scale) \
    X(cairo_surface_status) \
    X(cairo_surface_write_to_png_stream) \
    X(cairo_svg_surface_create_for_stream) \
    X(cairo_translate) \
    X(g_object_unref) \
    X(pango_cairo_context_set_font_options) \
    X(pango_cairo_font_map_get_default) \
    X(pango_cairo_show_layout_line) \
    X(pango_context_set_round_glyph_positions) \
    X(pango_font_description_free) \
    X(pango_font_description_from_string) \
    X(pango_font_description_set_absolute_size) \
    X(pango_font_map_create_context) \
    X(pango_layout_get_line_readonly) \
    X(pango_layout_get_size) \
    X(pango_layout_new) \
    X(pango_layout_set_auto_dir) \
    X(pango_layout_set_font_description) \
    X(pango_layout_set_text)
// clang-format on

typedef struct PaperLibrary {
#define PAPER_POINTER(name) __typeof__(name) *(name);
    PAPER_FUNCTIONS(PAPER_POINTER)
} PaperLibrary;

/* The libraries stay loaded, so later calls take microseconds. */
MUST_CHECK Status paper_library_load(PaperLibrary *library, Error *error);

/* A cairo context, with the functions that draw on it. */
typedef struct Easel {
    const PaperLibrary *library;
    cairo_t *cairo;
} Easel;

/* CAIRO(easel, line_to, x, y) is cairo_line_to(context, x, y). */
#define CAIRO(easel, name, ...) (easel)->library->cairo_##name((easel)->cairo, ##__VA_ARGS__)
