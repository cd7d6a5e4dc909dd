/* Finding one's way, and sessions made with keys. */
#include "support/tty.h"

#include "base/text.h"

#include <string.h>
#include <sys/stat.h>

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++) {
        count++;
    }
    return count;
}

TEST(two_keys_lead_from_the_start_page_to_coloured_clusters) {
    tty_fresh_state();
    Tty *tty = TTY(NULL);
    assert_contains(tty_text(tty), "penguins");
    assert_lacks(tty_text(tty), "Work to recover");

    assert_contains(tty_press(tty, "\r"), "344 rows");
    /* The sizes are scikit-learn's for the z-scored measurements. */
    assert_contains(tty_press(tty, "c"), "132, 123 and 87");
    assert_true(tty_dot_colours(tty) >= 3);
    tty_quit(tty);
}

TEST(only_the_settled_value_enters_the_script) {
    Tty *tty = TTY("sample:penguins");
    tty_press(tty, "c");
    assert_contains(tty_press(tty, RIGHT RIGHT RIGHT RIGHT LEFT), "6 clusters");
    tty_press(tty, "Ssettled\r");
    assert_int_equal(occurrences(lab_read("settled.aster"), "\nkmeans "), 1);
    assert_contains(lab_read("settled.aster"), "kmeans k=6");

    assert_contains(tty_press(tty, "u"), "kmeans: 3 clusters");
    assert_contains(tty_press(tty, "U"), "kmeans: 6 clusters");
    tty_quit(tty);
}

TEST(a_messy_session_of_keys_replays_to_the_same_bytes) {
    Matrix blobs = made_blobs(lab_arena(), 300, 4, 3, 4, 1);
    lab_write_matrix("plain.csv", &blobs);
    lab_write("odd.csv", arena_format(lab_arena(), "2,\"a \"\"b\"\"\",,$d;#%s",
                                      strchr(lab_read("plain.csv"), '\n')));
    Tty *tty = tty_open((TtySetup){{"odd.csv"}, .columns = 120, .lines = 40});

    assert_contains(tty_run(tty, "kmaens k=3"), "There is no command kmaens.");
    tty_send(tty, ":gmm k=30 n_init=10000 tol=0\r");
    tty_wait_for(tty, "Ctrl-C stops");
    assert_contains(tty_press(tty, "\003"), "Cancelled");
    tty_press(tty, "1" RIGHT " " RIGHT " " LEFT " >");
    tty_press(tty, "p");
    tty_press(tty, "M");
    tty_press(tty, "u");
    tty_press(tty, "c");
    tty_press(tty, RIGHT RIGHT);
    tty_press(tty, "3+");
    tty_press(tty, LEFT LEFT LEFT LEFT UP UP UP "b" RIGHT RIGHT RIGHT RIGHT RIGHT RIGHT RIGHT RIGHT
                       RIGHT RIGHT RIGHT RIGHT DOWN DOWN DOWN DOWN DOWN DOWN DOWN DOWN "b");
    assert_contains(tty_press(tty, "a\r"), "marked");
    tty_press(tty, "s");
    tty_press(tty, "Ekeys.csv\r");
    tty_press(tty, "Skeys.aster\r");
    tty_quit(tty);

    const char *exported = lab_read("keys.csv");
    assert_contains(exported, ",yes");
    assert_contains(exported, ",no");
    assert_lacks(exported, "umap");
    assert_contains(exported, ",kmeans,");
    assert_int_equal(occurrences(lab_read("keys.aster"), "seed="),
                     occurrences(lab_read("keys.aster"), "seed=42"));
    assert_lacks(lab_read("keys.aster"), "k=30");
    assert_lacks(lab_read("keys.aster"), "kmaens");
    const char *const threads[] = {"1", "2", "8"};
    for (size_t index = 0; index < 3; index++) {
        lab_write("keys.csv", "old");
        assert_int_equal(LAB_CALL("--threads", threads[index], "--batch", "keys.aster").status, 0);
        assert_string_equal(lab_read("keys.csv"), exported);
    }
}

TEST(stepping_keeps_the_plot_being_watched_and_so_does_the_replay) {
    Tty *tty = TTY("sample:iris");
    tty_press(tty, "c");
    tty_press(tty, ".");
    tty_press(tty, RIGHT);
    tty_press(tty, "Fwatched.txt\r");
    tty_press(tty, "Swatched.aster\r");
    tty_quit(tty);

    const char *figure = lab_read("watched.txt");
    assert_contains(figure, "ilhouette");
    lab_write("watched.txt", "old");
    assert_int_equal(LAB_CALL("--batch", "watched.aster").status, 0);
    assert_string_equal(lab_read("watched.txt"), figure);
}

TEST(help_is_for_the_place_one_is_in) {
    Tty *tty = TTY("sample:iris");
    assert_contains(tty_press(tty, "?"), "in or out of the features");
    tty_press(tty, ESCAPE);
    assert_contains(tty_press(tty, "3?"), "zoom in or out");
    tty_press(tty, ESCAPE);
    tty_press(tty, "c");
    assert_contains(tty_press(tty, "?"), "kmeans k=");
    tty_press(tty, ESCAPE);
    tty_quit(tty);
}

TEST(the_prompt_completes_and_remembers) {
    Tty *tty = TTY("sample:penguins");
    assert_contains(tty_press(tty, ":descr\tbod\t"), ": describe body_mass_g");
    tty_press(tty, "\r");
    assert_contains(tty_press(tty, ":use bill\t"), "bill_depth_mm  bill_length_mm");
    assert_contains(tty_press(tty, "\025use fl\tsc\tmin\t"), "use flipper_length_mm scale=minmax");
    tty_press(tty, "\003");
    assert_contains(tty_press(tty, ":\022body"), "reverse-i-search)`body': describe body_mass_g");
    tty_press(tty, "\003");
    assert_contains(tty_press(tty, ":" UP LEFT "\001#"), ": #describe body_mass_g");
    tty_press(tty, ESCAPE);
    tty_quit(tty);
}

