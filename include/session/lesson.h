/* A lesson is an ordinary script, read as steps.
 *
 * Its first line is a comment with the title. Blank lines separate the steps. In a step, comments
 * before the first command introduce it, and later ones say what to notice. */
#pragma once

#include "base/arena.h"

typedef enum LessonStepKind {
    LESSON_SHOWS,
    LESSON_ASKS, /* for a prediction: it has choices "a) ...", and its notice begins "Answer: a." */
    LESSON_SETS, /* a task: it says "Now you try", its commands solve it, and its checks judge it */
} LessonStepKind;

typedef struct LessonCheck {
    const char *verb; /* of the command that it checks */
    const char *statement;
} LessonCheck;

typedef struct LessonStep {
    LessonStepKind kind;
    const char *introduction;
    const char *commands; /* one to a line, without the checks, which would forbid experiments */
    const char *notice;
    LessonCheck *checks;
    size_t check_count;
    char last_choice;
    char answer;
    size_t changes_before; /* in the history when the step was reached: how far back undoes it */
} LessonStep;

typedef enum LessonPhase {
    LESSON_WAITING, /* for the student's prediction or attempt */
    LESSON_SHOWN,   /* the step's commands have run */
    LESSON_SOLVED,  /* by the student's own */
} LessonPhase;

typedef struct Lesson {
    Arena *arena;
    const char *title;
    const char *path; /* NULL for a built-in lesson, and so is its folder */
    const char *folder;
    size_t sequel; /* the number of the built-in lesson that follows, or 0 */
    const char *sequel_title;
    LessonStep *steps;
    size_t count;

    size_t current;
    LessonPhase phase;
    const char *response;      /* to the student's last answer or attempt; may be NULL */
    const struct Report *said; /* last, by which one can tell if anything has run since */
} Lesson;

typedef struct LessonFile {
    const char *name; /* "kmeans", from lessons/1-kmeans.aster */
    const char *title;
    const char *text;
} LessonFile;

/* The built-in lessons, in order. */
const LessonFile *lesson_files(Arena *arena, size_t *count);

/* `check` is the name of the command that checks another. Leaves a lack of memory marked in the
 * arena. */
Lesson lesson_parse(const char *text, const char *check, Arena *arena);

static inline const LessonStep *lesson_step(const Lesson *lesson) {
    return &lesson->steps[lesson->current];
}

static inline bool lesson_awaits(const Lesson *lesson, LessonStepKind kind) {
    return lesson != NULL && lesson->phase == LESSON_WAITING && lesson_step(lesson)->kind == kind;
}

static inline bool lesson_is_finished(const Lesson *lesson) {
    return lesson->phase != LESSON_WAITING && lesson->current + 1 == lesson->count;
}
