#include "plot/document.h"

#include "../layout/layout.h"
#include "base/memory.h"
#include "base/text.h"
#include "cairo_canvas.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <endian.h>
#include <string.h>
#include <zlib.h>

static const double POINTS_IN_INCH = 72;
static const double USUAL_WIDTH = 6.5; /* the text of a page with inch margins */
static const double USUAL_DPI = 300;
static const double LONGEST_SIDE = 20000; /* pixels; cairo's own limit is 32,767 */
static const double LONGEST_PAGE = 200;   /* inches, beyond which PDF readers give up */
static const double METRES_IN_INCH = 0.0254;

enum {
    PNG_HEADER_BYTES = 33
};

/* In inches: as tall as its list of names needs, or else in pleasing proportion. */
static double natural_height(const Figure *figure, double width) {
    const size_t listed = layout_listed_lines(figure);
    const bool folded = figure_layer(figure, LAYER_TREE) != NULL && listed > 60;
    const bool tiled = figure_layer(figure, LAYER_HEAT) != NULL;

    if (listed > 0 && !folded) {
        const double lines = (double)listed;
        const double packed = 1.2 + (tiled ? 0.125 : 0.14) * lines;
        const double spaced = tiled ? 1.3 + 0.45 * lines : 1.2 + 0.36 * lines;
        return fmin(fmax(packed, fmin(spaced, 4.8)), 9);
    }
    if (figure->panel_count > 1 && figure->panel_count <= 3) {
        return width * 0.48;
    }
    const double usual =
        width * (figure->panel_count > 3 || tiled || figure->y.hidden ? 0.85 : 0.68);
    const double bands = figure->y.bands != NULL ? (double)figure->y.name_count : 0;
    return bands > 0 ? fmax(usual, fmin(2 + 0.22 * bands, 9)) : usual;
}

/* Where cairo writes. It does so every few kilobytes, which is also when it can be stopped. */
typedef struct Sink {
    Buffer *bytes;
    Task *task;
} Sink;

static cairo_status_t collect(void *context, const unsigned char *bytes, unsigned int length) {
    const Sink *sink = context;
    buffer_append(sink->bytes, (const char *)bytes, length);
    return sink->task == NULL || task_check(sink->task) == STATUS_OK ? CAIRO_STATUS_SUCCESS
                                                                     : CAIRO_STATUS_WRITE_ERROR;
}

static cairo_surface_t *create_surface(const DocumentOptions *options, Spot size, Sink *sink) {
    if (options->format == DOCUMENT_SVG) {
        return cairo_svg_surface_create_for_stream(collect, sink, size.x, size.y);
    }
    if (options->format == DOCUMENT_PDF) {
        cairo_surface_t *surface =
            cairo_pdf_surface_create_for_stream(collect, sink, size.x, size.y);
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
        return surface;
    }
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)lround(options->width * options->dpi),
                                   (int)lround(options->height * options->dpi));
    cairo_surface_set_device_scale(surface, options->dpi / POINTS_IN_INCH,
                                   options->dpi / POINTS_IN_INCH);
    return surface;
}

/* A context or surface that has failed ignores all later calls, so one look at the end will do. */
static Status render(const Figure *figure, const DocumentOptions *options, Buffer *bytes,
                     Error *error) {
    SCRATCH(scratch);
    TRY(document_require_resources(error));

    const Spot size = {options->width * POINTS_IN_INCH, options->height * POINTS_IN_INCH};
    const bool raster = options->format == DOCUMENT_PNG;
    Sink sink = {bytes, options->task};
    cairo_surface_t *surface = create_surface(options, size, &sink);
    cairo_t *cairo = cairo_create(surface);
    PangoLayout *layout = document_text_start(NULL);

    DocumentCanvas document =
        document_canvas_create(cairo, layout, size, options->dpi, raster, THEME_PAPER, scratch);
    layout_draw(&document.canvas, figure, &(Viewport){0});

    cairo_status_t status = cairo_status(cairo);
    g_object_unref(layout);
    cairo_destroy(cairo);
    if (status == CAIRO_STATUS_SUCCESS && raster) {
        status = cairo_surface_write_to_png_stream(surface, collect, &sink);
    }
    cairo_surface_finish(surface);
    status = status != CAIRO_STATUS_SUCCESS ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);

    TRY(options->task != NULL ? task_check(options->task) : STATUS_OK);
    if (status != CAIRO_STATUS_SUCCESS) {
        return FAIL(error,
                    "The figure could not be drawn: %s. Try a smaller width=, height= or dpi=.",
                    cairo_status_to_string(status));
    }
    TRY(arena_check(scratch, error));
    return buffer_check(bytes, error);
}

static void add_big_endian(Buffer *bytes, uint32_t value) {
    const uint32_t swapped = htobe32(value);
    buffer_append(bytes, (const char *)&swapped, sizeof swapped);
}

