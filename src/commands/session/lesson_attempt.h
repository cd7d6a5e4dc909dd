/* Judging a student's own work on a lesson's task. */
#pragma once

#include "shell/call.h"

/* Puts each of the step's checks to the latest command of its kind since the step was reached.
 * `fault` says what is amiss, and is NULL if nothing is. */
MUST_CHECK Status lesson_judge_attempt(Call *call, const LessonStep *step, const char **fault);

/* The commands in the history that undo would take back. */
size_t lesson_count_changes(const History *history);
