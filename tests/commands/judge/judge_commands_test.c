#include "support/lab.h"

#include <math.h>

#define PENGUINS "open sample:penguins; kmeans k=2; "

TEST(a_seed_in_the_table_can_be_typed_to_repeat_its_run) {
    const char *start = "simulate noise n=200 p=3; kmeans k=4 n_init=1";
    json_t *seeds = lab_json("%s; stability by=seed runs=2", start);
    json_t *typed =
        lab_json("%s; kmeans k=4 n_init=1 seed=44 as=again; compare kmeans again", start);

    assert_true(lab_number(typed, "ari") < 1);
    assert_near(lab_number(seeds, "ari.1"), lab_number(typed, "ari"), 1e-12);
    assert_near(lab_number(seeds, "moved.1"), 200 - lab_number(typed, "matched"), 0);
}

TEST(groups_far_apart_are_wholly_stable_in_every_way) {
    const char *const ways[] = {"seed", "subsample", "bootstrap", "method"};
    for (size_t way = 0; way < 4; way++) {
        const char *start =
            "simulate blobs n=90 k=3 p=3 separation=30; kmeans k=3; stability runs=12";
        json_t *stability = lab_json("%s by=%s", start, ways[way]);
        assert_near(lab_number(stability, "mean_ari"), 1, 0);
        assert_near(lab_number(stability, "jaccard.2"), 1, 0);
        assert_near(lab_number(stability, "moved.0"), 0, 0);
        json_t *column = lab_json(
            "%s by=%s; plot; plot consensus; plot scatter; describe stability", start, ways[way]);
        assert_near(lab_number(column, "columns.0.min"), 1, 0);
    }
}

TEST(plain_labels_can_only_be_set_against_methods) {
    const char *start = "open sample:penguins; stability of=species";
    assert_contains(lab_error("%s by=bootstrap", start), "by=method");
    assert_string_equal(lab_dump(lab_json("%s", start), "ari"),
                        lab_dump(lab_json("%s by=method", start), "ari"));
    assert_true(lab_number(lab_json("open sample:penguins; stability of=species method=gmm"),
                           "ari.0") > 0.5);
    assert_contains(lab_error(PENGUINS "stability method=pca"), "not a clustering method");
}

TEST(compare_crosses_rows_that_have_both_labels) {
    lab_write("pairs.csv", "a,b,x\n0,u,1\n0,u,2\n1,v,3\n1,v,4\n1,u,5\n,v,6\n");
    json_t *comparison = lab_json("open pairs.csv; compare a b");
    assert_string_equal(lab_dump(comparison, "table"), "[[2,0],[1,2]]");
    /* Two pairs agree, 1.6 would by chance, and four could. */
    assert_near(lab_number(comparison, "ari"), (2 - 1.6) / (4 - 1.6), 1e-12);
    assert_contains(lab_text("open pairs.csv; compare a b; plot"), "a against b");
}

TEST(outcome_chooses_its_test_by_the_column) {
    const char *path = lab_fixture("judge/labels.csv");
    const double *expected = fixture_matrix(lab_arena(), "judge/tests.csv").values;
    json_t *welch = lab_json("open \"%s\"; outcome value of=first", path);
    json_t *chi = lab_json("open \"%s\"; outcome second of=first kind=categories", path);

    assert_near(lab_number(welch, "statistic"), expected[0], 1e-9);
    assert_near(lab_number(chi, "effect"), expected[8], 1e-12);
    assert_string_equal(lab_string(lab_json(PENGUINS "outcome island"), "test"), "chi-square");
    assert_contains(lab_text(PENGUINS "outcome island; plot; outcome body_mass_g; plot"), "95%");
}

TEST(a_feature_or_a_total_of_features_is_circular) {
    const char *start = "open sample:penguins; use bill*; pca; kmeans k=2; "
                        "let total = bill_length_mm + bill_depth_mm";
    const char *const columns[] = {"bill_depth_mm", "total", "pca.1"};
    for (size_t index = 0; index < 3; index++) {
        json_t *outcome = lab_json("%s; outcome %s", start, columns[index]);
        assert_true(isnan(lab_number(outcome, "p")));
        assert_contains(lab_string(outcome, "warnings.0"), "circular");
    }
    assert_true(lab_number(lab_json("%s; outcome body_mass_g", start), "p") < 0.001);

    const char *wider = "open sample:penguins; use body* bill*; pca; use bill*; kmeans k=2";
    assert_true(isnan(lab_number(lab_json("%s; outcome pca.1", wider), "p")));
}

TEST(apply_keeps_the_scaling_of_the_fit) {
    lab_write("first.csv", "x,y\n0,0\n1,1\n2,1\n10,9\n11,12\n");
    lab_write("second.csv", "y,x\n9,9\n12,12\n30,30\n");
    json_t *placed = lab_json("open first.csv; use x y; kmeans k=2; open second.csv; apply kmeans");
    assert_string_equal(lab_dump(placed, "sizes"), "[0,3]");

    lab_write("third.csv", "x,z\n1,2\n3,4\n");
    assert_contains(lab_error("open first.csv; use x y; pca; open third.csv; apply pca"),
                    "column called y");
    assert_contains(lab_error("open first.csv; use x y; kmeans k=2; silhouette; apply silhouette"),
                    "no rule");
}

