#include "density.h"

#include "base/macros.h"
#include "base/sort.h"

#include <string.h>

enum {
    PATCH_BINS = 4, /* each way, for finding how much room the points take up */
    WIDEST_BLUR = 6,
};

/* About so many points lie under the kernel, which keeps noise out of the contours. */
static const double KERNEL_POINTS = 40;

/* A point that the contours do not stand for. */
typedef struct Stray {
    uint32_t place;
    float density;
    bool is_outnumbered; /* and in the sample of such points */
    bool is_of_small_group;
} Stray;

/* What is asked of a group for each of its points. */
typedef struct GroupPart {
    float weight; /* more in a smaller group, so that it shows within a larger one */
    uint8_t slot; /* among the layers */
    bool is_small;
} GroupPart;

static void describe_groups(const CloudLayer *layer, GroupPart *parts) {
    const bool shaded = layer->points.shade.values != NULL;
    for (size_t group = 0; group <= layer->points.groups.count; group++) {
        const size_t slot = shaded || group == 0 ? 0 : (group - 1) % PALETTE_GROUPS + 1;
        parts[group] = (GroupPart){.weight = 1 / sqrtf((float)size_max(layer->sizes[group], 1)),
                                   .slot = (uint8_t)slot,
                                   .is_small = cloud_group_is_small(layer, group)};
    }
}

static size_t bin_count(const Density *density) {
    return density->grid.width * density->grid.height;
}

static void count_points(Density *density, const CloudLayer *layer, const GroupPart *parts,
                         Binned binned, Arena *arena) {
    const PlotPoints points = layer->points;
    for (size_t index = 0; index < binned.count; index++) {
        const uint32_t place = binned.places[index];
        const size_t group = groups_at(&points.groups, place);
        const size_t slot = parts[group].slot;
        const float weight =
            points.shade.values != NULL
                ? (float)colour_scale_share(&layer->scale, plot_series_at(points.shade, place))
                : parts[group].weight;
        if (density->layers[slot] == NULL) {
            density->layers[slot] = ARENA_ARRAY(arena, float, bin_count(density));
            density->inks[slot] = points.groups.labels != NULL ? palette_group(group) : points.ink;
        }
        if (density->layers[slot] != NULL && !isnan(weight)) {
            density->layers[slot][binned.bins[index]] += weight;
            density->counts[binned.bins[index]]++;
        }
    }
}

