/* Each feature is a vector of its covariances with the standardised components. What a feature has
 * left after regression on the chosen ones is that vector less its projection on theirs. */
#include "learn/reduce/subset.h"

#include "base/macros.h"
#include "learn/reduce/components.h"
#include "num/algebra.h"

#include <math.h>

static const double tie_tolerance = 1e-9;

/* A feature with this share of its variance left has nothing of its own but rounding. */
static const double exhausted_share = 1e-18;

/* The variance, over all features, that this one's remainder predicts. */
static double gain(const Pca *pca, const Matrix *remainders, size_t feature) {
    const double *remainder = matrix_row(remainders, feature);
    double left = 0;
    double weighted = 0;
    for (size_t axis = 0; axis < remainders->columns; axis++) {
        const double square = remainder[axis] * remainder[axis];
        left += square;
        weighted += square * (pca->variances[axis] / pca->total_variance);
    }
    const double variance = pca->feature_variances[feature];
    return variance > 0 && left > exhausted_share * variance ? weighted / left : 0;
}

static size_t best_feature(const Pca *pca, const Matrix *remainders, double *best_gain) {
    size_t best = 0;
    *best_gain = 0;
    for (size_t feature = 0; feature < remainders->rows; feature++) {
        const double candidate = gain(pca, remainders, feature);
        if (candidate > *best_gain * (1 + tie_tolerance)) {
            best = feature;
            *best_gain = candidate;
        }
    }
    return best;
}

static void regress_out(const Matrix *remainders, size_t chosen) {
    const size_t size = remainders->columns;
    double *direction = matrix_row(remainders, chosen);
    const double squares = algebra_dot(direction, direction, size);

    for (size_t feature = 0; feature < remainders->rows; feature++) {
        double *remainder = matrix_row(remainders, feature);
        if (feature != chosen) {
            const double slope = algebra_dot(remainder, direction, size) / squares;
            algebra_add_multiple(remainder, -slope, direction, size);
        }
    }
    for (size_t axis = 0; axis < size; axis++) {
        direction[axis] = 0;
    }
}

static Status finish(const Pca *pca, const Matrix *remainders, Arena *arena, Subset *subset,
                     Error *error) {
    double *explained = ARENA_ARRAY(arena, double, remainders->rows);
    const Matrix picks = matrix_create(arena, remainders->rows, subset->count);
    TRY(arena_check(arena, error));

    for (size_t feature = 0; feature < remainders->rows; feature++) {
        const double *remainder = matrix_row(remainders, feature);
        const double left = algebra_dot(remainder, remainder, remainders->columns);
        explained[feature] = fmax(1 - left / pca->feature_variances[feature], 0);
    }
    for (size_t step = 0; step < subset->count; step++) {
        matrix_row(&picks, subset->features[step])[step] = 1;
    }
    subset->explained = explained;
    subset->projection = (Projection){.weights = picks};
    return STATUS_OK;
}

Status subset_fit(const Matrix *matrix, size_t count, Arena *arena, Subset *subset, Task *task) {
    SCRATCH(scratch);
    Components components;
    TRY(components_fit(matrix, (ComponentOptions){.count = SIZE_MAX}, scratch, &components, task));
    const Pca *pca = &components.pca;

    const Matrix remainders = components_covariances(pca, scratch);
    uint32_t *features = ARENA_ARRAY(arena, uint32_t, pca->rank);
    double *covered = ARENA_ARRAY(arena, double, pca->rank);
    double *ceilings = ARENA_ARRAY(arena, double, pca->rank);
    TRY(arena_check(scratch, &task->error));
    TRY(arena_check(arena, &task->error));

    task_stage(task, "choosing features");
    size_t step = 0;
    double share = 0;
    double ceiling = 0;
    for (; step < pca->rank && (count > 0 ? step < count : share < SUBSET_DEFAULT_SHARE); step++) {
        double added;
        features[step] = (uint32_t)best_feature(pca, &remainders, &added);
        if (added == 0) {
            break;
        }
        regress_out(&remainders, features[step]);
        share += added;
        ceiling += components.shares[step];
        covered[step] = fmin(share, 1);
        ceilings[step] = fmin(ceiling, 1);
        TRY(task_progress(task, step, count));
    }
    if (step < count) {
        return FAIL(&task->error,
                    "These %zu features have rank %zu, so that many of them already cover all the "
                    "variance. Use n=%zu or fewer.",
                    matrix->columns, step, step);
    }

    *subset =
        (Subset){.count = step, .features = features, .covered = covered, .ceilings = ceilings};
    return finish(pca, &remainders, arena, subset, &task->error);
}

static Status refit(const void *options, const Sample *sample, UNUSED uint64_t seed, Arena *arena,
                    Matrix *coordinates, Task *task) {
    SCRATCH(scratch);
    Subset subset;
    TRY(subset_fit(&sample->matrix, *(const size_t *)options, scratch, &subset, task));
    return projection_apply(&subset.projection, &sample->matrix, arena, coordinates, task);
}

Reducer subset_reducer(const size_t *count) {
    return (Reducer){.fit = refit, .options = count};
}
