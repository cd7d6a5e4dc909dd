/* Poor terminals, resizing, interruption and recovery. */
#include "support/tty.h"

#include "base/text.h"
#include "plot/palette.h"

#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>

static const char five_commands[] =
    "filter species != \"Adelie\"; let double = 2 * body_mass_g; pca; kmeans k=2; silhouette";

/* It would run for minutes. */
static const char long_job[] = ":simulate noise n=60000 p=20; kmeans k=200 n_init=5000\r";

static void expect_recovery(void) {
    Tty *tty = TTY(NULL);
    assert_contains(tty_text(tty), "Work to recover");
    tty_press(tty, "\r");
    tty_press(tty, "Srecovered.aster\ry");
    const char *script = lab_read("recovered.aster");
    assert_contains(script, "filter species != \"Adelie\"\nlet double = 2 * body_mass_g\n");
    assert_contains(script, "\nsilhouette");
    tty_press(tty, ESCAPE);
    tty_quit(tty);

    tty = TTY(NULL);
    assert_lacks(tty_text(tty), "Work to recover");
    tty_quit(tty);
}

TEST(a_hang_up_ends_the_program_and_loses_nothing) {
    for (int variant = 0; variant < 4; variant++) {
        tty_fresh_state();
        Tty *tty = tty_open((TtySetup){{"sample:penguins"}, .ignores_hangup = variant % 2});
        tty_run(tty, five_commands);
        if (variant >= 2) {
            tty_send(tty, long_job);
            tty_wait_for(tty, "kmeans ░");
        }
        assert_int_equal(tty_end(tty, true), 0);
        expect_recovery();
    }
}

TEST(a_kill_leaves_a_private_journal_under_the_datas_name) {
    const char *state_folder = tty_fresh_state();
    Tty *tty = TTY("sample:penguins");
    tty_run(tty, five_commands);
    kill(tty->child, SIGKILL);
    tty_end(tty, true);

    glob_t found;
    struct stat status;
    assert_int_equal(
        glob(arena_format(lab_arena(), "%s/asterism/journal*", state_folder), 0, NULL, &found), 0);
    assert_int_equal(stat(found.gl_pathv[0], &status), 0);
    globfree(&found);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_contains(lab_text("recover"), "penguins  7 commands");
    expect_recovery();
}

TEST(two_instances_leave_each_other_alone_and_quitting_loses_nothing) {
    tty_fresh_state();
    Tty *first = TTY("sample:penguins");
    tty_run(first, five_commands);
    Tty *second = TTY(NULL);
    assert_lacks(tty_text(second), "Work to recover");
    tty_quit(second);
    tty_quit(first);
    expect_recovery();
}

TEST(recovery_leaves_written_files_as_they_are_now) {
    tty_fresh_state();
    Tty *tty = TTY("sample:iris");
    tty_run(tty, "pca; export since.csv");
    tty_quit(tty);
    lab_write("since.csv", "edited since");
    assert_contains(lab_text("recover iris; history"), "export since.csv");
    assert_string_equal(lab_read("since.csv"), "edited since");
}

TEST(ctrl_c_stops_a_job_and_the_screen_stays_live_meanwhile) {
    Tty *tty = TTY("sample:iris");
    tty_send(tty, long_job);
    tty_wait_for(tty, "kmeans ░");
    tty_send(tty, "1?");
    tty_wait_for(tty, "Help");
    tty_send(tty, "x");
    assert_contains(tty_press(tty, "\003"), "Cancelled");
    const char *screen = tty_run(tty, "history");
    assert_contains(screen, "simulate noise");
    assert_contains(tty_press(tty, "2"), "results none yet");
    tty_quit(tty);
}

