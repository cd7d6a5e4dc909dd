/* The card that opens a verdict or a search for groups. */
#include "support/lab.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

/* What the last command prints before its first blank line, in a pane of 80 columns. */
static const char *card_of(const char *settings, const char *before, const char *command) {
    const char *earlier = lab_text("set width=78 %s; %s", settings, before);
    const char *text = lab_text("set width=78 %s; %s; %s", settings, before, command);
    assert_true(text_starts_with(text, earlier));
    text = strchr(text + strlen(earlier), '\n') + 1;
    return arena_slice(lab_arena(), text, (size_t)(strstr(text, "\n\n") - text) + 1);
}

static void assert_fits(const char *card) {
    size_t lines = 0;
    for (const char *end; (end = strchr(card, '\n')) != NULL; card = end + 1, lines++) {
        assert_true(text_width(arena_slice(lab_arena(), card, (size_t)(end - card))) <= 78);
    }
    assert_in_range(lines, 1, 5);
}

/* The truth is the simulation's. */
static const struct {
    const char *before;
    const char *command;
    const char *title;
    const char *line;
} cases[] = {
    {"simulate blobs n=300 k=3 separation=9; kmeans k=3", "verdict", " 3 DISTINCT GROUPS ",
     "✓ gaps"},
    {"simulate blobs n=300 k=2 separation=9; kmeans k=3", "verdict", " 2 GROUPS, NOT 3 ", "◐ gaps"},
    {"simulate blobs n=600 k=3 separation=9; kmeans k=7", "verdict", " 3 GROUPS, NOT 7 ",
     "try k=3"},
    {"simulate noise n=2000 p=1; kmeans k=2", "verdict", " NO GAP FOUND ", "✗ gaps"},
    {"simulate blobs n=300 k=3 separation=9", "verdict of=group", " 3 DISTINCT GROUPS ",
     "not tested"},
    {"simulate blobs n=400 k=2 separation=9; lpa k=2", "verdict", " 2 DISTINCT GROUPS ",
     " classes "},
    {"simulate noise n=200; kmeans k=1", "verdict", " UNDECIDED ", "only one cluster"},
    {"simulate blobs n=300 k=3 separation=9", "discover", " 3 GROUPS FOUND ", "100, 100 and 100"},
    {"simulate noise n=300", "discover", " NO GROUPS FOUND ", "✗ gaps"},
};

TEST(a_card_gives_the_answer_in_five_lines) {
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const char *card = card_of("ascii=off", cases[index].before, cases[index].command);
        assert_contains(card, cases[index].title);
        assert_true(text_starts_with(card, cases[index].title));
        assert_contains(card, cases[index].line);
        assert_lacks(card, "…");
        assert_fits(card);
    }
}

TEST(in_ascii_and_without_colour_a_card_says_the_same) {
    const char *card = card_of("ascii=on color=off", cases[1].before, "verdict");
    assert_contains(card, " 2 GROUPS, NOT 3 ");
    assert_contains(card, " yes  beats twins ");
    assert_contains(card, " part gaps ");
    assert_lacks(card, "?");
    for (const char *byte = card; *byte != '\0'; byte++) {
        assert_true(*byte == '\n' || (*byte >= ' ' && *byte < 0x7f));
    }
    assert_fits(card);
}

/* Centres 20 SDs apart leave the middle empty, and one normal hill is fullest there. */
TEST(a_spark_dips_where_the_rows_do) {
    const char *parted =
        card_of("ascii=on", "simulate blobs n=400 k=2 separation=20; kmeans k=2", "verdict");
    const char *bars = strstr(strstr(parted, "yes  gaps"), " 1 ") + strlen(" 1 ");
    assert_int_equal(bars[1], '#');
    assert_int_equal(bars[4], ' ');
    assert_int_equal(bars[7], '#');
    assert_contains(parted, " 2 clear");
    assert_contains(card_of("ascii=off", cases[3].before, "verdict"), "█████");
}

TEST(the_card_leaves_json_as_it_was) {
    json_t *verdict = lab_json("%s; verdict", cases[1].before);
    assert_string_equal(json_string_value(lab_at(verdict, "verdict")), "fewer");
    assert_true(text_starts_with(json_string_value(lab_at(verdict, "notes.0")), "fewer: "));
}
