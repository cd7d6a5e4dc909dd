#include "support/lab.h"

static const char *open_rows(void) {
    return arena_format(lab_arena(), "open \"%s\"", lab_fixture("centroids/rows.csv"));
}

TEST(costs_medoids_and_silhouettes_match_r) {
    static const char *const metrics[] = {"euclidean", "manhattan", "cosine", "correlation",
                                          "gower"};
    const Matrix expected = fixture_matrix(lab_arena(), "centroids/medoids.csv");
    for (size_t metric = 0; metric < 5; metric++) {
        const double *values = matrix_row(&expected, metric);
        const char *start = arena_format(lab_arena(), "%s; use %s scale=none", open_rows(),
                                         metric == 4 ? "a:e site smoker" : "a:e");

        json_t *fit = lab_json("%s; kmedoids k=3 metric=%s", start, metrics[metric]);
        assert_near(lab_number(fit, "cost"), values[0], 1e-8);
        assert_string_equal(
            lab_dump(fit, "medoids"),
            arena_format(lab_arena(), "[%g,%g,%g]", values[2], values[3], values[4]));

        json_t *widths = lab_json("%s; kmedoids k=3 metric=%s; silhouette", start, metrics[metric]);
        assert_near(lab_number(widths, "mean"), values[1], 1e-6);
        json_t *sweep = lab_json("%s; sweep kmedoids metric=%s k=2,3", start, metrics[metric]);
        assert_near(lab_number(sweep, "cost.1"), values[0], 1e-8);
        assert_near(lab_number(sweep, "silhouette.1"), values[1], 1e-6);
    }
}

TEST(medoids_are_shown_as_the_table_has_them) {
    lab_write("pets.csv", "name,kind,weight\nTom,cat,4\nKit,cat,5\nLeo,cat,7\nRex,dog,30\n");
    const char *text =
        lab_text("open pets.csv; label name; use kind weight; kmedoids k=2 metric=gower");
    assert_contains(text, "Kit   cat");
    assert_contains(text, "Rex   dog");
}

TEST(gower_places_rows_of_another_table_by_their_text) {
    lab_write("fitted.csv", "kind,weight\ncat,4\ncat,5\ncat,9\ndog,6\ndog,8\n");
    lab_write("new.csv", "weight,kind\n4,dog\n9,cat\n5,dog\n7,dog\n");
    json_t *placed = lab_json("open fitted.csv; use kind weight; kmedoids k=2 metric=gower; open "
                              "new.csv; apply kmedoids");
    assert_string_equal(lab_dump(placed, "sizes"), "[1,3]");
}

TEST(applying_a_gower_fit_to_its_own_rows_repeats_it) {
    json_t *agreement = lab_json("%s; use a:e site smoker; kmedoids k=6 metric=gower; apply "
                                 "kmedoids; compare apply kmedoids",
                                 open_rows());
    assert_near(lab_number(agreement, "ari"), 1, 1e-12);
}

TEST(text_needs_gower_and_gower_needs_columns) {
    assert_contains(lab_error("%s; use a site; kmedoids k=3 metric=euclidean", open_rows()),
                    "metric=gower");
    assert_contains(lab_error("%s; pca; kmedoids k=3 metric=gower on=pca", open_rows()),
                    "Leave out on=");
}

TEST(a_changed_text_column_makes_the_result_stale) {
    assert_contains(lab_error("%s; use a site; kmedoids k=3 metric=gower; levels site "
                              "order=north,south,west; silhouette",
                              open_rows()),
                    "stale");
}

TEST(rows_in_one_direction_are_not_distinct_by_cosine) {
    lab_write("rays.csv", "x,y\n1,0\n2,0\n0,1\n0,4\n");
    assert_contains(lab_error("open rays.csv; use x y scale=none; kmedoids k=3 metric=cosine"),
                    "only 2 distinct rows");
}

TEST(sampling_is_announced) {
    assert_contains(lab_text("%s; kmedoids k=3 sample=50", open_rows()),
                    "random sample of 50 rows");
    assert_lacks(lab_text("%s; kmedoids k=3", open_rows()), "random sample");
}

TEST(wide_medoids_lead_with_the_features_that_differ) {
    const char *text = lab_text(
        "simulate noise n=200 p=30; recode x29 = . + 50 * (row %% 2); use scale=none; "
        "kmedoids k=2; export - of=kmedoids table=leading; export - of=kmedoids table=medoids");
    assert_contains(text, "on the 6 of 30 features that differ most");
    assert_contains(text, "cluster,row,x29,");
    assert_contains(text, "cluster,row,x1,x2,");
}
