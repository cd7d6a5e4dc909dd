#include "ui/ui.h"

#include "../editor.h"
#include "../launch.h"
#include "../signals.h"
#include "base/macros.h"
#include "base/text.h"
#include "base/version.h"
#include "console.h"
#include "print.h"
#include "session/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#include <readline/readline.h>

/* So long, from the start, a command waits to learn how its plots can be shown. */
static const double answer_seconds = 0.3;

/* After so long, a terminal is taken to have no answers. */
static const double latest_seconds = 10;

typedef struct LineMode {
    Console console; /* first, so that its hook can find the rest */
    Journal journal;
    bool journal_failed;
    bool is_hushed;
    struct termios modes; /* from before that */
} LineMode;

/* readline's hooks carry no context. */
static struct {
    char *line; /* NULL at the end of the input */
    bool ready;
    Signals signals; /* that have come, and have yet to be acted on */
    LineMode *mode;
    size_t invented; /* bytes given to readline to end a paste */
} entered = {.ready = true};

static void take_line(char *line) {
    entered.line = line;
    entered.ready = true;
    rl_callback_handler_remove();
}

static bool line_is_given_up(void) {
    const Signals more = signals_take();
    entered.signals.interrupt |= more.interrupt;
    entered.signals.terminate |= more.terminate;
    entered.signals.suspend |= more.suspend;
    entered.signals.resize |= more.resize;
    return entered.signals.interrupt || entered.signals.terminate;
}

static void keep_journal(Console *console, const Outcome *outcome) {
    LineMode *mode = (LineMode *)console;
    Error error;
    if (journal_update(&mode->journal, engine_session(console->engine), outcome->saved, &error) !=
            STATUS_OK &&
        !mode->journal_failed) {
        mode->journal_failed = true;
        print_failure(NULL, 0, error.message);
    }
}

/* readline's own reading would sleep through a Ctrl-C, which throws away the input that it expects,
 * and so take the next key into a line that is then abandoned. */
static int read_byte(void *context UNUSED, int milliseconds) {
    const bool at_prompt = !entered.ready;
    struct pollfd events[] = {
        {.fd = STDIN_FILENO, .events = POLLIN},
        {.fd = at_prompt ? signals_descriptor() : -1, .events = POLLIN},
    };
    while (!(at_prompt && line_is_given_up())) {
        /* First, since a read that finds nothing has the terminal take in what waits, Ctrl-C too.
         */
        if (poll(events, 2, milliseconds) == 0) {
            break;
        }

        /* The flag is shared with the shell, so it is set only for the moment. */
        const int flags = fcntl(STDIN_FILENO, F_GETFL);
        unsigned char byte;
        fcntl(STDIN_FILENO, F_SETFL, flags | O_NONBLOCK);
        const ssize_t count =
            at_prompt ? signals_read_byte(STDIN_FILENO, &byte) : read(STDIN_FILENO, &byte, 1);
        const bool must_wait = count < 0 && (errno == EAGAIN || errno == EINTR);
        fcntl(STDIN_FILENO, F_SETFL, flags);
        if (!must_wait) {
            entered.signals.terminate |= count != 1;
            return count == 1 ? byte : INQUIRY_NO_KEY;
        }
    }
    return INQUIRY_NO_KEY;
}

/* Away from the prompt, the terminal would print its own answers and keep them for a whole line. */
static void hush(LineMode *mode, bool wanted) {
    if (wanted && !mode->is_hushed && tcgetattr(STDIN_FILENO, &mode->modes) == 0) {
        struct termios quiet = mode->modes;
        quiet.c_lflag &= ~(tcflag_t)(ECHO | ICANON);
        quiet.c_cc[VMIN] = 1;
        mode->is_hushed = tcsetattr(STDIN_FILENO, TCSANOW, &quiet) == 0;
    } else if (!wanted && mode->is_hushed) {
        tcsetattr(STDIN_FILENO, TCSANOW, &mode->modes);
        mode->is_hushed = false;
    }
}

/* readline takes over a hushed terminal as it is, since an answer could come in any moment of echo.
 * It must still show what is typed. */
static void prepare_terminal(int meta) {
    rl_prep_terminal(meta);
    if (entered.mode->is_hushed) {
        rl_tty_set_echoing((entered.mode->modes.c_lflag & ECHO) != 0);
    }
}

static void suspend(LineMode *mode) {
    hush(mode, false);
    signals_suspend();
}

static void run_suited(LineMode *mode, const Submission *submission) {
    Console *console = &mode->console;
    Inquiry *inquiry = &console->inquiry;
    hush(mode, inquiry->attributes_owed > 0 && task_clock() < inquiry->asked + latest_seconds);
    if (inquiry->asked > 0 && submission->text[0] != '\0') {
        inquiry_wait(inquiry, inquiry->asked + answer_seconds - task_clock());
        abilities_ask_tmux(&inquiry->abilities);
    }
    if (inquiry->abilities.knows_background) {
        engine_suit_background(console->engine, palette_is_light(inquiry->abilities.background));
    }
    console_run(console, submission);
}

