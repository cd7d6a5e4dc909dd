#include "learn/judge/blrt.h"

#include "base/macros.h"
#include "base/memory.h"
#include "learn/replicate.h"
#include "num/distribution.h"

#include <math.h>

enum {
    FIRST_ITERATIONS = 20,
    SHORT_ITERATIONS = 200,
    LEVEL_ODDS = 20, /* one in so many is the level of the test */
    BATCH_DIVISOR = 2,
};

static const double FIRST_TOLERANCE = 1e-3;
static const double SHORT_TOLERANCE = 1e-6;

/* Wolfe (1971) put a draw's whole ratio near chi-square with twice the added parameters. A search
 * is taken to add no more than that exceeds this often. */
static const double REACH_TAIL = 1e-5;

typedef struct Bootstrap {
    LatentOptions search;
    double observed; /* the data's ratio, by that search */
    const LatentFit *smaller;
    Sample like;
    double reach;
    uint64_t seed;
    size_t first;  /* the draw that a batch begins with */
    size_t enough; /* draws as high as the data to stop at */
    size_t as_high;
    Blrt *test;
} Bootstrap;

static LatentOptions shorten(const LatentOptions *search, size_t starts, size_t iterations,
                             double tolerance) {
    LatentOptions shorter = *search;
    shorter.starts = size_min(search->starts, starts);
    shorter.max_iterations = size_min(search->max_iterations, iterations);
    shorter.tolerance = fmax(search->tolerance, tolerance);
    shorter.hasty = true;
    return shorter;
}

/* `height` becomes twice the log-likelihood, or minus infinity for a degenerate fit. */
static Status climb(LatentOptions search, size_t classes, const Sample *drawn, uint64_t seed,
                    double *height, Task *task) {
    SCRATCH(scratch);
    LatentFit fit;
    search.classes = classes;
    TRY(latent_maximise(&search, drawn, seed, scratch, &fit, task));
    *height = fit.degenerate ? -(double)INFINITY : 2 * fit.log_likelihood;
    return STATUS_OK;
}

/* The same for the model that the rows were drawn from, which its maximum can only exceed. */
static Status measure_source(const LatentFit *source, const Sample *drawn, Arena *arena,
                             double *height, Task *task) {
    double *rows = ARENA_ARRAY(arena, double, drawn->matrix.rows);
    TRY(arena_check(arena, &task->error));
    TRY(latent_score_rows(source, drawn, rows, task));
    *height = 0;
    for (size_t row = 0; row < drawn->matrix.rows; row++) {
        *height += 2 * sample_weight(drawn, row) * rows[row];
    }
    return STATUS_OK;
}

static bool is_out_of_reach(const Bootstrap *bootstrap, double smaller, double larger) {
    return fabs(larger - smaller) + bootstrap->reach < bootstrap->observed;
}

/* Searching the smaller model can only lower the ratio, so that waits until it could matter. */
static Status run_draw(const void *context, size_t index, UNUSED uint64_t batch_seed,
                       Arena *scratch, void *output, Task *task) {
    const Bootstrap *bootstrap = context;
    const LatentOptions *search = &bootstrap->search;
    const LatentOptions first = shorten(search, 1, FIRST_ITERATIONS, FIRST_TOLERANCE);
    const uint64_t seed = random_derive(bootstrap->seed, bootstrap->first + index);
    const double observed = bootstrap->observed;
    bool *as_high = output;
    Sample drawn;
    TRY(latent_simulate(bootstrap->smaller, &bootstrap->like, seed, scratch, &drawn, task));

    double smaller;
    double larger;
    TRY(measure_source(bootstrap->smaller, &drawn, scratch, &smaller, task));
    TRY(climb(first, search->classes, &drawn, ~seed, &larger, task));
    if (!is_out_of_reach(bootstrap, smaller, larger)) {
        TRY(climb(first, search->classes - 1, &drawn, ~seed, &smaller, task));
    }
    if (is_out_of_reach(bootstrap, smaller, larger)) {
        return STATUS_OK;
    }

    TRY(climb(*search, search->classes, &drawn, ~seed, &larger, task));
    if (!(larger - smaller < observed)) {
        TRY(climb(*search, search->classes - 1, &drawn, ~seed, &smaller, task));
    }
    /* A draw without a sound fit counts against the data. */
    *as_high = isinf(larger) || larger - smaller >= observed;
    return STATUS_OK;
}

