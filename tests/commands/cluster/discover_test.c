#include "base/random.h"
#include "support/lab.h"

#include <math.h>
#include <string.h>

static double groups_in(const char *commands) {
    return lab_number(lab_json("%s; discover", commands), "groups");
}

static double agreement_after(const char *commands) {
    return lab_number(lab_json("%s; discover; compare discover group", commands), "ari");
}

TEST(blobs_rings_and_moons_are_found_without_a_method_or_a_number) {
    const char *const shapes[] = {"blobs n=400 p=4 k=5 separation=8", "rings n=600", "moons n=400"};
    for (size_t shape = 0; shape < 3; shape++) {
        assert_true(agreement_after(arena_format(lab_arena(), "simulate %s", shapes[shape])) >
                    0.95);
    }
}

TEST(rows_that_were_not_searched_follow_their_neighbours) {
    const char *large = "simulate blobs n=6000 p=3 k=3 separation=7";
    assert_true(agreement_after(large) > 0.98);
    assert_contains(lab_text("%s; discover", large), "2,000 rows drawn at random");
}

TEST(one_cloud_is_one_group_and_gets_its_components) {
    json_t *found = lab_json("simulate factor n=600 p=9 k=3; discover");
    assert_near(lab_number(found, "groups"), 1, 0);
    assert_near(lab_number(found, "components"), 3, 0);
    assert_near(groups_in("simulate likert n=600"), 1, 0);

    const char *text = lab_text("simulate noise n=300; discover; plot; methods");
    assert_contains(text, "No groups found");
    assert_contains(text, "keeps no component");
}

/* Two forms differ in shape by 6 of its standard deviations, but size varies ten times as much. */
static void write_forms_behind_size(void) {
    const Matrix table = matrix_create(lab_arena(), 200, 5);
    Random random = random_stream(1, 0);
    for (size_t row = 0; row < table.rows; row++) {
        double *values = matrix_row(&table, row);
        const double size = 10 * random_normal(&random);
        values[4] = (double)(row % 2);
        for (size_t column = 0; column < 4; column++) {
            values[column] = size + random_normal(&random) + (column < 2 ? 3 : -3) * values[4];
        }
    }
    lab_write_matrix("forms.csv", &table);
}

TEST(groups_hidden_behind_size_are_found_and_the_verdict_points_to_them) {
    write_forms_behind_size();
    const char *forms = "open forms.csv; use x1:x4";
    assert_true(lab_number(lab_json("%s; discover; compare discover x5", forms), "ari") > 0.9);

    json_t *verdict = lab_json("%s; kmeans k=2; verdict twins=19 runs=5", forms);
    assert_near(lab_number(verdict, "groups"), 1, 0);
    assert_near(lab_number(verdict, "discovered"), 2, 0);
    assert_contains(lab_text("%s; kmeans k=2; verdict twins=19 runs=5", forms),
                    "discover finds 2 groups");
}

TEST(its_result_is_an_ordinary_clustering_that_the_verdict_confirms) {
    const char *found = "open sample:wine; discover";
    assert_near(lab_number(lab_json("%s", found), "groups"), 3, 0);
    assert_string_equal(lab_string(lab_json("%s; verdict", found), "verdict"), "separated");
    assert_near(lab_number(lab_json("%s; apply discover; compare apply discover", found), "ari"), 1,
                0);

    const char *text =
        lab_text("%s; plot; name 1 First; profile; stability runs=5; methods", found);
    assert_contains(text, "1 to 2: gap");
    assert_lacks(text, "provisional");
    assert_lacks(text, "No test for gaps");
}

TEST(a_category_of_noise_is_no_group) {
    assert_near(groups_in("simulate noise n=400 p=3; let a = row % 2; let b = row % 3 == 0; let c "
                          "= row % 5 < 2; use x* a b c"),
                1, 0);
}

TEST(the_steps_between_whole_numbers_are_no_gaps) {
    const char *scores =
        "simulate noise n=3000 p=2; let iq = round(100 + 15 * x1); let count = round(exp(3 + x2))";
    assert_near(groups_in(arena_format(lab_arena(), "%s; use iq", scores)), 1, 0);
    assert_near(groups_in(arena_format(lab_arena(), "%s; use count x1 transform=log", scores)), 1,
                0);
    assert_near(lab_number(lab_json("%s; use iq; kmeans k=3; verdict", scores), "groups"), 1, 0);
}

