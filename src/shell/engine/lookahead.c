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
    if (!text_is_among(path, paths->items, paths->count)) {
        ARENA_APPEND(arena, paths->items, paths->count, path);
    }
}

/* The file that the statement reads, if it takes one of this type; or NULL. */
static const char *find_input(const Lookahead *ahead, const char *statement, const char *folder,
                              OptionType type, Arena *arena) {
    const Command *command =
        command_find(ahead->language, arena_slice(arena, statement, strcspn(statement, " \t")));
    if (command == NULL || !command_takes(command, type)) {
        return NULL;
    }
    const char *filled;
    const Option *option;
    const char *typed;
    Argument file;
    Error unparsed;
    if (variables_fill(statement, ahead->variables, arena, &filled, &unparsed) != STATUS_OK ||
        !arguments_file_word(command, filled, arena, &option, &typed) ||
        argument_parse(option, typed, variables_folder(command, statement, folder, arena), arena,
                       &file, &unparsed) != STATUS_OK) {
        return NULL;
    }
    return file.is_path ? file.text : text_equal(file.text, "-") ? ARGUMENT_INPUT_PATH : NULL;
}

static void look_at_statement(Lookahead *ahead, const char *start, size_t length,
                              const char *folder) {
    SCRATCH(scratch);
    const char *statement = arena_slice(scratch, start, length);
    const char *data = find_input(ahead, statement, folder, OPTION_DATA_FILE, scratch);
    const char *path = data ?: find_input(ahead, statement, folder, OPTION_SCRIPT_FILE, scratch);
    if (path != NULL) {
        add_path(data != NULL ? &ahead->data : &ahead->scripts, arena_text(ahead->arena, path),
                 ahead->arena);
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

const char *lookahead_data_file(const char *statement, const char *folder, const Language *language,
                                const char *const *variables, Arena *arena) {
    const Lookahead ahead = {.language = language, .variables = variables, .arena = arena};
    return find_input(&ahead, statement, folder, OPTION_DATA_FILE, arena);
}

TextList lookahead_running_scripts(const Queue *queue, const Lesson *lesson, Arena *arena) {
    Paths scripts = {0};
    for (const Feed *feed = queue->first; feed != NULL; feed = feed->next) {
        if (feed->submission.origin != NULL && feed->submission.folder != NULL) {
            add_path(&scripts, path_resolve(arena, NULL, feed->submission.origin), arena);
        }
    }
    if (lesson != NULL && lesson->path != NULL) {
        add_path(&scripts, lesson->path, arena);
    }
    return (TextList){scripts.count, scripts.items};
}
