/* Points in a terminal's picture. Each dot costs bytes on the link, so a crowd becomes contours. */
#include "density.h"

#include "base/macros.h"

enum {
    STRAY_SHARE = 4, /* so many times fewer dots are allowed for each kind of stray */
};

static const double SMALLEST_DOT = 1.5;                         /* its radius in pixels */
static const double FRINGE_STRENGTH = FAINTEST_CONTOUR + 0.125; /* or they would outshine it */
static const double VEIL_OPACITY = 0.7;
static const double MARKED_GROWTH = 1.25;

/* A cloud, or its marked part. */
typedef struct Crowd {
    size_t count;           /* in view */
    const Density *density; /* NULL while they have been few enough for dots */
    struct Crowd *next;
} Crowd;

static bool is_marked(const Cloud *cloud, size_t place) {
    const uint32_t row = cloud->layer->points.rows[place];
    return row < cloud->mark_count && cloud->marks[row] != 0;
}

static Binned list_visible(const Cloud *cloud, bool only_marked, double dpi, Arena *arena) {
    const PlotPoints points = cloud->layer->points;
    const Projection projection = cloud->projection;
    const Area area = cloud->area;
    Binned visible = {.grid = bins_over(area, dpi),
                      .places = ARENA_ARRAY(arena, uint32_t, points.count),
                      .bins = ARENA_ARRAY(arena, uint32_t, points.count)};
    if (arena->refused_size != 0) {
        return visible;
    }

    for (size_t place = 0; place < points.count; place++) {
        if (only_marked && !is_marked(cloud, place)) {
            continue;
        }
        const Spot spot = projection_point(&projection, &points, place);
        if (area_holds(area, spot)) {
            visible.places[visible.count] = (uint32_t)place;
            visible.bins[visible.count++] = bins_find(visible.grid, area, spot);
        }
    }
    return visible;
}

/* Of a grid of pairs, under half the panels hold points. */
static size_t most_dots(const DocumentCanvas *document, const Cloud *cloud) {
    return size_max(document->detail->most_dots / size_blocks(cloud->panels, 2), SMALL_GROUP);
}

/* The picture's next crowd, which an earlier drawing may have counted already. If it has no density
 * then `places` lists it. NULL for want of memory. */
static const Crowd *take_crowd(DocumentCanvas *document, const Cloud *cloud, bool only_marked,
                               uint32_t **places) {
    SCRATCH(scratch);
    Arena *kept = document->crowd_arena;
    Crowd *crowd = *document->next_crowd ?: ARENA_NEW(kept, Crowd);
    if (crowd == NULL || document->canvas.scratch->refused_size != 0) {
        return NULL;
    }
    *document->next_crowd = crowd;
    document->next_crowd = &crowd->next;
    if (crowd->density != NULL) {
        return crowd;
    }

    const size_t most = most_dots(document, cloud);
    const Binned visible = list_visible(cloud, only_marked, document->dpi, scratch);
    crowd->count = visible.count;
    if (scratch->refused_size != 0) {
        arena_adopt(document->canvas.scratch, scratch);
        return NULL;
    }
    if (visible.count > most) {
        crowd->density = density_estimate(cloud->layer, &visible, most / STRAY_SHARE, kept);
        return crowd->density != NULL ? crowd : NULL;
    }
    *places = ARENA_COPY(document->canvas.scratch, uint32_t, visible.places, visible.count);
    return *places != NULL ? crowd : NULL;
}

static void paint_crowd(DocumentCanvas *document, const Cloud *cloud, const Crowd *crowd,
                        uint32_t *places, double radius) {
    if (crowd->density == NULL) {
        cloud_paint_shapes(document, cloud, places, crowd->count, radius, 1);
        return;
    }
    const size_t most = most_dots(document, cloud) / STRAY_SHARE;
    const bool shaded = cloud->layer->points.shade.values != NULL;
    uint32_t *dots = ARENA_ARRAY(document->canvas.scratch, uint32_t, crowd->density->stray_count);
    if (dots != NULL) {
        density_paint(document, cloud, crowd->density, most);
        cloud_paint_shapes(document, cloud, dots, density_choose_dots(crowd->density, most, dots),
                           radius, shaded ? 1 : FRINGE_STRENGTH);
    }
}

void cloud_paint_on_screen(DocumentCanvas *document, const Cloud *cloud) {
    uint32_t *places = NULL;
    const Crowd *all = take_crowd(document, cloud, false, &places);
    if (all == NULL) {
        return;
    }
    const double radius =
        fmax(cloud_point_radius(cloud, all->count), SMALLEST_DOT * 72 / document->dpi);
    paint_crowd(document, cloud, all, places, radius);

    /* The rest recede, so that marked rows keep the colours of their groups. */
    const Crowd *marked = cloud->marks != NULL ? take_crowd(document, cloud, true, &places) : NULL;
    if (marked != NULL && marked->count > 0) {
        const Area area = cloud->area;
        cairo_rectangle(document->cairo, area.left, area.top, area_width(area), area_height(area));
        document_set_colour(document->cairo, document->theme.paper, VEIL_OPACITY);
        cairo_fill(document->cairo);
        paint_crowd(document, cloud, marked, places, radius * MARKED_GROWTH);
    }
}
