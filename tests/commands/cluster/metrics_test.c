/* Gower's and Jaccard's distances, those over shared cells, and tables of distances. */
#include "base/macros.h"
#include "base/text.h"
#include "commands/list.h"
#include "support/expected.h"

#include <math.h>

typedef struct Case {
    const char *key;
    const char *features; /* NULL for the table of distances */
    const char *metric;
    bool has_ties; /* which decide the merges of average and complete linkage */
} Case;

static const Case cases[] = {
    {"gower", "drink place time sugar x1:x5", "gower"},
    {"gower_gaps", "g1 g2 g3 g4 g5:g9 missing=keep", "gower"},
    {"jaccard", "b1:b12", "jaccard", true},
    {"euclidean", "x1:x5 scale=none", "euclidean"},
    {"euclidean_gaps", "g5:g9 scale=none missing=keep", "euclidean"},
    {"manhattan_gaps", "g5:g9 scale=none missing=keep", "manhattan"},
    {"cosine_gaps", "g5:g9 missing=keep", "cosine"},
    {"correlation_gaps", "g5:g9 scale=none missing=keep", "correlation", true},
    {"table", NULL, "precomputed"},
};

static const Case *const gower_missing = &cases[1];
static const Case *const jaccard = &cases[2];
static const Case *const euclidean_missing = &cases[4];
static const Case *const table = &cases[COUNT_OF(cases) - 1];

static const char *opening(const Case *data) {
    if (data->features == NULL) {
        return arena_format(lab_arena(), "open \"%s\"; let kind = 1 + (row > 40) + (row > 70)",
                            lab_fixture("categories/gower.csv"));
    }
    return arena_format(lab_arena(), "open \"%s\"; use %s", lab_fixture("categories/people.csv"),
                        data->features);
}

static json_t *measure(const Case *data, const char *command) {
    return lab_json("%s; %s metric=%s", opening(data), command, data->metric);
}

static json_t *from_r(const Case *data, const char *path) {
    return lab_at(expected_value("categories/r.json", data->key), path);
}

static json_t *from_python(const char *key, const char *path) {
    return lab_at(expected_value("categories/sklearn.json", key), path);
}

TEST(distances_match_daisy_dist_and_scipy) {
    for (const Case *data = cases; data <= table; data++) {
        assert_matches(lab_at(measure(data, "nearest 1 n=89"), "distances"),
                       from_r(data, "nearest.0"), 1e-9);
        assert_matches(lab_at(measure(data, "nearest 50 n=89"), "distances"),
                       from_r(data, "nearest.2"), 1e-9);
    }
    assert_matches(lab_at(measure(jaccard, "nearest 1 n=89"), "distances"),
                   from_python("jaccard", "nearest"), 1e-12);
}

TEST(trees_match_r) {
    static const char *const linkages[] = {"single", "average", "complete", "ward"};
    for (const Case *data = cases; data <= table; data++) {
        const bool has_ward = data == table || text_equal(data->metric, "euclidean");
        for (size_t index = 0; index < (data->has_ties ? 1 : has_ward ? 4 : 3); index++) {
            const char *command = arena_format(lab_arena(), "hclust linkage=%s", linkages[index]);
            assert_matches(lab_at(measure(data, command), "heights"), from_r(data, linkages[index]),
                           1e-9);
        }
    }
}

TEST(medoids_and_silhouettes_match_the_cluster_package) {
    for (const Case *data = cases; data <= table; data++) {
        assert_matches(lab_at(measure(data, "kmedoids k=3"), "cost"), from_r(data, "cost"), 1e-9);
        assert_matches(lab_at(measure(data, "silhouette of=kind"), "mean"),
                       from_r(data, "silhouette"), 1e-6);
    }
}

TEST(scaling_matches_cmdscale) {
    for (const Case *data = cases; data <= table; data++) {
        assert_matches(measure(data, "mds n=3"), from_r(data, "mds"), 1e-9);
        lab_json("%s; mds n=3 metric=%s; let a = abs(mds.1); let b = abs(mds.2); "
                 "let c = abs(mds.3); export scores.csv a b c",
                 opening(data), data->metric);
        json_t *rows = exported_rows("scores.csv", 5);
        for (size_t row = 0; row < 5 && json_array_size(json_array_get(rows, row)) > 3; row++) {
            json_array_remove(json_array_get(rows, row), 0);
        }
        assert_matches(rows, from_r(data, "scores"), 1e-8);
    }
}

static void assert_dense_as(const Case *data, const char *key, const char *dbscan) {
    assert_matches(measure(data, dbscan), from_python(key, "dbscan"), 0);
    assert_matches(measure(data, "hdbscan min_cluster_size=8 min_samples=2"),
                   from_python(key, "hdbscan"), 0);
    assert_matches(lab_at(measure(data, "outliers method=lof n_neighbors=10"), "scores"),
                   from_python(key, "lof"), 1e-5);
}

TEST(density_methods_match_scikit_learn) {
    assert_dense_as(table, "gower", "dbscan eps=0.12");
    assert_dense_as(gower_missing, "gower", "dbscan eps=0.12");
    assert_dense_as(euclidean_missing, "euclidean", "dbscan eps=1.5");
    assert_matches(measure(jaccard, "dbscan eps=0.3"), from_python("jaccard", "dbscan"), 0);
}

