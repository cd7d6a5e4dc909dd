/* Weights and missing cells, against R (tests/fixtures/prepare/make_weighted.R). */
#include "support/lab.h"

#include <stdlib.h>
#include <string.h>

static json_t *on_survey(const char *commands) {
    return lab_json("open %s; %s", lab_fixture("prepare/weighted.csv"), commands);
}

static void assert_close(const json_t *found, const json_t *expected, double tolerance) {
    if (!json_is_array(expected)) {
        assert_near(json_number_value(found), json_number_value(expected), tolerance);
    }
    assert_int_equal(json_array_size(found), json_array_size(expected));
    for (size_t index = 0; index < json_array_size(expected); index++) {
        assert_close(json_array_get(found, index), json_array_get(expected, index), tolerance);
    }
}

static json_t *in_r(const char *key) {
    static json_t *values;
    values = values ?: json_load_file(lab_fixture("prepare/weighted.json"), 0, NULL);
    return lab_at(values, key);
}

static void assert_as_in_r(const char *commands, const char *path, const char *key,
                           double tolerance) {
    assert_close(lab_at(on_survey(commands), path), in_r(key), tolerance);
}

TEST(sampling_weights_give_the_moments_of_survey_and_cov_wt) {
    assert_as_in_r("use x* weight=w; describe g2", "columns.0.mean", "mean", 1e-9);
    assert_as_in_r("use x* weight=w; describe g2", "columns.0.sd", "sd", 1e-9);
    assert_as_in_r("use x* weight=w", "effective_rows", "effective", 1e-7);
    assert_as_in_r("use x* weight=w; correlate", "matrix", "weighted", 1e-9);
    assert_as_in_r("use x* weight=w; correlate x*", "matrix", "weighted", 1e-9);
    assert_as_in_r("use x* weight=w scale=none; pca", "eigenvalues", "variances", 1e-8);
    assert_as_in_r("use x* weight=w; factor n=1", "communalities", "communalities", 1e-4);
    assert_as_in_r("use g* weight=w missing=keep; correlate", "matrix", "pairwise", 1e-9);
    assert_as_in_r("use r* weight=w; correlate method=polychoric", "matrix", "polychoric", 1e-3);
    assert_as_in_r("let side = x1 > 0; use x* weight=w scale=none; silhouette of=side", "mean",
                   "silhouette", 1e-6);
}

TEST(kept_missing_cells_give_the_maximum_likelihood_correlations) {
    assert_as_in_r("correlate g* missing=em", "matrix", "em", 1e-6);
    assert_as_in_r("use g* weight=f weights=frequency; correlate missing=em", "matrix",
                   "em_repeated", 1e-6);
    assert_as_in_r("use g* missing=keep; pca", "eigenvalues", "em_eigenvalues", 1e-6);
    assert_as_in_r("use g* missing=keep; parallel", "eigenvalues", "em_eigenvalues", 1e-6);
    assert_as_in_r("use g* missing=keep; network", "effective_n", "em_pairs", 1e-7);
}

static void assert_scores_in(const char *file) {
    const json_t *expected = in_r("em_scores");
    const char *line = lab_read(file);
    for (size_t row = 0; row < json_array_size(expected); row++) {
        line = strchr(strchr(line, '\n'), ',') + 1;
        assert_near(strtod(line, NULL), json_number_value(json_array_get(expected, row)), 1e-5);
    }
}

TEST(a_row_with_missing_cells_gets_its_expected_score_also_when_applied) {
    on_survey("use g* missing=keep; pca n=1; apply pca; export fitted.csv pca.1; "
              "export applied.csv apply.1");
    assert_scores_in("fitted.csv");
    assert_scores_in("applied.csv");
}

TEST(where_em_finds_no_maximum_the_correlations_are_pairwise) {
    assert_contains(lab_text("open %s; filter row <= 24; let a = x1 + x2; use a x1 x2 g3 "
                             "missing=keep; pca",
                             lab_fixture("prepare/weighted.csv")),
                    "rows that have both values");
    lab_write("apart.csv", "a,b,c\n1,,1\n2,,3\n3,,2\n,1,5\n,2,4\n,4,7\n");
    assert_contains(lab_error("open apart.csv; use a b c missing=keep; pca"), "number 1 and 2");
}

/* The weighted means of the cells that are there are (1, 3) and (11, 21.5). The squares about them
 * come to 3 * 1 + 9 + 3 * 1 + 9 in the first cluster and 2 + 2 * 2.25 in the second. */
TEST(kmeans_uses_the_cells_that_are_there_by_their_weights) {
    lab_write("few.csv", "a,b,w\n0,,3\n4,0,1\n,4,3\n10,,1\n12,20,1\n,23,1\n,,5\n");
    const char *start = "open few.csv; use a b weight=w weights=frequency missing=keep scale=none";
    for (int init = 0; init < 2; init++) {
        json_t *fit = lab_json("%s; kmeans k=2 init=%s", start, init ? "random" : "k-means++");
        assert_string_equal(lab_dump(fit, "sizes"), "[7,3]");
        assert_near(lab_number(fit, "inertia"), 30.5, 1e-12);
        assert_near(lab_number(fit, "centroids.0.0"), 1, 1e-12);
        assert_near(lab_number(fit, "centroids.0.1"), 3, 1e-12);
        assert_near(lab_number(fit, "centroids.1.1"), 21.5, 1e-12);
    }
    assert_near(
        lab_number(lab_json("%s; kmeans k=2; apply kmeans; filter w == 3; describe apply", start),
                   "columns.0.max"),
        1, 0);
}

