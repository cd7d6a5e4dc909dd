/* Plots in pixels, on terminals that speak sixel and kitty's protocol. */
#include "support/tty_pixels.h"

#include "base/macros.h"
#include "base/text.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const TtyKind kinds[] = {TTY_SIXEL, TTY_KITTY, TTY_OLD_KITTY};

static Tty *open_as(TtyKind kind, const char *file, int columns, int lines) {
    tty_fresh_state();
    Tty *tty = tty_open(
        (TtySetup){{file}, .kind = kind, .answers = true, .columns = columns, .lines = lines});
    tty_press(tty, "");
    return tty;
}

static void expect_picture(Tty *tty) {
    assert_true(tty_pictured_cells(tty) > 100);
    assert_int_equal(tty_dot_colours(tty), 0);
    tty_expect_whole_picture(tty);
}

static void expect_braille(Tty *tty) {
    assert_int_equal(tty_pictured_cells(tty), 0);
    assert_true(tty_dot_colours(tty) >= 3);
}

TEST(the_first_frame_is_text_and_the_picture_follows) {
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        Tty *tty = open_as(kinds[index], "sample:penguins", 0, 0);
        expect_picture(tty);
        const char *log = buffer_text(&tty->log);
        const char *picture = strstr(log, kinds[index] == TTY_SIXEL ? "\033P0" : "f=100");
        assert_true(picture != NULL && picture > strstr(log, "quit"));

        tty_drain(tty, 50);
        const size_t before = tty->bytes;
        tty_drain(tty, 200);
        assert_int_equal(tty->bytes, before);
        tty_quit(tty);
    }
}

TEST(the_setting_outranks_what_the_terminal_says) {
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        Tty *tty = open_as(kinds[index], "sample:penguins", 0, 0);
        tty_run(tty, "kmeans k=3; set graphics=cells");
        expect_braille(tty);
        tty_run(tty, "set graphics=auto");
        expect_picture(tty);
        tty_run(tty, "set ascii=on");
        assert_int_equal(tty_pictured_cells(tty), 0);
        tty_quit(tty);
    }
    Tty *tty = open_as(TTY_PLAIN, "sample:penguins", 0, 0);
    tty_run(tty, "kmeans k=3");
    expect_braille(tty);
    assert_lacks(buffer_text(&tty->log), "\033P");
    tty_run(tty, "set graphics=sixel");
    assert_contains(buffer_text(&tty->log), "\033P0;1q\"1;1;");
    tty_run(tty, "set graphics=kitty");
    assert_contains(buffer_text(&tty->log), "\033_Ga=T,U=1,");
    tty_quit(tty);
}

TEST(a_multiplexer_gets_braille_whatever_it_claims_and_no_title) {
    Tty *tty =
        tty_open((TtySetup){{"sample:penguins"}, {"TERM=screen-256color"}, .kind = TTY_SIXEL});
    tty_run(tty, "kmeans k=3");
    expect_braille(tty);
    assert_lacks(buffer_text(&tty->log), "\033_");
    tty_quit(tty);
}

TEST(pictures_pass_through_tmux_only_while_it_says_that_they_would_be_seen) {
    const char *const refusals[] = {"echo '0kitty(0.41.1)'", "echo '1kitty(0.26.5)'",
                                    "echo '1XTerm(379)'", "exit 1", "exec /bin/sleep 60"};
    lab_write("tmux", "#!/bin/sh\necho '1kitty(0.41.1)'\n");
    assert_int_equal(chmod(lab_path("tmux"), 0700), 0);
    Tty *tty = tty_open((TtySetup){
        {"sample:penguins"},
        {"TMUX=mock", "TMUX_PANE=%0", arena_format(lab_arena(), "PATH=%s", lab_folder())},
        .kind = TTY_KITTY});
    tty_run(tty, "kmeans k=3");
    assert_contains(buffer_text(&tty->log), "\033Ptmux;\033\033_Ga=T,U=1,");
    assert_lacks(buffer_text(&tty->log), "\\\033_G");

    for (size_t index = 0; index < COUNT_OF(refusals); index++) {
        lab_write("tmux", arena_format(lab_arena(), "#!/bin/sh\n%s\n", refusals[index]));
        tty_drain(tty, 150);
        tty_run(tty, arena_format(lab_arena(), "kmeans k=%zu", 4 + index));
        expect_braille(tty);
    }
    tty_quit(tty);
}

