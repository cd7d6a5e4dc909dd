#include "learn/judge/agreement.h"
#include "learn/judge/outcome.h"
#include "support/check.h"

#include <math.h>

enum {
    SIDE = 5,
};

static CrossTable cross(Arena *arena, const int32_t *first, const int32_t *second, size_t rows,
                        size_t first_groups, size_t second_groups) {
    CrossTable table;
    Error error;
    assert_ok(
        cross_table_build(first, second, rows, first_groups, second_groups, arena, &table, &error),
        &error);
    return table;
}

static int32_t *labels_of(Arena *arena, const Matrix *matrix, size_t column) {
    int32_t *labels = ARENA_ARRAY(arena, int32_t, matrix->rows);
    for (size_t row = 0; row < matrix->rows; row++) {
        labels[row] = (int32_t)matrix_row(matrix, row)[column];
    }
    return labels;
}

static CrossTable fixture_table(Arena *arena) {
    const Matrix data = fixture_matrix(arena, "judge/labels.csv");
    return cross(arena, labels_of(arena, &data, 0), labels_of(arena, &data, 1), data.rows, 4, 5);
}

static double ami_of(const CrossTable *table) {
    Task task = task_start(1, NULL);
    double ami;
    assert_ok(agreement_ami(table, &ami, &task), &task.error);
    return ami;
}

static size_t kept_of(const CrossTable *table) {
    Task task = task_start(1, NULL);
    int32_t renamed[SIDE + 1];
    assert_ok(agreement_match(table, renamed, &task), &task.error);
    return (size_t)agreement_kept(table, renamed);
}

TEST(agreement_is_that_of_scikit_learn) {
    SCRATCH(arena);
    const CrossTable table = fixture_table(arena);
    const double *expected = fixture_matrix(arena, "judge/agreement.csv").values;

    assert_near(agreement_ari(&table), expected[0], 1e-12);
    assert_near(ami_of(&table), expected[1], 1e-10);
    assert_int_equal(kept_of(&table), (size_t)expected[2]);
    assert_near(agreement_jaccard(&table, 1), expected[3], 1e-12);
}

TEST(trivial_divisions_have_defined_agreement) {
    SCRATCH(arena);
    const int32_t together[] = {1, 1, 1, 1};
    const int32_t apart[] = {1, 2, 3, 4};
    const CrossTable same = cross(arena, together, together, 4, 1, 1);
    const CrossTable singles = cross(arena, apart, apart, 4, 4, 4);
    const CrossTable opposite = cross(arena, together, apart, 4, 1, 4);

    assert_near(agreement_ari(&same), 1, 0);
    assert_near(ami_of(&singles), 1, 0);
    assert_near(agreement_ari(&opposite), 0, 1e-15);
    assert_near(ami_of(&opposite), 0, 1e-15);
}

static double count_in_cell(const CrossTable *table, size_t first, size_t second) {
    for (size_t cell = table->starts[first]; cell < table->starts[first + 1]; cell++) {
        if (table->cells[cell].second == second) {
            return table->cells[cell].count;
        }
    }
    return 0;
}

static size_t best_by_search(const CrossTable *table, size_t first, unsigned taken) {
    if (first > table->first_groups) {
        return (size_t)count_in_cell(table, 0, 0);
    }
    size_t best = best_by_search(table, first + 1, taken);
    for (size_t second = 1; second <= table->second_groups; second++) {
        if ((taken >> second & 1) == 0) {
            const size_t kept = (size_t)count_in_cell(table, first, second) +
                                best_by_search(table, first + 1, taken | 1U << second);
            best = kept > best ? kept : best;
        }
    }
    return best;
}

TEST(the_matching_keeps_as_many_rows_as_any) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        SCRATCH(arena);
        Random random = random_stream(seed, 0);
        const size_t first_groups = random_below(&random, SIDE + 1);
        const size_t second_groups = random_below(&random, SIDE + 1);
        int32_t first[30];
        int32_t second[30];
        for (size_t row = 0; row < 30; row++) {
            first[row] = (int32_t)random_below(&random, first_groups + 1);
            second[row] = (int32_t)random_below(&random, second_groups + 1);
        }
        const CrossTable table = cross(arena, first, second, 30, first_groups, second_groups);
        assert_int_equal(kept_of(&table), best_by_search(&table, 1, 0));
    }
}

