#include "support/lab.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

TEST(widths_match_scikit_learn) {
    static const char *const metrics[] = {"euclidean", "manhattan", "cosine", "correlation"};
    const Matrix expected = fixture_matrix(lab_arena(), "centroids/silhouettes.csv");
    for (size_t metric = 0; metric < 4; metric++) {
        lab_json("open \"%s\"; use a:e scale=none; kmeans k=3; silhouette metric=%s; export "
                 "ours.csv silhouette",
                 lab_fixture("centroids/rows.csv"), metrics[metric]);
        const char *cursor = strchr(lab_read("ours.csv"), '\n');
        for (size_t row = 0; row < expected.rows; row++) {
            cursor = strchr(cursor, ',') + 1;
            assert_near(strtod(cursor, NULL), matrix_row(&expected, row)[metric], 1e-6);
        }
    }
}

TEST(a_row_alone_in_its_cluster_scores_zero) {
    lab_write("three.csv", "x,g\n0,A\n1,A\n4,B\n");
    const char *run = "open three.csv; use x scale=none; silhouette of=g";
    json_t *widths = lab_json("%s; describe silhouette", run);
    assert_near(lab_number(widths, "columns.0.max"), 0.75, 5e-7);
    assert_true(lab_number(widths, "columns.0.min") == 0);
    assert_near(lab_number(lab_json("%s", run), "by_cluster.0"), (0.75 + 2.0 / 3) / 2, 5e-7);
}

TEST(noise_is_left_out_and_counted) {
    lab_write("noisy.csv", "x,g\n0,1\n1,1\n10,2\n11,2\n-50,0\n60,0\n");
    const char *start = "open noisy.csv; use x scale=none";
    assert_near(lab_number(lab_json("%s; silhouette of=g noise=0", start), "mean"), 0.899749, 1e-6);
    assert_contains(lab_text("%s; silhouette of=g noise=0", start), "2 of 6 noise");
    assert_near(lab_number(lab_json("%s; silhouette of=g", start), "mean"), 0.418015, 1e-6);
}

TEST(one_cluster_or_all_noise_is_undefined) {
    lab_write("same.csv", "x,g\n0,A\n1,A\n4,A\n");
    const char *start = "open same.csv; use x";
    assert_true(isnan(lab_number(lab_json("%s; silhouette of=g", start), "mean")));
    assert_true(isnan(lab_number(lab_json("%s; silhouette of=g noise=A", start), "mean")));
    assert_contains(lab_text("%s; kmeans k=1; silhouette; plot", start), "undefined");
    assert_contains(lab_text("%s; silhouette of=g noise=A; plot", start), "undefined");
}
