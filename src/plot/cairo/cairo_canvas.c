#include "cairo_canvas.h"

#include "base/macros.h"
#include "cairo_cloud.h"

/* In points. */
static const double DIGIT_WIDTH = 5.1;
static const double SYMBOL_RADIUS = 2.7;
static const double TICK_LENGTH = 3;
static const double SMALLEST_TILE = 0.6;
static const double OVERHANG = 20; /* beyond the page, where marks are cut off unseen */

/* In a picture, a line that was fainter or under a pixel wide would be taken for paper. */
static const double FAINTEST_STROKE = 0.34;

enum {
    PALE_STEPS = 3, /* that stand for opacity where nothing shows through */
    MOST_VECTOR_TILES = 1000,
    TILE_IMAGE_SIZE = 1200
};

static cairo_t *context_of(Canvas *canvas) {
    return document_canvas_of(canvas)->cairo;
}

/* In a picture, whole pixels keep level and upright edges sharp, and lines from vanishing. */
static void sharpen(Canvas *canvas, bool sharp) {
    const Detail *detail = document_canvas_of(canvas)->detail;
    if (detail != NULL) {
        cairo_set_antialias(context_of(canvas), sharp || !detail->smooth_marks
                                                    ? CAIRO_ANTIALIAS_NONE
                                                    : CAIRO_ANTIALIAS_DEFAULT);
    }
}

static double fit_to_pixels(Canvas *canvas, double length) {
    const DocumentCanvas *document = document_canvas_of(canvas);
    const double gain = document->dpi / 72;
    return cairo_get_antialias(document->cairo) == CAIRO_ANTIALIAS_NONE
               ? fmax(round(length * gain), 1) / gain
               : length;
}

static void stroke_path(Canvas *canvas, Stroke stroke, double width, double opacity) {
    cairo_t *cairo = context_of(canvas);
    const double dashes[] = {2 + 1.5 * width, 1.5 + 1.5 * width};
    const Detail *detail = document_canvas_of(canvas)->detail;
    uint32_t rgb = document_rgb(canvas, stroke.ink);
    if (detail != NULL) {
        width = fmax(width, 72 / document_canvas_of(canvas)->dpi);
        opacity = fmax(opacity, FAINTEST_STROKE);
    }
    if (detail != NULL && !detail->translucent) {
        rgb = palette_blend(theme_of(canvas).paper, rgb, round(opacity * PALE_STEPS) / PALE_STEPS);
        opacity = 1;
    }
    document_set_colour(cairo, rgb, opacity);
    cairo_set_line_width(cairo, fit_to_pixels(canvas, width));
    cairo_set_dash(cairo, dashes, stroke.dashed ? 2 : 0, 0);
    cairo_stroke(cairo);
    cairo_set_dash(cairo, NULL, 0, 0);
}

static void draw_arrow_head(cairo_t *cairo, Spot from, Spot to) {
    const double angle = atan2(to.y - from.y, to.x - from.x);
    cairo_move_to(cairo, to.x + 1.5 * cos(angle), to.y + 1.5 * sin(angle));
    cairo_line_to(cairo, to.x - 5 * cos(angle - 0.45), to.y - 5 * sin(angle - 0.45));
    cairo_line_to(cairo, to.x - 5 * cos(angle + 0.45), to.y - 5 * sin(angle + 0.45));
    cairo_fill(cairo);
}

/* Cairo's coordinates wrap round at 2^23 pixels, which a zoomed plot can pass. */
static Area reachable(const Canvas *canvas) {
    return area_inset(canvas->whole, (Area){-OVERHANG, -OVERHANG, -OVERHANG, -OVERHANG});
}

/* Returns whether the path is whole. */
static bool trace_path(Canvas *canvas, const Spot *spots, size_t count) {
    cairo_t *cairo = context_of(canvas);
    const Area area = reachable(canvas);
    bool whole = area_holds(area, spots[0]);

    for (size_t index = 1; index < count; index++) {
        Spot from = spots[index - 1];
        Spot to = spots[index];
        whole &= area_holds(area, to);
        if (!area_clip_segment(area, &from, &to)) {
            continue;
        }
        if (index == 1 || !area_holds(area, spots[index - 1])) {
            cairo_move_to(cairo, from.x, from.y);
        }
        cairo_line_to(cairo, to.x, to.y);
    }
    return whole;
}

