/* The data, plot and output panes. */
#include "support/tty.h"

#include <string.h>

TEST(the_data_pane_sorts_searches_and_jumps) {
    Tty *tty = TTY("sample:usarrests");
    /* R: rownames(USArrests)[which.max(USArrests$Murder)] is Georgia, at 17.4. */
    assert_contains(tty_press(tty, "z|murd\r>"), "Murder: 17.4");
    assert_contains(tty_part(tty, 0, 4, 80, 5), "Georgia");
    assert_contains(tty_press(tty, "G"), "Murder: 0.8");
    assert_contains(tty_press(tty, "/wisc\r"), ": Wisconsin");
    assert_contains(tty_press(tty, "#5\r"), ": California");
    assert_contains(tty_press(tty, "/atlantis\r"), "Found no \"atlantis\"");
    tty_quit(tty);
}

TEST(the_data_pane_summarises_columns_and_chooses_features) {
    Tty *tty = TTY("sample:usarrests");
    /* R: mean(USArrests$Murder) is 7.788, and its SD 4.356. */
    assert_contains(tty_press(tty, "zi"), "7.788   4.356");
    assert_contains(tty_press(tty, " "), "holds text");
    assert_contains(tty_press(tty, DOWN " " DOWN " "), "2 features");
    tty_press(tty, "Schosen.aster\r");
    assert_contains(lab_read("chosen.aster"), "\nuse UrbanPop Rape ");
    assert_lacks(lab_read("chosen.aster"), "Assault");
    tty_quit(tty);
}

/* The mean of 1 to n is (n + 1) / 2. */
TEST(summaries_too_long_for_one_frame_end_up_exact) {
    Tty *tty = TTY("sample:iris");
    tty_press(tty, "4z");
    tty_run(tty, "simulate noise n=399999 p=12; recode x* = row / 1000; plot histogram x=x1");
    const char *screen = tty_press(tty, "1i");
    for (int line = 3; line < 15; line++) {
        assert_contains(tty_part(tty, 0, line, 80, line + 1), " 200 ");
    }
    assert_contains(screen, "x12");
    tty_quit(tty);
}

TEST(odd_cells_stay_aligned_and_harmless) {
    lab_write("odd.csv",
              "name,値\n日本語,1\ne\xcc\x81te\xcc\x81,2\n\"\033[2J\033]0;x\a\",3\n=1+1,4\n");
    Tty *tty = TTY("odd.csv");
    const char *screen = tty_press(tty, "z");
    assert_contains(screen, "日本語");
    assert_contains(screen, "e\xcc\x81te\xcc\x81");
    assert_contains(screen, "␛[2J");
    assert_int_equal(tty->bells, 2);

    int column = 78;
    while (strcmp(tty_part(tty, column, 4, column + 1, 5), "1\n") != 0) {
        column--;
    }
    assert_string_equal(tty_part(tty, column, 4, column + 1, 8), "1\n2\n3\n4\n");
    assert_string_equal(tty_part(tty, 79, 4, 80, 8), "│\n│\n│\n│\n");
    tty_quit(tty);
}

static const char *corners(void) {
    lab_write("corners.csv", "name,x,y\nsouthwest,0,0\nsoutheast,10,1\nnorthwest,1,10\n"
                             "northeast,9,9\nmiddle,5,5\n");
    return "corners.csv";
}

static void press_many(Tty *tty, const char *key, int times) {
    for (int time = 0; time < times; time++) {
        tty_send(tty, key);
    }
    tty_press(tty, "");
}

TEST(the_cursor_names_the_nearest_row_and_moves_the_data_pane) {
    Tty *tty = TTY(corners());
    tty_run(tty, "label name");
    assert_contains(tty_press(tty, "3" RIGHT), "middle at 5, 5");
    press_many(tty, RIGHT UP, 20);
    assert_contains(tty_text(tty), "northeast at 9, 9");
    assert_contains(tty_press(tty, "1"), "name: northeast");
    tty_quit(tty);
}

TEST(a_brushed_box_becomes_a_filter_that_replays) {
    Tty *tty = TTY(corners());
    tty_press(tty, "3" RIGHT);
    press_many(tty, LEFT UP, 20);
    tty_press(tty, "b");
    press_many(tty, RIGHT, 60);
    press_many(tty, DOWN, 3);
    assert_contains(tty_press(tty, "b"), "2 marked");
    assert_contains(tty_press(tty, "r"), "2 of 5 rows");
    tty_press(tty, "Sbrushed.aster\r");
    tty_quit(tty);

    lab_json("source brushed.aster; export brushed.csv name");
    assert_string_equal(lab_read("brushed.csv"), "row,name\n3,northwest\n4,northeast\n");
}

