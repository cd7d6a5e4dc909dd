/* Marks, cards and colours on the full screen. */
#include "support/tty.h"

#include <stdio.h>
#include <string.h>

/* Three tight groups of 12, 8 and 6 rows. The last two lie nearest, so that with k=2 they are
 * cluster 1, and the first is cluster 2; with k=3 the first is cluster 1. */
static Tty *open_groups(void) {
    BUFFER(table);
    buffer_add(table, "x,y\n");
    for (int row = 0; row < 26; row++) {
        buffer_format(table, "%g,%g\n",
                      (row < 12   ? 0
                       : row < 20 ? 100
                                  : 130) +
                          0.1 * row,
                      (row < 12   ? 0
                       : row < 20 ? 100
                                  : 130) +
                          0.1 * (row % 3));
    }
    lab_write("groups.csv", buffer_text(table));
    Tty *tty = tty_open((TtySetup){{"groups.csv"}, .columns = 160, .lines = 48});
    tty_run(tty, "kmeans k=2");
    return tty;
}

TEST(a_cluster_keeps_its_symbol_as_k_steps_and_its_figure_replays) {
    Tty *tty = open_groups();
    assert_contains(tty_text(tty), "▲ 2");
    const char *stepped = tty_press(tty, RIGHT);
    assert_contains(stepped, "▲ 1");
    assert_contains(stepped, "● 2");
    assert_contains(stepped, "■ 3");

    tty_run(tty, "figure stepped.svg");
    tty_run(tty, "save stepped.aster");
    tty_quit(tty);
    assert_contains(lab_read("stepped.aster"), "colors=2,1");
    const char *shown = lab_read("stepped.svg");
    remove(lab_path("stepped.svg"));
    lab_json("source stepped.aster");
    assert_string_equal(lab_read("stepped.svg"), shown);

    lab_json("open groups.csv; kmeans k=3; figure plain.svg");
    assert_string_not_equal(lab_read("plain.svg"), shown);
    assert_contains(lab_error("open groups.csv; kmeans k=2 colors=2,2"), "different whole");
}

TEST(keys_mark_a_cluster_visit_it_and_list_it_first) {
    Tty *tty = open_groups();
    assert_contains(tty_press(tty, "1'"), "No rows are marked");
    assert_contains(tty_press(tty, "G*"), "14 rows marked: all are in kmeans 1");
    assert_contains(tty_press(tty, "g'I"), "Row 13: kmeans 1");
    assert_contains(tty_press(tty, "j"), "Row 14: kmeans 1");
    assert_contains(tty_press(tty, "Ij"), "Row 14: kmeans 1");
    assert_contains(tty_press(tty, "\"I"), "Row 13: kmeans 1");
    assert_contains(tty_text(tty), "by the marks");
    assert_contains(tty_press(tty, "IX"), "0 rows marked");
    tty_quit(tty);
}

TEST(the_cursor_walks_a_tree_and_marks_a_branch) {
    Tty *tty = open_groups();
    tty_run(tty, "hclust k=3");
    assert_contains(tty_press(tty, "3lllllllll"), " rows, joined at ");
    const char *screen = tty_text(tty);
    const char *count = strstr(screen, " rows, joined at ");
    while (count[-1] != ' ') {
        count--;
    }
    const char *marked =
        arena_format(lab_arena(), "%.*s rows marked", (int)strcspn(count, " "), count);
    assert_contains(tty_press(tty, "b"), marked);
    tty_quit(tty);
}
