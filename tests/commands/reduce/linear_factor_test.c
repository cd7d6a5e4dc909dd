#include "support/expected.h"

#include <math.h>

#define BFI "open sample:bfi; use A1:O5; "

static json_t *psych(const char *key) {
    return expected_value("linear/psych.json", key);
}

TEST(factors_and_their_scores_match_psych) {
    assert_matches(lab_json(BFI "factor n=5"), psych("factor_oblimin"), 1e-4);
    assert_matches(lab_json(BFI "factor n=5 rotate=varimax"), psych("factor_varimax"), 1e-4);
    assert_matches(lab_json("open sample:bfi; use A1:C5; factor n=2 correlation=polychoric"),
                   psych("factor_polychoric"), 2e-4);

    lab_json(BFI "factor n=5; export scores.csv factor.*");
    assert_matches(exported_rows("scores.csv", 3), psych("factor_scores"), 2e-4);
}

TEST(parallel_analysis_chooses_the_default_number_of_factors) {
    assert_near(lab_number(lab_json(BFI "factor"), "n"), 5, 0);
}

TEST(a_heywood_case_is_named) {
    json_t *iris = lab_json("open sample:iris; factor n=1");
    assert_matches(iris, psych("factor_heywood"), 5e-3);
    assert_string_equal(lab_dump(iris, "heywood"), "[\"Petal.Length\"]");
    assert_contains(lab_dump(iris, "warnings"), "Heywood");
}

TEST(too_many_factors_are_refused_or_flagged) {
    assert_contains(lab_error("open sample:iris; factor n=4"), "at most 3");
    assert_contains(lab_dump(lab_json("open sample:iris; factor n=2"), "warnings"), "n=1");
    assert_contains(lab_error("open sample:iris; use Sepal*; factor"), "at least 3 features");

    lab_write("cube.csv", "a,b,c\n0,0,0\n0,0,1\n0,1,0\n0,1,1\n1,0,0\n1,0,1\n1,1,0\n1,1,1\n");
    assert_contains(lab_error("open cube.csv; factor n=1"), "uncorrelated");
    assert_near(lab_number(lab_json("open cube.csv; network"), "edges"), 0, 0);
}

TEST(correlations_match_r_on_complete_rows_and_pairwise) {
    const char *const start = "open sample:bfi; correlate";
    assert_matches(lab_json("%s A1:A5", start), psych("pearson"), 1e-7);
    assert_matches(lab_json("%s A1:A5 missing=pairwise", start), psych("pearson_pairwise"), 1e-7);
    assert_matches(lab_json("%s A1:A5 method=spearman", start), psych("spearman"), 1e-7);
    assert_matches(lab_json("%s A1:A5 method=spearman missing=pairwise", start),
                   psych("spearman_pairwise"), 1e-7);
    assert_matches(lab_json("%s A1:C5 method=polychoric", start), psych("polychoric"), 1e-4);
    assert_matches(lab_json("%s A1:A5 method=polychoric missing=pairwise", start),
                   psych("polychoric_pairwise"), 1e-4);
    assert_matches(lab_json("open sample:bfi; use A1:A5; correlate"), psych("pearson"), 1e-7);

    assert_contains(lab_text("%s A1:A5; plot", start), "complete rows, 2,709");
    assert_contains(lab_text("%s A1:A5 missing=pairwise", start), "Pairwise");
}

TEST(principal_components_are_uncorrelated) {
    const char *start = "open sample:penguins; pca n=2; correlate on=pca";
    json_t *object = lab_json("%s missing=pairwise", start);
    assert_string_equal(lab_dump(object, "names"), "[\"pca.1\",\"pca.2\"]");
    assert_near(lab_number(object, "matrix.0.1"), 0, 1e-12);
    assert_contains(lab_error("%s bill*", start), "not both");
}

TEST(correlations_that_do_not_exist_are_explained) {
    lab_write("gaps.csv", "a,b,c,d\n1,7,3,\n2,7,1,\n4,7,,5\n3,7,,2\n");
    json_t *pairwise = lab_json("open gaps.csv; correlate a:d missing=pairwise");
    assert_true(isnan(lab_number(pairwise, "matrix.0.1")));
    assert_true(isnan(lab_number(pairwise, "matrix.2.3")));
    assert_near(lab_number(pairwise, "matrix.0.2"), -1, 1e-12);
    assert_contains(lab_dump(pairwise, "warnings"), "correlations: b");
    assert_contains(lab_dump(pairwise, "warnings"), "1 pair");

    assert_contains(lab_error("open gaps.csv; correlate a:d"), "missing=pairwise");
    assert_contains(lab_error("open gaps.csv; correlate a"), "2 columns");
    assert_contains(lab_error("open sample:iris; correlate method=polychoric"), "Sepal.Length");
    assert_contains(lab_error("open sample:iris; correlate Sepal.Width Species"), "Species");
}

TEST(huge_and_tiny_values_correlate_like_any_others) {
    lab_write("far.csv", "a,b\n1e200,1e-200\n2e200,3e-200\n3e200,2e-200\n");
    assert_near(lab_number(lab_json("open far.csv; correlate a b"), "matrix.0.1"), 0.5, 1e-12);
    assert_near(lab_number(lab_json("open far.csv; correlate a b missing=pairwise"), "matrix.0.1"),
                0.5, 1e-12);
}

TEST(networks_match_qgraph) {
    assert_matches(lab_json(BFI "network"), psych("network_bfi"), 1e-4);
    json_t *wine = lab_json("open sample:wine; network");
    assert_matches(wine, psych("network_wine"), 1e-4);

    double strength = 0;
    for (size_t column = 0; column < 13; column++) {
        strength += fabs(json_number_value(json_array_get(lab_at(wine, "matrix.2"), column)));
    }
    assert_near(lab_number(wine, "strength.2"), strength, 1e-12);
}

TEST(factor_and_network_plots_are_drawn) {
    const char *text =
        lab_text("open sample:wine; factor; plot; plot heatmap; plot scatter; plot biplot; "
                 "plot scree; network; plot; plot strength; plot heatmap; plot ebic");
    assert_contains(text, "Loadings of factor");
    assert_contains(text, "Network of partial");
    assert_contains(text, "EBIC");
}
