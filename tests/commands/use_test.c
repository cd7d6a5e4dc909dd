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
