/* Counting a cloud's points by cell and by dot, which is all of its drawing that grows with them.
 */
#pragma once

#include "cell_canvas.h"

enum {
    DOTS = DOTS_ACROSS * DOTS_DOWN,
    /* Beyond these, a group looks just like an earlier one, and is counted with it. */
    DISTINCT_GROUPS = PALETTE_GROUPS * PALETTE_SYMBOLS,
};

typedef struct Bin {
    uint32_t counts[DOTS];
    uint32_t total;
    uint8_t group;  /* whose colour it takes */
    uint8_t marked; /* dots */
    float shade;    /* its share of the colour scale */
    float nearness; /* in 3-D, of the point in front */
} Bin;

typedef struct Bins {
    size_t width;
    size_t count;
    Bin *items; /* by lines */
    size_t groups;
    bool noise_is_rare;                /* and so is drawn to be seen, and not as a background */
    size_t homes[DISTINCT_GROUPS + 1]; /* the bin with most of each group; `count` if none */
} Bins;

/* A cell has one colour. It goes to the group that has the largest share of its own points there,
 * so that a small group keeps its cells against a large one, and to noise only if nothing else is
 * there. In 3-D it goes to the point in front. False if the arena refused memory. */
bool cell_bins_count(const Cloud *cloud, Arena *arena, Bins *bins);
