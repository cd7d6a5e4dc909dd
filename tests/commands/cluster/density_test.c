#include "support/lab.h"

#include "base/buffer.h"
#include "support/partitions.h"

TEST(min_samples_counts_the_row_itself) {
    lab_write("four.csv", "x\n0\n1\n2\n10\n");
    json_t *object = lab_json("open four.csv; use x scale=none; dbscan eps=1 min_samples=3");
    assert_string_equal(lab_dump(object, "sizes"), "[3]");
    assert_near(lab_number(object, "noise"), 1, 0);

    object = lab_json("open four.csv; use x scale=none; dbscan eps=1 min_samples=4");
    assert_near(lab_number(object, "clusters"), 0, 0);
    assert_near(lab_number(object, "noise"), 4, 0);
    assert_contains(lab_dump(object, "warnings"), "Every row is noise");
}

TEST(rounding_does_not_decide_who_is_within_eps) {
    lab_write("tenths.csv", "x\n0.1\n0.2\n0.3\n0.4\n0.5\n0.6\n0.7\n0.8\n");
    const char *start = "open tenths.csv; use x scale=none; dbscan min_samples=2";
    assert_string_equal(lab_dump(lab_json("%s eps=0.1", start), "sizes"), "[8]");
    assert_string_equal(lab_dump(lab_json("%s eps=0.099999", start), "sizes"), "[]");
}

TEST(eps_comes_from_the_knee_and_enters_the_script) {
    const Matrix blobs = made_blobs(lab_arena(), 600, 2, 2, 14, 1);
    lab_write_matrix("blobs.csv", &blobs);
    json_t *object = lab_json("open blobs.csv; dbscan min_samples=10");
    assert_near(lab_number(object, "clusters"), 2, 0);
    assert_true(lab_number(object, "noise") < 60);

    assert_contains(lab_text("open blobs.csv; dbscan; plot kdistance; save knee.aster"), "knee");
    assert_contains(lab_read("knee.aster"), "eps=");

    const char *text = lab_text("open blobs.csv; dbscan min_samples=1; plot");
    assert_contains(text, "x2");
    assert_contains(text, "k-distance");

    lab_write("piles.csv", "x\n1\n1\n5\n5\n");
    assert_contains(lab_error("open piles.csv; use x; dbscan min_samples=2"), "give eps=");
}

TEST(answer_patterns_draw_a_warning_and_finite_strengths) {
    const Matrix answers = made_answers(lab_arena(), 500, 4, 1);
    lab_write_matrix("answers.csv", &answers);
    const char *start = "open answers.csv; use x1:x4; hdbscan min_cluster_size=5";
    const char *warnings = lab_dump(lab_json("%s", start), "warnings");
    assert_contains(warnings, "Repeated rows");
    assert_contains(warnings, "copies of one row");

    json_t *object = lab_json("%s; plot condensed; describe hdbscan.strength", start);
    assert_near(lab_number(object, "columns.0.n"), 500, 0);
    assert_near(lab_number(object, "columns.0.max"), 1, 0);
    assert_true(lab_number(object, "columns.0.min") >= 0);
}

TEST(continuous_data_draw_no_warning) {
    json_t *object = lab_json("open sample:penguins; hdbscan min_cluster_size=15");
    assert_near(lab_number(object, "clusters"), 2, 0);
    assert_string_equal(lab_dump(object, "warnings"), "[]");
}

TEST(a_new_cluster_size_reuses_the_tree) {
    const char *next = "hdbscan min_cluster_size=20 min_samples=5";
    json_t *object = lab_json("open sample:wine; hdbscan; %s", next);
    assert_true(json_is_true(lab_at(object, "reused")));
    assert_string_equal(lab_dump(object, "strengths"),
                        lab_dump(lab_json("open sample:wine; %s", next), "strengths"));
}

TEST(all_noise_is_explained_and_still_plots) {
    const char *text = lab_text("open sample:usarrests; hdbscan min_cluster_size=30; plot; "
                                "plot condensed; dbscan eps=0.001; plot; plot kdistance");
    assert_contains(text, "may be one population");
    assert_contains(lab_error("open sample:usarrests; hdbscan min_cluster_size=51"), "50 rows");
}

TEST(new_rows_join_the_nearest_cluster_within_reach) {
    lab_write("old.csv", "x\n0\n1\n2\n3\n20\n21\n22\n");
    lab_write("new.csv", "x\n2.5\n19.5\n100\n");
    const char *const script = "open old.csv; use x scale=none; %s as=fit; open new.csv; "
                               "apply fit as=placed; export placed.csv placed";
    const char *const methods[] = {"dbscan eps=1 min_samples=2", "hdbscan min_cluster_size=3"};
    for (size_t method = 0; method < 2; method++) {
        lab_json(script, methods[method]);
        assert_contains(lab_read("placed.csv"), "1,1\n2,2\n3,0\n");
    }
    lab_json(script, "hclust");
    assert_contains(lab_read("placed.csv"), "1,1\n2,2\n3,2\n");
}

TEST(every_method_on_neighbours_may_be_asked_for_exact_ones) {
    static const char *const methods[] = {"dbscan", "hdbscan", "outliers method=lof", "nearest 1",
                                          NULL};
    for (const char *const *method = methods; *method != NULL; method++) {
        lab_json("open sample:iris; %s; export usual.csv; %s exact=yes; export exact.csv", *method,
                 *method);
        assert_string_equal(lab_read("exact.csv"), lab_read("usual.csv"));
    }
}

/* Four groups 20 SD apart, on which any graph gives the same clusters, and one row far from all. */
TEST(a_large_wide_table_gets_an_approximate_graph_and_is_told_so) {
    const Matrix matrix = made_blobs(lab_arena(), 56000, 4, 4, 20, 1);
    matrix.values[0] = 200;
    lab_write_matrix("large.csv", &matrix);
    BUFFER(script);
    buffer_add(script, "open large.csv; ");
    for (size_t column = 5; column <= 96; column++) {
        buffer_format(script, "let x%zu = x%zu * %zu / 96; ", column, 1 + column % 4, column);
    }
    buffer_add(script,
               "use x* scale=none; hdbscan min_cluster_size=500 min_samples=10; dbscan eps=9; "
               "outliers method=lof; methods");
    const Run run = LAB_CALL("--json", "-c", buffer_text(script));
    assert_int_equal(run.status, 0);
    for (size_t step = 94; step < 97; step++) {
        assert_true(
            json_is_true(lab_at(json_array_get(run.objects, step), "approximate_neighbors")));
    }
    assert_near(lab_number(run.objects, "94.clusters"), 4, 0);
    assert_string_equal(lab_dump(run.objects, "95.sizes"), "[14000,14000,14000,13999]");
    assert_near(lab_number(run.objects, "96.rows.0"), 1, 0);
    assert_contains(lab_string(run.objects, "97.text"), "approximate search");
}