/* One missing cell sends every pair down the general path. Its row is far off, so only the last
 * merge changes. */
TEST(a_long_table_gives_the_same_tree_by_either_search) {
    const Matrix rows = made_blobs(lab_arena(), 1300, 3, 4, 3, 1);
    matrix_row(&rows, 0)[0] = 1000;
    lab_write_matrix("long.csv", &rows);
    static const char *const linkages[] = {"single", "average", "complete", "ward"};
    for (size_t index = 0; index < COUNT_OF(linkages); index++) {
        json_t *heights[2];
        for (size_t missing = 0; missing < 2; missing++) {
            heights[missing] =
                lab_at(lab_json("open long.csv; recode x3 = if(row == %zu, missing, .); "
                                "use x1:x3 scale=none missing=keep; hclust linkage=%s",
                                missing, linkages[index]),
                       "heights");
            json_array_remove(heights[missing], 0);
        }
        assert_matches(heights[1], heights[0], 1e-10);
    }
}

TEST(landmarks_place_rows_as_the_whole_table_would) {
    const Matrix rows = made_blobs(lab_arena(), 3100, 1, 3, 3, 1);
    lab_write_matrix("line.csv", &rows);
    json_t *exact = lab_json("open line.csv; mds n=1");
    assert_true(
        json_is_true(lab_at(lab_json("open line.csv; mds n=1 metric=manhattan"), "approximate")));
    assert_matches(lab_at(lab_json("open line.csv; mds n=1 metric=manhattan"), "eigenvalues"),
                   lab_at(exact, "eigenvalues"), 0.01);
    assert_near(
        fabs(lab_number(lab_json("open line.csv; mds n=1 metric=manhattan; correlate x1 mds.1"),
                        "matrix.0.1")),
        1, 1e-12);
}

TEST(maps_and_communities_find_the_groups_under_any_metric) {
    const Case *const general[] = {gower_missing, jaccard, table};
    for (size_t index = 0; index < COUNT_OF(general); index++) {
        const Case *data = general[index];
        assert_true(lab_number(measure(data, "umap n_epochs=100"), "trustworthiness") > 0.85);
        assert_true(
            lab_number(measure(data, "tsne max_iter=400 perplexity=15"), "trustworthiness") > 0.85);
        assert_true(lab_number(lab_json("%s; leiden resolution=0.5 metric=%s; compare leiden kind",
                                        opening(data), data->metric),
                               "ari") > 0.4);
    }
}

TEST(models_place_their_own_incomplete_rows_as_they_were_fitted) {
    static const char *const methods[] = {"kmedoids k=3", "hclust k=3"};
    for (size_t index = 0; index < COUNT_OF(methods); index++) {
        json_t *agreement = lab_json("%s; %s as=fit; apply fit; compare fit apply",
                                     opening(gower_missing), methods[index]);
        assert_near(lab_number(agreement, "ari"), 1, 0);
    }
    lab_json("%s; mds; export fitted.csv mds.*; filter row <= 20; apply mds; "
             "export placed.csv apply.*",
             opening(gower_missing));
    assert_matches(exported_rows("placed.csv", 20), exported_rows("fitted.csv", 20), 1e-12);
}

TEST(categories_are_measured_by_gower_unless_another_metric_is_typed) {
    lab_json("%s; hclust k=3; silhouette; outliers; save mixed.aster", opening(cases));
    assert_contains(lab_read("mixed.aster"), "linkage=average metric=gower");
    assert_contains(lab_read("mixed.aster"), "method=lof");
    lab_json("source mixed.aster");

    const char *error = lab_error("%s; hclust metric=euclidean", opening(cases));
    assert_contains(error, "metric=gower");
    assert_lacks(error, "levels");
}

TEST(a_metric_that_does_not_suit_the_data_is_refused) {
    assert_contains(lab_error("open sample:iris; hclust metric=jaccard"), "needs 0 for absent");
    assert_contains(lab_error("open sample:iris; hclust metric=precomputed"), "holds=distances");
    assert_contains(lab_error("open sample:iris; pca; hclust metric=gower on=pca"), "on=");
    assert_contains(lab_error("%s; hclust metric=cosine", opening(table)), "already");
    assert_contains(lab_error("%s; recode p3 = . + 1; mds", opening(table)), "no longer");
}

TEST(rows_that_share_nothing_are_put_far_apart_with_a_warning) {
    lab_write("apart.csv", "a,b\n1,\n,1\n4,5\n2,2\n");
    json_t *found = lab_json("open apart.csv; use a b scale=none missing=keep; nearest 1");
    assert_near(lab_number(found, "distances.2"), 5, 1e-12);
    assert_contains(lab_dump(found, "warnings"), "share no answered feature");
}

