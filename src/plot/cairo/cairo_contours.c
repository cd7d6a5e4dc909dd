/* A density, painted as a few flat levels. Each place has the colour of the group that is densest
 * there, or of the mean shade. */
#include "density.h"

#include "base/macros.h"

enum {
    LEVELS = 5,
    SHADES = 12,
};

/* The lowest contour lies a little below the dots' limit, so that it surely covers the others. */
static const float LOWEST_SHARE = 0.8F;

typedef struct Contours {
    const Density *density;
    bool shaded;
    float levels[LEVELS];
    uint32_t colours[DENSITY_LAYERS][LEVELS]; /* opaque; with a shade, one for each of its steps */
} Contours;

/* Evenly in the root of the density. */
static void set_levels(Contours *contours, float limit) {
    const Density *density = contours->density;
    const float highest = density->values[density->ascending[density->used - (density->used > 0)]];
    const float lowest = sqrtf(fmaxf(LOWEST_SHARE * limit, LOWEST_SHARE));
    const float peak = fmaxf(sqrtf(highest), 2 * lowest);
    for (size_t level = 0; level < LEVELS; level++) {
        const float root = lowest + (peak - lowest) * (float)level / LEVELS;
        contours->levels[level] = root * root;
    }
}

static void mix_colours(Contours *contours, const Canvas *canvas) {
    const Theme theme = theme_of(canvas);
    for (size_t slot = 0; slot < DENSITY_LAYERS; slot++) {
        const uint32_t rgb = document_rgb(canvas, contours->density->inks[slot]);
        for (size_t level = 0; level < LEVELS; level++) {
            const double strength =
                FAINTEST_CONTOUR + (1 - FAINTEST_CONTOUR) * (double)level / (LEVELS - 1);
            contours->colours[slot][level] =
                0xff000000 | (contours->shaded ? theme_scale(theme, (double)slot / SHADES, false)
                                               : palette_blend(theme.paper, rgb, strength));
        }
    }
}

/* A place among the four bins around it. */
typedef struct Between {
    size_t bins[4];
    float weights[4];
} Between;

static float value_at(const float *values, const Between *place) {
    float sum = 0;
    for (size_t corner = 0; corner < 4; corner++) {
        sum += place->weights[corner] * values[place->bins[corner]];
    }
    return sum;
}

static size_t densest_at(const Density *density, const Between *place) {
    size_t best = density->densest[place->bins[0]];
    for (size_t corner = 1; corner < 4; corner++) {
        const size_t slot = density->densest[place->bins[corner]];
        if (slot != best &&
            value_at(density->layers[slot], place) > value_at(density->layers[best], place)) {
            best = slot;
        }
    }
    return best;
}

static size_t levels_reached(const Contours *contours, float value) {
    size_t reached = 0;
    while (reached < LEVELS && value >= contours->levels[reached]) {
        reached++;
    }
    return reached;
}

static uint32_t pixel_at(const Contours *contours, size_t x, size_t y) {
    const Density *density = contours->density;
    const size_t column = (x + BIN_PIXELS / 2) / BIN_PIXELS;
    const size_t row = (y + BIN_PIXELS / 2) / BIN_PIXELS;
    const size_t bin = row * density->grid.width + column;
    const float right = ((float)((x + BIN_PIXELS / 2) % BIN_PIXELS) + 0.5F) / BIN_PIXELS;
    const float down = ((float)((y + BIN_PIXELS / 2) % BIN_PIXELS) + 0.5F) / BIN_PIXELS;
    const Between place = {
        {bin, bin + 1, bin + density->grid.width, bin + density->grid.width + 1},
        {(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down}};

    const float value = value_at(density->values, &place);
    const size_t reached = levels_reached(contours, value);
    if (reached == 0) {
        return 0;
    }
    if (contours->shaded) {
        const float share = fminf(fmaxf(value_at(density->layers[0], &place) / value, 0), 1);
        return contours->colours[(size_t)(share * SHADES + 0.5F)][0];
    }
    return contours->colours[densest_at(density, &place)][reached - 1];
}

/* Whether no contour or border runs between a bin and those to its right and below. */
static bool is_flat(const Contours *contours, size_t bin) {
    const Density *density = contours->density;
    const size_t others[] = {bin + 1, bin + density->grid.width, bin + density->grid.width + 1};
    const size_t reached = levels_reached(contours, density->values[bin]);
    for (size_t index = 0; index < COUNT_OF(others); index++) {
        if (levels_reached(contours, density->values[others[index]]) != reached ||
            (reached > 0 &&
             (contours->shaded || density->densest[others[index]] != density->densest[bin]))) {
            return false;
        }
    }
    return true;
}

/* The picture's own pixels under the cloud. An image laid over them would cost as much again. */
typedef struct Raster {
    uint32_t *pixels;
    size_t stride;
    size_t width;
    size_t height;
} Raster;

static Raster raster_under(cairo_surface_t *surface, Area area, double gain) {
    const size_t width = (size_t)cairo_image_surface_get_width(surface);
    const size_t height = (size_t)cairo_image_surface_get_height(surface);
    const size_t left = (size_t)lround(area.left * gain);
    const size_t top = (size_t)lround(area.top * gain);
    uint32_t *pixels = (void *)cairo_image_surface_get_data(surface);
    if (pixels == NULL || left >= width || top >= height) {
        return (Raster){0};
    }
    const size_t stride = (size_t)cairo_image_surface_get_stride(surface) / sizeof *pixels;
    return (Raster){pixels + top * stride + left, stride,
                    size_min((size_t)lround(area.right * gain), width) - left,
                    size_min((size_t)lround(area.bottom * gain), height) - top};
}

/* The pixels that lie between the middles of four bins. */
static void paint_square(const Contours *contours, size_t column, size_t row, Raster raster) {
    const Density *density = contours->density;
    const size_t right = column * BIN_PIXELS + BIN_PIXELS / 2;
    const size_t bottom = row * BIN_PIXELS + BIN_PIXELS / 2;
    const size_t left = right - size_min(right, BIN_PIXELS);
    const size_t top = bottom - size_min(bottom, BIN_PIXELS);
    const size_t bin = row * density->grid.width + column;
    const bool flat = is_flat(contours, bin);
    if (flat && density->values[bin] < contours->levels[0]) {
        return;
    }

    const uint32_t first = pixel_at(contours, left, top);
    for (size_t y = top; y < size_min(bottom, raster.height); y++) {
        for (size_t x = left; x < size_min(right, raster.width); x++) {
            uint32_t *pixel = &raster.pixels[y * raster.stride + x];
            *pixel = (flat ? first : pixel_at(contours, x, y)) ?: *pixel;
        }
    }
}

void density_paint(DocumentCanvas *document, const Cloud *cloud, const Density *density,
                   size_t most) {
    Contours contours = {.density = density, .shaded = cloud->layer->points.shade.values != NULL};
    set_levels(&contours, density_limit(density, most));
    mix_colours(&contours, &document->canvas);

    cairo_surface_t *surface = cairo_get_target(document->cairo);
    cairo_surface_flush(surface);
    const Raster raster = raster_under(surface, cloud->area, document->dpi / 72);
    for (size_t row = 0; row + 1 < density->grid.height; row++) {
        for (size_t column = 0; column + 1 < density->grid.width; column++) {
            paint_square(&contours, column, row, raster);
        }
    }
    cairo_surface_mark_dirty(surface);
}