/* Cairo leaves the resolution out of a PNG, and a word processor would then choose the picture's
 * size itself. Its chunk goes after the header. */
static Status add_resolution(const Buffer *png, double dpi, Buffer *bytes, Error *error) {
    BUFFER(chunk);
    const uint32_t in_metre = (uint32_t)lround(dpi / METRES_IN_INCH);
    buffer_add(chunk, "pHYs");
    add_big_endian(chunk, in_metre);
    add_big_endian(chunk, in_metre);
    buffer_add(chunk, "\1"); /* the unit is the metre */
    TRY(buffer_check(chunk, error));

    buffer_append(bytes, png->bytes, PNG_HEADER_BYTES);
    add_big_endian(bytes, (uint32_t)(chunk->length - strlen("pHYs")));
    buffer_append(bytes, chunk->bytes, chunk->length);
    add_big_endian(bytes, (uint32_t)crc32_z(0, (const Bytef *)chunk->bytes, chunk->length));
    buffer_append(bytes, png->bytes + PNG_HEADER_BYTES, png->length - PNG_HEADER_BYTES);
    return buffer_check(bytes, error);
}

/* Where the next id starts, in its definition or in a reference to it; NULL if there is none. No
 * text of the user's is in the file, and image data hold none of these characters. */
static const char *next_id(const char *svg) {
    for (svg = strpbrk(svg, "#\""); svg != NULL; svg = strpbrk(svg + 1, "#\"")) {
        if (*svg == '#' || strncmp(svg - 4, " id=", 4) == 0) {
            return svg + 1;
        }
    }
    return NULL;
}

/* Cairo numbers surfaces and images through the life of the process. Numbering all ids afresh makes
 * the bytes repeat, and lets them have a prefix. */
static Status renumber_ids(const char *svg, const char *prefix, Buffer *bytes, Error *error) {
    SCRATCH(scratch);
    const char **ids = NULL;
    size_t count = 0;

    for (const char *id = next_id(svg); id != NULL; id = next_id(svg)) {
        const size_t length = strcspn(id, "\")");
        size_t number = 0;
        while (number < count &&
               (strncmp(ids[number], id, length) != 0 || ids[number][length] != '\0')) {
            number++;
        }
        if (number == count) {
            ARENA_APPEND(scratch, ids, count, arena_slice(scratch, id, length));
            TRY(arena_check(scratch, error));
        }
        buffer_append(bytes, svg, (size_t)(id - svg));
        buffer_format(bytes, "%s-%zu", prefix, number);
        svg = id + length;
    }
    buffer_add(bytes, svg);
    return buffer_check(bytes, error);
}

static Status check_size(const DocumentOptions *options, Error *error) {
    const Spot pixels = {options->width * options->dpi, options->height * options->dpi};
    if (options->format != DOCUMENT_PNG) {
        return fmax(options->width, options->height) <= LONGEST_PAGE
                   ? STATUS_OK
                   : FAIL(error, "A figure can be up to 200 inches (19,200 pixels) wide and tall. "
                                 "Lower width= or height=.");
    }
    if (fmax(pixels.x, pixels.y) > LONGEST_SIDE ||
        pixels.x * pixels.y > LONGEST_SIDE * LONGEST_SIDE / 4) {
        return FAIL(error,
                    "A picture of %.0f by %.0f pixels is too large. Lower width=, height= or "
                    "dpi=, or write a .pdf or .svg.",
                    pixels.x, pixels.y);
    }
    if (fmin(pixels.x, pixels.y) < 1) {
        return FAIL(error, "The picture would be less than a pixel across. Raise width= or dpi=.");
    }
    return memory_require(4 * pixels.x * pixels.y, "The picture", "Lower dpi=.", error);
}

Status document_draw(const Figure *figure, const DocumentOptions *options, Buffer *bytes,
                     Error *error) {
    DocumentOptions settled = *options;
    settled.width = options->width > 0 ? options->width : USUAL_WIDTH;
    settled.height = options->height > 0 ? options->height : natural_height(figure, settled.width);
    settled.dpi = options->dpi > 0 ? options->dpi : USUAL_DPI;
    TRY(check_size(&settled, error));
    if (settled.format == DOCUMENT_PDF) {
        return render(figure, &settled, bytes, error);
    }

    BUFFER(drawn);
    TRY(render(figure, &settled, drawn, error));
    if (settled.format == DOCUMENT_PNG) {
        return add_resolution(drawn, settled.dpi, bytes, error);
    }
    const char *element = strstr(buffer_text(drawn), "<svg");
    if (options->inline_id != NULL && element != NULL) {
        return renumber_ids(element, options->inline_id, bytes, error);
    }
    return renumber_ids(buffer_text(drawn), "id", bytes, error);
}
