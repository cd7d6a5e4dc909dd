/* What marked rows and a row's card say. */
#include "support/lab.h"

TEST(marked_rows_are_told_apart_from_the_rest) {
    lab_write("six.csv", "name,x,y,kind\nAnn,1,1,a\nBob,1,3,a\nCy,1,1,a\nDi,1,3,b\nEd,9,1,b\n"
                         "Flo,9,3,b\nGus,9,1,b\nHal,9,3,b\n");
    /* x has mean 5 and SD 4 with divisor n, and y is the same in both halves. */
    const char *text = lab_text("open six.csv; label name; use x y; mark where=\"x > 5\"");
    assert_contains(text, "4 rows marked: all have kind b.");
    assert_contains(text, "high on x (9, +1.0 SD).");
    assert_contains(text, "Ed, Flo, Gus and Hal.");
    assert_contains(lab_text("open six.csv; use x y; mark where=\"x < 5\""),
                    "4 rows marked: 75% have kind a (38% overall).");
    assert_contains(lab_text("open six.csv; use x y; mark where=\"x > 0\""), "8 rows marked.\n");
}

TEST(a_selection_is_weighted_as_the_table_is) {
    lab_write("counted.csv", "x,y,w\n0,0,3\n4,1,1\n");
    /* As 0, 0, 0, 4: the mean is 1 and the SD the root of 3. */
    assert_contains(
        lab_text("open counted.csv; use x weight=w weights=frequency; mark where=\"x > 0\""),
        "high on x (4, +1.7 SD), weighted by w");
}

TEST(a_card_gives_the_cluster_the_oddities_and_the_neighbours) {
    /* R: order(as.matrix(dist(scale(USArrests)))["Alaska", ])[2:4], and scale() times
     * sqrt(50 / 49) for Rape. */
    json_t *card = lab_json("open sample:usarrests; card 2");
    assert_string_equal(lab_dump(card, "nearest"), "[31,22,20]");
    assert_contains(lab_dump(card, "notes"), "Row 2, Alaska");
    assert_contains(lab_dump(card, "notes"), "high on Rape (44.5, +2.5 SD)");

    json_t *run =
        LAB_CALL("--json", "-c", "open sample:iris; gmm k=3; card 1; rows gmm gmm.p* n=1").objects;
    const double cluster = lab_number(run, "2.cluster");
    assert_near(lab_number(run, "3.rows.0.gmm"), cluster, 0);
    assert_near(lab_number(run, "2.probability"),
                json_number_value(json_object_get(lab_at(run, "3.rows.0"),
                                                  arena_format(lab_arena(), "gmm.p%.0f", cluster))),
                0);
    assert_contains(lab_error("open sample:iris; card 151"), "No row has the number 151");
}

TEST(a_card_takes_categories_and_incomplete_rows) {
    lab_write("kinds.csv", "a,b,c\nx,u,p\ny,v,q\nx,u,q\ny,,p\n");
    assert_string_equal(lab_dump(lab_json("open kinds.csv; use a b c; card 1"), "nearest"),
                        "[3,2]");
    assert_contains(lab_text("open kinds.csv; use a b c; card 4"), "a: y; c: p.");
}

TEST(marked_rows_can_be_listed_first) {
    json_t *rows =
        lab_json("open sample:iris; let id = row; mark rows=7,3; sort marked=first; rows id n=3");
    assert_near(lab_number(rows, "rows.0.id"), 3, 0);
    assert_near(lab_number(rows, "rows.1.id"), 7, 0);
    assert_near(lab_number(rows, "rows.2.id"), 1, 0);
    assert_contains(lab_error("open sample:iris; sort marked=first"), "No rows are marked");
}

TEST(a_branch_of_the_tree_is_marked_by_its_rank) {
    /* The merges, from the last down, make all five rows, {0, 1, 4}, {20, 22} and {0, 1}. */
    lab_write("line.csv", "x\n0\n1\n4\n20\n22\n");
    static const double sizes[] = {5, 3, 2, 2, 1};
    for (size_t branch = 1; branch <= 5; branch++) {
        assert_near(
            lab_number(lab_json("open line.csv; use x; hclust k=2 linkage=single; mark branch=%zu",
                                branch),
                       "rows"),
            sizes[branch - 1], 0);
    }
    lab_json("open line.csv; use x; hclust k=2 linkage=single; mark branch=3 into=far; export "
             "far.csv x far");
    assert_contains(lab_read("far.csv"), "4,no\n4,20,yes\n5,22,yes");
    assert_contains(lab_error("open line.csv; use x; hclust k=2; mark branch=10"), "from 1 to 9");
    assert_contains(lab_error("open line.csv; use x; kmeans k=2; mark branch=1"), "no tree");
}
