/* Naming each group in its own colour, where it is densest. */
#include "../layout/panel.h"

#include "base/macros.h"

enum {
    FEWEST_FOR_ALL = 7,   /* groups, from which colours are too hard to match with a legend */
    GROUPS_FOR_RIVAL = 4, /* among many groups, a few that overlap are still named */
};

static const double BANDWIDTH = 1.2; /* in lines */
static const double RIVAL_SHARE =
    0.7; /* of a group's density, that another has at the same place */
static const double MOST_HIDDEN = 0.25; /* of a group's points, by any name */

/* Where a group's sampled points are on the canvas, if they are in view. */
typedef struct Seen {
    Spot spots[CLOUD_SAMPLE];
    size_t count;
} Seen;

static void find_seen(const Panel *panel, const CloudLayer *cloud, size_t group, Seen *seen) {
    const uint32_t *sample = cloud->samples + group * CLOUD_SAMPLE;
    for (size_t index = 0; index < size_min(cloud->sizes[group], CLOUD_SAMPLE); index++) {
        const Spot spot = projection_point(&panel->projection, &cloud->points, sample[index]);
        if (area_holds(panel->area, spot)) {
            seen->spots[seen->count++] = spot;
        }
    }
}

/* By a Cauchy kernel, whose long tails find the middle of a sparse group too. */
static double density_at(const Panel *panel, const Seen *seen, Spot spot) {
    const double bandwidth = BANDWIDTH * panel->canvas->line;
    double sum = 0;
    for (size_t index = 0; index < seen->count; index++) {
        const double across = (seen->spots[index].x - spot.x) / bandwidth;
        const double down = (seen->spots[index].y - spot.y) / bandwidth;
        sum += 1 / (1 + across * across + down * down);
    }
    return sum / (double)size_max(seen->count, 1);
}

static Spot densest_spot(const Panel *panel, const Seen *seen) {
    Spot densest = seen->spots[0];
    double most = 0;
    for (size_t index = 0; index < seen->count; index++) {
        const double density = density_at(panel, seen, seen->spots[index]);
        densest = density > most ? seen->spots[index] : densest;
        most = fmax(most, density);
    }
    return densest;
}

/* Groups that lie on one another have no place of their own to be named at. */
static bool stands_apart(const Panel *panel, const Seen *all, size_t groups, size_t group,
                         Spot spot) {
    const double own = density_at(panel, &all[group], spot);
    size_t rivals = 0;
    for (size_t other = 1; other <= groups; other++) {
        rivals += other != group && density_at(panel, &all[other], spot) >= RIVAL_SHARE * own;
    }
    return rivals <= groups / GROUPS_FOR_RIVAL;
}

static bool hides_a_group(const Seen *all, size_t groups, Area text) {
    for (size_t group = 1; group <= groups; group++) {
        double hidden = 0;
        for (size_t index = 0; index < all[group].count; index++) {
            hidden += area_holds(text, all[group].spots[index]);
        }
        if (hidden > MOST_HIDDEN * (double)all[group].count) {
            return true;
        }
    }
    return false;
}

/* On the spot, or as few steps from it as leave every group in sight. */
static void put_near(Panel *panel, const Seen *all, size_t groups, Phrase phrase, Spot spot) {
    static const Spot steps[] = {{0, 0},  {0, -1}, {0, 1},   {1, 0},  {-1, 0}, {1, -1}, {-1, -1},
                                 {1, 1},  {-1, 1}, {0, -2},  {0, 2},  {2, 0},  {-2, 0}, {2, -1},
                                 {-2, 1}, {2, 1},  {-2, -1}, {0, -3}, {0, 3}};
    const Canvas *canvas = panel->canvas;
    const double stride = phrase.width / 2 + canvas->character;
    bool placed = false;

    panel->labels.spares_symbols = true;
    for (size_t step = 0; !placed && step < COUNT_OF(steps); step++) {
        const double left = spot.x + steps[step].x * stride - phrase.width / 2;
        const Spot start = {fmax(fmin(left, panel->area.right - phrase.width), panel->area.left),
                            spot.y + steps[step].y * canvas->line};
        placed = !hides_a_group(all, groups, labels_text_area(canvas, phrase, start)) &&
                 labels_put(&panel->labels, phrase, &start, 1);
    }
    panel->labels.spares_symbols = false;
}

/* A bare number would be lost among symbols without colour. */
static Phrase name_of(const Panel *panel, const PlotGroups *groups, size_t group) {
    Canvas *canvas = panel->canvas;
    const Lettering lettering = {
        .ink = palette_group(group), .bold = true, .small = true, .on_patch = true};
    const Phrase phrase = canvas_phrase(canvas, groups_name(groups, group, canvas->scratch),
                                        area_width(panel->area) / 3, lettering);
    if (canvas->colourless && phrase.width <= 2 * canvas->character) {
        const char *bracketed = arena_format(canvas->scratch, "[%s]", phrase.text);
        return canvas_phrase(canvas, bracketed, HUGE_VAL, lettering);
    }
    return phrase;
}

void groups_label(Panel *panel, const CloudLayer *cloud) {
    Canvas *canvas = panel->canvas;
    const PlotGroups *groups = &cloud->points.groups;
    const bool has_centres = figure_layer(panel->figure, LAYER_MARKER) != NULL;
    const bool is_wanted =
        groups->count >= FEWEST_FOR_ALL || (panel->siblings == 1 && cloud->points.labels == NULL);
    Seen *all = cloud->samples != NULL && is_wanted && !panel->in_grid && !has_centres
                    ? ARENA_ARRAY(canvas->scratch, Seen, groups->count + 1)
                    : NULL;

    for (size_t group = 1; all != NULL && group <= groups->count; group++) {
        find_seen(panel, cloud, group, &all[group]);
    }
    for (size_t group = 1; all != NULL && group <= groups->count; group++) {
        const Spot spot = densest_spot(panel, &all[group]);
        if (all[group].count > 0 && stands_apart(panel, all, groups->count, group, spot)) {
            put_near(panel, all, groups->count, name_of(panel, groups, group), spot);
        }
    }
}
