#include "base/random.h"
#include "learn/judge/twin.h"
#include "num/correlation.h"
#include "support/check.h"

#include <math.h>

enum {
    ROWS = 2000,
    NUMBERS = 2,
    CATEGORIES = 4,
    COLUMNS = NUMBERS + CATEGORIES,
};

static const SampleColumn kinds[COLUMNS] = {{FEATURE_NUMBER, 0},  {FEATURE_NUMBER, 1},
                                            {FEATURE_NOMINAL, 2}, {FEATURE_NOMINAL, 2},
                                            {FEATURE_NOMINAL, 2}, {FEATURE_NOMINAL, 2}};

/* Two correlated numbers, of which the first is higher in the second and the last category. */
static Sample mixed_sample(bool has_missing, Arena *arena) {
    const Sample sample = {.matrix = matrix_create(arena, ROWS, COLUMNS),
                           .columns = kinds,
                           .has_missing = has_missing};
    Random random = random_stream(3, 0);
    for (size_t row = 0; row < ROWS; row++) {
        double *values = matrix_row(&sample.matrix, row);
        const size_t category = random_below(&random, CATEGORIES + 2) % CATEGORIES;
        values[NUMBERS + category] = 1;
        values[0] = random_normal(&random) + (double)(category % 2);
        values[1] = has_missing && row % 3 == 0 ? (double)NAN : values[0] + random_normal(&random);
        for (size_t column = NUMBERS; has_missing && row % 7 == 0 && column < COLUMNS; column++) {
            values[column] = (double)NAN;
        }
    }
    return sample;
}

static void assert_same_cells(const Matrix *real, const Matrix *twin) {
    double surplus[COLUMNS] = {0};
    for (size_t row = 0; row < ROWS; row++) {
        double categories = 0;
        for (size_t column = 0; column < COLUMNS; column++) {
            const double value = matrix_row(twin, row)[column];
            assert_true(isnan(value) == isnan(matrix_row(real, row)[column]));
            surplus[column] += isnan(value) ? 0 : value - matrix_row(real, row)[column];
            categories += column >= NUMBERS ? value : 0;
        }
        assert_true(isnan(categories) || categories == 1);
    }
    for (size_t column = 0; column < COLUMNS; column++) {
        assert_near(surplus[column], 0, 1e-9);
    }
}

static void check_twin(bool has_missing) {
    SCRATCH(scratch);
    const Sample real = mixed_sample(has_missing, scratch);
    Task task = task_start(2, NULL);
    TwinModel model;
    Sample twin;
    assert_ok(twin_fit(&real, 1, scratch, &model, &task), &task.error);
    assert_ok(twin_draw(&model, 2, scratch, &twin, &task), &task.error);
    assert_int_equal(sample_kind(&twin, NUMBERS), FEATURE_NOMINAL);
    assert_same_cells(&real.matrix, &twin.matrix);

    /* Three standard errors of a correlation. */
    const double tolerance = 3 / sqrt(ROWS);
    Matrix expected;
    Matrix found;
    assert_ok(correlation_matrix(&real.matrix, CORRELATION_PEARSON, scratch, &expected, &task),
              &task.error);
    assert_ok(correlation_matrix(&twin.matrix, CORRELATION_PEARSON, scratch, &found, &task),
              &task.error);
    for (size_t cell = 0; cell < found.rows * found.columns; cell++) {
        assert_near(found.values[cell], expected.values[cell], tolerance);
    }
}

TEST(a_twin_has_one_category_in_a_row_with_the_real_counts_and_correlations) {
    check_twin(false);
}

TEST(a_twin_lacks_the_cells_that_the_real_rows_lack) {
    check_twin(true);
}

/* The values 0 and 1 fill half of the rows each, but 1 has three quarters of the weight. */
TEST(a_twin_has_the_weighted_marginals_and_weights_that_bear_on_no_value) {
    enum {
        COUNT = 2000
    };
    SCRATCH(scratch);
    double *weights = ARENA_ARRAY(scratch, double, COUNT);
    const Sample real = {.matrix = matrix_create(scratch, COUNT, 1), .weights = weights};
    for (size_t row = 0; row < COUNT; row++) {
        real.matrix.values[row] = 2 * row >= COUNT;
        weights[row] = 0.5 + real.matrix.values[row];
    }
    Task task = task_start(1, NULL);
    TwinModel model;
    Sample twin;
    assert_ok(twin_fit(&real, 1, scratch, &model, &task), &task.error);
    assert_ok(twin_draw(&model, 2, scratch, &twin, &task), &task.error);

    double plain = 0;
    double weighted = 0;
    for (size_t row = 0; row < COUNT; row++) {
        plain += twin.matrix.values[row] / COUNT;
        weighted += twin.weights[row] * twin.matrix.values[row] / COUNT;
    }
    assert_near(plain, 0.75, 1e-9);
    assert_near(weighted, 0.75, 0.02);
}