TEST(a_slow_paste_is_text_and_its_commands_run_in_order) {
    Tty *tty = tty_open((TtySetup){{"sample:iris"}, .lines = 60});
    for (const char *piece = "\033[200~pca\tn=2\r\nkmeans k=3\rsilhouette"; *piece != '\0';) {
        const size_t length = strnlen(piece, 10);
        tty_send(tty, arena_slice(lab_arena(), piece, length));
        tty_drain(tty, 40);
        piece += length;
    }
    const char *screen = tty_press(tty, "\033[201~");
    assert_lacks(screen, "clusters");
    assert_contains(screen, "n=2↵kmeans k=3↵silhouette");

    tty_press(tty, "\r");
    screen = tty_press(tty, "og");
    assert_contains(strstr(strstr(screen, "› pca"), "› kmeans k=3 "), "› silhouette ");
    tty_press(tty, "Spasted.aster\r");
    const char *script = lab_read("pasted.aster");
    assert_contains(strstr(strstr(script, "\npca n=2"), "\nkmeans k=3"), "\nsilhouette");
    tty_quit(tty);
}

TEST(a_sweeps_range_and_method_are_stepped_like_any_value) {
    Tty *tty = TTY("sample:iris");
    assert_contains(tty_press(tty, "w"), "◂ 1..10 ▸");
    assert_contains(tty_press(tty, LEFT LEFT LEFT LEFT LEFT LEFT), "◂ 1..4 ▸");
    assert_contains(tty_press(tty, DOWN RIGHT RIGHT RIGHT LEFT), "2..4");
    assert_contains(tty_press(tty, DOWN RIGHT), "sweep kmedoids k=2..4");

    tty_run(tty, "sweep dbscan eps=0.2..1");
    assert_contains(tty_press(tty, UP UP RIGHT), "0.2..1.1..0.1");
    tty_press(tty, "Sswept.aster\r");
    assert_contains(lab_read("swept.aster"), "\nsweep kmedoids k=2..4");
    assert_contains(lab_read("swept.aster"), "\nsweep dbscan eps=0.2..1.1..0.1");
    tty_quit(tty);
}

/* Each key is one that the screen has just offered. */
TEST(the_screen_alone_leads_from_a_questionnaire_to_a_saved_verdict) {
    tty_fresh_state();
    Tty *tty = TTY(NULL);
    assert_contains(tty_press(tty, ";bfi\r"), "m menu");
    assert_contains(tty_press(tty, "m"), "Can I work out a new column?");
    assert_contains(tty_press(tty, "jjjj\r"), "score  Add up items");
    assert_contains(tty_press(tty, "j\r"), "e.g. score agreeable A1:A5 reverse=A1");
    assert_contains(tty_press(tty, "agreeable A1:A5 reverse=A1 range=1..6\r"), "p pca");
    assert_contains(tty_press(tty, "p"), "w sweep");
    assert_contains(tty_press(tty, "w"), "c cluster");
    assert_contains(tty_press(tty, "c"), "v verdict");
    assert_contains(tty_press(tty, "v"), "S save");
    assert_contains(tty_press(tty, "Sfirst\r"), "Saved 7 commands");
    tty_quit(tty);
}

TEST(the_screen_asks_before_replacing_a_file) {
    lab_write("precious.csv", "keep me");
    Tty *tty = TTY("sample:iris");
    assert_contains(tty_run(tty, "export precious.csv"), "Replace it?");
    tty_press(tty, "n");
    assert_string_equal(lab_read("precious.csv"), "keep me");
    tty_run(tty, "export precious.csv");
    tty_press(tty, "y");
    assert_contains(lab_read("precious.csv"), "setosa");
    tty_quit(tty);
}

TEST(a_changed_filter_shows_results_as_stale_until_they_are_run_again) {
    Tty *tty = TTY("sample:penguins");
    tty_press(tty, "c");
    const char *screen = tty_run(tty, "filter species != \"Gentoo\"");
    assert_contains(screen, "kmeans(stale)");
    assert_contains(screen, "kmeans is stale");
    assert_contains(screen, "220 of 344 rows");
    assert_lacks(tty_press(tty, "2R"), "(stale)");
    tty_quit(tty);
}

TEST(a_start_up_file_sets_preferences_and_keys_but_nothing_else) {
    mkdir(lab_path("config"), 0700);
    mkdir(lab_path("config/asterism"), 0700);
    const char *home = arena_format(lab_arena(), "XDG_CONFIG_HOME=%s", lab_path("config"));
    lab_write("config/asterism/startup.aster",
              "set ascii=on color=on\nbind F5 \"gmm k=2\"\nbind p \"pca n=\"\n");
    Tty *tty = tty_open((TtySetup){{"--no-color", "sample:iris"}, {home}});
    assert_contains(tty_press(tty, "\033[15~"), "> gmm k=2");
    assert_contains(tty_run(tty, "set"), "color=off");
    assert_contains(tty_press(tty, "p2\r"), "> pca n=2");
    tty_quit(tty);

    lab_write("config/asterism/startup.aster", "open sample:wine\n");
    tty = tty_open((TtySetup){{NULL}, {home}});
    assert_contains(tty_text(tty), "only set and bind");
    tty_quit(tty);
}
