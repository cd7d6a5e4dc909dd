#include "support/lab.h"

TEST(parts_are_equal_overall_and_within_each_group) {
    json_t *made = lab_json("open sample:penguins; split part parts=3 by=species");
    assert_string_equal(lab_dump(made, "sizes"), "[115,115,114]");

    static const double species[] = {152, 68, 124};
    for (int seed = 1; seed <= 3; seed++) {
        json_t *crossed = lab_json("open sample:penguins; split part parts=3 by=species seed=%d; "
                                   "count species part",
                                   seed);
        for (size_t cell = 0; cell < 9; cell++) {
            const char *path = arena_format(lab_arena(), "table.%zu.%zu", cell / 3, cell % 3);
            assert_near(lab_number(crossed, path), species[cell / 3] / 3, 0.7);
        }
    }
}

static const char *parts_after(const char *commands) {
    lab_json("open sample:penguins; %s; export out.csv half rows=all", commands);
    return lab_read("out.csv");
}

TEST(the_seed_alone_decides) {
    const char *first = parts_after("split half");
    assert_string_equal(first, parts_after("split half seed=7; split half"));
    assert_string_not_equal(first, parts_after("split half seed=7"));
}

TEST(the_order_of_rows_makes_no_difference) {
    lab_write("up.csv", "x,t\n1,a\n2,b\n3,a\n4,b\n5,a\n6,b\n7,a\n8,b\n9,\n");
    lab_write("down.csv", "x,t\n9,\n8,b\n7,a\n6,b\n5,a\n4,b\n3,a\n2,b\n1,a\n");
    assert_string_equal(lab_dump(lab_json("open up.csv; split p by=t; count x p"), "table"),
                        lab_dump(lab_json("open down.csv; split p by=t; count x p"), "table"));
}

TEST(only_kept_rows_get_a_part_and_it_is_no_feature) {
    assert_contains(parts_after("filter row > 1; split half"), "row,half\n1,\n2,");
    assert_lacks(lab_dump(lab_json("open sample:iris; split half; correlate"), "names"), "half");
    assert_contains(lab_error("open sample:iris; filter row < 3; split p parts=3"), "2 rows");
    assert_contains(lab_text("open sample:iris; split half; kmeans k=2; methods"),
                    "split at random (seed 42) into two parts of 75 rows");
}
