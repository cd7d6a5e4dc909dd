/* Nothing in the data, nor in a file's name, can command the terminal. */
#include "support/tty.h"

#include "base/buffer.h"
#include "base/macros.h"

#include <string.h>

/* Sets the window's title, clears the screen in eight bits, and reverses the text. */
#define HOSTILE                                                                                    \
    "\033]2;owned\a\xc2\x9b"                                                                       \
    "2J\xe2\x80\xae"

static const char file[] = "h" HOSTILE ".csv";

#define NAME(letter)                                                                               \
    "`" letter "\\x1b]2;owned\\x07\xc2\x9b"                                                        \
    "2J\xe2\x80\xae`"

static const char *const commands[] = {
    "describe",
    "label " NAME("n"),
    "count " NAME("g"),
    "plot color=" NAME("g"),
    "plot box",
    "plot histogram x=" NAME("a"),
    "plot pairs",
    "sort " NAME("a"),
    "correlate",
    "plot",
    "pca",
    "plot biplot",
    "plot loadings",
    "hclust k=2",
    "plot dendrogram",
    "kmeans k=2",
    "profile",
    "plot",
    "compare kmeans " NAME("g"),
    "outliers",
    "nearest 1",
    "results",
    "history",
    "methods",
    "let sum = " NAME("g") " + 1",
};

static void write_hostile_file(void) {
    BUFFER(text);
    buffer_add(text, "n" HOSTILE ",g" HOSTILE ",a" HOSTILE ",b<i>,=c\n");
    for (int row = 0; row < 24; row++) {
        buffer_format(text, "r%d" HOSTILE ",%d" HOSTILE ",%d,%d,%d\n", row, row % 2, row * row % 23,
                      row * 7 % 11, row % 5);
    }
    lab_write(file, buffer_text(text));
}

static void expect_harmless(const char *bytes) {
    const char *question = strstr(bytes, "\033]11;?\033\\"); /* ours, about the background */
    assert_ptr_equal(strstr(bytes, "\033]"), question);
    assert_lacks(question != NULL ? question + 1 : "", "\033]");
    assert_lacks(bytes, "\xc2\x9b");
    assert_lacks(bytes, "\xe2\x80\xae");
}

TEST(text_and_json_output_hold_no_control_from_the_data) {
    BUFFER(input);
    write_hostile_file();
    for (size_t index = 0; index < COUNT_OF(commands); index++) {
        buffer_format(input, "%s\n", commands[index]);
    }
    for (int json = 0; json < 2; json++) {
        const Run run = lab_call(buffer_text(input),
                                 (const char *[]){"--repl", file, json ? "--json" : NULL, NULL});
        assert_ptr_equal(strstr(run.errors, "-:25: "), run.errors);
        assert_contains(run.errors, "]2;owned");
        assert_contains(run.output, "]2;owned");
        expect_harmless(run.output);
        expect_harmless(run.errors);
    }
}

TEST(nor_does_the_screen) {
    write_hostile_file();
    tty_fresh_state();
    Tty *tty = tty_open((TtySetup){.columns = 160, .lines = 48});
    assert_contains(tty_text(tty), "h␛]2;owned");
    tty_press(tty, "O");
    tty_press(tty, "owned" ESCAPE);
    tty_press(tty, "\r");
    assert_contains(tty_text(tty), "24 rows");
    for (size_t index = 0; index < COUNT_OF(commands); index++) {
        tty_run(tty, commands[index]);
    }
    tty_press(tty, ";owned");
    tty_press(tty, "\003W");
    tty_press(tty, "\0031i|");
    tty_press(tty, "\003:describe \t\t");
    tty_press(tty, "\003");
    tty_quit(tty);
    expect_harmless(tty->received);

    /* The work is offered back under the file's name. */
    tty = TTY(NULL);
    assert_contains(tty_text(tty), "Work to recover");
    tty_quit(tty);
    expect_harmless(tty->received);
}

TEST(nor_does_completion_in_line_mode) {
    write_hostile_file();
    Tty *tty = tty_open((TtySetup){{"--repl", file}, .line_mode = true});
    tty_send(tty, "describe \t\t\025describe a\t\025open h\t\t\025help quit\r");
    tty_wait_for(tty, "Example");
    tty_quit(tty);
    expect_harmless(tty->received);
}
