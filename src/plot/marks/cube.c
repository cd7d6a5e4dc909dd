/* The axes of a 3-D scatter. */
#include "../layout/panel.h"

#include "base/macros.h"

/* A corner's bit i says whether it is at the high end of axis i. */
static Spot corner_place(const Panel *panel, unsigned corner) {
    double values[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const Range range = projection_cube_range(panel->figure, axis);
        values[axis] = corner >> axis & 1 ? range.high : range.low;
    }
    return projection_place(&panel->projection, values[0], values[1], values[2]);
}

/* The line of sight is at right angles to both of the screen's directions. */
static unsigned nearest_corner(const Projection *projection) {
    unsigned corner = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        const Spot next = projection->axes[(axis + 1) % 3];
        const Spot last = projection->axes[(axis + 2) % 3];
        corner |= (unsigned)(next.x * last.y - next.y * last.x < 0) << axis;
    }
    return corner;
}

void cube_draw(Panel *panel) {
    const unsigned nearest = nearest_corner(&panel->projection);

    /* Without the three edges in front, the box is a floor and two walls behind the points. */
    for (unsigned corner = 0; corner < 8; corner++) {
        for (unsigned bit = 1; bit < 8; bit *= 2) {
            if ((corner & bit) == 0 && corner != nearest && (corner | bit) != nearest) {
                const Spot edge[] = {corner_place(panel, corner),
                                     corner_place(panel, corner | bit)};
                panel->canvas->draw->path(panel->canvas, edge, 2, (Stroke){.ink = INK_FAINT});
            }
        }
    }
}

/* The low corner of the edge that carries an axis's text: the lowest, or for z the leftmost. */
static unsigned outer_edge(const Panel *panel, unsigned axis) {
    const unsigned bit = 1U << axis;
    unsigned best = 0;
    double farthest = -HUGE_VAL;

    for (unsigned corner = 0; corner < 8; corner++) {
        const Spot spot = corner_place(panel, corner);
        const double reach = axis == 2 ? -spot.x : spot.y;
        if ((corner & bit) == 0 && reach > farthest) {
            farthest = reach;
            best = corner;
        }
    }
    return best;
}

/* In a small plot, only the corners of the area have room for an axis's name. */
static void label_corner(Panel *panel, Phrase phrase, Spot corner) {
    const Area area = panel->area;
    const double line = panel->canvas->line;
    const double x = corner.x < 0 ? area.left : area.right - phrase.width;
    const double y = corner.y < 0 ? area.top + line / 2 : area.bottom - line / 2;
    const Spot starts[] = {{x, y}, {x, y - corner.y * line}, {x, y - 2 * corner.y * line}};
    labels_put(&panel->labels, phrase, starts, COUNT_OF(starts));
}

static void label_edge(Panel *panel, unsigned axis, const char *label, AxisKind kind) {
    Canvas *canvas = panel->canvas;
    const unsigned corner = outer_edge(panel, axis);
    const Spot from = corner_place(panel, corner);
    const Spot to = corner_place(panel, corner | 1U << axis);
    const Spot middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
    const double side = middle.x < panel->projection.origin.x ? -1 : 1;
    const Spot outwards = axis == 2 ? (Spot){-1, 0} : (Spot){side, 1};

    const Range range = projection_cube_range(panel->figure, axis);
    const ScaleRequest request = {.end = fmax(hypot(to.x - from.x, to.y - from.y), 1),
                                  .tick_room = 3 * canvas->line,
                                  .kind = kind};
    const Scale scale = scale_exact(&request, range.low, range.high);
    double ticks[SCALE_MOST_TICKS];
    const size_t count = scale_ticks(&scale, ticks);
    double widest = 0;

    for (size_t index = 0; index < count; index++) {
        const double share = scale_place(&scale, ticks[index]) / scale.end;
        const Spot spot = {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
        const Phrase phrase = canvas_phrase(canvas, scale_label(&scale, ticks[index]).text,
                                            HUGE_VAL, (Lettering){.ink = INK_MUTED, .small = true});
        labels_put_beside(&panel->labels, phrase, spot, outwards, true);
        widest = fmax(widest, phrase.width);
    }

    /* The z label stands over its edge, where it takes no width from the cube. */
    const Spot top = from.y < to.y ? from : to;
    const Spot spot = axis == 2 ? (Spot){top.x, top.y - canvas->line / 2}
                                : (Spot){middle.x + side * widest, middle.y + canvas->line * 1.2};
    const Phrase phrase =
        canvas_phrase(canvas, label, area_width(panel->area) * 0.42, (Lettering){.ink = INK_TEXT});
    if (!labels_put_beside(&panel->labels, phrase, spot, axis == 2 ? (Spot){-1, -1} : outwards,
                           axis != 2)) {
        label_corner(panel, phrase, axis == 2 ? (Spot){-1, -1} : outwards);
    }
}

void cube_label(Panel *panel) {
    const PlotAxis *const axes[] = {&panel->figure->x, &panel->figure->y, &panel->figure->z};
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!axes[axis]->hidden) {
            label_edge(panel, axis, axes[axis]->label, axes[axis]->kind);
        }
    }
}
