#include "support/expected.h"

#include <string.h>

static json_t *sklearn(const char *key) {
    return expected_value("linear/sklearn.json", key);
}

TEST(sources_match_scikit_learn) {
    const char *mixed = lab_fixture("linear/mixed.csv");
    json_t *ica = lab_json("open \"%s\"; ica n=3 tol=1e-12", mixed);
    assert_matches(ica, sklearn("ica"), 1e-5);
    assert_true(json_is_true(lab_at(ica, "converged")));
    assert_string_equal(lab_dump(ica, "warnings"), "[]");

    lab_json("open \"%s\"; ica n=3 tol=1e-12; export sources.csv ica.*", mixed);
    assert_matches(exported_rows("sources.csv", 3), sklearn("ica_scores"), 1e-5);
}

TEST(ica_on_noise_says_that_it_failed_or_that_the_sources_are_not_identifiable) {
    const Matrix noise = made_blobs(lab_arena(), 200, 3, 1, 0, 3);
    lab_write_matrix("noise.csv", &noise);
    size_t converged = 0;
    for (int seed = 0; seed < 10; seed++) {
        json_t *ica = lab_json("open noise.csv; ica seed=%d", seed);
        converged += json_is_true(lab_at(ica, "converged"));
        assert_true(json_is_false(lab_at(ica, "identifiable")));
        const char *warnings = lab_dump(ica, "warnings");
        assert_contains(warnings, "not identifiable");
        assert_int_equal(strstr(warnings, "did not converge") == NULL,
                         json_is_true(lab_at(ica, "converged")));
    }
    assert_true(converged > 0);

    json_t *stopped = lab_json("open noise.csv; ica max_iter=1");
    assert_true(json_is_false(lab_at(stopped, "converged")));
    assert_contains(lab_dump(stopped, "warnings"), "did not converge");
    assert_contains(lab_text("open noise.csv; ica max_iter=1; methods"), "did not converge");
}

TEST(selection_matches_a_search_by_regressions) {
    assert_matches(lab_json("open sample:wine; select n=5"), sklearn("select"), 1e-10);
    assert_contains(lab_text("open sample:wine; select; plot; plot scatter"), "80%");
}

TEST(leaving_one_out_matches_a_scikit_learn_pipeline) {
    assert_matches(lab_json("open sample:usarrests; pcr Murder folds=50"), sklearn("pcr"), 1e-9);
    assert_matches(
        lab_json("open sample:iris; filter Species != \"setosa\"; pcr Species folds=100"),
        sklearn("pcr_classes"), 1e-7);
}

TEST(missing_features_are_filled_in_within_each_fold) {
    const char *const incomplete =
        "open sample:usarrests; missing Assault codes=236,263,294; use Murder:Rape";
    assert_matches(lab_json("%s missing=mean; pcr Murder folds=50", incomplete),
                   sklearn("pcr_mean"), 1e-9);
    assert_matches(lab_json("%s missing=median; pcr Murder folds=50", incomplete),
                   sklearn("pcr_median"), 1e-9);
}

TEST(the_target_is_never_a_feature_so_noise_cannot_be_predicted) {
    const Matrix noise = made_blobs(lab_arena(), 60, 30, 1, 0, 4);
    lab_write_matrix("noise.csv", &noise);
    json_t *pcr = lab_json("open noise.csv; pcr x30");
    assert_lacks(lab_dump(pcr, "names"), "x30");
    assert_int_equal(json_array_size(lab_at(pcr, "n")), 29);
    assert_true(lab_number(pcr, "r2.28") < 0);
    assert_lacks(lab_dump(pcr, "warnings"), "follows exactly");

    json_t *leaked = lab_json("open noise.csv; let total = x1 + x30; pcr x30");
    assert_contains(lab_dump(leaked, "warnings"), "follows exactly");
}

TEST(coordinates_predict_a_target_unless_they_were_made_from_it) {
    const char *start = "open sample:penguins; use *_mm; pca";
    json_t *reduced = lab_json("%s; pcr body_mass_g on=pca", start);
    json_t *chosen = lab_json("%s; use pca.* scale=none; pcr body_mass_g", start);
    assert_string_equal(lab_dump(reduced, "names"), "[\"pca.1\",\"pca.2\",\"pca.3\"]");
    assert_string_equal(lab_string(reduced, "space"), "the 3 coordinates of pca");
    assert_string_equal(lab_dump(reduced, "r2"), lab_dump(chosen, "r2"));
    assert_contains(lab_error("%s; ica n=2 on=pca; pcr bill_depth_mm on=ica", start),
                    "was made from bill_depth_mm");
}

TEST(unusable_targets_are_refused) {
    assert_contains(lab_error("open sample:iris; pcr Species"), "3 classes");
    assert_contains(lab_error("open sample:iris; filter Species == \"setosa\"; pcr Species"),
                    "nothing to predict");
    assert_contains(lab_error("open sample:iris; use Sepal.Width; pcr Sepal.Width"), "itself");
    assert_contains(lab_error("open sample:usarrests; pcr Murder folds=51"), "folds=50");
    assert_contains(lab_error("open sample:usarrests; let top = Murder > 17; pcr top"),
                    "Only 1 row");
}

TEST(pcr_plots_are_drawn) {
    const char *text = lab_text(
        "open sample:penguins; pcr sex; plot; pcr body_mass_g; plot; plot mae; plot scatter");
    assert_contains(text, "guessing");
    assert_contains(text, "against its prediction");
}

TEST(applying_a_reduction_to_some_of_its_rows_gives_their_coordinates_again) {
    const char *const fits[] = {"pca rotate=oblimin", "factor", "ica", "select"};
    for (size_t fit = 0; fit < 4; fit++) {
        lab_json("open sample:wine; %s n=2 as=fit; export before.csv fit.*; open sample:wine; "
                 "filter alcohol > 13; apply fit; export after.csv apply.*",
                 fits[fit]);
        assert_matches(exported_rows("after.csv", 3), exported_rows("before.csv", 3), 1e-12);
    }
}

TEST(clustering_works_on_every_reduction_and_threads_change_nothing) {
    const char *const script =
        "simulate likert n=6000 p=12; pca n=3 rotate=varimax; factor n=2; ica n=3 max_iter=20; "
        "select n=3; "
        "kmeans k=2 on=pca as=a; kmeans k=2 on=factor as=b; kmeans k=2 on=ica as=c; "
        "kmeans k=2 on=select as=d; export all.csv";
    assert_int_equal(LAB_CALL("--threads", "1", "-c", script).status, 0);
    const char *alone = lab_read("all.csv");
    assert_int_equal(LAB_CALL("--threads", "3", "-c", script).status, 0);
    assert_true(strcmp(alone, lab_read("all.csv")) == 0);
}