TEST(copies_of_rows_are_no_further_evidence) {
    const Matrix table = matrix_create(lab_arena(), 600, 3);
    for (size_t row = 0; row < table.rows; row++) {
        Random random = random_stream(1, row % 100);
        for (size_t column = 0; column < table.columns; column++) {
            matrix_row(&table, row)[column] = random_normal(&random);
        }
    }
    lab_write_matrix("copies.csv", &table);
    json_t *found = lab_json("open copies.csv; discover");
    assert_string_equal(lab_dump(found, "sizes"), "[600]");
    assert_near(lab_number(lab_json("open copies.csv; kmeans k=4; verdict"), "groups"), 1, 0);
    assert_contains(lab_text("open copies.csv; discover"), "count again: 500");
}

TEST(maps_and_too_few_rows_are_refused_with_the_cure) {
    assert_contains(lab_error("open sample:iris; umap; discover on=umap"), "on the features");
    assert_contains(lab_error("simulate noise n=6; discover"), "at least 10 rows");
}

TEST(the_gap_test_is_described_once_and_a_tiny_p_is_not_zero) {
    assert_contains(lab_text("simulate blobs k=3 n=600; discover"), "< 0.001");
    const char *first =
        strstr(lab_text("open sample:wine; discover; kmeans k=3; verdict; methods"), "Fisher's");
    assert_non_null(first);
    assert_null(strstr(first + 1, "Fisher's"));
}

/* One normal trait lies behind each set of items, so there are no groups. */
TEST(a_cut_along_one_item_is_no_group) {
    for (int seed = 1; seed <= 4; seed++) {
        const char *items = arena_format(
            lab_arena(), "simulate factor n=800 p=6 k=1 seed=%d; recode x* = . > 0; use x*", seed);
        assert_near(groups_in(items), 1, 0);
        assert_near(groups_in(arena_format(lab_arena(), "%s categories=x*", items)), 1, 0);
    }
    assert_near(groups_in("simulate blobs n=400 p=16 k=2 separation=8; recode x* = . > 0; "
                          "use x* categories=x*"),
                2, 0);
}

/* Five independent yes/no items have 32 patterns, which any reduction keeps as 32 heaps. */
TEST(the_lattice_that_coordinates_inherit_is_no_group) {
    const char *const ways[] = {
        "pca n=2; discover on=pca",
        "mca n=2; discover on=mca",
        "pca n=2; use pca.*; discover",
        "pca n=2; use pca.2 pca.1; kmeans k=6; verdict twins=19 runs=5",
        "pca n=2; umap on=pca; hdbscan on=umap; verdict",
    };
    for (size_t way = 0; way < sizeof ways / sizeof *ways; way++) {
        json_t *found =
            lab_json("simulate noise n=600 p=5 seed=1; recode x* = . > 0.3; use x*; %s", ways[way]);
        assert_near(lab_number(found, "groups"), 1, 0);
    }
}

TEST(groups_in_ratings_are_still_found_on_their_components) {
    const char *ratings = "simulate blobs n=400 p=8 k=3 separation=8; recode x* = round(. / 1.5); "
                          "use x*; pca n=2";
    assert_true(
        lab_number(lab_json("%s; discover on=pca; compare discover group", ratings), "ari") > 0.95);
    assert_true(agreement_after(arena_format(lab_arena(), "%s; use pca.*", ratings)) > 0.95);
    assert_string_equal(
        lab_string(lab_json("%s; use pca.*; kmeans k=3; verdict twins=19 runs=5", ratings),
                   "verdict"),
        "separated");
}

/* Ratings of one trait have no groups, though their components show the answers' lattice. */
TEST(stability_goes_back_to_the_features_as_the_search_did) {
    Random random = random_stream(3, 0);
    const Matrix ratings = matrix_create(lab_arena(), 600, 3);
    for (size_t row = 0; row < ratings.rows; row++) {
        const double trait = 0.75 * random_normal(&random);
        for (size_t item = 0; item < ratings.columns; item++) {
            const double answer = round(3 + 1.25 * (trait + 0.66 * random_normal(&random)));
            matrix_row(&ratings, row)[item] = fmax(1, fmin(answer, 5));
        }
    }
    lab_write_matrix("trait.csv", &ratings);
    json_t *stability = lab_json("open trait.csv; pca n=3; discover on=pca; expect groups 1; "
                                 "stability runs=5");
    assert_near(lab_number(stability, "jaccard.0"), 1, 0);
}
