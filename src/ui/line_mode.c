#include "ui/ui.h"

#include "base/text.h"
#include "base/version.h"
#include "console.h"
#include "editor.h"
#include "launch.h"
#include "print.h"
#include "session/journal.h"
#include "signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <readline/readline.h>

typedef struct LineMode {
    Console console; /* first, so that its hook can find the rest */
    Journal journal;
    bool journal_failed;
} LineMode;

/* readline's handler carries no context. */
static struct {
    char *line; /* NULL at the end of the input */
    bool ready;
    Signals signals; /* that have come, and have yet to be acted on */
} entered;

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

/* readline's own reading would sleep through a Ctrl-C, which throws away the input that it expects,
 * and so take the next key into a line that is then abandoned. */
static int read_byte(FILE *stream) {
    struct pollfd events[] = {
        {.fd = fileno(stream), .events = POLLIN},
        {.fd = signals_descriptor(), .events = POLLIN},
    };
    while (!line_is_given_up()) {
        /* The flag is shared with the shell, so it is set only for the moment. */
        const int flags = fcntl(events[0].fd, F_GETFL);
        unsigned char byte;
        fcntl(events[0].fd, F_SETFL, flags | O_NONBLOCK);
        const ssize_t count = read(events[0].fd, &byte, 1);
        const bool must_wait = count < 0 && (errno == EAGAIN || errno == EINTR);
        fcntl(events[0].fd, F_SETFL, flags);
        if (!must_wait) {
            return count == 1 ? byte : EOF;
        }
        poll(events, 2, -1);
    }
    return EOF;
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

/* NULL when the session should end. Ctrl-C gives an empty line. */
static char *read_line(const char *prompt) {
    struct pollfd events[] = {
        {.fd = STDIN_FILENO, .events = POLLIN},
        {.fd = signals_descriptor(), .events = POLLIN},
    };
    entered.ready = false;
    entered.line = NULL;
    entered.signals = (Signals){0};
    rl_getc_function = read_byte;
    rl_callback_handler_install(prompt, take_line);

    while (!entered.ready) {
        const bool woken = poll(events, 2, -1) > 0;
        entered.signals.terminate |=
            woken && (events[0].revents & (POLLHUP | POLLERR | POLLNVAL)) != 0;
        if (!line_is_given_up() && woken && events[0].revents != 0) {
            rl_callback_read_char();
        }
        if (entered.signals.interrupt || entered.signals.terminate) {
            editor_abandon_line();
            free(entered.line);
            putchar('\n');
            return entered.signals.terminate ? NULL : calloc(1, 1);
        }
        if (entered.signals.suspend && entered.ready) {
            signals_suspend();
        } else if (entered.signals.suspend) {
            rl_cleanup_after_signal();
            signals_suspend();
            rl_reset_after_signal();
            rl_forced_update_display();
        } else if (entered.signals.resize && !entered.ready) {
            rl_resize_terminal();
        }
        entered.signals = (Signals){0};
    }
    if (entered.line == NULL) {
        putchar('\n');
    }
    return entered.line;
}

static bool confirm(Console *console, const char *question) {
    char *answer = read_line(question);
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

static void converse(Console *console) {
    editor_start(console->engine);
    signals_catch(true);
    while (!console->finished) {
        char *line = read_line("asterism> ");
        if (line == NULL) {
            break;
        }
        editor_remember(line);
        console_run(console, &(Submission){.text = line});
        free(line);
    }
    console->failed = false;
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
    if (interactive && !launch->json) {
        greet();
    }

    Submission first;
    Error error;
    if (launch_submission(launch, false, scratch, &first, &error) == STATUS_OK) {
        console_run(console, &first);
    } else {
        print_failure("asterism", 0, error.message);
        console->failed = true;
    }

    if (interactive) {
        converse(console);
    } else {
        console_run_input(console, false);
    }
    if (journal_close(&mode.journal) && !launch->json) {
        puts("Your work is not saved as a script; recover brings it back next time.");
    }
    return console_end(console);
}
