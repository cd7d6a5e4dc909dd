#include "table/features.h"

#include "support/check.h"
#include "support/tables.h"
#include "table/features/bookkeeping.h"

#include <string.h>

static Status build(const Table *table, ScaleKind scale, MissingRule missing, Arena *arena,
                    Features *features, Task *task) {
    const ColumnList columns = all_columns(table);
    return features_build(&columns, table_all_rows(arena, table),
                          (Preparation){.missing = missing, .scale = scale}, arena, features, task);
}

static Features built(const char *text, ScaleKind scale, MissingRule missing, Arena *arena) {
    const Table table = made_table(arena, text);
    Task task = task_start(2, NULL);
    Features features;
    assert_ok(build(&table, scale, missing, arena, &features, &task), &task.error);
    return features;
}

static void assert_refused(const char *text, ScaleKind scale, const char *part) {
    SCRATCH(scratch);
    const Table table = made_table(scratch, text);
    Task task = task_start(2, NULL);
    Features features;
    assert_fails(build(&table, scale, MISSING_DROP, scratch, &features, &task), &task.error, part);
}

TEST(rows_are_sorted_by_value_and_remember_their_place) {
    SCRATCH(scratch);
    const Features features =
        built("a,b\n2,1\n1,9\n2,0\n,4\n1,9\n-1,5", SCALE_NONE, MISSING_DROP, scratch);
    assert_memory_equal(features.rows, ((uint32_t[]){5, 1, 4, 2, 0}), 5 * sizeof(uint32_t));
    assert_memory_equal(features.sample.matrix.values, ((double[]){-1, 5, 1, 9, 1, 9, 2, 0, 2, 1}),
                        10 * sizeof(double));
    assert_int_equal(features.distinct_rows, 4);
    assert_int_equal(features.incomplete_rows, 1);
}

TEST(a_constant_is_left_out_and_its_missing_cells_cost_no_rows) {
    SCRATCH(scratch);
    const Features features =
        built("a,ticked,empty,late\n1,1,,5\n2,,,5\n3,,,5\n,1,,6", SCALE_Z, MISSING_DROP, scratch);
    assert_int_equal(features.sample.matrix.rows, 3);
    assert_int_equal(features.sample.matrix.columns, 1);
    assert_string_equal(column_list_text(scratch, &features.constants), "ticked, empty and late");
    assert_near(features.sample.matrix.values[2], sqrt(1.5), 1e-15);
}

TEST(missing_cells_are_filled_before_scaling) {
    SCRATCH(scratch);
    const char *text = "a\n1\n\n2\n3\n10";
    assert_near(built(text, SCALE_Z, MISSING_MEDIAN, scratch).fills[0], 2.5, 0);

    const Features features = built(text, SCALE_Z, MISSING_MEAN, scratch);
    assert_near(features.scaling.divisors[0], sqrt(50.0 / 5), 1e-14);
    assert_int_equal(features.incomplete_rows, 1);

    Task task = task_start(1, NULL);
    Matrix raw;
    assert_ok(features_raw(&features, scratch, &raw, &task), &task.error);
    assert_memory_equal(raw.values, ((double[]){1, 2, 3, 4, 10}), 5 * sizeof(double));
}

TEST(missing_cells_pass_through_each_transform_for_a_method_that_takes_them) {
    const double first_columns[][3] = {
        [TRANSFORM_NONE] = {1, 2, 4},
        [TRANSFORM_LOG] = {0, M_LN2, 2 * M_LN2},
        [TRANSFORM_RANK] = {1, 2, 3},
    };
    for (TransformKind transform = TRANSFORM_NONE; transform <= TRANSFORM_RANK; transform++) {
        SCRATCH(scratch);
        const Table table = made_table(scratch, "a,b\n,7\n4,5\n1,\n,7\n2,6");
        const ColumnList columns = all_columns(&table);
        const Preparation preparation = {
            .missing = MISSING_KEEP, .transform = transform, .scale = SCALE_MINMAX};
        Task task = task_start(2, NULL);
        Features features;
        assert_ok(features_build(&columns, table_all_rows(scratch, &table), preparation, scratch,
                                 &features, &task),
                  &task.error);

        const Matrix *matrix = &features.sample.matrix;
        const double *expected = first_columns[transform];
        assert_true(features.sample.has_missing);
        assert_memory_equal(features.rows, ((uint32_t[]){2, 4, 1, 0, 3}), 5 * sizeof(uint32_t));
        assert_int_equal(features.distinct_rows, 4);
        assert_true(isnan(matrix_row(matrix, 0)[1]) && isnan(matrix_row(matrix, 3)[0]));
        assert_near(matrix_row(matrix, 1)[0],
                    (expected[1] - expected[0]) / (expected[2] - expected[0]), 1e-15);
        assert_near(matrix_row(matrix, 1)[1],
                    transform == TRANSFORM_NONE  ? 0.5
                    : transform == TRANSFORM_LOG ? log(6.0 / 5) / log(7.0 / 5)
                                                 : 1 / 2.5,
                    1e-15);
    }
}

