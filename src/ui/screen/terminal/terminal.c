#include "terminal.h"

#include "../../signals.h"
#include "base/macros.h"
#include "base/task.h"
#include "base/text.h"

#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <term.h>

enum {
    LONE_ESCAPE_MILLISECONDS = 25,
};

static const char paste_on[] = "\033[?2004h";
static const char reports_off[] = "\033[?2004l\033[?1004l"; /* of pastes and the focus */
static const char mouse_on[] = "\033[?1000;1002;1006h";
static const char mouse_off[] = "\033[?1006;1002;1000l";
static const int fatal_signals[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGABRT, SIGQUIT, SIGTRAP,
                                    SIGSYS,  SIGXCPU, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2};

/* What a handler of a fatal signal needs, prepared while it is still safe to ask curses. */
static struct {
    volatile sig_atomic_t is_needed;
    char sequence[256];
    char eraser[64];
    bool holds_output;
    struct termios modes;
    struct sigaction actions[COUNT_OF(fatal_signals)];
} rescue;

static void emit(const char *sequence) {
    terminal_send(sequence, strlen(sequence));
}

static void release_fatal_signals(void) {
    rescue.is_needed = false;
    for (size_t index = 0; index < COUNT_OF(fatal_signals); index++) {
        sigaction(fatal_signals[index], &rescue.actions[index], NULL);
    }
}

/* Also run at exit, which readline calls when it lacks memory. */
static void rescue_terminal(void) {
    if (rescue.is_needed) {
        release_fatal_signals();
        terminal_hold_output(false);
        terminal_erase_picture();
        emit(rescue.sequence);
        tcsetattr(STDOUT_FILENO, TCSANOW, &rescue.modes);
    }
}

static void rescue_and_end(int number) {
    rescue_terminal();
    raise(number);
}

static void prepare_rescue(void) {
    snprintf(rescue.sequence, sizeof rescue.sequence, "%s%s%s%s%s%s", reports_off, mouse_off,
             exit_attribute_mode ?: "", cursor_normal ?: "", keypad_local ?: "",
             exit_ca_mode ?: "");
    /* Terminfo's requests for padding would be printed as they stand. */
    for (char *padding; (padding = strstr(rescue.sequence, "$<")) != NULL;) {
        const char *rest = padding + strcspn(padding, ">");
        memmove(padding, rest + (*rest != '\0'), strlen(rest + (*rest != '\0')) + 1);
    }
    rescue.is_needed = true;
    for (size_t index = 0; index < COUNT_OF(fatal_signals); index++) {
        sigaction(fatal_signals[index], NULL, &rescue.actions[index]);
        if (rescue.actions[index].sa_handler != SIG_IGN) {
            sigaction(fatal_signals[index], &(struct sigaction){.sa_handler = rescue_and_end},
                      NULL);
        }
    }
    atexit(rescue_terminal);
}

/* Terminals send either form, depending on a mode that multiplexers do not always pass on. */
static void define_keys(void) {
    static const struct {
        const char *sequence;
        int key;
    } keys[] = {
        {"\033[A", KEY_UP},           {"\033OA", KEY_UP},
        {"\033[B", KEY_DOWN},         {"\033OB", KEY_DOWN},
        {"\033[C", KEY_RIGHT},        {"\033OC", KEY_RIGHT},
        {"\033[D", KEY_LEFT},         {"\033OD", KEY_LEFT},
        {"\033[H", KEY_HOME},         {"\033[1~", KEY_HOME},
        {"\033[F", KEY_END},          {"\033[4~", KEY_END},
        {"\033[5~", KEY_PPAGE},       {"\033[6~", KEY_NPAGE},
        {"\033[Z", KEY_BTAB},         {"\033[<", KEY_POINTER},
        {"\033[M", KEY_OLD_POINTER},  {"\033[I", KEY_FOCUS_GAINED},
        {"\033[O", KEY_FOCUS_LOST},   {"\033[200~", KEY_PASTE_BEGIN},
        {"\033[201~", KEY_PASTE_END}, {"\033[9999~", KEY_RING_WHEN_IDLE},
    };
    for (size_t index = 0; index < COUNT_OF(keys); index++) {
        define_key(keys[index].sequence, 0);
        define_key(keys[index].sequence, keys[index].key);
    }
}

/* A login often has no locale although its terminal speaks UTF-8. ASCII mode sends only ASCII
 * anyway, so this costs nothing and leaves braille one key away. readline reads the variable. */
static void allow_unicode(void) {
    if (!text_equal(nl_langinfo(CODESET), "UTF-8") && setlocale(LC_CTYPE, "C.UTF-8") != NULL) {
        setenv("LC_ALL", "C.UTF-8", 1);
    }
}

