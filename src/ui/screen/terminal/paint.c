#include "paint.h"

#include "base/text.h"

Area area_part(Area area, int left, int top, int width, int height) {
    left = int_clamp(left, 0, area.width);
    top = int_clamp(top, 0, area.height);
    return (Area){area.left + left, area.top + top, int_clamp(width, 0, area.width - left),
                  int_clamp(height, 0, area.height - top), area.style};
}

Area area_line(Area area, int line) {
    return area_part(area, 0, line, area.width, line >= 0);
}

Area area_inside(Area frame) {
    return area_part(frame, 1, 1, frame.width - 2, frame.height - 2);
}

bool area_holds(Area area, int column, int line) {
    return column >= area.left && column < area.left + area.width && line >= area.top &&
           line < area.top + area.height;
}

bool area_equal(Area first, Area second) {
    return first.left == second.left && first.top == second.top && first.width == second.width &&
           first.height == second.height;
}

const char *area_glyph(Area area, const char *unicode, const char *ascii) {
    return area.style.ascii ? ascii : unicode;
}

static void take_pen(CellStyle style, Pen pen) {
    const int foreground = palette_terminal(pen.ink, style.depth, style.light);
    const int background = palette_terminal(pen.background, style.depth, style.light);
    int pair =
        foreground < 0 && background < 0 ? 0 : int_max(0, alloc_pair(foreground, background));
    const bool needs_dim = pen.ink == INK_MUTED && foreground < 0;

    /* The last argument carries pairs beyond the range of a short. */
    wattr_set(stdscr, pen.attributes | (needs_dim ? A_DIM : A_NORMAL), 0, &pair);
}

static void put_character(int column, int line, uint32_t character, uint32_t combining) {
    const wchar_t characters[] = {(wchar_t)character, (wchar_t)combining, 0};
    mvwaddwstr(stdscr, line, column, characters);
}

Area paint_text(Area line, Pen pen, const char *text) {
    if (line.width == 0 || line.height == 0) {
        return line;
    }
    BUFFER(safe);
    const int used = (int)text_add_fitted(safe, text, (size_t)line.width, line.style.ascii);
    take_pen(line.style, pen);
    mvwaddstr(stdscr, line.top, line.left, buffer_text(safe));
    return area_part(line, used, 0, line.width, line.height);
}

void paint_right(Area line, Pen pen, const char *text) {
    paint_text(area_part(line, line.width - (int)text_width(text), 0, line.width, 1), pen, text);
}

void paint_fill(Area area, Pen pen) {
    take_pen(area.style, pen);
    for (int line = 0; line < area.height; line++) {
        for (int column = 0; column < area.width; column++) {
            mvwaddch(stdscr, area.top + line, area.left + column, ' ');
        }
    }
}

static void paint_edge(Area line, Pen pen, const char *left, const char *middle,
                       const char *right) {
    BUFFER(edge);
    buffer_add(edge, left);
    buffer_repeat(edge, middle, (size_t)line.width - 2);
    buffer_add(edge, right);
    paint_text(line, pen, buffer_text(edge));
}

static const char *const *border_marks(Area frame, bool focused) {
    static const char *const marks[][6] = {
        {"╭", "─", "╮", "│", "╰", "╯"},
        {"┏", "━", "┓", "┃", "┗", "┛"},
        {"+", "-", "+", "|", "+", "+"},
        {"+", "=", "+", "|", "+", "+"},
    };
    /* Without colour, only the line can show where the focus is. */
    return marks[2 * frame.style.ascii + (focused && frame.style.depth == COLOURS_NONE)];
}

static Area paint_title(Area frame, bool focused, const char *title) {
    Area rest = area_part(frame, 1, 0, frame.width - 2, 1);
    rest = paint_text(rest, PEN_PLAIN, " ");
    rest = paint_text(rest, focused ? PEN_FOCUS : PEN_BOLD, title);
    return paint_text(rest, PEN_PLAIN, " ");
}

Area paint_rule(Area frame, bool focused, const char *title) {
    if (frame.width < 2) {
        return area_part(frame, 0, 0, 0, 0);
    }
    const char *line = border_marks(frame, focused)[1];
    paint_edge(area_line(frame, 0), focused ? PEN_HINT : PEN_FAINT, line, line, line);
    return paint_title(frame, focused, title);
}

