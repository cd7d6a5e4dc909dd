#include "base/limits.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/ranks.h"
#include "base/text.h"
#include "base/version.h"
#include "commands/list.h"
#include "ui/invocation.h"
#include "ui/ui.h"

#include <getopt.h>
#include <langinfo.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Invocation {
    Launch launch;
    ExitStatus (*interface)(const Launch *launch);
    size_t interfaces_named;
} Invocation;

static _Noreturn void finish(ExitStatus status) {
    exit(ranks_end((int)status));
}

static _Noreturn void wrong_call(const char *problem, const char *word) {
    fprintf(stderr, "asterism: %s%s. See asterism --help.\n", problem, word);
    finish(EXIT_WRONG_CALL);
}

static size_t read_threads(const char *text) {
    double number;
    if (!number_parse(text, strlen(text), &number) || number < 1 || number > LIMIT_THREADS ||
        number != floor(number)) {
        wrong_call("--threads takes a whole number from 1 to ", number_exact(LIMIT_THREADS).text);
    }
    return (size_t)number;
}

static void take_flag(Invocation *invocation, int flag) {
    Launch *launch = &invocation->launch;
    switch (flag) {
    case FLAG_COMMANDS:
        launch->commands = optarg;
        /* fall through */
    case FLAG_BATCH:
    case FLAG_REPL:
        invocation->interface = flag == FLAG_REPL ? line_mode_run : batch_run;
        invocation->interfaces_named++;
        break;
    case FLAG_JSON:
        launch->json = true;
        break;
    case FLAG_QUIET:
        launch->quiet = true;
        break;
    case FLAG_ASCII:
        launch->settings.ascii = launch->ascii_named = true;
        break;
    case FLAG_NO_COLOR:
        launch->settings.color = false;
        launch->color_named = true;
        break;
    case FLAG_THREADS:
        launch->settings.threads = read_threads(optarg);
        break;
    case FLAG_HELP:
        invocation_print_help();
        finish(EXIT_OK);
    case FLAG_VERSION:
        puts("asterism " ASTERISM_VERSION);
        finish(EXIT_OK);
    default:
        wrong_call("that is not a way to call it", "");
    }
}

static void take_operands(Invocation *invocation, char **operands) {
    Launch *launch = &invocation->launch;
    if (invocation->interfaces_named > 1) {
        wrong_call("choose one of --batch, --repl and -c", "");
    }
    if (launch->commands == NULL && *operands != NULL) {
        launch->file = *operands++;
    }
    if (invocation->interface == batch_run && launch->commands == NULL && launch->file == NULL) {
        wrong_call("--batch needs a script, or - for standard input", "");
    }
    launch->variables = (const char *const *)operands;
    for (; *operands != NULL; operands++) {
        if (strchr(*operands, '=') == NULL || **operands == '=') {
            wrong_call("expected NAME=VALUE, not ", *operands);
        }
    }
}

/* What the environment says of the terminal. */
static Settings usual_settings(void) {
    /* Only the character set is taken from the locale: numbers are the same everywhere. */
    setlocale(LC_CTYPE, "");
    const char *terminal = getenv("TERM") ?: "";
    const char *background = strrchr(getenv("COLORFGBG") ?: "", ';') ?: "";
    const bool is_old = text_starts_with(terminal, "vt") || text_equal(terminal, "dumb");
    const bool is_seen = isatty(STDOUT_FILENO) && !ranks_relay_output();

    return (Settings){
        .ascii = !text_equal(nl_langinfo(CODESET), "UTF-8") || (is_old && is_seen),
        .color = is_seen && *(getenv("NO_COLOR") ?: "") == '\0' && !is_old && *terminal != '\0',
        .light_background = text_equal(background, ";15") || text_equal(background, ";7"),
    };
}

static void take_flags(Invocation *invocation, int count, char **words) {
    struct option options[FLAGS] = {0};
    for (FlagName name = FLAG_BATCH; name < FLAGS; name++) {
        const Flag *flag = &invocation_flags[name];
        options[name - FLAG_BATCH] = (struct option){
            .name = flag->word + strlen("--"),
            .has_arg = flag->value != NULL ? required_argument : no_argument,
            .val = (int)name,
        };
    }
    for (int flag; (flag = getopt_long(count, words, "c:h", options, NULL)) != -1;) {
        take_flag(invocation, flag == 'c' ? FLAG_COMMANDS : flag == 'h' ? FLAG_HELP : flag);
    }
}

static void prepare_ranks(Invocation *invocation) {
    Settings *settings = &invocation->launch.settings;
    if (settings->threads == 0) {
        settings->threads = size_max(1, task_default_threads() / ranks_per_core());
    }

    const char *file = invocation->launch.file;
    if (invocation->interface != batch_run) {
        wrong_call("on several ranks it runs only --batch SCRIPT or -c 'COMMANDS'", "");
    }
    Error error;
    if (file != NULL && text_equal(file, "-") && ranks_share_input(&error) != STATUS_OK) {
        fprintf(stderr, "asterism: %s\n", error.message);
        finish(EXIT_COMMAND_FAILED);
    }
}

int main(int count, char **words) {
    /* A closed pipe ends the program quietly, even under a parent that ignores the signal. */
    signal(SIGPIPE, SIG_DFL);

    /* Each thread would reserve 64 MB of addresses for a heap of its own. */
    if (memory_address_limit() < SIZE_MAX) {
        mallopt(M_ARENA_MAX, 1);
    } else {
        /* Or each replicate would give its scratch memory back, only to fault it in again. */
        mallopt(M_MMAP_THRESHOLD, 4 << 20);
        mallopt(M_TRIM_THRESHOLD, 8 << 20);
    }
    ranks_start();

    Invocation invocation = {
        .launch = {.language = commands_language(), .settings = usual_settings()},
        .interface = screen_run,
    };
    take_flags(&invocation, count, words);
    take_operands(&invocation, words + optind);
    if (ranks_count() > 1) {
        prepare_ranks(&invocation);
    }
    finish(invocation.interface(&invocation.launch));
}
