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

static bool is_choice(const char *comment) {
    return comment[0] >= 'a' && comment[0] <= 'e' && text_starts_with(comment + 1, ") ");
}

/* Comment lines run on as a paragraph. An empty one starts another, and so does a choice. */
static void add_comment(Buffer *words, const char *comment) {
    const bool is_open = words->length > 0 && words->bytes[words->length - 1] != '\n';
    const bool breaks = *comment == '\0' || is_choice(comment);
    buffer_format(words, "%s%s", !is_open ? "" : breaks ? "\n" : " ", comment);
}

static void find_kind(LessonStep *step) {
    static const char lead[] = "Answer: ";
    const char *answer = text_starts_with(step->notice, lead) ? step->notice + strlen(lead) : "";
    if (answer[0] >= 'a' && answer[0] <= step->last_choice && answer[1] == '.') {
        step->kind = LESSON_ASKS;
        step->answer = answer[0];
        step->notice = answer + 2 + strspn(answer + 2, " \n");
    } else if (step->check_count > 0 && strstr(step->introduction, "Now you try") != NULL) {
        step->kind = LESSON_SETS;
    }
}

/* Returns where the next step may begin. */
static const char *parse_step(const char *text, const char *check, Lesson *lesson) {
    Arena *arena = lesson->arena;
    LessonStep step = {0};
    const char *last_verb = "";
    BUFFER(introduction);
    BUFFER(commands);
    BUFFER(notice);

    while (*text != '\0') {
        const char *start = text + strspn(text, " \t");
        const char *line = arena_slice(arena, start, strcspn(start, "\r\n"));
        const char *comment = line + strspn(line, "# ");
        const char *verb = arena_slice(arena, line, strcspn(line, " \t"));
        text = strchrnul(text, '\n');
        text += *text != '\0';
        if (line[0] == '\0') {
            break;
        }
        if (line[0] == '#' && commands->length == 0) {
            add_comment(introduction, comment);
            step.last_choice = (char)(is_choice(comment) ? comment[0] : step.last_choice);
        } else if (line[0] == '#') {
            add_comment(notice, comment);
        } else if (text_equal(verb, check)) {
            ARENA_APPEND(arena, step.checks, step.check_count, ((LessonCheck){last_verb, line}));
        } else {
            buffer_format(commands, "%s%s", commands->length > 0 ? "\n" : "", line);
            last_verb = verb;
        }
    }
    if (introduction->length + commands->length > 0) {
        step.introduction = buffer_keep(introduction, arena);
        step.commands = buffer_keep(commands, arena);
        step.notice = buffer_keep(notice, arena);
        find_kind(&step);
        ARENA_APPEND(arena, lesson->steps, lesson->count, step);
    }
    return text;
}

Lesson lesson_parse(const char *text, const char *check, Arena *arena) {
    Lesson lesson = {.arena = arena, .title = title_of(text, arena)};
    text = text[0] == '#' ? strchrnul(text, '\n') : text;
    while (*text != '\0') {
        text = parse_step(text, check, &lesson);
    }
    return lesson;
}