TEST(each_feature_has_its_kind_and_text_needs_a_method_that_takes_it) {
    SCRATCH(scratch);
    const Table table = made_table(scratch, "size,rating,colour\n1.5,1,red\n2.5,3,blue\n4,2,red");
    Column rating = *table.columns[1];
    rating.is_ordered = true;
    const ColumnList columns = {3, (const Column *[]){table.columns[0], &rating, table.columns[2]}};
    Task task = task_start(1, NULL);
    Features features;
    assert_fails(build(&table, SCALE_Z, MISSING_DROP, scratch, &features, &task), &task.error,
                 "colour");
    assert_ok(features_build(&columns, table_all_rows(scratch, &table),
                             (Preparation){.takes = TAKES_NOMINAL}, scratch, &features, &task),
              &task.error);

    const FeatureKind kinds[] = {FEATURE_NUMBER, FEATURE_ORDERED, FEATURE_NOMINAL, FEATURE_NOMINAL};
    assert_int_equal(features.sample.matrix.columns, 4);
    for (size_t column = 0; column < 4; column++) {
        assert_int_equal(sample_kind(&features.sample, column), kinds[column]);
    }
}

TEST(other_rows_get_the_fitted_scaling_and_fills) {
    SCRATCH(scratch);
    const Features fitted = built("a,b\n0,1\n4,3", SCALE_MINMAX, MISSING_MEAN, scratch);
    const Table table = made_table(scratch, "a,b\n8,");
    const ColumnList columns = all_columns(&table);
    Task task = task_start(1, NULL);
    Features features;
    assert_ok(features_build_like(&fitted, &columns, table_all_rows(scratch, &table),
                                  (Weighting){0}, scratch, &features, &task),
              &task.error);
    assert_memory_equal(features.sample.matrix.values, ((double[]){2, 0.5}), 2 * sizeof(double));
}

TEST(defaults_skip_text_and_constants) {
    SCRATCH(scratch);
    const Table table = made_table(scratch, "t,a,same,empty,b\nx,1,7,,\ny,2,,,3\nz,2,7,,4");
    Roles roles;
    Error error;
    assert_ok(bookkeeping_sort(&table, table_all_rows(scratch, &table), scratch, &roles, &error),
              &error);
    assert_string_equal(column_list_text(scratch, &roles.columns[ROLE_MEASUREMENT]), "a and b");
}

TEST(what_cannot_be_analysed_is_named) {
    assert_refused("a,t\n1,x\n2,y", SCALE_Z, "t holds text");
    assert_refused("a,b\n1,2\n1,2", SCALE_Z, "a and b are constant");
    assert_refused("a,b\n1,2", SCALE_Z, "at least 2");
    assert_refused("a,b\n1,\n2,\n3,\n,1\n,2", SCALE_Z, "b (3) and a (2)");
    assert_refused("a\n1.7e308\n-1.7e308", SCALE_Z, "a holds values as large as");
    assert_refused("a\n1e200\n1", SCALE_NONE, "use scale=z");
    assert_refused("a\n1e-200\n2e-200", SCALE_CENTER, "too little");
}

TEST(extreme_units_can_be_z_scored) {
    SCRATCH(scratch);
    const Features features =
        built("a,b\n1e300,1e-300\n3e300,3e-300", SCALE_Z, MISSING_MEAN, scratch);
    for (size_t index = 0; index < 4; index++) {
        assert_near(features.sample.matrix.values[index], index < 2 ? -1 : 1, 1e-14);
    }
}

/* Tied answers, both zeros, missing cells, and one column of measurements. */
static Matrix made_answers(Arena *arena, size_t rows, size_t columns) {
    const Matrix matrix = made_blobs(arena, rows, columns, 1, 0, 3);
    Random random = random_stream(5, 0);
    for (size_t index = 0; index < rows * columns; index++) {
        const bool measured = index % columns == columns - 1 && index % 2 == 0;
        matrix.values[index] = measured ? matrix.values[index] : round(matrix.values[index]);
        matrix.values[index] = random_below(&random, 50) == 0 ? NAN : matrix.values[index];
    }
    return matrix;
}

static void assert_lexicographic(const Matrix *matrix) {
    for (size_t row = 1; row < matrix->rows; row++) {
        const double *before = matrix_row(matrix, row - 1);
        const double *after = matrix_row(matrix, row);
        size_t column = 0;
        while (column + 1 < matrix->columns && before[column] == after[column]) {
            column++;
        }
        assert_true(before[column] <= after[column]);
    }
}

TEST(neither_row_order_nor_threads_change_a_bit) {
    enum {
        ROWS = 9001,
        COLUMNS = 5
    };
    SCRATCH(scratch);
    const Matrix matrix = made_answers(scratch, ROWS, COLUMNS);
    uint32_t *shuffle = ARENA_ARRAY(scratch, uint32_t, ROWS);
    Random random = random_stream(9, 0);
    random_permutation(&random, shuffle, ROWS);
    const Matrix shuffled = matrix_take_rows(scratch, &matrix, shuffle, ROWS);
    const Table tables[] = {made_table_of(scratch, &matrix), made_table_of(scratch, &shuffled)};

    for (ScaleKind scale = SCALE_Z; scale <= SCALE_NONE; scale++) {
        for (MissingRule missing = MISSING_DROP; missing <= MISSING_MEDIAN; missing++) {
            Features features[2];
            for (size_t index = 0; index < 2; index++) {
                Task task = task_start(1 + 2 * index, NULL);
                assert_ok(build(&tables[index], scale, missing, scratch, &features[index], &task),
                          &task.error);
            }
            assert_int_equal(features[0].sample.matrix.rows, features[1].sample.matrix.rows);
            assert_memory_equal(features[0].sample.matrix.values, features[1].sample.matrix.values,
                                features[0].sample.matrix.rows * COLUMNS * sizeof(double));
            Matrix ordered = features[0].sample.matrix;
            if (scale == SCALE_UNIT) { /* the one scaling that is not monotone in each column */
                Task task = task_start(1, NULL);
                assert_ok(features_raw(&features[0], scratch, &ordered, &task), &task.error);
            }
            assert_lexicographic(&ordered);
        }
    }
}
