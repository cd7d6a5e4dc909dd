#include "plot/palette.h"

#include <math.h>
#include <string.h>

typedef struct Colour {
    uint32_t rgb;
    int16_t dark_256;
    int16_t light_256;
    int16_t dark_16;
    int16_t light_16; /* never a bright colour, since those vanish on white */
    int16_t dark_8;
} Colour;

/* The first six groups have Okabe and Ito's colours, and most of the rest Paul Tol's muted ones. */
static const Colour colours[INK_RAMP] = {
    [INK_DEFAULT] = {0x222222, -1, -1, -1, -1, -1},
    [INK_TEXT] = {0x222222, -1, -1, -1, -1, -1},
    [INK_MUTED] = {0x666666, 246, 242, -1, -1, -1},
    [INK_FAINT] = {0xd4d4d4, 239, 251, 8, 7, -1},
    [INK_PRIMARY] = {0x2f6f9f, 74, 25, 6, 4, 6},
    [INK_ACCENT] = {0xd55e00, 209, 166, 11, 1, 3},
    [INK_POSITIVE] = {0x2b76b5, 75, 26, 12, 4, 6},
    [INK_NEGATIVE] = {0xc9463d, 203, 160, 9, 1, 1},
    [INK_MARKED] = {0x000000, 231, 16, 15, 0, 7},
    [INK_BLACK] = {0x000000, 16, 16, 0, 0, 0},
    [INK_WHITE] = {0xffffff, 231, 231, 15, 15, 7},
    [INK_NOISE] = {0x909090, 246, 244, 8, 8, -1},
    [INK_GROUP] = {0x0072b2, 33, 25, 12, 4, 6},
    {0xe69f00, 214, 172, 11, 3, 3},
    {0x009e73, 36, 29, 2, 2, 2},
    {0xcc79a7, 175, 169, 13, 5, 5},
    {0x56b4e9, 117, 39, 14, 6, 4},
    {0xd55e00, 202, 160, 9, 1, 1},
    {0x332288, 99, 55, 12, 4, 6},
    {0x999933, 185, 100, 11, 3, 3},
    {0x882255, 161, 89, 2, 2, 2},
    {0x44aa99, 86, 37, 13, 5, 5},
    {0x8c510a, 137, 94, 14, 6, 4},
    {0xaa4499, 171, 128, 9, 1, 1},
};

/* Viridis, which rises in lightness. On terminals it stops short of the background's own. */
static const Colour ramp[PALETTE_STEPS] = {
    {0x440154, 54, 53, 4, 5, 4},    {0x481f70, 60, 54, 4, 5, 4},    {0x443983, 61, 60, 12, 4, 4},
    {0x3b528b, 67, 25, 12, 4, 6},   {0x31688e, 31, 24, 6, 4, 6},    {0x287c8e, 37, 30, 6, 6, 6},
    {0x21918c, 36, 29, 6, 6, 6},    {0x20a486, 72, 35, 2, 6, 2},    {0x35b779, 78, 71, 2, 2, 2},
    {0x5ec962, 113, 70, 10, 2, 2},  {0x90d743, 149, 106, 10, 2, 3}, {0xc8e020, 185, 142, 11, 3, 3},
    {0xf4e01f, 221, 178, 11, 3, 3},
};

/* From red through the background to blue. */
static const Colour diverging_ramp[PALETTE_STEPS] = {
    {0x9e1b2a, 216, 124, 9, 1, 1},    {0xc03a3a, 209, 160, 9, 1, 1}, {0xd6604d, 167, 203, 9, 1, 1},
    {0xec9274, 131, 210, 9, 1, 1},    {0xf7bb9f, 88, 217, 9, 1, 1},  {0xfcdfcf, 52, 224, 9, 1, 1},
    {0xf7f7f7, 235, 255, -1, -1, -1}, {0xd7e8f1, 17, 189, 12, 4, 6}, {0xaad2e5, 24, 153, 12, 4, 6},
    {0x78b4d5, 25, 111, 12, 4, 6},    {0x4393c3, 32, 75, 12, 4, 6},  {0x2c73b3, 74, 32, 12, 4, 6},
    {0x185493, 117, 25, 12, 4, 6},
};

