/* Tables of distances and correlations, as people save them. */
#include "base/macros.h"
#include "support/lab.h"

#define CORRELATIONS                                                                               \
    "row,rownames,a,b,c,d\n1,a,1,0.3,0.2,-0.1\n2,b,0.3,1,0.4,0.5\n3,c,0.2,0.4,1,0.2\n"             \
    "4,d,-0.1,0.5,0.2,1\n"
#define DISTANCES "row,rownames,a,b,c,d\n1,a,0,3,2,7\n2,b,3,0,4,5\n3,c,2,4,0,2\n4,d,7,5,2,0\n"

static void assert_becomes(const char *text, const char *options, const char *holds,
                           const char *whole) {
    lab_write("square.csv", text);
    assert_string_equal(lab_string(lab_json("open square.csv %s", options), "holds"), holds);
    lab_json("open square.csv %s; export whole.csv", options);
    assert_string_equal(lab_read("whole.csv"), whole);
}

static const char *refusal(const char *text, const char *options) {
    lab_write("square.csv", text);
    return lab_error("open square.csv %s", options);
}

TEST(correlations_become_the_same_matrix_however_they_were_saved) {
    static const char *const tables[] = {
        ",a,b,c,d\na,1,.3,.2,-.1\nb,.3,1,.4,.5\nc,.2,.4,1,.2\nd,-.1,.5,.2,1\n",
        "a,b,c,d\n1,.3,.2,-.1\n.3,1,.4,.5\n.2,.4,1,.2\n-.1,.5,.2,1\n",
        "a,1,.3,.2,-.1\nb,.3,1,.4,.5\nc,.2,.4,1,.2\nd,-.1,.5,.2,1\n",
        ",a,b,c,d\na,1\nb,.3,1\nc,.2,.4,1\nd,-.1,.5,.2,1\n",
        ",a,b,c,d\na,1,.3,.2,-.1\nb,,1,.4,.5\nc,,,1,.2\nd,,,,1\n",
        ",a,b,c,d\na,-,,,\nb,.3,-,,\nc,.2**,.4*,-,\nd,-.1,.5,.2,-\n",
        ",1,2,3,4\n1. a,(.81),,,\n2. b,.3,(.9),,\n3. c,.2,.4,(.77),\n4. d,-.1,.5,.2,(.7)\n",
        ",a,b,c\nb,.3,,\nc,.2,.4,\nd,-.1,.5,.2\n",
        "a 1\nb .3 1\nc .2 .4 1\nd -.1 .5 .2 1\n",
    };
    for (size_t index = 0; index < COUNT_OF(tables); index++) {
        assert_becomes(tables[index], "", "correlations", CORRELATIONS);
    }
    assert_becomes("1\n.3,1\n.2,.4,1\n", "", "correlations",
                   "row,V1,V2,V3\n1,1,0.3,0.2\n2,0.3,1,0.4\n3,0.2,0.4,1\n");
}

TEST(distances_become_the_same_matrix_however_they_were_saved) {
    static const char *const tables[] = {
        ",a,b,c,d\na,0,3,2,7\nb,3,0,4,5\nc,2,4,0,2\nd,7,5,2,0\n",
        "a,b,c,d\n1e-17,3,2,7\n3,0,4,5\n2,4,0,2\n7,5,2,0\n",
        ",a,b,c\nb,3,,\nc,2,4,\nd,7,5,2\n",
        ",b,c,d\na,3,2,7\nb,,4,5\nc,,,2\n",
        "   4\na\nb  3\nc  2 4\nd  7 5 2\n",
    };
    for (size_t index = 0; index < COUNT_OF(tables); index++) {
        assert_becomes(tables[index], "", "distances", DISTANCES);
    }
    assert_becomes("3\n4 5\n9 8 1\n", "", "distances",
                   "row,V1,V2,V3,V4\n1,0,3,4,9\n2,3,0,5,8\n3,4,5,0,1\n4,9,8,1,0\n");
}

TEST(other_square_tables_are_rows) {
    static const char *const tables[] = {"a,b,c\n1,2,3\n4,5,6\n7,8,10\n",
                                         "a,b,c\n1,0,0\n0,1,0\n0,0,1\n"};
    for (size_t index = 0; index < COUNT_OF(tables); index++) {
        lab_write("square.csv", tables[index]);
        assert_string_equal(lab_string(lab_json("open square.csv"), "holds"), "rows");
    }
}

