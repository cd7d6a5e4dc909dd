#include "base/sort.h"
#include "learn/judge/discreteness.h"
#include "learn/judge/twin.h"
#include "learn/judge/twin/twin_kernel.h"
#include "num/correlation.h"
#include "num/distribution.h"
#include "support/check.h"
#include "support/populations.h"

#include <math.h>

static Matrix sample_of(const char *name, size_t rows, size_t columns, Arena *arena) {
    return population_sample(population_named(name), &(Design){rows, columns}, 5, arena);
}

static Matrix twin_of(const Matrix *real, size_t threads, Arena *arena) {
    Task task = task_start(threads, NULL);
    TwinModel model;
    Sample twin;
    assert_ok(twin_fit(SAMPLE_OF(*real), 1, arena, &model, &task), &task.error);
    assert_ok(twin_draw(&model, 2, arena, &twin, &task), &task.error);
    return twin.matrix;
}

static double *sorted_values(const double *values, size_t count, Arena *arena) {
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, count);
    double *sorted = ARENA_ARRAY(arena, double, count);
    Error error;
    assert_ok(sort_order(values, count, order, &error), &error);
    for (size_t index = 0; index < count; index++) {
        sorted[index] = values[order[index]];
    }
    return sorted;
}

/* Kolmogorov's distance stays under 1.95 / sqrt(n) in 999 samples of 1,000. */
static void check_normals(void) {
    const size_t count = 40001;
    SCRATCH(arena);
    double *values = ARENA_ARRAY(arena, double, count);
    double *plain = ARENA_ARRAY(arena, double, count);
    KERNEL_CHOOSE(twin_kernels)->normals(random_derive(3, 0), values, count);
    twin_kernels_baseline.normals(random_derive(3, 0), plain, count);
    assert_memory_equal(values, plain, count * sizeof *values);

    const double *sorted = sorted_values(values, count, arena);
    for (size_t index = 0; index < count; index++) {
        assert_near(distribution_normal_below(sorted[index]), (double)index / (double)count,
                    1.95 / sqrt((double)count));
    }
    for (size_t lag = 1; lag <= 32; lag++) {
        assert_near(correlation_pearson(values, values + lag, count - lag), 0, 0.02);
    }
}

TEST(the_vector_normals_are_normal_and_independent_at_every_level) {
    each_kernel_level(check_normals);
}

TEST(a_twin_has_the_same_values_and_nearly_the_same_correlations) {
    const char *const kinds[] = {"lognormal", "yes/no items", "Likert with a floor", "parabola"};
    for (size_t kind = 0; kind < 4; kind++) {
        SCRATCH(arena);
        const Matrix real = sample_of(kinds[kind], 4000, 3, arena);
        const Matrix twin = twin_of(&real, 1, arena);

        for (size_t column = 0; column < 3; column++) {
            const double *own = matrix_take_column(arena, &real, column);
            const double *copy = matrix_take_column(arena, &twin, column);
            const size_t next = (column + 1) % 3;
            assert_memory_equal(sorted_values(own, 4000, arena), sorted_values(copy, 4000, arena),
                                4000 * sizeof *own);
            assert_near(correlation_pearson(copy, matrix_take_column(arena, &twin, next), 4000),
                        correlation_pearson(own, matrix_take_column(arena, &real, next), 4000),
                        0.05);
        }
    }
}

TEST(twins_do_not_depend_on_the_threads_and_survive_odd_shapes) {
    SCRATCH(arena);
    const Matrix real = sample_of("one factor", 9000, 4, arena);
    assert_memory_equal(twin_of(&real, 1, arena).values, twin_of(&real, 3, arena).values,
                        real.rows * real.columns * sizeof(double));

    const Matrix wide = sample_of("noise", 3, 9, arena);
    for (size_t row = 0; row < wide.rows; row++) {
        matrix_row(&wide, row)[0] = 7;
    }
    assert_near(twin_of(&wide, 1, arena).values[0], 7, 0);
}

TEST(jitter_fills_the_steps_of_a_scale_but_not_a_gap_in_it) {
    SCRATCH(arena);
    const double steps[] = {11, 0, 2, 12, 1, 10};
    const Matrix values = matrix_create(arena, 600, 1);
    for (size_t row = 0; row < values.rows; row++) {
        values.values[row] = steps[row % 6];
    }
    Task task = task_start(1, NULL);
    Discreteness discreteness;
    Matrix jittered;
    assert_ok(discreteness_measure(SAMPLE_OF(values), arena, &discreteness, &task), &task.error);
    assert_ok(discreteness_jitter(&discreteness, &values, 1, arena, &jittered, &task), &task.error);

    double widest = 0;
    for (size_t row = 0; row < values.rows; row++) {
        widest = fmax(widest, fabs(jittered.values[row] - values.values[row]));
    }
    assert_near(widest, 0.495, 0.005);
    assert_true(discreteness.coarse);
}

TEST(short_scales_and_floors_are_coarse) {
    const char *const kinds[] = {"Likert", "censored", "one factor"};
    for (size_t kind = 0; kind < 3; kind++) {
        SCRATCH(arena);
        const Matrix real = sample_of(kinds[kind], 300, 4, arena);
        Task task = task_start(1, NULL);
        Discreteness discreteness;
        assert_ok(discreteness_measure(SAMPLE_OF(real), arena, &discreteness, &task), &task.error);
        assert_int_equal(discreteness.short_columns, kind == 0 ? 4 : 0);
        assert_int_equal(discreteness.coarse, kind < 2);
    }
}