/* The radius of the box that is applied twice. */
static size_t choose_blur(const Density *density, size_t count, bool *patches) {
    const Bins grid = density->grid;
    size_t used = 0;
    for (size_t row = 0; row < grid.height; row++) {
        for (size_t column = 0; column < grid.width; column++) {
            const bool holds_points = density->counts[row * grid.width + column] > 0;
            bool *patch = &patches[row / PATCH_BINS * grid.width + column / PATCH_BINS];
            used += holds_points && !*patch;
            *patch |= holds_points;
        }
    }
    const double side = PATCH_BINS * sqrt(KERNEL_POINTS * (double)used / (double)count);
    return size_min((size_t)lround(side / 2), WIDEST_BLUR);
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

static void blur(Bins grid, size_t radius, float *values, double *sums) {
    for (size_t pass = 0; pass < 2 && radius > 0; pass++) {
        for (size_t row = 0; row < grid.height; row++) {
            blur_line(values + row * grid.width, grid.width, 1, radius, sums);
        }
        for (size_t column = 0; column < grid.width; column++) {
            blur_line(values + column, grid.height, grid.width, radius, sums);
        }
    }
}

static void smooth(Density *density, size_t radius, double *sums) {
    const size_t count = bin_count(density);
    memcpy(density->values, density->counts, count * sizeof *density->values);
    blur(density->grid, radius, density->values, sums);

    for (size_t slot = 0; slot < DENSITY_LAYERS; slot++) {
        if (density->layers[slot] == NULL) {
            continue;
        }
        blur(density->grid, radius, density->layers[slot], sums);
        for (size_t bin = 0; bin < count; bin++) {
            const float *best = density->layers[density->densest[bin]];
            if (best == NULL || density->layers[slot][bin] > best[bin]) {
                density->densest[bin] = (uint8_t)slot;
            }
        }
    }
}

static void sort_bins(Density *density, uint64_t *keys) {
    uint32_t *order = density->ascending;
    size_t used = 0;
    for (size_t bin = 0; bin < bin_count(density); bin++) {
        if (density->counts[bin] > 0) {
            keys[used] = sort_key((double)density->values[bin]);
            order[used++] = (uint32_t)bin;
        }
    }
    sort_pairs(keys, order, used, keys + used, order + used);
    density->used = used;
}

float density_limit(const Density *density, size_t most) {
    size_t rank = 0;
    for (size_t below = 0; rank + 1 < density->used; rank++) {
        below += (size_t)density->counts[density->ascending[rank]];
        if (below > most) {
            break;
        }
    }
    return density->values[density->ascending[rank]];
}

/* Where groups mix, a contour has only one colour. An even sample of the others keeps the border
 * from looking cleaner than it is. */
static void find_strays(Density *density, PlotGroups groups, const GroupPart *parts, Binned binned,
                        size_t most, Arena *arena) {
    const uint8_t *densest = density->densest;
    const float *values = density->values;
    size_t outnumbered = 0;
    for (size_t index = 0; index < binned.count; index++) {
        outnumbered +=
            parts[groups_at(&groups, binned.places[index])].slot != densest[binned.bins[index]];
    }

    const float limit = density_limit(density, most);
    const size_t stride = size_max(size_blocks(outnumbered, most), 1);
    size_t wait = 1; /* outnumbered points, up to the next that is sampled */
    for (size_t index = 0; index < binned.count; index++) {
        const GroupPart *part = &parts[groups_at(&groups, binned.places[index])];
        const uint32_t bin = binned.bins[index];
        wait -= part->slot != densest[bin];
        if (wait == 0 || values[bin] < limit || part->is_small) {
            const Stray stray = {binned.places[index], values[bin], wait == 0, part->is_small};
            ARENA_APPEND(arena, density->strays, density->stray_count, stray);
            wait = wait > 0 ? wait : stride;
        }
    }
}

Density *density_estimate(const CloudLayer *layer, const Binned *points, size_t most,
                          Arena *arena) {
    const Bins grid = points->grid;
    const size_t count = grid.width * grid.height;
    Density density = {.grid = grid,
                       .counts = ARENA_ARRAY(arena, float, count),
                       .values = ARENA_ARRAY(arena, float, count),
                       .densest = ARENA_ARRAY(arena, uint8_t, count),
                       .ascending = ARENA_ARRAY(arena, uint32_t, 2 * count)};
    GroupPart *parts = ARENA_ARRAY(arena, GroupPart, layer->points.groups.count + 1);
    bool *patches = ARENA_ARRAY(arena, bool, count);
    double *sums = ARENA_ARRAY(arena, double, grid.width + grid.height);
    uint64_t *keys = ARENA_ARRAY(arena, uint64_t, 2 * count);
    if (arena->refused_size != 0) {
        return NULL;
    }

    describe_groups(layer, parts);
    count_points(&density, layer, parts, *points, arena);
    smooth(&density, choose_blur(&density, points->count, patches), sums);
    sort_bins(&density, keys);
    find_strays(&density, layer->points.groups, parts, *points, most, arena);
    return arena->refused_size == 0 ? ARENA_COPY(arena, Density, &density, 1) : NULL;
}

size_t density_choose_dots(const Density *density, size_t most, uint32_t *places) {
    size_t outnumbered = 0;
    for (size_t index = 0; index < density->stray_count; index++) {
        outnumbered += density->strays[index].is_outnumbered;
    }

    const float limit = density_limit(density, most);
    size_t seen = 0;
    size_t sampled = 0;
    size_t chosen = 0;
    for (size_t index = 0; index < density->stray_count; index++) {
        const Stray *stray = &density->strays[index];
        seen += stray->is_outnumbered;
        const bool is_sampled = stray->is_outnumbered && sampled * outnumbered < seen * most;
        sampled += is_sampled;
        if (is_sampled || stray->density < limit || stray->is_of_small_group) {
            places[chosen++] = stray->place;
        }
    }
    return chosen;
}