TEST(resizing_keeps_a_half_typed_command) {
    Tty *tty = TTY("sample:penguins");
    tty_press(tty, "c");
    const char *before = tty_press(tty, ":kmeans k=4 seed=" LEFT LEFT LEFT LEFT LEFT LEFT);
    const int sizes[][2] = {{1, 1}, {2, 2}, {3, 40}, {40, 3}, {20, 8}, {59, 15}, {60, 16}};
    for (size_t index = 0; index < sizeof sizes / sizeof *sizes; index++) {
        tty_resize(tty, sizes[index][0], sizes[index][1]);
    }
    tty_resize(tty, 300, 100);
    assert_contains(tty_part(tty, 0, 99, 300, 100), ": kmeans k=4 seed=");
    assert_string_equal(tty_resize(tty, 80, 24), before);
    assert_contains(tty_press(tty, "2"), ": kmeans k=42 seed=");
    tty_press(tty, ESCAPE);
    tty_quit(tty);
}

TEST(an_idle_screen_sends_nothing) {
    Tty *tty = tty_open((TtySetup){{"sample:bfi"}, .answers = true});
    tty_press(tty, "c");
    tty_drain(tty, 50);
    const size_t before = tty->bytes;
    tty_drain(tty, 500);
    assert_int_equal(tty->bytes, before);
    tty_quit(tty);
}

/* The number on the table's first line. */
static long top_row(Tty *tty) {
    return strtol(tty_part(tty, 3, 4, 8, 5), NULL, 10);
}

TEST(every_cursor_step_costs_under_500_bytes_and_scrolls_by_one_row) {
    const TtySetup setups[] = {
        {{"sample:bfi"}},
        {{"sample:bfi"}, .columns = 160, .lines = 48},
        {{"sample:bfi"}, {"TERM=screen-256color"}, .columns = 160, .lines = 48},
        {{"sample:bfi"}, {"TERM=vt100"}},
    };
    for (size_t index = 0; index < sizeof setups / sizeof *setups; index++) {
        Tty *tty = tty_open(setups[index]);
        tty_run(tty, "kmeans k=3 n_init=1; mark rows=20..30");
        tty_press(tty, "1");
        for (int step = 0; step < 80; step++) {
            const size_t before = tty->bytes;
            const long top = top_row(tty);
            tty_press(tty, step < 40 ? DOWN : UP);
            assert_in_range(tty->bytes - before, 2, 499);
            assert_in_range(labs(top_row(tty) - top), step % 40 > 20, 1);
        }
        tty_quit(tty);
    }
}

/* At 10 kB a second, progress must leave most of the link free. */
TEST(progress_is_redrawn_only_a_few_times_a_second) {
    Tty *tty = TTY("sample:iris");
    tty_send(tty, long_job);
    tty_wait_for(tty, "kmeans ░");
    tty_drain(tty, 20);
    const size_t before = tty->bytes;
    const double started = task_clock();
    poll(NULL, 0, 500);
    tty_drain(tty, 0);
    assert_true(tty->bytes - before < 2000 * (task_clock() - started));
    tty_press(tty, "\003");
    tty_quit(tty);
}

TEST(frames_are_dropped_while_the_terminal_has_not_caught_up) {
    Tty *tty = tty_open((TtySetup){{"sample:iris"}, .answers = true});
    tty_run(tty, "pca; plot z=pca.3");
    tty_press(tty, "3");
    size_t before = tty->bytes;
    for (int step = 0; step < 6; step++) {
        tty_press(tty, RIGHT);
    }
    size_t six_frames = tty->bytes - before;

    /* Unread output is a link that has stalled. */
    before = tty->bytes;
    for (int step = 0; step < 40; step++) {
        tty_send(tty, RIGHT);
        poll(NULL, 0, 10);
    }
    tty_press(tty, "");
    assert_true(tty->bytes - before < six_frames);
    tty_quit(tty);
}

