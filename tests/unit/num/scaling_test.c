#include "num/scaling.h"

#include "num/metric.h"
#include "num/quantile.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>

static void assert_scaling(ScaleKind kind, double offset, double divisor) {
    SCRATCH(scratch);
    double values[] = {1, 7, 2, 7, 4, 7, 13, 7};
    const Matrix matrix = {4, 2, values};
    Task task = task_start(2, NULL);
    Scaling scaling;
    assert_ok(scaling_fit(SAMPLE_OF(matrix), kind, scratch, &scaling, &task), &task.error);
    assert_ok(scaling_apply(&scaling, &matrix, &matrix, &task), &task.error);

    assert_near(values[6], (13 - offset) / divisor, 1e-14);
    assert_near(values[7], kind == SCALE_NONE ? 7 : 0, 0);
}

TEST(each_kind_matches_its_definition_and_survives_a_constant) {
    assert_scaling(SCALE_Z, 5, sqrt((16 + 9 + 1 + 64) / 4.0));
    assert_scaling(SCALE_CENTER, 5, 1);
    assert_scaling(SCALE_MINMAX, 1, 12);
    assert_scaling(SCALE_ROBUST, 3, 6.25 - 1.75);
    assert_scaling(SCALE_NONE, 0, 1);
}

TEST(a_large_offset_costs_no_accuracy_across_blocks) {
    SCRATCH(scratch);
    const Matrix matrix = matrix_create(scratch, 10001, 1);
    for (size_t row = 0; row < matrix.rows; row++) {
        matrix.values[row] = 1e11 + (double)row;
    }
    Task task = task_start(2, NULL);
    Scaling scaling;
    assert_ok(scaling_fit(SAMPLE_OF(matrix), SCALE_Z, scratch, &scaling, &task), &task.error);
    assert_near(scaling.offsets[0], 1e11 + 5000, 0);
    assert_near(scaling.divisors[0], sqrt((10001.0 * 10001 - 1) / 12), 1e-9);
}

static int compare(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

TEST(quantiles_agree_with_sorting) {
    Random random = random_stream(1, 0);
    for (size_t trial = 0; trial < 600; trial++) {
        double values[300];
        const size_t count = 1 + random_below(&random, 300);
        for (size_t index = 0; index < count; index++) {
            values[index] = (double)random_below(&random, 1 + trial % 3 * trial);
        }
        const double share = (double)(trial % 9) / 8;
        const double selected = quantile_select(values, count, share);

        qsort(values, count, sizeof *values, compare);
        const double place = share * (double)(count - 1);
        const double low = values[(size_t)floor(place)];
        assert_near(selected, low + (place - floor(place)) * (values[(size_t)ceil(place)] - low),
                    0);
    }
}

static Scaling scale_in_place(const Sample *sample, ScaleKind kind, Arena *arena) {
    Task task = task_start(2, NULL);
    Scaling scaling;
    assert_ok(scaling_fit(sample, kind, arena, &scaling, &task), &task.error);
    assert_ok(scaling_apply(&scaling, &sample->matrix, &sample->matrix, &task), &task.error);
    return scaling;
}

TEST(a_weight_counts_as_repeated_rows_and_a_missing_cell_as_none) {
    static const ScaleKind kinds[] = {SCALE_Z, SCALE_CENTER, SCALE_MINMAX, SCALE_ROBUST};
    for (size_t index = 0; index < sizeof kinds / sizeof *kinds; index++) {
        SCRATCH(scratch);
        double repeated[] = {13, 1, 1, 4, 4, 4, 2, 8};
        double values[] = {13, 1, (double)NAN, 4, 2, 8};
        const Sample weighted = {.matrix = {6, 1, values},
                                 .weights = (const double[]){1, 2, 9, 3, 1, 1},
                                 .has_missing = true};
        const Scaling found = scale_in_place(&weighted, kinds[index], scratch);
        const Scaling expected =
            scale_in_place(&(Sample){.matrix = {8, 1, repeated}}, kinds[index], scratch);

        assert_near(found.offsets[0], expected.offsets[0], 1e-14);
        assert_near(found.divisors[0], expected.divisors[0], 1e-14);
        assert_true(isnan(values[2]));
    }
}

static const SampleColumn mixed[] = {
    {FEATURE_NUMBER, 0}, {FEATURE_NUMBER, 1}, {FEATURE_NOMINAL, 2}, {FEATURE_NOMINAL, 2}};

TEST(nominal_features_and_distances_are_left_alone) {
    for (ScaleKind kind = SCALE_AUTO; kind <= SCALE_NONE; kind++) {
        SCRATCH(scratch);
        double values[] = {3, 4, 1, 0, 5, 12, 0, 1, 8, 6, 0, 1};
        scale_in_place(&(Sample){.matrix = {3, 4, values}, .columns = mixed}, kind, scratch);
        assert_memory_equal(values + 2, ((const double[]){1, 0}), 2 * sizeof(double));
        assert_true(kind != SCALE_UNIT || fabs(values[0] - 3.0 / 5) < 1e-15);

        double distances[] = {0, 7, 7, 0};
        scale_in_place(&(Sample){.matrix = {2, 2, distances}, .holds = HOLDS_DISTANCES}, kind,
                       scratch);
        assert_near(distances[1], 7, 0);
    }
}

TEST(manhattan_distance_after_gower_scaling_is_the_mean_dissimilarity) {
    SCRATCH(scratch);
    double values[] = {3, 4, 1, 0, 5, 12, 0, 1, 8, 6, 0, 1};
    scale_in_place(&(Sample){.matrix = {3, 4, values}, .columns = mixed}, SCALE_GOWER, scratch);
    assert_near(metric_distance(METRIC_MANHATTAN, values, values + 4, 4), (2.0 / 5 + 1 + 1) / 3,
                1e-15);
    assert_near(metric_distance(METRIC_MANHATTAN, values + 4, values + 8, 4),
                (3.0 / 5 + 6.0 / 8) / 3, 1e-15);
}

TEST(weights_and_missing_cells_count_across_blocks_of_rows) {
    enum {
        ROWS = 9000
    };
    SCRATCH(arena);
    const Matrix matrix = matrix_create(arena, ROWS, 2);
    double *weights = ARENA_ARRAY(arena, double, ROWS);

    /* The first half is missing, and then 4 has three times the weight of 0. */
    for (size_t row = 0; row < ROWS; row++) {
        matrix_row(&matrix, row)[0] = row < ROWS / 2 ? (double)NAN : 4.0 * (double)(row % 2);
        matrix_row(&matrix, row)[1] = (double)NAN;
        weights[row] = row % 2 == 1 ? 3 : 1;
    }
    const Sample sample = {.matrix = matrix, .weights = weights, .has_missing = true};
    Task task = task_start(2, NULL);
    Scaling scaling;
    assert_ok(scaling_fit(&sample, SCALE_Z, arena, &scaling, &task), &task.error);

    assert_near(scaling.offsets[0], 3, 1e-12);
    assert_near(scaling.divisors[0], sqrt(3), 1e-12);
    assert_near(scaling.offsets[1], 0, 0);
    assert_near(scaling.divisors[1], 1, 0);
}
