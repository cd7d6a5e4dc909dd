/* libFuzzer's entry to what reads a script as a whole: any text is a journal and a lesson. */
#include "base/text.h"
#include "session/journal.h"
#include "session/lesson.h"
#include "session/script.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Its name and description reach the start page, where neither may break a line or steer. */
static void check_journal(const char *text, Arena *arena) {
    Leftover leftover = {.time = (time_t)strtoll(text, NULL, 10)};
    journal_parse(text, arena, &leftover);

    BUFFER(shown);
    text_add_fitted(shown, leftover.name, 40, false);
    if (leftover.commands > strlen(text) || text_width(buffer_text(shown)) > 40 ||
        strpbrk(buffer_text(shown), "\033\n\r\a") != NULL ||
        strstr(journal_describe(&leftover, arena), " command") == NULL) {
        abort();
    }
}

static void check_lesson(const char *text, Arena *arena) {
    const Lesson lesson = lesson_parse(text, "expect", arena);
    for (const LessonStep *step = lesson.steps; step != NULL && step < lesson.steps + lesson.count;
         step++) {
        if (step->commands[0] == '#' || (!*step->commands && !*step->introduction)) {
            abort();
        }
        /* Wrapping must always move on. */
        for (const char *rest = step->introduction; *rest != '\0';) {
            const char *line = rest;
            if (text_wrap(line, 1 + strlen(text) % 30, &rest) > strlen(line) || rest <= line) {
                abort();
            }
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCRATCH(scratch);
    const char *text = arena_slice(scratch, (const char *)data, size);
    Error error;
    if (script_check_format(text, &error) != STATUS_OK && strstr(error.message, "newer") == NULL) {
        abort();
    }
    check_journal(text, scratch);
    check_lesson(text, scratch);
    return 0;
}
