/* Points in a terminal's picture. Each dot costs bytes on the link, so a crowd becomes contours. */
#include "cairo_cloud.h"

#include "base/macros.h"

static const double SMALLEST_DOT = 1.5;                         /* its radius in pixels */
static const double FRINGE_STRENGTH = FAINTEST_CONTOUR + 0.125; /* or they would outshine it */
static const double VEIL_OPACITY = 0.7;
static const double MARKED_GROWTH = 1.25;

static bool is_marked(const Cloud *cloud, size_t place) {
    const uint32_t row = cloud->layer->points.rows[place];
    return row < cloud->mark_count && cloud->marks[row] != 0;
}

static size_t list_visible(const Cloud *cloud, bool only_marked, uint32_t *places) {
    const PlotPoints *points = &cloud->layer->points;
    size_t count = 0;
    for (size_t place = 0; place < points->count; place++) {
        if ((!only_marked || is_marked(cloud, place)) &&
            area_holds(cloud->area, projection_point(&cloud->projection, points, place))) {
            places[count++] = (uint32_t)place;
        }
    }
    return count;
}

static void paint_points(DocumentCanvas *document, const Cloud *cloud, uint32_t *places,
                         size_t count, double radius) {
    /* Of a grid of pairs, under half the panels hold points. */
    const size_t most =
        size_max(document->detail->most_dots / size_blocks(cloud->panels, 2), SMALL_GROUP);
    if (count <= most) {
        cloud_paint_shapes(document, cloud, places, count, radius, 1);
        return;
    }
    const size_t outlying = cloud_paint_contours(document, cloud, places, count, most / 4);
    const bool shaded = cloud->layer->points.shade.values != NULL;
    cloud_paint_shapes(document, cloud, places, outlying, radius, shaded ? 1 : FRINGE_STRENGTH);
}

void cloud_paint_on_screen(DocumentCanvas *document, const Cloud *cloud) {
    uint32_t *places = ARENA_ARRAY(document->canvas.scratch, uint32_t, cloud->layer->points.count);
    if (places == NULL) {
        return;
    }
    const size_t count = list_visible(cloud, false, places);
    const double radius = fmax(cloud_point_radius(cloud, count), SMALLEST_DOT * 72 / document->dpi);
    paint_points(document, cloud, places, count, radius);

    /* The rest recede, so that marked rows keep the colours of their groups. */
    const size_t marked = cloud->marks != NULL ? list_visible(cloud, true, places) : 0;
    if (marked > 0) {
        const Area area = cloud->area;
        cairo_rectangle(document->cairo, area.left, area.top, area_width(area), area_height(area));
        document_set_colour(document->cairo, document->theme.paper, VEIL_OPACITY);
        cairo_fill(document->cairo);
        paint_points(document, cloud, places, marked, radius * MARKED_GROWTH);
    }
}
