/* Bars and tiles on cells. */
#include "cell_canvas.h"

#include "base/macros.h"

/* Whole units from `begin` to before `end`. */
typedef struct Run {
    long begin;
    long end;
} Run;

/* The units whose middles are between two places, or if none is, the one half way. */
static Run run_between(double low, double high, double unit, double limit) {
    Run run = {lround(fmax(low / unit, -1)), lround(fmin(high, limit + unit) / unit)};
    if (run.end <= run.begin) {
        run.begin = (long)floor((low + high) / 2 / unit);
        run.end = run.begin + 1;
    }
    return run;
}

/* What fills a whole cell. */
static uint32_t solid_character(const CellCanvas *cells, Fill fill) {
    const bool ascii = cells->canvas.ascii;
    const bool quiet = fill.ink == INK_MUTED || fill.ink == INK_FAINT || fill.ink == INK_NOISE;
    const bool colourless = cells->canvas.colourless;

    if (fill.patterned && fill.group > 0 && (colourless || ascii)) {
        return cell_symbol(&cells->canvas, fill.group);
    }
    if (quiet && cells->grid->style.depth != COLOURS_256) {
        return ascii ? ':' : U'░';
    }
    if (fill.ink == INK_ACCENT && colourless) {
        return ascii ? '%' : U'▒';
    }
    if (ascii) { /* which has no finer way to show the side that a short bar grows from */
        return fill.base == SIDE_RIGHT ? '=' : '#';
    }
    return fill.parted ? U'▆' : U'█';
}

/* For a cell that is filled `filled` eighths from one side. */
static uint32_t partial_character(size_t filled, Side base, bool ascii) {
    static const uint32_t *const blocks[] = {[SIDE_LEFT] = U"▏▎▍▌▋▊▉",
                                             [SIDE_RIGHT] = U"▕▕▐▐▐██",
                                             [SIDE_TOP] = U"▔▔▀▀▀██",
                                             [SIDE_BOTTOM] = U"▁▂▃▄▅▆▇"};
    static const uint32_t *const letters[] = {[SIDE_LEFT] = U"|||####",
                                              [SIDE_RIGHT] = U"|||####",
                                              [SIDE_TOP] = U"'''\"\"##",
                                              [SIDE_BOTTOM] = U"__..:##"};
    return (ascii ? letters : blocks)[base][filled - 1];
}

/* Shows a cell's eighths, of which `fill` has just set some. Two inks at most can share a cell. */
static void show_eighths(CellCanvas *cells, size_t index, Fill fill) {
    const uint8_t *eighths = cells->states[index].eighths;
    const bool level = fill.base == SIDE_LEFT || fill.base == SIDE_RIGHT;
    const uint32_t solid = solid_character(cells, fill);

    size_t filled = 0;
    size_t own = 0;
    size_t lowest = 0;
    for (size_t eighth = 0; eighth < EIGHTHS; eighth++) {
        filled += eighths[eighth] != INK_DEFAULT;
        own += eighths[eighth] == fill.ink;
        lowest += lowest == eighth && eighths[eighth] == eighths[0];
    }
    const bool from_start = eighths[0] != INK_DEFAULT;
    const Side side =
        level ? (from_start ? SIDE_LEFT : SIDE_RIGHT) : (from_start ? SIDE_BOTTOM : SIDE_TOP);
    const Ink ink = 2 * own >= filled ? fill.ink : (Ink)cells->grid->cells[index].foreground;
    const bool blocks = solid == U'█';
    const bool coloured = !cells->canvas.colourless;

    cells->grid->cells[index].background = INK_DEFAULT;
    if (blocks && filled == EIGHTHS && lowest < EIGHTHS && coloured) {
        cell_put(cells, index, partial_character(lowest, side, false), (Ink)eighths[0]);
        cells->grid->cells[index].background = eighths[EIGHTHS - 1];
    } else if (filled < (blocks ? EIGHTHS : EIGHTHS / 2)) {
        const bool afloat = !from_start && eighths[EIGHTHS - 1] == INK_DEFAULT;
        cell_put(cells, index,
                 partial_character(filled, afloat ? fill.base : side, cells->canvas.ascii), ink);
    } else if (ink == fill.ink) {
        /* Many fonts leave a seam between blocks, which a background of the same ink fills. */
        cell_put(cells, index, solid, ink);
        cells->grid->cells[index].background = blocks && coloured ? (uint8_t)ink : INK_DEFAULT;
    }
}

/* Bars much thinner than a line, such as a silhouette's, are drawn in dots. */
static void draw_thin_bar(CellCanvas *cells, Area area, Fill fill) {
    const double middle = floor((area.top + area.bottom) / 2) + 0.5;
    const Run rows = run_between(area.top, area.bottom, 1, cells->clip.bottom);
    const Run columns = run_between(area.left, area.right, 1, cells->clip.right);
    if (rows.end - rows.begin == 1 && (middle < area.top || middle > area.bottom)) {
        return;
    }

    for (long row = rows.begin; row < rows.end; row++) {
        for (long column = columns.begin; column < columns.end; column++) {
            size_t index = 0;
            if (cell_claim(cells, (Spot){(double)column, (double)row}, RANK_DOTS, &index)) {
                cell_add_dots(cells, index,
                              1U << (row % DOTS_DOWN * DOTS_ACROSS + column % DOTS_ACROSS),
                              fill.ink);
            }
        }
    }
}

