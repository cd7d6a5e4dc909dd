/* Terminals that answer the program's questions late, wrongly, in pieces or not at all. */
#include "support/tty_pixels.h"

#include "base/macros.h"
#include "base/text.h"

#include <poll.h>
#include <string.h>

static const char answers[] = "\033]11;rgb:ffff/ffff/f0f0\033\\\033P>|XTerm(379)\033\\\033[6;20;10t"
                              "\033[?1;0;1024S\033_Gi=31;ENOTSUP:no\033\\\033[0n\033[?63;1;4;22c";

static const char *const wrong_answers[] = {
    "\033]11;quite dark\a",
    "\033]11;rgb:fffff/0/0\033\\",
    "\033]11;rgb:ff/ff\033\\",
    "\033]10;rgb:ffff/ffff/ffff\a",
    "\033P>|q\xff\xfe q\033\\",
    "\033_G\033\\",
    "\033[6;0;0t",
    "\033[6;99999999999999999999999;-3t",
    "\033[4;480;800t",
    "\033[3n",
    "\033[?1;3;0S",
    "\033[>41;379;0c",
    "\033[?4c",
    ("\033[?;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;"
     ";;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;4c"),
    "\033]11;rgb:ff\033[?1;2c",
};

static Tty *open_silent(bool line_mode) {
    tty_fresh_state();
    return tty_open((TtySetup){{"sample:penguins", line_mode ? "--repl" : NULL},
                               .kind = TTY_SILENT,
                               .line_mode = line_mode});
}

TEST(the_background_is_taken_from_the_terminal_unless_it_has_been_set) {
    Tty *tty = tty_open((TtySetup){{"sample:iris"}, {"COLORFGBG=15;0"}, .background = "fd/f6/e3"});
    assert_contains(tty_run(tty, "set"), "background=light");
    tty_run(tty, "set background=dark");
    assert_contains(tty_run(tty, "pca; set"), "background=dark");
    tty_quit(tty);

    tty = tty_open((TtySetup){{"sample:iris"}, {"COLORFGBG=0;15"}, .background = "0000/2b2b/3636"});
    assert_contains(tty_run(tty, "set"), "background=dark");
    tty_quit(tty);
}

TEST(late_answers_stay_out_of_the_prompt_and_still_count) {
    Tty *tty = open_silent(false);
    tty_press(tty, ":se");
    tty_press(tty, answers);
    assert_contains(tty_press(tty, "t\r"), "background=light");
    assert_contains(buffer_text(&tty->log), "\033P0;1q");
    tty_quit(tty);
}

TEST(a_terminal_of_the_first_level_may_have_sixel) {
    Tty *tty = open_silent(false);
    tty_press(tty, "\033[6;20;10t\033[?61;4;6;7;22c");
    tty_run(tty, "pca");
    assert_contains(buffer_text(&tty->log), "\033P0;1q");
    tty_quit(tty);
}

TEST(answers_may_come_a_byte_at_a_time_with_long_gaps_after_each_escape) {
    for (int line_mode = 0; line_mode < 2; line_mode++) {
        Tty *tty = open_silent(line_mode);
        tty_send(tty, line_mode ? "se" : ":se");
        tty_send(tty, "\033[?1;0;256S");
        for (const char *byte = answers; *byte != '\0'; byte++) {
            tty_send(tty, (const char[]){*byte, 0});
            tty_drain(tty, *byte == '\033' ? 50 : 1);
        }
        tty_send(tty, "t\r");
        tty_wait_for(tty, "background=light");
        tty_quit(tty);
    }
}

TEST(wrong_answers_are_dropped_and_change_nothing) {
    for (int line_mode = 0; line_mode < 2; line_mode++) {
        Tty *tty = open_silent(line_mode);
        tty_send(tty, line_mode ? "se" : ":se");
        for (size_t index = 0; index < COUNT_OF(wrong_answers); index++) {
            tty_send(tty, wrong_answers[index]);
        }
        tty_send(tty, "t\r");
        tty_wait_for(tty, "background=dark");
        assert_lacks(buffer_text(&tty->log), "\033P");
        tty_quit(tty);
    }
}

TEST(an_answer_that_breaks_off_gives_the_keys_back) {
    Tty *tty = open_silent(false);
    tty_send(tty, "\033P>|half a na");
    assert_contains(tty_press(tty, "\003"), "Nothing is running");
    tty_send(tty, "\033]11;rgb:12");
    tty_drain(tty, 2500);
    assert_contains(tty_press(tty, "c"), "3 clusters");
    tty_quit(tty);
}

TEST(escape_and_a_letter_are_still_two_keys) {
    Tty *tty = open_silent(false);
    tty_press(tty, "c");
    assert_contains(tty_press(tty, "m" ESCAPE "P"), "profile");
    tty_quit(tty);
}

TEST(answers_that_come_after_quitting_do_not_reach_the_shell) {
    for (int line_mode = 0; line_mode < 2; line_mode++) {
        Tty *tty = tty_open((TtySetup){{line_mode ? "--repl" : "sample:iris"},
                                       .kind = TTY_SILENT,
                                       .under_shell = true,
                                       .line_mode = line_mode});
        tty_send(tty, "\033[?1;0;256S");
        tty_send(tty, line_mode ? "quit\r" : "q");
        tty_drain(tty, 300);
        tty_send(tty, answers);
        tty_drain(tty, 300);
        tty_send(tty, "echo $((6 * 7))th; exit\r");
        tty_wait_for(tty, "42th");
        tty_end(tty, false);
        assert_lacks(tty->received, "rgb");
        assert_lacks(tty->received, "not found");
    }
}

TEST(answers_that_come_during_a_job_in_line_mode_are_not_printed) {
    Tty *tty = open_silent(true);
    tty_send(tty, "simulate noise n=60000 p=20; kmeans k=200 n_init=5000\r");
    tty_wait_for(tty, "kmeans ░");
    tty_send(tty, answers);
    tty_drain(tty, 50);
    tty_send(tty, "\003");
    tty_wait_for(tty, "Cancelled");
    tty_send(tty, "set\r");
    tty_wait_for(tty, "background=");
    assert_lacks(buffer_text(&tty->log), "rgb");
    tty_quit(tty);
}