static void collect_draw(void *context, UNUSED size_t index, const void *output) {
    Bootstrap *bootstrap = context;
    if (bootstrap->as_high < bootstrap->enough) {
        bootstrap->as_high += *(const bool *)output;
        bootstrap->test->draws++;
    }
}

/* Rows that were counted together are drawn one by one. */
static Status take_pattern(const Sample *sample, Arena *arena, Sample *like, Error *error) {
    *like = *sample;
    if (!sample_is_counted(sample)) {
        return STATUS_OK;
    }
    const double total = sample_total(sample);
    TRY(memory_require(32 * total * (double)sample->matrix.columns, "The bootstrap test",
                       "Leave out blrt=yes.", error));
    const uint32_t *rows = sample_spread_rows(arena, sample, (size_t)total);
    TRY(arena_check(arena, error));
    like->weights = NULL;
    *like = sample_take_rows(arena, like, rows, (size_t)total);
    return arena_check(arena, error);
}

/* Where no class is lacking, chance seldom leaves a short search so far off. */
static Status choose_search(const LatentOptions *whole, size_t starts, double added,
                            const Sample *sample, Bootstrap *bootstrap, Task *task) {
    const LatentOptions search = shorten(whole, starts, SHORT_ITERATIONS, SHORT_TOLERANCE);
    double smaller;
    double larger;
    TRY(climb(search, search.classes - 1, sample, ~bootstrap->seed, &smaller, task));
    TRY(climb(search, search.classes, sample, ~bootstrap->seed, &larger, task));

    const bool suffices = fabs(larger - smaller - bootstrap->test->ratio) < 2 * added;
    bootstrap->search = suffices ? search : *whole;
    bootstrap->observed = suffices ? larger - smaller : bootstrap->test->ratio;
    bootstrap->test->starts = bootstrap->search.starts;
    return STATUS_OK;
}

Status blrt_test(const LatentOptions *search, const LatentFit *smaller, const LatentFit *larger,
                 const Sample *sample, const BlrtOptions *options, Blrt *test, Task *task) {
    *test = (Blrt){.ratio = (double)NAN, .p = (double)NAN};
    if (smaller->degenerate || larger->degenerate) {
        return STATUS_OK;
    }
    test->ratio = 2 * (larger->log_likelihood - smaller->log_likelihood);
    const double added = (double)(larger->parameters - smaller->parameters);
    Bootstrap bootstrap = {
        .smaller = smaller,
        .reach = distribution_chi_square_quantile(1 - REACH_TAIL, 2 * added),
        .seed = options->seed,
        .enough = options->may_stop ? options->draws / LEVEL_ODDS + 1 : SIZE_MAX,
        .test = test,
    };
    SCRATCH(scratch);
    TRY(take_pattern(sample, scratch, &bootstrap.like, &task->error));
    TRY(choose_search(search, options->starts, added, sample, &bootstrap, task));

    /* A batch is long enough to keep threads busy, but seldom runs far past the stop. */
    while (test->draws < options->draws && bootstrap.as_high < bootstrap.enough) {
        const size_t wanted =
            size_max(bootstrap.enough - bootstrap.as_high, test->draws / BATCH_DIVISOR);
        const Replicates batch = {
            .stage = "fitting bootstrap draws",
            .count = size_min(wanted, options->draws - test->draws),
            .context = &bootstrap,
            .run = run_draw,
            .record_size = sizeof(bool),
            .collect = collect_draw,
        };
        bootstrap.first = test->draws;
        TRY(replicates_run(&batch, task));
    }

    const double data = bootstrap.as_high < bootstrap.enough;
    test->p = ((double)bootstrap.as_high + data) / ((double)test->draws + data);
    return STATUS_OK;
}
