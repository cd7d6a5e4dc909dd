#include "plot/picture.h"

#include "../cairo/cairo_canvas.h"
#include "../cells/cell_grid.h"
#include "base/macros.h"
#include "encode.h"
#include "quantize.h"

#include <string.h>

typedef struct Quality {
    Detail detail;
    int tolerance;   /* for quantize */
    double bytes[2]; /* the least that it is likely to take beside the finest, by format */
} Quality;

static const Quality qualities[] = {
    {{5000, 1, .translucent = true, .smooth_marks = true, .smooth_text = true}, 36, {1, 1}},
    {{4000, 3, .smooth_marks = true, .smooth_text = true}, 40, {0.8, 0.93}},
    {{3500, 6, .smooth_text = true}, 90, {0.45, 0.3}},
    {{1500, 12, .smooth_text = true}, 90, {0.35, 0.25}},
    {{1000, 12}, 36, {0.25, 0.2}},
    {{300, 24, .bare_tiles = true}, 36, {0.1, 0.1}},
};

enum {
    BAND_LINES = 18,
    BAND_STRIDE = 7,
    FEWEST_BANDS = 6,
};

static const double ESTIMATE_SLACK = 1.3; /* a sample packs less well than the whole */
static const double RUNS_SLACK = 1.05;    /* in bytes, that the quicker packing is worth */

/* The pane's frame is margin enough, so most of the figure's own lies outside. In points. */
static const Area MARGINS = {-4, -4, -2, -6};

/* A line of the figure's text is a line of the terminal's, so that their letters match in size. */
static double pixels_in_point(PictureStyle style) {
    return (double)style.cell_height / DOCUMENT_LINE;
}

/* What the tries at one picture share. */
typedef struct Drawing {
    uint32_t *pixels;
    struct Crowd *crowds;
    Arena *arena;
} Drawing;

/* With no pixels the figure is only measured. Its frames are the same in any detail. */
static Status lay_out(const Figure *figure, size_t columns, size_t lines, PictureStyle style,
                      const Viewport *viewport, const Detail *detail, Drawing *drawing,
                      Arena *scratch, Placements *placements, Error *error) {
    TRY(document_require_resources(error));
    uint32_t *pixels = drawing->pixels;
    const double gain = pixels_in_point(style);
    const int width = (int)(columns * style.cell_width);
    const int height = (int)(lines * style.cell_height);

    cairo_surface_t *surface =
        pixels != NULL
            ? cairo_image_surface_create_for_data((unsigned char *)pixels, CAIRO_FORMAT_RGB24,
                                                  width, height, width * (int)sizeof *pixels)
            : cairo_image_surface_create(CAIRO_FORMAT_RGB24, 0, 0);
    cairo_surface_set_device_scale(surface, gain, gain);
    cairo_t *cairo = cairo_create(surface);
    PangoLayout *layout = document_text_start(detail);

    const Theme theme = {.paper = style.paper, .dark = !style.light};
    DocumentCanvas document = document_canvas_create(
        cairo, layout, (Spot){width / gain, height / gain}, 72 * gain, true, theme, scratch);
    document.detail = detail;
    document.next_crowd = &drawing->crowds;
    document.crowd_arena = drawing->arena;
    document.canvas.bare_tiles = detail->bare_tiles;
    document.canvas.places_only = pixels == NULL;
    document.canvas.smallest_tile = (Spot){detail->tile_pixels / gain, detail->tile_pixels / gain};
    document.canvas.whole = area_inset(document.canvas.whole, MARGINS);
    cairo_set_antialias(cairo,
                        detail->smooth_marks ? CAIRO_ANTIALIAS_DEFAULT : CAIRO_ANTIALIAS_NONE);
    *placements = layout_draw(&document.canvas, figure, viewport);

    const cairo_status_t status = cairo_status(cairo);
    g_object_unref(layout);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    if (status != CAIRO_STATUS_SUCCESS) {
        return FAIL(error, "The picture could not be drawn: %s.", cairo_status_to_string(status));
    }
    TRY(arena_check(drawing->arena, error));
    return arena_check(scratch, error);
}

Status picture_lay_out(const Figure *figure, size_t columns, size_t lines, PictureStyle style,
                       const Viewport *viewport, Arena *arena, CellGrid *grid, Error *error) {
    SCRATCH(scratch);
    Placements placements;
    const double gain = pixels_in_point(style);
    const Spot cell = {(double)style.cell_width / gain, (double)style.cell_height / gain};

    TRY(cells_begin(columns, lines, (CellStyle){.depth = COLOURS_256, .light = style.light}, arena,
                    grid, error));
    TRY(lay_out(figure, columns, lines, style, viewport, &qualities[0].detail,
                &(Drawing){.arena = scratch}, scratch, &placements, error));
    return cells_add_frames(grid, &placements, cell, viewport, arena, error);
}

