/* The plot's room, the parameters, and what the output never hides. */
#include "support/tty.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

typedef struct Box {
    int left;
    int top;
    int width;
    int height;
} Box;

static bool cell_is(Tty *tty, int column, int line, const char *mark) {
    return text_starts_with(tty_part(tty, column, line, column + 1, line + 1), mark);
}

/* The inside of the plot's frame, which reaches the right edge of the screen. */
static Box plot_box(Tty *tty, int columns) {
    const char *heading = tty_part(tty, 0, 1, columns, 2);
    assert_contains(heading, "╭ 3 Plot");
    const char *before =
        arena_slice(lab_arena(), heading, (size_t)(strstr(heading, "╭ 3 Plot") - heading));
    Box box = {.left = (int)text_width(before) + 1, .top = 2};
    box.width = columns - 1 - box.left;
    while (cell_is(tty, box.left - 1, box.top + box.height, "│")) {
        box.height++;
    }
    return box;
}

static void assert_plot_holds_still(int columns, int lines) {
    static const char *const keys[] = {RIGHT,  DOWN, DOWN, DOWN, ".",   "\t", "\t",
                                       ESCAPE, "v",  LEFT, "P",  "s",   "[",  "p",
                                       "w",    "T",  "u",  "o",  ESCAPE};
    Tty *tty = tty_open((TtySetup){{"sample:penguins"}, .columns = columns, .lines = lines});
    tty_press(tty, "c");
    const Box first = plot_box(tty, columns);
    assert_true(2 * (first.width + 2) * (first.height + 2) >= columns * lines);

    for (size_t index = 0; index < COUNT_OF(keys); index++) {
        tty_press(tty, keys[index]);
        if (!text_equal(keys[index], "o")) {
            const Box box = plot_box(tty, columns);
            assert_memory_equal(&box, &first, sizeof box);
        }
    }
    tty_quit(tty);
}

TEST(the_plot_has_half_the_screen_and_holds_still) {
    assert_plot_holds_still(80, 24);
    assert_plot_holds_still(120, 36);
    assert_plot_holds_still(160, 48);
}

TEST(on_the_usual_screen_even_the_inside_of_the_plot_is_half) {
    Tty *tty = TTY("sample:penguins");
    tty_press(tty, "c");
    const Box box = plot_box(tty, 80);
    assert_true(2 * box.width * box.height >= 80 * 24);
    tty_quit(tty);
}

TEST(a_tiny_screen_still_shows_the_plot_the_value_and_the_answer) {
    Tty *tty = tty_open((TtySetup){{"sample:penguins"}, .columns = 40, .lines = 14});
    tty_press(tty, "c");
    const char *screen = tty_press(tty, LEFT);
    assert_contains(screen, "k ◂ 2 ▸");
    assert_contains(screen, "2 clusters of 219 and 123 rows.");
    assert_contains(screen, "2 rows left out");
    assert_true(tty_dot_colours(tty) >= 2);
    tty_quit(tty);
}

TEST(rare_options_fold_away_unless_they_are_reached_or_changed) {
    Tty *tty = tty_open((TtySetup){{"sample:iris"}, .columns = 120, .lines = 36});
    assert_lacks(tty_press(tty, "c"), "max_iter");
    assert_contains(tty_text(tty), "5 more");
    assert_contains(tty_press(tty, DOWN DOWN DOWN), "max_iter");
    assert_lacks(tty_press(tty, UP), "max_iter");
    assert_contains(tty_run(tty, "kmeans k=3 max_iter=7"), "max_iter   7");
    tty_quit(tty);
}

/* R: sum(!complete.cases(penguins[3:6])) is 2. */
TEST(rows_left_out_and_warnings_are_never_behind_more) {
    Tty *tty = TTY("sample:penguins");
    assert_contains(tty_press(tty, "c"), "2 rows left out");
    assert_contains(tty_press(tty, "."), "2 rows left out");
    assert_contains(tty_press(tty, "v"), "2 rows left out");

    const char *screen = tty_run(tty, "use bill_length_mm species; verdict of=species");
    assert_contains(screen, "Warning: species is among the features");
    assert_contains(screen, "with use.");
    tty_quit(tty);
}

TEST(a_new_analysis_puts_the_cursor_on_its_first_option) {
    Tty *tty = TTY("sample:penguins");
    tty_press(tty, "c");
    tty_press(tty, "P");
    tty_press(tty, "c");
    assert_contains(tty_press(tty, RIGHT), "4 clusters of");
    tty_run(tty, "compare kmeans species");
    tty_press(tty, DOWN DOWN DOWN "c");
    assert_contains(tty_press(tty, LEFT), "2 clusters of");
    tty_quit(tty);
}

