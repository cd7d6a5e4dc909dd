#include "support/lab.h"

#include <math.h>

static const char *open_blobs(void) {
    const Matrix matrix = made_blobs(lab_arena(), 150, 3, 3, 9, 1);
    lab_write_matrix("blobs.csv", &matrix);
    return "open blobs.csv; use * scale=none";
}

TEST(each_value_repeats_its_own_command) {
    json_t *sweep = lab_json("%s; sweep kmeans k=1..6 seed=5", open_blobs());
    assert_string_equal(lab_dump(sweep, "k"), "[1,2,3,4,5,6]");
    assert_true(isnan(lab_number(sweep, "silhouette.0")));
    assert_true(lab_number(sweep, "suggested") == 3);

    const char *run = arena_format(lab_arena(), "%s; kmeans k=6 seed=5", open_blobs());
    assert_true(lab_number(sweep, "inertia.5") == lab_number(lab_json("%s", run), "inertia"));
    assert_near(lab_number(sweep, "silhouette.5"),
                lab_number(lab_json("%s; silhouette", run), "mean"), 1e-6);
}

TEST(every_method_finds_three_blobs) {
    static const char *const sweeps[] = {"gmm k=2,3,4", "kmedoids k=2,3,4", "hclust k=2,3,4",
                                         "dbscan eps=0.01,3,100",
                                         "hdbscan min_cluster_size=5,20,140"};
    const double inertia = lab_number(lab_json("%s; kmeans k=3", open_blobs()), "inertia");
    for (size_t method = 0; method < 5; method++) {
        json_t *sweep = lab_json("%s; sweep %s", open_blobs(), sweeps[method]);
        assert_true(lab_number(sweep, "k.1") == 3);
        assert_near(lab_number(sweep, "inertia.1"), inertia, 1e-8);
        assert_contains(lab_text("%s; sweep %s; plot; plot elbow; plot silhouette", open_blobs(),
                                 sweeps[method]),
                        "(a guide)");
    }
}

TEST(cuts_of_one_tree_repeat_their_own_commands) {
    json_t *sweep = lab_json("%s; sweep hclust linkage=average k=2,7,5", open_blobs());
    json_t *alone = lab_json("%s; hclust linkage=average k=7; silhouette", open_blobs());
    assert_string_equal(lab_dump(sweep, "k"), "[2,7,5]");
    assert_near(lab_number(sweep, "silhouette.1"), lab_number(alone, "mean"), 1e-6);
}

TEST(any_numeric_option_may_be_the_range) {
    json_t *sweep = lab_json("%s; sweep kmeans k=4 n_init=1 seed=1..3", open_blobs());
    assert_string_equal(lab_dump(sweep, "seed"), "[1,2,3]");
    assert_true(lab_number(sweep, "inertia.2") ==
                lab_number(lab_json("%s; kmeans k=4 n_init=1 seed=3", open_blobs()), "inertia"));
}

TEST(the_script_spells_out_the_range_and_the_defaults) {
    json_t *first = lab_json("%s; sweep", open_blobs());
    lab_json("%s; sweep; save swept.aster", open_blobs());
    assert_contains(lab_read("swept.aster"), "sweep kmeans");
    assert_contains(lab_read("swept.aster"), "k=1..10");
    assert_contains(lab_read("swept.aster"), "seed=42");

    const Run replay = LAB_CALL("--json", "--batch", "swept.aster");
    json_t *again = json_array_get(replay.objects, json_array_size(replay.objects) - 1);
    assert_string_equal(lab_dump(again, "inertia"), lab_dump(first, "inertia"));
}

TEST(slips_get_their_cure) {
    static const char *const cases[][2] = {
        {"pca", "not a clustering method"},
        {"kmeans k=3", "range of values"},
        {"dbscan", "sweep dbscan eps="},
        {"dbscan epss=1..2", "Did you mean eps="},
        {"kmeans k=2..3 n_init=1..2", "one at a time"},
        {"kmeans k=1..500", "at most 200"},
        {"kmeans k=2,2.5", "whole number"},
        {"kmeans k=3 step=1..3", "only shows"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        assert_contains(lab_error("%s; sweep %s", open_blobs(), cases[index][0]), cases[index][1]);
    }
}
