/* Whatever the screen offers can be clicked where it is shown. */
#include "support/tty.h"

#include "base/text.h"

#include <string.h>

typedef struct Spot {
    int column;
    int line;
} Spot;

enum {
    LEFT_BUTTON = 0,
    RIGHT_BUTTON = 2,
    MOVES = 32,
    WHEEL_UP = 64,
    WHEEL_DOWN = 65,
};

static Tty *with_mouse(const char *data, const char *commands) {
    Tty *tty = TTY(data);
    tty_run(tty, arena_format(lab_arena(), "set mouse=on; %s", commands));
    return tty;
}

static Spot find(Tty *tty, const char *text) {
    const char *screen = tty_text(tty);
    assert_contains(screen, text);
    const char *found = strstr(screen, text);
    Spot spot = {0};
    for (const char *end; (end = strchr(screen, '\n')) < found; screen = end + 1) {
        spot.line++;
    }
    spot.column = (int)text_width(arena_slice(lab_arena(), screen, (size_t)(found - screen)));
    return spot;
}

static const char *report(int code, Spot spot, char last) {
    return arena_format(lab_arena(), "\033[<%d;%d;%d%c", code, spot.column + 1, spot.line + 1,
                        last);
}

static const char *click_at(Tty *tty, Spot spot) {
    tty_send(tty, report(LEFT_BUTTON, spot, 'M'));
    return tty_press(tty, report(LEFT_BUTTON, spot, 'm'));
}

static const char *click(Tty *tty, const char *text) {
    return click_at(tty, find(tty, text));
}

/* On the first `marker` to the right of `text`. */
static const char *click_after(Tty *tty, const char *text, const char *marker) {
    Spot spot = find(tty, text);
    const char *rest = tty_part(tty, spot.column, spot.line, 80, spot.line + 1);
    assert_contains(rest, marker);
    spot.column +=
        (int)text_width(arena_slice(lab_arena(), rest, (size_t)(strstr(rest, marker) - rest)));
    return click_at(tty, spot);
}

static const char *script(Tty *tty) {
    remove(lab_path("clicks.aster"));
    tty_run(tty, "save clicks.aster");
    return lab_read("clicks.aster");
}

TEST(a_click_on_a_tab_selects_that_tab) {
    Tty *tty = with_mouse("sample:iris", "kmeans k=3; profile");
    click(tty, "heatmap");
    assert_contains(script(tty), "\nplot heatmap of=profile");
    tty_press(tty, "3");
    click(tty, " raw ");
    assert_contains(script(tty), "\nplot raw of=profile");
    assert_lacks(lab_read("clicks.aster"), "radar");
    tty_quit(tty);
}

TEST(the_markers_beside_the_tabs_lead_to_those_out_of_sight) {
    Tty *tty = with_mouse("sample:iris", "kmeans k=3; profile");
    tty_press(tty, "3");
    tty_resize(tty, 36, 24);
    assert_lacks(tty_text(tty), "radar");
    assert_contains(click_after(tty, "3 Plot", "▸"), "radar");
    assert_contains(click_after(tty, "3 Plot", "◂"), " profile ");
    tty_quit(tty);
}

TEST(the_markers_of_the_table_turn_its_columns_and_a_click_finds_a_cell) {
    Tty *tty = with_mouse("sample:penguins", "label species");
    tty_press(tty, "1");
    assert_lacks(tty_text(tty), "body_mass_g");
    assert_contains(click_after(tty, "row ", "▸"), "body_mass_g: 3750");
    assert_contains(click(tty, "◂row"), "island");
    assert_contains(click(tty, "40.3"), "bill_length_mm: 40.3");
    tty_quit(tty);
}

TEST(the_arrows_of_a_parameter_step_it) {
    Tty *tty = with_mouse("sample:iris", "kmeans k=3");
    assert_contains(click_after(tty, "◂ 3 ▸", "▸"), "◂ 4 ▸");
    assert_contains(click_after(tty, "◂ 4 ▸", "▸"), "◂ 5 ▸");
    assert_contains(click(tty, "◂ 5 ▸"), "◂ 4 ▸");
    assert_contains(script(tty), "\nkmeans k=4");
    assert_lacks(lab_read("clicks.aster"), "k=5");
    tty_quit(tty);
}