void cell_bar(Canvas *canvas, Area area, Fill fill) {
    CellCanvas *cells = cell_canvas_of(canvas);
    const bool level = fill.base == SIDE_LEFT || fill.base == SIDE_RIGHT;
    if ((level ? area_width(area) : area_height(area)) <= 0) {
        return;
    }
    if (level && !canvas->ascii && (fill.fine || area_height(area) < DOTS_DOWN * 0.6)) {
        draw_thin_bar(cells, area, fill);
        return;
    }

    /* Neither ASCII nor a lower block has parts. */
    fill.parted &= area_width(area) >= DOTS_ACROSS / 2.0;
    if (level && (fill.parted || (canvas->ascii && area_width(area) >= DOTS_ACROSS))) {
        area.left = round(area.left / DOTS_ACROSS) * DOTS_ACROSS;
        area.right = round(area.right / DOTS_ACROSS) * DOTS_ACROSS;
    }

    /* Along the bar the unit is an eighth of a cell, and across it a whole one. */
    const Spot unit = {level ? (double)DOTS_ACROSS / EIGHTHS : DOTS_ACROSS,
                       level ? DOTS_DOWN : (double)DOTS_DOWN / EIGHTHS};
    const Run columns = run_between(area.left, area.right, unit.x, cells->clip.right);
    const Run rows = run_between(area.top, area.bottom, unit.y, cells->clip.bottom);

    for (long row = rows.begin; row < rows.end; row++) {
        for (long column = columns.begin; column < columns.end; column++) {
            const long along = level ? column : row;
            size_t index = 0;
            if (!cell_claim(cells, (Spot){(double)column * unit.x, (double)row * unit.y},
                            RANK_SOLID, &index)) {
                continue;
            }
            const long eighth = along % EIGHTHS;
            cells->states[index].eighths[level ? eighth : EIGHTHS - 1 - eighth] = (uint8_t)fill.ink;
            if (eighth == EIGHTHS - 1 || along + 1 == (level ? columns.end : rows.end)) {
                cells->states[index].rails = 0;
                show_eighths(cells, index, fill);
            }
        }
    }
}

uint32_t cell_shade(double share, bool diverging, bool ascii) {
    if (diverging && share < 0) {
        return (ascii ? U" -~==" : U" -─═≡")[lround(fmin(-share, 1) * 4)];
    }
    const long step = lround(fmin(fmax(share, 0), 1) * 4);
    return diverging ? (ascii ? U" .+*#" : U" ░▒▓█")[step] : (ascii ? U".:+*#" : U"·░▒▓█")[step];
}

static Ink tile_ink(double share, bool diverging) {
    if (isnan(share)) {
        return INK_DEFAULT;
    }
    return diverging ? palette_diverging(share) : palette_ramp(share);
}

static double tile_at(const Tiles *tiles, Spot spot) {
    const Area area = tiles->area;
    const size_t column =
        (size_t)((spot.x - area.left) / area_width(area) * (double)tiles->columns);
    const size_t row = (size_t)((spot.y - area.top) / area_height(area) * (double)tiles->rows);
    return tiles->shares[size_min(row, tiles->rows - 1) * tiles->columns +
                         size_min(column, tiles->columns - 1)];
}

static void show_tile(CellCanvas *cells, size_t index, double upper, double lower, bool diverging) {
    const Ink upper_ink = tile_ink(upper, diverging);
    const Ink lower_ink = tile_ink(lower, diverging);

    if (cells->grid->style.depth != COLOURS_256) {
        cell_put(cells, index,
                 isnan(upper) ? ' ' : cell_shade(upper, diverging, cells->canvas.ascii), upper_ink);
    } else if (upper_ink == INK_DEFAULT && lower_ink != INK_DEFAULT) {
        cell_put(cells, index, U'▄', lower_ink);
    } else {
        cell_put(cells, index, upper_ink == lower_ink ? ' ' : U'▀', upper_ink);
        cells->grid->cells[index].background = (uint8_t)lower_ink;
    }
}

void cell_tiles(Canvas *canvas, const Tiles *tiles) {
    CellCanvas *cells = cell_canvas_of(canvas);
    const Area area = tiles->area;
    const Run columns = run_between(area.left, area.right, DOTS_ACROSS, cells->clip.right);
    const Run rows = run_between(area.top, area.bottom, DOTS_DOWN, cells->clip.bottom);
    const double offset = (DOTS_DOWN - canvas->smallest_tile.y) / 2;

    for (long row = rows.begin; row < rows.end; row++) {
        for (long column = columns.begin; column < columns.end; column++) {
            const Spot spot = {((double)column + 0.5) * DOTS_ACROSS,
                               ((double)row + 0.5) * DOTS_DOWN};
            size_t index = 0;
            if (cell_claim(cells, spot, RANK_SOLID, &index)) {
                show_tile(cells, index, tile_at(tiles, (Spot){spot.x, spot.y - offset}),
                          tile_at(tiles, (Spot){spot.x, spot.y + offset}), tiles->diverging);
            }
        }
    }
}

Ink cell_ink_on_tile(const Canvas *canvas, double share, bool diverging) {
    const CellStyle style = ((const CellCanvas *)canvas)->grid->style;
    if (style.depth != COLOURS_256) {
        return INK_TEXT;
    }
    if (!diverging) {
        return share < (style.light ? 0.6 : 0.375) ? INK_WHITE : INK_BLACK;
    }
    return (fabs(share) >= 0.75) == style.light ? INK_WHITE : INK_BLACK;
}
