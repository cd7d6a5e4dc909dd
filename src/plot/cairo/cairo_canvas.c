#include "cairo_canvas.h"

#include "base/macros.h"

#include <string.h>

/* In points. */
static const double LINE_SPACING = 11.5;
static const double DIGIT_WIDTH = 5.1;
static const double SYMBOL_RADIUS = 2.7;
static const double TICK_LENGTH = 3;
static const double SMALLEST_TILE = 0.6;
static const double OVERHANG = 20; /* beyond the paper, where marks are cut off unseen */

enum {
    MOST_VECTOR_TILES = 1000,
    TILE_IMAGE_SIZE = 1200
};

static const Easel *easel_of(Canvas *canvas) {
    return &paper_canvas_of(canvas)->easel;
}

void paper_set_colour(const Easel *easel, uint32_t rgb, double opacity) {
    CAIRO(easel, set_source_rgba, (rgb >> 16 & 0xff) / 255.0, (rgb >> 8 & 0xff) / 255.0,
          (rgb & 0xff) / 255.0, opacity);
}

static void stroke_path(const Easel *easel, Stroke stroke, double width, double opacity) {
    const double dashes[] = {2 + 1.5 * width, 1.5 + 1.5 * width};
    paper_set_colour(easel, palette_rgb(stroke.ink), opacity);
    CAIRO(easel, set_line_width, width);
    CAIRO(easel, set_dash, dashes, stroke.dashed ? 2 : 0, 0);
    CAIRO(easel, stroke);
    CAIRO(easel, set_dash, NULL, 0, 0);
}

static void draw_arrow_head(const Easel *easel, Spot from, Spot to) {
    const double angle = atan2(to.y - from.y, to.x - from.x);
    CAIRO(easel, move_to, to.x + 1.5 * cos(angle), to.y + 1.5 * sin(angle));
    CAIRO(easel, line_to, to.x - 5 * cos(angle - 0.45), to.y - 5 * sin(angle - 0.45));
    CAIRO(easel, line_to, to.x - 5 * cos(angle + 0.45), to.y - 5 * sin(angle + 0.45));
    CAIRO(easel, fill);
}

/* Cairo's coordinates wrap round at 2^23 pixels, which a zoomed plot can pass. */
static Area reachable(const Canvas *canvas) {
    return area_inset(canvas->whole, (Area){-OVERHANG, -OVERHANG, -OVERHANG, -OVERHANG});
}

/* Returns whether the path is whole. */
static bool trace_path(Canvas *canvas, const Spot *spots, size_t count) {
    const Easel *easel = easel_of(canvas);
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
            CAIRO(easel, move_to, from.x, from.y);
        }
        CAIRO(easel, line_to, to.x, to.y);
    }
    return whole;
}

static void draw_path(Canvas *canvas, const Spot *spots, size_t count, Stroke stroke) {
    const Easel *easel = easel_of(canvas);
    if (count < 2) {
        return;
    }
    if (trace_path(canvas, spots, count) && stroke.tinted) {
        CAIRO(easel, close_path);
        paper_set_colour(easel, palette_rgb(stroke.ink), stroke.weight > 0 ? 0.3 : 0.08);
        CAIRO(easel, fill_preserve);
    }

    const bool graded = stroke.weight > 0 && !stroke.tinted;
    const double usual = stroke.ink == INK_FAINT ? 0.6 : stroke.arrow ? 1 : 1.3;
    stroke_path(easel, stroke, stroke.weight > 0 ? 0.3 + 2.5 * stroke.weight : usual,
                graded ? 0.25 + 0.75 * stroke.weight : 1);
    if (stroke.arrow && area_holds(canvas->whole, spots[count - 1])) {
        draw_arrow_head(easel, spots[count - 2], spots[count - 1]);
    }
}

static void draw_rail(Canvas *canvas, Spot from, Spot to, Stroke stroke) {
    const Easel *easel = easel_of(canvas);
    if (isnan(from.x + from.y + to.x + to.y)) {
        return;
    }
    const double width = stroke.weight >= 1 ? 2 : stroke.ink == INK_MUTED ? 0.6 : 0.9;
    trace_path(canvas, (Spot[]){from, to}, 2);
    CAIRO(easel, set_line_cap,
          width < 1 && !stroke.dashed ? CAIRO_LINE_CAP_SQUARE : CAIRO_LINE_CAP_BUTT);
    stroke_path(easel, stroke, width, 1);
    CAIRO(easel, set_line_cap, CAIRO_LINE_CAP_BUTT);
}

