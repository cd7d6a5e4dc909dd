#include "support/lab.h"

TEST(columns_follow_their_ids_and_strangers_are_reported) {
    lab_write("left.csv", "id,x\n007,1\n7,2\n,3\n9,4\n");
    lab_write("right.csv", "x;id;town\n0,5;9;Oslo\n1,5;007;Rome\n2,5;11;Lima\n3,5;;Bern\n");
    json_t *joined = lab_json("open left.csv; join right.csv by=id");
    assert_near(lab_number(joined, "matched"), 2, 0);
    assert_near(lab_number(joined, "unmatched"), 2, 0);
    assert_near(lab_number(joined, "unused"), 2, 0);
    assert_contains(lab_dump(joined, "warnings"), "such as 11");

    lab_text("open left.csv; join right.csv by=id; export out.csv");
    assert_string_equal(lab_read("out.csv"),
                        "row,id,x,x_2,town\n1,007,1,1.5,Rome\n2,7,2,,\n3,,3,,\n4,9,4,0.5,Oslo\n");
}

TEST(repeats_that_disagree_leave_the_cell_missing) {
    lab_write("left.csv", "id\n1\n2\n2\n");
    lab_write("right.csv", "key,a,b\n1,5,6\n1,5,7\n2,8,9\n");
    json_t *joined = lab_json("open left.csv; join right.csv by=id with=key");
    assert_near(lab_number(joined, "repeated"), 1, 0);
    assert_contains(lab_dump(joined, "warnings"), "Repeated in the data");

    lab_text("open left.csv; join right.csv by=id with=key; export out.csv");
    assert_string_equal(lab_read("out.csv"), "row,id,a,b\n1,1,5,\n2,2,8,9\n3,2,8,9\n");
}

TEST(an_export_joins_back_by_row) {
    lab_write("left.csv", "x\n5\n6\n7\n");
    lab_text("open left.csv; let y = 2 * x; filter x > 5; export part.csv y;"
             "open left.csv; join part.csv by=row; export out.csv");
    assert_string_equal(lab_read("out.csv"), "row,x,y\n1,5,\n2,6,12\n3,7,14\n");
}

TEST(a_join_that_cannot_work_says_why) {
    lab_write("left.csv", "id,x\n007,1\n");
    lab_write("right.csv", "id,y\n7,1\n");
    assert_contains(lab_error("open left.csv; join right.csv by=id"), "the data have 007");
    assert_contains(lab_error("open left.csv; join right.csv by=x"), "In right.csv");
    lab_write("right.csv", "id,y\n007,1\n");
    assert_contains(lab_error("open left.csv; join right.csv by=id; export right.csv"),
                    "never overwritten");
}
