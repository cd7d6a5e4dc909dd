#include "base/macros.h"
#include "support/lab.h"
#include "support/partitions.h"

#include <string.h>

static const char *const methods[] = {"mahalanobis", "lof", "isolation"};

static void write_planted(void) {
    const Matrix matrix = made_blobs(lab_arena(), 200, 3, 1, 0, 1);
    matrix_row(&matrix, 41)[1] = 30;
    lab_write_matrix("planted.csv", &matrix);
}

TEST(each_method_lists_the_planted_row_and_its_column) {
    write_planted();
    for (size_t method = 0; method < COUNT_OF(methods); method++) {
        const char *start =
            arena_format(lab_arena(), "open planted.csv; outliers method=%s", methods[method]);
        json_t *object = lab_json("%s", start);
        assert_near(lab_number(object, "rows.0"), 42, 0);
        assert_near(lab_number(lab_json("%s; describe outliers", start), "columns.0.max"),
                    lab_number(object, "scores.0"), 0);
        assert_near(lab_number(lab_json("%s; filter outliers.flag == 1", start), "rows"),
                    lab_number(object, "flagged"), 0);
        assert_contains(lab_text("%s; plot; plot scores; plot reasons", start), "x2 30 (high)");
    }
}

TEST(the_limit_can_be_set_as_a_score_or_a_share) {
    write_planted();
    assert_near(lab_number(lab_json("open planted.csv; outliers threshold=200"), "flagged"), 1, 0);
    assert_near(lab_number(lab_json("open planted.csv; outliers contamination=0.05"), "flagged"),
                10, 0);
}

TEST(too_many_flags_are_doubted_and_no_filter_is_offered) {
    write_planted();
    for (size_t method = 0; method < COUNT_OF(methods); method++) {
        const char *start =
            arena_format(lab_arena(), "open planted.csv; outliers method=%s", methods[method]);
        assert_contains(lab_text("%s contamination=0.05", start), "outliers.flag");
        assert_null(strstr(lab_text("%s contamination=0.2", start), "outliers.flag"));
        assert_contains(lab_dump(lab_json("%s contamination=0.2", start), "warnings"),
                        "cannot all be outliers");
    }
}

TEST(ties_between_neighbours_are_noted) {
    const Matrix answers = made_answers(lab_arena(), 500, 4, 6);
    lab_write_matrix("answers.csv", &answers);
    assert_contains(lab_text("open answers.csv; outliers method=lof"), "Ties");
    assert_null(strstr(lab_text("open sample:iris; outliers method=lof"), "Ties"));
}

TEST(a_species_is_not_a_heap_of_outliers) {
    for (size_t method = 0; method < COUNT_OF(methods); method++) {
        json_t *iris = lab_json("open sample:iris; outliers method=%s", methods[method]);
        assert_true(lab_number(iris, "flagged") <= 7);
        json_t *penguins = lab_json("open sample:penguins; outliers method=%s", methods[method]);
        assert_true(lab_number(penguins, "flagged") <= 10);
    }
}

TEST(a_singular_covariance_is_explained) {
    write_planted();
    json_t *object = lab_json("open planted.csv; let total = x1 + x2 + x3; outliers");
    assert_contains(lab_dump(object, "warnings"), "determine total");
    assert_near(lab_number(object, "rows.0"), 42, 0);

    const Matrix wide = made_blobs(lab_arena(), 4, 10, 1, 0, 2);
    lab_write_matrix("wide.csv", &wide);
    assert_contains(lab_error("open wide.csv; outliers"), "at least 12 rows");
    assert_contains(lab_error("open wide.csv; outliers method=lof n_neighbors=4"), "only 3 others");
    assert_contains(lab_dump(lab_json("open wide.csv; outliers method=lof"), "warnings"),
                    "lowered");
}

static const char *people(void) {
    lab_write("people.csv",
              "name,code,x,y\nAda,3,0,0\nBo,1,3,4\nCy,2,0,-5\nDee,9,,1\nBo,8,1,0\nEve,7,0,0\n");
    return "open people.csv; use x y scale=none; label name";
}

TEST(near_twins_come_nearest_first_and_then_in_file_order) {
    json_t *object = lab_json("%s; nearest 1 n=9", people());
    assert_string_equal(lab_dump(object, "rows"), "[6,5,2,3]");
    assert_near(lab_number(object, "distances.0"), 0, 0);
    assert_near(lab_number(object, "distances.3"), 5, 0);

    object = lab_json("%s; nearest eve metric=manhattan", people());
    assert_string_equal(lab_dump(object, "rows"), "[1,5,3,2]");
    assert_contains(lab_text("%s; nearest Cy; plot", people()), "Nearest to Cy is Ada");
}

TEST(a_row_that_cannot_be_found_is_explained) {
    assert_contains(lab_error("%s; nearest Bo", people()), "2 rows have");
    assert_contains(lab_error("%s; nearest Dee", people()), "missing");
    assert_contains(lab_error("%s; nearest Adda", people()), "'Ada'");
    assert_contains(lab_error("%s; nearest 7", people()), "No kept row");
}

TEST(a_label_that_is_also_a_row_number_draws_a_warning) {
    assert_contains(lab_dump(lab_json("%s; label code; nearest 3", people()), "warnings"),
                    "by=label");
    assert_near(lab_number(lab_json("%s; label code; nearest 3 by=label", people()), "rows.0"), 6,
                0);
}
