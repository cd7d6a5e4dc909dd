#include "support/tty.h"

#include "base/path.h"
#include "base/text.h"
#include "support/tty_pixels.h"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only a hang takes this long. */
static const double patience_seconds = 30;

static int count_bell(void *user) {
    ((Tty *)user)->bells++;
    return 1;
}

static int note_property(VTermProp property, VTermValue *value, void *user) {
    if (property == VTERM_PROP_ALTSCREEN) {
        ((Tty *)user)->on_alternate_screen = value->boolean;
    }
    return 1;
}

static void answer(const char *bytes, size_t size, void *user) {
    Tty *tty = user;
    if (tty->setup.answers) {
        assert_int_equal(write(tty->descriptor, bytes, size), size);
    }
}

static _Noreturn void become_program(const TtySetup *setup) {
    const char *words[8] = {
        path_resolve(lab_arena(), NULL, getenv("ASTERISM") ?: "build/asterism")};
    memcpy(words + 1, setup->arguments, sizeof setup->arguments);
    setenv("TERM", "xterm-256color", 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    setenv("INPUTRC", "/dev/null", 1);
    unsetenv("NO_COLOR");
    unsetenv("COLORFGBG");
    unsetenv("TMUX");
    unsetenv("LINES");
    unsetenv("COLUMNS");
    for (size_t index = 0; index < 4 && setup->environment[index] != NULL; index++) {
        putenv(strdup(setup->environment[index]));
    }
    signal(SIGHUP, setup->ignores_hangup ? SIG_IGN : SIG_DFL);
    signal(SIGINT, SIG_DFL);
    signal(SIGTSTP, SIG_DFL);
    if (chdir(lab_folder()) == 0) {
        setenv("ASTERISM", words[0], 1);
        const char *shell[] = {"/bin/sh", "-i", NULL};
        execv(setup->under_shell ? shell[0] : words[0],
              (char **)(setup->under_shell ? shell : words));
    }
    _exit(127);
}

Tty *tty_open(TtySetup setup) {
    static const VTermScreenCallbacks callbacks = {
        .damage = tty_pixels_damage, .bell = count_bell, .settermprop = note_property};
    Tty *tty = ARENA_NEW(lab_arena(), Tty);
    struct winsize size = {setup.lines ?: 24, setup.columns ?: 80};
    lab_folder();
    tty->setup = setup;
    tty->child = forkpty(&tty->descriptor, NULL, NULL, &size);
    assert_true(tty->child >= 0);
    if (tty->child == 0) {
        become_program(&setup);
    }
    fcntl(tty->descriptor, F_SETFD, FD_CLOEXEC);

    tty->terminal = vterm_new(size.ws_row, size.ws_col);
    vterm_set_utf8(tty->terminal, 1);
    vterm_output_set_callback(tty->terminal, answer, tty);
    VTermScreen *screen = vterm_obtain_screen(tty->terminal);
    vterm_screen_set_callbacks(screen, &callbacks, tty);
    vterm_screen_enable_altscreen(screen, 1);
    vterm_screen_reset(screen, 1);

    if (setup.under_shell) {
        tty_send(tty, arena_format(lab_arena(), "\"$ASTERISM\" %s\r", setup.arguments[0]));
    }

    if (setup.unprompted) {
        return tty;
    }

    /* Keys sent before the program has set the terminal's modes would be echoed. */
    tty_wait_for(tty, setup.line_mode ? "asterism> " : "Data");
    if (!setup.line_mode) {
        tty_press(tty, "");
    }
    return tty;
}

static size_t unfinished_tail(const char *bytes, size_t size) {
    for (size_t back = 1; back <= 3 && back <= size; back++) {
        unsigned char byte = bytes[size - back];
        if ((byte & 0xc0) != 0x80) {
            size_t length = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc0 ? 2 : 1;
            return length > back ? back : 0;
        }
    }
    return 0;
}

/* The bytes read: 0 if none came in time, and negative at the end. */
static ssize_t take_output(Tty *tty, int milliseconds) {
    char bytes[4096];
    if (poll(&(struct pollfd){tty->descriptor, POLLIN}, 1, milliseconds) <= 0) {
        return 0;
    }
    size_t size = tty->pending_count;
    memcpy(bytes, tty->pending, size);
    ssize_t count = read(tty->descriptor, bytes + size, sizeof bytes - size);
    if (count <= 0) {
        return -1;
    }
    for (ssize_t index = 0; index < count; index++) {
        tty->non_ascii += (unsigned char)bytes[size + index] >= 0x80;
    }
    tty->bytes += count;
    buffer_append(&tty->log, bytes + size, count);
    size += count;
    tty->pending_count = unfinished_tail(bytes, size);
    memcpy(tty->pending, bytes + size - tty->pending_count, tty->pending_count);
    tty_pixels_write(tty, bytes, size - tty->pending_count);
    return count;
}

static void take_or_fail(Tty *tty, double started, const char *awaited) {
    if (take_output(tty, 1000) < 0 || task_clock() > started + patience_seconds) {
        check_fail(__FILE__, __LINE__, "Waited in vain for %s:\n%s", awaited, tty_text(tty));
    }
}

bool tty_drain(Tty *tty, int milliseconds) {
    ssize_t count = 1;
    while (count > 0) {
        count = take_output(tty, milliseconds);
    }
    return count == 0;
}

void tty_send(Tty *tty, const char *keys) {
    assert_int_equal(write(tty->descriptor, keys, strlen(keys)), strlen(keys));
}

const char *tty_press(Tty *tty, const char *keys) {
    size_t bells = tty->bells;
    tty_send(tty, arena_format(lab_arena(), "%s\033[9999~", keys));
    for (double started = task_clock(); tty->bells == bells;) {
        take_or_fail(tty, started, "the program to be idle");
    }
    return tty_text(tty);
}

const char *tty_run(Tty *tty, const char *command) {
    return tty_press(tty, arena_format(lab_arena(), ":%s\r", command));
}

const char *tty_wait_for(Tty *tty, const char *text) {
    for (double started = task_clock(); strstr(tty_text(tty), text) == NULL;) {
        take_or_fail(tty, started, text);
    }
    return tty_text(tty);
}

void tty_set_size(Tty *tty, int columns, int lines) {
    /* libvterm 0.1.4 misplaces a cursor that a smaller screen leaves outside. */
    vterm_input_write(tty->terminal, "\033[H", 3);
    vterm_set_size(tty->terminal, lines, columns);
    assert_int_equal(ioctl(tty->descriptor, TIOCSWINSZ, &(struct winsize){lines, columns}), 0);
}

const char *tty_resize(Tty *tty, int columns, int lines) {
    tty_set_size(tty, columns, lines);
    tty_press(tty, "");
    return tty_press(tty, "");
}

const char *tty_part(Tty *tty, int left, int top, int right, int bottom) {
    BUFFER(text);
    for (int line = top; line < bottom; line++) {
        for (int column = left; column < right;) {
            VTermScreenCell cell;
            vterm_screen_get_cell(vterm_obtain_screen(tty->terminal), (VTermPos){line, column},
                                  &cell);
            text_add_character(text, cell.chars[0] ?: ' ');
            if (cell.chars[0] != 0 && cell.chars[1] != 0) {
                text_add_character(text, cell.chars[1]);
            }
            column += cell.width;
        }
        buffer_add(text, "\n");
    }
    return buffer_keep(text, lab_arena());
}

const char *tty_text(Tty *tty) {
    int lines;
    int columns;
    vterm_get_size(tty->terminal, &lines, &columns);
    return tty_part(tty, 0, 0, columns, lines);
}

size_t tty_dot_colours(Tty *tty) {
    int lines;
    int columns;
    bool seen[256] = {false};
    size_t count = 0;
    vterm_get_size(tty->terminal, &lines, &columns);
    for (int place = 0; place < lines * columns; place++) {
        VTermScreenCell cell;
        vterm_screen_get_cell(vterm_obtain_screen(tty->terminal),
                              (VTermPos){place / columns, place % columns}, &cell);
        if (cell.chars[0] >> 8 == 0x28 && VTERM_COLOR_IS_INDEXED(&cell.fg)) {
            count += !seen[cell.fg.indexed.idx];
            seen[cell.fg.indexed.idx] = true;
        }
    }
    return count;
}

int tty_end(Tty *tty, bool hang_up) {
    int status = 0;
    if (hang_up) {
        close(tty->descriptor);
    }
    for (double started = task_clock(); waitpid(tty->child, &status, WNOHANG) == 0;) {
        if (hang_up || take_output(tty, 10) < 0) {
            poll(NULL, 0, 2);
        }
        assert_true(task_clock() < started + patience_seconds);
    }
    if (!hang_up) {
        tty_drain(tty, 0);
        close(tty->descriptor);
    }
    tty->last_screen = tty_text(tty);
    tty->received = buffer_keep(&tty->log, lab_arena());
    buffer_free(&tty->log);
    buffer_free(&tty->pixels.sequence);
    buffer_free(&tty->pixels.payload);
    vterm_free(tty->terminal);
    return status;
}

void tty_quit(Tty *tty) {
    tty_send(tty, tty->setup.line_mode ? "quit\r" : "q");
    int status = tty_end(tty, false);
    if (status != 0 || tty->on_alternate_screen) {
        check_fail(__FILE__, __LINE__, "Ended with status %#x:\n%s", status, tty->last_screen);
    }
}

const char *tty_fresh_state(void) {
    static int count;
    const char *folder = lab_path(arena_format(lab_arena(), "state-%d", ++count));
    setenv("XDG_STATE_HOME", folder, 1);
    return folder;
}