TEST(covariances_keep_their_diagonal_and_a_row_called_n_gives_the_sample_size) {
    lab_write("square.csv",
              "type,name,a,b,c,d,e\nN,,90,88,90,90,90\nCOV,a,4,1,2,0,1\n"
              "COV,b,1,9,3,1,1\nCOV,c,2,3,16,2,1\nCOV,d,0,1,2,5,1\nCOV,e,1,1,1,1,3\n");
    assert_contains(lab_text("open square.csv; export whole.csv"),
                    "covariances between 5 variables, from 88 observations");
    assert_contains(lab_read("whole.csv"), "\n2,b,1,9,3,1,1\n");
    assert_near(lab_number(lab_json("open square.csv n=200"), "n"), 200, 0);
    lab_json("open square.csv; save square.aster");
    assert_contains(lab_read("square.aster"), "holds=correlations n=88");
}

TEST(halves_that_differ_are_averaged_only_for_rounding_or_on_request) {
    const char *lopsided = ",a,b,c\na,0,4,6\nb,2,0,5\nc,6,5,0\n";
    assert_contains(refusal(lopsided, "holds=distances"), "a and b have 2 below the diagonal");
    assert_contains(lab_dump(lab_json("open square.csv"), "warnings"), "holds=distances");
    assert_becomes(lopsided, "holds=distances triangle=mean", "distances",
                   "row,rownames,a,b,c\n1,a,0,3,6\n2,b,3,0,5\n3,c,6,5,0\n");
    assert_becomes(lopsided, "holds=distances triangle=upper", "distances",
                   "row,rownames,a,b,c\n1,a,0,4,6\n2,b,4,0,5\n3,c,6,5,0\n");
    assert_becomes("a,b\n0,1001\n1000,0\n", "holds=distances", "distances",
                   "row,rownames,a,b\n1,a,0,1000.5\n2,b,1000.5,0\n");
}

TEST(an_impossible_table_is_refused_with_its_cell) {
    assert_contains(refusal("a,b,c\n0,-3,4\n-3,0,5\n4,5,0\n", "holds=distances"), "-3 for a and b");
    assert_contains(refusal("a,b,c\n1,.3,.4\n.3,1,.5\n.4,.5,1\n", "holds=distances"),
                    "from a to itself is 1");
    assert_contains(refusal("a,b,c\n1,.3,1.4\n.3,1,.5\n1.4,.5,1\n", "holds=correlations"),
                    "1.4 for a and c");
    assert_contains(refusal("a,b,c\n1,.3,\n.3,1,.5\n,.5,1\n", ""), "no number for a and c");
    assert_contains(refusal("a,b,c\n0,3,4\n3,0,5\n4,5,0\n", "n=50"), "Leave n= out");
    assert_contains(lab_error("open sample:iris holds=distances"), "not square");
}

TEST(analyses_that_need_observations_decline_by_name) {
    lab_write("square.csv", ",a,b,c\na,1,.3,-.2\nb,.3,1,.4\nc,-.2,.4,1\n");
    static const char *const analyses[] = {"kmeans k=2", "sweep kmeans k=1..2", "score s a b",
                                           "twin on"};
    for (size_t index = 0; index < COUNT_OF(analyses); index++) {
        const char *error = lab_error("open square.csv; %s", analyses[index]);
        assert_contains(error, "table of correlations");
        assert_contains(error, "holds=rows");
    }
    assert_near(lab_number(lab_json("open square.csv holds=rows; pca"), "rows_used"), 3, 0);
}

TEST(a_short_table_whose_missing_cells_fall_in_steps_is_no_triangle) {
    lab_write("steps.csv", "name,a,b\nx,NA,1\ny,2,3\n");
    assert_string_equal(lab_dump(lab_json("open steps.csv"), "names"), "[\"name\",\"a\",\"b\"]");
}

TEST(distances_as_r_prints_them_keep_their_names) {
    assert_becomes("      Le Mans Lyon Nice\nLyon        3          \nNice        4    5     \n"
                   "Paris       5    4    3\n",
                   "", "distances",
                   "row,rownames,Le Mans,Lyon,Nice,Paris\n1,Le Mans,0,3,4,5\n2,Lyon,3,0,5,4\n"
                   "3,Nice,4,5,0,3\n4,Paris,5,4,3,0\n");
}
