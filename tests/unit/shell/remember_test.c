#include "session/result.h"

#include "support/check.h"

static Status copy_name(const Result *result, Arena *arena, void *value, Task *task) {
    *(const char **)value = arena_text(arena, result->name);
    return task_check(task);
}

static Status ask_too_much(const Result *result, Arena *arena, void *value, Task *task) {
    (void)result;
    *(void **)value = arena_allocate(arena, SIZE_MAX, 2);
    return arena_check(arena, &task->error);
}

TEST(what_a_plot_worked_out_is_kept_with_its_result) {
    SCRATCH(arena);
    Task task = task_start(1, NULL);
    Result result = {.arena = arena, .name = "first", .memory = &(ResultMemory){.arena = arena}};
    const char *name;
    assert_ok(result_remember(&result, copy_name, &name, sizeof name, &task), &task.error);

    result.name = "second";
    name = NULL;
    assert_ok(result_remember(&result, copy_name, &name, sizeof name, &task), &task.error);
    assert_string_equal(name, "first");
}

TEST(a_cancelled_or_failed_attempt_leaves_nothing_behind) {
    SCRATCH(arena);
    TaskMonitor monitor = {.cancelled = true};
    Task task = task_start(1, &monitor);
    Result result = {.arena = arena, .name = "first", .memory = &(ResultMemory){.arena = arena}};
    const char *name;
    assert_int_equal(result_remember(&result, copy_name, &name, sizeof name, &task),
                     STATUS_CANCELLED);
    assert_fails(result_remember(&result, ask_too_much, &name, sizeof name, &task), &task.error,
                 "Out of memory");
    assert_ok(arena_check(arena, &task.error), &task.error);

    monitor.cancelled = false;
    result.name = "second";
    assert_ok(result_remember(&result, copy_name, &name, sizeof name, &task), &task.error);
    assert_string_equal(name, "second");
}
