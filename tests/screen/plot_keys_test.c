/* The plot's cursor and brush, and the keys that change its axes. */
#include "support/tty.h"

#include "base/buffer.h"

#include <string.h>

static const char *press_many(Tty *tty, const char *key, int times) {
    for (int time = 0; time < times; time++) {
        tty_send(tty, key);
    }
    return tty_press(tty, "");
}

/* Sixty items that rise with their number in the second of two groups. */
static const char *many_columns(void) {
    BUFFER(text);
    buffer_add(text, "kind");
    for (int item = 0; item < 60; item++) {
        buffer_format(text, ",g%02d", item);
    }
    for (int row = 0; row < 40; row++) {
        buffer_add(text, row < 20 ? "\nill" : "\nwell");
        for (int item = 0; item < 60; item++) {
            buffer_format(text, ",%d.5", (row >= 20) * (item + 1) + row % 2 * 40);
        }
    }
    lab_write("items.csv", buffer_text(text));
    return "items.csv";
}

TEST(the_arrows_alone_read_every_line_of_a_long_profile_and_its_heat_map) {
    Tty *tty = TTY(many_columns());
    tty_run(tty, "use g00:g59; profile of=kind");
    for (int heat = 0; heat < 2; heat++) {
        BUFFER(seen);
        tty_run(tty, heat ? "plot heatmap" : "plot profile");
        tty_press(tty, "3" ESCAPE);
        for (int step = 0; step < 80; step++) {
            buffer_add(seen, tty_press(tty, DOWN));
        }
        /* A difference of d between halves that vary by 20 is d / 2 / sqrt(400 + d * d / 4). */
        for (int item = 0; item < 60; item++) {
            assert_contains(buffer_text(seen),
                            arena_format(lab_arena(),
                                         heat ? "g%02d, cluster ill: z -0." : "g%02d, ill: z -0.",
                                         item));
        }
        assert_contains(buffer_text(seen),
                        heat ? "g29, cluster ill: z -0.6 " : "g29, ill: z -0.6 ");
    }
    tty_quit(tty);
}

TEST(the_cursor_turns_to_later_panels_and_a_script_replays_the_page) {
    Tty *tty = TTY("sample:wine");
    tty_run(tty, "pca n=13; plot loadings");
    tty_press(tty, "3");
    assert_contains(press_many(tty, RIGHT, 15), "panels 11-13 of 13");
    assert_contains(tty_text(tty), ", pca.13");
    tty_press(tty, "Spaged.aster\r");
    assert_contains(tty_press(tty, "H"), "panels 6-10 of 13");
    tty_quit(tty);

    lab_text("source paged.aster; figure paged.txt");
    assert_contains(lab_read("paged.txt"), "pca.13");
}

TEST(a_step_of_the_cursor_sends_under_two_kilobytes) {
    static const char *const plots[] = {"correlate", "pca; plot scatter", "plot loadings",
                                        "plot scree", "plot pairs"};
    Tty *tty = tty_open((TtySetup){{"sample:bfi"}, .columns = 160, .lines = 48});
    for (size_t index = 0; index < sizeof plots / sizeof *plots; index++) {
        tty_run(tty, plots[index]);
        tty_press(tty, "3" ESCAPE RIGHT);
        for (int step = 0; step < 6; step++) {
            const size_t before = tty->bytes;
            tty_press(tty, step % 2 ? DOWN : RIGHT);
            assert_in_range(tty->bytes - before, 0, 2000);
        }
    }
    tty_quit(tty);
}

/* How many cells are reversed in the line of the screen that holds `text`. */
static int reversed_beside(Tty *tty, const char *text) {
    const char *screen = tty_text(tty);
    assert_contains(screen, text);
    VTermPos place = {0};
    for (const char *letter = screen; letter < strstr(screen, text); letter++) {
        place.row += *letter == '\n';
    }
    int count = 0;
    for (VTermScreenCell cell;
         vterm_screen_get_cell(vterm_obtain_screen(tty->terminal), place, &cell); place.col++) {
        count += cell.attrs.reverse;
    }
    return count;
}

TEST(the_brush_cannot_leave_the_axes) {
    lab_write("square.csv", "east,north\n0.5,0.5\n9.5,9.5\n5,5\n");
    Tty *tty = TTY("square.csv");
    tty_press(tty, "3z" RIGHT);
    press_many(tty, LEFT UP, 50);
    tty_press(tty, "b");
    press_many(tty, RIGHT DOWN, 50);
    assert_int_equal(reversed_beside(tty, "north against east"), 0);
    assert_int_equal(reversed_beside(tty, "└─"), 0);
    assert_true(reversed_beside(tty, "4┤") > 40);

    /* One step back from the corner is inside the plot, not still in the margin. */
    const int width = reversed_beside(tty, "4┤");
    tty_press(tty, LEFT);
    assert_int_equal(reversed_beside(tty, "4┤"), width - 2);
    tty_quit(tty);
}

TEST(a_box_stays_in_the_panel_where_it_began) {
    Tty *tty = TTY("sample:iris");
    tty_run(tty, "pca; mds; plot of=pca beside=mds");
    tty_press(tty, "3z" RIGHT "b");
    press_many(tty, RIGHT DOWN, 50);
    tty_press(tty, "bSboxed.aster\r");
    tty_quit(tty);
    assert_contains(lab_read("boxed.aster"), "panel=1");
}

TEST(clearing_marks_is_offered_only_where_it_clears_some) {
    Tty *tty = tty_open((TtySetup){{"sample:iris"}, .columns = 160, .lines = 48});
    for (const char *pane = "1234"; *pane != '\0'; pane++) {
        const char key[] = {*pane, '\0'};
        assert_lacks(tty_press(tty, key), "X clear");
        tty_run(tty, "mark rows=1,2");
        assert_contains(tty_press(tty, key), "X clear");
        assert_contains(tty_text(tty), "2 marked");
        assert_lacks(tty_press(tty, "X"), "2 marked");
    }
    tty_quit(tty);
}

TEST(keys_make_axes_logarithmic_and_walk_through_a_radars_clusters) {
    Tty *tty = TTY("sample:iris");
    assert_contains(tty_press(tty, "3g"), "log=x");
    assert_contains(tty_press(tty, "gg"), "log=xy");
    assert_lacks(tty_press(tty, "g"), "log=");

    tty_run(tty, "profile of=Species; plot radar");
    assert_contains(tty_press(tty, "3"), "e each cluster");
    assert_contains(tty_press(tty, "ee"), "versicolor: the means");
    assert_contains(tty_press(tty, "ee"), "Cluster means");
    tty_quit(tty);
}

TEST(the_cursor_gives_a_rows_own_values_on_dates_and_logarithms) {
    lab_write("dated.csv",
              "day,size,age\n2024-01-31,2,1.5\n2024-03-01,30,2.5\n2024-04-01,400,3.5\n");
    Tty *tty = TTY("dated.csv");
    tty_run(tty, "plot x=age y=size log=y");
    assert_contains(tty_press(tty, "3xday\r" RIGHT), "at 2024-03-01, 30 ");
    assert_lacks(tty_text(tty), "↓ values");
    tty_run(tty, "plot histogram age");
    assert_contains(tty_press(tty, "3"), "↓ values");
    tty_quit(tty);
}
