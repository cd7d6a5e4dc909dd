/* Bringing the terminal's picture up to date, at the least cost in bytes. */
#include "pixels_cells.h"

#include "../../graphics/kitty.h"
#include "base/task.h"

#include <string.h>

static const double highlight_share = 0.22;

static size_t cell_count(Area area) {
    return (size_t)area.width * (size_t)area.height;
}

static bool all_are(const CellLook *cells, int count, CellLook look) {
    while (count > 0 && cells[count - 1] == look) {
        count--;
    }
    return count == 0;
}

/* Takes out of `due` the block of like cells that has this one at its top left. */
static Area take_block(CellLook *due, Area area, int place, Area largest) {
    const CellLook look = due[place];
    const Area room =
        area_part(area, place % area.width, place / area.width, largest.width, largest.height);
    Area block = area_part(room, 0, 0, 1, 0);
    while (block.width < room.width && due[place + block.width] == look) {
        block.width++;
    }
    for (; block.height < room.height && all_are(due + place, block.width, look); block.height++) {
        memset(due + place, 0, (size_t)block.width * sizeof *due);
        place += area.width;
    }
    return block;
}

/* Sends or places the cells that are due, block by block, and leaves the cursor where it was. */
static Status add_blocks(const Pixels *pixels, const Showing *next, CellLook *due, Buffer *bytes,
                         Error *error) {
    const Area area = next->area;
    const PictureStyle style = next->display.style;
    const bool is_sixel = next->display.protocol == PROTOCOL_SIXEL;
    const Area largest = is_sixel ? (Area){.width = LARGEST_SIXEL / (int)style.cell_width,
                                           .height = LARGEST_SIXEL / (int)style.cell_height}
                                  : area;
    const uint32_t tint = palette_blend(style.paper, style.light ? 0 : 0xffffff, highlight_share);

    for (int place = 0; place < area.width * area.height; place++) {
        const CellLook look = due[place];
        if (look == LOOK_TEXT) {
            continue;
        }
        const Area block = take_block(due, area, place, largest);
        const PicturePart part = {(size_t)(block.left - area.left) * style.cell_width,
                                  (size_t)(block.top - area.top) * style.cell_height,
                                  (size_t)block.width * style.cell_width,
                                  (size_t)block.height * style.cell_height};
        buffer_format(bytes, "\0337\033[%d;%dH", block.top + 1, block.left + 1);
        if (is_sixel) {
            TRY(picture_add_sixel(&pixels->picture, part,
                                  look == LOOK_HIGHLIGHTED ? tint : style.paper, bytes, error));
        } else {
            kitty_add_placement(bytes, pixels->id, part, style);
        }
        buffer_add(bytes, "\0338");
    }
    return STATUS_OK;
}

/* Sixel is paint: text wipes it, and it is mended where that has happened. */
static Status add_sixel(const Pixels *pixels, const Showing *next, bool is_new, const bool *written,
                        CellLook *due, Buffer *bytes, Error *error) {
    for (size_t place = 0; place < cell_count(next->area); place++) {
        const bool is_due =
            is_new || written[place] || next->looks[place] != pixels->shown.looks[place];
        due[place] = is_due ? next->looks[place] : LOOK_TEXT;
    }

    /* When its window is uncovered, xterm draws its last few sixels again, whatever has replaced
     * them. */
    if (abilities_is_xterm(&pixels->terminal->inquiry.abilities)) {
        terminal_repaint_on_focus(pixels->terminal);
    }
    return add_blocks(pixels, next, due, bytes, error);
}

