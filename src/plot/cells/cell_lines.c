/* Lines on cells: any line in dots or slanted characters, and rails in box-drawing ones. */
#include "cell_canvas.h"

/* Weights below which a line is only a guide, and from which it is bold. */
static const double LIGHT_WEIGHT = 0.3;
static const double HEAVY_WEIGHT = 0.65;

enum {
    RAIL_LEVEL = 1 << SIDE_LEFT | 1 << SIDE_RIGHT,
    RAIL_UPRIGHT = 1 << SIDE_TOP | 1 << SIDE_BOTTOM,
};

static uint32_t ascii_stroke(Spot way, Spot spot, Stroke stroke) {
    const double slope = fabs(way.y) / (fabs(way.x) + 1e-9);
    if (stroke.ink == INK_FAINT || (stroke.weight > 0 && stroke.weight < LIGHT_WEIGHT)) {
        return '.';
    }
    if (slope > 1.1) {
        return slope > 4 ? '|' : (way.x > 0) == (way.y > 0) ? '\\' : '/';
    }
    return (uint32_t) "'--."[(size_t)spot.y % DOTS_DOWN];
}

/* `*travelled` counts the steps so far, so that dashes run on round corners. */
static void draw_segment(CellCanvas *cells, Spot from, Spot to, Stroke stroke, size_t *travelled) {
    const bool ascii = cells->canvas.ascii;
    const bool light = stroke.weight > 0 && stroke.weight < LIGHT_WEIGHT;
    const bool guide = light || stroke.ink == INK_FAINT;
    /* Without colour, gaps would make a light line look like a dashed one. */
    const bool sparse = cells->canvas.colourless ? stroke.ink == INK_FAINT : light;
    const Spot way = {to.x - from.x, to.y - from.y};
    const Spot unit = ascii ? cells->canvas.cell : (Spot){1, 1};

    /* One step for each dot or cell along the longer direction, through its middle. */
    const bool level = fabs(way.x) / unit.x >= fabs(way.y) / unit.y;
    const double start = level ? from.x / unit.x : from.y / unit.y;
    const double end = level ? to.x / unit.x : to.y / unit.y;
    const size_t steps = (size_t)fabs(floor(end) - floor(start));

    for (size_t step = 0; step <= steps; step++) {
        const double middle = floor(start) + 0.5 + copysign((double)step, end - start);
        const double share = end != start ? fmin(fmax((middle - start) / (end - start), 0), 1) : 0;
        const Spot spot = {from.x + share * way.x, from.y + share * way.y};

        *travelled += step > 0;
        const bool in_gap = stroke.dashed ? *travelled % (ascii ? 2 : 4) >= (ascii ? 1U : 2U)
                                          : sparse && *travelled % 2 == 1;
        size_t index = 0;
        if (in_gap || !cell_claim(cells, spot, guide ? RANK_GUIDE : RANK_DOTS, &index)) {
            continue;
        }
        if (ascii) {
            cell_put(cells, index, ascii_stroke(way, spot, stroke), stroke.ink);
        } else {
            const size_t dot =
                (size_t)spot.y % DOTS_DOWN * DOTS_ACROSS + (size_t)spot.x % DOTS_ACROSS;
            cell_add_dots(cells, index, 1U << dot, stroke.ink);
        }
        cells->grid->cells[index].bold = stroke.weight >= HEAVY_WEIGHT;
        cells->grid->cells[index].dim |= light;
    }
}

static void draw_arrow_head(CellCanvas *cells, Spot from, Spot to, Ink ink) {
    const size_t heading = (size_t)lround(atan2(from.y - to.y, to.x - from.x) * 4 / M_PI + 8) % 8;
    size_t index = 0;
    if (cell_claim(cells, to, RANK_SYMBOL, &index)) {
        cell_put(cells, index, (cells->canvas.ascii ? U">>^<<<v>" : U"→↗↑↖←↙↓↘")[heading], ink);
    }
}