TEST(poor_terminals_get_ascii_and_a_hint) {
    const char *const environments[][2] = {
        {"TERM=vt100"}, {"LC_ALL=C"}, {"LC_ALL=xx_XX.UTF-8"}, {"TERM=screen", "LC_ALL=POSIX"}};
    for (size_t index = 0; index < 4; index++) {
        tty_fresh_state();
        Tty *tty =
            tty_open((TtySetup){{"sample:iris"}, {environments[index][0], environments[index][1]}});
        assert_contains(tty_text(tty), "Drawing in ASCII");
        assert_contains(tty_press(tty, "c"), "3 clusters");
        tty_press(tty, "?" ESCAPE);
        tty_press(tty, "m" ESCAPE);
        assert_int_equal(tty->non_ascii, 0);
        assert_contains(tty_press(tty, "A"), "┤");
        tty_quit(tty);
    }
}

TEST(ascii_can_be_chosen_by_hand) {
    Tty *tty = TTY("--ascii", "sample:iris");
    assert_contains(tty_press(tty, "c"), "3 clusters");
    assert_int_equal(tty->non_ascii, 0);
    assert_contains(tty_press(tty, "A"), "┤");
    assert_lacks(tty_press(tty, "A"), "\xe2");
    tty_quit(tty);
}

TEST(terminals_without_a_cursor_get_line_mode_and_a_hint) {
    const char *const environments[] = {"TERM=dumb", "TERM=no-such-terminal", "TERM"};
    for (size_t index = 0; index < 3; index++) {
        Tty *tty = tty_open((TtySetup){{"sample:iris"}, {environments[index]}, .line_mode = true});
        assert_contains(tty_text(tty), "line mode");
        tty_send(tty, "kmeans k=3; plot\r");
        tty_wait_for(tty, "centroid");
        tty_quit(tty);
    }
}

TEST(each_colour_depth_tells_clusters_apart) {
    const char *const coloured[] = {"TERM=xterm-256color", "TERM=xterm", "TERM=screen",
                                    "COLORFGBG=0;15"};
    for (size_t index = 0; index < 4; index++) {
        Tty *tty = tty_open((TtySetup){{"sample:penguins"}, {coloured[index]}});
        tty_press(tty, "c");
        assert_true(tty_dot_colours(tty) >= 3);
        tty_quit(tty);
    }
    Tty *tty = tty_open((TtySetup){{"sample:penguins"}, {"NO_COLOR=1"}});
    tty_press(tty, "c");
    assert_int_equal(tty_dot_colours(tty), 0);
    assert_contains(tty_part(tty, 36, 4, 66, 13), "▲");
    assert_contains(tty_part(tty, 36, 4, 66, 13), "■");
    tty_quit(tty);
}

/* Eleven large clusters, a small one that shares a cell with the first, and noise. */
TEST(twelve_clusters_and_noise_can_be_told_apart_on_any_background) {
    BUFFER(rows);
    buffer_add(rows, "x,y\n");
    for (int row = 0; row < 11 * 40; row++) {
        buffer_format(rows, "%d.%02d,%d\n", row % 11 % 4 * 100, row / 11, row % 11 / 4 * 100);
    }
    buffer_add(rows, "1.5,0\n1.51,0\n1.52,0\n1.53,0\n300,200\n");
    lab_write("twelve.csv", buffer_text(rows));

    const char *const environments[] = {"COLORFGBG=15;0", "COLORFGBG=0;15", "NO_COLOR=1"};
    for (size_t index = 0; index < 3; index++) {
        Tty *tty = tty_open((TtySetup){{"twelve.csv"}, {environments[index]}});
        assert_contains(tty_run(tty, "use x y scale=none; dbscan eps=0.2 min_samples=3"),
                        "12 clusters");
        tty_press(tty, "3z");
        const char *plot = tty_part(tty, 5, 3, 66, 19);
        assert_true(strstr(plot, "●") != NULL || strstr(plot, " 1 ") != NULL);
        assert_contains(plot, "·");
        for (size_t cluster = 2; cluster <= 12; cluster++) {
            BUFFER(symbol);
            text_add_character(symbol, palette_symbol(cluster, false));
            assert_contains(plot, buffer_text(symbol));
        }
        tty_quit(tty);
    }
}

