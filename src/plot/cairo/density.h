/* A binned kernel estimate of the density of a cloud's points, with those of them that may be drawn
 * as dots on top. Time is linear in the points and the bins. */
#pragma once

#include "cairo_cloud.h"

enum {
    BIN_PIXELS = 4,
    DENSITY_LAYERS = PALETTE_GROUPS + 1, /* groups that share a colour share a layer */
};

typedef struct Bins {
    size_t width; /* with one to spare on each side */
    size_t height;
    double gain; /* bins in a point */
} Bins;

/* Points that are in view, by their places in the layer and their bins. */
typedef struct Binned {
    Bins grid;
    uint32_t *places;
    uint32_t *bins;
    size_t count;
} Binned;

typedef struct Density {
    Bins grid;
    float *counts;
    float *values;
    float *layers[DENSITY_LAYERS]; /* by colour, or NULL; with a shade, its sum in the first */
    Ink inks[DENSITY_LAYERS];
    uint8_t *densest;     /* of the layers */
    uint32_t *ascending;  /* the bins that hold points, by value */
    size_t used;          /* of those */
    struct Stray *strays; /* all that density_choose_dots can choose */
    size_t stray_count;
} Density;

static inline Bins bins_over(Area area, double dpi) {
    const double gain = dpi / 72 / BIN_PIXELS;
    return (Bins){(size_t)(area_width(area) * gain) + 4, (size_t)(area_height(area) * gain) + 4,
                  gain};
}

/* Of a spot within the area. */
static inline uint32_t bins_find(Bins grid, Area area, Spot spot) {
    return (uint32_t)((spot.y - area.top) * grid.gain + 1) * (uint32_t)grid.width +
           (uint32_t)((spot.x - area.left) * grid.gain + 1);
}

/* `most` bounds that of the calls below. NULL if the arena is refused memory. */
Density *density_estimate(const CloudLayer *layer, const Binned *points, size_t most, Arena *arena);

/* The density below which about `most` points lie. */
float density_limit(const Density *density, size_t most);

/* Lists those points, as many that lie amid another group, and small groups. `places` has room for
 * all strays. Returns their number. */
size_t density_choose_dots(const Density *density, size_t most, uint32_t *places);

/* Paints filled contours (Hyndman 1996, "Computing and graphing highest density regions"), which
 * leave about `most` points uncovered. */
void density_paint(DocumentCanvas *document, const Cloud *cloud, const Density *density,
                   size_t most);