static void draw_tick(Canvas *canvas, Spot spot, Side side) {
    const Spot end = side == SIDE_LEFT ? (Spot){spot.x - TICK_LENGTH, spot.y}
                                       : (Spot){spot.x, spot.y + TICK_LENGTH};
    draw_rail(canvas, spot, end, (Stroke){.ink = INK_MUTED});
}

/* Thick bars are parted by a hair of white, and others overlap so that no seam shows. */
static void draw_bar(Canvas *canvas, Area area, Fill fill) {
    const Easel *easel = easel_of(canvas);
    const bool level = fill.base == SIDE_LEFT || fill.base == SIDE_RIGHT;
    const double trim = (level ? area_height(area) : area_width(area)) > 4 ? 0.25 : -0.4;
    const Spot inset = {level ? 0 : trim, level ? trim : 0};

    area = area_overlap(area, reachable(canvas));
    if (area_width(area) < 0 || area_height(area) < 0) {
        return;
    }
    area.left -= fill.stacked && fill.base == SIDE_LEFT ? 0.8 : 0;
    area.bottom += fill.stacked && fill.base == SIDE_BOTTOM ? 0.3 : 0;
    CAIRO(easel, rectangle, area.left + inset.x, area.top + inset.y, area_width(area) - 2 * inset.x,
          area_height(area) - 2 * inset.y);
    paper_set_colour(easel, palette_rgb(fill.ink), 1);
    CAIRO(easel, fill);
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

/* Returns whether the shape is hollow. Noise is a small disc. */
static bool trace_shape(const Easel *easel, size_t group, Spot spot, double radius) {
    const Shape shape = group > 0 ? shapes[(group - 1) % PALETTE_SYMBOLS] : (Shape){.reach = 0.6};
    const int vertices = (int)shape.corners * (shape.waist > 0 ? 2 : 1);

    CAIRO(easel, new_path);
    if (vertices == 0) {
        CAIRO(easel, arc, spot.x, spot.y, radius * shape.reach, 0, 2 * M_PI);
    }
    for (int vertex = 0; vertex < vertices; vertex++) {
        const double angle = (shape.turn / 180 + 2.0 * vertex / vertices) * M_PI;
        const double reach =
            radius * shape.reach * (shape.waist > 0 && vertex % 2 == 1 ? shape.waist : 1);
        CAIRO(easel, line_to, spot.x + reach * sin(angle), spot.y - reach * cos(angle));
    }
    CAIRO(easel, close_path);
    return shape.hollow;
}

void paper_paint_shape(const Easel *easel, size_t shape, Spot spot, double radius) {
    if (trace_shape(easel, shape, spot, radius)) {
        CAIRO(easel, set_line_width, radius * 0.45);
        CAIRO(easel, stroke);
    } else {
        CAIRO(easel, fill);
    }
}

static void draw_symbol(Canvas *canvas, Spot spot, Symbol symbol) {
    const Easel *easel = easel_of(canvas);
    if (symbol.emphasis == EMPHASIS_NONE) {
        paper_set_colour(easel, palette_rgb(symbol.ink), 1);
        paper_paint_shape(easel, symbol.shape, spot, SYMBOL_RADIUS);
        return;
    }

    /* A white rim and a dark outline lift it off a cloud of its own colour. */
    const bool centre = symbol.emphasis == EMPHASIS_CENTRE;
    trace_shape(easel, centre ? symbol.shape : 1, spot, SYMBOL_RADIUS * (centre ? 1.7 : 1.25));
    paper_set_colour(easel, 0xffffff, 1);
    CAIRO(easel, set_line_width, centre ? 3.2 : 2);
    CAIRO(easel, stroke_preserve);
    paper_set_colour(easel, palette_rgb(symbol.ink), 1);
    CAIRO(easel, fill_preserve);
    stroke_path(easel, (Stroke){.ink = INK_TEXT}, centre ? 1 : 0.6, 1);
}

void paper_paint_image(const Easel *easel, Area area, const uint32_t *pixels, size_t width,
                       size_t height) {
    cairo_surface_t *image =
        easel->library->cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)width, (int)height);
    if (easel->library->cairo_surface_status(image) == CAIRO_STATUS_SUCCESS) {
        memcpy(easel->library->cairo_image_surface_get_data(image), pixels,
               width * height * sizeof *pixels);
        easel->library->cairo_surface_mark_dirty(image);
    }

    CAIRO(easel, save);
    CAIRO(easel, translate, area.left, area.top);
    CAIRO(easel, scale, area_width(area) / (double)width, area_height(area) / (double)height);
    CAIRO(easel, set_source_surface, image, 0, 0);
    easel->library->cairo_pattern_set_filter(CAIRO(easel, get_source), CAIRO_FILTER_NEAREST);
    CAIRO(easel, paint);
    CAIRO(easel, restore);
    easel->library->cairo_surface_destroy(image);
}

