#include "learn/judge/outcome.h"
#include "learn/judge/predictors.h"
#include "num/distribution.h"
#include "support/check.h"

#include <math.h>

/* The columns of classes.csv, and the lines of three_step.csv. */
enum {
    LABEL,
    FIRST_PROBABILITY,
    X = 4,
    Z,
    Y,
    KIND,
    WEIGHT
};
enum {
    BCH,
    PAIRS,
    PLAIN,
    CORRECTED,
    WEIGHTED,
    SURVEY
};

typedef struct Study {
    Matrix data;
    Membership membership;
    const double *expected;
} Study;

static Matrix take_columns(Arena *arena, const Matrix *data, size_t first, size_t count) {
    const Matrix taken = matrix_create(arena, data->rows, count);
    for (size_t cell = 0; cell < taken.rows * count; cell++) {
        taken.values[cell] = matrix_row(data, cell / count)[first + cell % count];
    }
    return taken;
}

static int32_t *take_labels(Arena *arena, const Matrix *data, size_t column) {
    int32_t *labels = ARENA_ARRAY(arena, int32_t, data->rows);
    for (size_t row = 0; row < data->rows; row++) {
        labels[row] = (int32_t)matrix_row(data, row)[column];
    }
    return labels;
}

static Study study_of(Arena *arena, size_t line) {
    const Matrix data = fixture_matrix(arena, "judge/classes.csv");
    const Matrix expected = fixture_matrix(arena, "judge/three_step.csv");
    Study study = {
        data, {data.rows, 3, take_labels(arena, &data, LABEL)}, matrix_row(&expected, line)};
    if (line == BCH || line == CORRECTED || line == WEIGHTED) {
        const Matrix probabilities = take_columns(arena, &data, FIRST_PROBABILITY, 3);
        Error error;
        assert_ok(membership_measure_errors(&study.membership, &probabilities, arena, &error),
                  &error);
    }
    if (line >= WEIGHTED) {
        study.membership.weights = matrix_take_column(arena, &data, WEIGHT);
    }
    return study;
}

static Welch compare_means(Arena *arena, const Study *study) {
    Welch welch;
    Error error;
    assert_ok(outcome_welch(&study->membership, matrix_take_column(arena, &study->data, Y), arena,
                            &welch, &error),
              &error);
    return welch;
}

static ChiSquare compare_shares(Arena *arena, const Study *study) {
    ChiSquare test;
    Error error;
    assert_ok(outcome_chi_square(&study->membership, take_labels(arena, &study->data, KIND), 3,
                                 arena, &test, &error),
              &error);
    return test;
}

TEST(bch_is_a_weighted_regression_clustered_by_row) {
    SCRATCH(arena);
    const Study study = study_of(arena, BCH);
    const Welch welch = compare_means(arena, &study);
    const ChiSquare test = compare_shares(arena, &study);

    assert_true(welch.corrected && test.corrected);
    for (size_t index = 0; index < 3; index++) {
        assert_near(welch.groups[index].mean, study.expected[index], 1e-10);
        assert_near(matrix_row(&test.shares, 2)[index], study.expected[5 + index], 1e-10);
    }
    assert_near(welch.eta_squared, study.expected[3], 1e-10);
    assert_near(welch.contrasts.pairs[1].statistic, study.expected[4], 1e-9);
}

TEST(pairs_of_certain_groups_get_the_tests_of_r) {
    SCRATCH(arena);
    const Study study = study_of(arena, PAIRS);
    const Contrast *pairs = compare_means(arena, &study).contrasts.pairs;

    for (size_t pair = 0; pair < 3; pair++) {
        assert_near(pairs[pair].adjusted_p / study.expected[pair], 1, 1e-8);
    }
    assert_near(pairs[0].low, study.expected[3], 1e-10);
    assert_near(pairs[0].high, study.expected[4], 1e-10);
    assert_near(compare_shares(arena, &study).contrasts.pairs[1].statistic, study.expected[5],
                1e-9);
}

TEST(sampling_weights_give_the_errors_of_a_survey) {
    SCRATCH(arena);
    const Study study = study_of(arena, SURVEY);
    const GroupMean first = compare_means(arena, &study).groups[0];
    const double quantile = distribution_t_quantile(0.975, (double)first.count - 1);
    assert_near(first.mean, study.expected[0], 1e-10);
    assert_near((first.high - first.mean) / quantile, study.expected[1], 1e-10);

    /* The design effect is estimated under independence here, and from the cells there. */
    const double statistic = distribution_chi_square_quantile(1 - study.expected[2], 4);
    assert_near(compare_shares(arena, &study).statistic / statistic, 1, 0.05);
}

TEST(the_regression_is_that_of_nnet_and_of_a_general_optimiser) {
    for (size_t line = PLAIN; line <= WEIGHTED; line++) {
        SCRATCH(arena);
        const Study study = study_of(arena, line);
        const Matrix design = take_columns(arena, &study.data, X, 2);
        Regression regression;
        Task task = task_start(2, NULL);
        assert_ok(predictors_fit(&study.membership, &design, 1, arena, &regression, &task),
                  &task.error);

        /* R has the intercept first. */
        for (size_t index = 0; index < 6; index++) {
            const Coefficient *found =
                predictors_coefficient(&regression, index / 3, (index + 2) % 3);
            assert_near(found->value, study.expected[index], 1e-4);
            assert_near(found->error, study.expected[6 + index], 1e-4);
        }
        if (line == PLAIN) {
            assert_near(regression.overall.statistic, study.expected[12], 1e-4);
        }
    }
}