/* readline asks for more by itself during a paste. One that is given up is ended properly, since
 * version 8.2 reads past the end of a paste that is cut off. */
static int next_key(FILE *stream UNUSED) {
    static const char paste_end[] = "\033[201~";
    const int key =
        entered.invented == 0 ? inquiry_key(&entered.mode->console.inquiry, -1) : INQUIRY_NO_KEY;
    const bool invents = key == INQUIRY_NO_KEY && RL_ISSTATE(RL_STATE_MOREINPUT) &&
                         paste_end[entered.invented] != '\0';
    return invents ? paste_end[entered.invented++] : key;
}

static int has_key(void) {
    return inquiry_has_key(&entered.mode->console.inquiry);
}

/* NULL when the session should end. Ctrl-C gives an empty line. */
static char *read_line(LineMode *mode, const char *prompt) {
    Inquiry *inquiry = &mode->console.inquiry;
    struct pollfd events[] = {
        {.fd = STDIN_FILENO, .events = POLLIN},
        {.fd = signals_descriptor(), .events = POLLIN},
    };
    entered.ready = false;
    entered.line = NULL;
    entered.invented = 0;
    entered.signals = (Signals){0};
    rl_callback_handler_install(prompt, take_line);

    while (!entered.ready) {
        const bool woken = poll(events, 2, inquiry->held_count > 0 ? 0 : -1) > 0;
        entered.signals.terminate |=
            woken && (events[0].revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
        if (!line_is_given_up() && has_key()) {
            rl_callback_read_char();
        }
        if (entered.signals.interrupt || entered.signals.terminate) {
            editor_abandon_line();
            free(entered.line);
            entered.ready = true;
            inquiry->held_count = 0;
            inquiry->within_answer = false; /* the terminal has thrown the rest away */
            putchar('\n');
            return entered.signals.terminate ? NULL : calloc(1, 1);
        }
        if (entered.signals.suspend && entered.ready) {
            suspend(mode);
        } else if (entered.signals.suspend) {
            inquiry_wait(inquiry, HUGE_VAL);
            rl_cleanup_after_signal();
            suspend(mode);
            rl_reset_after_signal();
            rl_forced_update_display();
        } else if (entered.signals.resize && !entered.ready) {
            rl_resize_terminal();
            inquiry_ask_cell_size(inquiry);
        }
        entered.signals = (Signals){0};
    }
    if (entered.line == NULL) {
        putchar('\n');
    }
    return entered.line;
}

static bool confirm(Console *console, const char *question) {
    char *answer = read_line((LineMode *)console, question);
    console->finished |= answer == NULL;
    const bool agrees = answer != NULL && (text_equal_ignoring_case(answer, "y") ||
                                           text_equal_ignoring_case(answer, "yes"));
    free(answer);
    return agrees;
}

static void greet(void) {
    SCRATCH(scratch);
    size_t count;
    journal_leftovers(scratch, &count);
    puts("asterism " ASTERISM_VERSION ". Try open sample:penguins, or help. Tab completes.");
    if (count > 0) {
        puts("There is unsaved work from before: recover lists it.");
    }
}

static void converse(LineMode *mode) {
    Console *console = &mode->console;
    editor_start(console->engine);
    entered.mode = mode;
    rl_prep_term_function = prepare_terminal;
    rl_getc_function = next_key;
    rl_input_available_hook = has_key;
    signals_catch(true);
    while (!console->finished) {
        char *line = read_line(mode, "asterism> ");
        if (line == NULL) {
            break;
        }
        editor_remember(line);
        run_suited(mode, &(Submission){.text = line});
        free(line);
    }
    console->failed = false;

    /* An answer that came after we had gone would be typed at the shell. */
    hush(mode, inquiry_is_open(&console->inquiry));
    inquiry_wait(&console->inquiry, HUGE_VAL);
    hush(mode, false);
}

ExitStatus line_mode_run(const Launch *launch) {
    LineMode mode = {0};
    Console *console = &mode.console;
    const bool interactive = isatty(STDIN_FILENO);
    if (!console_start(console, launch, interactive ? confirm : NULL)) {
        return EXIT_COMMAND_FAILED;
    }
    SCRATCH(scratch);
    if (interactive) {
        const Submission preferences = launch_preferences(launch, scratch);
        console_run(console, &preferences);
        console->watched = STDIN_FILENO;
        console->after_each = keep_journal;
    }
    console->inquiry = (Inquiry){.source = read_byte};
    if (interactive && isatty(STDOUT_FILENO) && !launch->json) {
        hush(&mode, true);
        inquiry_ask(&console->inquiry);
    }
    if (interactive && !launch->json) {
        greet();
    }

    Submission first;
    Error error;
    if (launch_submission(launch, false, scratch, &first, &error) == STATUS_OK) {
        run_suited(&mode, &first);
    } else {
        print_failure("asterism", 0, error.message);
        console->failed = true;
    }

    if (interactive) {
        converse(&mode);
    } else {
        console_run_input(console, false);
    }
    if (journal_close(&mode.journal) && !launch->json) {
        puts("Your work is not saved as a script; recover brings it back next time.");
    }
    return console_end(console);
}
