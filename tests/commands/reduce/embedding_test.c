#include "support/lab.h"

static const char *const methods[] = {"umap", "tsne"};

static void write_rows(size_t rows) {
    const Matrix matrix = made_blobs(lab_arena(), rows, 4, 3, 10, rows);
    lab_write_matrix("rows.csv", &matrix);
}

TEST(under_four_rows_are_declined) {
    for (size_t rows = 1; rows <= 3; rows++) {
        write_rows(rows);
        for (size_t method = 0; method < 2; method++) {
            const char *message = lab_error("open rows.csv; %s", methods[method]);
            assert_contains(message,
                            rows == 1 ? "at least 2 rows" : "needs at least 4 distinct rows");
        }
    }
}

TEST(defaults_shrink_with_a_notice_on_ten_rows) {
    write_rows(10);
    json_t *umap = lab_json("open rows.csv; umap");
    assert_contains(lab_dump(umap, "warnings"), "n_neighbors was lowered from 15 to 9");
    assert_near(lab_number(umap, "trustworthiness_neighbors"), 4, 0);

    json_t *tsne = lab_json("open rows.csv; tsne");
    assert_contains(lab_dump(tsne, "warnings"), "perplexity was lowered from 30 to 3");
    assert_true(lab_number(tsne, "trustworthiness") > 0.8);

    json_t *maps = lab_json("open rows.csv; umap; tsne; describe umap.* tsne.*");
    for (size_t axis = 0; axis < 4; axis++) {
        json_t *column = json_array_get(lab_at(maps, "columns"), axis);
        assert_near(lab_number(column, "n"), 10, 0);
        assert_true(lab_number(column, "sd") > 0);
    }
}

TEST(four_rows_are_enough_and_the_saved_script_replays) {
    write_rows(4);
    lab_json("open rows.csv; umap n=3; tsne; export first.csv; save small.aster");
    const char *first = lab_read("first.csv");
    lab_json("source small.aster; export again.csv");
    assert_string_equal(lab_read("again.csv"), first);
}

TEST(explicit_impossible_values_are_refused_with_the_limit) {
    write_rows(10);
    assert_contains(lab_error("open rows.csv; tsne perplexity=30"), "distinct rows, which is 10");
    assert_contains(lab_error("open rows.csv; umap n_neighbors=15"), "at most 9");
    assert_contains(lab_error("open rows.csv; umap min_dist=2"), "at most spread");
    for (size_t rows = 1; rows <= 3; rows++) {
        write_rows(rows);
        assert_contains(lab_error("open rows.csv; tsne perplexity=30"),
                        rows == 1 ? "at least 2 rows"
                                  : arena_format(lab_arena(), "distinct rows, which is %zu", rows));
    }
}

TEST(limits_count_distinct_rows) {
    lab_write("copies.csv", "a,b\n1,2\n1,2\n3,1\n3,1\n5,5\n5,5\n1,2\n");
    assert_contains(lab_error("open copies.csv; umap"), "these data have 3");

    lab_write("rays.csv", "a,b\n1,0\n2,0\n4,0\n0,1\n0,8\n");
    assert_contains(lab_error("open rays.csv; use a b scale=none; tsne metric=cosine"),
                    "have 2 under the cosine metric");
}

TEST(changing_min_dist_reuses_the_graph_and_gives_the_same_map_as_a_fresh_start) {
    const char *open = "open sample:iris";
    json_t *second = lab_json("%s; umap; umap min_dist=0.3; umap min_dist=0.5 seed=3", open);
    assert_true(json_is_true(lab_at(second, "graph_reused")));
    assert_true(
        json_is_false(lab_at(lab_json("%s; umap; umap n_neighbors=9", open), "graph_reused")));
    assert_true(
        json_is_false(lab_at(lab_json("%s; umap; umap metric=cosine", open), "graph_reused")));

    lab_json("%s; umap; umap min_dist=0.5; export reused.csv", open);
    lab_json("%s; umap min_dist=0.5; export fresh.csv", open);
    assert_string_equal(lab_read("reused.csv"), lab_read("fresh.csv"));
}

TEST(every_metric_gives_a_trustworthy_map) {
    static const char *const metrics[] = {"euclidean", "manhattan", "cosine", "correlation"};
    for (size_t index = 0; index < 8; index++) {
        json_t *map =
            lab_json("open sample:wine; %s metric=%s", methods[index % 2], metrics[index / 2]);
        assert_true(lab_number(map, "trustworthiness") > 0.93);
    }
}

TEST(plots_say_that_gaps_and_sizes_are_not_measurements) {
    static const char *const commands[] = {"umap", "umap n=3", "tsne"};
    for (size_t index = 0; index < 3; index++) {
        lab_json("open sample:iris; %s; figure map.txt", commands[index]);
        assert_contains(lab_read("map.txt"), "Gaps and sizes here are not measurements.");
    }
}

TEST(clustering_on_a_map_finds_separated_groups) {
    write_rows(150);
    for (size_t method = 0; method < 2; method++) {
        json_t *clusters = lab_json(
            "open rows.csv; use x* scale=none; %s as=map; kmeans k=3 on=map", methods[method]);
        assert_string_equal(lab_dump(clusters, "sizes"), "[50,50,50]");
    }
}

TEST(umap_takes_any_number_of_dimensions_and_tsne_points_to_it) {
    const double flat = lab_number(lab_json("open sample:wine; umap"), "trustworthiness");
    assert_true(lab_number(lab_json("open sample:wine; umap n=6"), "trustworthiness") >
                flat - 0.01);
    assert_true(lab_number(lab_json("open sample:wine; umap n=1"), "trustworthiness") > 0.85);
    assert_contains(lab_text("open sample:wine; umap n=1; plot; umap n=20; plot y=umap.20"),
                    "umap.20");

    assert_true(lab_number(lab_json("open sample:iris; tsne n=2"), "trustworthiness") > 0.95);
    assert_contains(lab_error("open sample:iris; tsne n=3"), "umap n=3");
}

TEST(a_sampled_score_is_labelled) {
    const char *text = lab_text("simulate blobs n=5001 p=3; umap n_epochs=5");
    assert_contains(text, "sample of 1,000");
}

/* The table is just large enough for the search to approximate. */
TEST(exact_neighbours_can_be_asked_for) {
    const char *table = "simulate blobs n=12300 p=200";
    json_t *rough = lab_json("%s; umap n_epochs=1", table);
    json_t *exact = lab_json("%s; umap n_epochs=1; umap n_epochs=1 exact=yes", table);
    json_t *tsne = lab_json("%s; tsne perplexity=2 max_iter=250 exact=yes", table);
    assert_true(json_is_true(lab_at(rough, "approximate_neighbors")));
    assert_true(json_is_false(lab_at(exact, "approximate_neighbors")));
    assert_true(json_is_false(lab_at(tsne, "approximate_neighbors")));
}
