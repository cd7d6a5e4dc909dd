#include "base/buffer.h"
#include "base/random.h"
#include "support/lab.h"
#include "support/partitions.h"
#include "support/populations.h"

#include <math.h>

#define QUICKLY " twins=19 runs=10"

static void write_population(const char *name, size_t rows, size_t columns) {
    const Matrix sample =
        population_sample(population_named(name), &(Design){rows, columns}, 1, lab_arena());
    lab_write_matrix("data.csv", &sample);
}

static const char *verdict_after(const char *commands) {
    return lab_string(lab_json("%s; verdict" QUICKLY, commands), "verdict");
}

static void assert_withheld(const char *commands, const char *reason) {
    json_t *verdict = lab_json("%s; verdict", commands);
    assert_string_equal(lab_string(verdict, "verdict"), "undecided");
    assert_contains(lab_string(verdict, "reason"), reason);
    assert_true(isnan(lab_number(verdict, "groups")));
}

TEST(penguins_and_irises_fall_into_two_groups) {
    json_t *penguins = lab_json("open sample:penguins; kmeans k=2; verdict");
    assert_string_equal(lab_string(penguins, "verdict"), "separated");
    assert_near(lab_number(penguins, "groups"), 2, 0);
    assert_near(lab_number(penguins, "twins") + lab_number(penguins, "bootstraps"), 199, 0);
    assert_string_equal(verdict_after("open sample:iris; kmeans k=2"), "separated");
}

TEST(every_method_can_be_judged_also_after_a_reduction) {
    const char *const methods[] = {"gmm k=3",
                                   "hclust k=3",
                                   "kmedoids k=3",
                                   "dbscan eps=0.5",
                                   "hdbscan min_cluster_size=30",
                                   "pca n=2; kmeans k=3 on=pca"};
    for (size_t index = 0; index < sizeof methods / sizeof *methods; index++) {
        json_t *verdict = lab_json("simulate blobs n=300 p=2 k=3 separation=9; %s; verdict" QUICKLY,
                                   methods[index]);
        assert_string_equal(lab_string(verdict, "verdict"), "separated");
    }
}

TEST(too_many_clusters_merge_into_the_true_groups) {
    const char *text =
        lab_text("simulate blobs n=600 k=3 separation=7; kmeans k=5; verdict" QUICKLY);
    assert_contains(text, "fewer: there is evidence for 3 groups, but not for 5");
    assert_contains(text, "No gap was found between clusters");
}

/* Nine slices of one even stretch, and a tenth label far beyond it. */
TEST(every_cluster_is_named_with_its_group) {
    const char *text = lab_text("simulate noise n=1000 p=2; let part = ceiling(rank(x1) / 100); "
                                "let x1 = x1 + if(part == 10, 20, 0); use x1 x2; verdict of=part");
    assert_contains(text, "9; standing alone: 10.");
}

TEST(only_slices_of_one_score_are_said_to_differ_in_level) {
    assert_lacks(lab_text("open sample:penguins; kmeans k=3; verdict" QUICKLY), "in level");
    write_population("one factor", 500, 4);
    assert_contains(lab_text("open data.csv; kmeans k=2; verdict" QUICKLY), "in level");
}

TEST(each_kind_of_continuum_gets_its_own_word) {
    write_population("one factor", 1500, 4);
    assert_string_equal(verdict_after("open data.csv; kmeans k=2"), "slices");
    write_population("parabola", 1500, 2);
    assert_string_equal(verdict_after("open data.csv; kmeans k=3"), "shape");
    write_population("line", 1000, 4);
    assert_string_equal(verdict_after("open data.csv; recode x* = if(. > 1.7, 1, 0); kmeans k=2"),
                        "scale");
    write_population("noise", 300, 8);
    assert_string_equal(verdict_after("open data.csv; kmeans k=5"), "unstable");
}

TEST(a_verdict_that_cannot_be_reached_is_withheld_with_its_reason) {
    assert_withheld("open sample:iris; kmeans k=1", "only one cluster");
    assert_withheld("open sample:iris; dbscan eps=0.001", "every row is noise");
    assert_withheld("simulate noise n=7; kmeans k=2", "the 5 rows");
}

TEST(tiny_clusters_are_named_and_the_rest_are_judged) {
    const char *text =
        lab_text("simulate blobs n=200 p=2 k=2 separation=9; "
                 "let x1 = if(row <= 2, 500, x1); use x1 x2 scale=none; kmeans k=3; verdict" QUICKLY
                 "; methods");
    assert_contains(text, "separated: ");
    assert_contains(text, "Set aside as too small to judge: cluster 3 (2 rows)");
    assert_contains(text, "; 1 cluster set aside");
}

TEST(thirty_rows_get_an_answer) {
    assert_string_equal(verdict_after("simulate blobs n=30 p=3 k=2 separation=9; kmeans k=2"),
                        "separated");
}

TEST(clusters_on_a_map_are_judged_in_the_features_behind_it) {
    const char *const ways[] = {"umap; kmeans k=2 on=umap", "tsne; use tsne.1 tsne.2; kmeans k=2"};
    for (size_t way = 0; way < 2; way++) {
        const char *text = lab_text("open sample:iris; %s; verdict; plot; plot gap", ways[way]);
        assert_contains(text, "separated: ");
        assert_contains(text, "makes gaps of its own");
    }
    /* With so few neighbours, UMAP tears one cloud into islands. */
    json_t *torn = lab_json("simulate noise n=400 p=3; umap n_neighbors=3; hdbscan on=umap "
                            "min_cluster_size=15; verdict");
    assert_near(lab_number(torn, "groups"), 1, 0);
}

