#include "abilities.h"

#include "base/macros.h"
#include "base/text.h"
#include "kitty.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    GUESSED_CELL_WIDTH = 10, /* as on a VT340 */
    GUESSED_CELL_HEIGHT = 20,
    XTERM_BORDERS = 4,
    LOWEST_CELL = 8,
    TALLEST_CELL = 128,
    MOST_PIXELS = 20 << 20,
    FRAME_BYTES = 56500, /* which leaves room within 60 kB for moving about the picture's cells */
    PICTURE_BYTES = 52000,
    TEXT_BYTES = 2,           /* for a cell of the panes, with its colours */
    PICTURE_CELLS = 160 * 48, /* a larger picture gets more */
    TMUX_MILLISECONDS = 200,
    PLACEHOLDERS_SINCE = 28, /* kitty 0.28 */
};

bool abilities_is_xterm(const Abilities *abilities) {
    return text_starts_with(abilities->name, "XTerm(");
}

bool abilities_multiplexed(void) {
    const char *terminal = getenv("TERM") ?: "";
    return getenv("TMUX") != NULL || text_starts_with(terminal, "tmux") ||
           text_starts_with(terminal, "screen");
}

/* The protocol has no query for them, and other terminals that speak it print them as boxes. */
static bool shows_placeholders(const char *name) {
    static const char young_kitty[] = "kitty(0.";
    if (text_starts_with(name, young_kitty)) {
        return strtol(name + strlen(young_kitty), NULL, 10) >= PLACEHOLDERS_SINCE;
    }
    return text_starts_with(name, "kitty(") || text_starts_with(name, "ghostty");
}

static bool take_cell_size(PictureStyle *style, size_t width, size_t height) {
    const bool is_plausible =
        height >= LOWEST_CELL && height <= TALLEST_CELL && width <= height && 4 * width >= height;
    if (is_plausible) {
        style->cell_width = width;
        style->cell_height = height;
    }
    return is_plausible;
}

/* A window may have part of a cell to spare. Returns 0 if that leaves the size in doubt. */
static size_t share_out(size_t pixels, size_t border, size_t cells) {
    if (cells == 0 || pixels < border + cells) {
        return 0;
    }
    const size_t size = (pixels - border) / cells;
    const size_t spare = (pixels - border) % cells;
    return spare == 0 || cells + spare + 1 >= size ? size : 0;
}

/* The terminal's own word comes first. xterm often withholds it, and counts its border in. */
static bool find_cell_size(const Abilities *abilities, PictureStyle *style) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    const size_t border = abilities_is_xterm(abilities) ? XTERM_BORDERS : 0;
    return take_cell_size(style, abilities->cell_width, abilities->cell_height) ||
           take_cell_size(style, share_out(size.ws_xpixel, border, size.ws_col),
                          share_out(size.ws_ypixel, border, size.ws_row));
}

static Protocol best_known(const Abilities *abilities) {
    if (abilities->kitty && shows_placeholders(abilities->name)) {
        return PROTOCOL_PLACEHOLDERS;
    }
    /* tmux claims sixel whatever it is shown on, and drops a picture that any text touches. */
    if (abilities_multiplexed()) {
        return PROTOCOL_NONE;
    }
    const bool has_colours =
        abilities->sixel_colours == 0 || abilities->sixel_colours >= PICTURE_COLOURS;
    return abilities->sixel && has_colours ? PROTOCOL_SIXEL
           : abilities->kitty              ? PROTOCOL_PLACEMENTS
                                           : PROTOCOL_NONE;
}

static Display choose(const Abilities *abilities, const Settings *settings) {
    const bool light = settings->light_background;
    const bool on_background =
        abilities->knows_background && palette_is_light(abilities->background) == light;
    PictureStyle style = {.cell_width = GUESSED_CELL_WIDTH,
                          .cell_height = GUESSED_CELL_HEIGHT,
                          .paper = on_background ? abilities->background
                                   : light       ? 0xffffff
                                                 : 0,
                          .light = light};
    const bool knows_cell = find_cell_size(abilities, &style);

    switch (settings->graphics) {
    case GRAPHICS_SIXEL:
        return (Display){PROTOCOL_SIXEL, style};
    case GRAPHICS_KITTY:
        return (Display){abilities->kitty && !shows_placeholders(abilities->name)
                             ? PROTOCOL_PLACEMENTS
                             : PROTOCOL_PLACEHOLDERS,
                         style};
    case GRAPHICS_AUTO:
        if (knows_cell && settings->color && !settings->ascii && !abilities->link_is_slow) {
            return (Display){best_known(abilities), style};
        }
        break;
    case GRAPHICS_CELLS:
        break;
    }
    return (Display){PROTOCOL_NONE, style};
}

