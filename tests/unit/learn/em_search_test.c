/* The search on a made-up model, whose iterations move a made-up clock. */
#include "support/check.h"

#include "../../../src/learn/cluster/mixture/em.h"
#include "../../../src/shell/engine/pace.h"
#include "../../../src/ui/progress.h"
#include "base/macros.h"

#include <math.h>

enum {
    ROWS = 350000,
    SAMPLE_ROWS = 2500,
    MOST_ITERATIONS = 10000,
};

typedef struct Trial {
    double iteration_seconds; /* on all the rows */
    double height;            /* the iterations that a climb needs */
    double sound_from;        /* a climb is degenerate until it has had so many */
    size_t starts;

    TaskMonitor monitor;
    Pace pace;
    double now;
    double looked;
    double warned; /* when the job was first taken to need over a minute */
    EmRun best;
} Trial;

typedef struct Slope {
    Trial *trial;
    size_t rows;
} Slope;

static Status prepare(const void *context, Arena *arena, void **workspace, Task *task) {
    *workspace = ARENA_COPY(arena, Slope, context, 1);
    return arena_check(arena, &task->error);
}

/* The parameters are the iterations made, and the rows that they were made on. */
static Status start(UNUSED void *workspace, UNUSED size_t index, UNUSED uint64_t seed,
                    double *parameters, UNUSED Task *task) {
    parameters[0] = parameters[1] = 0;
    return STATUS_OK;
}

static Status vary(void *workspace, UNUSED const double *origin, size_t index, uint64_t seed,
                   double *parameters, Task *task) {
    return start(workspace, index, seed, parameters, task);
}

/* Looks as an interface would, meanwhile. */
static void spend(Trial *trial, double seconds) {
    const TaskMonitor *monitor = &trial->monitor;
    const double tick = PROGRESS_MILLISECONDS / 1e3;
    trial->now += seconds;
    while (trial->looked + tick < trial->now) {
        trial->looked += tick;
        pace_observe(&trial->pace, (Glance){trial->looked, monitor->stage_number, monitor->progress,
                                            monitor->under_way, monitor->parts_ahead});
        if (pace_least_seconds(&trial->pace, trial->looked) > 60) {
            trial->warned = fmin(trial->warned, trial->looked);
        }
    }
}

static Status step(void *workspace, const double *from, double *to, EmScore *score,
                   UNUSED Task *task) {
    const Slope *slope = workspace;
    Trial *trial = slope->trial;
    const double rows = (double)slope->rows;
    const double made = from[1] == rows ? from[0] : 0;
    *score = (EmScore){made < trial->sound_from ? EM_DEGENERATE : EM_SOUND,
                       rows * fmin(made, trial->height)};
    to[0] = made + 1;
    to[1] = rows;
    spend(trial, trial->iteration_seconds * rows / ROWS);
    return STATUS_OK;
}

static EmModel model_of(const Slope *slope) {
    static const double units[] = {1, 1};
    return (EmModel){slope, slope->rows, (double)slope->rows, 2, units, prepare, start, vary, step};
}

static void search(Trial *trial) {
    SCRATCH(arena);
    Task task = task_start(1, &trial->monitor);
    const EmModel whole = model_of(&(Slope){trial, ROWS});
    const EmModel sample = model_of(&(Slope){trial, SAMPLE_ROWS});
    const EmOptions options = {trial->starts, MOST_ITERATIONS, 1e-8};
    EmFit fit;
    trial->warned = HUGE_VAL;
    assert_ok(
        em_search(&whole, trial->starts > 1 ? &sample : NULL, &options, 0, arena, &fit, &task),
        &task.error);
    trial->best = fit.best;
}

TEST(slow_iterations_on_all_the_rows_are_foreseen_from_the_sample) {
    Trial trial = {.iteration_seconds = 2, .height = 30, .starts = 20};
    search(&trial);
    assert_true(trial.now > 60);
    assert_true(trial.warned < 1);
}

TEST(so_is_a_long_climb_once_the_sample_has_made_it) {
    Trial trial = {.iteration_seconds = 0.2, .height = 300, .starts = 20};
    search(&trial);
    assert_true(trial.now > 60);
    assert_true(trial.warned < 4);
}

TEST(a_search_of_a_quarter_of_a_minute_is_never_taken_for_a_long_one) {
    static const size_t starts[] = {1, 20, 200, 1000};
    for (size_t index = 0; index < COUNT_OF(starts); index++) {
        for (int height = 1; height < 1000; height *= 3) {
            Trial brief = {.iteration_seconds = 1e-3, .height = height, .starts = starts[index]};
            search(&brief);
            Trial trial = {15 * brief.iteration_seconds / brief.now, height, 0, starts[index]};
            search(&trial);
            assert_near(trial.now, 15, 1e-6);
            assert_true(isinf(trial.warned));
        }
    }
}

TEST(a_degenerate_winner_that_rises_for_ever_is_given_up) {
    Trial trial = {.height = HUGE_VAL, .sound_from = HUGE_VAL, .starts = 20};
    search(&trial);
    assert_true(trial.best.iterations < MOST_ITERATIONS / 20);
    assert_true(!trial.best.converged);
}

TEST(one_that_recovers_is_taken_to_its_maximum) {
    Trial trial = {.height = 3000, .sound_from = 100, .starts = 20};
    search(&trial);
    assert_true(trial.best.converged);
    assert_near(trial.best.score.log_likelihood, 3000.0 * ROWS, 0);
}
