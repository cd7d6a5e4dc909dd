#include "support/expected.h"

#include "base/buffer.h"

#include <math.h>
#include <string.h>

#define COMPLETE "open sample:bfi; filter answered(A1:O5) == 25; "
#define INDICES                                                                                    \
    "export out.csv careless.longstring careless.irv careless.evenodd careless.mahalanobis"

enum {
    REAL = 2800,
    PLANTED = 100,
    ITEMS = 25,
};

static json_t *expected(const char *key) {
    return expected_value("networks/expected.json", key);
}

static double flagged_share(size_t begin, size_t end) {
    json_t *flags = exported_rows("flags.csv", end);
    double sum = 0;
    for (size_t row = begin; row < end; row++) {
        sum += json_number_value(json_array_get(json_array_get(flags, row), 0));
    }
    return sum / (double)(end - begin);
}

TEST(the_indices_match_the_careless_package) {
    static const char *const keys[] = {
        "careless A1:O5 scales=A?,C?,E?,N?,O? reverse=A1,C4,C5,E1,E2,O2,O5",
        "score a A? reverse=A1 range=1..6; score c C? reverse=C4,C5 range=1..6; score e E? "
        "reverse=E1,E2 range=1..6; score n N?; score o O? reverse=O2,O5 range=1..6; careless "
        "A1:O5 scales=a,c,e,n,o",
        "careless A1:O5",
    };
    for (size_t index = 0; index < 3; index++) {
        lab_json(COMPLETE "%s; " INDICES, keys[index]);
        assert_matches(exported_rows("out.csv", 40), expected("indices"), 1e-8);
    }
}

TEST(skipped_items_are_passed_over) {
    lab_json("open sample:bfi; careless A1:O5; export out.csv careless.irv careless.mahalanobis");
    json_t *rows = exported_rows("out.csv", 200);
    for (size_t index = 0; index < 5; index++) {
        json_t *theirs = json_array_get(expected("skipping"), index);
        json_t *ours = json_array_get(rows, (size_t)lab_number(theirs, "0") - 1);
        assert_near(lab_number(ours, "0"), lab_number(theirs, "1"), 1e-8);
        assert_near(lab_number(ours, "1"), lab_number(theirs, "2"), 1e-6);
    }
}

/* bfi, then rows at random, then rows in a straight line. Each planted row skips an item. */
static void plant(void) {
    lab_json("open sample:bfi; export real.csv A1:O5");
    BUFFER(text);
    buffer_add(text, lab_read("real.csv"));
    Random random = random_stream(1, 0);
    for (size_t row = 0; row < (size_t)2 * PLANTED; row++) {
        buffer_format(text, "%zu", REAL + row + 1);
        for (size_t item = 0; item < ITEMS; item++) {
            const size_t answer = 1 + (row < PLANTED ? random_below(&random, 6) : row % 6);
            buffer_format(text, item == row % ITEMS ? "," : ",%zu", answer);
        }
        buffer_add(text, "\n");
    }
    lab_write("planted.csv", buffer_text(text));
}

TEST(planted_rows_are_flagged_and_few_real_ones) {
    plant();
    lab_json("open planted.csv; careless A1:O5; export flags.csv careless.flag");
    assert_true(flagged_share(0, REAL) < 0.03);
    assert_true(flagged_share(REAL, REAL + PLANTED) > 0.7);
    assert_near(flagged_share(REAL + PLANTED, REAL + 2 * PLANTED), 1, 0);
}

/* Symptoms that all point one way, of which the healthiest have none. */
TEST(never_to_every_symptom_is_no_straight_line) {
    const Matrix answers = made_blobs(lab_arena(), 600, 21, 1, 0, 5);
    Random random = random_stream(2, 0);
    for (size_t row = 0; row < answers.rows; row++) {
        const double distress = 0.7 + random_normal(&random);
        for (size_t item = 0; item < answers.columns; item++) {
            double *answer = matrix_row(&answers, row) + item;
            *answer = row < 2 ? (double)row : fmax(0, fmin(3, round(distress + 0.8 * *answer)));
        }
    }
    lab_write_matrix("symptoms.csv", &answers);
    assert_true(lab_number(lab_json("open symptoms.csv; careless x*"), "excused") > 30);
    lab_json("open symptoms.csv; careless x*; export flags.csv careless.flag");
    assert_near(flagged_share(0, 1), 0, 0);
    assert_near(flagged_share(1, 2), 1, 0);
    assert_near(flagged_share(2, answers.rows), 0, 0.02);
}

TEST(frequencies_count_as_repeated_rows) {
    lab_json("open sample:bfi; filter row <= 300; export once.csv A1:O5");
    const char *once = lab_read("once.csv");
    lab_write("twice.csv", arena_format(lab_arena(), "%s%s", once, strchr(once, '\n') + 1));
    const char *screen = "careless A1:O5; export out.csv careless.mahalanobis careless.random";
    lab_json("open twice.csv; drop row; %s", screen);
    json_t *repeated = exported_rows("out.csv", 300);
    lab_json("open once.csv; let w = 2; use A1:O5 weight=w weights=frequency; %s", screen);
    assert_matches(exported_rows("out.csv", 300), repeated, 1e-6);
}

TEST(it_is_drawn_and_written_up_and_its_columns_are_no_features) {
    const char *text = lab_text("open sample:bfi; careless A1:O5; plot; plot indices; filter "
                                "careless.flag == 0; pca; methods");
    assert_contains(text, "Signs of careless answers");
    assert_contains(text, "careless, which excluded");
    assert_contains(text, "Curran, P. G.");
    assert_lacks(lab_dump(lab_json("open sample:bfi; careless A1:O5; export all.csv; open all.csv; "
                                   "correlate"),
                          "names"),
                 "careless");
}

TEST(unsuitable_items_are_explained) {
    assert_contains(lab_error("open sample:bfi; careless A1 A2"), "at least 3 items");
    assert_contains(lab_error("open sample:penguins; careless species:bill_depth_mm"), "species");
    assert_contains(lab_error("open sample:bfi; careless A1:C5 reverse=O2"), "O2 is to be");
    assert_contains(lab_text("open sample:bfi; careless A1:O5 age"), "range of age");
    assert_contains(lab_text("open sample:bfi; filter row <= 20; careless A1:O5"),
                    "no Mahalanobis");
    json_t *few = lab_json("open sample:bfi; careless N1:N5");
    assert_near(lab_number(few, "flagged"), 0, 0);
    assert_contains(lab_dump(few, "warnings"), "under 20 items");
}
