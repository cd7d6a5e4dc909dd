#include "support/expected.h"

#include <math.h>

#define PEOPLE "open \"%s\"; "

static const char *people(void) {
    return lab_fixture("categories/people.csv");
}

static json_t *in_size(json_t *rows) {
    for (size_t row = 0; row < json_array_size(rows); row++) {
        json_t *cells = json_array_get(rows, row);
        for (size_t column = 0; column < json_array_size(cells); column++) {
            json_array_set_new(cells, column,
                               json_real(fabs(json_number_value(json_array_get(cells, column)))));
        }
    }
    return rows;
}

static void assert_as_in_r(const char *preparation, const char *key) {
    json_t *fit = lab_json(PEOPLE "%s; mca n=3", people(), preparation);
    lab_json(PEOPLE "%s; mca n=3; export scores.csv mca.*", people(), preparation);
    json_object_set(fit, "scores", in_size(exported_rows("scores.csv", 5)));
    in_size(lab_at(fit, "coordinates"));
    assert_matches(fit, expected_value("categories/r.json", key), 1e-9);
}

TEST(correspondence_analysis_matches_factominer) {
    assert_as_in_r("use drink:sugar", "mca");
}

TEST(mixed_data_match_factominer_whatever_their_scale) {
    assert_as_in_r("use drink place time sugar x1:x5", "famd");
    assert_as_in_r("use drink place time sugar x1:x5 scale=none", "famd");
}

TEST(weights_match_factominer) {
    assert_as_in_r("use drink:sugar weight=w", "mca_weighted");
    assert_as_in_r("use drink:sugar weight=w weights=frequency", "mca_weighted");
    assert_as_in_r("use drink place time sugar x1:x5 weight=w", "famd_weighted");
}

TEST(missing_answers_are_shared_among_the_categories) {
    assert_as_in_r("use g1:g4 missing=keep", "mca_gaps");
}

TEST(more_categories_than_rows_match_factominer) {
    assert_as_in_r("filter row <= 3 or (row > 40 and row <= 43) or (row > 70 and row <= 73); "
                   "use drink:sugar",
                   "mca_wide");
}

TEST(applying_the_fit_to_some_of_its_rows_gives_their_scores) {
    lab_json(PEOPLE "use g1 g2 g3 g4 g5 missing=keep; mca n=2; export fitted.csv mca.*; "
                    "filter row <= 20; apply mca; export placed.csv apply.*",
             people());
    assert_matches(exported_rows("placed.csv", 20), exported_rows("fitted.csv", 20), 1e-12);
}

TEST(numbers_alone_are_codes_if_they_have_few_values) {
    assert_contains(lab_error(PEOPLE "use x1:x5; mca", people()), "categories=");
    json_t *declared = lab_json(PEOPLE "use b1 b2 kind categories=b1,b2,kind; mca", people());
    assert_matches(lab_at(lab_json(PEOPLE "use b1 b2 kind; mca", people()), "eigenvalues"),
                   lab_at(declared, "eigenvalues"), 0);
}

TEST(the_dimension_that_three_groups_make_comes_again_in_resamples) {
    json_t *study = lab_json(PEOPLE "use drink:sugar; mca n=2; stability runs=30", people());
    assert_true(lab_number(study, "congruence.0") > 0.85);
}

TEST(a_rare_category_that_makes_a_dimension_is_named) {
    json_t *fit = lab_json(PEOPLE "let a = if(row == 1, \"odd\", drink); "
                                  "let b = if(row == 1, \"odd\", place); use a b; mca",
                           people());
    assert_near(lab_number(fit, "eigenvalues.0"), 1, 1e-12);
    assert_contains(lab_dump(fit, "warnings"), "a=odd and b=odd");
}

TEST(the_map_names_the_categories_and_the_write_up_its_method) {
    const char *text = lab_text(PEOPLE "use drink:sugar; mca; plot categories; plot contributions; "
                                       "plot features; plot scree; kmeans k=3 on=mca; methods",
                                people());
    assert_contains(text, "coffee");
    assert_contains(text, "Greenacre");
    assert_contains(text, "four nominal features");
    assert_lacks(text, "z scores");
}