void cell_path(Canvas *canvas, const Spot *spots, size_t count, Stroke stroke) {
    CellCanvas *cells = cell_canvas_of(canvas);
    size_t travelled = 0;

    for (size_t index = 1; index < count; index++) {
        Spot from = spots[index - 1];
        Spot to = spots[index];
        if (area_clip_segment(cells->clip, &from, &to)) {
            draw_segment(cells, from, to, stroke, &travelled);
        }
    }
    if (stroke.arrow && count > 1) {
        draw_arrow_head(cells, spots[count - 2], spots[count - 1], stroke.ink);
    }
}

static uint32_t rail_character(unsigned sides, Stroke stroke, bool ascii) {
    const bool level = (sides & RAIL_UPRIGHT) == 0;
    const bool upright = (sides & RAIL_LEVEL) == 0;

    if (stroke.dashed) {
        return (ascii ? U"-:" : U"╌╎")[upright];
    }
    if (stroke.weight >= 1 && (level || upright)) {
        return (ascii ? U"=|" : U"━┃")[upright];
    }
    if (ascii) {
        return level ? '-' : upright ? '|' : '+';
    }
    return U" ───│┘└┴│┐┌┬│┤├┼"[sides];
}

static void add_rail(CellCanvas *cells, Spot spot, unsigned sides, Stroke stroke) {
    size_t index = 0;
    const Rank rule_rank =
        stroke.ink == INK_MUTED || stroke.ink == INK_FAINT ? RANK_GUIDE : RANK_DOTS;
    if (!cell_claim(cells, spot, stroke.dashed ? rule_rank : RANK_SOLID, &index)) {
        return;
    }
    CellState *state = &cells->states[index];
    state->rails = (uint8_t)(stroke.dashed ? sides : sides | state->rails);
    cell_put(cells, index, rail_character(state->rails, stroke, cells->canvas.ascii), stroke.ink);

    const uint8_t behind = state->eighths[EIGHTHS / 2];
    if (behind != INK_DEFAULT && !cells->canvas.colourless && !cells->canvas.ascii) {
        cells->grid->cells[index].background = behind;
        cells->grid->cells[index].foreground = cells->grid->style.light ? INK_WHITE : INK_BLACK;
    }
}

void cell_rail(Canvas *canvas, Spot from, Spot to, Stroke stroke) {
    CellCanvas *cells = cell_canvas_of(canvas);
    const bool level = from.y == to.y;
    if (isnan(from.x + from.y + to.x + to.y) || (level && from.x == to.x)) {
        return;
    }
    const double unit = level ? DOTS_ACROSS : DOTS_DOWN;
    const double first = floor((level ? fmin(from.x, to.x) : fmin(from.y, to.y)) / unit);
    const double last = floor((level ? fmax(from.x, to.x) : fmax(from.y, to.y)) / unit);
    const unsigned backwards = 1U << (level ? SIDE_LEFT : SIDE_TOP);
    const unsigned forwards = 1U << (level ? SIDE_RIGHT : SIDE_BOTTOM);

    const double limit = (level ? cells->clip.right : cells->clip.bottom) / unit;
    for (long place = (long)fmax(first, 0); place <= (long)fmin(last, limit); place++) {
        const double cell = (double)place;
        const double middle = (cell + 0.5) * unit;
        const unsigned sides = (cell > first ? backwards : 0) | (cell < last ? forwards : 0);
        add_rail(cells, level ? (Spot){middle, from.y} : (Spot){from.x, middle},
                 sides != 0 ? sides : backwards | forwards, stroke);
    }
}

void cell_tick(Canvas *canvas, Spot spot, Side side) {
    const unsigned along = side == SIDE_LEFT ? 1U << SIDE_TOP : RAIL_LEVEL;
    add_rail(cell_canvas_of(canvas), spot, 1U << side | along, (Stroke){.ink = INK_MUTED});
}
