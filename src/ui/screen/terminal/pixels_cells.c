#include "pixels_cells.h"

#include "../../graphics/kitty.h"
#include "base/text.h"

#include <string.h>

enum {
    /* It is blank, but curses neither erases a row of them nor moves its cursor by writing them. */
    NO_BREAK_SPACE = 0xa0,
    SHORTEST_REPEAT = 12,
};

static CellLook look_at(int column, int line) {
    cchar_t cell;
    wchar_t characters[CCHARW_MAX + 1] = {0};
    attr_t attributes = A_NORMAL;
    short pair = 0;
    if (mvwin_wch(stdscr, line, column, &cell) != OK ||
        getcchar(&cell, characters, &attributes, &pair, NULL) != OK ||
        characters[0] != KITTY_PLACEHOLDER) {
        return LOOK_TEXT;
    }
    return attributes == A_NORMAL && pair == 0 ? LOOK_PICTURE : LOOK_HIGHLIGHTED;
}

static CellLook look_of(const Showing *showing, int column, int line) {
    const Area area = showing->area;
    return area_holds(area, area.left + column, area.top + line)
               ? showing->looks[line * area.width + column]
               : LOOK_TEXT;
}

/* A highlight one line high is a cursor, which a tint would not show among marks or on tiles. So
 * its ends become signs. NULL for any other cell. */
static const char *cursor_sign(const Showing *showing, int column, int line) {
    static const char *const signs[2][2] = {{"+", "["}, {"]", NULL}};
    if (look_of(showing, column, line) != LOOK_HIGHLIGHTED ||
        look_of(showing, column, line - 1) == LOOK_HIGHLIGHTED ||
        look_of(showing, column, line + 1) == LOOK_HIGHLIGHTED) {
        return NULL;
    }
    return signs[look_of(showing, column - 1, line) == LOOK_HIGHLIGHTED]
                [look_of(showing, column + 1, line) == LOOK_HIGHLIGHTED];
}

static void find_looks(Showing *showing) {
    const Area area = showing->area;
    for (int place = 0; place < area.width * area.height; place++) {
        showing->looks[place] =
            look_at(area.left + place % area.width, area.top + place / area.width);
    }
}

static uint32_t blank_of(Protocol protocol) {
    return protocol == PROTOCOL_PLACEHOLDERS ? KITTY_PLACEHOLDER : NO_BREAK_SPACE;
}

/* kitty's pictures are clear where they have no ink, so a cell's own background shows there. */
static void put_cell(const Showing *showing, uint32_t id, int column, int line) {
    const Area area = showing->area;
    const Protocol protocol = showing->display.protocol;
    const bool is_tinted =
        look_of(showing, column, line) == LOOK_HIGHLIGHTED && protocol != PROTOCOL_SIXEL;
    const int foreground = protocol == PROTOCOL_PLACEHOLDERS ? kitty_colour(id) : -1;
    const int background =
        is_tinted ? palette_terminal(INK_FAINT, area.style.depth, area.style.light) : -1;
    int pair =
        foreground < 0 && background < 0 ? 0 : int_max(0, alloc_pair(foreground, background));

    wchar_t characters[KITTY_MARKS + 2] = {(wchar_t)blank_of(protocol)};
    if (protocol == PROTOCOL_PLACEHOLDERS && look_of(showing, column - 1, line) == LOOK_TEXT) {
        kitty_marks(id, (size_t)column, (size_t)line, (uint32_t *)characters + 1);
    }
    cchar_t cell;
    setcchar(&cell, characters, A_NORMAL, 0, &pair);
    wattr_set(stdscr, A_NORMAL, 0, NULL);
    mvwadd_wchnstr(stdscr, area.top + line, area.left + column, &cell, 1);
}

void pixels_settle_cells(Showing *showing, uint32_t id) {
    const Area area = showing->area;
    find_looks(showing);
    for (int place = 0; place < area.width * area.height; place++) {
        const char *sign = cursor_sign(showing, place % area.width, place / area.width);
        if (sign != NULL) {
            paint_text(area_part(area, place % area.width, place / area.width, 1, 1),
                       (Pen){INK_DEFAULT, A_REVERSE}, sign);
        }
    }
    find_looks(showing);
    for (int place = 0; place < area.width * area.height; place++) {
        if (showing->looks[place] != LOOK_TEXT) {
            put_cell(showing, id, place % area.width, place / area.width);
        }
    }
}

