/* What a column was made from, and results that follow it to a new name. */
#include "support/lab.h"

#include <math.h>
#include <string.h>

static const char scored[] =
    "open sample:bfi; score worry N1:N5; score warmth A2:A5; use worry warmth; kmeans k=2";

static bool is_circular(json_t *object) {
    return json_is_true(lab_at(object, "circular"));
}

TEST(an_item_of_a_feature_gets_no_p_value) {
    json_t *item = lab_json("%s; outcome N1", scored);
    assert_true(is_circular(item));
    assert_true(isnan(lab_number(item, "p")));
    assert_contains(lab_dump(item, "warnings"), "N1 went into the feature worry");

    json_t *other = lab_json("%s; outcome C1", scored);
    assert_false(is_circular(other));
    assert_false(isnan(lab_number(other, "p")));
}

TEST(lineage_passes_through_every_way_of_making_a_column) {
    static const char *const ways[] = {
        "let f = N1 * N2; use f E1; kmeans k=2; outcome N1",
        "let f = N1 * N2; rename N1 angry; use f E1; kmeans k=2; outcome angry",
        "let f = N1 * N2; recode N1 = 7 - .; use f E1; kmeans k=2; outcome N1",
        "let f = N1 * N2; missing f codes=36; use f E1; kmeans k=2; outcome N1",
        "let f = N1 > 3; levels f order=0,1; use f E1; kmeans k=2; outcome N1",
        "let f = N1 * N2; let g = N1 * C1; drop N1; use f E1; kmeans k=2; outcome g",
        "use N1:N5; pca n=1; use pca.1 E1; kmeans k=2; outcome N2",
        "score f N1:N5; use f E1 E2; pca n=2; kmeans k=2 on=pca; outcome N3",
        "use N1 E1; kmeans k=2; let first = kmeans == 1; outcome first",
        "let old = age > 30; outcome age of=old",
        "mark where=\"age > 30\"; mark into=old; outcome age of=old",
    };
    for (size_t way = 0; way < sizeof ways / sizeof *ways; way++) {
        assert_true(is_circular(lab_json("open sample:bfi; %s", ways[way])));
    }
}

TEST(a_name_that_is_used_again_is_another_column) {
    assert_false(is_circular(lab_json("open sample:bfi; let t = N1; let f = t * N2; let t = age; "
                                      "use f E1; kmeans k=2; outcome t")));
}

TEST(compare_says_when_the_labels_were_a_feature) {
    const char *start = "open sample:bfi; use gender N1 N2; kmeans k=2";
    assert_true(is_circular(lab_json("%s; compare kmeans gender", start)));
    assert_true(is_circular(lab_json("%s; compare gender kmeans", start)));
    assert_contains(lab_string(lab_json("%s; compare kmeans gender; methods", start), "text"),
                    "Caution: This is circular: gender was among the");
    assert_false(is_circular(lab_json("%s; compare kmeans education", start)));
    assert_false(is_circular(lab_json("%s; kmeans k=3 as=three; compare kmeans three", start)));
    assert_true(is_circular(lab_json("open sample:penguins; use species body_mass_g; kmedoids k=3 "
                                     "metric=gower; compare species")));
}

TEST(profile_and_pcr_say_so_too) {
    assert_string_equal(lab_dump(lab_json("%s; profile N1 age", scored), "circular"), "[\"N1\"]");
    assert_true(is_circular(lab_json("%s; pcr N1", scored)));
    assert_true(is_circular(lab_json("%s; pca; pcr N1 on=pca", scored)));
    assert_false(is_circular(lab_json("%s; pcr age", scored)));
}

TEST(codes_are_categories_and_ratings_are_numbers) {
    assert_string_equal(lab_string(lab_json("%s; outcome gender", scored), "test"), "chi-square");
    assert_string_equal(lab_string(lab_json("%s; outcome gender kind=numbers", scored), "test"),
                        "welch");
    assert_string_equal(lab_string(lab_json("%s; outcome C1", scored), "test"), "welch");

    lab_write("asked.csv", "g,often\na,never\na,some\na,much\nb,some\nb,much\nb,much\n");
    assert_string_equal(
        lab_string(
            lab_json("open asked.csv; levels often order=never,some,much; outcome often of=g"),
            "test"),
        "welch");
    lab_json("open asked.csv; levels often order=never,some,much; export asked.sav");
    assert_string_equal(lab_string(lab_json("open asked.sav; outcome often of=g"), "test"),
                        "chi-square");
}

static const char penguins[] = "open sample:penguins; use bill_length_mm flipper_* body_mass_g";

TEST(tables_and_plots_follow_a_new_name) {
    static const char *const cases[][2] = {
        {"kmeans k=2", "profile"},
        {"kmeans k=2", "export t.csv of=kmeans table=centroids"},
        {"kmeans k=2; profile", "export t.csv of=profile table=z"},
        {"kmeans k=2; profile", "plot heatmap"},
        {"kmedoids k=2", "export t.csv of=kmedoids table=medoids"},
        {"pca", "export t.csv of=pca table=loadings"},
        {"pca", "plot loadings"},
        {"correlate", "export t.csv of=correlate table=matrix"},
        {"correlate", "plot heatmap"},
        {"network", "plot strength"},
        {"select n=3", "export t.csv of=select table=selection"},
        {"outcome body_mass_g of=species", "plot means"},
        {"pcr body_mass_g", "plot scatter"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        const char *text = lab_text("%s; %s; rename body_mass_g heft; %s", penguins,
                                    cases[index][0], cases[index][1]);
        const char *shown = strstr(cases[index][1], "export") != NULL
                                ? lab_read("t.csv")
                                : strstr(text, "now called heft") + strlen("now called heft");
        assert_contains(shown, "heft");
        assert_lacks(shown, "body_mass_g");
    }
    lab_json("%s; plot histogram body_mass_g; rename body_mass_g heft; figure f.png; report r.md",
             penguins);
    assert_contains(lab_read("r.md"), "Distribution of heft");
}

TEST(the_write_up_follows_but_other_words_stay) {
    const char *text = lab_string(
        lab_json("open sample:penguins; rename body_mass_g was; use was bill_*; kmeans k=2; "
                 "profile; outcome was; rename was heft; methods"),
        "text");
    assert_contains(text, "three features: heft,");
    assert_contains(text, "No test of heft");
    assert_contains(text, "heft (+");
    assert_contains(text, ") was high on");
}

TEST(apply_finds_a_feature_by_what_it_is) {
    const char *sizes = lab_dump(lab_json("%s; kmeans k=2", penguins), "sizes");
    assert_string_equal(
        lab_dump(lab_json("%s; kmeans k=2; rename body_mass_g heft; let body_mass_g = 0 * heft; "
                          "apply kmeans",
                          penguins),
                 "sizes"),
        sizes);
    assert_string_equal(
        lab_dump(
            lab_json("%s; kmeans k=2; rename body_mass_g heft; open sample:penguins; apply kmeans",
                     penguins),
            "sizes"),
        sizes);
    lab_json("open sample:penguins; use sex body_mass_g; kmedoids k=2 metric=gower; rename sex s; "
             "apply kmedoids");
}

TEST(undo_brings_the_old_name_back) {
    lab_json("%s; kmeans k=2; rename body_mass_g heft; undo; export t.csv of=kmeans", penguins);
    assert_contains(lab_read("t.csv"), "body_mass_g");
}
