#include "plot/picture.h"

#include "../cairo/cairo_canvas.h"
#include "../cells/cell_grid.h"
#include "base/macros.h"
#include "quantize.h"

/* A line of the figure's text is a line of the terminal's, so that their letters match in size. */
static double pixels_in_point(PictureStyle style) {
    return (double)style.cell_height / DOCUMENT_LINE;
}

/* With no pixels the figure is only measured. */
static Status lay_out(const Figure *figure, size_t columns, size_t lines, PictureStyle style,
                      const Viewport *viewport, uint32_t *pixels, Arena *scratch,
                      Placements *placements, Error *error) {
    TRY(document_require_resources(error));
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
    PangoLayout *layout = document_text_start();

    const Theme theme = {.paper = style.paper, .dark = !style.light, .on_screen = true};
    DocumentCanvas document = document_canvas_create(
        cairo, layout, (Spot){width / gain, height / gain}, 72 * gain, true, theme, scratch);
    document.canvas.places_only = pixels == NULL;
    *placements = layout_draw(&document.canvas, figure, viewport);

    const cairo_status_t status = cairo_status(cairo);
    g_object_unref(layout);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    if (status != CAIRO_STATUS_SUCCESS) {
        return FAIL(error, "The picture could not be drawn: %s.", cairo_status_to_string(status));
    }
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
    TRY(lay_out(figure, columns, lines, style, viewport, NULL, scratch, &placements, error));
    return cells_add_frames(grid, &placements, cell, viewport, arena, error);
}

Status picture_draw(const Figure *figure, size_t columns, size_t lines, PictureStyle style,
                    const Viewport *viewport, Arena *arena, Picture *picture, Error *error) {
    SCRATCH(scratch);
    Placements placements;
    *picture = (Picture){.width = columns * style.cell_width, .height = lines * style.cell_height};
    picture->pixels = ARENA_ARRAY(arena, uint8_t, picture->width * picture->height);
    uint32_t *drawn = ARENA_ARRAY(scratch, uint32_t, picture->width * picture->height);
    TRY(arena_check(arena, error));
    TRY(arena_check(scratch, error));

    TRY(lay_out(figure, columns, lines, style, viewport, drawn, scratch, &placements, error));
    return quantize(drawn, style.paper, picture, error);
}
