#include "base/macros.h"
#include "support/lab.h"

#include <math.h>

static const char five_people[] = "a,b,c\n1,2,5\n2,2,4\n3,4,3\n4,4,1\n5,5,2\n";

TEST(a_contrary_item_is_warned_of_and_not_flipped) {
    lab_write("five.csv", five_people);
    json_t *scored = lab_json("open five.csv; score total a b c");
    assert_near(lab_number(scored, "alpha"), -15.0 / 7, 1e-12);
    assert_contains(lab_dump(scored, "warnings"), "Alpha is negative");

    lab_json("open five.csv; score total a b c; export out.csv c total");
    assert_string_equal(lab_read("out.csv"), "row,c,total\n1,5,8\n2,4,8\n3,3,10\n4,1,9\n5,2,12\n");
}

TEST(reversal_reaches_alpha_and_the_scores) {
    lab_write("five.csv", five_people);
    const char *commands = "open five.csv; score total a:c reverse=c range=1..5";
    json_t *scored = lab_json("%s", commands);
    assert_near(lab_number(scored, "alpha"), 0.957447, 1e-6);
    assert_string_equal(lab_dump(scored, "warnings"), "[]");

    lab_json("%s; export out.csv total", commands);
    assert_string_equal(lab_read("out.csv"), "row,total\n1,4\n2,6\n3,10\n4,13\n5,14\n");
}

TEST(reversal_uses_the_declared_range_and_leaves_the_item) {
    lab_write("item.csv", "q\n2\n3\n5\n");
    lab_json("open item.csv; score s q reverse=q range=1..5; score s q reverse=q range=1..5;"
             "export out.csv");
    assert_string_equal(lab_read("out.csv"), "row,q,s\n1,2,4\n2,3,3\n3,5,1\n");
    assert_contains(lab_error("open item.csv; score s q reverse=q"), "Add range=");
    assert_contains(lab_error("open item.csv; score q q reverse=q range=1..5"), "its own item");

    lab_write("item.csv", "q\n2\n3\n6\n");
    assert_contains(lab_error("open item.csv; score s q reverse=q range=1..5"), "q is 6 in row 3");
}

TEST(an_answer_outside_the_range_is_an_error_unless_filtered_out) {
    lab_write("six.csv", "q,r\n2,1\n6,2\n5,4\n");
    assert_contains(lab_error("open six.csv; score s q r range=1..5"), "q is 6 in row 2");

    lab_json("open six.csv; filter q < 6; score s q r range=1..5 min_items=1;"
             "export out.csv s rows=all");
    assert_string_equal(lab_read("out.csv"), "row,s\n1,3\n2,\n3,9\n");
}

TEST(partial_answers_are_never_a_silent_short_sum) {
    lab_write("partial.csv", "who,a,b,c,d\nx,4,4,4,\ny,4,,,\nz,,,,\nw,1,2,3,4\n");
    lab_json("open partial.csv; score m a:d by=mean min_items=3; score s a:d min_items=3;"
             "score strict a:d; export out.csv m s strict");
    assert_string_equal(lab_read("out.csv"), "row,m,s,strict\n1,4,16,\n2,,,\n3,,,\n4,2.5,10,10\n");

    const char *text = lab_text("open partial.csv; score s a:d min_items=3");
    assert_contains(text, "prorated");
    assert_contains(text, "Scored 2 of 4 rows");
    assert_true(isnan(lab_number(lab_json("open partial.csv; score s a:d"), "alpha")));
}

static void check_against_psych(void) {
    const Matrix scale = fixture_matrix(lab_arena(), "prepare/conscientiousness.csv");
    const Matrix items = fixture_matrix(lab_arena(), "prepare/conscientiousness_items.csv");
    json_t *scored =
        lab_json("open sample:bfi; score c C1:C5 reverse=C4,C5 range=1..6 by=mean min_items=4");

    static const char *const keys[] = {"alpha", "rows", "mean", "sd"};
    for (size_t key = 0; key < 4; key++) {
        assert_near(lab_number(scored, keys[key]), scale.values[key], 1e-12);
    }
    for (size_t item = 0; item < items.rows; item++) {
        assert_near(lab_number(scored, arena_format(lab_arena(), "item_total.%zu", item)),
                    matrix_row(&items, item)[0], 1e-12);
        assert_near(lab_number(scored, arena_format(lab_arena(), "alpha_if_dropped.%zu", item)),
                    matrix_row(&items, item)[1], 1e-12);
    }
}

/* Two of the penguins have no measurements. */
TEST(every_analysis_says_how_many_rows_it_used_and_dropped) {
    const char *const analyses[] = {
        "pca",        "parallel",   "factor n=1",      "ica n=2",    "umap n_epochs=20",
        "tsne",       "select n=2", "network",         "kmeans k=2", "kmedoids k=2",
        "hclust k=2", "dbscan",     "hdbscan",         "gmm k=2",    "sweep kmeans k=2..3",
        "outliers",   "nearest 1",  "pcr body_mass_g", "correlate",  "leiden",
    };
    for (size_t index = 0; index < COUNT_OF(analyses); index++) {
        const char *said = lab_text("open sample:penguins; %s", analyses[index]);
        assert_contains(said, "342 of 344 rows");
        assert_contains(said, "2 with missing values");
    }
}

TEST(reliability_agrees_with_psych) {
    each_kernel_level(check_against_psych);
}

TEST(a_pattern_passes_over_the_score_itself) {
    json_t *again = lab_json("open sample:distress; score dep dep*; score dep dep*");
    assert_int_equal(json_array_size(lab_at(again, "names")), 14);
}

TEST(items_that_cancel_have_no_alpha) {
    lab_write("cancel.csv", "a,b\n0.1,0.9\n0.3,0.7\n0.6,0.4\n");
    assert_true(isnan(lab_number(lab_json("open cancel.csv; score s a b"), "alpha")));
}

TEST(a_faulty_key_is_explained) {
    assert_contains(lab_error("open sample:bfi; score s A1:A5 reverse=C1 range=1..6"),
                    "not one of the items");
    assert_contains(lab_error("open sample:bfi; score s A1:A5 min_items=6"), "at most 5");
    assert_contains(lab_error("open sample:bfi; score s A1:A5 range=6..1"), "range=1..7");
    assert_contains(lab_error("open sample:penguins; score s sex body_mass_g"), "sex holds text");
    assert_contains(lab_error("open sample:iris; recode Sepal* = 1e308; score s Sepal*"),
                    "too large");
}