TEST(noise_is_no_match_but_pieces_are) {
    SCRATCH(arena);
    const int32_t first[] = {1, 1, 1, 1, 2, 2, 2, 2};
    const int32_t second[] = {1, 1, 2, 2, 0, 0, 0, 3};
    const CrossTable table = cross(arena, first, second, 8, 2, 3);

    assert_near(agreement_jaccard(&table, 1), 0.5, 0);
    assert_near(agreement_jaccard_of_pieces(&table, 1), 1, 0);
    assert_near(agreement_jaccard(&table, 2), 0.25, 0);
}

TEST(welchs_test_and_chi_square_are_those_of_r) {
    SCRATCH(arena);
    const Matrix data = fixture_matrix(arena, "judge/labels.csv");
    const double *expected = fixture_matrix(arena, "judge/tests.csv").values;
    Welch welch;
    Error error;
    const Membership groups = {data.rows, 4, labels_of(arena, &data, 0)};
    assert_ok(outcome_welch(&groups, matrix_take_column(arena, &data, 2), arena, &welch, &error),
              &error);

    assert_near(welch.statistic, expected[0], 1e-9);
    assert_near(welch.lower_degrees, expected[1], 1e-9);
    assert_near(welch.p / expected[2], 1, 1e-8);
    assert_near(welch.eta_squared, expected[3], 1e-12);
    assert_near(welch.groups[1].low, expected[4], 1e-10);
    assert_near(welch.groups[1].high, expected[5], 1e-10);

    ChiSquare test;
    assert_ok(outcome_chi_square(&groups, labels_of(arena, &data, 1),
                                 fixture_table(arena).second_groups, arena, &test, &error),
              &error);
    assert_near(test.statistic, expected[6], 1e-9);
    assert_near(test.p / expected[7], 1, 1e-8);
    assert_near(test.cramers_v, expected[8], 1e-12);
}

TEST(a_group_without_spread_leaves_welchs_test_undefined) {
    SCRATCH(arena);
    const double values[] = {0.1, 0.1, 0.1, 1, 2, 3, 9, (double)NAN};
    const int32_t labels[] = {1, 1, 1, 2, 2, 2, 3, 3};
    Welch welch;
    Error error;
    assert_ok(outcome_welch(&(Membership){8, 3, labels}, values, arena, &welch, &error), &error);

    assert_true(welch.has_constant_group && isnan(welch.p));
    assert_int_equal(welch.compared, 2);
    assert_near(welch.groups[2].mean, 9, 0);
}

/* The definition, pair by pair. */
TEST(under_sampling_weights_a_pair_counts_by_their_product) {
    enum {
        ROWS = 60
    };
    int32_t first[ROWS];
    int32_t second[ROWS];
    double weights[ROWS];
    Random random = random_stream(8, 0);
    for (size_t row = 0; row < ROWS; row++) {
        first[row] = (int32_t)random_below(&random, 3) + 1;
        second[row] = row % 3 > 0 ? first[row] : (int32_t)random_below(&random, 4) + 1;
        weights[row] = 0.1 + 3 * random_uniform(&random);
    }
    double pairs[2][2] = {{0}};
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t other = 0; other < row; other++) {
            pairs[first[row] == first[other]][second[row] == second[other]] +=
                weights[row] * weights[other];
        }
    }

    SCRATCH(arena);
    CrossTable table;
    Error error;
    const Sample sample = {.matrix.rows = ROWS, .weights = weights};
    assert_ok(cross_table_weigh(first, second, &sample, 3, 4, arena, &table, &error), &error);
    assert_near(agreement_ari(&table),
                2 * (pairs[0][0] * pairs[1][1] - pairs[0][1] * pairs[1][0]) /
                    ((pairs[0][0] + pairs[0][1]) * (pairs[0][1] + pairs[1][1]) +
                     (pairs[0][0] + pairs[1][0]) * (pairs[1][0] + pairs[1][1])),
                1e-12);
}
