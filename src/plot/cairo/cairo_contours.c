/* A binned kernel estimate of density, painted as a few flat levels. Each place has the colour of
 * the group that is densest there, or of the mean shade. */
#include "cairo_cloud.h"

#include "base/macros.h"
#include "base/sort.h"

enum {
    BIN_PIXELS = 4,
    LEVELS = 5,
    SHADES = 12,
    LAYERS = PALETTE_GROUPS + 1, /* groups that share a colour share a layer */
    PATCH_BINS = 4,              /* each way, for finding how much room the points take up */
    WIDEST_BLUR = 6,
};

/* About so many points lie under the kernel, which keeps noise out of the contours. */
static const double KERNEL_POINTS = 40;

/* The lowest contour lies a little below the dots' limit, so that it surely covers the others. */
static const float LOWEST_SHARE = 0.8F;

typedef struct Field {
    size_t width; /* in bins, with one to spare on each side */
    size_t height;
    double gain; /* pixels in a point */
    size_t blur; /* the radius of the box that is applied twice */
    float *counts;
    float *density;
    float *layers[LAYERS]; /* of each colour; with a shade, its sum in the first. NULL if empty */
    uint32_t colours[LAYERS];
    uint8_t *densest;
    float levels[LEVELS];
} Field;

static size_t bin_count(const Field *field) {
    return field->width * field->height;
}

static void blur_line(float *values, size_t count, size_t stride, size_t radius, double *sums) {
    for (size_t index = 0; index < count; index++) {
        sums[index + 1] = sums[index] + (double)values[index * stride];
    }
    for (size_t index = 0; index < count; index++) {
        const size_t first = index - size_min(index, radius);
        values[index * stride] = (float)(sums[size_min(index + radius + 1, count)] - sums[first]);
    }
}

static void blur(const Field *field, float *values, double *sums) {
    for (size_t pass = 0; pass < 2 && field->blur > 0; pass++) {
        for (size_t row = 0; row < field->height; row++) {
            blur_line(values + row * field->width, field->width, 1, field->blur, sums);
        }
        for (size_t column = 0; column < field->width; column++) {
            blur_line(values + column, field->height, field->width, field->blur, sums);
        }
    }
}

static size_t slot_of(const PlotPoints *points, size_t group) {
    return points->shade.values != NULL || group == 0 ? 0 : (group - 1) % PALETTE_GROUPS + 1;
}

/* A point of a smaller group weighs more, so that it shows within a larger one. */
static void count_points(Field *field, const Canvas *canvas, const Cloud *cloud,
                         const uint32_t *places, size_t count, uint32_t *bins, Arena *scratch) {
    const CloudLayer *layer = cloud->layer;
    const PlotPoints *points = &layer->points;
    const bool shaded = points->shade.values != NULL;
    const double gain = field->gain / BIN_PIXELS;

    for (size_t index = 0; index < count; index++) {
        const Spot spot = projection_point(&cloud->projection, points, places[index]);
        const size_t group = groups_at(&points->groups, places[index]);
        const size_t slot = slot_of(points, group);
        const float weight =
            shaded ? (float)colour_scale_share(&layer->scale,
                                               plot_series_at(points->shade, places[index]))
                   : 1 / sqrtf((float)size_max(layer->sizes[group], 1));
        bins[index] = (uint32_t)((size_t)((spot.y - cloud->area.top) * gain + 1) * field->width +
                                 (size_t)((spot.x - cloud->area.left) * gain + 1));
        if (field->layers[slot] == NULL) {
            field->layers[slot] = ARENA_ARRAY(scratch, float, bin_count(field));
            field->colours[slot] = document_rgb(
                canvas, points->groups.labels != NULL ? palette_group(group) : points->ink);
        }
        if (field->layers[slot] != NULL && !isnan(weight)) {
            field->layers[slot][bins[index]] += weight;
            field->counts[bins[index]]++;
        }
    }
}