static void draw_path(Canvas *canvas, const Spot *spots, size_t count, Stroke stroke) {
    cairo_t *cairo = context_of(canvas);
    if (count < 2) {
        return;
    }
    if (trace_path(canvas, spots, count) && stroke.tinted) {
        cairo_close_path(cairo);
        document_set_colour(cairo, document_rgb(canvas, stroke.ink),
                            stroke.weight > 0 ? 0.3 : 0.08);
        cairo_fill_preserve(cairo);
    }

    const bool graded = stroke.weight > 0 && !stroke.tinted;
    const double usual = stroke.ink == INK_FAINT ? 0.6 : stroke.arrow ? 1 : 1.3;
    stroke_path(canvas, stroke, stroke.weight > 0 ? 0.3 + 2.5 * stroke.weight : usual,
                graded ? 0.25 + 0.75 * stroke.weight : 1);
    if (stroke.arrow && area_holds(canvas->whole, spots[count - 1])) {
        draw_arrow_head(cairo, spots[count - 2], spots[count - 1]);
    }
}

static void draw_rail(Canvas *canvas, Spot from, Spot to, Stroke stroke) {
    cairo_t *cairo = context_of(canvas);
    if (isnan(from.x + from.y + to.x + to.y)) {
        return;
    }
    const double width = stroke.weight >= 1 ? 2 : stroke.ink == INK_MUTED ? 0.6 : 0.9;
    trace_path(canvas, (Spot[]){from, to}, 2);
    cairo_set_line_cap(cairo,
                       width < 1 && !stroke.dashed ? CAIRO_LINE_CAP_SQUARE : CAIRO_LINE_CAP_BUTT);
    sharpen(canvas, true);
    stroke_path(canvas, stroke, width, 1);
    sharpen(canvas, false);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_BUTT);
}

static void draw_tick(Canvas *canvas, Spot spot, Side side) {
    const Spot end = side == SIDE_LEFT ? (Spot){spot.x - TICK_LENGTH, spot.y}
                                       : (Spot){spot.x, spot.y + TICK_LENGTH};
    draw_rail(canvas, spot, end, (Stroke){.ink = INK_MUTED});
}

/* Thick bars are parted by a hair of paper, and others overlap so that no seam shows. */
static void draw_bar(Canvas *canvas, Area area, Fill fill) {
    cairo_t *cairo = context_of(canvas);
    const bool level = fill.base == SIDE_LEFT || fill.base == SIDE_RIGHT;
    const double trim = (level ? area_height(area) : area_width(area)) > 4 ? 0.25 : -0.4;
    const Spot inset = {level ? 0 : trim, level ? trim : 0};

    area = area_overlap(area, reachable(canvas));
    if (area_width(area) < 0 || area_height(area) < 0) {
        return;
    }
    area.left -= fill.stacked && fill.base == SIDE_LEFT ? 0.8 : 0;
    area.bottom += fill.stacked && fill.base == SIDE_BOTTOM ? 0.3 : 0;
    cairo_rectangle(cairo, area.left + inset.x, area.top + inset.y, area_width(area) - 2 * inset.x,
                    area_height(area) - 2 * inset.y);
    document_set_colour(cairo, document_rgb(canvas, fill.ink), 1);
    sharpen(canvas, true);
    cairo_fill(cairo);
    sharpen(canvas, false);
}

static void draw_symbol(Canvas *canvas, Spot spot, Symbol symbol) {
    cairo_t *cairo = context_of(canvas);
    symbol.shape = group_style(&canvas->styles, symbol.shape);
    if (symbol.emphasis == EMPHASIS_NONE) {
        document_set_colour(cairo, document_rgb(canvas, symbol.ink), 1);
        document_paint_shape(cairo, symbol.shape, spot, SYMBOL_RADIUS);
        return;
    }

    /* A rim of paper and an outline lift it off a cloud of its own colour. */
    const bool centre = symbol.emphasis == EMPHASIS_CENTRE;
    document_trace_shape(cairo, centre ? symbol.shape : 1, spot,
                         SYMBOL_RADIUS * (centre ? 1.7 : 1.25));
    document_set_colour(cairo, theme_of(canvas).paper, 1);
    cairo_set_line_width(cairo, centre ? 3.2 : 2);
    cairo_stroke_preserve(cairo);
    document_set_colour(cairo, document_rgb(canvas, symbol.ink), 1);
    cairo_fill_preserve(cairo);
    stroke_path(canvas, (Stroke){.ink = INK_TEXT}, centre ? 1 : 0.6, 1);
}

