/* use and simulate. */
#include "support/lab.h"

TEST(a_pattern_leaves_out_text_ids_and_constants_with_a_warning) {
    lab_write("mixed.csv", "id,note,a,same,b\n1,x,1.5,7,2\n2,y,2,7,\n3,x,4,7,1\n4,z,3,7,5\n");
    json_t *used = lab_json("open mixed.csv; use *");
    assert_string_equal(lab_dump(used, "names"), "[\"a\",\"b\"]");
    assert_near(lab_number(used, "rows"), 3, 0);
    assert_contains(lab_dump(used, "warnings"), "id and note");
    assert_contains(lab_dump(used, "warnings"), "same");
    assert_near(lab_number(lab_json("open mixed.csv; use a b missing=median"), "rows"), 4, 0);
}

TEST(a_pattern_takes_a_result_only_by_its_name) {
    const char *start = "open sample:iris; pca n=2";
    assert_string_equal(lab_dump(lab_json("%s; use -Sepal*", start), "names"),
                        "[\"Petal.Length\",\"Petal.Width\"]");
    assert_string_equal(lab_dump(lab_json("%s; use pca.*", start), "names"),
                        "[\"pca.1\",\"pca.2\"]");
}

TEST(named_text_is_nominal) {
    const char *start = "open sample:penguins; use bill_* sex";
    json_t *used = lab_json("%s", start);
    assert_near(lab_number(used, "rows"), 333, 0);
    assert_contains(lab_text("%s", start), "metric=gower");
    assert_near(lab_number(lab_json("%s; kmedoids k=2 metric=gower", start), "rows_used"), 333, 0);
    assert_contains(lab_error("%s; kmeans k=2", start), "sex holds text");
    assert_string_equal(lab_dump(lab_json("open sample:penguins; use species:island"), "names"),
                        "[\"species\",\"island\"]");
}

TEST(without_columns_the_rest_of_the_choice_stays) {
    const char *text = lab_text("open sample:penguins; use bill_* scale=robust; use missing=mean");
    assert_contains(
        text,
        "344 of 344 rows (2 completed with the mean) and 2 features, scaled by median and IQR");
}

TEST(the_true_group_is_not_a_feature) {
    static const char *const kinds[] = {"noise", "factor", "blobs", "moons", "rings", "likert"};
    for (size_t index = 0; index < 6; index++) {
        json_t *used = lab_json("simulate %s n=60 p=3; use", kinds[index]);
        assert_string_equal(lab_dump(used, "names"), "[\"x1\",\"x2\",\"x3\"]");
        assert_near(lab_number(used, "rows"), 60, 0);
    }
    assert_contains(lab_error("simulate moons p=1"), "at least 2");
    assert_contains(lab_error("simulate factor p=2 k=3"), "at least 3");
    assert_contains(lab_error("simulate blobs n=2 k=3"), "every group");
}

TEST(coded_categories_are_nominal_and_are_not_transformed) {
    lab_write("coded.csv", "code,word,x,same\n1,a,1,k\n2,b,5,k\n9,c,2,k\n2,b,3,k\n1,a,8,k\n");
    const char *fit = "transform=log; kmedoids k=2 metric=gower";
    assert_near(lab_number(lab_json("open coded.csv; use x categories=code %s", fit), "cost"),
                lab_number(lab_json("open coded.csv; use x word %s", fit), "cost"), 1e-12);
    assert_contains(
        lab_error("open coded.csv; use x categories=code; rename code c; use scale=z; pca"),
        "c holds categories");
    lab_json("open coded.csv; use x categories=code; use categories=none; pca");
    assert_contains(lab_dump(lab_json("open coded.csv; use word same"), "warnings"), "same");
    assert_contains(lab_error("open sample:bfi; let n = row; use A1 categories=n"),
                    "2,800 different values");
}

/* The SDs are 1.3, 129 and 10, but those of the logarithms are 0.60, 0.01 and 0.53. */
TEST(top_keeps_the_most_variable_in_their_order) {
    lab_write("spread.csv", "a,b,c,t\n1,10000,10,x\n2,10100,20,y\n3,10200,25,x\n4,10300,35,y\n");
    assert_string_equal(lab_dump(lab_json("open spread.csv; use top=2"), "names"), "[\"b\",\"c\"]");
    assert_string_equal(
        lab_dump(lab_json("open spread.csv; use a:c t top=1 transform=log"), "names"),
        "[\"a\",\"t\"]");
    assert_string_equal(lab_dump(lab_json("open spread.csv; use a:c top=9"), "names"),
                        "[\"a\",\"b\",\"c\"]");
}

/* No category has a majority, so the median of every indicator would be 0. */
TEST(a_missing_category_is_filled_with_the_commonest) {
    const char *rows = "x,kind\n0,a\n1,a\n2,c\n7,b\n8,b\n9,b\n5,c\n";
    const char *fit = "use x kind missing=median; kmedoids k=2 metric=gower";
    lab_write("blank.csv", arena_format(lab_arena(), "%s3,\n", rows));
    lab_write("filled.csv", arena_format(lab_arena(), "%s3,b\n", rows));
    assert_near(lab_number(lab_json("open blank.csv; %s", fit), "cost"),
                lab_number(lab_json("open filled.csv; %s", fit), "cost"), 0);
    assert_contains(lab_text("open blank.csv; %s; methods", fit), "commonest");
}

TEST(weighted_categories_are_sent_only_to_methods_that_take_weights) {
    const char *start = "open sample:penguins; let w = 1 + row % 2; use *_mm sex weight=w";
    assert_lacks(lab_text("%s", start), "kmedoids");
    assert_contains(lab_error("%s; kmeans", start), "leiden metric=gower");
    lab_json("%s; leiden metric=gower", start);
}

TEST(text_that_a_span_left_out_is_said_to_be_kept_by_name) {
    const char *open = "open sample:penguins; use bill_length_mm:sex";
    assert_contains(lab_dump(lab_json("%s", open), "warnings"), "sex. A text column is kept");
    assert_contains(lab_dump(lab_json("%s sex", open), "names"), "sex");
}
