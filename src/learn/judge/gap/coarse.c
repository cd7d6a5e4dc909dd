/* Categories and short response scales make valleys of their own. Twins have the same scales and
 * correlations and no groups, so a valley counts only if it is clearly emptier than theirs. */
#include "base/elementary.h"
#include "base/parallel.h"
#include "learn/judge/twin.h"
#include "parts.h"

#include <math.h>

typedef struct Review {
    const Solution *solution;
    const Discreteness *discreteness;
    const Gaps *gaps;
    TwinModel model;
    Centres centres;
    Matrix valleys; /* pairs by twins, as logarithms */
} Review;

static Status measure_valleys(const Gaps *gaps, const Matrix *space, const int32_t *labels,
                              const Matrix *valleys, Task *task) {
    for (size_t number = 0; number < gaps->pair_count; number++) {
        SCRATCH(scratch);
        GapPair pair = gaps->pairs[number];
        const GapRows both = gap_rows_of(scratch, labels, space->rows, &pair);
        TRY(arena_check(scratch, &task->error));
        TRY(axis_test(space, &both, &pair, task));
        matrix_row(valleys, pair.first)[pair.second] = fmin(pair.valley, 1);
        matrix_row(valleys, pair.second)[pair.first] = fmin(pair.valley, 1);
    }
    return STATUS_OK;
}

/* Two far pieces of one cloud have nothing between them but the other pieces. So what parts them is
 * the emptiest valley on the fullest way through those, which Floyd and Warshall's algorithm finds.
 */
static void take_fullest_ways(const Matrix *valleys) {
    for (size_t through = 1; through < valleys->rows; through++) {
        const double *onward = matrix_row(valleys, through);
        for (size_t from = 1; from < valleys->rows; from++) {
            double *ways = matrix_row(valleys, from);
            for (size_t to = 1; to < valleys->rows; to++) {
                ways[to] = fmax(ways[to], fmin(ways[through], onward[to]));
            }
        }
    }
}

/* A twin is cut where the data were, and then as a step of k-means would have it. */
static Status review_twin(void *context, size_t index, Task *task) {
    const Review *review = context;
    const Solution *solution = review->solution;
    const size_t rows = solution->features.matrix.rows;
    SCRATCH(scratch);
    int32_t *labels = ARENA_ARRAY(scratch, int32_t, rows);
    TRY(arena_check(scratch, &task->error));

    Sample twin;
    Matrix space;
    TRY(twin_draw(&review->model, index, scratch, &twin, task));
    TRY(centres_assign(&review->centres, &twin.matrix, labels, task));
    TRY(centres_settle(&twin.matrix, labels, solution->clusters, task));
    TRY(gap_place_rows(&solution->procedure, &twin, review->discreteness, scratch, &space, task));

    const Matrix valleys = matrix_create(scratch, solution->clusters + 1, solution->clusters + 1);
    TRY(arena_check(scratch, &task->error));
    TRY(measure_valleys(review->gaps, &space, labels, &valleys, task));
    take_fullest_ways(&valleys);
    for (size_t number = 0; number < review->gaps->pair_count; number++) {
        const GapPair *pair = &review->gaps->pairs[number];
        matrix_row(&review->valleys, number)[index] =
            real_log(matrix_row(&valleys, pair->first)[pair->second]);
    }
    return STATUS_OK;
}

static double fullest_beyond_twins(const double *logarithms, double errors) {
    double mean = 0;
    double variance = 0;
    for (size_t twin = 0; twin < GAP_TWINS; twin++) {
        mean += logarithms[twin] / GAP_TWINS;
    }
    for (size_t twin = 0; twin < GAP_TWINS; twin++) {
        variance += real_square(logarithms[twin] - mean) / (GAP_TWINS - 1);
    }
    return real_exp(mean) * fmin(gap_limits.twin_valley, real_exp(-errors * sqrt(variance)));
}

Status coarse_review(const Solution *solution, const Discreteness *discreteness,
                     const GapOptions *options, const Gaps *gaps, Task *task) {
    SCRATCH(scratch);
    Review review = {solution, discreteness, gaps,
                     .valleys = matrix_create(scratch, gaps->pair_count, GAP_TWINS)};
    TRY(centres_find(&solution->features.matrix, solution->labels, solution->clusters, scratch,
                     &review.centres, &task->error));
    for (size_t label = 1; label <= solution->clusters; label++) {
        review.centres.sizes[label] *= gaps->sets[label] != GAP_SET_ASIDE;
    }
    TRY(twin_fit(&solution->features, 0, scratch, &review.model, task));
    TRY(parallel_each_staged(task, "looking for the gaps in twins", GAP_TWINS, review_twin,
                             &review));

    const double errors =
        options->searches > 0 ? gap_limits.twin_search_errors : gap_limits.twin_errors;
    for (size_t number = 0; number < gaps->pair_count; number++) {
        GapPair *pair = &gaps->pairs[number];
        if (gap_is_found(pair) &&
            pair->valley > fullest_beyond_twins(matrix_row(&review.valleys, number), errors)) {
            pair->rule = GAP_COARSE;
        }
    }
    return STATUS_OK;
}
