#include "labels.h"

#include "base/macros.h"

enum {
    MOST_OBSTACLES = 4000,
    MOST_SOFT_OBSTACLES = 1000
};

/* A lone symbol may be all that shows of a cluster, so it counts as many marks. */
static const double SYMBOL_COST = 100;

/* In a document, in lines of text. */
static const double SYMBOL_RADIUS = 0.22;
static const double LETTER_HEIGHT = 0.8;

static void add_obstacle(Labels *labels, Obstacle obstacle) {
    if (labels->count < (obstacle.solid ? MOST_OBSTACLES : MOST_SOFT_OBSTACLES)) {
        ARENA_APPEND(labels->canvas->scratch, labels->obstacles, labels->count, obstacle);
    }
}

void labels_avoid(Labels *labels, Area area, bool solid) {
    add_obstacle(labels, (Obstacle){area, solid, .named = false});
}

/* The cell at a spot, or in a document the square of a symbol. */
static Area symbol_area(const Canvas *canvas, Spot spot) {
    if (canvas_has_cells(canvas)) {
        const Spot corner = {canvas_floor_x(canvas, spot.x), canvas_floor_y(canvas, spot.y)};
        return (Area){corner.x, corner.y, corner.x + canvas->cell.x, corner.y + canvas->cell.y};
    }
    const double radius = SYMBOL_RADIUS * canvas->line;
    return (Area){spot.x - radius, spot.y - radius, spot.x + radius, spot.y + radius};
}

void labels_avoid_spot(Labels *labels, Spot spot, bool solid) {
    add_obstacle(labels, (Obstacle){symbol_area(labels->canvas, spot), solid, .named = solid});
}

Area labels_text_area(const Canvas *canvas, Phrase phrase, Spot start) {
    if (canvas_has_cells(canvas)) {
        const Area first = symbol_area(canvas, (Spot){start.x + canvas->cell.x / 2, start.y});
        return (Area){first.left, first.top, first.left + phrase.width, first.bottom};
    }
    const double half = LETTER_HEIGHT * canvas->line / 2;
    return (Area){start.x, start.y - half, start.x + phrase.width, start.y + half};
}

/* How many marks text there would cover; infinite where it may not go. */
static double crowding(const Labels *labels, Area area) {
    const Area bounds = labels->bounds;
    const double slack = 1e-6;
    if (!(area.left >= bounds.left - slack && area.right <= bounds.right + slack &&
          area.top >= bounds.top - slack && area.bottom <= bounds.bottom + slack)) {
        return HUGE_VAL;
    }

    Canvas *canvas = labels->canvas;
    double covered = canvas->draw->holds_symbol != NULL && canvas->draw->holds_symbol(canvas, area)
                         ? (labels->spares_symbols ? HUGE_VAL : SYMBOL_COST)
                         : 0;
    for (size_t index = 0; index < labels->count; index++) {
        const Obstacle *obstacle = &labels->obstacles[index];
        if (area.left < obstacle->area.right && area.right > obstacle->area.left &&
            area.top < obstacle->area.bottom && area.bottom > obstacle->area.top) {
            covered += obstacle->solid ? HUGE_VAL : 1;
        }
    }
    return covered;
}

bool labels_put(Labels *labels, Phrase phrase, const Spot *starts, size_t count) {
    Canvas *canvas = labels->canvas;
    if (phrase.width <= 0 || labels->count >= MOST_OBSTACLES) {
        return false;
    }

    size_t best = 0;
    double least = HUGE_VAL;
    for (size_t index = 0; index < count && least > 0; index++) {
        const double covered = crowding(labels, labels_text_area(canvas, phrase, starts[index]));
        if (covered < least) {
            least = covered;
            best = index;
        }
    }
    if (isinf(least)) {
        return false;
    }

    Area taken = labels_text_area(canvas, phrase, starts[best]);
    canvas_write(canvas, phrase, starts[best], 0);
    taken.left -= canvas->character * 0.6;
    taken.right += canvas->character * 0.6;
    labels_avoid(labels, taken, true);
    return true;
}

/* From the middle of a symbol to the nearest edge of a text. */
static double distance_to(Area text, Area symbol) {
    const Spot middle = {(symbol.left + symbol.right) / 2, (symbol.top + symbol.bottom) / 2};
    return hypot(fmax(fmax(text.left - middle.x, middle.x - text.right), 0),
                 fmax(fmax(text.top - middle.y, middle.y - text.bottom), 0));
}

/* Whether text there would be as near to another symbol as to its own. Symbols that lie on one
 * another read as one. */
static bool is_ambiguous(const Labels *labels, Area text, Area own) {
    const double nearest = distance_to(text, own);
    for (size_t index = 0; index < labels->count; index++) {
        const Obstacle *other = &labels->obstacles[index];
        if (other->named && distance_to(own, other->area) > 0 &&
            distance_to(text, other->area) <= nearest + 1e-6) {
            return true;
        }
    }
    return false;
}

bool labels_put_beside(Labels *labels, Phrase phrase, Spot spot, Spot direction, bool strictly) {
    static const Spot compass[] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                   {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    static const size_t turns[] = {0, 7, 1, 4, 6, 2, 5, 3};

    const Canvas *canvas = labels->canvas;
    const bool cells = canvas_has_cells(canvas);
    const Area symbol = symbol_area(canvas, spot);
    const Spot middle = {(symbol.left + symbol.right) / 2, (symbol.top + symbol.bottom) / 2};
    const size_t heading = (size_t)lround(atan2(direction.y, direction.x) * 4 / M_PI + 8);

    /* In ASCII a symbol is a letter, and would read as part of the name. */
    const double spacing = canvas->ascii && !strictly ? canvas->character : cells ? 0 : 2;

    Spot starts[COUNT_OF(turns)];
    size_t count = 0;
    for (size_t index = 0; index < (strictly ? 1 : COUNT_OF(turns)); index++) {
        const Spot way = compass[(heading + turns[index]) % COUNT_OF(compass)];
        const double gap = area_width(symbol) / 2 + (way.y != 0 ? 0 : spacing);
        const double rise = cells ? 1 : way.x != 0 ? 0.5 : 0.7;

        Spot start = {middle.x + way.x * gap + (way.x - 1) * phrase.width / 2,
                      middle.y + way.y * rise * canvas->line};
        if (way.x == 0) {
            start.x = fmax(fmin(start.x, labels->bounds.right - phrase.width), labels->bounds.left);
        }
        if (strictly || !is_ambiguous(labels, labels_text_area(canvas, phrase, start), symbol)) {
            starts[count++] = start;
        }
    }
    return labels_put(labels, phrase, starts, count);
}
