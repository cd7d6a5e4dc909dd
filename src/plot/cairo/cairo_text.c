/* Text in a document. Pango joins and orders its letters, and finds other fonts for those that
 * DejaVu Sans lacks. */
#include "cairo_canvas.h"

#include "base/text.h"

#include <string.h>
#include <unictype.h>

/* In points. */
static const double FONT_SIZE = 9;
static const double SMALL_FONT_SIZE = 8;
static const double TITLE_FONT_SIZE = 10;

static const double BASELINE_DROP = 0.36; /* from the middle of a digit, in font sizes */

PangoLayout *document_text_start(const Detail *detail) {
    const bool is_smooth = detail == NULL || detail->smooth_text;
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());

    /* Without hinted metrics, text has the same size in every format and at every resolution. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, detail == NULL ? CAIRO_HINT_STYLE_NONE
                                               : is_smooth    ? CAIRO_HINT_STYLE_SLIGHT
                                                              : CAIRO_HINT_STYLE_FULL);
    cairo_font_options_set_antialias(options,
                                     is_smooth ? CAIRO_ANTIALIAS_GRAY : CAIRO_ANTIALIAS_NONE);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, false);

    PangoLayout *layout = pango_layout_new(context);
    pango_layout_set_auto_dir(layout, false); /* our sentences run from the left */
    g_object_unref(context);
    return layout;
}

static double font_size(Lettering lettering) {
    return lettering.small ? SMALL_FONT_SIZE : lettering.bold ? TITLE_FONT_SIZE : FONT_SIZE;
}

/* A number gets a true minus sign. Cairo gives up on a PDF with a non-character, so those go. */
static void add_shown(Buffer *shown, const char *text) {
    if (text[0] == '-' && text[1] != '\0' && text[1 + strspn(text + 1, "0123456789.,")] == '\0') {
        buffer_add(shown, "\u2212");
        text++;
    }
    while (*text != '\0') {
        const uint32_t character = text_next_safe(&text, false);
        if (!uc_is_property_not_a_character(character)) {
            text_add_character(shown, character);
        }
    }
}

/* Leaves the text in the canvas's layout, ready to be drawn. It is never read as markup. */
double document_text_measure(Canvas *canvas, const char *text, Lettering lettering) {
    const DocumentCanvas *document = document_canvas_of(canvas);

    PangoFontDescription *font =
        pango_font_description_from_string(lettering.bold ? "DejaVu Sans Bold" : "DejaVu Sans");
    pango_font_description_set_absolute_size(font, font_size(lettering) * PANGO_SCALE);
    pango_layout_set_font_description(document->layout, font);
    pango_font_description_free(font);

    BUFFER(shown);
    int width = 0;
    add_shown(shown, text);
    pango_layout_set_text(document->layout, buffer_text(shown), -1);
    pango_layout_get_size(document->layout, &width, NULL);
    return (double)width / PANGO_SCALE;
}

/* A capsule of paper around text that starts at the origin, outlined in its ink. */
static void paint_patch(const DocumentCanvas *document, double width, double size, uint32_t rgb) {
    cairo_t *cairo = document->cairo;
    const double radius = 0.68 * size;
    const double inset = fmin(width / 2, radius / 2);
    cairo_new_path(cairo);
    cairo_arc(cairo, width - inset, 0, radius, -M_PI / 2, M_PI / 2);
    cairo_arc(cairo, inset, 0, radius, M_PI / 2, -M_PI / 2);
    cairo_close_path(cairo);
    document_set_colour(cairo, document->theme.paper, 0.9);
    cairo_fill_preserve(cairo);
    document_set_colour(cairo, rgb, 1);
    cairo_set_line_width(cairo, 0.8);
    cairo_set_dash(cairo, NULL, 0, 0);
    cairo_stroke(cairo);
}

/* On white, thin letters need a darker shade of a group's colour than its marks do. */
static uint32_t text_rgb(const Canvas *canvas, Ink ink) {
    const uint32_t rgb = document_rgb(canvas, ink);
    const bool is_group = ink >= INK_GROUP && ink < INK_RAMP;
    return is_group && !theme_of(canvas).dark ? rgb - (rgb >> 2 & 0x3f3f3f) : rgb;
}

void document_text(Canvas *canvas, Spot start, const char *text, Lettering lettering) {
    const DocumentCanvas *document = document_canvas_of(canvas);
    cairo_t *cairo = document->cairo;
    const double width = document_text_measure(canvas, text, lettering);
    const double size = font_size(lettering);
    cairo_save(cairo);
    cairo_translate(cairo, start.x, start.y);
    cairo_rotate(cairo, -lettering.angle);

    if (lettering.on_patch) {
        paint_patch(document, width, size, document_rgb(canvas, lettering.ink));
    } else if (lettering.haloed) {
        cairo_rectangle(cairo, -0.5, -0.5 * size, width + 1, size);
        document_set_colour(cairo, document->theme.paper, 0.7);
        cairo_fill(cairo);
    }
    cairo_move_to(cairo, 0, BASELINE_DROP * size);
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_DEFAULT);
    document_set_colour(cairo, text_rgb(canvas, lettering.ink), 1);
    pango_cairo_show_layout_line(cairo, pango_layout_get_line_readonly(document->layout, 0));
    cairo_new_path(cairo);
    cairo_restore(cairo);
}