TEST(apply_gives_the_fitted_rows_their_own_results) {
    const char *const fits[] = {"kmeans k=3", "gmm k=3", "kmedoids k=3", "pca n=2; gmm k=3 on=pca"};
    for (size_t index = 0; index < 4; index++) {
        json_t *comparison =
            lab_json("open sample:penguins; %s as=fit; apply fit; compare apply fit", fits[index]);
        assert_near(lab_number(comparison, "ari"), 1, 0);
    }
    json_t *miss =
        lab_json("open sample:penguins; pca n=2; filter sex == \"male\"; apply pca; plot; "
                 "let miss = abs(apply.2 - pca.2); describe miss");
    assert_near(lab_number(miss, "columns.0.max"), 0, 1e-12);
}

TEST(a_placing_outlives_a_fresh_fit_to_compare_it_with) {
    json_t *comparison =
        lab_json(PENGUINS "filter sex == \"male\"; apply kmeans; kmeans k=2; compare apply kmeans");
    assert_true(lab_number(comparison, "ari") > 0.9);
}

TEST(a_twin_stands_in_and_leaves_no_trace) {
    json_t *real = lab_json(PENGUINS "describe body_mass_g");
    json_t *twin = lab_json(PENGUINS "twin on; describe body_mass_g");
    assert_near(lab_number(twin, "columns.0.sd"), lab_number(real, "columns.0.sd"), 1e-9);

    assert_near(lab_number(lab_json(PENGUINS "twin on; compare kmeans species"), "ari"), 0, 0.05);
    assert_contains(lab_text(PENGUINS "twin on; plot"), "TWIN DATA");
    assert_contains(lab_error(PENGUINS "twin on; export out.csv"), "twin off");

    lab_text(PENGUINS
             "export before.csv; twin on; twin on seed=1; gmm k=3; twin off; export after.csv");
    assert_string_equal(lab_read("before.csv"), lab_read("after.csv"));
}

TEST(a_twin_reruns_what_the_view_was_made_from) {
    const char *text = lab_text("open sample:iris; pca n=2; kmeans k=2 on=pca; profile; twin on");
    assert_contains(text, "pca on the twin");
    assert_contains(text, "profile on the twin");
}

TEST(a_name_is_provisional_until_a_verdict_and_lapses_with_its_clustering) {
    const char *start = PENGUINS "name 2 \"Big birds\"";
    assert_contains(lab_dump(lab_json("%s; compare kmeans sex", start), "row_names"),
                    "2 Big birds (provisional)");
    assert_string_equal(
        lab_string(lab_json("%s; verdict runs=9; compare kmeans sex", start), "row_names.1"),
        "2 Big birds");
    assert_string_equal(
        lab_string(lab_json("%s; kmeans k=2; compare kmeans sex", start), "row_names.1"), "2");
    assert_contains(lab_error(PENGUINS "name 3 Ghosts"), "no cluster 3");
}

TEST(taxometric_draws_its_curves_and_declines_too_little) {
    const char *text = lab_text("simulate factor n=600; taxometric samples=10; plot; plot bands");
    assert_contains(text, "look like a dimension");
    assert_contains(lab_error("open sample:usarrests; taxometric"), "at least 100");
    assert_contains(lab_text("open sample:penguins; use bill*; taxometric samples=5"),
                    "three indicators");

    json_t *reduced = lab_json("open sample:penguins; pca n=3; taxometric on=pca samples=5");
    assert_string_equal(lab_string(reduced, "space"), "the 3 coordinates of pca");
    assert_near(lab_number(reduced, "ccfi"), 0.5, 0.5);
}

TEST(taxometric_keeps_incomplete_rows_and_tells_the_same_structure) {
    const char *const worlds[][2] = {{"factor n=600 p=5 k=1", "dimensional"},
                                     {"blobs n=600 p=5 k=2 separation=4", "categorical"}};
    for (size_t index = 0; index < 2; index++) {
        json_t *found = lab_json("simulate %s; recode x1 = if(row %% 3 == 0, missing, .); "
                                 "recode x2 = if(row %% 4 == 0, missing, .); "
                                 "use x1:x5 missing=keep; taxometric samples=20",
                                 worlds[index][0]);
        assert_near(lab_number(found, "rows_used"), 600, 0);
        assert_string_equal(lab_string(found, "structure"), worlds[index][1]);
    }
}

/* Forty groups of 10 rows, each within one of two classes of 240 and 160. Of 79,800 pairs, 1,800
 * share a group and 41,400 a class, so the ARI is .042. */
TEST(many_groups_that_nest_in_two_are_not_called_chance) {
    const char *start = "set width=1000; simulate noise n=400 p=2; let fine = floor((row - 1) / "
                        "10); let coarse = row > 240";
    const double chance = 1800.0 * 41400 / 79800;
    assert_near(lab_number(lab_json("%s; compare fine coarse", start), "ari"),
                (1800 - chance) / ((1800 + 41400) / 2.0 - chance), 1e-12);
    for (int turned = 0; turned < 2; turned++) {
        const char *told =
            lab_text("%s; compare %s", start, turned ? "coarse fine" : "fine coarse");
        assert_lacks(told, "hardly");
        assert_contains(told, "of coarse within each group of fine is right for 100.0% of rows, "
                              "and one guess for all for 60.0%");
    }
    const char *unrelated = lab_text("%s; let odd = row %% 2; compare fine odd", start);
    assert_contains(unrelated, "hardly more than chance");
    assert_contains(unrelated, "right for 50.0%");
}
