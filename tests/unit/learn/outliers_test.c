#include "learn/cluster/outliers.h"

#include "base/macros.h"
#include "support/partitions.h"

static Outliers mahalanobis(Arena *arena, const Matrix *matrix, double support,
                            MahalanobisNotes *notes, size_t threads) {
    Task task = task_start(threads, NULL);
    Outliers outliers;
    const MahalanobisOptions options = {support, 0.001, 42};
    assert_ok(outliers_mahalanobis(matrix, &options, 5, arena, &outliers, notes, &task),
              &task.error);
    return outliers;
}

static Outliers local(Arena *arena, const Matrix *matrix, size_t k) {
    Task task = task_start(2, NULL);
    Outliers outliers;
    LocalNotes notes;
    assert_ok(outliers_local(matrix, &(LocalOptions){.k = k}, 5, arena, &outliers, &notes, &task),
              &task.error);
    return outliers;
}

static Outliers isolation(Arena *arena, const Matrix *matrix, size_t trees, size_t threads) {
    Task task = task_start(threads, NULL);
    Outliers outliers;
    const IsolationOptions options = {trees, 128, 42};
    assert_ok(outliers_isolation(matrix, &options, 5, arena, &outliers, &task), &task.error);
    return outliers;
}

static size_t count_flagged(const Outliers *outliers, size_t rows) {
    size_t flagged = 0;
    for (size_t row = 0; row < rows; row++) {
        flagged += outliers->scores[row] > outliers->threshold;
    }
    return flagged;
}

TEST(scores_match_scikit_learn) {
    SCRATCH(scratch);
    const Matrix fixture = fixture_matrix(scratch, "density/outliers.csv");
    const Matrix points = first_columns(scratch, &fixture, 3);
    MahalanobisNotes notes;
    const Outliers robust = mahalanobis(scratch, &points, 0.5, &notes, 2);
    const Outliers factors = local(scratch, &points, 25);
    const Outliers forest = isolation(scratch, &points, 3000, 2);

    /* scikit-learn reweights only once, and the forests' scores have a standard error near 0.003.
     */
    for (size_t row = 0; row < points.rows; row++) {
        const double *expected = matrix_row(&fixture, row) + 3;
        assert_near(sqrt(robust.scores[row]), sqrt(expected[0]), 0.12 * (1 + sqrt(expected[0])));
        assert_near(factors.scores[row], expected[1], 1e-8);
        assert_near(forest.scores[row], expected[2], 0.012);
        assert_true(row < 180 || robust.scores[row] > robust.threshold);
    }
}

TEST(a_clump_leaves_the_distances_of_the_clean_rows_alone) {
    SCRATCH(scratch);
    const Matrix fixture = fixture_matrix(scratch, "density/outliers.csv");
    const Matrix points = first_columns(scratch, &fixture, 3);
    MahalanobisNotes notes;
    const Outliers robust = mahalanobis(scratch, &points, 0, &notes, 1);
    const Outliers clean = mahalanobis(scratch, &(Matrix){180, 3, points.values}, 1, &notes, 1);
    for (size_t row = 0; row < 180; row++) {
        const double expected = sqrt(clean.scores[row]);
        assert_near(sqrt(robust.scores[row]), expected, 0.05 * (1 + expected));
    }
    assert_int_equal(count_flagged(&robust, 200) - count_flagged(&robust, 180), 20);
}

TEST(full_support_gives_the_classical_distance) {
    SCRATCH(scratch);
    MahalanobisNotes notes;
    const Matrix matrix = {5, 1, (double[]){1, 2, 3, 4, 10}};
    const Outliers outliers = mahalanobis(scratch, &matrix, 1, &notes, 1);
    assert_near(outliers.scores[4], 36.0 / 10, 1e-12);

    /* 4 x, where 2 (asin(sqrt x) + sqrt(x - x^2)) / pi, the beta distribution here, is 0.999. */
    assert_near(outliers.threshold, 3.9294239, 1e-6);
}

TEST(normal_data_are_flagged_at_about_the_stated_rate) {
    SCRATCH(scratch);
    MahalanobisNotes notes;
    const Matrix matrix = made_blobs(scratch, 20000, 5, 1, 0, 1);
    const Outliers outliers = mahalanobis(scratch, &matrix, 0, &notes, 1);
    assert_in_range(count_flagged(&outliers, matrix.rows), 8, 36);
    assert_memory_equal(outliers.scores, mahalanobis(scratch, &matrix, 0, &notes, 3).scores,
                        matrix.rows * sizeof(double));
}

typedef enum Method {
    MAHALANOBIS,
    LOCAL,
    ISOLATION,
} Method;

static Outliers by_default(Arena *arena, const Matrix *matrix, Method method) {
    if (method != ISOLATION) {
        return method == LOCAL ? local(arena, matrix, size_min(20, matrix->rows / 2))
                               : mahalanobis(arena, matrix, 0, &(MahalanobisNotes){0}, 1);
    }
    Task task = task_start(1, NULL);
    Outliers outliers;
    const IsolationOptions options = {100, size_min(256, matrix->rows), 42};
    assert_ok(outliers_isolation(matrix, &options, 5, arena, &outliers, &task), &task.error);
    return outliers;
}

