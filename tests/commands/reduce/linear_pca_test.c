#include "support/expected.h"

#include <math.h>

#define BFI "open sample:bfi; use A1:O5; "

static json_t *sklearn(const char *key) {
    return expected_value("linear/sklearn.json", key);
}

static json_t *psych(const char *key) {
    return expected_value("linear/psych.json", key);
}

TEST(components_match_scikit_learn) {
    assert_matches(lab_json("open sample:wine; pca n=4"), sklearn("pca_z"), 1e-10);
    assert_matches(lab_json("open sample:wine; use alcohol:proline scale=none; pca"),
                   sklearn("pca_unscaled"), 1e-9);
    assert_matches(lab_at(lab_json("open sample:wine; pca n=4 loadings=weights"), "loadings"),
                   sklearn("pca_weights"), 1e-10);

    lab_json("open sample:wine; pca n=4; export scores.csv pca.*");
    assert_matches(exported_rows("scores.csv", 3), sklearn("pca_scores"), 1e-10);
}

TEST(an_n_below_one_is_a_share_of_the_variance_as_in_scikit_learn) {
    assert_matches(lab_json("open sample:wine; pca n=0.9"), sklearn("pca_share"), 1e-10);
    assert_near(lab_number(lab_json("open sample:wine; pca n=0.01"), "n"), 1, 0);
    assert_contains(lab_error("open sample:wine; pca n=2.5"), "n=0.9");
    assert_contains(lab_error("open sample:wine; pca n=1e30"), "n=13");

    lab_json("open sample:wine; pca n=0.9; save share.aster");
    assert_contains(lab_read("share.aster"), "n=8");
}

TEST(a_number_of_components_that_the_data_chose_replays_bit_for_bit) {
    const char *const fits[] = {"pca", "pca n=14", "pca n=0.8", "pca rotate=varimax", "ica"};
    for (size_t fit = 0; fit < 5; fit++) {
        lab_json("open sample:wine; let twice = 2 * ash; %s; export first.csv; save fit.aster",
                 fits[fit]);
        const char *first = lab_read("first.csv");
        lab_json("source fit.aster; export again.csv");
        assert_string_equal(lab_read("again.csv"), first);
    }
}

TEST(whitened_scores_match_scikit_learn) {
    lab_json("open sample:wine; pca n=3 whiten=yes; export white.csv pca.*");
    assert_matches(exported_rows("white.csv", 3), sklearn("pca_white"), 1e-10);
}

TEST(rotations_match_psych) {
    assert_matches(lab_json(BFI "pca n=5 rotate=varimax"), psych("pca_varimax"), 1e-6);
    assert_matches(lab_json(BFI "pca n=5 rotate=oblimin"), psych("pca_oblimin"), 1e-4);
}

TEST(rotated_scores_correlate_with_the_features_as_the_structure_says) {
    const char *const fit = "open sample:wine; pca n=3 rotate=oblimin";
    json_t *pca = lab_json("%s", fit);
    json_t *correlate = lab_json("%s; correlate alcohol pca.1 pca.3", fit);
    assert_near(lab_number(correlate, "matrix.0.2"), lab_number(pca, "structure.0.2"), 1e-10);
    assert_near(lab_number(correlate, "matrix.1.2"), lab_number(pca, "correlations.0.2"), 1e-10);
}

TEST(the_choice_of_kaiser_normalisation_is_printed) {
    assert_contains(lab_text("open sample:wine; pca n=3 rotate=varimax"), "with Kaiser");
    assert_contains(lab_text("open sample:wine; pca n=3 rotate=varimax kaiser=no"),
                    "without Kaiser");
    assert_contains(lab_text("open sample:wine; pca rotate=oblimin"), "without Kaiser");
}

TEST(eigenvalues_keep_one_divisor_and_tied_signs_survive_reversed_rows) {
    const char *const files[] = {"a,b\n1,2\n2,1\n3,4\n4,3\n5,5\n",
                                 "a,b\n5,5\n4,3\n3,4\n2,1\n1,2\n"};
    for (size_t file = 0; file < 2; file++) {
        lab_write("five.csv", files[file]);
        json_t *covariance = lab_json("open five.csv; use a b scale=center; pca");
        json_t *correlation = lab_json("open five.csv; use a b; pca");
        assert_near(lab_number(covariance, "eigenvalues.0"), 4.5, 1e-12);
        assert_near(lab_number(covariance, "eigenvalues.1"), 0.5, 1e-12);
        assert_near(lab_number(correlation, "eigenvalues.0"), 1.8, 1e-12);
        assert_near(lab_number(correlation, "eigenvalues.1"), 0.2, 1e-12);

        /* The first feature decides each sign, and the scores follow. */
        const char *const cells[] = {"loadings.0.0", "loadings.1.0", "loadings.0.1",
                                     "loadings.1.1"};
        const double loadings[] = {sqrt(0.9), sqrt(0.9), sqrt(0.1), -sqrt(0.1)};
        for (size_t cell = 0; cell < 4; cell++) {
            assert_near(lab_number(covariance, cells[cell]), loadings[cell], 1e-12);
            assert_near(lab_number(correlation, cells[cell]), loadings[cell], 1e-12);
        }
        json_t *first = lab_json("open five.csv; use a b scale=center; pca; filter a == 1; "
                                 "describe pca.1 pca.2");
        assert_near(lab_number(first, "columns.0.mean"), -3 * M_SQRT1_2, 1e-12);
        assert_near(lab_number(first, "columns.1.mean"), -M_SQRT1_2, 1e-12);
    }
}