static bool can_address_cursor(void) {
    int problem;
    if (setupterm(NULL, STDOUT_FILENO, &problem) != OK) {
        return false;
    }
    const bool can = cursor_address != NULL;
    del_curterm(cur_term);
    return can;
}

static int read_key(void *context, int milliseconds) {
    Terminal *terminal = context;
    wtimeout(terminal->keyboard, milliseconds);
    int key = wgetch(terminal->keyboard);
    for (; key == KEY_FOCUS_GAINED || key == KEY_FOCUS_LOST; key = wgetch(terminal->keyboard)) {
        clearok(curscr, is_cleared(curscr) || key == KEY_FOCUS_GAINED);
    }
    return key;
}

bool terminal_open(Terminal *terminal, FILE *input) {
    if (!can_address_cursor()) {
        return false;
    }
    allow_unicode();
    signals_catch(true);
    tcgetattr(STDOUT_FILENO, &rescue.modes);
    use_tioctl(true);
    *terminal = (Terminal){.screen = newterm(NULL, stdout, input), .input = input};
    if (terminal->screen == NULL) {
        return false;
    }

    raw();
    noecho();
    nonl();
    typeahead(-1);
    idlok(stdscr, true);
    idcok(stdscr, false); /* shifting characters along a line would tear a picture */
    set_escdelay(LONE_ESCAPE_MILLISECONDS);
    if (start_color() == OK) {
        use_default_colors();
    }
    terminal->keyboard = newpad(1, 1);
    keypad(terminal->keyboard, true);
    define_keys();
    prepare_rescue();
    emit(paste_on);

    terminal->inquiry = (Inquiry){.source = read_key, .context = terminal};
    inquiry_ask(&terminal->inquiry);
    return true;
}

static void leave(Terminal *terminal) {
    terminal_erase_picture();

    /* An answer that came after we had gone would be typed at the shell. */
    inquiry_wait(&terminal->inquiry, HUGE_VAL);
    terminal->inquiry.held_count = 0;
    emit(reports_off);
    terminal->reports_focus = false;
    emit(terminal->mouse ? mouse_off : "");
    endwin();
}

void terminal_close(Terminal *terminal) {
    leave(terminal);
    release_fatal_signals();
    delwin(terminal->keyboard);
    delscreen(terminal->screen);
}

void terminal_resize(Terminal *terminal) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0) {
        resize_term(size.ws_row, size.ws_col);
    }
    clearok(curscr, true);
    terminal->repaints++;
    inquiry_ask_cell_size(&terminal->inquiry);
}

void terminal_suspend(Terminal *terminal) {
    leave(terminal);
    signals_suspend();
    reset_prog_mode();
    terminal_resize(terminal);
    emit(paste_on);
    emit(terminal->mouse ? mouse_on : "");
}

void terminal_set_mouse(Terminal *terminal, bool wanted) {
    if (wanted != terminal->mouse) {
        emit(wanted ? mouse_on : mouse_off);
        terminal->mouse = wanted;
    }
}

void terminal_repaint_on_focus(Terminal *terminal) {
    emit(terminal->reports_focus ? "" : "\033[?1004h");
    terminal->reports_focus = true;
}

CellStyle terminal_style(const Settings *settings) {
    const int colours = settings->color && has_colors() ? COLORS : 0;
    /* A terminal of direct colours takes numbers beyond the first eight as RGB. */
    const ColourDepth depth = colours > 256    ? COLOURS_8
                              : colours == 256 ? COLOURS_256
                              : colours >= 16  ? COLOURS_16
                              : colours >= 8   ? COLOURS_8
                                               : COLOURS_NONE;
    return (CellStyle){settings->ascii, depth, settings->light_background};
}

int terminal_key(Terminal *terminal, int milliseconds) {
    return inquiry_key(&terminal->inquiry, milliseconds);
}

void terminal_set_eraser(const char *sequence) {
    snprintf(rescue.eraser, sizeof rescue.eraser, "%s", sequence);
}

void terminal_erase_picture(void) {
    emit(rescue.eraser);
    rescue.eraser[0] = '\0';
}

void terminal_hold_output(bool holds) {
    if (holds != rescue.holds_output) {
        emit(holds ? "\033[?2026h" : "\033[?2026l");
        rescue.holds_output = holds;
    }
}

bool terminal_is_ready(const Terminal *terminal) {
    return !inquiry_awaits_ack(&terminal->inquiry) &&
           poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, 0) > 0;
}

void terminal_ring(void) {
    emit("\a");
}
