#include "num/sample.h"

#include "support/check.h"

#include <math.h>

static const SampleColumn mixed[] = {
    {FEATURE_ORDERED, 0}, {FEATURE_NOMINAL, 1}, {FEATURE_NOMINAL, 1}, {FEATURE_NOMINAL, 2}};

TEST(the_indicators_of_a_feature_count_once) {
    const Sample sample = {.matrix.columns = 4, .columns = mixed};
    assert_int_equal(sample_feature_count(&sample), 3);
    assert_int_equal(sample_feature_end(&sample, 1), 3);
    assert_int_equal(sample_feature_count(SAMPLE_OF(sample.matrix)), 4);
}

TEST(taken_rows_keep_their_kinds_missing_cells_and_weights) {
    SCRATCH(scratch);
    double values[] = {1, 1, 0, 1, (double)NAN, 0, 1, 0, 3, 1, 0, 0};
    const Sample sample = {.matrix = {3, 4, values},
                           .columns = mixed,
                           .weights = (const double[]){5, 6, 7},
                           .has_missing = true};
    const Sample taken = sample_take_rows(scratch, &sample, (const uint32_t[]){1, 2, 2}, 3);

    assert_true(taken.has_missing && isnan(taken.matrix.values[0]));
    assert_near(matrix_row(&taken.matrix, 2)[0], 3, 0);
    assert_int_equal(sample_kind(&taken, 1), FEATURE_NOMINAL);
    assert_memory_equal(taken.weights, ((const double[]){6, 7, 7}), 3 * sizeof(double));
}

TEST(taken_distances_are_those_between_the_taken_points) {
    SCRATCH(scratch);
    const double points[] = {0, 1, 4, 9};
    const uint32_t rows[] = {3, 1, 1};
    const Sample sample = {.matrix = matrix_create(scratch, 4, 4), .holds = HOLDS_DISTANCES};
    for (size_t cell = 0; cell < 16; cell++) {
        sample.matrix.values[cell] = fabs(points[cell / 4] - points[cell % 4]);
    }

    const Sample taken = sample_take_rows(scratch, &sample, rows, 3);
    assert_int_equal(taken.matrix.columns, 3);
    for (size_t cell = 0; cell < 9; cell++) {
        assert_near(taken.matrix.values[cell],
                    fabs(points[rows[cell / 3]] - points[rows[cell % 3]]), 0);
    }
}

static void assert_needs(Sample sample, Takes needed, const char *cure) {
    const Takes others = (TAKES_MISSING | TAKES_WEIGHTS | TAKES_DISTANCES) ^ needed;
    Error error;
    assert_ok(sample_require(&sample, needed, "bands", &error), &error);
    assert_int_equal(sample_require(&sample, others, "bands", &error), STATUS_FAILED);
    assert_contains(error.message, "bands");
    assert_contains(error.message, cure);
}

TEST(what_a_method_does_not_take_is_refused_by_name) {
    assert_needs((Sample){.has_missing = true}, TAKES_MISSING, "use missing=");
    assert_needs((Sample){.weights = (const double[]){2}}, TAKES_WEIGHTS, "without them");
    assert_needs((Sample){.holds = HOLDS_DISTANCES}, TAKES_DISTANCES, "holds=rows");
}
