/* Text on paper. Pango joins and orders its letters, and finds other fonts for those that DejaVu
 * Sans lacks. */
#include "cairo_canvas.h"

#include "base/text.h"

#include <string.h>
#include <unictype.h>

/* In points. */
static const double FONT_SIZE = 9;
static const double SMALL_FONT_SIZE = 8;
static const double TITLE_FONT_SIZE = 10;

static const double BASELINE_DROP = 0.36; /* from the middle of a digit, in font sizes */

PangoLayout *paper_text_start(const Easel *easel) {
    const PaperLibrary *library = easel->library;
    PangoContext *context =
        library->pango_font_map_create_context(library->pango_cairo_font_map_get_default());

    /* Without hinting, text has the same size in every format and at every resolution. */
    cairo_font_options_t *options = library->cairo_font_options_create();
    library->cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    library->cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    library->cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    library->pango_cairo_context_set_font_options(context, options);
    library->cairo_font_options_destroy(options);
    library->pango_context_set_round_glyph_positions(context, false);

    PangoLayout *layout = library->pango_layout_new(context);
    library->pango_layout_set_auto_dir(layout, false); /* our sentences run from the left */
    library->g_object_unref(context);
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
double paper_text_measure(Canvas *canvas, const char *text, Lettering lettering) {
    const PaperCanvas *paper = paper_canvas_of(canvas);
    const PaperLibrary *library = paper->easel.library;

    PangoFontDescription *font = library->pango_font_description_from_string(
        lettering.bold ? "DejaVu Sans Bold" : "DejaVu Sans");
    library->pango_font_description_set_absolute_size(font, font_size(lettering) * PANGO_SCALE);
    library->pango_layout_set_font_description(paper->layout, font);
    library->pango_font_description_free(font);

    BUFFER(shown);
    int width = 0;
    add_shown(shown, text);
    library->pango_layout_set_text(paper->layout, buffer_text(shown), -1);
    library->pango_layout_get_size(paper->layout, &width, NULL);
    return (double)width / PANGO_SCALE;
}

void paper_text(Canvas *canvas, Spot start, const char *text, Lettering lettering) {
    const PaperCanvas *paper = paper_canvas_of(canvas);
    const Easel *easel = &paper->easel;
    const double width = paper_text_measure(canvas, text, lettering);
    const double size = font_size(lettering);
    CAIRO(easel, save);
    CAIRO(easel, translate, start.x, start.y);
    CAIRO(easel, rotate, -lettering.angle);

    if (lettering.haloed) {
        CAIRO(easel, rectangle, -0.5, -0.5 * size, width + 1, size);
        paper_set_colour(easel, 0xffffff, 0.7);
        CAIRO(easel, fill);
    }
    CAIRO(easel, move_to, 0, BASELINE_DROP * size);
    paper_set_colour(easel, palette_rgb(lettering.ink), 1);
    easel->library->pango_cairo_show_layout_line(
        easel->cairo, easel->library->pango_layout_get_line_readonly(paper->layout, 0));
    CAIRO(easel, new_path);
    CAIRO(easel, restore);
}
