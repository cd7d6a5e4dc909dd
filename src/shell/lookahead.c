#include "lookahead.h"

#include "base/path.h"
#include "base/text.h"
#include "session/script.h"
#include "variables.h"

#include <string.h>
#include <sys/stat.h>

typedef struct Paths {
    const char **items;
    size_t count;
} Paths;

typedef struct Lookahead {
    const Language *language;
    const char *const *variables;
    Arena *arena;
    Paths data;
    Paths scripts;
} Lookahead;

static void add_path(Paths *paths, const char *path, Arena *arena) {
    for (size_t index = 0; index < paths->count; index++) {
        if (text_equal(paths->items[index], path)) {
            return;
        }
    }
    ARENA_APPEND(arena, paths->items, paths->count, path);
}

/* One that does not parse will stop its script before it reads anything. */
static void look_at_statement(Lookahead *ahead, const char *start, size_t length,
                              const char *folder) {
    SCRATCH(scratch);
    const char *statement = arena_slice(scratch, start, length);
    const Command *command =
        command_find(ahead->language, arena_slice(scratch, statement, strcspn(statement, " \t")));
    const bool reads = command != NULL && (command_takes(command, OPTION_DATA_FILE) ||
                                           command_takes(command, OPTION_SCRIPT_FILE));
    Arguments arguments;
    Error unparsed;
    if (reads &&
        variables_fill(statement, ahead->variables, scratch, &statement, &unparsed) == STATUS_OK &&
        arguments_parse(ahead->language, statement, folder, scratch, &arguments, &unparsed) ==
            STATUS_OK) {
        const char *data = arguments_data_source(&arguments);
        const char *path = data ?: arguments_path(&arguments, OPTION_SCRIPT_FILE);
        if (path != NULL) {
            add_path(data != NULL ? &ahead->data : &ahead->scripts, arena_text(ahead->arena, path),
                     ahead->arena);
        }
    }
    if (scratch->refused_size != 0) {
        arena_adopt(ahead->arena, scratch);
    }
}

static void look_at_text(Lookahead *ahead, const char *text, const char *folder) {
    const char *start;
    size_t line = 0;
    size_t length;
    while (words_next_statement(&text, &line, &start, &length)) {
        look_at_statement(ahead, start, length, folder);
    }
}

TextList lookahead_data_files(const Queue *queue, const Lesson *lesson, const Language *language,
                              const char *const *variables, Arena *arena) {
    Lookahead ahead = {.language = language, .variables = variables, .arena = arena};
    for (const Feed *feed = queue->first; feed != NULL; feed = feed->next) {
        look_at_text(&ahead, feed->submission.text, feed->submission.folder);
    }
    for (size_t step = 0; lesson != NULL && step < lesson->count; step++) {
        look_at_text(&ahead, lesson->steps[step].commands, lesson->folder);
    }

    /* The list grows as it is walked. A pipe can be read only once, so it is left alone. */
    for (size_t index = 0; index < ahead.scripts.count; index++) {
        const char *path = ahead.scripts.items[index];
        const char *text;
        struct stat status;
        Error unreadable;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            script_read(path, arena, &text, &unreadable) == STATUS_OK) {
            look_at_text(&ahead, text, path_folder(arena, path));
        }
    }
    return (TextList){ahead.data.count, ahead.data.items};
}
