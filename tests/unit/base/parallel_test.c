#include "base/parallel.h"

#include "support/check.h"

#include <sched.h>
#include <stdio.h>
#include <unistd.h>

enum {
    ITEMS = 103,
    LOOPS = 500,
};

typedef struct Tally {
    size_t visits[ITEMS];
    size_t loop;
    size_t failing_loop;
    TaskMonitor *cancels; /* in the failing loop, instead of failing */
} Tally;

static Status visit(void *context, size_t begin, size_t end, Task *task) {
    Tally *tally = context;
    if (tally->loop == tally->failing_loop && begin == 50) {
        if (tally->cancels == NULL) {
            return FAIL(&task->error, "Item 50 failed.");
        }
        tally->cancels->cancelled = true;
    }

    /* Counts only if the loop before has finished with the item. */
    for (size_t item = begin; item < end; item++) {
        tally->visits[item] += tally->visits[item] == tally->loop;
    }
    return STATUS_OK;
}

static Status run_loops(Tally *tally, Task *task) {
    for (tally->loop = 0; tally->loop < LOOPS; tally->loop++) {
        TRY(parallel_blocks(task, ITEMS, 10, visit, tally));
    }
    return STATUS_OK;
}

TEST(every_loop_visits_every_item_before_the_next_begins) {
    for (size_t threads = 1; threads <= 4; threads++) {
        Task task = task_start(threads, NULL);
        Tally tally = {.failing_loop = LOOPS};
        assert_ok(run_loops(&tally, &task), &task.error);
        for (size_t item = 0; item < ITEMS; item++) {
            assert_int_equal(tally.visits[item], LOOPS);
        }
    }
}

TEST(a_failure_ends_the_run_with_its_message) {
    Task task = task_start(3, NULL);
    Tally tally = {.failing_loop = 7};
    assert_fails(run_loops(&tally, &task), &task.error, "Item 50 failed.");
    assert_int_equal(tally.loop, 7);
}

TEST(cancelling_ends_the_run_and_prevents_another) {
    TaskMonitor monitor = {0};
    Task task = task_start(3, &monitor);
    Tally tally = {.failing_loop = 7, .cancels = &monitor};
    assert_int_equal(run_loops(&tally, &task), STATUS_CANCELLED);
    assert_in_range(tally.loop, 7, 8);
    assert_int_equal(run_loops(&tally, &task), STATUS_CANCELLED);
}

typedef struct Meeting {
    size_t expected;
    atomic_size_t arrived;
    atomic_int workers[4];
    pid_t threads[4];
} Meeting;

/* Ends only if all the items are being worked on at once. */
static Status meet(void *context, size_t index, Task *task) {
    (void)index;
    Meeting *meeting = context;
    meeting->workers[task->worker]++;
    meeting->threads[task->worker] = gettid();
    for (meeting->arrived++; meeting->arrived < meeting->expected;) {
        sched_yield();
    }
    return STATUS_OK;
}

static bool is_asleep(pid_t thread) {
    char path[64];
    char state = 0;
    snprintf(path, sizeof path, "/proc/self/task/%d/stat", thread);
    FILE *file = fopen(path, "re");
    assert_int_equal(fscanf(file, "%*s %*s %c", &state), 1);
    fclose(file);
    return state == 'S';
}

TEST(helpers_sleep_between_loops_and_wake_with_distinct_numbers) {
    static const size_t teams[] = {4, 2, 3, 4};
    for (size_t index = 0; index < 4; index++) {
        Task task = task_start(teams[index], NULL);
        Meeting meeting = {.expected = task.threads};
        assert_ok(parallel_each(&task, task.threads, meet, &meeting), &task.error);

        for (size_t worker = 1; worker < task.threads; worker++) {
            assert_int_equal(meeting.workers[worker], 1);
            for (int tries = 0; !is_asleep(meeting.threads[worker]); tries++) {
                assert_true(tries < 10000);
                usleep(1000);
            }
        }
    }
}

TEST(the_default_number_of_threads_follows_the_affinity_mask) {
    cpu_set_t before;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    assert_in_range(task_default_threads(), 1, CPU_COUNT(&before));

    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(task_default_threads(), 1);
    assert_int_equal(sched_setaffinity(0, sizeof before, &before), 0);
}
