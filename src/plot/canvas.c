#include "canvas.h"

#include "base/text.h"

#include <string.h>

enum {
    LONGEST_PHRASE = 400
}; /* cells */

Phrase canvas_phrase(Canvas *canvas, const char *text, double room, Lettering lettering) {
    BUFFER(fitted);
    Phrase phrase = {.lettering = lettering};
    size_t cells = text != NULL ? LONGEST_PHRASE : 0;

    while (cells > 0) {
        const size_t used = text_add_fitted(fitted, text, cells, canvas->ascii);
        const double width = canvas->draw->measure(canvas, buffer_text(fitted), lettering);
        if (width <= room + 1e-6) {
            phrase.width = width;
            break;
        }
        /* Letters differ in width in a document, so the share that fits is only a first guess. */
        cells = (size_t)fmax(fmin((double)used * room / width + 1, (double)used - 1), 0);
        buffer_truncate(fitted, 0);
    }
    phrase.text = buffer_keep(fitted, canvas->scratch);
    return phrase;
}

Phrase canvas_heading(Canvas *canvas, const char *text, double room, Lettering lettering) {
    if (text == NULL || canvas_text_width(canvas, text, lettering) <= room + 1e-6) {
        return canvas_phrase(canvas, text, room, lettering);
    }
    for (size_t end = strnlen(text, LONGEST_PHRASE); end-- > 1;) {
        const bool after_clause = text[end + 1] == ' ' && strchr(",;.", text[end]) != NULL;
        if (after_clause || (text[end] == ' ' && text[end + 1] == '(')) {
            const char *start = arena_slice(canvas->scratch, text, end + (text[end] == '.'));
            if (canvas_text_width(canvas, start, lettering) <= room + 1e-6) {
                return canvas_phrase(canvas, start, room, lettering);
            }
        }
    }
    return canvas_phrase(canvas, text, room, lettering);
}

double canvas_text_width(Canvas *canvas, const char *text, Lettering lettering) {
    return canvas_phrase(canvas, text, HUGE_VAL, lettering).width;
}

void canvas_write(Canvas *canvas, Phrase phrase, Spot spot, double anchor) {
    const double back = anchor * phrase.width;
    const double angle = phrase.lettering.angle;
    const Spot start = {spot.x - back * cos(angle), spot.y + back * sin(angle)};
    if (!canvas->dry_run) {
        canvas->draw->text(canvas, start, phrase.text, phrase.lettering);
    }
}

Symbol canvas_symbol_for(size_t group, Ink ink, Emphasis emphasis) {
    enum {
        DISC = 1,
        SQUARE = 3,
        DIAMOND = 4,
        RING = 7
    };
    if (group > 0) {
        return (Symbol){group, ink, emphasis == EMPHASIS_MARKER ? EMPHASIS_CENTRE : emphasis};
    }
    if (ink == INK_ACCENT || ink == INK_NEGATIVE) {
        return (Symbol){ink == INK_ACCENT ? DIAMOND : SQUARE, ink, emphasis};
    }
    return (Symbol){ink == INK_MUTED ? RING : DISC, ink, emphasis};
}