TEST(after_a_verdict_the_arrows_step_k_and_the_verdict_follows) {
    Tty *tty = TTY("sample:penguins");
    tty_press(tty, "c");
    assert_contains(tty_press(tty, "v"), "k ◂ 3 ▸");
    assert_contains(tty_press(tty, LEFT), "(separated)");
    assert_contains(tty_text(tty), "k ◂ 2 ▸");
    assert_contains(tty_press(tty, RIGHT RIGHT RIGHT LEFT), "k ◂ 4 ▸");
    assert_contains(tty_text(tty), "(fewer)");
    tty_press(tty, "Sfollowed.aster\r");
    tty_quit(tty);

    assert_lacks(lab_read("followed.aster"), "twins=100");
    assert_string_equal(
        json_string_value(lab_at(lab_json("source followed.aster; verdict"), "verdict")), "fewer");
    assert_contains(strstr(lab_read("followed.aster"), "\nkmeans k=4"), "\nverdict ");
}

TEST(the_whole_card_is_in_sight_and_its_prose_a_key_away) {
    Tty *tty = TTY("--no-color", "sample:penguins");
    tty_press(tty, "c");
    const char *screen = tty_press(tty, "v");
    assert_contains(screen, "2 GROUPS, NOT 3");
    assert_contains(screen, "← to try k=2");
    assert_contains(screen, "◐ gaps");
    assert_lacks(screen, "Is there a gap?");
    assert_contains(tty_press(tty, "o"), "Is there a gap?");
    tty_quit(tty);
}

TEST(reading_the_output_comes_back_to_the_same_screen) {
    static const char *const places[] = {"1", "2", "3", "3z"};
    Tty *tty = TTY("sample:penguins");
    tty_press(tty, "c");
    for (size_t index = 0; index < COUNT_OF(places); index++) {
        const char *before = tty_press(tty, places[index]);
        assert_contains(tty_press(tty, "o"), "Centroids");
        assert_string_equal(tty_press(tty, ESCAPE), before);
        tty_press(tty, "o");
        assert_string_equal(tty_press(tty, "o"), before);
    }
    tty_quit(tty);
}

TEST(a_long_answer_covers_the_plot_until_it_has_been_read) {
    Tty *tty = TTY("sample:penguins");
    tty_press(tty, "c");
    assert_contains(tty_press(tty, "d"), "kurtosis");
    tty_press(tty, ESCAPE);
    assert_contains(tty_press(tty, RIGHT), "4 clusters of");
    tty_quit(tty);
}

TEST(going_to_another_result_brings_back_its_answer) {
    Tty *tty = TTY("sample:penguins");
    tty_press(tty, "c");
    assert_lacks(tty_press(tty, "p"), "132, 123 and 87");
    assert_contains(tty_press(tty, "["), "132, 123 and 87");
    tty_quit(tty);
}

TEST(the_last_files_clustering_is_not_taken_for_this_ones) {
    Tty *tty = TTY("sample:penguins");
    tty_press(tty, "c");
    tty_run(tty, "open sample:iris");
    assert_lacks(tty_press(tty, "P"), "stale");
    assert_contains(tty_text(tty), "There is no clustering yet.");
    tty_quit(tty);
}

static int colour_at(Tty *tty, int column, int line) {
    VTermScreenCell cell;
    vterm_screen_get_cell(vterm_obtain_screen(tty->terminal), (VTermPos){line, column}, &cell);
    return VTERM_COLOR_IS_INDEXED(&cell.fg) ? cell.fg.indexed.idx : -1;
}

TEST(a_hint_has_another_colour_than_an_error) {
    Tty *tty = TTY("sample:iris");
    tty_press(tty, "c");
    tty_run(tty, "kmaens");
    assert_contains(tty_part(tty, 0, 19, 80, 20), "There is no command");
    const int error = colour_at(tty, 1, 19);
    assert_true(error >= 0);

    assert_contains(tty_press(tty, "\003"), "Nothing is running");
    assert_int_not_equal(colour_at(tty, 1, 23), error);
    assert_contains(tty_press(tty, "3b"), "Arrows stretch");
    assert_int_not_equal(colour_at(tty, 1, 23), error);
    tty_press(tty, ESCAPE);
    tty_quit(tty);
}
