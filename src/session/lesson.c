#include "session/lesson.h"

#include "base/embedded.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

static const char *title_of(const char *text, Arena *arena) {
    const char *title = text + strspn(text, "# ");
    return text[0] == '#' ? arena_slice(arena, title, strcspn(title, "\r\n")) : "A lesson";
}

const LessonFile *lesson_files(Arena *arena, size_t *count) {
    LessonFile *files = NULL;
    *count = 0;
    for (const EmbeddedFile *file = embedded_files; file->path != NULL; file++) {
        if (text_starts_with(file->path, "lessons/")) {
            const char *name = path_name(file->path) + strspn(path_name(file->path), "0123456789-");
            const LessonFile found = {arena_slice(arena, name, strcspn(name, ".")),
                                      title_of(file->data, arena), file->data};
            ARENA_APPEND(arena, files, *count, found);
        }
    }
    return files;
}

/* Comment lines run on as a paragraph, and an empty one starts another. */
static void add_comment(Buffer *words, const char *line) {
    const char *comment = line + strspn(line, "# ");
    const bool runs_on = words->length > 0 && words->bytes[words->length - 1] != '\n';
    buffer_format(words, "%s%s", !runs_on ? "" : *comment != '\0' ? " " : "\n", comment);
}

/* Returns where the next step may begin. */
static const char *parse_step(const char *text, const char *skipped, Lesson *lesson) {
    Arena *arena = lesson->arena;
    BUFFER(introduction);
    BUFFER(commands);
    BUFFER(notice);

    while (*text != '\0') {
        const char *start = text + strspn(text, " \t");
        const char *line = arena_slice(arena, start, strcspn(start, "\r\n"));
        text = strchrnul(text, '\n');
        text += *text != '\0';
        if (line[0] == '\0') {
            break;
        }
        if (line[0] == '#') {
            add_comment(commands->length > 0 ? notice : introduction, line);
        } else if (!text_equal(arena_slice(arena, line, strcspn(line, " \t")), skipped)) {
            buffer_format(commands, "%s%s", commands->length > 0 ? "\n" : "", line);
        }
    }
    if (introduction->length + commands->length > 0) {
        const LessonStep step = {buffer_keep(introduction, arena), buffer_keep(commands, arena),
                                 buffer_keep(notice, arena)};
        ARENA_APPEND(arena, lesson->steps, lesson->count, step);
    }
    return text;
}

Lesson lesson_parse(const char *text, const char *skipped, Arena *arena) {
    Lesson lesson = {.arena = arena, .title = title_of(text, arena)};
    text = text[0] == '#' ? strchrnul(text, '\n') : text;
    while (*text != '\0') {
        text = parse_step(text, skipped, &lesson);
    }
    return lesson;
}