TEST(a_cursor_step_mends_a_few_cells_and_never_resends_the_picture) {
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        Tty *tty = open_as(kinds[index], "sample:penguins", 160, 48);
        tty_run(tty, "kmeans k=3");
        tty_press(tty, "3z");
        tty_press(tty, LEFT);
        const size_t images = tty->pixels.images;
        for (const char *key = "hhhhhhkkjjjlllllllllllllll"; *key != '\0'; key++) {
            const size_t before = tty->bytes;
            tty_press(tty, (const char[]){*key, 0});
            assert_in_range(tty->bytes - before, 1, 2000);
            expect_picture(tty);
        }
        assert_int_equal(tty->pixels.images, images);
        tty_quit(tty);
    }
}

TEST(a_step_through_the_table_stays_under_500_bytes_in_kitty) {
    Tty *tty = open_as(TTY_KITTY, "sample:penguins", 160, 48);
    for (int step = 0; step < 40; step++) {
        const size_t before = tty->bytes;
        tty_press(tty, DOWN);
        assert_in_range(tty->bytes - before, 1, 499);
        expect_picture(tty);
    }
    tty_quit(tty);
}

TEST(sixel_outlasts_a_scrolling_table_and_is_sent_again_when_its_window_comes_back) {
    Tty *tty = open_as(TTY_SIXEL, "sample:penguins", 0, 0);
    assert_contains(buffer_text(&tty->log), "\033[?1004h");
    for (int step = 0; step < 30; step++) {
        tty_press(tty, DOWN);
        expect_picture(tty);
    }
    const size_t sent = tty->pixels.sixel_cells;
    tty_press(tty, "\033[O\033[I");
    assert_int_equal(tty->pixels.sixel_cells - sent, tty_pictured_cells(tty));
    tty_quit(tty);
}

TEST(sixel_is_mended_exactly_after_a_cursor_a_brush_a_menu_and_help) {
    Tty *tty = open_as(TTY_SIXEL, "sample:penguins", 120, 36);
    tty_run(tty, "kmeans k=3");
    tty_press(tty, "3");
    const uint64_t untouched = tty_sixel_digest(tty);
    const char *const detours[] = {"hhhhkk", "bhhhhjjj", "m", "?", ":kmeans "};
    for (size_t index = 0; index < COUNT_OF(detours); index++) {
        for (const char *key = detours[index]; *key != '\0'; key++) {
            tty_press(tty, (const char[]){*key, 0});
            tty_expect_whole_picture(tty);
        }
        assert_true(index == 4 || tty_sixel_digest(tty) != untouched);
        tty_press(tty, ESCAPE);
        tty_press(tty, index == 1 ? ESCAPE : "");
        assert_true(tty_sixel_digest(tty) == untouched);
    }
    tty_quit(tty);
}

TEST(the_cursor_shows_on_the_tiles_of_a_picture) {
    Tty *tty = open_as(TTY_KITTY, "sample:penguins", 0, 0);
    tty_run(tty, "correlate");
    assert_lacks(tty_press(tty, "3"), "]");
    assert_contains(tty_press(tty, "lj"), "]");
    tty_quit(tty);
}

/* The corners of a square, of which the brush takes the upper right. */
TEST(the_brush_marks_the_rows_that_the_picture_shows_under_it) {
    lab_write("corners.csv", "name,x,y\nsw,0,0\nse,10,0\nnw,0,10\nne,10,10\n");
    Tty *tty = open_as(TTY_SIXEL, "corners.csv", 0, 0);
    tty_run(tty, "label name; plot x=x y=y");
    tty_press(tty, "3zb");
    const uint64_t before = tty_sixel_digest(tty);
    for (int step = 0; step < 30; step++) {
        tty_press(tty, RIGHT UP);
    }
    assert_contains(tty_text(tty), "ne at 10, 10");
    assert_contains(tty_press(tty, "b"), "1 marked");
    assert_true(tty_sixel_digest(tty) != before);
    tty_quit(tty);
}