Ink palette_group(size_t group) {
    return group == 0 ? INK_NOISE : (Ink)(INK_GROUP + (group - 1) % PALETTE_GROUPS);
}

uint32_t palette_symbol(size_t group, bool ascii) {
    static const uint32_t symbols[] = U"●▲■◆▼+○△□◇▽×★";
    static const uint32_t ascii_symbols[] = U"o^#xv+=%&szw@";

    if (group == 0) {
        return ascii ? '.' : U'·';
    }
    return (ascii ? ascii_symbols : symbols)[(group - 1) % PALETTE_SYMBOLS];
}

size_t group_style(const GroupStyles *styles, size_t group) {
    return group >= 1 && group <= PALETTE_GROUPS ? styles->of[group - 1] ?: group : group;
}

Ink group_styles_ink(const GroupStyles *styles, Ink ink) {
    const bool is_group = ink >= INK_GROUP && ink < INK_RAMP;
    return is_group ? palette_group(group_style(styles, (size_t)(ink - INK_GROUP) + 1)) : ink;
}

GroupStyles group_styles_completed(GroupStyles styles) {
    uint8_t next = 1;
    for (size_t group = 0; group < PALETTE_GROUPS; group++) {
        while (styles.of[group] == 0 && memchr(styles.of, next, PALETTE_GROUPS) != NULL) {
            next++;
        }
        styles.of[group] = styles.of[group] ?: next;
    }
    return styles;
}

/* From 0 to PALETTE_STEPS - 1, for any number. */
static double step_position(double share, bool diverging) {
    return fmin(fmax(diverging ? (share + 1) / 2 : share, 0), 1) * (PALETTE_STEPS - 1);
}

Ink palette_ramp(double share) {
    return (Ink)(INK_RAMP + lround(step_position(share, false)));
}

Ink palette_diverging(double share) {
    return (Ink)(INK_DIVERGING + lround(step_position(share, true)));
}

static const Colour *colour_of(Ink ink) {
    if (ink >= INK_DIVERGING) {
        return &diverging_ramp[ink - INK_DIVERGING];
    }
    return ink >= INK_RAMP ? &ramp[ink - INK_RAMP] : &colours[ink];
}

uint32_t palette_rgb(Ink ink) {
    return colour_of(ink)->rgb;
}

uint32_t palette_scale_rgb(double share, bool diverging) {
    const double position = step_position(share, diverging);
    const size_t step = (size_t)fmin(position, PALETTE_STEPS - 2);
    const Colour *below = (diverging ? diverging_ramp : ramp) + step;
    return palette_blend(below[0].rgb, below[1].rgb, position - (double)step);
}

uint32_t palette_blend(uint32_t from, uint32_t to, double share) {
    uint32_t rgb = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const double first = from >> shift & 0xff;
        const double second = to >> shift & 0xff;
        rgb |= (uint32_t)(first + (second - first) * share + 0.5) << shift;
    }
    return rgb;
}

/* By its luma, after ITU-R BT.601. */
bool palette_is_light(uint32_t rgb) {
    return 0.299 * (rgb >> 16 & 0xff) + 0.587 * (rgb >> 8 & 0xff) + 0.114 * (rgb & 0xff) > 127.5;
}

int palette_terminal(Ink ink, ColourDepth depth, bool light) {
    const Colour *colour = colour_of(ink);
    switch (depth) {
    case COLOURS_256:
        return light ? colour->light_256 : colour->dark_256;
    case COLOURS_16:
        return light ? colour->light_16 : colour->dark_16;
    case COLOURS_8:
        return light && colour->light_16 < 8 ? colour->light_16 : colour->dark_8;
    default:
        return -1;
    }
}

size_t palette_distinct_groups(ColourDepth depth) {
    if (depth == COLOURS_NONE) {
        return 1;
    }
    return depth == COLOURS_256 ? PALETTE_GROUPS : PALETTE_GROUPS / 2;
}
