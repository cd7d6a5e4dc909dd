#include "base/macros.h"
#include "support/lab.h"

#include <math.h>

static const char *open_rows(void) {
    return arena_format(lab_arena(), "open \"%s\"; use a:e scale=none",
                        lab_fixture("centroids/rows.csv"));
}

static void write_three_rows_ten_times(void) {
    const Matrix matrix = matrix_create(lab_arena(), 30, 2);
    for (size_t row = 0; row < 30; row++) {
        matrix_row(&matrix, row)[0] = 0.1 * (double)(row % 3);
        matrix_row(&matrix, row)[1] = row % 3 == 1;
    }
    lab_write_matrix("three.csv", &matrix);
}

TEST(labels_and_inertia_match_scikit_learn) {
    const Matrix inertia = fixture_matrix(lab_arena(), "centroids/kmeans.csv");
    assert_near(lab_number(lab_json("%s; kmeans k=3", open_rows()), "inertia"), inertia.values[0],
                1e-8);

    lab_json("%s; kmeans k=3; export ours.csv kmeans; open \"%s\"; export theirs.csv kmeans",
             open_rows(), lab_fixture("centroids/labels.csv"));
    assert_string_equal(lab_read("ours.csv"), lab_read("theirs.csv"));
}

TEST(k_may_reach_the_distinct_rows_but_not_pass_them) {
    write_three_rows_ten_times();
    json_t *fit = lab_json("open three.csv; kmeans k=3");
    assert_true(lab_number(fit, "inertia") == 0);
    assert_string_equal(lab_dump(fit, "sizes"), "[10,10,10]");

    assert_contains(lab_error("open three.csv; kmeans k=4"), "3 distinct rows");
    assert_contains(lab_error("open three.csv; pca n=2; kmeans k=4 on=pca"), "3 distinct rows");
    assert_contains(lab_error("open three.csv; gmm k=4"), "3 distinct rows");
    assert_contains(lab_error("open three.csv; kmedoids k=4"), "3 distinct rows");

    json_t *sweep = lab_json("open three.csv; sweep kmeans k=1..8");
    assert_string_equal(lab_dump(sweep, "k"), "[1,2,3]");
    assert_contains(lab_dump(sweep, "warnings"), "3 distinct rows");
    assert_contains(lab_error("open three.csv; sweep kmeans k=4..8"), "3 distinct rows");
}

/* Okabe and Ito's blue, orange and green, by the green part of each: 114, 159 and 158 of 255. */
static void assert_first_three_colours(const char *figure) {
    assert_contains(figure, "44.70588");
    assert_contains(figure, "62.35294");
    assert_contains(figure, "61.96078");
}

TEST(views_agree_and_go_stale_together) {
    const Matrix matrix = made_blobs(lab_arena(), 120, 3, 6, 0, 1);
    for (size_t row = 0; row < 120; row++) {
        const double group = (row % 6 > 2) + (row % 6 > 4);
        double *values = matrix_row(&matrix, row);
        values[0] = 1e4 * (values[0] + 9 * group);
        values[1] = 1e-3 * (values[1] + 9 * (group == 1));
        values[2] += 9 * group;
    }
    lab_write_matrix("scales.csv", &matrix);
    const char *start = "open scales.csv; kmeans k=3";

    json_t *fit = lab_json("%s", start);
    json_t *profile = lab_json("%s; profile", start);
    json_t *silhouette = lab_json("%s; silhouette", start);
    const double mean = lab_number(silhouette, "mean");
    assert_string_equal(lab_dump(fit, "sizes"), "[60,40,20]");
    assert_string_equal(lab_dump(profile, "sizes"), "[60,40,20]");
    assert_near(lab_number(profile, "means.2.0"), lab_number(fit, "centroids.2.0"), 1e-7);
    assert_near(lab_number(profile, "means.1.1"), lab_number(fit, "centroids.1.1"), 1e-14);
    assert_string_equal(lab_string(silhouette, "space"), "3 features, z-scored");
    assert_near(lab_number(lab_json("%s; sweep k=2..4", start), "silhouette.1"), mean, 1e-7);

    const char *tab = lab_text("%s; plot silhouette", start);
    assert_contains(tab, arena_format(lab_arena(), "Silhouette .%.0f", 100 * mean));
    assert_contains(tab, "Euclidean distances on 3 features, z-scored");
    json_t *exported =
        lab_json("%s; silhouette; export all.csv; open all.csv; describe silhouette", start);
    assert_near(lab_number(exported, "columns.0.mean"), mean, 1e-12);

    json_t *counted = lab_json("%s; export all.csv; open all.csv; count kmeans", start);
    assert_string_equal(lab_dump(counted, "table"), "[60,40,20]");
    assert_contains(lab_text("%s; plot", start), "3 features, z-scored");

    static const char *const views[] = {"scatter", "silhouette", "profile", "radar"};
    for (size_t view = 0; view < COUNT_OF(views); view++) {
        lab_json("%s; plot %s; figure view.svg", start, views[view]);
        assert_first_three_colours(lab_read("view.svg"));
        assert_contains(lab_text("%s; filter x3 > 0; plot %s of=kmeans", start, views[view]),
                        "stale");
    }
    assert_contains(lab_text("%s; filter x3 > 0; results", start), "stale");
    assert_contains(lab_dump(lab_json("%s; filter x3 > 0; export all.csv", start), "warnings"),
                    "stale");
    assert_contains(lab_error("%s; filter x3 > 0; silhouette", start), "stale");
}

TEST(every_plot_draws_in_any_number_of_columns) {
    static const char *const features[] = {"a", "a b", "a:e", "a:e; pca n=1", "a:e; pca n=3"};
    static const char *const methods[] = {"kmeans k=1", "kmeans", "gmm", "kmedoids"};
    for (size_t trial = 0; trial < 20; trial++) {
        const char *text = lab_text(
            "%s; use %s; %s %s; plot; plot silhouette; plot profile; plot radar; "
            "plot scatter x=a y=e; plot scatter z=b; plot scatter color=site",
            open_rows(), features[trial / 4], methods[trial % 4], trial >= 12 ? "on=pca" : "");
        assert_contains(text, "Cluster means");
        assert_lacks(text, "nan");
    }
}

TEST(stepping_stops_at_convergence_and_makes_no_clustering) {
    json_t *placed = lab_json("%s; kmeans k=3 step=1", open_rows());
    assert_string_equal(lab_string(placed, "stage"), "placed");
    assert_true(isnan(lab_number(placed, "inertia")));
    assert_contains(lab_text("%s; kmeans k=3 step=1; plot", open_rows()),
                    "Step 1: place 3 centroids");

    json_t *last = lab_json("%s; kmeans k=3 step=999", open_rows());
    assert_string_equal(lab_string(last, "stage"), "finished");
    assert_true(lab_number(last, "step") < 100);
    assert_contains(lab_error("%s; kmeans k=3 step=2; silhouette", open_rows()), "no clustering");
}

TEST(running_out_of_iterations_draws_a_warning) {
    json_t *fit = lab_json("%s; kmeans k=8 max_iter=1", open_rows());
    assert_contains(lab_dump(fit, "warnings"), "Raise max_iter");
}

TEST(a_cluster_of_zeros_has_its_centroid_at_zero) {
    json_t *fit = lab_json("simulate noise n=200 p=30; recode x* = if(row %% 4 == 0, . + 20, 0); "
                           "kmeans k=2");
    for (size_t column = 0; column < 30; column++) {
        assert_near(json_number_value(json_array_get(lab_at(fit, "centroids.0"), column)), 0, 0);
    }
}
