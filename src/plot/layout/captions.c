#include "captions.h"

#include "base/macros.h"
#include "base/text.h"

enum {
    MOST_NOTE_LINES = 3,
    LINES_FOR_NOTE_LINE = 8,
    FEWEST_LINES_WITH_TITLE = 4,
};

static double title_depth(const Canvas *canvas, const char *title, bool main, Area box) {
    if (title == NULL || area_height(box) < (main ? FEWEST_LINES_WITH_TITLE : 2) * canvas->line) {
        return 0;
    }
    return canvas->line * (canvas_has_cells(canvas) ? 1 : main ? 1.7 : 1.2);
}

static void write_title(Canvas *canvas, const char *title, bool main, Area *box) {
    const double depth = title_depth(canvas, title, main, *box);
    if (depth == 0) {
        return;
    }
    const Lettering lettering = {.ink = INK_TEXT, .bold = true, .small = !main};
    canvas_write(
        canvas, canvas_heading(canvas, title, area_width(*box), lettering),
        (Spot){main ? box->left : (box->left + box->right) / 2, box->top + canvas->line / 2},
        main ? 0 : 0.5);
    box->top += depth;
}

Area caption_under_panel(const Canvas *canvas, const char *title, Area box) {
    box.top += title_depth(canvas, title, false, box);
    return box;
}

void caption_title(Canvas *canvas, const char *title, Area *box) {
    write_title(canvas, title, true, box);
}

void caption_panel(Canvas *canvas, const char *title, Area *box) {
    write_title(canvas, title, false, box);
}

static size_t count_lines(const Canvas *canvas, const char *text, double width, size_t most) {
    const size_t characters = (size_t)fmax(width / canvas->character, 1);
    size_t count = 0;
    for (; *text != '\0' && count < most; count++) {
        text_wrap(text, characters, &text);
    }
    return count;
}

Area caption_take_room(const Canvas *canvas, const char *note, const char *needed, Area *box) {
    const size_t lines = (size_t)fmax(area_height(*box) / canvas->line, 0);
    Area room = {box->left, box->bottom, box->right, box->bottom};
    if (note != NULL && lines >= 3) {
        const size_t usual = size_min(size_max(lines / LINES_FOR_NOTE_LINE, 1), MOST_NOTE_LINES);
        const size_t most = size_max(usual, count_lines(canvas, needed ?: "", area_width(room),
                                                        size_min(lines / 3, MOST_NOTE_LINES)));
        room.top -= (double)count_lines(canvas, note, area_width(room), most) * canvas->line;
        box->bottom = room.top - (canvas_has_cells(canvas) ? 0 : canvas->line / 2);
    }
    return room;
}

static void write_wrapped(Canvas *canvas, const char *text, Lettering lettering, Area area) {
    const size_t most = (size_t)fmax(area_height(area) / canvas->line + 1e-6, 0);
    const size_t count = text != NULL ? count_lines(canvas, text, area_width(area), most) : 0;
    const size_t characters = (size_t)fmax(area_width(area) / canvas->character, 1);

    for (size_t left = count; left > 0; left--) {
        const char *start = text;
        const size_t length = text_wrap(start, characters, &text);
        const char *line = left > 1 ? arena_slice(canvas->scratch, start, length) : start;
        canvas_write(canvas, canvas_heading(canvas, line, area_width(area), lettering),
                     (Spot){area.left, area.bottom - ((double)left - 0.5) * canvas->line}, 0);
    }
}

void caption_note(Canvas *canvas, const char *note, Area area) {
    write_wrapped(canvas, note, (Lettering){.ink = INK_MUTED, .small = true}, area);
}

void caption_warning(Canvas *canvas, const char *warning, Area *box) {
    write_wrapped(canvas, warning, (Lettering){.ink = INK_ACCENT, .small = true},
                  caption_take_room(canvas, warning, NULL, box));
}
