/* The user's own files and variables: inputrc, NO_COLOR and the XDG folders. */
#include "support/tty.h"

#include <sys/stat.h>
#include <unistd.h>

static const char *variable(const char *name, const char *folder) {
    mkdir(lab_path(folder), S_IRWXU);
    return arena_format(lab_arena(), "%s=%s", name, lab_path(folder));
}

static void leave_line_mode(Tty *tty) {
    tty_send(tty, "quit\r");
    assert_int_equal(tty_end(tty, false), 0);
}

TEST(both_prompts_follow_inputrc) {
    const char *home = variable("HOME", "keyed");
    lab_write("keyed/.inputrc", "$if asterism\n\"\\C-xo\": \"open sample:wine\"\n$endif\n");

    Tty *screen = tty_open((TtySetup){{"sample:iris"}, {home, "INPUTRC"}});
    assert_contains(tty_press(screen, ":\030o\r"), "alcohol");
    tty_quit(screen);

    Tty *line = tty_open((TtySetup){{"--repl"}, {home, "INPUTRC"}, .line_mode = true});
    tty_send(line, "\030o\r");
    tty_wait_for(line, "178 rows");
    leave_line_mode(line);
}

static size_t plot_colours(const char *flag, const char *setting) {
    Tty *tty = tty_open((TtySetup){{"--repl", flag}, {setting}, .line_mode = true});
    tty_send(tty, "open sample:iris; gmm k=3; plot height=16\r");
    tty_wait_for(tty, "ellipse");
    const size_t colours = tty_dot_colours(tty);
    leave_line_mode(tty);
    return colours;
}

TEST(no_color_counts_unless_it_is_empty) {
    assert_true(plot_colours(NULL, "NO_COLOR") >= 3);
    assert_true(plot_colours(NULL, "NO_COLOR=") >= 3);
    assert_int_equal(plot_colours(NULL, "NO_COLOR=0"), 0);
    assert_int_equal(plot_colours("--no-color", "NO_COLOR"), 0);
}

static void type_one_command(const char *home, const char *state) {
    Tty *tty = tty_open((TtySetup){{"sample:iris"}, {home, state}});
    tty_run(tty, "count Species");
    tty_quit(tty);
}

TEST(history_goes_to_the_state_folder_or_its_usual_place) {
    type_one_command(variable("HOME", "untouched"), variable("XDG_STATE_HOME", "elsewhere"));
    assert_contains(lab_read("elsewhere/asterism/history"), "count Species");
    assert_int_equal(rmdir(lab_path("untouched")), 0);

    type_one_command(variable("HOME", "plain"), "XDG_STATE_HOME");
    assert_contains(lab_read("plain/.local/state/asterism/history"), "count Species");

    /* The XDG specification says to ignore a relative path. */
    type_one_command(variable("HOME", "wary"), "XDG_STATE_HOME=relative");
    assert_contains(lab_read("wary/.local/state/asterism/history"), "count Species");
}
