/* Choosing between pixels and cells, and drawing the picture. */
#include "pixels.h"

#include "../../graphics/kitty.h"
#include "base/task.h"

#include <xxhash.h>

/* One picture twice this late, or a few in a row, show the link to be too slow. */
static const double slow_seconds = 0.4;

/* Keys that come together are served by one answer from tmux. */
static const double tmux_seconds = 0.1;

static Display wanted_display(const Pixels *pixels) {
    /* Loading fonts would hold up the first frame. */
    return pixels->frames == 0 || pixels->has_failed
               ? (Display){PROTOCOL_NONE}
               : display_choose(&pixels->terminal->inquiry.abilities, &pixels->settings);
}

static void ask_tmux(Pixels *pixels) {
    Abilities *abilities = &pixels->terminal->inquiry.abilities;
    abilities_ask_tmux(abilities);
    pixels->tmux_asked = task_clock();
    pixels->watches_tmux |= abilities->kitty && abilities_multiplexed();
}

bool pixels_choose(Pixels *pixels, const Settings *settings) {
    Terminal *terminal = pixels->terminal;
    pixels->settings = *settings;

    /* After a resize or Ctrl-L anything may be different, even the terminal that tmux is on. */
    if (pixels->frames > 0 && (pixels->tmux_asked == 0 || pixels->repaints != terminal->repaints)) {
        pixels->repaints = terminal->repaints;
        pixels->has_failed = false;
        pixels->lateness = 0;
        terminal->inquiry.abilities.link_is_slow = false;
        ask_tmux(pixels);
    }
    const Display before = pixels->display;
    pixels->display = wanted_display(pixels);
    return !display_equal(before, pixels->display);
}

bool pixels_find_link_slow(Pixels *pixels) {
    Inquiry *inquiry = &pixels->terminal->inquiry;
    if (!pixels->awaits_ack || inquiry_awaits_ack(inquiry)) {
        return false;
    }
    const double seconds =
        inquiry->owes_ack ? task_clock() - inquiry->ack_asked : inquiry->ack_seconds;
    pixels->awaits_ack = false;
    pixels->lateness =
        (pixels->lateness + pixels->writing_seconds + seconds - inquiry->least_ack_seconds) / 2;
    inquiry->abilities.link_is_slow =
        pixels->lateness > slow_seconds && pixels->settings.graphics == GRAPHICS_AUTO;
    return inquiry->abilities.link_is_slow;
}

Status pixels_lay_out(Pixels *pixels, Area area, const Figure *figure, const Viewport *viewport,
                      Arena *arena, CellGrid *grid, Error *error) {
    /* tmux drops what a pane sends while it is out of sight, and the old picture would stay. */
    if (pixels->watches_tmux && task_clock() > pixels->tmux_asked + tmux_seconds) {
        ask_tmux(pixels);
        pixels->display = wanted_display(pixels);
    }
    const size_t columns = (size_t)area.width;
    const size_t lines = (size_t)area.height;
    arena_clear(&pixels->arena);
    pixels->picture.pixels = NULL;
    pixels->is_pictured = display_holds(pixels->display, columns, lines) &&
                          picture_lay_out(figure, columns, lines, pixels->display.style, viewport,
                                          arena, grid, error) == STATUS_OK;
    if (!pixels->is_pictured) {
        return cells_draw(figure, columns, lines, area.style, viewport, arena, grid, error);
    }
    grid->style = area.style;
    return STATUS_OK;
}

static Status draw_picture(Pixels *pixels, Area area, const Figure *figure,
                           const Viewport *viewport, Error *error) {
    const double started = task_clock();
    const size_t cells = (size_t)area.width * (size_t)area.height;
    const bool repaints_all = !area_equal(area, pixels->shown.area) || is_cleared(curscr);
    const PictureBudget budget =
        display_budget(pixels->display, cells, repaints_all && !pixels->display.repeats,
                       repaints_all ? (size_t)LINES * (size_t)COLS - cells : 0);
    Picture picture;
    TRY(picture_draw(figure, (size_t)area.width, (size_t)area.height, pixels->display.style,
                     viewport, budget, &pixels->arena, &picture, error));
    pixels->picture = picture;
    pixels->digest = XXH3_64bits(picture.file, picture.file_size);
    pixels->drawing_seconds = task_clock() - started;
    return STATUS_OK;
}

void pixels_paint(Pixels *pixels, Area area, const Figure *figure, const Viewport *viewport,
                  const CellGrid *grid) {
    Error error;
    if (!pixels->is_pictured) {
        pixels->drawing_seconds = 0;
        paint_cells(area, grid);
        return;
    }
    if (pixels->picture.pixels == NULL &&
        draw_picture(pixels, area, figure, viewport, &error) != STATUS_OK) {
        pixels->has_failed = true;
        return;
    }

    cchar_t stand_in;
    setcchar(&stand_in, (const wchar_t[]){KITTY_PLACEHOLDER, 0}, A_NORMAL, 0, NULL);
    wattr_set(stdscr, A_NORMAL, 0, NULL);
    for (int line = 0; line < area.height; line++) {
        mvwhline_set(stdscr, area.top + line, area.left, &stand_in, area.width);
    }
    pixels->area = area;
}

void pixels_free(Pixels *pixels) {
    arena_clear(&pixels->arena);
    arena_clear(&pixels->shown.arena);
}