/* In a file each tile is many pixels, since viewers blur an image that they have to enlarge. */
static void draw_tile_image(Canvas *canvas, const Tiles *tiles) {
    const size_t size = document_canvas_of(canvas)->detail != NULL ? 1 : TILE_IMAGE_SIZE;
    const size_t across = size_max(size / tiles->columns, 1);
    const size_t down = size_max(size / tiles->rows, 1);
    const size_t width = tiles->columns * across;
    uint32_t *pixels = ARENA_ARRAY(canvas->scratch, uint32_t, width * tiles->rows * down);

    for (size_t tile = 0; pixels != NULL && tile < tiles->rows * tiles->columns; tile++) {
        const double share = round(tiles->shares[tile] * 32) / 32;
        const uint32_t pixel =
            isnan(share) ? 0 : 0xff000000 | document_scale_rgb(canvas, share, tiles->diverging);
        uint32_t *corner =
            pixels + tile / tiles->columns * down * width + tile % tiles->columns * across;
        for (size_t place = 0; place < across * down; place++) {
            corner[place / across * width + place % across] = pixel;
        }
    }
    if (pixels != NULL) {
        document_paint_image(context_of(canvas), tiles->area, pixels, width, tiles->rows * down);
    }
}

static void draw_tiles(Canvas *canvas, const Tiles *tiles) {
    cairo_t *cairo = context_of(canvas);
    if (tiles->rows * tiles->columns > MOST_VECTOR_TILES) {
        draw_tile_image(canvas, tiles);
        return;
    }
    const double width = area_width(tiles->area) / (double)tiles->columns;
    const double height = area_height(tiles->area) / (double)tiles->rows;
    sharpen(canvas, true);
    const double gap = fmin(width, height) > 6 ? fit_to_pixels(canvas, 0.6) : -0.8;

    for (size_t row = 0; row < tiles->rows; row++) {
        for (size_t column = 0; column < tiles->columns; column++) {
            const double share = tiles->shares[row * tiles->columns + column];
            if (!isnan(share)) {
                cairo_rectangle(cairo, tiles->area.left + (double)column * width,
                                tiles->area.top + (double)row * height, width - gap, height - gap);
                document_set_colour(cairo, document_scale_rgb(canvas, share, tiles->diverging), 1);
                cairo_fill(cairo);
            }
        }
    }
    sharpen(canvas, false);
}

static Ink ink_on_tile(const Canvas *canvas, double share, bool diverging) {
    if (theme_of(canvas).dark) {
        return palette_is_light(document_scale_rgb(canvas, share, diverging)) ? INK_BLACK
                                                                              : INK_WHITE;
    }
    return (diverging ? fabs(share) > 0.6 : share < 0.6) ? INK_WHITE : INK_TEXT;
}

static void draw_cloud(Canvas *canvas, const Cloud *cloud) {
    DocumentCanvas *document = document_canvas_of(canvas);
    if (document->detail != NULL) {
        cloud_paint_on_screen(document, cloud);
    } else {
        cloud_paint_in_file(document, cloud);
    }
}

static void set_clip(Canvas *canvas, Area area) {
    cairo_t *cairo = context_of(canvas);
    cairo_reset_clip(cairo);
    cairo_rectangle(cairo, area.left, area.top, area_width(area), area_height(area));
    cairo_clip(cairo);
}

DocumentCanvas document_canvas_create(cairo_t *cairo, PangoLayout *layout, Spot size, double dpi,
                                      bool raster, Theme theme, Arena *scratch) {
    static const CanvasMethods methods = {
        .measure = document_text_measure,
        .text = document_text,
        .path = draw_path,
        .rail = draw_rail,
        .tick = draw_tick,
        .bar = draw_bar,
        .symbol = draw_symbol,
        .tiles = draw_tiles,
        .cloud = draw_cloud,
        .clip = set_clip,
        .ink_on_tile = ink_on_tile,
    };

    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    document_set_colour(cairo, theme.paper, 1);
    cairo_paint(cairo);

    return (DocumentCanvas){.canvas = {.draw = &methods,
                                       .scratch = scratch,
                                       .whole = {0, 0, size.x, size.y},
                                       .character = DIGIT_WIDTH,
                                       .line = DOCUMENT_LINE,
                                       .smallest_tile = {SMALLEST_TILE, SMALLEST_TILE}},
                            .cairo = cairo,
                            .layout = layout,
                            .theme = theme,
                            .dpi = dpi,
                            .raster = raster};
}