TEST(a_table_of_distances_serves_each_analysis_or_is_declined_by_name) {
    static const char *const served[] = {
        "mds",    "umap",    "tsne",     "kmedoids", "hclust",     "dbscan",    "hdbscan",
        "leiden", "sweep",   "outliers", "nearest",  "silhouette", "stability", "compare",
        "name",   "outcome", "examples", "discover", "verdict"};
    static const char *const arguments[][2] = {{"sweep", "hclust k=2..3"},
                                               {"nearest", "p1"},
                                               {"stability", "runs=3"},
                                               {"compare", "hclust kind"},
                                               {"verdict", "twins=19 runs=5"},
                                               {"name", "1 first"},
                                               {"outcome", "kind"},
                                               {"predictors", "kind"},
                                               {"pcr", "kind"},
                                               {"apply", "hclust"},
                                               {"tsne", "max_iter=250"},
                                               {"umap", "n_epochs=9"}};

    for (const Command *const *item = commands_language()->commands; *item != NULL; item++) {
        const Command *command = *item;
        if (command->menu < MENU_REDUCE || command->menu > MENU_JUDGE) {
            continue;
        }
        const char *given = "";
        for (size_t index = 0; index < COUNT_OF(arguments); index++) {
            given = text_equal(arguments[index][0], command->name) ? arguments[index][1] : given;
        }
        const char *script = arena_format(lab_arena(), "%s; hclust k=3; %s %s", opening(table),
                                          command->name, given);
        if (text_is_among(command->name, served, COUNT_OF(served))) {
            lab_text("%s; plot; methods", script);
        } else if (!text_equal(command->name, "predictors")) {
            const char *error = lab_error("%s", script);
            assert_contains(error, "table of distances");
            assert_contains(error, command->name);
        }
    }
}

TEST(the_coordinates_of_a_table_serve_any_method) {
    assert_near(lab_number(lab_json("%s; filter row <= 80; mds n=3; kmeans k=3 on=mds; "
                                    "verdict twins=19 runs=5; silhouette",
                                    opening(table)),
                           "rows_used"),
                80, 0);
}

TEST(a_report_does_not_name_the_objects_of_a_table) {
    lab_write("names.csv", ",Anna Smith,Bob Okafor,Carla Diaz,David Lee,Emma Brown,Frank Wu\n"
                           "Anna Smith,0\nBob Okafor,1,0\nCarla Diaz,2,1,0\nDavid Lee,3,2,1,0\n"
                           "Emma Brown,4,3,2,1,0\nFrank Wu,20,19,18,17,16,0\n");
    lab_json(
        "open names.csv; mds n=1; outliers; kmedoids k=2; hclust k=2; name 1 many; report r.md");
    assert_lacks(lab_read("r.md"), "Okafor");
    assert_lacks(lab_read("r.md"), "Wu");
}

TEST(saved_models_keep_their_missing_cells) {
    lab_json("%s; kmedoids k=3; export medoids.model; mds; export scaling.model; mca n=2; "
             "export mca.model; export fitted.csv kmedoids mds.* mca.*",
             opening(gower_missing));
    lab_json("open \"%s\"; apply medoids.model as=a; apply scaling.model as=b; "
             "apply mca.model as=c; export placed.csv a b.1 b.2 c.1 c.2",
             lab_fixture("categories/people.csv"));
    assert_matches(exported_rows("placed.csv", 90), exported_rows("fitted.csv", 90), 1e-12);
}

TEST(a_metric_that_needs_numbers_is_blamed_and_its_cure_runs) {
    static const char *const commands[] = {
        "hdbscan min_cluster_size=9",
        "dbscan",
        "hclust k=3",
        "kmedoids",
        "leiden",
        "mds",
        "umap",
        "tsne",
        "outliers",
        "nearest 2",
        "sweep kmedoids k=2..3",
    };
    const char *mixed = "open sample:penguins; filter row < 80; use bill* island";
    for (size_t index = 0; index < COUNT_OF(commands); index++) {
        const char *error = lab_error("%s; %s metric=manhattan", mixed, commands[index]);
        const char *cure = arena_format(lab_arena(), "%s metric=gower", commands[index]);
        assert_contains(error, "metric=manhattan needs numbers, but the feature island holds text");
        assert_contains(error, arena_format(lab_arena(), "run: %s", cure));
        lab_json("%s; %s", mixed, cure);
    }
}

TEST(the_cure_for_sparse_rows_can_be_pasted) {
    lab_write("sparse.csv", "a,b,c,no,my d,kind\n1,2,3,0,4,x\n2,1,5,0,,y\n7,,,0,,x\n,,,0,3,\n"
                            "3,6,,0,1,\n4,4,1,0,2,y\n");
    const char *use = "open sparse.csv; use a:c `my d` kind missing=keep";
    const char *cure = "filter answered(a:c `my d` kind) >= 3";
    const char *warning = lab_dump(lab_json("%s; nearest 1", use), "warnings");
    assert_contains(warning, "2 rows have values for under half of the features, and so can seem");
    assert_contains(warning, arena_format(lab_arena(), "run: %s\"", cure));

    json_t *cured = lab_json("%s; %s; nearest 1", use, cure);
    assert_int_equal(lab_number(cured, "rows_used"), 4);
    assert_lacks(lab_dump(cured, "warnings"), "under half");
}
