/* Varadhan, R., & Roland, C. (2008). Simple and globally convergent methods for accelerating the
 * convergence of any EM algorithm. Scandinavian Journal of Statistics, 35(2), 335-353. */
#include "em.h"

#include <math.h>
#include <string.h>

enum {
    LEAP_ITERATIONS = 3,
    CONFIRMATIONS = 4,
};

/* While an iteration gains this much per row, the path still bends too much to be extrapolated. */
static const double STEEP_GAIN = 1e-3;
static const double LEAP_GROWTH = 4;

/* The run's parameters are one iteration on from `earlier`. */
typedef struct Climb {
    const EmModel *model;
    void *workspace;
    EmRun *run;
    double *earlier;
    double *later;
    double *leap;
    double *landing;
} Climb;

EmRun em_begin(double *parameters) {
    return (EmRun){
        .parameters = parameters,
        .score = {EM_SOUND, -(double)INFINITY},
        .latest_gain = (double)INFINITY,
        .longest_leap = LEAP_GROWTH,
        .starts = 1,
    };
}

bool em_can_climb(const EmRun *run, EmLimits limits) {
    const EmHealth worst = limits.spares_degenerate ? EM_DEGENERATE : EM_SOUND;
    return !run->converged && run->iterations < limits.iterations && run->score.health <= worst;
}

static Status step(const Climb *climb, const double *from, double *to, EmScore *score, Task *task) {
    TRY(climb->model->step(climb->workspace, from, to, score, task));
    climb->run->iterations += score->health != EM_INVALID;
    return task_check(task);
}

static void move_to(const Climb *climb, const double *earlier, const double *later, EmScore score) {
    const size_t bytes = climb->model->parameter_count * sizeof(double);
    memcpy(climb->earlier, earlier, bytes);
    memcpy(climb->run->parameters, later, bytes);
    climb->run->score = score;
}

static Status iterate_plainly(const Climb *climb, Task *task) {
    EmScore score;
    TRY(step(climb, climb->run->parameters, climb->later, &score, task));
    move_to(climb, climb->run->parameters, climb->later, score);
    return STATUS_OK;
}

/* The length of the latest move over that of its change: about the iterations still to come. */
static double leap_length(const Climb *climb) {
    const double *present = climb->run->parameters;
    double moves = 0;
    double bends = 0;
    for (size_t index = 0; index < climb->model->parameter_count; index++) {
        const double unit = climb->model->units[index];
        const double move = (present[index] - climb->earlier[index]) / unit;
        const double bend = (climb->later[index] - present[index]) / unit - move;
        moves += move * move;
        bends += bend * bend;
    }
    return bends > 0 ? sqrt(moves / bends) : 1;
}

/* A length of 1 leads to `later`. */
static void place_leap(const Climb *climb, double length) {
    const double *present = climb->run->parameters;
    for (size_t index = 0; index < climb->model->parameter_count; index++) {
        const double move = present[index] - climb->earlier[index];
        const double bend = climb->later[index] - present[index] - move;
        climb->leap[index] = climb->earlier[index] + length * (2 * move + length * bend);
    }
}

/* A leap is judged an iteration after it lands, when its error in the quick directions has gone. */
static Status iterate_with_leap(const Climb *climb, Task *task) {
    EmRun *run = climb->run;
    EmScore plain;
    TRY(step(climb, run->parameters, climb->later, &plain, task));

    double length = plain.health == EM_INVALID ? 1 : fmin(leap_length(climb), run->longest_leap);
    EmScore leapt = {EM_INVALID, -(double)INFINITY};
    while (length > 1) {
        place_leap(climb, length);
        TRY(step(climb, climb->leap, climb->landing, &leapt, task));
        if (leapt.health != EM_INVALID) {
            TRY(step(climb, climb->landing, climb->leap, &leapt, task));
            break;
        }
        length /= 2;
    }

    if (leapt.health <= plain.health && leapt.log_likelihood > plain.log_likelihood) {
        move_to(climb, climb->landing, climb->leap, leapt);
        run->longest_leap *= length == run->longest_leap ? LEAP_GROWTH : 1;
    } else {
        move_to(climb, run->parameters, climb->later, plain);
        run->longest_leap = fmax(LEAP_GROWTH, length / LEAP_GROWTH);
    }
    return STATUS_OK;
}

Status em_climb(const EmModel *model, void *workspace, EmLimits limits, EmRun *run, Task *task) {
    SCRATCH(scratch);
    const size_t count = model->parameter_count;
    const Climb climb = {
        .model = model,
        .workspace = workspace,
        .run = run,
        .earlier = ARENA_ARRAY(scratch, double, count),
        .later = ARENA_ARRAY(scratch, double, count),
        .leap = ARENA_ARRAY(scratch, double, count),
        .landing = ARENA_ARRAY(scratch, double, count),
    };
    TRY(arena_check(scratch, &task->error));

    /* One small gain may be a leap that failed on a ridge. A loose tolerance allows no leaps. */
    const size_t confirmations = limits.tolerance < STEEP_GAIN ? CONFIRMATIONS : 1;
    const double at_first = run->score.log_likelihood;
    bool steep = true;
    size_t small_gains = 0;
    while (em_can_climb(run, limits)) {
        const double before = run->score.log_likelihood;
        const bool leaps = !steep && run->iterations + LEAP_ITERATIONS <= limits.iterations;
        TRY(leaps ? iterate_with_leap(&climb, task) : iterate_plainly(&climb, task));

        const double gain = fabs(run->score.log_likelihood - before) / model->weight;
        small_gains = gain < limits.tolerance ? small_gains + 1 : 0;
        run->converged = small_gains >= confirmations;
        steep = steep && gain >= STEEP_GAIN;
    }
    run->latest_gain = fabs(run->score.log_likelihood - at_first);
    return STATUS_OK;
}
