/* Colours and symbols by meaning, so that a cluster looks the same in every pane and figure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PALETTE_GROUPS = 12,  /* colours; later groups reuse them with other symbols */
    PALETTE_SYMBOLS = 13, /* so that 156 groups differ in one or the other */
    PALETTE_STEPS = 13,   /* of each colour scale */
};

typedef enum Ink {
    INK_DEFAULT, /* the terminal's own colour; for a mark in a figure, the usual one of its kind */
    INK_TEXT,
    INK_MUTED,    /* axes, notes and marks that only give context */
    INK_FAINT,    /* grid lines */
    INK_PRIMARY,  /* data that belong to no group */
    INK_ACCENT,   /* a second series, a cut, a chosen value */
    INK_POSITIVE, /* the two signs of a loading or a correlation */
    INK_NEGATIVE,
    INK_MARKED, /* brushed rows */
    INK_BLACK,
    INK_WHITE,
    INK_NOISE,
    INK_GROUP,                                /* see palette_group */
    INK_RAMP = INK_GROUP + PALETTE_GROUPS,    /* see palette_ramp */
    INK_DIVERGING = INK_RAMP + PALETTE_STEPS, /* see palette_diverging */
    INK_COUNT = INK_DIVERGING + PALETTE_STEPS,
} Ink;

typedef enum ColourDepth {
    COLOURS_NONE,
    COLOURS_8,
    COLOURS_16,
    COLOURS_256,
} ColourDepth;

/* Groups are numbered from 1, and 0 is noise. */
Ink palette_group(size_t group);
uint32_t palette_symbol(size_t group, bool ascii);

/* Whose colour and symbol each of the first groups takes: an order of 1 to PALETTE_GROUPS, or all
 * zero for their own. */
typedef struct GroupStyles {
    uint8_t of[PALETTE_GROUPS];
} GroupStyles;

size_t group_style(const GroupStyles *styles, size_t group);
Ink group_styles_ink(const GroupStyles *styles, Ink ink);

/* Gives the groups that have none the styles that are left, in order. */
GroupStyles group_styles_completed(GroupStyles styles);

/* The ink for a share from 0 to 1, and for a signed share from -1 to 1. */
Ink palette_ramp(double share);
Ink palette_diverging(double share);

/* As 0xRRGGBB, for a white page. The second has the colour scales without their steps. */
uint32_t palette_rgb(Ink ink);
uint32_t palette_scale_rgb(double share, bool diverging);

/* The colour a share of the way from one to another. */
uint32_t palette_blend(uint32_t from, uint32_t to, double share);

/* Whether dark letters read better on a colour than pale ones. */
bool palette_is_light(uint32_t rgb);

/* The terminal's colour number, or -1 for its default colour. */
int palette_terminal(Ink ink, ColourDepth depth, bool light);

/* How many groups a terminal tells apart by colour alone. */
size_t palette_distinct_groups(ColourDepth depth);