/* The shares are 0.1% and 1%. Flags come in bunches, so the bounds are wider than Poisson's. */
TEST(each_limit_flags_about_its_share_of_normal_rows_at_any_shape) {
    const size_t shapes[][2] = {{30, 2}, {30, 10}, {60, 42}, {200, 4}, {300, 42}, {35000, 2}};
    for (Method method = MAHALANOBIS; method <= ISOLATION; method++) {
        for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
            size_t rows = 0;
            size_t flagged = 0;
            for (; rows < 300; rows += shapes[shape][0]) {
                SCRATCH(scratch);
                const Matrix matrix =
                    made_blobs(scratch, shapes[shape][0], shapes[shape][1], 1, 0, rows);
                const Outliers outliers = by_default(scratch, &matrix, method);
                flagged += count_flagged(&outliers, matrix.rows);
            }
            const double expected = (double)rows * (method == MAHALANOBIS ? 0.001 : 0.01);
            assert_near((double)flagged, expected, 0.4 * expected + 5 * sqrt(expected));
        }
    }
}

TEST(each_limit_allows_for_a_factor_that_the_columns_share) {
    SCRATCH(scratch);
    const Matrix matrix = made_blobs(scratch, 3000, 12, 1, 0, 8);
    for (size_t cell = 0; cell < matrix.rows * matrix.columns; cell++) {
        matrix.values[cell] += cell % 12 > 0 ? matrix.values[cell - cell % 12] : 0;
    }
    for (Method method = MAHALANOBIS; method <= ISOLATION; method++) {
        const Outliers outliers = by_default(scratch, &matrix, method);
        assert_true(count_flagged(&outliers, matrix.rows) <= (method == MAHALANOBIS ? 12 : 60));
    }
}

TEST(each_limit_flags_planted_rows_at_any_shape) {
    const size_t shapes[][2] = {{30, 2}, {60, 10}, {300, 42}, {5000, 3}};
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        SCRATCH(scratch);
        const Matrix matrix = made_blobs(scratch, shapes[shape][0], shapes[shape][1], 1, 0, 7);
        for (size_t column = 0; column < matrix.columns; column++) {
            matrix_row(&matrix, 0)[column] = 8;
            matrix_row(&matrix, 1)[column] = column % 2 == 0 ? -8 : 8;
        }
        for (Method method = MAHALANOBIS; method <= ISOLATION; method++) {
            const Outliers outliers = by_default(scratch, &matrix, method);
            assert_int_equal(count_flagged(&outliers, 2), 2);
        }
    }
}

TEST(a_total_beside_its_items_changes_nothing) {
    SCRATCH(scratch);
    MahalanobisNotes notes;
    const Matrix all = made_blobs(scratch, 200, 4, 1, 0, 2);
    for (size_t row = 0; row < all.rows; row++) {
        double *values = matrix_row(&all, row);
        values[3] = values[0] + values[1] + values[2];
    }
    const Matrix items = first_columns(scratch, &all, 3);
    const Outliers expected = mahalanobis(scratch, &items, 0, &notes, 1);
    const Outliers outliers = mahalanobis(scratch, &all, 0, &notes, 1);
    assert_int_equal(notes.rank, 3);
    assert_true(notes.redundant[3]);
    assert_memory_equal(outliers.scores, expected.scores, all.rows * sizeof(double));
}

TEST(a_wild_row_is_found_and_hides_no_column) {
    SCRATCH(scratch);
    MahalanobisNotes notes;
    const Matrix matrix = made_blobs(scratch, 300, 3, 1, 0, 3);
    matrix.values[0] = matrix.values[1] = matrix.values[2] = 999999999;
    assert_int_equal(mahalanobis(scratch, &matrix, 0, &notes, 1).top[0], 0);
    assert_int_equal(notes.rank, 3);
    assert_false(notes.widened);
}

TEST(a_value_that_most_rows_share_widens_the_support) {
    SCRATCH(scratch);
    MahalanobisNotes notes;
    const Matrix matrix = made_blobs(scratch, 2000, 3, 1, 0, 4);
    for (size_t row = 0; row < matrix.rows; row++) {
        matrix_row(&matrix, row)[1] = row % 3 == 0 ? 0.7 : 0.1;
    }
    matrix.values[0] = 12;
    assert_int_equal(mahalanobis(scratch, &matrix, 0.5, &notes, 1).top[0], 0);
    assert_true(notes.widened);
    assert_int_equal(notes.support, 1500);
}

TEST(each_method_blames_the_planted_value) {
    SCRATCH(scratch);
    MahalanobisNotes notes;
    const Matrix matrix = made_blobs(scratch, 131, 4, 1, 0, 5);
    matrix_row(&matrix, 130)[2] = -25;
    const Outliers found[] = {mahalanobis(scratch, &matrix, 0, &notes, 1),
                              local(scratch, &matrix, 20), isolation(scratch, &matrix, 100, 1)};
    for (size_t method = 0; method < 3; method++) {
        const double *blame = found[method].blame.values;
        assert_int_equal(found[method].top[0], 130);
        assert_true(-blame[2] > fabs(blame[0]) + fabs(blame[1]) + fabs(blame[3]));
    }
    assert_memory_equal(found[2].scores, isolation(scratch, &matrix, 100, 3).scores,
                        matrix.rows * sizeof(double));
}

TEST(piles_of_copies_do_not_make_their_neighbours_outliers) {
    SCRATCH(scratch);
    const Matrix answers = made_answers(scratch, 3000, 4, 6);
    const Outliers outliers = local(scratch, &answers, 20);
    assert_true(outliers.scores[outliers.top[0]] < 3);

    const Matrix same = matrix_create(scratch, 200, 2);
    assert_near(local(scratch, &same, 20).scores[0], 1, 0);
    assert_near(isolation(scratch, &same, 10, 1).scores[0], 0.5, 1e-12);
}