TEST(any_number_of_features_can_be_judged) {
    const char *wide = "simulate blobs n=60 p=1200 k=2 separation=30";
    assert_string_equal(verdict_after(arena_format(lab_arena(), "%s; kmeans k=2", wide)),
                        "separated");
    assert_string_equal(
        verdict_after(arena_format(lab_arena(), "%s; pca n=5; kmeans k=2 on=pca", wide)),
        "separated");
    assert_near(
        lab_number(lab_json("simulate noise n=60 p=1200; kmeans k=2; verdict" QUICKLY), "groups"),
        1, 0);
}

TEST(the_gap_does_not_depend_on_the_seed) {
    const char *fit = "open sample:wine; kmeans k=3; verdict" QUICKLY;
    json_t *first = lab_json("%s seed=1", fit);
    json_t *second = lab_json("%s seed=2", fit);
    assert_string_equal(lab_string(first, "verdict"), lab_string(second, "verdict"));
    assert_near(lab_number(first, "valley"), lab_number(second, "valley"), 0);
    assert_true(lab_number(first, "excess") != lab_number(second, "excess"));
}

TEST(clusters_that_copy_a_column_of_zeros_and_ones_are_called_that) {
    json_t *verdict = lab_json(
        "simulate noise n=400 p=3; let sex = row %% 2; use x* sex; kmeans k=2; verdict" QUICKLY);
    assert_string_equal(lab_string(verdict, "verdict"), "scale");
    assert_contains(lab_string(verdict, "reason"), "copy the categories of sex");
}

TEST(plain_labels_are_tested_for_gaps_alone_and_it_says_so) {
    const char *text = lab_text("simulate rings n=900; verdict of=group; plot; plot gap");
    assert_contains(text, "separated: ");
    assert_contains(text, "no method to run again");
    assert_lacks(lab_text("open sample:penguins; verdict of=sex"), "separated: ");
}

TEST(stable_cuts_through_one_cloud_are_not_presented_as_groups) {
    const Matrix answers = made_answers(lab_arena(), 500, 4, 2);
    lab_write_matrix("data.csv", &answers);
    json_t *stability = lab_json("open data.csv; kmeans k=2; stability by=bootstrap");
    assert_true(lab_number(stability, "mean_ari") > 0.8);
    assert_near(lab_number(stability, "twin_ari"), lab_number(stability, "mean_ari"), 0.15);

    const char *text = lab_text("open data.csv; kmeans k=2; stability runs=20; verdict" QUICKLY);
    assert_contains(text, "same correlations and no groups get ARI");
    assert_contains(text, "not evidence of groups");
    assert_contains(text, "slices: no gap found");
    assert_contains(text, "does not prove a continuum");
}

TEST(the_write_up_says_that_the_test_is_not_peer_reviewed) {
    json_t *methods =
        lab_json("open sample:iris; kmeans k=2; verdict" QUICKLY "; plot fit; methods");
    assert_contains(lab_string(methods, "text"), "not been peer reviewed");
}

TEST(fewer_rows_are_announced) {
    assert_contains(lab_text("simulate factor n=500; kmeans k=2; verdict rows=200" QUICKLY),
                    "200 for each twin");
}

/* Three normal numbers and a text column, all unrelated. */
static void write_mixed_noise(size_t categories) {
    Random random = random_stream(categories, 0);
    BUFFER(text);
    buffer_add(text, "a,b,c,kind\n");
    for (size_t row = 0; row < 400; row++) {
        for (size_t column = 0; column < 3; column++) {
            buffer_format(text, "%.3f,", random_normal(&random));
        }
        buffer_format(text, "kind%zu\n", (size_t)random_below(&random, categories));
    }
    lab_write("mixed.csv", buffer_keep(text, lab_arena()));
}

TEST(clusters_that_copy_a_category_of_noise_are_not_groups) {
    for (size_t categories = 2; categories <= 4; categories++) {
        write_mixed_noise(categories);
        const char *commands = arena_format(
            lab_arena(), "open mixed.csv; use a b c kind; kmedoids k=%zu metric=gower", categories);
        json_t *verdict = lab_json("%s; verdict" QUICKLY, commands);
        assert_string_equal(lab_string(verdict, "verdict"), "scale");
        assert_contains(lab_string(verdict, "reason"), "copy the categories of kind");
    }
}

TEST(clusters_that_copy_a_real_category_are_called_that_too) {
    json_t *verdict = lab_json("open sample:penguins; use bill* body* species island; "
                               "kmedoids k=3 metric=gower; verdict" QUICKLY);
    assert_string_equal(lab_string(verdict, "verdict"), "scale");
    assert_contains(lab_string(verdict, "reason"), "copy the categories of species");
}

TEST(twin_data_keep_how_a_text_feature_goes_with_the_numbers) {
    /* Species accounts for .670 of the variance in the real masses, by R's aov. */
    json_t *twin = lab_json(
        "open sample:penguins; use body_mass_g species; twin on; outcome body_mass_g of=species");
    assert_near(lab_number(twin, "effect"), 0.67, 0.1);
}