/* Letters are too thin to fill any area, and would take on the colours of the marks. */
static void start_palette(Picture *picture, PictureStyle style) {
    const Theme theme = {.paper = style.paper, .dark = !style.light};
    const uint32_t muted = theme_ink(theme, INK_MUTED);
    const uint32_t colours[] = {[PICTURE_PAPER] = style.paper,
                                theme_ink(theme, INK_TEXT),
                                muted,
                                palette_blend(style.paper, muted, 0.5),
                                theme_ink(theme, INK_ACCENT)};
    memcpy(picture->palette, colours, sizeof colours);
    picture->colour_count = COUNT_OF(colours);
}

/* Packing takes half the time, so a large picture's size is first judged by some of its bands. They
 * also show whether runs alone pack it well enough. */
static Status estimate_bytes(const Picture *picture, Packing *packing, size_t *bytes,
                             Error *error) {
    SCRATCH(scratch);
    BUFFER(file);
    const size_t bands = picture->height / BAND_LINES / BAND_STRIDE;
    const size_t band_size = BAND_LINES * picture->width;
    *bytes = 0;
    if (bands < FEWEST_BANDS) {
        return STATUS_OK;
    }
    Picture sample = *picture;
    sample.height = bands * BAND_LINES;
    sample.pixels = ARENA_ARRAY(scratch, uint8_t, bands * band_size);
    TRY(arena_check(scratch, error));
    for (size_t band = 0; band < bands; band++) {
        memcpy(sample.pixels + band * band_size,
               picture->pixels + (band * BAND_STRIDE + BAND_STRIDE / 2) * band_size, band_size);
    }
    TRY(picture_encode(&sample, *packing, file, error));
    *bytes = file->length * picture->height / sample.height;

    if (packing->format == PICTURE_PNG) {
        BUFFER(runs);
        TRY(picture_encode(&sample, (Packing){PICTURE_PNG, .runs_only = true}, runs, error));
        packing->runs_only = (double)runs->length <= RUNS_SLACK * (double)file->length;
    }
    return STATUS_OK;
}

/* The next that may bring the bytes down to this share. Each try takes time, so later ones leap. */
static size_t coarser_quality(size_t present, PictureFormat format, double share) {
    size_t next = present + 1 + (present > 1 && present + 2 < COUNT_OF(qualities));
    while (next + 1 < COUNT_OF(qualities) &&
           qualities[next].bytes[format] > share * qualities[present].bytes[format]) {
        next++;
    }
    return next;
}

Status picture_draw(const Figure *figure, size_t columns, size_t lines, PictureStyle style,
                    const Viewport *viewport, PictureBudget budget, Arena *arena, Picture *picture,
                    Error *error) {
    SCRATCH(scratch);
    *picture = (Picture){.width = columns * style.cell_width, .height = lines * style.cell_height};
    picture->pixels = ARENA_ARRAY(arena, uint8_t, picture->width * picture->height);
    Drawing drawing = {.pixels = ARENA_ARRAY(scratch, uint32_t, picture->width * picture->height),
                       .arena = scratch};
    TRY(arena_check(arena, error));
    TRY(arena_check(scratch, error));

    BUFFER(file);
    for (size_t index = 0; index < COUNT_OF(qualities);) {
        SCRATCH(attempt);
        Placements placements;
        const Quality *quality = &qualities[index];
        buffer_truncate(file, 0);
        TRY(lay_out(figure, columns, lines, style, viewport, &quality->detail, &drawing, attempt,
                    &placements, error));
        start_palette(picture, style);
        TRY(quantize(drawing.pixels, quality->tolerance, picture, error));

        size_t bytes = 0;
        Packing packing = {budget.format};
        if (index + 1 < COUNT_OF(qualities)) {
            TRY(estimate_bytes(picture, &packing, &bytes, error));
        }
        if ((double)bytes <= ESTIMATE_SLACK * (double)budget.bytes) {
            TRY(picture_encode(picture, packing, file, error));
            bytes = file->length;
        }
        if (bytes <= budget.bytes) {
            break;
        }
        index = coarser_quality(index, budget.format, (double)budget.bytes / (double)bytes);
    }
    picture->file = ARENA_COPY(arena, char, file->bytes, file->length);
    picture->file_size = file->length;
    return arena_check(arena, error);
}
