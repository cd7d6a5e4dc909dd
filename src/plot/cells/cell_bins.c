#include "cell_bins.h"

#include "base/macros.h"

enum {
    BLOCK = 512,
    ROWS_FOR_RARE_NOISE = 4,
    CELLS_FOR_RARE_NOISE = 6,
};

static const double NOISE_VOTE = 1e-12;

/* The points of one block that are in view. Each kind of tally then has a short loop of its own. */
typedef struct Hits {
    size_t count;
    uint32_t points[BLOCK];
    uint32_t dots[BLOCK]; /* DOTS * bin + dot */
} Hits;

static size_t folded_group(const PlotGroups *groups, size_t point) {
    const size_t group = groups_at(groups, point);
    return group <= DISTINCT_GROUPS ? group : (group - 1) % DISTINCT_GROUPS + 1;
}

static inline void add_hit(Hits *hits, size_t *count, size_t point, Spot spot, Area inside,
                           uint32_t width) {
    if (area_holds(inside, spot)) {
        const uint32_t x = (uint32_t)spot.x;
        const uint32_t y = (uint32_t)spot.y;
        hits->points[*count] = (uint32_t)point;
        hits->dots[(*count)++] = (y / DOTS_DOWN * width + x / DOTS_ACROSS) * DOTS +
                                 y % DOTS_DOWN * DOTS_ACROSS + x % DOTS_ACROSS;
    }
}

static void find_hits(const Cloud *cloud, uint32_t width, size_t begin, size_t end, Hits *hits) {
    const PlotPoints points = cloud->layer->points;
    const Area inside = {0, 0, area_width(cloud->area), area_height(cloud->area)};
    Projection map = cloud->projection;
    map.origin.x -= cloud->area.left;
    map.origin.y -= cloud->area.top;
    size_t count = 0;

    if (points.z.values != NULL) {
        for (size_t point = begin; point < end; point++) {
            add_hit(hits, &count, point, projection_point(&map, &points, point), inside, width);
        }
    } else {
        for (size_t point = begin; point < end; point++) {
            const Spot spot = {(plot_series_at(points.x, point) - map.centre[0]) * map.axes[0].x,
                               (plot_series_at(points.y, point) - map.centre[1]) * map.axes[1].y};
            add_hit(hits, &count, point, spot, inside, width);
        }
    }
    hits->count = count;
}

static void drop_unshaded(PlotSeries shade, Hits *hits) {
    size_t kept = 0;
    for (size_t hit = 0; hit < hits->count; hit++) {
        hits->points[kept] = hits->points[hit];
        hits->dots[kept] = hits->dots[hit];
        kept += isnan(plot_series_at(shade, hits->points[hit])) ? 0 : 1;
    }
    hits->count = kept;
}

static float shade_of(const CloudLayer *layer, size_t point) {
    return (float)colour_scale_share(&layer->scale, plot_series_at(layer->points.shade, point));
}

static void keep_nearest(const Cloud *cloud, const Hits *hits, Bin *bins) {
    const PlotPoints points = cloud->layer->points;
    for (size_t hit = 0; hit < hits->count; hit++) {
        const size_t point = hits->points[hit];
        const float nearness = (float)projection_nearness(&cloud->projection, &points, point);
        Bin *bin = &bins[hits->dots[hit] / DOTS];
        if (nearness > bin->nearness) {
            bin->nearness = nearness;
            bin->group = (uint8_t)folded_group(&points.groups, point);
            bin->shade = points.shade.values != NULL ? shade_of(cloud->layer, point) : 0;
        }
    }
}

