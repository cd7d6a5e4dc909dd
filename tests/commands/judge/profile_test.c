#include "support/lab.h"

#include "base/buffer.h"

#include <math.h>
#include <string.h>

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
    assert_contains(lab_text("%s; plot raw", start), "16 of 42 panels");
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

TEST(weights_count_as_repeated_rows) {
    lab_write("counted.csv", "g,x,sex,w\nA,1,f,3\nA,5,m,1\nB,7,m,2\nB,9,f,0\n");
    json_t *profile =
        lab_json("open counted.csv; use x weight=w weights=frequency; profile x sex of=g");
    assert_string_equal(lab_dump(profile, "means"), "[[2,0.75,0.25],[7,0,1]]");
    assert_near(lab_number(profile, "overall.0"), 22.0 / 6, 1e-12);
    assert_near(lab_number(profile, "z.1.1"), -1, 1e-12);
    assert_near(lab_number(lab_json("open counted.csv; use x weight=w; profile of=g"), "means.0.0"),
                2, 1e-12);
}

TEST(categories_are_told_by_their_shares) {
    const char *text = lab_text("%s; profile sex of=g", open_people());
    assert_contains(text, "Group A (2 rows) is more often sex=f (100% against 75% overall).");
    assert_contains(lab_text("%s; use y categories=y; profile y of=g", open_people()), "y=14");
}

/* Of 80 columns of noise, x70 is raised in the first half of the rows and x75 in the second. */
static const char *open_wide(void) {
    const Matrix rows = made_blobs(lab_arena(), 100, 80, 1, 0, 5);
    for (size_t row = 0; row < rows.rows; row++) {
        matrix_row(&rows, row)[row < 50 ? 69 : 74] += row < 50 ? 30 : 20;
    }
    lab_write_matrix("wide.csv", &rows);
    return "open wide.csv; use x* scale=none; let half = if(row <= 50, \"early\", \"late\")";
}

TEST(wide_results_lead_with_the_columns_that_matter) {
    json_t *profile = lab_json("%s; profile of=half", open_wide());
    assert_string_equal(lab_string(profile, "markers.0.0"), "x70");
    assert_string_equal(lab_string(profile, "markers.1.0"), "x75");

    static const char *const analyses[] = {"profile of=half", "pca n=2", "kmeans k=2"};
    for (size_t index = 0; index < 3; index++) {
        lab_json("%s; %s as=wide; export leading.csv of=wide table=leading", open_wide(),
                 analyses[index]);
        const char *table = lab_read("leading.csv");
        const char *second = strchr(index < 2 ? strchr(table, '\n') : table, 'x');
        assert_true(strncmp(second, "x70", 3) == 0 || strncmp(second, "x75", 3) == 0);
    }
}

TEST(heat_maps_show_the_markers_in_little_room) {
    const char *start = "profile of=half; plot markers height=9";
    const char *plot = strstr(lab_text("%s; %s", open_wide(), start), "> plot");
    assert_contains(plot, "x70");
    assert_contains(plot, "x75");
    assert_contains(lab_text("%s; plot clustermap", open_wide()), "50 most variable of 80");
    assert_contains(lab_text("%s; profile of=half; plot clustermap", open_wide()), "50 of 80");
}

/* Twelve texts of four words in each group. "the" is in all, and "Été" in half of the first. */
static const char *open_texts(void) {
    BUFFER(text);
    buffer_add(text, "g,x,note\n");
    for (int row = 0; row < 24; row++) {
        buffer_format(text, "%s,%d,\"The %s, the %s; w%d 12!\"\n", row < 12 ? "sea" : "hill",
                      row * row, row < 12 ? "Boat's" : "boot", row < 6 ? "Été" : "day", row);
    }
    lab_write("texts.csv", buffer_text(text));
    return "open texts.csv; use x";
}

TEST(free_text_gives_its_most_distinctive_words) {
    json_t *profile = lab_json("%s; profile note of=g", open_texts());
    assert_string_equal(lab_dump(profile, "words"), "[[\"boot\"],[\"boat's\",\"été\"]]");

    /* All 12 uses fall where a doubled rate would put two thirds: G squared is 2 * 12 * ln 1.5. */
    lab_json("%s; profile note of=g; plot; export words.csv of=profile table=words", open_texts());
    assert_contains(lab_read("words.csv"), "note,hill,boot,1,0,9.731");
}

/* Texts have three words. "was" is in 66 of 100 against 30, which an equal rate would give a G
 * squared of 13.8, and "refund" in 8 against none, which it would give 11.1. */
TEST(a_small_word_does_not_lead_by_its_numbers) {
    BUFFER(text);
    buffer_add(text, "g,note\n");
    for (int row = 0; row < 200; row++) {
        buffer_format(text, "%s,it %s %s\n", row < 100 ? "a" : "b",
                      row < 66 || row >= 170 ? "was" : "is",
                      row < 8 ? "refund" : arena_format(lab_arena(), "w%d", row));
    }
    lab_write("style.csv", buffer_text(text));
    assert_string_equal(lab_dump(lab_json("open style.csv; profile note of=g"), "words"),
                        "[[\"refund\"],[]]");
}

TEST(words_and_examples_stay_out_of_a_report) {
    lab_json("%s; kmeans k=2; profile note of=g; examples note; report r.md", open_texts());
    assert_lacks(lab_read("r.md"), "boot");
    assert_contains(lab_read("r.md"), "Withheld");
}

TEST(examples_are_the_rows_nearest_to_the_centre_with_their_text_whole) {
    /* The means of the squares are 42.2 for rows 1 to 12, and 318.2 for the rest. */
    json_t *examples = lab_json("%s; examples of=g n=2", open_texts());
    assert_string_equal(lab_dump(examples, "rows"), "[[19,18],[7,8]]");
    assert_contains(lab_text("%s; examples of=g n=1", open_texts()), "The Boat's, the day; w6 12!");

    json_t *medoids =
        lab_at(lab_json("open sample:wine; kmedoids k=3 metric=manhattan"), "medoids");
    examples = lab_json("open sample:wine; kmedoids k=3 metric=manhattan; examples n=1");
    for (size_t cluster = 0; cluster < 3; cluster++) {
        assert_true(json_equal(json_array_get(json_array_get(lab_at(examples, "rows"), cluster), 0),
                               json_array_get(medoids, cluster)));
    }
}