static bool differs(int column, int line) {
    cchar_t wanted = {0};
    cchar_t present = {0};
    mvwin_wch(stdscr, line, column, &wanted);
    mvwin_wch(curscr, line, column, &present);
    return memcmp(&wanted, &present, sizeof wanted) != 0;
}

static void send_part(int left, int top, int right, int bottom) {
    if (left < right && top < bottom) {
        copywin(stdscr, newscr, top, left, top, left, bottom - 1, right - 1, false);
        doupdate();
    }
}

static bool is_fresh_and_plain(const Showing *next, int column, int line) {
    const Area area = next->area;
    return look_of(next, column - area.left, line - area.top) == LOOK_PICTURE &&
           look_of(next, column - area.left - 1, line - area.top) != LOOK_TEXT &&
           differs(column, line);
}

/* Curses would spell out a row of the picture's cells, at several bytes each. So the terminal is
 * told to repeat one, and curses that they are there. */
static void send_repeats(const Showing *next, uint32_t id, int line, bool *written) {
    const Area area = next->area;
    for (int column = area.left; column < area.left + area.width; column++) {
        const int first = column;
        while (is_fresh_and_plain(next, column, line)) {
            written[(line - area.top) * area.width + column++ - area.left] = true;
        }
        if (column - first < SHORTEST_REPEAT) {
            continue;
        }
        BUFFER(bytes);
        buffer_format(bytes, "\0337\033[%d;%dH", line + 1, first + 1);
        if (next->display.protocol == PROTOCOL_PLACEHOLDERS) {
            buffer_format(bytes, "\033[38;5;%dm", kitty_colour(id));
        }
        text_add_character(bytes, blank_of(next->display.protocol));
        buffer_format(bytes, "\033[%db\0338", column - first - 1);
        if (!bytes->failed) {
            terminal_send(bytes->bytes, bytes->length);
            copywin(stdscr, curscr, line, first, line, first, line, column - 1, false);
            copywin(stdscr, newscr, line, first, line, first, line, column - 1, false);
        }
    }
}

/* Each change goes by itself, or curses would write across the picture's cells between two. */
static void send_line(const Showing *next, int line, bool *written) {
    const Area area = next->area;
    int first = -1;
    for (int column = 0; column < COLS; column++) {
        const bool has_changed = differs(column, line);
        const bool in_picture = look_of(next, column - area.left, line - area.top) != LOOK_TEXT;
        if (in_picture) {
            written[(line - area.top) * area.width + column - area.left] |= has_changed;
        }
        if (has_changed && first < 0) {
            first = column;
        } else if (!has_changed && in_picture && first >= 0) {
            send_part(first, line, column, line + 1);
            first = -1;
        }
    }
    send_part(first < 0 ? COLS : first, line, COLS, line + 1);
}

/* Curses scrolls when it sees that lines have moved, which it cannot while it sees one at a time.
 */
void pixels_send_text(const Showing *old, const Showing *next, uint32_t id, bool *written) {
    const int column = getcurx(stdscr);
    const int line = getcury(stdscr);
    const bool is_guarded = old->area.height + next->area.height > 0;
    int unsent = 0;

    /* xterm, foot and mintty move every picture when any part of the screen scrolls, and no query
     * tells them from terminals that do not. */
    const bool guards_all =
        old->display.protocol == PROTOCOL_SIXEL || next->display.protocol == PROTOCOL_SIXEL;

    leaveok(newscr, true);
    if (is_guarded && is_cleared(curscr)) {
        werase(newscr);
        doupdate();
    }
    for (int top = 0; is_guarded && top < LINES; top++) {
        if (guards_all || area_holds(next->area, next->area.left, top) ||
            area_holds(old->area, old->area.left, top)) {
            send_part(0, unsent, COLS, top);
            if (next->display.repeats) {
                send_repeats(next, id, top, written);
            }
            send_line(next, top, written);
            unsent = top + 1;
        }
    }
    wmove(stdscr, line, column);
    wrefresh(stdscr);
}
