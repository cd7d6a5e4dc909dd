/* Points in a document: shapes while they are few, and otherwise one image whose depth of colour
 * shows their density, so that a file's size does not grow with the rows. */
#include "cairo_cloud.h"

#include "base/macros.h"
#include "base/sort.h"

enum {
    MOST_SHAPES = 3000, /* in a whole figure */
    STAMP_SIZE = 15,
    OPACITY_STEPS = 15,
};

/* Pixels in a figure's images, which keep a vector file under 2 MB however the points lie. */
static const double MOST_PIXELS_OF_FEW = 1.6e6;
static const double MOST_PIXELS_OF_MANY = 4.5e5;
static const double MANY_POINTS = 20000;
static const double MOST_RASTER_PIXELS = 4e6;

/* How fast a point's say in a colour grows as it nears the viewer. */
static const float OCCLUSION = 8;

/* A symbol as the pixels that it covers. */
typedef struct Stamp {
    size_t count;
    ptrdiff_t offsets[STAMP_SIZE * STAMP_SIZE];
    float covers[STAMP_SIZE * STAMP_SIZE];
} Stamp;

typedef struct Pixel {
    float weight;
    float say;       /* the same, but in 3-D more for what is in front */
    float colour[3]; /* summed with those */
} Pixel;

typedef struct Image {
    size_t width;
    size_t height;
    size_t stride; /* with a border as wide as a stamp, so that stamping needs no checks */
    double gain;   /* pixels in a point */
    Pixel *pixels;
} Image;

double cloud_point_radius(const Cloud *cloud, size_t count) {
    const double room = area_width(cloud->area) * area_height(cloud->area);
    const double each = room / (double)size_max(count, 1);
    return fmin(fmax(0.55 * pow(each, 0.25), 0.4), 2.8);
}

static size_t point_shape(const Canvas *canvas, const PlotPoints *points, size_t group) {
    return points->groups.labels != NULL ? group_style(&canvas->styles, group) : 1;
}

/* False for a point whose shade is missing. */
static bool point_colour(const Canvas *canvas, const CloudLayer *layer, size_t index,
                         uint32_t *rgb) {
    const PlotPoints *points = &layer->points;
    if (points->shade.values != NULL) {
        const double share =
            colour_scale_share(&layer->scale, plot_series_at(points->shade, index));
        *rgb = document_scale_rgb(canvas, share, false);
        return !isnan(share);
    }
    *rgb = document_rgb(canvas, points->groups.labels != NULL
                                    ? palette_group(groups_at(&points->groups, index))
                                    : points->ink);
    return true;
}

/* Higher points are painted later: those in front, or on a flat plot those of small groups. */
static double point_height(const Cloud *cloud, size_t index) {
    const PlotPoints *points = &cloud->layer->points;
    const size_t group = groups_at(&points->groups, index);
    return points->z.values != NULL ? projection_nearness(&cloud->projection, points, index)
                                    : (group > 0) + cloud_group_is_small(cloud->layer, group);
}

void cloud_paint_shapes(DocumentCanvas *document, const Cloud *cloud, uint32_t *places,
                        size_t count, double radius, double strength) {
    const CloudLayer *layer = cloud->layer;
    const PlotPoints *points = &layer->points;
    uint64_t *heights = ARENA_ARRAY(document->canvas.scratch, uint64_t, 2 * count);
    uint32_t *spare = ARENA_ARRAY(document->canvas.scratch, uint32_t, count);
    if (heights == NULL || spare == NULL) {
        return;
    }
    for (size_t place = 0; place < count; place++) {
        heights[place] = sort_key(point_height(cloud, places[place]));
    }
    sort_pairs(heights, places, count, heights + count, spare);

    const bool opaque = document->detail != NULL && !document->detail->translucent;
    for (size_t place = 0; place < count; place++) {
        const size_t group = groups_at(&points->groups, places[place]);
        const Spot spot = projection_point(&cloud->projection, points, places[place]);
        const bool solid = points->count <= 100 || cloud_group_is_small(layer, group);
        uint32_t rgb = 0;
        if (area_holds(cloud->area, spot) &&
            point_colour(&document->canvas, layer, places[place], &rgb)) {
            rgb = solid ? rgb : palette_blend(document->theme.paper, rgb, strength);
            document_set_colour(document->cairo, rgb, opaque ? 1 : solid ? 0.92 : 0.72);
            document_paint_shape(document->cairo, point_shape(&document->canvas, points, group),
                                 spot, radius);
        }
    }
}

