#include "support/expected.h"

#include <math.h>

#define BFI "open sample:bfi; use A1:O5; "
#define FEW "open sample:bfi; filter row <= 300; use A1:C1; "

static json_t *psych(const char *key) {
    return expected_value("factors/expected.json", key);
}

TEST(each_extraction_and_its_fit_match_psych) {
    assert_matches(lab_json(BFI "factor n=5"), psych("minres"), 2e-4);
    assert_matches(lab_json(BFI "factor n=5 method=ml"), psych("ml"), 2e-4);
    assert_matches(lab_json(BFI "factor n=5 method=paf"), psych("paf"), 1e-3);
}

TEST(promax_and_geomin_match_r) {
    assert_matches(lab_json(BFI "factor n=5 rotate=promax"), psych("promax"), 2e-3);
    assert_matches(lab_json(BFI "factor n=5 rotate=geomin"), psych("geomin"), 2e-4);
}

TEST(the_bifactor_rotation_finds_the_subscales_unaided) {
    assert_matches(lab_json("open sample:distress; factor rotate=bifactor"), psych("bifactor"),
                   2e-3);
    assert_contains(lab_error(BFI "factor n=2 rotate=bifactor"), "n=3");
}

TEST(flipping_a_factor_turns_its_loadings_correlations_and_scores) {
    json_t *plain = lab_json(BFI "factor n=3");
    json_t *flipped = lab_json(BFI "factor n=3 flip=2");
    assert_near(lab_number(flipped, "loadings.4.1"), -lab_number(plain, "loadings.4.1"), 1e-12);
    assert_near(lab_number(flipped, "loadings.4.0"), lab_number(plain, "loadings.4.0"), 1e-12);
    assert_near(lab_number(flipped, "correlations.0.1"), -lab_number(plain, "correlations.0.1"),
                1e-12);
    json_t *scores = lab_json(BFI "factor n=3 as=a; factor n=3 flip=2 as=b; correlate a.2 b.2");
    assert_near(lab_number(scores, "matrix.0.1"), -1, 1e-12);
    assert_contains(lab_error(BFI "factor n=3 flip=4"), "no factor 4");
}

TEST(loadings_are_shown_sorted_and_exported_in_the_features_order) {
    lab_json(BFI "factor n=5 method=ml; export sorted.csv of=factor table=sorted;"
                 "export all.csv of=factor table=loadings; report out.md");
    assert_contains(lab_read("sorted.csv"), "also on\nN1,");
    assert_contains(lab_read("all.csv"), "KMO\nA1,");
    assert_contains(lab_read("out.md"), "| N4 | **.41** | .10 | .16 | **.44** | .09 |");
    assert_string_equal(lab_dump(lab_json(BFI "factor n=5 method=ml"), "cross_loadings"),
                        "[\"E4\",\"N4\",\"E3\",\"O4\"]");
}

TEST(a_sweep_matches_psych_and_stops_where_models_are_identified) {
    json_t *sweep = lab_json(BFI "sweep factor n=1..6 method=ml");
    assert_matches(sweep, psych("sweep"), 1e-4);
    assert_near(lab_number(sweep, "components"), 5, 0);
    assert_near(lab_number(sweep, "lowest_map"), 5, 0);

    json_t *cut = lab_json(FEW "sweep factor n=2..5");
    assert_string_equal(lab_dump(cut, "n"), "[2,3]");
    assert_contains(lab_dump(cut, "warnings"), "not identified");
    assert_contains(lab_error(FEW "sweep factor seed=1..3"), "only for n=");
    assert_contains(lab_text(FEW "sweep factor; plot; plot scree; plot factors"), "RMSEA");
}

/* R's noise is the mean of only 100 and 30 runs. */
TEST(parallel_analysis_of_factors_and_of_polychoric_correlations_matches_r) {
    json_t *factors = lab_json(FEW "parallel kind=factors runs=1000");
    assert_matches(lab_at(factors, "eigenvalues"), psych("parallel_factors.eigenvalues"), 1e-4);
    assert_near(lab_number(factors, "noise_mean.0"),
                json_number_value(psych("parallel_factors.noise_mean.0")), 0.1);
    assert_near(lab_number(factors, "noise_mean.1"),
                json_number_value(psych("parallel_factors.noise_mean.1")), 0.015);

    json_t *ordinal = lab_json(FEW "parallel correlation=polychoric");
    assert_matches(lab_at(ordinal, "eigenvalues"), psych("parallel_polychoric.eigenvalues"), 1e-3);
    assert_matches(lab_at(ordinal, "noise_mean"), psych("parallel_polychoric.noise_mean"), 0.03);
}

TEST(congruence_between_two_groups_matches_psych) {
    json_t *compared = lab_json(BFI "filter gender == 1; factor n=5 as=men; filter off;"
                                    "filter gender == 2; factor n=5 as=women; compare men women");
    assert_matches(compared, psych("congruence"), 2e-4);

    json_t *turned = lab_json(BFI "factor n=2 as=a; factor n=2 flip=1 as=b; compare a");
    assert_near(lab_number(turned, "congruence.0"), 1, 1e-12);
    assert_near(lab_number(turned, "table.0.0"), -1, 1e-12);
    assert_true(
        isnan(lab_number(lab_json(BFI "pca n=3; pca n=2 as=b; compare pca b"), "congruence.2")));
    assert_contains(lab_error(BFI "factor n=2; compare factor gender"), "another result");
}

TEST(congruence_over_resamples_matches_r_and_exposes_a_factor_too_many) {
    const char *nine = lab_fixture("factors/holzinger.csv");
    assert_matches(lab_json("open \"%s\"; pca n=3 rotate=varimax; stability runs=300", nine),
                   psych("resampled"), 4e-3);

    json_t *excess = lab_json("open sample:distress; use dep1:dep6 anx1:anx6; factor n=3;"
                              "stability of=factor runs=20");
    assert_true(lab_number(excess, "congruence.2") < 0.85);
}

TEST(reliability_matches_psych_and_lavaan) {
    assert_matches(lab_json("open sample:bfi; score s N1:N5"), psych("nervous"), 1e-4);
    assert_matches(lab_json("open sample:bfi; score s A1:A5 reverse=A1 range=1..6"),
                   psych("agreeable"), 1e-4);
    assert_contains(lab_text("open sample:iris; score s Sepal.Length:Petal.Width"), "no omega");
}

TEST(reliability_counts_a_frequency_as_that_many_rows) {
    lab_write("counted.csv", "a,b,c,w\n1,2,1,2\n2,1,3,1\n3,4,2,3\n4,3,4,1\n5,5,4,2\n");
    lab_write("repeated.csv",
              "a,b,c\n1,2,1\n1,2,1\n2,1,3\n3,4,2\n3,4,2\n3,4,2\n4,3,4\n5,5,4\n5,5,4\n");
    const char *score = "score s a:c reverse=b range=1..5";
    json_t *counted = lab_json("open counted.csv; use a:c weight=w weights=frequency; %s", score);
    json_t *repeated = lab_json("open repeated.csv; %s", score);
    const char *const keys[] = {"alpha", "alpha_interval", "item_total", "mean", "sd"};
    for (size_t key = 0; key < sizeof keys / sizeof *keys; key++) {
        assert_matches(lab_at(counted, keys[key]), lab_at(repeated, keys[key]), 1e-9);
    }
}
