#include "console.h"

#include "../launch.h"
#include "../progress.h"
#include "../signals.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "json.h"
#include "print.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const size_t bar_width = 72;

bool console_start(Console *console, const Launch *launch, Confirm *confirm) {
    const EngineOptions options = {
        .settings = launch->settings,
        .variables = launch->variables,
        .asks_before_replacing = confirm != NULL,
        .lends_output = !launch->json,
    };
    Error error;
    *console =
        (Console){.json = launch->json, .quiet = launch->quiet, .confirm = confirm, .watched = -1};
    if (engine_create(launch->language, &options, &console->engine, &error) != STATUS_OK) {
        print_failure("asterism", 0, error.message);
        return false;
    }
    signals_catch(false);
    return true;
}

static void show_outcome(Console *console, const Outcome *outcome) {
    const Settings *settings = &engine_session(console->engine)->settings;
    if (outcome->silent) {
        return;
    }
    if (console->json) {
        json_print_outcome(stdout, outcome, settings);
    } else if (outcome->status == STATUS_OK && console->quiet) {
        print_warnings(outcome);
    } else if (outcome->status == STATUS_OK) {
        print_outcome(outcome, settings, &console->inquiry.abilities,
                      outcome->origin != NULL && !outcome->narrates);
    }
    if (outcome->status != STATUS_OK) {
        print_failure(outcome->origin, outcome->line_number, outcome->message);
        console->failed = true;
    }
    console->finished |= outcome->quits;

    const bool is_cut_short = memory_take_refusal() != 0 && outcome->status == STATUS_OK;
    if (fflush(stdout) != 0 || ferror(stdout) || is_cut_short) {
        print_failure("asterism", 0,
                      is_cut_short ? OUT_OF_MEMORY
                                   : "Cannot write to standard output. Is the disk full?");
        console->failed = console->finished = true;
        engine_cancel(console->engine);
    }
}

static void erase_bar(void) {
    fprintf(stderr, "\r%*s\r", (int)bar_width, "");
}

/* A line of its own, which stays, and reaches a log too. */
static void forewarn(Console *console, const Progress *progress) {
    BUFFER(text);
    progress_add_forewarning(text, progress);
    if (isatty(STDERR_FILENO)) {
        erase_bar();
    }
    print_failure(NULL, 0, buffer_text(text));
    console->has_forewarned = true;
}

/* True if it drew the bar. */
static bool show_progress(Console *console) {
    Progress progress;
    if (console->quiet || !engine_progress(console->engine, &progress)) {
        return false;
    }
    if (progress.quicker != NULL && !console->has_forewarned) {
        forewarn(console, &progress);
    }
    if (!isatty(STDERR_FILENO)) {
        return false;
    }
    progress.quicker = NULL;
    BUFFER(bar);
    progress_add_text(bar, &progress, bar_width, engine_session(console->engine)->settings.ascii);
    buffer_repeat(bar, " ", bar_width - text_width(buffer_text(bar)));
    fprintf(stderr, "\r%s", buffer_text(bar));
    return true;
}

/* Returns when the job may have ended. */
static void wait_for_job(Console *console) {
    struct pollfd events[] = {
        {.fd = engine_descriptor(console->engine), .events = POLLIN},
        {.fd = signals_descriptor(), .events = POLLIN},
        {.fd = console->finished ? -1 : console->watched},
    };
    bool bar_shown = false;
    while (poll(events, 3, PROGRESS_MILLISECONDS) == 0) {
        bar_shown |= show_progress(console);
    }
    if (bar_shown) {
        erase_bar();
    }

    const Signals signals = signals_take();
    if (signals.suspend) {
        signals_suspend();
    }
    const bool ends = signals.terminate || events[2].revents != 0;
    if (ends || signals.interrupt) {
        engine_cancel(console->engine);
        console->finished |= ends || console->watched < 0;
    }
}

