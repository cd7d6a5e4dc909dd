/* What the screen offers can be done, and what it says in one place holds in the others. */
#include "support/tty.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

static const char *bottom_line(Tty *tty) {
    return tty_part(tty, 0, 23, 80, 24);
}

/* Every pattern of four yes/no answers, five times over. */
static void write_answers(const char *name) {
    BUFFER(text);
    buffer_add(text, "cough,fever,rash,ache\n");
    for (unsigned row = 0; row < 80; row++) {
        for (unsigned item = 0; item < 4; item++) {
            buffer_format(text, "%s%c", (row >> item) & 1 ? "yes" : "no", item < 3 ? ',' : '\n');
        }
    }
    lab_write(name, buffer_text(text));
}

TEST(a_table_of_answers_is_plotted_and_led_to_latent_classes) {
    write_answers("answers.csv");
    Tty *tty = TTY("answers.csv");
    assert_contains(tty_text(tty), "fever against cough");
    assert_lacks(tty_text(tty), "nothing");
    assert_contains(tty_press(tty, "."), "Distribution of cough");
    assert_contains(tty_press(tty, "D"), "run sweep lca");
    tty_quit(tty);
}

/* The counts are those of R's table(penguins$sex, penguins$species). */
TEST(two_columns_of_text_are_plotted_as_their_counts) {
    Tty *tty = TTY("sample:penguins");
    tty_run(tty, "plot x=species y=sex");
    const char *screen = tty_press(tty, "3z");
    assert_contains(screen, "Not shown: 11 rows");
    const char *counts[] = {"female", " 73 ", " 34 ", " 58 ", " male", " 73 ", " 34 ", " 61 "};
    for (size_t index = 0; index < COUNT_OF(counts); index++) {
        assert_contains(screen, counts[index]);
        screen = strstr(screen, counts[index]) + 1;
    }
    tty_quit(tty);
}

TEST(the_fit_table_of_a_large_survey_stays_whole_at_80_columns) {
    Tty *tty = TTY("sample:bfi");
    tty_run(tty, "use A1:C5; sweep lpa k=1..2 blrt=yes draws=19 n_init=2 draw_init=1 dimension=no");
    assert_contains(tty_press(tty, "o"), "SABIC ent.  least starts  BLRT note");
    tty_quit(tty);
}

TEST(a_gap_that_cuts_nothing_off_is_not_called_clear) {
    Tty *tty = TTY("sample:usarrests");
    tty_press(tty, "c");
    assert_contains(tty_press(tty, "v"), "no gap was found");
    assert_contains(tty_text(tty), "3 bridged");
    assert_lacks(tty_text(tty), "3 clear");
    assert_contains(tty_press(tty, "."), "1 to 3: bridged");
    tty_quit(tty);
}

TEST(the_verdict_still_follows_k_after_a_step_down_to_one) {
    Tty *tty = TTY("sample:penguins");
    tty_run(tty, "kmeans k=2; verdict");
    assert_contains(tty_press(tty, LEFT), "there is only one cluster");
    assert_contains(tty_text(tty), "2 verdict");
    assert_lacks(tty_text(tty), "twins=");
    assert_contains(tty_press(tty, RIGHT), "2 DISTINCT GROUPS");
    assert_lacks(tty_text(tty), "stale");
    tty_quit(tty);
}

TEST(a_sweep_offers_the_bootstrap_test_only_for_latent_classes) {
    Tty *tty = TTY("sample:iris");
    assert_lacks(tty_press(tty, "w"), "blrt");
    assert_contains(tty_run(tty, "sweep gmm k=1..2 blrt=no"), "blrt no");

    /* It does not go on to a method that would refuse it. */
    tty_press(tty, DOWN DOWN);
    assert_lacks(tty_press(tty, LEFT), "blrt");
    assert_lacks(tty_text(tty), "gmm");
    tty_quit(tty);
}

TEST(a_stepped_command_is_headed_by_what_was_chosen) {
    Tty *tty = TTY("sample:iris");
    tty_run(tty, "kmeans k=3 init=random");
    assert_contains(tty_press(tty, RIGHT), "› kmeans k=4 init=random ─");
    assert_contains(tty_press(tty, "!"), "max_iter=300");
    tty_press(tty, ESCAPE);
    tty_quit(tty);
}

TEST(export_is_offered_until_it_is_done_whether_or_not_the_work_is_saved) {
    Tty *tty = TTY("sample:iris");
    tty_run(tty, "kmeans k=2; name 1 Large; save work.aster");
    assert_contains(bottom_line(tty), "E export");
    tty_run(tty, "export work.csv");
    assert_lacks(bottom_line(tty), "E export");
    tty_run(tty, "name 2 Small");
    assert_contains(bottom_line(tty), "E export");
    tty_quit(tty);
}

TEST(a_narrow_screen_says_how_to_quit_and_how_to_go_on_with_a_lesson) {
    tty_fresh_state();
    Tty *tty = TTY("sample:iris");
    assert_contains(bottom_line(tty), "q quit");
    tty_run(tty, "lesson noise");
    tty_press(tty, "2");
    assert_contains(bottom_line(tty), "} next step");
    tty_quit(tty);
}

TEST(the_start_page_words_for_outliers_find_them) {
    Tty *tty = TTY("sample:iris");
    assert_contains(tty_press(tty, ";odd rows\r"), "2 outliers");
    tty_quit(tty);
}
