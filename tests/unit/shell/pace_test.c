#include "support/check.h"

#include "../../../src/shell/engine/pace.h"
#include "../../../src/ui/progress.h"
#include "base/macros.h"
#include "base/parallel.h"
#include "commands/list.h"
#include "learn/cluster/kmeans.h"

#include <math.h>

static const double tick = PROGRESS_MILLISECONDS / 1e3;

/* Looks as an interface would, until `end`, at a stage of `count` steps that take `seconds` each,
 * two at a time. */
static Pace watch_steps(size_t count, double seconds, double end) {
    Pace pace = {0};
    for (int look = 1; look * tick < end; look++) {
        const double done = 2 * floor(look * tick / seconds);
        pace_observe(&pace, (Glance){look * tick, 1, done / (double)count, 2 / (double)count});
    }
    return pace;
}

static Pace watch(const Glance *glances, size_t count) {
    Pace pace = {0};
    for (size_t index = 0; index < count; index++) {
        pace_observe(&pace, glances[index]);
    }
    return pace;
}

#define WATCH(...) watch((Glance[]){__VA_ARGS__}, sizeof((Glance[]){__VA_ARGS__}) / sizeof(Glance))

TEST(an_hour_of_steady_progress_is_foreseen_within_a_second) {
    const Pace pace = WATCH({0.2, 1, 0.2 / 3600}, {0.4, 1, 0.4 / 3600}, {0.6, 1, 0.6 / 3600});
    assert_near(pace_least_seconds_left(&pace), 3599.4, 1e-6);
    assert_near(pace_seconds_left(&pace), 3599.4, 1e-6);
}

TEST(so_are_many_slow_steps_before_the_first_has_ended) {
    const Pace pace = watch_steps(1000, 5, 0.9);
    assert_near(pace_least_seconds_left(&pace), 0.6 * 499, 1e-6);
    assert_true(isnan(pace_seconds_left(&pace)));
}

TEST(a_stage_of_under_a_minute_is_never_taken_for_a_long_one) {
    for (size_t count = 2; count < 10000; count *= 3) {
        for (int end = 1; end < 45; end++) {
            const Pace pace = watch_steps(count, 2 * 45 / (double)count, end);
            assert_true(end + pace_least_seconds_left(&pace) < 60);
        }
    }
}

TEST(the_time_that_a_stage_takes_to_get_ready_is_not_its_pace) {
    const Pace pace = WATCH({0.2, 1, 0}, {5, 1, 0}, {5.2, 1, 0.001}, {5.6, 1, 0.501});
    assert_near(pace_least_seconds_left(&pace), 0.4 * 0.499 / 0.5, 1e-9);
}

TEST(nor_is_the_time_after_it_has_converged_early) {
    const Pace pace = WATCH({0.2, 1, 0.001}, {0.4, 1, 0.002}, {0.6, 1, 0.002}, {9, 1, 0.002});
    assert_near(pace_least_seconds_left(&pace), 0, 0);
}

TEST(each_stage_has_a_pace_of_its_own) {
    const Pace pace = WATCH({0.2, 1, 0.001}, {9, 1, 0.9}, {9.2, 2, 0.002}, {9.7, 2, 0.502});
    assert_near(pace_least_seconds_left(&pace), 0.498, 1e-9);
}

TEST(the_first_of_many_parts_tells_of_the_rest) {
    TaskMonitor monitor = {0};
    Task task = task_start(1, &monitor);
    task_part(&task, 0, 20);
    const double ahead = monitor.parts_ahead;
    const Pace pace = WATCH({0.2, 1, 0.05, 0, ahead}, {0.8, 1, 0.2, 0, ahead});
    assert_near(pace_least_seconds(&pace, 0.8), 20 * 4, 1e-9);

    task_part(&task, 19, 20);
    assert_near(monitor.parts_ahead, 0, 0);
}

static Status do_nothing(UNUSED void *context, UNUSED size_t index, UNUSED Task *task) {
    return STATUS_OK;
}

TEST(a_staged_loop_tells_how_much_is_under_way) {
    TaskMonitor monitor = {0};
    Task task = task_start(2, &monitor);
    assert_ok(parallel_each_staged(&task, "idling", 50, do_nothing, NULL), &task.error);
    assert_near(monitor.under_way, 0.04, 0);

    task_stage(&task, "idling");
    assert_near(monitor.under_way, 0, 0);
    assert_true(monitor.stage_number == 2);
}

static const Progress long_job = {
    .statement = "stability by=seed",
    .stage = "clustering again",
    .seconds = 1,
    .seconds_left = (double)NAN,
    .least_seconds = 241,
    .quicker = "lower runs=",
};

static const char *line_of(Arena *arena, const Progress *progress, size_t width) {
    BUFFER(line);
    progress_add_text(line, progress, width, true);
    return buffer_keep(line, arena);
}

TEST(a_long_job_says_so_with_a_cheaper_way) {
    SCRATCH(arena);
    BUFFER(line);
    progress_add_forewarning(line, &long_job);
    assert_string_equal(buffer_text(line),
                        "stability may take 4 min or more. Quicker: lower runs=.");
    assert_string_equal(line_of(arena, &long_job, 120),
                        "stability [----------------] 0% clustering again, "
                        "over 4 min. Quicker: lower runs=");
    assert_string_equal(line_of(arena, &long_job, 65), "over 4 min. Quicker: lower runs=");
}

TEST(every_cheaper_way_fits_the_bottom_line_of_a_narrow_screen) {
    SCRATCH(arena);
    for (const Command *const *each = commands_language()->commands; *each != NULL; each++) {
        Progress progress = long_job;
        progress.quicker = command_quicker(*each);
        assert_contains(line_of(arena, &progress, 65), progress.quicker);
    }
}

TEST(starts_of_k_means_that_run_in_turn_tell_how_much_is_under_way) {
    SCRATCH(arena);
    TaskMonitor monitor = {0};
    Task task = task_start(1, &monitor);
    const KmeansOptions options = {.clusters = 2, .starts = 2, .max_iterations = 10};
    Kmeans fit;
    assert_ok(kmeans_fit(&options, &(Matrix){4, 1, (double[]){0, 1, 8, 9}}, 0, arena, &fit, &task),
              &task.error);
    assert_true(monitor.under_way > 0);
}