TEST(the_terminal_is_restored_however_the_program_ends) {
    const int signals[] = {SIGTERM, SIGQUIT, SIGABRT, SIGXCPU, SIGUSR1};
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    for (size_t index = 0; index < sizeof signals / sizeof *signals; index++) {
        Tty *tty = TTY("sample:iris");
        assert_true(tty->on_alternate_screen);
        kill(tty->child, signals[index]);
        while (tty_drain(tty, 100)) {
        }
        struct termios modes;
        assert_int_equal(tcgetattr(tty->descriptor, &modes), 0);
        assert_true((modes.c_lflag & ECHO) && (modes.c_lflag & ICANON));
        assert_false(tty->on_alternate_screen);
        tty_end(tty, false);
    }
}

TEST(ctrl_z_gives_the_shell_back_and_resuming_uses_the_new_size) {
    Tty *tty = tty_open((TtySetup){{"sample:iris"}, .under_shell = true});
    tty_press(tty, "c");
    tty_send(tty, ":gmm k=30 n_init=10000 tol=0\r");
    tty_wait_for(tty, "Ctrl-C stops");
    tty_send(tty, "\032");
    tty_wait_for(tty, "Stopped");
    assert_false(tty->on_alternate_screen);
    tty_send(tty, "echo $((6 * 7))th\r");
    tty_wait_for(tty, "42th");

    tty_set_size(tty, 120, 40);
    tty_send(tty, "fg; exit\r");
    tty_wait_for(tty, "3 clusters");
    assert_contains(tty_press(tty, "\003"), "Cancelled");
    assert_contains(tty_part(tty, 60, 39, 120, 40), "q quit");
    tty_quit(tty);
}

/* Until then the terminal itself would echo keys, and Ctrl-C would throw away those not yet read.
 */
static void wait_for_prompt(Tty *tty) {
    for (int turn = 0; turn < 3000; turn++) {
        const char *last = strrchr(tty_text(tty), '>');
        if (last != NULL && last[1 + strspn(last + 1, " \n")] == '\0') {
            return;
        }
        tty_drain(tty, 10);
    }
    fail_msg("No prompt came:\n%s", tty_text(tty));
}

TEST(line_mode_completes_remembers_cancels_and_journals) {
    tty_fresh_state();
    Tty *tty = tty_open((TtySetup){{"--repl"}, .line_mode = true});
    lab_write("completed-name.csv", "a,b\n1,2\n2,1\n4,4\n");
    tty_send(tty, "ope\tcomple\t\r");
    tty_wait_for(tty, "3 rows");
    wait_for_prompt(tty);
    tty_send(tty, "open sample:pen\t\r");
    tty_wait_for(tty, "344 rows");
    wait_for_prompt(tty);
    tty_send(tty, "half a line");
    tty_wait_for(tty, "half a line");
    tty_send(tty, "\003");
    wait_for_prompt(tty);
    tty_send(tty, arena_format(lab_arena(), "%s\r", five_commands));
    tty_wait_for(tty, "ilhouette ");
    wait_for_prompt(tty);
    tty_send(tty, long_job + 1);
    tty_wait_for(tty, "kmeans ░");
    tty_send(tty, "\003");
    tty_wait_for(tty, "Cancelled");
    tty_end(tty, true);
    expect_recovery();

    tty = tty_open((TtySetup){{"--repl"}, .line_mode = true});
    tty_send(tty, "\022comple");
    tty_wait_for(tty, "open completed-name.csv");
    tty_send(tty, "\r");
    tty_wait_for(tty, "3 rows");
    tty_quit(tty);
}

TEST(a_verdict_shows_the_gap_while_its_refits_go_on) {
    Tty *tty = TTY("sample:iris");
    tty_send(tty, ":simulate noise n=5000 p=8; kmeans k=3; verdict twins=9999 runs=9999\r");
    tty_wait_for(tty, "No gap found. verdict");
    tty_press(tty, "\003");
    tty_quit(tty);
}
