/* The full screen's life: starting, waiting for events, painting and ending. */
#include "ui/ui.h"

#include "../console/print.h"
#include "../launch.h"
#include "../progress.h"
#include "../signals.h"
#include "base/text.h"
#include "explorer.h"

#include <poll.h>
#include <unistd.h>

enum {
    FRAME_MILLISECONDS = 40,
    OWED_MILLISECONDS = 2, /* between tries at a frame that is owed */
};

/* Plots that follow each other more closely than this are an animation. */
static const double animation_seconds = 0.5;

/* Without acknowledgements the link's speed is unknown, so previews assume a slow one. */
static const double blind_preview_seconds = 0.45;

/* A picture is dear, so a frame waits this much longer for a command that may outdate it. */
static const double picture_wait_seconds = 0.025;

typedef struct Painter {
    bool outdated;
    double painted;
    double plot_painted;
} Painter;

/* Draws it all; curses then sends what changed. */
static void draw_screen(Explorer *explorer) {
    explorer_arrange(explorer);
    sheet_begin_frame(&explorer->data.sheet);
    mouse_clear(&explorer->mouse);
    werase(stdscr);
    bars_draw_top(explorer, area_line(explorer->screen, 0));

    for (PaneName name = 0; name < PANES; name++) {
        const Pane *pane = pane_named(name);
        const Area frame = explorer->frames[name];
        if (explorer->unboxed[name]) {
            pane->draw(explorer, frame, paint_rule(frame, name == explorer->focus, pane->title));
        } else if (frame.width > 2 && frame.height > 2) {
            pane->draw(explorer, frame, paint_frame(frame, name == explorer->focus, pane->title));
        }
    }
    overlay_draw(explorer);

    const Area bottom = area_line(explorer->screen, explorer->screen.height - 1);
    paint_fill(bottom, PEN_PLAIN);
    if (explorer->prompt.open) {
        prompt_draw(explorer, bottom);
    } else {
        bars_draw_bottom(explorer, bottom);
    }
    leaveok(stdscr, !explorer->prompt.open);
    curs_set(explorer->prompt.open);
}

static void take_outcomes(Explorer *explorer, Painter *painter) {
    for (const Outcome *outcome; (outcome = engine_next(explorer->engine)) != NULL;) {
        explorer_take_outcome(explorer, outcome);
        painter->outdated = true;
    }
}

static bool keys_must_wait(const Explorer *explorer) {
    return engine_is_busy(explorer->engine) && task_clock() < explorer->keys_wait_until;
}

/* All the keys that have come are taken before anything is painted. */
static void take_keys(Explorer *explorer, Painter *painter) {
    while (!explorer->quitting && !keys_must_wait(explorer)) {
        const int key = terminal_key(&explorer->terminal, 0);
        if (key == KEY_NOTHING) {
            break;
        }
        explorer_handle_key(explorer, key);
        take_outcomes(explorer, painter);
        painter->outdated = true;
    }
}

static void take_signals(Explorer *explorer, Painter *painter) {
    const Signals signals = signals_take();
    explorer->quitting |= signals.terminate;
    painter->outdated |= signals.interrupt || signals.suspend || signals.resize;
    if (signals.interrupt) {
        explorer_interrupt(explorer);
    }
    if (signals.suspend) {
        terminal_suspend(&explorer->terminal);
    }
    if (signals.resize) {
        terminal_resize(&explorer->terminal);
    }
}

/* Most of the time is left to the job and to the keys, however long a picture takes to draw. */
static double preview_pause(const Explorer *explorer) {
    const Pixels *pixels = &explorer->pixels;
    const bool is_blind =
        !explorer->terminal.inquiry.gives_acks || (pixels->is_pictured && abilities_multiplexed());
    return fmax(is_blind ? blind_preview_seconds : FRAME_MILLISECONDS / 1e3,
                3 * pixels->drawing_seconds);
}

/* Follows what the terminal has said of itself, and what the user has set. */
static void suit_terminal(Explorer *explorer, Painter *painter) {
    const Abilities *abilities = &explorer->terminal.inquiry.abilities;
    const Settings *settings = &engine_session(explorer->engine)->settings;
    if (abilities->knows_background) {
        engine_suit_background(explorer->engine, palette_is_light(abilities->background));
    }
    painter->outdated |= settings->light_background != explorer->screen.style.light;
    painter->outdated |= is_cleared(curscr);

    if (pixels_find_link_slow(&explorer->pixels)) {
        explorer_notify(explorer,
                        "The link is slow, so plots are in braille. Ctrl-L tries pixels again.");
    }
    if (pixels_choose(&explorer->pixels, settings)) {
        explorer->plot.grid_is_current = false;
        painter->outdated = true;
    }
}

static void watch_job(Explorer *explorer, Painter *painter) {
    const double now = task_clock();
    const double pause = preview_pause(explorer);
    if (now - painter->plot_painted >= pause && plot_take_preview(explorer)) {
        painter->outdated = true;
    }
    painter->outdated |= now - painter->painted >= PROGRESS_MILLISECONDS / 1e3;
}