TEST(menus_lists_and_hints_answer_to_clicks) {
    lab_write("own.csv", "a,b\n1,2\n3,5\n");
    Tty *tty = with_mouse("sample:iris", "describe");
    click(tty, "Cluster");
    click(tty, "into k groups?");
    assert_contains(click(tty, "hclust "), "3 clusters");
    assert_contains(click(tty, "? help"), "Help");
    assert_lacks(click_at(tty, (Spot){79, 0}), "Help");
    tty_press(tty, "3C");
    click_after(tty, "(the usual)", "usual");
    tty_press(tty, "~");
    assert_contains(click(tty, "own.csv"), "2 rows");
    tty_quit(tty);
}

TEST(a_click_on_more_shows_the_rest_of_an_answer) {
    Tty *tty = with_mouse("sample:iris", "kmeans k=3");
    assert_lacks(click(tty, "more: press o"), "3 Plot");
    assert_contains(click(tty, "Esc back"), "3 Plot");
    tty_quit(tty);
}

TEST(the_wheel_scrolls_a_table_and_zooms_a_scatter) {
    Tty *tty = with_mouse("sample:usarrests", "pca");
    tty_press(tty, "1");
    const Spot row = find(tty, "Alabama");
    tty_press(tty, report(WHEEL_DOWN, find(tty, "Alabama"), 'M'));
    assert_contains(tty_text(tty), "State: Arkansas");
    assert_contains(tty_press(tty, report(WHEEL_UP, row, 'M')), "State: Alabama");

    tty_run(tty, "plot scatter");
    tty_press(tty, "3z");
    tty_press(tty, report(WHEEL_UP, (Spot){40, 12}, 'M'));
    assert_contains(script(tty), "\nzoom x=");
    tty_quit(tty);
}

/* All the reports come at once, as on a slow link. */
TEST(dragging_marks_the_rows_in_the_box) {
    lab_write("corners.csv", "x,y\n0,0\n1,1\n0,1\n9,9\n10,10\n9,10\n10,9\n");
    Tty *tty = with_mouse("corners.csv", "plot x=x y=y");
    tty_press(tty, "3z");
    BUFFER(drag);
    buffer_add(drag, report(LEFT_BUTTON, (Spot){40, 11}, 'M'));
    for (int step = 1; step <= 39; step++) {
        buffer_add(drag, report(MOVES, (Spot){40 + step, 11 - step / 4}, 'M'));
    }
    buffer_add(drag, report(LEFT_BUTTON, (Spot){79, 1}, 'm'));
    tty_press(tty, buffer_text(drag));
    tty_run(tty, "mark into=far; export far.csv far");
    assert_string_equal(lab_read("far.csv"),
                        "row,far\n1,no\n2,no\n3,no\n4,yes\n5,yes\n6,yes\n7,yes\n");
    assert_contains(script(tty), "\nmark box=");
    tty_quit(tty);
}

TEST(a_click_alone_or_another_button_marks_nothing) {
    Tty *tty = with_mouse("sample:iris", "pca; plot scatter");
    tty_press(tty, "3z");
    click_at(tty, (Spot){40, 12});
    tty_press(tty, report(RIGHT_BUTTON, (Spot){1, 0}, 'M'));
    assert_lacks(tty_text(tty), "Esc closes");
    assert_lacks(script(tty), "mark");
    tty_quit(tty);
}

TEST(reports_of_the_older_kind_work_and_broken_ones_type_nothing) {
    Tty *tty = with_mouse("sample:iris", "describe");
    assert_contains(tty_press(tty, "\033[M \"!\033[M#\"!"), "Esc closes");
    tty_press(tty, ESCAPE);
    tty_send(tty, ":\033[<0;12");
    tty_drain(tty, 600);
    assert_contains(tty_press(tty, "pca"), "\n: pca ");
    tty_press(tty, ESCAPE);
    tty_quit(tty);
    assert_contains(strstr(tty->received, "\033[?1000;1002;1006h"), "\033[?1006;1002;1000l");
}
