#include "support/lab.h"

#include <math.h>

static const char *open_people(void) {
    lab_write("people.csv", "g,x,y,same,sex\n"
                            "A,1,10,7,f\nA,3,,7,f\nB,5,10,7,m\nB,7,14,7,f\n,100,100,7,m\n");
    return "open people.csv";
}

TEST(means_and_z_scores_follow_by_hand) {
    json_t *profile = lab_json("%s; profile x y same of=g", open_people());
    assert_string_equal(lab_dump(profile, "names"), "[\"x\",\"y\",\"same\"]");
    assert_string_equal(lab_dump(profile, "means"), "[[2,10,7],[6,12,7]]");
    assert_string_equal(lab_dump(profile, "sizes"), "[2,2]");
    assert_near(lab_number(profile, "overall.1"), 34.0 / 3, 1e-12);
    assert_near(lab_number(profile, "z.0.0"), -2 / sqrt(5), 1e-12);
    assert_true(isnan(lab_number(profile, "z.0.2")));
}

TEST(text_becomes_shares) {
    json_t *profile = lab_json("%s; profile sex of=g", open_people());
    assert_string_equal(lab_dump(profile, "names"), "[\"sex=f\",\"sex=m\"]");
    assert_string_equal(lab_dump(profile, "means"), "[[1,0],[0.5,0.5]]");
}

TEST(noise_counts_only_towards_the_overall_mean) {
    json_t *profile = lab_json("%s; profile x of=g noise=A", open_people());
    assert_string_equal(lab_dump(profile, "means"), "[[6]]");
    assert_string_equal(lab_dump(profile, "overall"), "[4]");
    assert_contains(lab_error("%s; profile x of=same noise=7", open_people()),
                    "nothing to profile");
}

TEST(what_sets_a_group_apart_is_said_in_words) {
    const char *text = lab_text("%s; profile x same of=g", open_people());
    assert_contains(text, "Group A (2 rows) is low on x (-0.89).");
    assert_contains(text, "Group B (2 rows) is high on x (+0.89).");
    assert_contains(lab_text("%s; profile same of=g", open_people()), "near the overall mean");
}

TEST(charts_keep_the_columns_that_fit_and_say_so) {
    const char *start = "open sample:distress; kmeans k=2; profile";
    assert_contains(lab_text("%s; plot radar", start), "the 16 of 42 columns");
    assert_contains(lab_text("%s; plot raw", start), "the 16 of 42 columns");
    assert_lacks(lab_text("%s; plot heatmap; plot profile", start), "of 42 columns");
    assert_contains(
        lab_text("%s; profile same y of=g; plot raw; plot heatmap; plot radar", open_people()),
        "a radar needs three columns");
}

TEST(the_profile_can_be_exported) {
    lab_json("%s; profile x of=g; export means.csv of=profile table=profile", open_people());
    assert_contains(lab_read("means.csv"), "column,A,B,overall,SD");
    assert_contains(lab_read("means.csv"), "x,2,6,4,2.236");
}
