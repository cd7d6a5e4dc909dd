#include "support/lab.h"
#include "support/partitions.h"

#include <math.h>

static const char *const shapes[] = {"full", "tied", "diag", "spherical"};

TEST(labels_and_criteria_match_scikit_learn) {
    const Matrix expected = fixture_matrix(lab_arena(), "centroids/mixtures.csv");
    for (size_t shape = 0; shape < 4; shape++) {
        const double *values = matrix_row(&expected, shape);
        const char *run = arena_format(
            lab_arena(),
            "open \"%s\"; use a:e scale=none; gmm k=3 covariance=%s tol=1e-10 max_iter=1000 as=%s",
            lab_fixture("centroids/rows.csv"), shapes[shape], shapes[shape]);

        json_t *fit = lab_json("%s", run);
        assert_near(lab_number(fit, "log_likelihood"), values[0], 1e-5);
        assert_near(lab_number(fit, "bic"), values[1], 1e-5);
        assert_near(lab_number(fit, "aic"), values[2], 1e-5);

        json_t *columns =
            lab_json("%s; let top = max(*.p*); let all = sum(*.p*); describe top all", run);
        assert_near(lab_number(columns, "columns.0.mean"), values[3], 1e-5);
        assert_near(lab_number(columns, "columns.1.min"), 1, 1e-12);

        lab_json("%s; export ours.csv %s; open \"%s\"; export theirs.csv %s", run, shapes[shape],
                 lab_fixture("centroids/labels.csv"), shapes[shape]);
        assert_string_equal(lab_read("ours.csv"), lab_read("theirs.csv"));
    }
}

TEST(bic_follows_from_the_likelihood_and_the_parameters) {
    lab_write("five.csv", "x\n1\n2\n3\n4\n5\n");
    const char *run = "open five.csv; use x scale=none; gmm k=1 reg_covar=0";
    json_t *fit = lab_json("%s", run);
    assert_near(lab_number(fit, "log_likelihood"), -8.827561, 1e-6);
    assert_near(lab_number(fit, "bic"), 20.873997, 1e-6);
    assert_true(isnan(lab_number(fit, "entropy")));
    assert_contains(lab_text("%s", run), "lower is better");

    static const double parameters[] = {44, 24, 26, 17};
    for (size_t shape = 0; shape < 4; shape++) {
        fit = lab_json("open sample:iris; gmm k=3 covariance=%s", shapes[shape]);
        assert_true(lab_number(fit, "parameters") == parameters[shape]);
    }
}

TEST(entropy_is_one_for_groups_far_apart) {
    const Matrix matrix = made_blobs(lab_arena(), 100, 2, 2, 50, 1);
    lab_write_matrix("apart.csv", &matrix);
    assert_near(lab_number(lab_json("open apart.csv; gmm k=2"), "entropy"), 1, 1e-12);
}

TEST(collapsed_fits_are_marked_and_cannot_win_a_sweep) {
    const Matrix answers = made_answers(lab_arena(), 500, 4, 2);
    lab_write_matrix("answers.csv", &answers);

    json_t *sweep = lab_json("open answers.csv; sweep gmm k=1..8 covariance=diag");
    assert_contains(lab_dump(sweep, "warnings"), "collapsed");
    const int suggested = (int)lab_number(sweep, "suggested");
    for (int k = 1; k <= 8; k++) {
        json_t *fit = lab_json("open answers.csv; gmm k=%d covariance=diag", k);
        const double listed = lab_number(sweep, arena_format(lab_arena(), "bic.%d", k - 1));
        const bool collapsed = json_is_true(lab_at(fit, "collapsed"));
        assert_int_equal(isnan(listed) != 0, collapsed);
        assert_true(collapsed ? k != suggested : listed == lab_number(fit, "bic"));
        /* No honest fit comes near this; the one-component BIC is about 5,700. */
        assert_true(collapsed || listed > 4500);
    }
}

TEST(a_total_beside_its_items_is_a_collapse) {
    const char *start = "open sample:iris; drop species; let total = sum(*)";
    assert_contains(lab_dump(lab_json("%s; gmm k=2", start), "warnings"), "collapsed");
    assert_contains(lab_text("%s; sweep gmm k=1..3; plot", start), "every fit collapsed");
}

TEST(a_singular_covariance_without_a_ridge_is_refused) {
    lab_write("lone.csv", "x\n1\n2\n3\n100\n");
    assert_contains(lab_error("open lone.csv; use x; gmm k=2 n_init=1 reg_covar=0"),
                    "Raise reg_covar");
}

TEST(correlations_among_thousands_of_columns_are_declined) {
    const Matrix matrix = made_blobs(lab_arena(), 6, 2001, 2, 3, 1);
    lab_write_matrix("wide.csv", &matrix);
    assert_contains(lab_error("open wide.csv; use *; gmm k=2"), "Try covariance=diag");
    assert_true(isfinite(lab_number(lab_json("open wide.csv; use *; gmm covariance=diag"), "bic")));
}

TEST(ellipses_are_drawn_only_on_axes_that_the_mixture_knows) {
    const char *start = "open sample:penguins; use bill* flipper*; gmm k=3";
    assert_contains(lab_text("%s; plot", start), "each ellipse");
    assert_contains(lab_text("%s; plot of=gmm x=bill_depth_mm y=bill_length_mm", start),
                    "each ellipse");
    assert_lacks(lab_text("%s; plot of=gmm x=body_mass_g y=bill_length_mm", start), "each ellipse");
}