static void tally_hits(const Cloud *cloud, const Hits *hits, const Bins *bins, uint32_t *members) {
    const PlotPoints points = cloud->layer->points;
    const size_t count = hits->count;
    const size_t stride = bins->groups + 1;
    Bin *items = bins->items;

    for (size_t hit = 0; hit < count; hit++) {
        items[hits->dots[hit] / DOTS].counts[hits->dots[hit] % DOTS]++;
    }
    for (size_t hit = 0; points.groups.labels != NULL && hit < count; hit++) {
        members[hits->dots[hit] / DOTS * stride +
                folded_group(&points.groups, hits->points[hit])]++;
    }
    for (size_t hit = 0; cloud->marks != NULL && hit < count; hit++) {
        const uint32_t row = points.rows[hits->points[hit]];
        if (row < cloud->mark_count && cloud->marks[row] != 0) {
            items[hits->dots[hit] / DOTS].marked |= (uint8_t)(1U << hits->dots[hit] % DOTS);
        }
    }

    if (points.z.values != NULL) {
        keep_nearest(cloud, hits, items);
    } else if (points.shade.values != NULL) {
        for (size_t hit = 0; hit < count; hit++) {
            items[hits->dots[hit] / DOTS].shade += shade_of(cloud->layer, hits->points[hit]);
        }
    }
}

/* Gives each bin its total and its colour, and each group its home. */
static void settle_bins(const CloudLayer *layer, const uint32_t *members, Bins *bins) {
    const bool flat = layer->points.z.values == NULL;
    double sizes[DISTINCT_GROUPS + 1] = {bins->noise_is_rare ? (double)layer->sizes[0]
                                                             : 1 / NOISE_VOTE};
    uint32_t most[DISTINCT_GROUPS + 1] = {0};
    for (size_t group = 1; group <= layer->points.groups.count; group++) {
        sizes[(group - 1) % DISTINCT_GROUPS + 1] += (double)layer->sizes[group];
    }

    for (size_t place = 0; place < bins->count; place++) {
        Bin *bin = &bins->items[place];
        for (size_t dot = 0; dot < DOTS; dot++) {
            bin->total += bin->counts[dot];
        }
        bin->shade /= flat && bin->total > 0 ? (float)bin->total : 1;

        double lead = 0;
        for (size_t group = 0; bin->total > 0 && group <= bins->groups; group++) {
            const uint32_t count = members[place * (bins->groups + 1) + group];
            if (flat && count > lead * sizes[group]) {
                lead = count / sizes[group];
                bin->group = (uint8_t)group;
            }
            if (count > most[group]) {
                most[group] = count;
                bins->homes[group] = place;
            }
        }
    }
}

bool cell_bins_count(const Cloud *cloud, Arena *arena, Bins *bins) {
    const PlotPoints *points = &cloud->layer->points;
    bins->width = (size_t)ceil(area_width(cloud->area) / DOTS_ACROSS);
    bins->count = bins->width * (size_t)ceil(area_height(cloud->area) / DOTS_DOWN);
    bins->groups = size_min(points->groups.count, DISTINCT_GROUPS);
    const size_t noise = points->groups.labels != NULL ? cloud->layer->sizes[0] : 0;
    bins->noise_is_rare = noise > 0 && noise * ROWS_FOR_RARE_NOISE <= points->count &&
                          noise * CELLS_FOR_RARE_NOISE <= bins->count;
    bins->items = ARENA_ARRAY(arena, Bin, bins->count);
    uint32_t *members = ARENA_ARRAY(arena, uint32_t, bins->count * (bins->groups + 1));
    if (bins->items == NULL || members == NULL) {
        return false;
    }
    for (size_t place = 0; place < bins->count; place++) {
        bins->items[place].nearness = -INFINITY;
    }
    for (size_t group = 0; group <= bins->groups; group++) {
        bins->homes[group] = bins->count;
    }

    Hits hits = {0};
    for (size_t begin = 0; begin < points->count; begin += BLOCK) {
        find_hits(cloud, (uint32_t)bins->width, begin, size_min(begin + BLOCK, points->count),
                  &hits);
        if (points->shade.values != NULL) {
            drop_unshaded(points->shade, &hits);
        }
        tally_hits(cloud, &hits, bins, members);
    }
    settle_bins(cloud->layer, members, bins);
    return true;
}
