#include "support/lab.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/sort.h"
#include "base/text.h"

#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

TEST(an_impossible_allocation_is_an_error) {
    SCRATCH(arena);
    Error error;
    assert_null(arena_allocate(arena, SIZE_MAX / 2, 4));
    assert_null(ARENA_ARRAY(arena, double, (size_t)1 << 45));
    assert_fails(arena_check(arena, &error), &error, "Out of memory");
    assert_true(memory_take_refusal() > 0);
    assert_int_equal(memory_take_refusal(), 0);
}

TEST(a_held_arena_lives_as_long_as_its_holder) {
    SCRATCH(holder);
    Arena *shared = arena_create();
    const char *text = arena_text(shared, "still here");
    arena_hold(holder, shared);
    arena_release(shared);
    assert_string_equal(text, "still here");
}

TEST(sorting_is_stable_and_puts_missing_values_last) {
    enum {
        COUNT = 5000
    };
    static double values[COUNT];
    static uint32_t order[COUNT];
    const double special[] = {NAN, -0.0, 0.0, 1e300, -1e-300, 3};
    Random random = random_stream(3, 0);
    Error error;
    for (size_t index = 0; index < COUNT; index++) {
        values[index] = index % 3 ? random_normal(&random) : special[random_below(&random, 6)];
    }
    assert_ok(sort_order(values, COUNT, order, &error), &error);
    for (size_t index = 1; index < COUNT; index++) {
        double low = values[order[index - 1]];
        double high = values[order[index]];
        bool tied = low == high || (isnan(low) && isnan(high));
        assert_true(tied ? order[index - 1] < order[index] : low < high || isnan(high));
    }
}

TEST(normal_draws_have_the_moments_and_tails_of_the_normal) {
    enum {
        COUNT = 400000
    };
    Random random = random_stream(5, 0);
    double sums[3] = {0};
    for (int index = 0; index < COUNT; index++) {
        double value = random_normal(&random);
        sums[0] += value;
        sums[1] += value * value;
        sums[2] += fabs(value) > 1.959964;
    }
    /* Four standard errors each. */
    assert_near(sums[0] / COUNT, 0, 4 / sqrt(COUNT));
    assert_near(sums[1] / COUNT, 1, 4 * sqrt(2.0 / COUNT));
    assert_near(sums[2] / COUNT, 0.05, 4 * sqrt(0.05 * 0.95 / COUNT));
}

static Status fail_from_seven(void *context, size_t index, Task *task) {
    ((char *)context)[index] = 1;
    return index >= 7 ? FAIL(&task->error, "item %zu.", index) : STATUS_OK;
}

TEST(a_parallel_loop_reports_its_lowest_failure_and_obeys_cancelling) {
    char done[100] = {0};
    TaskMonitor monitor = {0};
    Task task = task_start(4, &monitor);
    assert_fails(parallel_each(&task, 100, fail_from_seven, done), &task.error, "item 7.");
    assert_memory_equal(done, "\1\1\1\1\1\1\1\1", 8);
    monitor.cancelled = true;
    assert_int_equal(parallel_each(&task, 5, fail_from_seven, done), STATUS_CANCELLED);
}

TEST(text_is_measured_cut_and_wrapped_by_cells) {
    BUFFER(cut);
    const char *rest;
    assert_int_equal(text_width("日本e\xcc\x81"), 5);
    assert_int_equal(text_add_fitted(cut, "日本語", 4, false), 3);
    assert_string_equal(buffer_text(cut), "日…");
    assert_int_equal(text_wrap("one two three", 7, &rest), 7);
    assert_string_equal(rest, "three");
    assert_int_equal(text_wrap("unbreakable", 4, &rest), 4);
    assert_true(text_equal_ignoring_case("GRÖẞE", "größe"));
}

TEST(paths_are_named_from_a_folder) {
    SCRATCH(arena);
    assert_string_equal(path_relative(arena, "/a/b", "/a/b/c/d.csv"), "c/d.csv");
    assert_string_equal(path_relative(arena, "/a/bc/e", "/a/b/d.csv"), "../../b/d.csv");
    assert_string_equal(path_relative(arena, "/a/b", "/x/d.csv"), "/x/d.csv");
    assert_string_equal(path_resolve(lab_arena(), "/long/gone", "a.csv"), "/long/gone/a.csv");
}

TEST(a_way_through_a_users_folder_shows_the_owner) {
    SCRATCH(arena);
    assert_true(path_shows_owner(arena, "/a/b", "/x/anna/d.csv"));
    assert_true(path_shows_owner(arena, "/scratch/out", "/scratch/anna/d.csv"));
    assert_true(path_shows_owner(arena, "/mnt/c/Users/ben", "/mnt/c/Users/anna/study/d.csv"));
    assert_true(path_shows_owner(arena, "/", "/home/anna/d.csv"));
    assert_false(path_shows_owner(arena, "/home/anna/out", "/home/anna/data/raw/d.csv"));
    assert_false(path_shows_owner(arena, "/study", "/study/data/d.csv"));
}

TEST(a_write_that_fails_leaves_the_old_file_whole) {
    static char large[1 << 16];
    struct rlimit before;
    struct stat status;
    Task task = task_start(1, NULL);
    lab_write("old.txt", "whole");
    chmod(lab_path("old.txt"), 0640);

    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof large / 2, before.rlim_max});
    Status outcome = file_write(lab_path("old.txt"), large, sizeof large, &task);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_fails(outcome, &task.error, "Cannot write");
    assert_string_equal(lab_read("old.txt"), "whole");

    assert_ok(file_write(lab_path("old.txt"), "new", 3, &task), &task.error);
    assert_string_equal(lab_read("old.txt"), "new");
    stat(lab_path("old.txt"), &status);
    assert_int_equal(status.st_mode & 0777, 0640);
}