Display display_choose(const Abilities *abilities, const Settings *settings) {
    Display display = choose(abilities, settings);

    /* Sixel hides whatever a terminal that cannot repeat leaves in the cells. */
    display.repeats = !abilities_multiplexed() && (display.protocol == PROTOCOL_SIXEL ||
                                                   text_starts_with(abilities->name, "kitty(") ||
                                                   shows_placeholders(abilities->name));
    return display;
}

bool display_equal(Display first, Display second) {
    return first.protocol == second.protocol &&
           (first.protocol == PROTOCOL_NONE ||
            (first.style.cell_width == second.style.cell_width &&
             first.style.cell_height == second.style.cell_height &&
             first.style.paper == second.style.paper && first.style.light == second.style.light));
}

bool display_holds(Display display, size_t columns, size_t lines) {
    const size_t width = columns * display.style.cell_width;
    const size_t height = lines * display.style.cell_height;
    return display.protocol != PROTOCOL_NONE && width * height <= MOST_PIXELS &&
           (display.protocol != PROTOCOL_PLACEHOLDERS ||
            (columns <= KITTY_MOST_CELLS && lines <= KITTY_MOST_CELLS));
}

PictureBudget display_budget(Display display, size_t cells, bool sends_cells, size_t text_cells) {
    const size_t text_bytes =
        TEXT_BYTES * size_min(text_cells, PICTURE_CELLS - size_min(cells, PICTURE_CELLS));
    const size_t allowed = size_min(PICTURE_BYTES, FRAME_BYTES - text_bytes) *
                           size_max(cells, PICTURE_CELLS) / PICTURE_CELLS;
    const size_t cell_bytes = display.protocol == PROTOCOL_PLACEHOLDERS ? 4 : 2;
    const size_t bytes = allowed - (sends_cells ? cells * cell_bytes : 0);

    /* kitty's bytes go in base 64. */
    return display.protocol == PROTOCOL_SIXEL ? (PictureBudget){PICTURE_SIXEL, bytes}
                                              : (PictureBudget){PICTURE_PNG, bytes / 4 * 3};
}

/* What tmux makes of a format, or nothing if it does not say in time. */
static void expand_in_tmux(char *pane, char *format, char *text, size_t size) {
    char *words[] = {
        (char[]){"tmux"}, (char[]){"display-message"}, (char[]){"-pt"}, pane, format, NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return;
    }
    pid_t child;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const bool started =
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDERR_FILENO) == 0 &&
        posix_spawnp(&child, words[0], &actions, NULL, words, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    if (started) {
        if (poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, TMUX_MILLISECONDS) > 0) {
            const ssize_t count = read(ends[0], text, size - 1);
            text[count > 0 ? count : 0] = '\0';
        }
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    close(ends[0]);
}

/* A query passed through to the terminal would not do: its answer goes to whichever pane is active.
 */
void abilities_ask_tmux(Abilities *abilities) {
    char *pane = getenv("TMUX_PANE");
    if (pane == NULL || getenv("TMUX") == NULL) {
        return;
    }
    char format[] =
        "#{&&:#{m/r:^(1|2|on|all)$,#{allow-passthrough}},"
        "#{&&:#{==:#{window_active_clients},1},#{||:#{pane_active},#{==:#{window_zoomed_flag},0}}}}"
        "#{client_termtype}";
    char answer[sizeof abilities->name] = "0";
    expand_in_tmux(pane, format, answer, sizeof answer);
    snprintf(abilities->name, sizeof abilities->name, "%s", answer + (answer[0] != '\0'));
    abilities->kitty = answer[0] == '1' && shows_placeholders(abilities->name);
}