static size_t choose_blur(const Field *field, size_t count, bool *patches) {
    size_t used = 0;
    for (size_t bin = 0; bin < bin_count(field); bin++) {
        bool *patch = &patches[bin / field->width / PATCH_BINS * field->width +
                               bin % field->width / PATCH_BINS];
        used += field->counts[bin] > 0 && !*patch;
        *patch |= field->counts[bin] > 0;
    }
    const double side = PATCH_BINS * sqrt(KERNEL_POINTS * (double)used / (double)count);
    return size_min((size_t)lround(side / 2), WIDEST_BLUR);
}

static void smooth(Field *field, double *sums) {
    for (size_t bin = 0; bin < bin_count(field); bin++) {
        field->density[bin] = field->counts[bin];
    }
    blur(field, field->density, sums);

    for (size_t slot = 0; slot < LAYERS; slot++) {
        if (field->layers[slot] == NULL) {
            continue;
        }
        blur(field, field->layers[slot], sums);
        for (size_t bin = 0; bin < bin_count(field); bin++) {
            const float *best = field->layers[field->densest[bin]];
            if (best == NULL || field->layers[slot][bin] > best[bin]) {
                field->densest[bin] = (uint8_t)slot;
            }
        }
    }
}

/* Sets the levels, evenly in the root of the density. Returns that below which `most` points lie.
 */
