#include "support/check.h"

#include "num/covariance.h"

#include <math.h>

static const double missing = (double)NAN;

TEST(a_column_that_follows_from_another_leaves_pairwise_correlations) {
    double values[] = {1, 2, 1, 2, 4, 3, 3, 6, 2, 4, 8, missing, 5, 10, missing};
    const Sample sample = {.matrix = {5, 3, values}, .has_missing = true};
    SCRATCH(arena);
    Task task = task_start(1, NULL);
    Covariance found;
    assert_ok(covariance_correlate(&sample, CORRELATION_PEARSON, arena, &found, &task),
              &task.error);

    assert_true(found.treatment == TREATMENT_PAIRWISE);
    assert_near(found.matrix.values[1], 1, 1e-12);
    assert_near(found.matrix.values[2], 0.5, 1e-12); /* of 1, 2, 3 with 1, 3, 2 */
}

TEST(columns_must_vary_in_the_rows_that_they_share) {
    double values[] = {1, 7, 2, 7, 3, 7, missing, 8, missing, 9};
    const Sample sample = {.matrix = {5, 2, values}, .has_missing = true};
    SCRATCH(arena);
    Task task = task_start(1, NULL);
    Covariance found;
    assert_fails(covariance_of_sample(&sample, arena, &found, &task), &task.error,
                 "too few differing values");
}