static void make_stamp(Stamp *stamp, size_t shape, double radius, size_t stride) {
    enum {
        ROW_BYTES = 16
    };
    unsigned char mask[STAMP_SIZE * ROW_BYTES] = {0};
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        mask, CAIRO_FORMAT_A8, STAMP_SIZE, STAMP_SIZE, ROW_BYTES);
    cairo_t *cairo = cairo_create(surface);

    /* A symbol of very few pixels has no shape to speak of. */
    const Spot middle = {STAMP_SIZE / 2.0, STAMP_SIZE / 2.0};
    document_paint_shape(cairo, radius < 2 && shape > 0 ? 1 : shape, middle,
                         fmin(fmax(radius, 0.9), STAMP_SIZE / 3.0));
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);

    for (size_t row = 0; row < STAMP_SIZE; row++) {
        for (size_t column = 0; column < STAMP_SIZE; column++) {
            if (mask[row * ROW_BYTES + column] >= 32) {
                stamp->offsets[stamp->count] = (ptrdiff_t)(row * stride + column);
                stamp->covers[stamp->count++] = (float)mask[row * ROW_BYTES + column] / 255;
            }
        }
    }
}

/* Points of smaller groups weigh more, so that they show beside and within larger ones. */
static void stamp_points(const Canvas *canvas, const Image *image, const Cloud *cloud,
                         const Stamp *stamps, float *weights) {
    const CloudLayer *layer = cloud->layer;
    const PlotPoints *points = &layer->points;
    size_t largest = 1;
    for (size_t group = 0; group <= points->groups.count; group++) {
        largest = size_max(largest, layer->sizes[group]);
    }
    for (size_t group = 0; group <= points->groups.count; group++) {
        weights[group] =
            group > 0 ? sqrtf((float)largest / (float)size_max(layer->sizes[group], 1)) : 1;
    }

    for (size_t index = 0; index < points->count; index++) {
        const Spot spot = projection_point(&cloud->projection, points, index);
        const size_t group = groups_at(&points->groups, index);
        uint32_t rgb = 0;
        if (!area_holds(cloud->area, spot) || cloud_group_is_small(layer, group) ||
            !point_colour(canvas, layer, index, &rgb)) {
            continue;
        }
        const size_t shape = point_shape(canvas, points, group);
        const Stamp *stamp = &stamps[shape > 0 ? (shape - 1) % PALETTE_SYMBOLS + 1 : 0];
        const float colour[] = {(float)(rgb >> 16), (float)(rgb >> 8 & 0xff), (float)(rgb & 0xff)};
        const float say =
            points->z.values != NULL ? expf(OCCLUSION * (float)point_height(cloud, index)) : 1;
        Pixel *corner = image->pixels +
                        (size_t)((spot.y - cloud->area.top) * image->gain) * image->stride +
                        (size_t)((spot.x - cloud->area.left) * image->gain);

        for (size_t place = 0; place < stamp->count; place++) {
            Pixel *pixel = corner + stamp->offsets[place];
            const float weight = weights[group] * stamp->covers[place];
            pixel->weight += weight;
            pixel->say += weight * say;
            for (size_t channel = 0; channel < 3; channel++) {
                pixel->colour[channel] += weight * say * colour[channel];
            }
        }
    }
}

/* A normal cloud peaks at e times its geometric mean, which one spike hardly moves. */
static float typical_peak(const Image *image) {
    double sum = 0;
    double log_sum = 0;
    for (size_t index = 0; index < image->stride * (image->height + STAMP_SIZE); index++) {
        const float weight = image->pixels[index].weight;
        sum += (double)weight;
        log_sum += weight > 0 ? (double)(weight * logf(weight)) : 0;
    }
    return (float)fmax(exp(1 + log_sum / fmax(sum, 1)), 4);
}

