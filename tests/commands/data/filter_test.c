#include "support/lab.h"

#include <string.h>

static double rows_after(const char *commands) {
    lab_write("ten.csv", "x,half,kind\n5,1,a\n3,1,b\n,1,a\n8,1,b\n1,1,a\n"
                         "9,2,b\n2,2,a\n7,2,\n4,2,a\n6,2,b\n");
    return lab_number(lab_json("open ten.csv; %s", commands), "rows");
}

TEST(a_missing_condition_drops_the_row_either_way) {
    assert_near(rows_after("filter x > 4"), 5, 0);
    assert_near(rows_after("filter not x > 4"), 4, 0);
    assert_near(rows_after("filter x > 4 or is_missing(x)"), 6, 0);
    assert_near(rows_after("filter kind != 'a'"), 4, 0);
}

TEST(filters_add_up_until_they_are_cleared) {
    assert_near(rows_after("filter x > 4; filter half == 2"), 3, 0);
    assert_near(rows_after("filter x > 4; filter half == 2; undo; describe"), 5, 0);
    assert_near(rows_after("filter x > 4; filter half == 2; filter off"), 10, 0);
}

TEST(a_disjoint_filter_replaces_only_the_latest) {
    assert_near(rows_after("filter x > 4; filter half == 1; filter half == 2"), 3, 0);
    json_t *replacing = lab_json("open ten.csv; filter half == 1; filter half == 2");
    assert_contains(lab_dump(replacing, "warnings"), "replaces the last one (half == 1)");
    assert_contains(lab_error("open ten.csv; filter x > 4; filter half == 1; filter x < 2"),
                    "filter off");
}

TEST(a_filter_that_keeps_nothing_is_refused) {
    assert_contains(lab_error("open sample:penguins; filter species == \"adelie\""),
                    "Did you mean \"Adelie\"?");
    assert_contains(lab_error("open sample:penguins; filter species"), "not true or false");
    assert_contains(lab_error("open sample:penguins; filter sex = \"male\""), "Write ==");
}

TEST(scores_stay_with_their_person) {
    lab_write("all.csv", "name,a,b,c\np1,9,9,9\np2,1,2,1.5\np3,8,7,7.5\np4,2,1,3\np5,3,,2\n"
                         "p6,7,9,8\np7,1,3,2\np8,9,6,7\np9,2,2,1\np10,6,8,9\n");
    lab_write("eight.csv", "name,a,b,c\np10,6,8,9\np9,2,2,1\np8,9,6,7\np7,1,3,2\np6,7,9,8\n"
                           "p4,2,1,3\np3,8,7,7.5\np2,1,2,1.5\n");
    const char *analysis = "pca n=2; kmeans k=2";
    const char *columns = "name pca.1 pca.2 kmeans";
    lab_json("open all.csv; filter row != 1; %s; export all_out.csv %s rows=all", analysis,
             columns);
    lab_json("open eight.csv; %s; export eight_out.csv %s", analysis, columns);

    const char *all = lab_read("all_out.csv");
    assert_contains(all, "\n1,p1,,,\n");
    assert_contains(all, "\n5,p5,,,\n");
    const char *line = strchr(lab_read("eight_out.csv"), '\n');
    for (size_t person = 0; person < 8; person++) {
        const char *start = strchr(line, ',');
        line = strchr(start, '\n');
        assert_contains(all, arena_slice(lab_arena(), start, (size_t)(line + 1 - start)));
    }
}

TEST(dates_are_ordered_only_where_their_text_sorts) {
    lab_write("days.csv", "iso,typed\n2024-02-01,1/2/2024\n2023-12-31,31/12/2023\n");
    assert_near(lab_number(lab_json("open days.csv; filter iso >= \"2024-01-01\""), "rows"), 1, 0);
    assert_contains(lab_error("open days.csv; filter typed >= \"1/1/2024\""), "typed");
}
