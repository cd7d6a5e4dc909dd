/* Placing text among marks, so that no two labels touch and few marks are covered. */
#pragma once

#include "../canvas.h"

typedef struct Obstacle {
    Area area;
    bool solid; /* never to be covered; others are avoided where there is a choice */
    bool named; /* a symbol that text beside it would seem to name */
} Obstacle;

typedef struct Labels {
    Canvas *canvas;
    Area bounds;
    Obstacle *obstacles;
    size_t count;
    bool spares_symbols; /* no text is written rather than over one */
} Labels;

void labels_avoid(Labels *labels, Area area, bool solid);

/* Avoids a symbol at `spot`. */
void labels_avoid_spot(Labels *labels, Spot spot, bool solid);

/* What a phrase covers from `start`, the middle of its left edge. */
Area labels_text_area(const Canvas *canvas, Phrase phrase, Spot start);

/* These write the phrase and return true, unless it has no room. The first tries each of `starts`,
 * the middles of its left edge. */
bool labels_put(Labels *labels, Phrase phrase, const Spot *starts, size_t count);

/* Beside `spot`, as nearly as may be in `direction` but never as near to another solid symbol; or
 * with `strictly` only there. */
bool labels_put_beside(Labels *labels, Phrase phrase, Spot spot, Spot direction, bool strictly);