/* Opacity rises with the root of the density, and the densest part darkens too. Few distinct
 * values keep the image small when it is packed. */
static uint32_t develop_pixel(Pixel pixel, float peak, bool shaded) {
    if (pixel.weight <= 0) {
        return 0;
    }
    const float density = fminf(sqrtf(pixel.weight / peak), 1);
    const float least = (shaded ? 0.7F : 0.3F) * fminf(pixel.weight, 1);
    const float opacity = roundf(fminf(least + density * 0.95F, 1) * OPACITY_STEPS) / OPACITY_STEPS;
    const float lightness = shaded ? 1 : 1 - roundf(fmaxf(density - 0.7F, 0) * 20) / 20;

    uint32_t result = (uint32_t)(opacity * 255);
    for (size_t channel = 0; channel < 3; channel++) {
        const float level = floorf(pixel.colour[channel] / pixel.say / 8 + 0.01F) * 8 + 4;
        result = result << 8 | (uint32_t)(level * lightness * opacity);
    }
    return result;
}

static void paint_density(DocumentCanvas *document, const Cloud *cloud, Arena *scratch) {
    const PlotPoints *points = &cloud->layer->points;
    const Area area = cloud->area;
    const bool many = (double)(points->count * cloud->panels) > MANY_POINTS;
    const double most = document->raster ? MOST_RASTER_PIXELS
                        : many           ? MOST_PIXELS_OF_MANY
                                         : MOST_PIXELS_OF_FEW;
    const double room = area_width(area) * area_height(area) * (double)cloud->panels;

    Image image = {.gain = fmin(document->dpi / 72, sqrt(most / room))};
    image.width = (size_t)(area_width(area) * image.gain) + 1;
    image.height = (size_t)(area_height(area) * image.gain) + 1;
    image.stride = image.width + STAMP_SIZE;
    image.pixels = ARENA_ARRAY(scratch, Pixel, image.stride * (image.height + STAMP_SIZE));
    uint32_t *developed = ARENA_ARRAY(scratch, uint32_t, image.width * image.height);
    Stamp *stamps = ARENA_ARRAY(scratch, Stamp, PALETTE_SYMBOLS + 1);
    float *weights = ARENA_ARRAY(scratch, float, points->groups.count + 1);
    if (scratch->refused_size != 0) {
        arena_adopt(document->canvas.scratch, scratch);
        return;
    }

    for (size_t shape = 0; shape <= PALETTE_SYMBOLS; shape++) {
        make_stamp(&stamps[shape], shape, cloud_point_radius(cloud, points->count) * image.gain,
                   image.stride);
    }
    stamp_points(&document->canvas, &image, cloud, stamps, weights);

    const float peak = typical_peak(&image);
    for (size_t row = 0; row < image.height; row++) {
        const Pixel *pixels = image.pixels + (row + STAMP_SIZE / 2) * image.stride + STAMP_SIZE / 2;
        for (size_t column = 0; column < image.width; column++) {
            developed[row * image.width + column] =
                develop_pixel(pixels[column], peak, points->shade.values != NULL);
        }
    }
    const Area covered = {area.left, area.top, area.left + (double)image.width / image.gain,
                          area.top + (double)image.height / image.gain};
    document_paint_image(document->cairo, covered, developed, image.width, image.height);
}

void cloud_paint_in_file(DocumentCanvas *document, const Cloud *cloud) {
    SCRATCH(scratch);
    const PlotPoints *points = &cloud->layer->points;
    const bool is_crowd =
        points->count * cloud->panels > MOST_SHAPES && points->count > SMALL_GROUP;
    const double radius = cloud_point_radius(cloud, points->count);
    if (is_crowd) {
        paint_density(document, cloud, scratch);
    }

    uint32_t *places = NULL;
    size_t count = 0;
    for (uint32_t place = 0; place < points->count; place++) {
        if (!is_crowd || cloud_group_is_small(cloud->layer, groups_at(&points->groups, place))) {
            ARENA_APPEND(document->canvas.scratch, places, count, place);
        }
    }
    cloud_paint_shapes(document, cloud, places, count,
                       is_crowd ? fmax(radius, cloud->panels > 3 ? 1 : 1.6) : radius, 1);
}
