/* The colours of inks on white paper and on a dark terminal. */
#include "cairo_canvas.h"

/* Below this share, viridis is too dark to see on a dark ground. */
static const double DARKEST_SHARE = 0.15;

static const double PICTURE_STEPS = 40;

/* Of xterm's colour cube and its greys, so that a picture matches the text around it. */
static uint32_t terminal_rgb(Ink ink) {
    static const uint32_t levels[] = {0, 95, 135, 175, 215, 255};
    const int number = palette_terminal(ink, COLOURS_256, false);
    if (number < 16) {
        return 0xe4e4e4;
    }
    if (number >= 232) {
        return (uint32_t)(8 + 10 * (number - 232)) * 0x010101;
    }
    const int cube = number - 16;
    return levels[cube / 36] << 16 | levels[cube / 6 % 6] << 8 | levels[cube % 6];
}

uint32_t theme_scale(Theme theme, double share, bool diverging) {
    if (!theme.dark) {
        return palette_scale_rgb(share, diverging);
    }
    if (!diverging) {
        return palette_scale_rgb(DARKEST_SHARE + (1 - DARKEST_SHARE) * fmax(share, 0), false);
    }
    return palette_blend(palette_blend(theme.paper, 0xffffff, 0.07),
                         terminal_rgb(share < 0 ? INK_NEGATIVE : INK_POSITIVE),
                         fmin(fabs(share), 1));
}

uint32_t document_scale_rgb(const Canvas *canvas, double share, bool diverging) {
    const DocumentCanvas *document = (const DocumentCanvas *)canvas;
    const double steps = diverging ? PICTURE_STEPS / 2 : PICTURE_STEPS;
    return theme_scale(document->theme,
                       document->detail != NULL ? round(share * steps) / steps : share, diverging);
}

uint32_t theme_ink(Theme theme, Ink ink) {
    if (!theme.dark) {
        return palette_rgb(ink);
    }
    if (ink >= INK_DIVERGING) {
        return theme_scale(theme, 2.0 * (ink - INK_DIVERGING) / (PALETTE_STEPS - 1) - 1, true);
    }
    if (ink >= INK_RAMP) {
        return theme_scale(theme, (double)(ink - INK_RAMP) / (PALETTE_STEPS - 1), false);
    }
    return ink == INK_FAINT ? palette_blend(theme.paper, 0xffffff, 0.2) : terminal_rgb(ink);
}
