/* Points on cells, once they have been counted. Density is judged against each group's own peak. */
#include "cell_bins.h"

#include "base/macros.h"

enum {
    FEWEST_FOR_DOTS = 80,
    SMALL_GROUP_CELLS = 2,
    MOST_MARKED_SYMBOLS = 40, /* cells; more have a shape of their own in dots */
};

static const double DENSE_PEAK = 12; /* points in a cell, from which dots would run together */

typedef struct GroupTally {
    size_t cells;
    double count;     /* in those cells */
    double log_count; /* summed over their points */
    double peak;
} GroupTally;

typedef enum CloudLook {
    LOOK_DOTS,
    LOOK_SYMBOLS, /* there are few points */
    LOOK_LETTERS, /* symbols, since dots or colours are lacking */
    LOOK_LATTICE, /* many points on few values, shown by size */
} CloudLook;

typedef struct Binning {
    CellCanvas *cells;
    const Cloud *cloud;
    Bins bins;
    GroupTally groups[DISTINCT_GROUPS + 1];
    size_t marked_cells;
    CloudLook look;
} Binning;

/* Finds each group's peak and chooses the look. */
static void survey(Binning *binning) {
    const CellStyle style = binning->cells->grid->style;
    const PlotPoints *points = &binning->cloud->layer->points;
    size_t visible = 0;
    size_t used_cells = 0;
    size_t used_dots = 0;

    for (const Bin *bin = binning->bins.items; bin < binning->bins.items + binning->bins.count;
         bin++) {
        const uint32_t total = bin->total;
        if (total == 0) {
            continue;
        }
        GroupTally *tally = &binning->groups[bin->group];
        tally->cells++;
        tally->count += total;
        tally->log_count += total * log(total);
        tally->peak = fmax(tally->peak, total);

        visible += total;
        used_cells++;
        for (size_t dot = 0; dot < DOTS; dot++) {
            used_dots += bin->counts[dot] > 0;
        }
        binning->marked_cells += bin->marked != 0;
    }

    /* A normal cloud peaks at e times its geometric mean, which one spike hardly moves. */
    for (size_t group = 0; group <= binning->bins.groups; group++) {
        GroupTally *tally = &binning->groups[group];
        tally->peak = fmin(tally->peak, exp(1 + tally->log_count / fmax(tally->count, 1)));
    }

    const bool colours_suffice = points->groups.count <= palette_distinct_groups(style.depth) &&
                                 (points->shade.values == NULL || style.depth != COLOURS_NONE);
    const bool few = visible <= size_min(FEWEST_FOR_DOTS, binning->bins.count / 3);
    const bool sparse = !binning->cloud->overlaid && visible <= binning->bins.count / 4 &&
                        5 * used_cells >= 3 * visible;
    if (few || (sparse && points->ink != INK_FAINT)) {
        binning->look = LOOK_SYMBOLS;
    } else if (style.ascii || !colours_suffice) {
        binning->look = LOOK_LETTERS;
    } else {
        binning->look =
            used_dots == used_cells && visible >= 4 * used_cells ? LOOK_LATTICE : LOOK_DOTS;
    }
}

/* The `most` dots with the most points. Ties go in an order that spreads them over the cell. */
static unsigned fullest_dots(const Bin *bin, size_t most) {
    static const uint8_t order[DOTS] = {2, 5, 1, 6, 3, 4, 0, 7};
    unsigned dots = 0;

    for (size_t taken = 0; taken < most; taken++) {
        unsigned best = 0;
        uint32_t highest = 0;
        for (size_t place = 0; place < DOTS; place++) {
            if ((dots >> order[place] & 1) == 0 && bin->counts[order[place]] > highest) {
                highest = bin->counts[order[place]];
                best = 1U << order[place];
            }
        }
        dots |= best;
    }
    return dots;
}

/* The character for a cell that is not drawn in dots. `density` runs up to 1. */
static uint32_t bin_character(const Binning *binning, const Bin *bin, double density, bool dense) {
    const PlotPoints *points = &binning->cloud->layer->points;
    const CellStyle style = binning->cells->grid->style;
    const bool tiny = binning->groups[bin->group].cells <= SMALL_GROUP_CELLS;

    if (points->shade.values != NULL && style.depth == COLOURS_NONE) {
        return cell_shade((double)bin->shade, false, style.ascii);
    }
    if (binning->look == LOOK_LATTICE && !(tiny && points->groups.labels != NULL)) {
        return U"·•●"[lround(density * 2)];
    }
    if (points->groups.labels != NULL) {
        const bool fringe = binning->groups[bin->group].peak > 4 * DENSE_PEAK && density < 0.15 &&
                            !tiny && binning->cloud->layer->sizes[0] == 0;
        return cell_symbol(&binning->cells->canvas, fringe ? 0 : bin->group);
    }
    if (points->ink == INK_FAINT) {
        return '.';
    }
    if (binning->look == LOOK_SYMBOLS) {
        return (style.ascii ? U"o@" : U"•●")[points->ink == INK_TEXT];
    }
    const size_t step = dense ? (size_t)(density * 4.99) : size_min(bin->total / 2 + 1, 4);
    return (uint32_t) ".+o*#"[step];
}