TEST(random_starts_reach_worse_optima_than_far_apart_ones) {
    const char *start = "simulate blobs n=400 p=2 k=9 separation=12; use x* scale=none";
    double inertias[2] = {0};
    for (int seed = 1; seed <= 10; seed++) {
        const char *init = seed % 2 ? "random" : "k-means++";
        inertias[seed % 2] += lab_number(
            lab_json("%s; kmeans k=9 n_init=1 init=%s seed=%d", start, init, seed), "inertia");
    }
    assert_true(inertias[1] > 2 * inertias[0]);
}

TEST(bad_weights_are_refused_or_left_out) {
    lab_write("bad.csv", "a,b,minus,half,none,gappy,word\n1,2,1,1,0,0,x\n2,1,-2,1.5,0,,y\n"
                         "3,5,1,1,0,2,x\n4,4,1,1,,6,y\n");
    assert_contains(lab_error("open bad.csv; use a b weight=minus"), "minus holds -2");
    assert_contains(lab_error("open bad.csv; use a b weight=half weights=frequency"), "holds 1.5");
    assert_contains(lab_error("open bad.csv; use a b weight=none"), "0 or missing in every row");
    assert_contains(lab_error("open bad.csv; use a b weight=word"), "word holds text");
    assert_contains(lab_error("open bad.csv; use a b weights=frequency"), "weight=");
    assert_contains(lab_error("open bad.csv; use a b weight=half; recode half = -.; pca"),
                    "negative");

    json_t *used = lab_json("open bad.csv; use a b weight=gappy");
    assert_near(lab_number(used, "rows"), 2, 0);
    assert_near(lab_number(used, "effective_rows"), 64.0 / 40, 1e-12);
    assert_contains(lab_dump(used, "warnings"), "gappy is missing: 1 row");
}

TEST(the_weight_follows_its_column_and_results_follow_it) {
    const char *file = lab_fixture("prepare/weighted.csv");
    assert_as_in_r("use x* weight=w; rename w v; use scale=robust; correlate", "matrix", "weighted",
                   1e-9);
    assert_contains(lab_error("open %s; use x* weight=w; drop w", file), "weight=none");
    assert_contains(
        lab_error("open %s; use x* weight=w; kmeans k=2; recode w = . + 1; silhouette", file),
        "stale");
    assert_contains(lab_dump(on_survey("use x* weight=w; use x*"), "warnings"), "no longer");
    assert_lacks(lab_dump(on_survey("use weight=w"), "names"), "\"w\"");
    assert_null(json_object_get(on_survey("use x* weight=w; use weight=none"), "total_weight"));
}

TEST(a_table_of_correlations_gives_what_its_rows_do) {
    json_t *of_rows = on_survey("use x*; correlate; export r.csv of=correlate table=matrix; "
                                "factor n=1");
    json_t *of_table = lab_json("open r.csv holds=correlations n=240; factor n=1");
    assert_close(lab_at(of_table, "loadings"), lab_at(of_rows, "loadings"), 1e-7);
    assert_close(lab_at(of_table, "chi_square"), lab_at(of_rows, "chi_square"), 1e-5);
    assert_close(lab_at(lab_json("open r.csv; use x4 x2 x1; pca"), "eigenvalues"),
                 lab_at(on_survey("use x4 x2 x1; pca"), "eigenvalues"), 1e-10);
    assert_close(lab_at(lab_json("open r.csv; drop x2; pca"), "eigenvalues"),
                 lab_at(on_survey("use x1 x3:x5; pca"), "eigenvalues"), 1e-10);
    assert_contains(lab_error("open r.csv; network"), "n=");
    assert_contains(lab_error("open r.csv; recode x2 = -.; pca"), "x2 is not one of");
    assert_contains(lab_error("open r.csv; use weight=x1"), "use weight= needs a row");
}

TEST(describe_lists_the_patterns_of_missing_cells) {
    lab_write("gaps.csv", "a,b,c,empty\n1,,x,\n2,,y,\n,,x,\n4,1,,\n5,2,y,\n6,,x,\n7,1,x,\n");
    json_t *described = lab_json("open gaps.csv; describe");
    assert_near(lab_number(described, "complete"), 2, 0);
    assert_int_equal(json_array_size(lab_at(described, "patterns")), 4);
    assert_string_equal(lab_dump(described, "patterns.0"), "{\"rows\":3,\"missing\":[\"b\"]}");
}

TEST(losing_over_a_tenth_of_the_rows_is_told_with_its_cure) {
    assert_contains(lab_dump(lab_json("open sample:bfi; use A1:O5; pca"), "warnings"),
                    "use missing=keep");
    assert_lacks(lab_text("open sample:penguins; pca"), "missing=keep");
}

TEST(the_write_up_tells_of_weights_and_missing_cells) {
    const char *text = lab_string(on_survey("use g* weight=w missing=keep; pca; methods"), "text");
    assert_contains(text, "weighted by w");
    assert_contains(text, "Dempster");
    assert_lacks(text, "Listwise");
}
