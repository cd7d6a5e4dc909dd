/* Sorting by text, choosing a result to build on, and backing out of a plot's tools. */
#include "support/tty.h"

#include <stdlib.h>
#include <string.h>

static void assert_in_order(const char *screen, const char *first, const char *second) {
    assert_contains(screen, first);
    assert_contains(strstr(screen, first), second);
}

TEST(text_sorts_by_the_alphabet_and_a_bare_sort_undoes_it) {
    lab_write("fruit.csv", "name,x,y\npear,1,5\napple,2,3\nquince,3,9\nfig,4,1\n");
    Tty *tty = TTY("fruit.csv");
    const char *screen = tty_run(tty, "sort name");
    assert_in_order(screen, "2 apple", "4 fig");
    assert_in_order(screen, "4 fig", "1 pear");
    assert_in_order(screen, "1 pear", "3 quince");
    assert_in_order(tty_run(tty, "sort"), "1 pear", "2 apple");
    tty_quit(tty);
}

TEST(arrows_choose_the_result_that_a_method_reads) {
    Tty *tty = TTY("sample:iris");
    tty_run(tty, "pca n=2");
    tty_run(tty, "dbscan eps=0.5");
    assert_contains(tty_press(tty, "2" DOWN DOWN DOWN RIGHT), "2 coordinates of pca");
    assert_contains(tty_press(tty, LEFT), "2 clusters on 4 features");
    tty_quit(tty);
}

TEST(escape_drops_a_brush_and_marks_nothing) {
    Tty *tty = TTY("sample:iris");
    tty_press(tty, "3b" RIGHT RIGHT DOWN);
    tty_press(tty, ESCAPE);
    assert_contains(tty_text(tty), "b brush");
    assert_null(strstr(tty_run(tty, "history"), "mark"));
    tty_quit(tty);
}

TEST(the_cursor_names_true_answers_where_ties_are_spread) {
    Tty *tty = TTY("sample:bfi");
    const char *footer = strstr(tty_press(tty, "3" RIGHT), "◉ row ");
    assert_non_null(footer);
    const long row = strtol(footer + strlen("◉ row "), NULL, 10);

    json_t *answers = lab_json("open sample:bfi; mark rows=%ld into=m; filter m == \"yes\"; "
                               "describe A1 A2",
                               row);
    assert_contains(footer,
                    arena_format(lab_arena(), " at %g, %g ", lab_number(answers, "columns.0.mean"),
                                 lab_number(answers, "columns.1.mean")));
    tty_quit(tty);
}

TEST(several_histograms_stand_side_by_side) {
    const char *text = lab_text("open sample:iris; plot histogram Sepal.Length Petal.Width");
    assert_in_order(text, "Distributions", "Sepal.Length");
    assert_in_order(text, "Distributions", "Petal.Width");
}

TEST(near_twins_are_told_where_they_differ) {
    lab_write("three.csv", "a,b,c,d,e,f,g,h,i,j,k,l\n0,0,0,0,0,0,0,0,0,0,0,0\n"
                           "0,1,3,1,1,1,1,1,1,1,1,1\n9,2,0,1,1,1,1,1,1,1,1,1\n");
    const char *text = lab_text("open three.csv; use * scale=none; nearest 1 n=2");
    assert_in_order(text, "differs most on", " c\n");
    assert_in_order(text, " c\n", " a\n");
}