/* Each tile is many pixels, since viewers blur an image that they have to enlarge. */
static void draw_tile_image(Canvas *canvas, const Tiles *tiles) {
    const size_t across = size_max(TILE_IMAGE_SIZE / tiles->columns, 1);
    const size_t down = size_max(TILE_IMAGE_SIZE / tiles->rows, 1);
    const size_t width = tiles->columns * across;
    uint32_t *pixels = ARENA_ARRAY(canvas->scratch, uint32_t, width * tiles->rows * down);

    for (size_t tile = 0; pixels != NULL && tile < tiles->rows * tiles->columns; tile++) {
        const double share = round(tiles->shares[tile] * 32) / 32;
        const uint32_t pixel =
            isnan(share) ? 0 : 0xff000000 | palette_scale_rgb(share, tiles->diverging);
        uint32_t *corner =
            pixels + tile / tiles->columns * down * width + tile % tiles->columns * across;
        for (size_t place = 0; place < across * down; place++) {
            corner[place / across * width + place % across] = pixel;
        }
    }
    if (pixels != NULL) {
        paper_paint_image(easel_of(canvas), tiles->area, pixels, width, tiles->rows * down);
    }
}

static void draw_tiles(Canvas *canvas, const Tiles *tiles) {
    const Easel *easel = easel_of(canvas);
    if (tiles->rows * tiles->columns > MOST_VECTOR_TILES) {
        draw_tile_image(canvas, tiles);
        return;
    }
    const double width = area_width(tiles->area) / (double)tiles->columns;
    const double height = area_height(tiles->area) / (double)tiles->rows;
    const double gap = fmin(width, height) > 6 ? 0.6 : -0.8;

    for (size_t row = 0; row < tiles->rows; row++) {
        for (size_t column = 0; column < tiles->columns; column++) {
            const double share = tiles->shares[row * tiles->columns + column];
            if (!isnan(share)) {
                CAIRO(easel, rectangle, tiles->area.left + (double)column * width,
                      tiles->area.top + (double)row * height, width - gap, height - gap);
                paper_set_colour(easel, palette_scale_rgb(share, tiles->diverging), 1);
                CAIRO(easel, fill);
            }
        }
    }
}

static Ink ink_on_tile(const Canvas *canvas, double share, bool diverging) {
    (void)canvas;
    return (diverging ? fabs(share) > 0.6 : share < 0.6) ? INK_WHITE : INK_TEXT;
}

static void set_clip(Canvas *canvas, Area area) {
    const Easel *easel = easel_of(canvas);
    CAIRO(easel, reset_clip);
    CAIRO(easel, rectangle, area.left, area.top, area_width(area), area_height(area));
    CAIRO(easel, clip);
}

PaperCanvas paper_canvas_create(const Easel *easel, PangoLayout *layout, Spot size, double dpi,
                                bool raster, Arena *scratch) {
    static const CanvasMethods methods = {
        .measure = paper_text_measure,
        .text = paper_text,
        .path = draw_path,
        .rail = draw_rail,
        .tick = draw_tick,
        .bar = draw_bar,
        .symbol = draw_symbol,
        .tiles = draw_tiles,
        .cloud = paper_cloud,
        .clip = set_clip,
        .ink_on_tile = ink_on_tile,
    };

    CAIRO(easel, set_line_join, CAIRO_LINE_JOIN_ROUND);
    paper_set_colour(easel, 0xffffff, 1);
    CAIRO(easel, paint);

    return (PaperCanvas){.canvas = {.draw = &methods,
                                    .scratch = scratch,
                                    .whole = {0, 0, size.x, size.y},
                                    .character = DIGIT_WIDTH,
                                    .line = LINE_SPACING,
                                    .grain = {SMALLEST_TILE, SMALLEST_TILE}},
                         .easel = *easel,
                         .layout = layout,
                         .dpi = dpi,
                         .raster = raster};
}