TEST(the_bottom_line_leads_through_a_brush_and_one_undo_lifts_its_filter) {
    Tty *tty = TTY(corners());
    assert_contains(tty_press(tty, "3" RIGHT), "b brush");
    press_many(tty, LEFT UP, 20);
    tty_press(tty, "b");
    press_many(tty, RIGHT, 60);
    press_many(tty, DOWN, 3);
    assert_contains(tty_text(tty), "Enter marks its rows");
    assert_contains(tty_press(tty, "\r"), "2 marked");
    assert_contains(tty_press(tty, LEFT), "r keep only");
    assert_contains(tty_press(tty, "r"), "2 of 5 rows");
    assert_lacks(tty_press(tty, "u"), "2 of 5 rows");
    tty_quit(tty);
}

TEST(the_bottom_line_offers_what_suits_the_plot) {
    Tty *tty = TTY("sample:iris");
    tty_run(tty, "hclust k=3; plot heights");
    assert_lacks(tty_press(tty, "3"), "b brush");
    assert_contains(tty_text(tty), ". plots");
    tty_run(tty, "plot x=Petal.Width y=Petal.Length z=Sepal.Width");
    assert_contains(tty_text(tty), "↓ turn");
    assert_lacks(tty_press(tty, "p"), "= side by side");
    assert_contains(tty_press(tty, "M"), "= side by side");
    assert_contains(tty_press(tty, "="), "pca.2");
    assert_contains(tty_text(tty), "umap.2");
    tty_quit(tty);
}

TEST(a_corrected_plot_command_does_not_keep_the_error_in_sight) {
    Tty *tty = TTY("sample:iris");
    assert_contains(tty_run(tty, "pca; umap; plot pca umap"), "To see results side by side");
    tty_press(tty, "3");
    assert_contains(tty_run(tty, "plot of=pca beside=umap"), "› plot of=pca beside=umap");
    assert_lacks(tty_text(tty), "To see results");
    tty_quit(tty);
}

TEST(a_script_without_a_name_is_named_after_the_data) {
    Tty *tty = TTY("sample:wine");
    assert_contains(tty_press(tty, "S\r"), "save wine.aster");
    assert_contains(lab_read("wine.aster"), "open sample:wine");
    assert_contains(tty_press(tty, "S\r"), "Replace it?");
    tty_press(tty, "n");
    tty_quit(tty);
}

TEST(a_warning_under_the_table_can_be_read_to_its_end) {
    Tty *tty = TTY("sample:bfi");
    assert_contains(tty_run(tty, "score agreeable A1:A5"), "reversed for you.");
    assert_contains(tty_press(tty, ESCAPE), "3 Plot");
    tty_quit(tty);
}

TEST(zooming_panning_and_turning_change_the_plot_and_can_be_reset) {
    Tty *tty = TTY("sample:iris");
    tty_press(tty, "p");
    const char *whole = tty_press(tty, "3z");
    const char *zoomed = tty_press(tty, "++");
    assert_string_not_equal(zoomed, whole);
    assert_string_not_equal(tty_press(tty, "L"), zoomed);
    assert_string_equal(tty_press(tty, "0"), whole);

    const char *solid = tty_press(tty, "Zpca.3\r");
    assert_contains(solid, "pca.3");
    assert_string_not_equal(tty_press(tty, RIGHT RIGHT), solid);
    tty_press(tty, "Sturned.aster\r");
    assert_contains(lab_read("turned.aster"), "zoom yaw=20 pitch=0");
    tty_quit(tty);
}

TEST(maps_stand_side_by_side) {
    Tty *tty = tty_open((TtySetup){{"sample:iris"}, .columns = 160, .lines = 48});
    tty_run(tty, "pca; umap; tsne");
    const char *screen = tty_press(tty, "3=");
    assert_contains(screen, "pca.1");
    assert_contains(screen, "umap.1");
    assert_contains(screen, "tsne.1");
    tty_quit(tty);
}

TEST(the_output_scrolls_back_to_earlier_commands) {
    Tty *tty = TTY("sample:bfi");
    const char *screen = tty_press(tty, "d");
    assert_contains(screen, "more ↓");
    assert_lacks(screen, "open sample:bfi");
    assert_contains(tty_press(tty, "G"), "education");
    assert_contains(tty_press(tty, "g"), "open sample:bfi");
    assert_contains(tty_press(tty, ESCAPE), "Space feature");
    assert_contains(tty_press(tty, "p"), "more: press o");
    assert_contains(tty_press(tty, "o"), "pca.10");
    tty_quit(tty);
}