Area paint_frame(Area frame, bool focused, const char *title) {
    if (frame.width < 2 || frame.height < 2) {
        return area_part(frame, 0, 0, 0, 0);
    }
    const char *const *mark = border_marks(frame, focused);
    const Pen pen = focused ? PEN_HINT : PEN_FAINT;

    paint_edge(area_line(frame, 0), pen, mark[0], mark[1], mark[2]);
    /* Blanks in the frame's colour would look the same, but cost two changes of colour a word. */
    paint_fill(area_inside(frame), PEN_PLAIN);
    for (int line = 1; line < frame.height - 1; line++) {
        paint_text(area_line(frame, line), pen, mark[3]);
        paint_right(area_line(frame, line), pen, mark[3]);
    }
    paint_edge(area_line(frame, frame.height - 1), pen, mark[4], mark[1], mark[5]);
    return paint_title(frame, focused, title);
}

void paint_footer(Area frame, Pen pen, const char *text, bool right) {
    SCRATCH(scratch);
    const Area edge = area_part(frame, 1, frame.height - 1, frame.width - 2, frame.height > 1);
    const char *padded = arena_format(scratch, " %s ", text);
    if (right) {
        paint_right(edge, pen, padded);
    } else {
        paint_text(edge, pen, padded);
    }
}

void paint_cells(Area area, const CellGrid *grid) {
    for (int line = 0; line < int_min(area.height, (int)grid->height); line++) {
        for (int column = 0; column < int_min(area.width, (int)grid->width); column++) {
            const PlotCell *cell = &grid->cells[(size_t)line * grid->width + (size_t)column];
            const bool is_blank = cell->character == ' ' && cell->background == 0 && !cell->reverse;
            if (cell->character == 0 || is_blank) {
                continue;
            }
            const attr_t attributes = (cell->bold ? A_BOLD : A_NORMAL) |
                                      (cell->dim ? A_DIM : A_NORMAL) |
                                      (cell->reverse ? A_REVERSE : A_NORMAL);
            take_pen(area.style, (Pen){cell->foreground, attributes, cell->background});
            put_character(area.left + column, area.top + line, cell->character, cell->combining);
        }
    }
}

void paint_reverse(Area area, int column, int line) {
    if (area_holds(area, area.left + column, area.top + line)) {
        mvwchgat(stdscr, area.top + line, area.left + column, 1, A_REVERSE, 0, NULL);
    }
}

void paint_page(Area area, const Page *page, size_t first) {
    const Ink green = palette_group(3);
    const Ink amber = palette_group(2);
    const Pen pens[] = {
        [TONE_YES] = {green, A_BOLD},
        [TONE_PARTLY] = {amber, A_BOLD},
        [TONE_NO] = {INK_NEGATIVE, A_BOLD},
        [TONE_BANNER_YES] = {green, A_BOLD | A_REVERSE},
        [TONE_BANNER_PARTLY] = {amber, A_BOLD | A_REVERSE},
        [TONE_BANNER_NO] = {INK_NEGATIVE, A_BOLD | A_REVERSE},
        [TONE_PLAIN] = PEN_PLAIN,
        [TONE_FAINT] = PEN_FAINT,
        [TONE_HEADING] = PEN_BOLD,
        [TONE_COMMAND] = PEN_HINT,
        [TONE_ANSWER] = PEN_BOLD,
        [TONE_COLUMNS] = {INK_MUTED, A_UNDERLINE},
        [TONE_WARNING] = PEN_WARNING,
        [TONE_ERROR] = {INK_ACCENT, A_BOLD},
    };
    for (int line = 0; line < area.height && first + (size_t)line < page->line_count; line++) {
        const PageLine *shown = &page->lines[first + (size_t)line];
        Area rest = area_line(area, line);
        if (shown->tone >= TONE_BANNER_YES) {
            paint_fill(rest, pens[shown->tone]);
        }
        for (PageRun run = {0}; page_next_run(shown, &run);) {
            BUFFER(part);
            buffer_append(part, shown->text + run.begin, run.end - run.begin);
            rest = paint_text(rest, pens[run.tone], buffer_text(part));
        }
    }
}
