/* A lesson is an ordinary script, read as steps.
 *
 * Its first line is a comment with the title. Blank lines separate the steps. In a step, comments
 * before the first command introduce it, and later ones say what to notice. */
#pragma once

#include "base/arena.h"

typedef struct LessonStep {
    const char *introduction;
    const char *commands; /* one to a line, without expects, which would forbid experiments */
    const char *notice;
    size_t changes_before; /* in the history when the step was reached: how far back undoes it */
} LessonStep;

typedef struct Lesson {
    Arena *arena;
    const char *title;
    const char *path; /* NULL for a built-in lesson, and so is its folder */
    const char *folder;
    LessonStep *steps;
    size_t count;
    size_t current;
} Lesson;

typedef struct LessonFile {
    const char *name; /* "kmeans", from lessons/1-kmeans.aster */
    const char *title;
    const char *text;
} LessonFile;

/* The built-in lessons, in order. */
const LessonFile *lesson_files(Arena *arena, size_t *count);

/* Without the lines of the command called `skipped`. Leaves a lack of memory marked in the arena.
 */
Lesson lesson_parse(const char *text, const char *skipped, Arena *arena);