static void paint(Explorer *explorer, Painter *painter) {
    const bool busy = engine_is_busy(explorer->engine);
    const double wait = explorer->pixels.is_pictured ? picture_wait_seconds : 0;
    if ((busy && task_clock() < explorer->paint_waits_until + wait) ||
        !terminal_is_ready(&explorer->terminal)) {
        return;
    }
    if (busy) {
        watch_job(explorer, painter);
    }

    if (painter->outdated) {
        const size_t drawings = explorer->plot.drawings_shown;
        draw_screen(explorer);
        pixels_refresh(&explorer->pixels);
        painter->outdated = explorer->data.sheet.is_rough;
        painter->painted = task_clock();
        if (explorer->plot.drawings_shown != drawings) {
            if (painter->painted - painter->plot_painted < animation_seconds) {
                inquiry_ask_ack(&explorer->terminal.inquiry);
            }
            painter->plot_painted = painter->painted;
        }
        suit_terminal(explorer, painter);
    }
    for (; !busy && !painter->outdated && explorer->rings_owed > 0; explorer->rings_owed--) {
        terminal_ring();
    }
}

/* With nothing to do it waits for ever, and so costs nothing. */
static void wait_for_events(Explorer *explorer, const Painter *painter) {
    const bool keys_wait = keys_must_wait(explorer);
    const bool busy = engine_is_busy(explorer->engine);
    struct pollfd events[] = {
        {.fd = fileno(explorer->terminal.input), .events = keys_wait ? 0 : POLLIN},
        {.fd = engine_descriptor(explorer->engine), .events = POLLIN},
        {.fd = signals_descriptor(), .events = POLLIN},
    };
    const double held = 1e3 * (explorer->paint_waits_until - task_clock());
    const int pause = held > 0            ? (int)ceil(held)
                      : painter->outdated ? OWED_MILLISECONDS
                                          : FRAME_MILLISECONDS;
    poll(events, 3, busy || painter->outdated ? pause : -1);
    explorer->quitting |= (events[0].revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
}

static void explore(Explorer *explorer) {
    Painter painter = {.outdated = true};
    for (;;) {
        take_signals(explorer, &painter);
        take_outcomes(explorer, &painter);
        take_keys(explorer, &painter);
        if (explorer->quitting) {
            break;
        }
        suit_terminal(explorer, &painter);
        paint(explorer, &painter);
        wait_for_events(explorer, &painter);
    }
}

static void begin(Explorer *explorer, const Launch *launch, const Submission *first) {
    SCRATCH(scratch);
    const Submission preferences = launch_preferences(launch, scratch);
    explorer->pixels.terminal = &explorer->terminal;
    explorer->focus = PANE_START;
    prompt_start(explorer);
    start_refresh(explorer);
    explorer_submit(explorer, &preferences);
    explorer_submit(explorer, first);

    /* Data that open quickly are shown without a glimpse of the start page. */
    explorer->paint_waits_until = explorer->keys_wait_until;

    size_t count;
    journal_leftovers(scratch, &count);
    if (count > 0 && first->text[0] != '\0') {
        explorer_notify(explorer, "There is unsaved work from before. Press ~ to recover it.");
    } else if (launch->settings.ascii && !launch->ascii_named) {
        explorer_notify(
            explorer, "Drawing in ASCII, as the locale or terminal lacks UTF-8. A tries braille.");
    }
}

static void end(Explorer *explorer) {
    engine_cancel(explorer->engine);
    prompt_close(explorer);
    terminal_close(&explorer->terminal);
    if (journal_close(&explorer->journal)) {
        puts("Your work is not saved as a script. The start page will offer it back.");
    }
    data_free(&explorer->data);
    parameters_free(&explorer->parameters);
    plot_free(&explorer->plot);
    pixels_free(&explorer->pixels);
    output_free(&explorer->output);
    list_clear(&explorer->start);
    mouse_clear(&explorer->mouse);
    overlay_close(&explorer->overlay);
    buffer_free(&explorer->asking.line);
    buffer_free(&explorer->notice);
    launch_end(explorer->engine, EXIT_OK);
}

static ExitStatus run_on(const Launch *launch, FILE *keyboard) {
    const EngineOptions options = {
        .settings = launch->settings,
        .variables = launch->variables,
        .draws_view = true,
        .asks_before_replacing = true,
    };
    SCRATCH(scratch);
    Explorer explorer = {0};
    Submission first;
    Error error;
    if (launch_submission(launch, false, scratch, &first, &error) != STATUS_OK ||
        engine_create(launch->language, &options, &explorer.engine, &error) != STATUS_OK) {
        print_failure("asterism", 0, error.message);
        return EXIT_COMMAND_FAILED;
    }
    if (!terminal_open(&explorer.terminal, keyboard)) {
        engine_destroy(explorer.engine);
        puts("This terminal cannot show the full screen, so here is line mode. If it can do more, "
             "set TERM, for instance to xterm-256color.");
        return line_mode_run(launch);
    }

    begin(&explorer, launch, &first);
    explore(&explorer);
    end(&explorer);
    return EXIT_OK;
}

ExitStatus screen_run(const Launch *launch) {
    /* When data come through a pipe, keys still come from the terminal. */
    const bool piped = launch->file != NULL && !text_ends_with(launch->file, ".aster");
    FILE *keyboard = isatty(STDIN_FILENO) ? stdin : piped ? fopen("/dev/tty", "re") : NULL;
    ExitStatus status;

    if (keyboard != NULL && isatty(STDOUT_FILENO) && !launch->json && !launch->quiet) {
        status = run_on(launch, keyboard);
    } else if (launch->file != NULL) {
        status = batch_show(launch);
    } else {
        status = line_mode_run(launch);
    }
    if (keyboard != NULL && keyboard != stdin) {
        fclose(keyboard);
    }
    return status;
}
