#include "support/expected.h"

#include <math.h>

static const char *const variances[] = {"equal", "varying"};
static const char *const covariances[] = {"zero", "equal", "varying"};

static json_t *fit_model(const char *use, size_t model) {
    return lab_json("open \"%s\"; use %s; lpa k=2 n_init=8 variances=%s covariances=%s",
                    lab_fixture("latent/scores.csv"), use, variances[model / 3],
                    covariances[model % 3]);
}

static json_t *expected(size_t model) {
    return lab_at(expected_value("latent/fits.json", "lpa"),
                  arena_format(lab_arena(), "%s_%s", variances[model / 3], covariances[model % 3]));
}

/* The fixture lists the two weights, the six means and the six variances. */
static void assert_estimates(json_t *fit, const char *suffix, json_t *values) {
    for (size_t index = 0; index < 14; index++) {
        const char *path =
            index < 2 ? arena_format(lab_arena(), "weights%s.%zu", suffix, index)
                      : arena_format(lab_arena(), "%s%s.%zu.%zu", index < 8 ? "means" : "variances",
                                     suffix, (index - 2) / 3 % 2, (index - 2) % 3);
        const double value = json_number_value(json_array_get(values, index));
        assert_near(lab_number(fit, path), value, 2e-3 * value);
    }
}

static void assert_fit(json_t *fit, json_t *theirs) {
    assert_near(lab_number(fit, "log_likelihood"), lab_number(theirs, "log_likelihood"), 1e-3);
    assert_true(lab_number(fit, "parameters") == lab_number(theirs, "parameters"));
    assert_estimates(fit, "", lab_at(theirs, "estimates"));
    assert_estimates(fit, "_se", lab_at(theirs, "errors"));
}

TEST(six_models_match_mclust_and_a_general_optimiser_in_the_datas_units) {
    for (size_t model = 0; model < 6; model++) {
        json_t *fit = fit_model("x1:x3 scale=none", model);
        assert_fit(fit, lab_at(expected(model), "direct"));
        json_t *mclust = json_object_get(expected(model), "mclust");
        if (mclust != NULL) {
            assert_matches(fit, mclust, 1e-6);
        }
    }
}

TEST(missing_cells_and_sampling_weights_give_the_full_information_fit_and_the_sandwich) {
    for (size_t model = 0; model < 6; model++) {
        assert_fit(fit_model("g1:g3 missing=keep weight=weight scale=none", model),
                   lab_at(expected(model), "direct_weighted"));
    }
}

TEST(z_scores_give_the_same_estimates_in_the_datas_units) {
    for (size_t model = 0; model < 6; model++) {
        json_t *fit = fit_model("g1:g3 missing=keep weight=weight", model);
        json_t *theirs = lab_at(expected(model), "direct_weighted");
        assert_estimates(fit, "", lab_at(theirs, "estimates"));
        assert_estimates(fit, "_se", lab_at(theirs, "errors"));
    }
}

/* One normal class of n z-scores has the log-likelihood -n (1 + log(2 pi)) / 2. */
TEST(the_likelihood_is_that_of_the_scaled_features_as_in_gmm) {
    lab_write("four.csv", "x\n1\n3\n7\n9\n");
    assert_near(lab_number(lab_json("open four.csv; lpa k=1"), "log_likelihood"),
                -2 * (1 + log(2 * M_PI)), 1e-6);

    json_t *mixture =
        lab_json("open \"%s\"; use x1:x3; gmm k=2 n_init=8", lab_fixture("latent/scores.csv"));
    assert_true(lab_number(mixture, "bic") == lab_number(fit_model("x1:x3", 5), "bic"));
}

TEST(frequency_weights_are_repeated_rows) {
    lab_write("rows.csv", "x\n1\n1\n2\n2\n2\n3\n7\n8\n8\n8\n9\n11\n");
    lab_write("counts.csv", "x,n\n1,2\n2,3\n3,1\n7,1\n8,3\n9,1\n11,1\n");
    json_t *rows = lab_json("open rows.csv; use x; lpa");
    json_t *counts = lab_json("open counts.csv; use x weight=n weights=frequency; lpa");
    static const char *const keys[] = {"log_likelihood", "bic", "entropy", "variances_se.0.0"};
    for (size_t index = 0; index < 4; index++) {
        assert_near(lab_number(counts, keys[index]), lab_number(rows, keys[index]), 1e-4);
    }
}

TEST(apply_places_incomplete_rows_as_the_fit_did) {
    const char *fit =
        arena_format(lab_arena(), "open \"%s\"; use g1:g3 missing=keep; lpa covariances=equal",
                     lab_fixture("latent/scores.csv"));
    assert_string_equal(lab_dump(lab_json("%s; apply lpa", fit), "sizes"),
                        lab_dump(lab_json("%s", fit), "sizes"));
}

TEST(too_many_parameters_and_a_collapse_are_named) {
    const Matrix few = made_blobs(lab_arena(), 12, 6, 2, 3, 1);
    lab_write_matrix("few.csv", &few);
    json_t *fit = lab_json("open few.csv; lpa n_init=4 variances=varying covariances=varying");
    assert_contains(lab_dump(fit, "warnings"), "Too many parameters: 55 for 12 rows");
    assert_true(json_is_true(lab_at(fit, "collapsed")));
    assert_null(json_object_get(fit, "means_se"));
}

/* With one profile, it is the sample's with divisor n, and its SE that times the root of 2 / n. */
TEST(equal_variances_are_given_once_in_the_report) {
    lab_write("four.csv", "x\n1\n3\n7\n9\n");
    lab_text("open four.csv; lpa k=1; report four.md");
    assert_contains(lab_read("four.md"), "| x | 10.00 | 7.07 |");
}
