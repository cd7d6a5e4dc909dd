#include "lesson_attempt.h"

#include "base/text.h"
#include "expect.h"

size_t lesson_count_changes(const History *history) {
    size_t changes = 0;
    for (size_t index = 0; index < history->count; index++) {
        changes += history->steps[index].changes;
    }
    return changes;
}

static const Report *find_attempt(const History *history, const char *verb, size_t changes_before) {
    size_t changes = lesson_count_changes(history);
    for (size_t index = history->count; index-- > 0;) {
        const Step *step = &history->steps[index];
        changes -= step->changes;
        if (changes >= changes_before && text_equal_ignoring_case(step->verb, verb)) {
            return step->report;
        }
    }
    return NULL;
}

Status lesson_judge_attempt(Call *call, const LessonStep *step, const char **fault) {
    *fault = NULL;
    for (size_t index = 0; index < step->check_count && *fault == NULL; index++) {
        const LessonCheck *check = &step->checks[index];
        const Report *attempt =
            find_attempt(&call->session->history, check->verb, step->changes_before);
        Call inner;
        TRY(call_nest(call, check->statement, &inner));

        /* The difference would give the answer away. */
        Error difference;
        inner.error = &difference;
        if (attempt == NULL) {
            *fault = arena_format(call->arena, "This task needs a run of %s.", check->verb);
        } else if (expect_check(&inner, attempt) != STATUS_OK) {
            *fault = arena_format(call->arena, "Your %s does not give the %s that it should.",
                                  check->verb, call_text(&inner, "key"));
        }
    }
    return arena_check(call->arena, call->error);
}
