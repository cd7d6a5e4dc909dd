/* Expectation-maximisation for any model whose parameters are a vector of numbers: one climb to a
 * maximum of the likelihood (em.c), and a search among many starts for the highest (em_search.c).
 */
#pragma once

#include "base/arena.h"
#include "base/task.h"

/* From the best down. */
typedef enum EmHealth {
    EM_SOUND,
    EM_DEGENERATE, /* the likelihood is a number, but it says nothing about the data */
    EM_INVALID,    /* these are not the parameters of any model */
} EmHealth;

typedef struct EmScore {
    EmHealth health;
    double log_likelihood;
} EmScore;

/* The functions are called from several threads at once, each with a workspace of its own. */
typedef struct EmModel {
    const void *context;
    size_t rows;   /* that an iteration passes over */
    double weight; /* of all those together */
    size_t parameter_count;
    const double *units; /* by parameter: about how large a notable change in it is */

    Status (*prepare)(const void *context, Arena *arena, void **workspace, Task *task);

    /* Makes start number `index`. The first is the one to use if there is only one. */
    Status (*start)(void *workspace, size_t index, uint64_t seed, double *parameters, Task *task);

    /* Makes a start that keeps most of the fit `origin`. */
    Status (*vary)(void *workspace, const double *origin, size_t index, uint64_t seed,
                   double *parameters, Task *task);

    /* One iteration. `score` is that of `from`, which may hold any numbers; if they are invalid,
     * `to` is left alone. */
    Status (*step)(void *workspace, const double *from, double *to, EmScore *score, Task *task);
} EmModel;

/* A climb, which can be paused and taken up again. */
typedef struct EmRun {
    double *parameters;
    EmScore score; /* of the parameters one iteration earlier */
    size_t iterations;
    bool converged;
    double latest_gain; /* since it was last taken up */
    double longest_leap;
    size_t starts; /* how many have led here */
} EmRun;

typedef struct EmLimits {
    size_t iterations;
    double tolerance;       /* a climb ends when it gains less log-likelihood per row */
    bool spares_degenerate; /* goes on with a fit that has degenerated, which seldom recovers */
} EmLimits;

/* A run that has yet to take its first step from `parameters`. */
EmRun em_begin(double *parameters);

bool em_can_climb(const EmRun *run, EmLimits limits);

/* Iterates plainly while the gains are large, and then extrapolates by SQUAREM (Varadhan & Roland,
 * 2008), going back wherever that lowers the likelihood. */
MUST_CHECK Status em_climb(const EmModel *model, void *workspace, EmLimits limits, EmRun *run,
                           Task *task);

typedef struct EmOptions {
    size_t starts;
    size_t max_iterations;
    double tolerance;
} EmOptions;

typedef struct EmFit {
    EmRun best;
    size_t degenerate_starts; /* those that were likelier, and were set aside */
} EmFit;

/* The rows on which to sift the starts of a model with so many `means` in all its classes: one at
 * random from each of `count` equal stretches. There are none where that would spare little.
 * Allocates as arena_allocate does. */
const uint32_t *em_sifting_rows(const EmOptions *options, size_t rows, size_t means, uint64_t seed,
                                Arena *arena, size_t *count);

/* Gives every start a short run, and takes the best on to the end (Biernacki et al., 2003). With
 * enough starts, it then tries variations of the winner for as long as they better it. The effort
 * of every stage is in proportion to the starts. A degenerate fit wins only if all are.
 *
 * `sample` is NULL, or the same model on some of the rows, where the starts are then sifted. */
MUST_CHECK Status em_search(const EmModel *model, const EmModel *sample, const EmOptions *options,
                            uint64_t seed, Arena *arena, EmFit *fit, Task *task);