TEST(nothing_is_left_behind_by_a_resize_a_suspension_or_any_end) {
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        Tty *tty = tty_open((TtySetup){
            {"sample:iris"}, .kind = kinds[index], .answers = true, .under_shell = true});
        tty_run(tty, "kmeans k=3");
        const int sizes[][2] = {{160, 48}, {5, 4}, {61, 15}, {100, 30}};
        for (size_t size = 0; size < COUNT_OF(sizes); size++) {
            tty_resize(tty, sizes[size][0], sizes[size][1]);
            tty_expect_whole_picture(tty);
        }
        tty_send(tty, "\032");
        tty_wait_for(tty, "Stopped");
        assert_int_equal(tty_pictured_cells(tty) + tty->pixels.holds_image, 0);
        tty_send(tty, "fg; exit\r");
        tty_wait_for(tty, "3 clusters");
        tty_press(tty, "");
        expect_picture(tty);
        tty_quit(tty);
        assert_false(tty->pixels.holds_image);

        tty = open_as(kinds[index], "sample:iris", 0, 0);
        kill(tty->child, index == 0 ? SIGTERM : SIGUSR1);
        while (tty_drain(tty, 100)) {
        }
        assert_int_equal(tty_pictured_cells(tty) + tty->pixels.holds_image, 0);
        tty_end(tty, false);
    }
}

/* Each picture takes a little more than the last, so one comes close to what it is allowed. */
TEST(a_picture_leaves_room_for_the_panes_that_come_back_beside_it) {
    Tty *tty = open_as(TTY_SIXEL, "sample:penguins", 160, 48);
    for (int rows = 400; rows <= 600; rows += 20) {
        tty_run(tty,
                arena_format(lab_arena(), "simulate noise n=%d p=8; kmeans k=3 n_init=1", rows));
        tty_press(tty, "3z");
        const size_t before = tty->bytes;
        tty_press(tty, "z");
        assert_in_range(tty->bytes - before, 10000, 60000);
        expect_picture(tty);
    }
    tty_quit(tty);
}

TEST(a_frame_with_a_picture_stays_under_60_kb_at_160_by_48) {
    const char *const plots[] = {"kmeans k=3 n_init=1", "correlate A1:O5",
                                 "plot clustermap of=data",
                                 "simulate noise n=40000 p=4; kmeans k=8 n_init=1"};
    for (size_t index = 0; index < 2; index++) {
        Tty *tty = open_as(kinds[index], "sample:bfi", 160, 48);
        tty_run(tty, "set graphics=cells; use A1:O5");
        for (size_t plot = 0; plot < COUNT_OF(plots); plot++) {
            tty_run(tty, arena_format(lab_arena(), "set graphics=cells; %s", plots[plot]));
            tty_press(tty, plot == 0 ? "3z" : "3");
            const size_t before = tty->bytes;
            tty_run(tty, index == 0 ? "set graphics=sixel" : "set graphics=kitty");
            assert_in_range(tty->bytes - before, 10000, 60000);
            expect_picture(tty);
        }
        tty_quit(tty);
    }
}

/* Output that is not read is a link that has stalled. */
TEST(a_slow_link_drops_frames_and_then_gets_braille) {
    Tty *tty = open_as(TTY_KITTY, "sample:penguins", 0, 0);
    tty_run(tty, "kmeans k=3");
    tty_press(tty, "3");
    const size_t images = tty->pixels.images;
    for (int step = 0; step < 15; step++) {
        tty_send(tty, step % 2 == 0 ? "+" : "-");
        poll(NULL, 0, 100);
    }
    assert_contains(tty_press(tty, ""), "The link is slow");
    assert_int_equal(tty->pixels.images, images + 1);
    expect_braille(tty);
    tty_press(tty, "\014");
    expect_picture(tty);
    tty_quit(tty);
}

TEST(names_in_a_picture_never_reach_the_terminal_as_text) {
    lab_write("hostile.csv", "\"<b>&a\033\\\033]0;owned\a\",\"\033_Ga=d\033\\\"\n1,2\n2,1\n4,4\n");
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        Tty *tty = open_as(kinds[index], "hostile.csv", 0, 0);
        tty_press(tty, "3z");
        expect_picture(tty);
        assert_lacks(buffer_text(&tty->log), "\033]0;");
        assert_lacks(buffer_text(&tty->log), "\033_Ga=d\033");
        tty_quit(tty);
    }
}

TEST(line_mode_prints_pictures_too) {
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        Tty *tty = tty_open(
            (TtySetup){{"--repl", "sample:penguins"}, .kind = kinds[index], .line_mode = true});
        tty_send(tty, "plot; let done = 6 * 7\r");
        tty_wait_for(tty, "Made done");
        assert_true(tty->pixels.images == 1 || tty->pixels.sixel_cells > 1000);
        assert_int_equal(tty_dot_colours(tty), 0);
        tty_send(tty, "set graphics=cells; plot color=species; count species\r");
        tty_wait_for(tty, "44.2");
        assert_true(tty_dot_colours(tty) >= 2);
        tty_quit(tty);
    }
}
