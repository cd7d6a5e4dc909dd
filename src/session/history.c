#include "session/history.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "session/view.h"

#include <stdlib.h>
#include <string.h>

/* Below this, history is not worth reading /proc for. */
static const size_t small_history_bytes = (size_t)32 << 20;

static void step_forget(Step *step) {
    arena_release(step->before != NULL ? step->before->arena : NULL);
    arena_release(step->report != NULL ? step->report->arena : NULL);
    step->before = NULL;
    step->report = NULL;
}

static void step_free(Step *step) {
    step_forget(step);
    arena_release(step->arena);
}

/* What a script and a write-up need is copied, so that it outlives the step's data. */
static Status step_copy(const Step *step, Step *copy, Error *error) {
    Arena *arena = arena_create();
    if (arena == NULL) {
        return FAIL(error, OUT_OF_MEMORY);
    }
    Prose *prose = ARENA_COPY(arena, Prose, step->prose, step->prose_count);
    for (size_t index = 0; prose != NULL && index < step->prose_count; index++) {
        prose[index].marked = arena_text(arena, prose[index].marked);
    }

    *copy = *step;
    copy->arena = arena;
    copy->prose = prose;
    copy->prelude = arena_optional_text(arena, step->prelude);
    copy->postlude = arena_optional_text(arena, step->postlude);
    if (step->plotted != NULL) {
        const View view = view_copy(step->plotted, arena);
        copy->plotted = ARENA_COPY(arena, View, &view, 1);
    }
    copy->result_name = arena_optional_text(arena, step->result_name);
    copy->line = line_copy(&step->line, arena);
    copy->facts = facts_copy(&step->facts, arena);
    if (arena->refused_size != 0) {
        arena_release(arena);
        return FAIL(error, OUT_OF_MEMORY);
    }
    arena_retain(step->before->arena);
    arena_retain(step->report->arena);
    return STATUS_OK;
}

static Status reserve(History *history, size_t extra, Error *error) {
    if (history->steps == NULL || history->count + extra > history->capacity) {
        const size_t capacity = 2 * (history->count + extra);
        Step *steps = reallocarray(history->steps, capacity, sizeof *steps);
        if (steps == NULL) {
            return FAIL(error, OUT_OF_MEMORY);
        }
        history->steps = steps;
        history->capacity = capacity;
    }
    return STATUS_OK;
}

static void drop_undone(History *history) {
    while (history->undone != NULL) {
        Undone *undone = history->undone;
        history->undone = undone->next;
        for (size_t index = 0; index < undone->count; index++) {
            step_free(&undone->steps[index]);
        }
        arena_release(undone->after->arena);
        free(undone);
    }
}

/* What a step brought into being: its command's memory, and the features and rows before it. */
static size_t step_size(const Step *step, const Step *next) {
    const State *before = step->before;
    size_t size = step->report->arena->size + before->arena->size;
    if (before->features != NULL && before->features != next->before->features) {
        size += before->features->arena->size;
    }
    if (before->kept != NULL && before->kept != next->before->kept) {
        size += before->kept->arena->size;
    }
    return size;
}

/* The latest change can always be undone; earlier ones, while they fit. */
static void keep_within_budget(History *history) {
    const Step *latest = history_undoable(history);
    size_t budget = 0;
    size_t total = 0;
    size_t index = latest != NULL ? (size_t)(latest - history->steps) : 0;

    for (; index > 0 && history->steps[index - 1].before != NULL; index--) {
        total += step_size(&history->steps[index - 1], &history->steps[index]);
        if (total > small_history_bytes && budget == 0) {
            budget =
                (size_t)fmin((double)LIMIT_UNDO_BYTES, (double)(memory_available() + total) / 4);
        }
        if (budget > 0 && total > budget) {
            break;
        }
    }
    for (; index > 0 && history->steps[index - 1].before != NULL; index--) {
        step_forget(&history->steps[index - 1]);
    }
}

static bool supersedes(const Step *later, const Step *earlier) {
    return later->live && text_equal(later->verb, earlier->verb) &&
           text_equal(later->result_name, earlier->result_name);
}

Status history_add(History *history, const Step *step, Error *error) {
    TRY(reserve(history, 1, error));
    const size_t settled = history->undone != NULL ? history->undone->left : 0;
    Step *last = history->count > settled ? &history->steps[history->count - 1] : NULL;
    const bool replaces = last != NULL && last->live && last->before && supersedes(step, last);

    Step merged = *step;
    if (replaces) {
        merged.before = last->before;
        merged.prelude = step->prelude != NULL ? step->prelude : last->prelude;
    }
    Step copy;
    TRY(step_copy(&merged, &copy, error));

    if (replaces) {
        step_free(last);
        history->count--;
    }
    history->steps[history->count++] = copy;
    if (step->changes) {
        drop_undone(history);
    }
    keep_within_budget(history);
    return STATUS_OK;
}

bool history_is_superseded(const History *history, size_t index) {
    return index + 1 < history->count &&
           supersedes(&history->steps[index + 1], &history->steps[index]);
}

const Step *history_undoable(const History *history) {
    for (size_t index = history->count; index-- > 0;) {
        if (history->steps[index].changes) {
            return &history->steps[index];
        }
    }
    return NULL;
}

const Step *history_redoable(const History *history) {
    return history->undone != NULL ? &history->undone->steps[0] : NULL;
}

Status history_undo(History *history, const State **state, Error *error) {
    const Step *first = history_undoable(history);
    const State *before = first->before;
    const size_t count = history->count - (size_t)(first - history->steps);
    Undone *undone = malloc(sizeof *undone + count * sizeof *first);
    if (undone == NULL) {
        return FAIL(error, OUT_OF_MEMORY);
    }
    *undone = (Undone){
        .next = history->undone, .after = *state, .left = history->count - count, .count = count};
    memcpy(undone->steps, first, count * sizeof *first);

    history->undone = undone;
    history->count -= count;
    *state = before;
    arena_retain(before->arena);
    return STATUS_OK;
}

Status history_redo(History *history, const State **state, Error *error) {
    Undone *undone = history->undone;
    TRY(reserve(history, undone->count, error));
    while (history->count > undone->left) {
        step_free(&history->steps[--history->count]);
    }
    memcpy(&history->steps[history->count], undone->steps, undone->count * sizeof *undone->steps);
    history->count += undone->count;
    history->undone = undone->next;

    arena_release((*state)->arena);
    *state = undone->after;
    free(undone);
    return STATUS_OK;
}

void history_free(History *history) {
    drop_undone(history);
    for (size_t index = 0; index < history->count; index++) {
        step_free(&history->steps[index]);
    }
    free(history->steps);
    *history = (History){0};
}