TEST(low_rank_gives_fewer_components_while_kmo_and_ica_decline) {
    const Matrix wide = made_blobs(lab_arena(), 4, 10, 1, 0, 1);
    const Matrix totalled = made_blobs(lab_arena(), 40, 4, 1, 0, 2);
    for (size_t row = 0; row < totalled.rows; row++) {
        double *values = matrix_row(&totalled, row);
        values[3] = values[0] + values[1] + values[2];
    }

    for (size_t table = 0; table < 2; table++) {
        lab_write_matrix("low.csv", table == 0 ? &wide : &totalled);
        assert_int_equal(json_array_size(lab_at(lab_json("open low.csv; pca"), "eigenvalues")), 3);
        json_t *asked = lab_json("open low.csv; pca n=4");
        assert_int_equal(json_array_size(lab_at(asked, "eigenvalues")), 3);
        assert_contains(lab_dump(asked, "warnings"), "rank 3");
        assert_contains(lab_error("open low.csv; factor n=1"), "rank 3");
        assert_contains(lab_error("open low.csv; factor n=1"), "KMO");
        assert_contains(lab_error("open low.csv; ica n=4"), "rank 3");
        assert_contains(lab_error("open low.csv; network"), "rank 3");
        assert_contains(lab_error("open low.csv; select n=4"), "rank 3");
        assert_true(isfinite(lab_number(lab_json("open low.csv; score total x*"), "alpha")));
        assert_contains(lab_text("open low.csv; score total x*"), "alpha");
    }
    assert_contains(lab_error("open low.csv; factor"), "x1, x2, x3 and x4");
}

TEST(impossible_requests_state_the_limit) {
    assert_contains(lab_error("open sample:iris; pca n=5"), "n=4");
    assert_contains(lab_error("open sample:iris; pca n=1; plot biplot"), "n=2");
    assert_contains(lab_error("open sample:iris; pca; plot loadings x=Sepal.Width"), "pca.1");
    assert_contains(lab_error("open sample:iris; use Sepal.Width; pca step=raw"), "2 features");
    assert_contains(lab_error("open sample:iris; use Sepal.Width; parallel"), "2 features");

    lab_write("huge.csv", "a,b\n1e200,3e200\n-2e200,1e200\n4e200,0\n");
    assert_contains(lab_error("open huge.csv; use a b scale=none; pca"), "too large");
    assert_near(lab_number(lab_json("open huge.csv; use a b; pca"), "n"), 2, 0);
}

TEST(parallel_analysis_draws_noise_as_r_does_and_finds_the_big_five) {
    assert_matches(lab_json("open sample:usarrests; parallel runs=4000"), psych("parallel"), 0.015);
    assert_near(lab_number(lab_json(BFI "parallel"), "components"), 5, 0);
    assert_near(
        lab_number(lab_json("simulate noise n=20 p=60; parallel percentile=100"), "components"), 0,
        0);
    assert_contains(lab_text(BFI "parallel; pca; plot scree"), "parallel analysis");
}

TEST(every_step_and_plot_is_drawn) {
    const char *const steps[] = {"raw", "centred", "scaled", "rotated", "projected"};
    for (size_t step = 0; step < 5; step++) {
        const char *text =
            lab_text("open sample:iris; pca step=%s; plot steps x=Petal.Width", steps[step]);
        assert_contains(text, arena_format(lab_arena(), "Step %zu of 5", step + 1));
    }
    assert_contains(lab_text("open sample:iris; pca step=scaled; plot"), "regression");

    const char *text = lab_text("open sample:iris; pca; plot; plot scree; plot loadings x=pca.2; "
                                "plot heatmap; plot biplot y=pca.3");
    assert_contains(text, "cumulative");
    assert_contains(text, "Loadings of pca.2");
    assert_contains(text, "Biplot");
}

TEST(loadings_export_in_full) {
    lab_json("open sample:wine; pca; export loadings.csv of=pca table=loadings");
    assert_contains(lab_read("loadings.csv"), "pca.13");
    assert_contains(lab_read("loadings.csv"), "proline");
}
