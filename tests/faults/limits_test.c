/* The limits of base/limits.h, and life under a cap on memory and time. */
#include "support/capped.h"

#include "base/limits.h"
#include "base/macros.h"

#include <string.h>
#include <unistd.h>

TEST(input_past_a_limit_is_refused_with_the_limit_named) {
    lab_write("wide.csv", capped_repeat("a", ",a", LIMIT_COLUMNS, "\n1\n"));
    lab_write("cell.csv", capped_repeat("a,b\n1,", "x", LIMIT_CELL_BYTES + 1, "\n2,y\n"));
    lab_write("name.csv", capped_repeat("a,", "x", LIMIT_CELL_BYTES + 1, "\n1,2\n"));
    lab_write("line.csv",
              capped_repeat("a,b\n1,", "0123456789abcdef", LIMIT_LINE_BYTES / 16, "\n"));
    lab_write("long.aster",
              capped_repeat("", "# 0123456789abc\n", LIMIT_SCRIPT_BYTES / 16, "help\n"));
    lab_write("loop.aster", "source loop.aster\n");
    const char *const refusals[][2] = {
        {"open wide.csv", "100,000 columns"},
        {"open cell.csv", "1 MB"},
        {"open name.csv", "1 MB"},
        {"open line.csv", "64 MB"},
        {"source long.aster", "16 MB"},
        {"source loop.aster", "16 deep"},
        {capped_repeat("let a = ", "(", 100000, "1"), "200"},
        {capped_repeat("let a = ", "-", 100000, "1"), "200"},
        {"simulate noise n=100000001", "100000000"},
        {"simulate noise n=100000000 p=50", "memory"},
        {"missing * codes=1..1e12", "100,000"},
        {capped_repeat("filter x1 in (1", ",1", LIMIT_LIST_ITEMS, ")"), "100,000"},
        {capped_repeat("missing x1 codes=1", ",1", LIMIT_LIST_ITEMS, ""), "100,000"},
        {"filter x1 in (1..100001)", "100,000"},
        {"use x{1}{}{}{}{}{}{}{}{}", "8 pairs"},
        {"simulate noise n=1001; count x1 x2", "1,000 across"},
        {"sweep kmeans k=1..201", "200"},
        {"kmeans k=10001", "10000"},
        {"stability runs=10001", "10000"},
        {"set threads=1025", "1024"},
    };
    for (size_t index = 0; index < COUNT_OF(refusals); index++) {
        const char *output =
            capped_run(1000, arena_format(lab_arena(), "simulate noise n=300\nhelp quit\n%s\n",
                                          refusals[index][0]));
        assert_contains(strstr(output, "quit"), refusals[index][1]);
    }
    unlink(lab_path("line.csv"));
}

TEST(any_limit_on_address_space_gives_results_or_a_message) {
    const char *work = "open sample:bfi\npca\nfactor n=5\ngmm k=2\nkmeans k=2\nfigure a.png\n";
    for (size_t megabytes = 180; megabytes < 2000; megabytes += megabytes * 2 / 3) {
        assert_contains(capped_run(megabytes, work), "a.png");
    }
}

TEST(a_long_line_of_points_needs_no_matrix_of_distances) {
    const char *output = capped_run(
        1000, "simulate noise n=70000 p=2\nlet x1 = row ^ 2\nlet x2 = 2 * x1\nuse x1 x2\n"
              "hclust linkage=single k=2\nplot dendrogram\ndbscan eps=100\n"
              "hclust linkage=average k=2 as=average\nexport line.csv dbscan hclust\n");
    assert_contains(output, "2 clusters of 69,999 and 1 row.");
    assert_contains(output, "cut at");
    assert_contains(output, "70,000 core rows");
    assert_contains(output, "By average linkage");
    assert_contains(output, "Wrote 70,000 rows and 3 columns");
    assert_lacks(output, "Out of memory");
}

/* Each step leaves 8 MB behind, and all of them together would pass the cap. */
TEST(the_undo_history_keeps_within_its_budget) {
    const char *output = capped_run(
        400,
        arena_format(lab_arena(), "%s%s",
                     capped_repeat("simulate noise n=1000000 p=1\n", "let x1 = x1 + 1\n", 30, ""),
                     capped_repeat("", "undo\n", 30, "redo\nsave budget.aster\n")));
    assert_lacks(output, "Out of memory");
    assert_contains(output, "memory");

    /* Some steps were undone, and those that could not be are still in the script. */
    size_t kept = 0;
    for (const char *line = lab_read("budget.aster"); (line = strstr(line + 1, "\nlet x1"));) {
        kept++;
    }
    assert_in_range(kept, 15, 29);
}
