#include "editor.h"

#include "base/path.h"
#include "base/text.h"
#include "shell/completion.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <readline/history.h>
#include <readline/readline.h>

enum {
    HISTORY_LINES = 2000,
};

/* readline's hooks carry no context. */
static struct {
    const Engine *engine;
    Completion completion;
    size_t next_word;
    int files_seen;
} editor;

static char *next_candidate(const char *word) {
    if (editor.next_word < editor.completion.count) {
        return strdup(editor.completion.words[editor.next_word++]);
    }
    return editor.completion.files ? rl_filename_completion_function(word, editor.files_seen++)
                                   : NULL;
}

static bool is_harmless(const char *text) {
    BUFFER(safe);
    text_add_fitted(safe, text, SIZE_MAX, false);
    return text_equal(buffer_text(safe), text);
}

/* readline prints controls beyond ASCII as they stand, so names that hold any are not offered. */
static char *next_match(const char *word, int matches_so_far) {
    if (matches_so_far == 0) {
        editor.next_word = 0;
        editor.files_seen = 0;
    }
    char *match = next_candidate(word);
    while (match != NULL && !is_harmless(match)) {
        free(match);
        match = next_candidate(word);
    }
    return match;
}

static char **complete(const char *word, int start, int end) {
    SCRATCH(scratch);
    editor.completion = completion_find(
        engine_language(editor.engine), engine_session(editor.engine)->state,
        arena_slice(scratch, rl_line_buffer, (size_t)(start < end ? start : end)), word, scratch);

    char **matches = rl_completion_matches(word, next_match);
    editor.completion = (Completion){0};
    rl_attempted_completion_over = 1;
    rl_completion_suppress_append = matches != NULL && text_ends_with(matches[0], "=");
    return matches;
}

static const char *history_path(Arena *arena) {
    const char *folder = path_state_folder(arena);
    return folder != NULL ? arena_format(arena, "%s/history", folder) : NULL;
}

void editor_start(const Engine *engine) {
    static char word_breaks[] = " \t=,;()<>+*^!\"`";
    editor.engine = engine;
    rl_readline_name = "asterism";
    rl_catch_signals = 0;
    rl_catch_sigwinch = 0;
    rl_change_environment = 0;
    rl_attempted_completion_function = complete;
    rl_completer_word_break_characters = word_breaks;
    rl_completer_quote_characters = "\"`";
    rl_filename_quote_characters = " ;#=";

    SCRATCH(scratch);
    const char *path = history_path(scratch);
    stifle_history(HISTORY_LINES);
    if (path != NULL) {
        history_truncate_file(path, HISTORY_LINES);
        read_history(path);
    }
}

void editor_remember(const char *line) {
    const HIST_ENTRY *last = history_get(history_base + history_length - 1);
    if (line[strspn(line, " \t")] == '\0' || (last != NULL && text_equal(last->line, line))) {
        return;
    }
    add_history(line);

    /* Appended line by line, so that sessions side by side keep each other's. */
    SCRATCH(scratch);
    const char *path = history_path(scratch);
    const int descriptor = path != NULL ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (descriptor >= 0) {
        close(descriptor);
        append_history(1, path);
    }
}

void editor_abandon_line(void) {
    rl_callback_sigcleanup();
    rl_free_line_state();
    rl_callback_handler_remove();
}