static Spot bin_place(const Binning *binning, size_t bin) {
    const size_t line = bin / binning->bins.width;
    return (Spot){binning->cloud->area.left + (double)(bin % binning->bins.width * DOTS_ACROSS),
                  binning->cloud->area.top + (double)(line * DOTS_DOWN)};
}

static Ink bin_ink(const Binning *binning, const Bin *bin) {
    const PlotPoints *points = &binning->cloud->layer->points;
    if (bin->marked != 0) {
        return INK_MARKED;
    }
    if (points->shade.values != NULL) {
        return palette_ramp((double)bin->shade);
    }
    return points->groups.labels != NULL ? palette_group(bin->group) : points->ink;
}

/* A few marked rows, or a little noise, would be lost among dots. 0 for any other cell. */
static uint32_t sign_of(const Binning *binning, const Bin *bin) {
    if (binning->cells->canvas.ascii) {
        return 0;
    }
    if (bin->marked != 0) {
        const bool plain = binning->look == LOOK_DOTS || binning->bins.groups == 0;
        return plain && binning->marked_cells <= MOST_MARKED_SYMBOLS ? U'●' : 0;
    }
    /* The last colour's symbol is the cross. */
    return bin->group == 0 && binning->bins.noise_is_rare && binning->bins.groups < PALETTE_GROUPS
               ? U'×'
               : 0;
}

static void draw_bin(const Binning *binning, size_t place) {
    CellCanvas *cells = binning->cells;
    const Bin *bin = &binning->bins.items[place];
    const GroupTally *tally = &binning->groups[bin->group];
    const uint32_t total = bin->total;
    const bool tiny = bin->group > 0 && tally->cells <= SMALL_GROUP_CELLS;
    const uint32_t sign = sign_of(binning, bin);
    const Rank rank = binning->cloud->layer->points.ink == INK_FAINT       ? RANK_GUIDE
                      : binning->look == LOOK_SYMBOLS || tiny || sign != 0 ? RANK_SYMBOL
                                                                           : RANK_CLOUD;

    size_t index = 0;
    if (total == 0 || !cell_claim(cells, bin_place(binning, place), rank, &index)) {
        return;
    }
    const bool noise = bin->group == 0 && binning->cloud->layer->points.groups.labels != NULL;
    const bool dense = tally->peak > DENSE_PEAK;
    const double density = pow(fmin(total / tally->peak, 1), 0.6);

    if (sign != 0) {
        cell_put(cells, index, sign, bin_ink(binning, bin));
    } else if (binning->look == LOOK_DOTS && !tiny) {
        const size_t most = dense ? (size_t)ceil(density * DOTS) : DOTS;
        const unsigned dots = fullest_dots(bin, noise ? size_min(most, 2) : most);
        cell_add_dots(cells, index, bin->marked ?: dots, bin_ink(binning, bin));
    } else {
        cell_put(cells, index, bin_character(binning, bin, density, dense), bin_ink(binning, bin));
    }

    PlotCell *cell = &cells->grid->cells[index];
    const bool core = dense && binning->look == LOOK_LETTERS && density > 0.7;
    cell->bold =
        bin->marked != 0 || (core && !cells->grid->style.light); /* bold often means pale */
    cell->reverse = bin->marked != 0 && cells->grid->style.depth != COLOURS_256;
    cell->dim |= binning->marked_cells > 0 && bin->marked == 0;
}

/* A group that won no cell gets its symbol in the nearest cell that another can spare. */
static void rescue_group(const Binning *binning, size_t group) {
    static const Spot steps[] = {{0, 0},  {1, 0},  {-1, 0}, {0, -1}, {0, 1},
                                 {1, -1}, {-1, 1}, {1, 1},  {-1, -1}};
    CellCanvas *cells = binning->cells;
    const Spot home = bin_place(binning, binning->bins.homes[group]);

    for (size_t step = 0; step < COUNT_OF(steps); step++) {
        const Spot spot = {home.x + steps[step].x * DOTS_ACROSS,
                           home.y + steps[step].y * DOTS_DOWN};
        size_t index = 0;
        if (cell_claim(cells, spot, RANK_SOLID, &index)) {
            cells->states[index].rank = RANK_SYMBOL;
            cell_put(cells, index, cell_symbol(&cells->canvas, group), palette_group(group));
            return;
        }
    }
}

void cell_cloud(Canvas *canvas, const Cloud *cloud) {
    SCRATCH(scratch);
    Binning binning = {.cells = cell_canvas_of(canvas), .cloud = cloud};
    if (!cell_bins_count(cloud, scratch, &binning.bins)) {
        arena_adopt(canvas->scratch, scratch);
        return;
    }
    survey(&binning);

    for (size_t place = 0; place < binning.bins.count; place++) {
        draw_bin(&binning, place);
    }
    for (size_t group = 1; group <= binning.bins.groups; group++) {
        if (binning.groups[group].cells == 0 && binning.bins.homes[group] < binning.bins.count) {
            rescue_group(&binning, group);
        }
    }
}