static float set_levels(Field *field, size_t most, uint64_t *keys, uint32_t *order) {
    size_t used = 0;
    for (size_t bin = 0; bin < bin_count(field); bin++) {
        if (field->counts[bin] > 0) {
            keys[used] = sort_key((double)field->density[bin]);
            order[used++] = (uint32_t)bin;
        }
    }
    sort_pairs(keys, order, used, keys + used, order + used);

    size_t rank = 0;
    for (size_t below = 0; rank + 1 < used; rank++) {
        below += (size_t)field->counts[order[rank]];
        if (below > most) {
            break;
        }
    }
    const float limit = field->density[order[rank]];
    const float lowest = sqrtf(fmaxf(LOWEST_SHARE * limit, LOWEST_SHARE));
    const float peak = fmaxf(sqrtf(field->density[order[used - (used > 0)]]), 2 * lowest);
    for (size_t level = 0; level < LEVELS; level++) {
        const float root = lowest + (peak - lowest) * (float)level / LEVELS;
        field->levels[level] = root * root;
    }
    return limit;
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

static size_t densest_at(const Field *field, const Between *place) {
    size_t best = field->densest[place->bins[0]];
    for (size_t corner = 1; corner < 4; corner++) {
        const size_t slot = field->densest[place->bins[corner]];
        if (slot != best &&
            value_at(field->layers[slot], place) > value_at(field->layers[best], place)) {
            best = slot;
        }
    }
    return best;
}

/* Opaque colours for each layer and level, or for each shade. */
typedef struct Swatches {
    bool shaded;
    uint32_t colours[LAYERS][LEVELS];
} Swatches;

static Swatches mix_swatches(const Field *field, Theme theme, bool shaded) {
    Swatches swatches = {.shaded = shaded};
    for (size_t slot = 0; slot < LAYERS; slot++) {
        for (size_t level = 0; level < LEVELS; level++) {
            const double strength =
                FAINTEST_CONTOUR + (1 - FAINTEST_CONTOUR) * (double)level / (LEVELS - 1);
            swatches.colours[slot][level] =
                0xff000000 | (shaded ? theme_scale(theme, (double)slot / SHADES, false)
                                     : palette_blend(theme.paper, field->colours[slot], strength));
        }
    }
    return swatches;
}

static uint32_t pixel_at(const Field *field, const Swatches *swatches, size_t x, size_t y) {
    const size_t column = (x + BIN_PIXELS / 2) / BIN_PIXELS;
    const size_t row = (y + BIN_PIXELS / 2) / BIN_PIXELS;
    const size_t bin = row * field->width + column;
    const float right = ((float)((x + BIN_PIXELS / 2) % BIN_PIXELS) + 0.5F) / BIN_PIXELS;
    const float down = ((float)((y + BIN_PIXELS / 2) % BIN_PIXELS) + 0.5F) / BIN_PIXELS;
    const Between place = {
        {bin, bin + 1, bin + field->width, bin + field->width + 1},
        {(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down}};

    const float density = value_at(field->density, &place);
    size_t reached = 0;
    while (reached < LEVELS && density >= field->levels[reached]) {
        reached++;
    }
    if (reached == 0) {
        return 0;
    }
    if (swatches->shaded) {
        const float share = fminf(fmaxf(value_at(field->layers[0], &place) / density, 0), 1);
        return swatches->colours[(size_t)(share * SHADES + 0.5F)][0];
    }
    return swatches->colours[densest_at(field, &place)][reached - 1];
}

static bool is_outnumbered(const Field *field, const PlotPoints *points, size_t place, size_t bin) {
    return slot_of(points, groups_at(&points->groups, place)) != field->densest[bin];
}

/* Where groups mix, a contour has only one colour. An even sample of the others keeps the border
 * from looking cleaner than it is. */
static size_t choose_dots(const Field *field, const CloudLayer *layer, uint32_t *places,
                          const uint32_t *bins, size_t count, float limit, size_t most) {
    const PlotPoints *points = &layer->points;
    size_t outnumbered = 0;
    for (size_t index = 0; index < count; index++) {
        outnumbered += is_outnumbered(field, points, places[index], bins[index]);
    }

    const size_t stride = size_max(size_blocks(outnumbered, most), 1);
    size_t seen = 0;
    size_t chosen = 0;
    for (size_t index = 0; index < count; index++) {
        const uint32_t place = places[index];
        const bool is_sampled =
            is_outnumbered(field, points, place, bins[index]) && seen++ % stride == 0;
        if (is_sampled || field->density[bins[index]] < limit ||
            cloud_group_is_small(layer, groups_at(&points->groups, place))) {
            places[chosen++] = place;
        }
    }
    return chosen;
}

size_t cloud_paint_contours(DocumentCanvas *document, const Cloud *cloud, uint32_t *places,
                            size_t count, size_t most) {
    SCRATCH(scratch);
    const Area area = cloud->area;
    Field field = {.gain = document->dpi / 72};
    const size_t width = (size_t)(area_width(area) * field.gain) + 1;
    const size_t height = (size_t)(area_height(area) * field.gain) + 1;
    field.width = width / BIN_PIXELS + 3;
    field.height = height / BIN_PIXELS + 3;
    field.counts = ARENA_ARRAY(scratch, float, bin_count(&field));
    field.density = ARENA_ARRAY(scratch, float, bin_count(&field));
    field.densest = ARENA_ARRAY(scratch, uint8_t, bin_count(&field));

    bool *patches = ARENA_ARRAY(scratch, bool, bin_count(&field));
    double *sums = ARENA_ARRAY(scratch, double, field.width + field.height);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, 2 * bin_count(&field));
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, 2 * bin_count(&field));
    uint32_t *bins = ARENA_ARRAY(scratch, uint32_t, count);
    uint32_t *pixels = ARENA_ARRAY(scratch, uint32_t, width * height);
    if (scratch->refused_size == 0) {
        count_points(&field, &document->canvas, cloud, places, count, bins, scratch);
    }
    if (scratch->refused_size != 0) {
        arena_adopt(document->canvas.scratch, scratch);
        return 0;
    }

    field.blur = choose_blur(&field, count, patches);
    smooth(&field, sums);
    const float limit = set_levels(&field, most, keys, order);
    const PlotPoints *points = &cloud->layer->points;
    const Swatches swatches = mix_swatches(&field, document->theme, points->shade.values != NULL);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            pixels[y * width + x] = pixel_at(&field, &swatches, x, y);
        }
    }
    const Area covered = {area.left, area.top, area.left + (double)width / field.gain,
                          area.top + (double)height / field.gain};
    document_paint_image(document->cairo, covered, pixels, width, height);

    return choose_dots(&field, cloud->layer, places, bins, count, limit, most);
}