/* kitty keeps the picture, and without placeholders is told which parts of it to show. */
static Status add_kitty(const Pixels *pixels, const Showing *next, bool is_new, CellLook *due,
                        Buffer *bytes, Error *error) {
    bool has_moved = is_new;
    for (size_t place = 0; place < cell_count(next->area); place++) {
        due[place] = next->looks[place] == LOOK_TEXT ? LOOK_TEXT : LOOK_PICTURE;
        has_moved =
            has_moved || (due[place] == LOOK_TEXT) != (pixels->shown.looks[place] == LOOK_TEXT);
    }
    const bool needs_placing = has_moved && next->display.protocol == PROTOCOL_PLACEMENTS;
    if (is_new || needs_placing) {
        kitty_add_removal(bytes, pixels->id, is_new);
    }
    if (is_new) {
        TRY(kitty_add_picture(bytes, pixels->id, &pixels->picture, next->display, error));
    }
    return needs_placing ? add_blocks(pixels, next, due, bytes, error) : STATUS_OK;
}

/* The eraser is what the terminal is sent if we leave while this is on show. */
static void remember(Pixels *pixels, Showing *next) {
    BUFFER(eraser);
    if (next->display.protocol == PROTOCOL_SIXEL) {
        buffer_add(eraser, "\033[2J");
    } else if (next->display.protocol != PROTOCOL_NONE) {
        kitty_add_removal(eraser, pixels->id, true);
    }
    terminal_set_eraser(buffer_text(eraser));
    arena_clear(&pixels->shown.arena);
    pixels->shown = *next;
}

/* Returns whether the screen is about to be cleared. */
static bool clear_old(Pixels *pixels, const Showing *next) {
    const Protocol old = pixels->shown.display.protocol;
    const bool is_written_over = old == PROTOCOL_SIXEL && next->display.protocol == PROTOCOL_NONE;
    if (old != PROTOCOL_NONE && next->display.protocol != old && !is_written_over) {
        terminal_erase_picture();
        clearok(curscr, is_cleared(curscr) || old == PROTOCOL_SIXEL);
    }
    return is_cleared(curscr);
}

static Status send_frame(Pixels *pixels, Showing *next, Error *error) {
    SCRATCH(scratch);
    BUFFER(bytes);
    next->looks = ARENA_ARRAY(&next->arena, CellLook, cell_count(next->area));
    CellLook *due = ARENA_ARRAY(scratch, CellLook, cell_count(next->area));
    bool *written = ARENA_ARRAY(scratch, bool, cell_count(next->area));
    TRY(arena_check(&next->arena, error));
    TRY(arena_check(scratch, error));

    const int column = getcurx(stdscr);
    const int line = getcury(stdscr);
    pixels->id = pixels->id ?: kitty_new_id();
    pixels_settle_cells(next, pixels->id);
    wmove(stdscr, line, column);

    const bool is_wiped = clear_old(pixels, next);
    const bool is_new = is_wiped || !area_equal(next->area, pixels->shown.area) ||
                        next->digest != pixels->shown.digest ||
                        !display_equal(next->display, pixels->shown.display);
    terminal_hold_output(is_new && !abilities_multiplexed());
    pixels_send_text(&pixels->shown, next, pixels->id, written);

    TRY(next->display.protocol == PROTOCOL_SIXEL
            ? add_sixel(pixels, next, is_new, written, due, bytes, error)
            : add_kitty(pixels, next, is_new, due, bytes, error));
    TRY(buffer_check(bytes, error));
    const double started = task_clock();
    terminal_send(bytes->bytes, bytes->length);
    if (is_new) {
        pixels->writing_seconds = task_clock() - started;
        terminal_hold_output(false);
        inquiry_ask_ack(&pixels->terminal->inquiry);
        pixels->awaits_ack = pixels->terminal->inquiry.gives_acks;
    }
    return STATUS_OK;
}

void pixels_refresh(Pixels *pixels) {
    Error error;
    Showing next = {.area = pixels->area, .display = pixels->display, .digest = pixels->digest};
    pixels->area = (Area){0};
    pixels->frames++;

    if (cell_count(next.area) == 0) {
        next.display = (Display){PROTOCOL_NONE};
        clear_old(pixels, &next);
        pixels_send_text(&pixels->shown, &next, pixels->id, NULL);
    } else if (send_frame(pixels, &next, &error) != STATUS_OK) {
        terminal_hold_output(false);
        pixels->has_failed = true;
        next.area = (Area){0};
    }
    remember(pixels, &next);
}