static void submit(Console *console, const Submission *submission) {
    Error error;
    if (engine_submit(console->engine, submission, &error) != STATUS_OK) {
        print_failure(submission->origin, submission->lines_before + 1, error.message);
        console->failed = true;
    }
}

static bool may_replace(Console *console, const char *path) {
    BUFFER(question);
    text_add_fitted(question, path_name(path), SIZE_MAX, false);
    buffer_add(question, " exists. Replace it? (y/n) ");
    return !console->finished && console->confirm(console, buffer_text(question));
}

void console_run(Console *console, const Submission *submission) {
    submit(console, submission);
    while (engine_is_busy(console->engine)) {
        const Outcome *outcome = engine_next(console->engine);
        console->has_forewarned &= outcome == NULL;
        if (outcome != NULL && outcome->would_replace != NULL &&
            may_replace(console, outcome->would_replace)) {
            submit(console, &(Submission){.text = outcome->unfinished, .confirmed = true});
        } else if (outcome != NULL) {
            show_outcome(console, outcome);
            if (console->after_each != NULL) {
                console->after_each(console, outcome);
            }
        } else if (engine_is_busy(console->engine)) {
            wait_for_job(console);
        }
    }
}

static bool has_input(void) {
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) > 0;
}

/* Waits for input, and takes all that has come. False at its end, or on a signal. */
static bool read_more(Console *console, Buffer *pending) {
    struct pollfd events[] = {
        {.fd = STDIN_FILENO, .events = POLLIN},
        {.fd = signals_descriptor(), .events = POLLIN},
    };
    if (poll(events, 2, -1) < 0 || events[1].revents != 0) {
        const Signals signals = signals_take();
        console->finished |= signals.interrupt || signals.terminate;
        return !console->finished;
    }

    ssize_t count;
    do {
        char bytes[BUFSIZ];
        count = read(STDIN_FILENO, bytes, sizeof bytes);
        buffer_append(pending, bytes, count > 0 ? (size_t)count : 0);
    } while (count > 0 && pending->length <= LIMIT_SCRIPT_BYTES && !pending->failed && has_input());

    const char *text = buffer_text(pending);
    if (pending->failed || strlen(text) < pending->length ||
        strcspn(text, "\n") > LIMIT_SCRIPT_BYTES) {
        print_failure("-", 0,
                      pending->failed
                          ? OUT_OF_MEMORY
                          : "This is not a script: it holds zero bytes, or a line over 16 MB.");
        console->failed = console->finished = true;
    }
    return count > 0;
}

/* A script's lines go in together, so that each is known to the checks on those before it. */
static size_t piece_length(const char *text, bool is_script, bool more) {
    const char *newline = is_script ? strrchr(text, '\n') : strchr(text, '\n');
    if (!more && (is_script || newline == NULL)) {
        return strlen(text);
    }
    return newline != NULL ? (size_t)(newline - text) + 1 : 0;
}

void console_run_input(Console *console, bool is_script) {
    BUFFER(pending);
    size_t lines = 0;

    for (bool more = true; more && !console->finished;) {
        more = read_more(console, pending);
        const char *rest = buffer_text(pending);
        for (size_t length;
             !console->finished && (length = piece_length(rest, is_script, more)) > 0;) {
            SCRATCH(scratch);
            console_run(console, &(Submission){.text = arena_slice(scratch, rest, length),
                                               .origin = "-",
                                               .lines_before = lines});
            console->finished |= console->failed && is_script;
            for (; length > 0; length--) {
                lines += *rest++ == '\n';
            }
        }
        const size_t left = strlen(rest);
        if (pending->length > 0) {
            memmove(pending->bytes, rest, left);
            buffer_truncate(pending, left);
        }
    }
}

ExitStatus console_end(Console *console) {
    const ExitStatus status = console->failed ? EXIT_COMMAND_FAILED : EXIT_OK;
    launch_end(console->engine, status);
    return status;
}
