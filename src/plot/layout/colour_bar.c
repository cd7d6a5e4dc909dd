#include "legend.h"

#include "axes/scale.h"

enum {
    BAR_TILES = 64
};

static const double TALLEST_BAR = 13; /* lines */

static Scale bar_scale(const Canvas *canvas, const ColourScale *colours, double bottom,
                       double top) {
    const ScaleRequest request = {.start = bottom - canvas->cell.y / 2,
                                  .end = top + canvas->cell.y / 2,
                                  .tick_room = 2 * canvas->line};
    return scale_exact(&request, colours->range.low, colours->range.high);
}

/* From low to high: upwards if it is one tile wide, and otherwise to the right. */
static void draw_gradient(Canvas *canvas, const ColourScale *colours, Area area, bool upright) {
    const double length = upright ? area_height(area) / canvas->smallest_tile.y
                                  : area_width(area) / canvas->smallest_tile.x;
    const size_t count = (size_t)fmin(fmax(round(length), 2), BAR_TILES);
    double shares[BAR_TILES];

    for (size_t index = 0; index < count; index++) {
        const double along = (double)(upright ? count - 1 - index : index) / (double)(count - 1);
        const Range range = colours->range;
        shares[index] = colour_scale_share(colours, range.low + along * (range.high - range.low));
    }
    canvas->draw->tiles(canvas, &(Tiles){area, upright ? 1 : count, upright ? count : 1, shares,
                                         colours->diverging});
}

void colour_bar_draw_upright(Canvas *canvas, const ColourScale *colours, Area area) {
    if (colours->title != NULL) {
        canvas_write(canvas,
                     canvas_phrase(canvas, colours->title, area_width(area), NAME_LETTERING),
                     (Spot){area.left, area.top + canvas->line / 2}, 0);
        area.top += canvas->line * (canvas_has_cells(canvas) ? 1 : 1.5);
    }
    /* An odd number of lines has one for the middle of the scale. */
    const double lines =
        fmin(2 * floor((area_height(area) / canvas->line - 1) / 2) + 1, TALLEST_BAR);
    const Area bar = {area.left, area.top, area.left + 2 * canvas->character,
                      area.top + fmax(lines, 3) * canvas->line};
    draw_gradient(canvas, colours, bar, true);

    const Scale scale = bar_scale(canvas, colours, bar.bottom, bar.top);
    double ticks[SCALE_MOST_TICKS];
    const size_t count = scale_ticks(&scale, ticks);
    for (size_t index = 0; index < count; index++) {
        const NumberText text = scale_tick_text(ticks[index], scale.step);
        canvas_write(canvas, canvas_phrase(canvas, text.text, HUGE_VAL, NUMBER_LETTERING),
                     (Spot){bar.right + canvas->character, scale_place(&scale, ticks[index])}, 0);
    }
}

/* An end of the scale, to about the digit that its colours can tell. */
static Phrase end_phrase(Canvas *canvas, Range range, double value) {
    const double unit = pow(10, floor(log10((range.high - range.low) / 20)));
    const double rounded = round(value / unit) * unit;
    const bool whole = rounded == round(rounded);
    return canvas_phrase(canvas, scale_tick_text(rounded, whole ? fmax(unit, 1) : unit).text,
                         HUGE_VAL, NUMBER_LETTERING);
}

void colour_bar_draw_level(Canvas *canvas, const ColourScale *colours, Area area) {
    const double gap = canvas->character;
    const double middle = (area.top + area.bottom) / 2;
    const Phrase low = end_phrase(canvas, colours->range, colours->range.low);
    const Phrase high = end_phrase(canvas, colours->range, colours->range.high);
    const double spare = area_width(area) - low.width - high.width - 2 * gap;
    const double length = fmin(spare, PALETTE_STEPS * gap);
    if (length < 3 * gap) {
        return;
    }

    const Phrase title =
        canvas_phrase(canvas, colours->title, spare - length - gap, NAME_LETTERING);
    const double left = area.left + (title.width > 0 ? title.width + gap : 0) + low.width + gap;
    canvas_write(canvas, title, (Spot){area.left, middle}, 0);
    canvas_write(canvas, low, (Spot){left - gap, middle}, 1);
    draw_gradient(canvas, colours, (Area){left, area.top, left + length, area.bottom}, false);
    canvas_write(canvas, high, (Spot){left + length + gap, middle}, 0);
}
