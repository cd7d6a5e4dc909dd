/* Ctrl-C, also where a job cannot hear it. A pipe that nobody writes to holds a job as a long call
 * of a library would, for as long as the test likes. */
#include "support/tty.h"

#include "base/macros.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns the pipe's other end once the job has opened it. */
static int hold_job(Tty *tty, const char *keys) {
    unlink(lab_path("held.aster"));
    assert_int_equal(mkfifo(lab_path("held.aster"), 0600), 0);
    tty_send(tty, keys);
    int writer;
    while ((writer = open(lab_path("held.aster"), O_WRONLY | O_NONBLOCK | O_CLOEXEC)) < 0) {
        assert_true(tty_drain(tty, 5));
    }
    return writer;
}

static void release_job(int writer, const char *script) {
    assert_int_equal(write(writer, script, strlen(script)), strlen(script));
    close(writer);
}

TEST(the_keyboard_is_back_before_the_job_has_ended_and_the_next_one_waits) {
    Tty *tty = TTY("sample:iris");
    tty_press(tty, "c");
    const int writer = hold_job(tty, ":source held.aster; filter row < 5\r");
    assert_contains(tty_press(tty, "\003"), "Cancelled");
    assert_contains(tty_press(tty, "1" DOWN), "Sepal.Length: 4.9");

    tty_send(tty, "M");
    tty_wait_for(tty, "Waiting for the cancelled source");
    assert_contains(tty_press(tty, "\003"), "› umap");

    tty_send(tty, "p");
    tty_wait_for(tty, "Waiting for the cancelled source");
    release_job(writer, "open sample:wine\n");
    const char *screen = tty_press(tty, "");
    assert_contains(screen, "iris · 150 rows");
    assert_contains(screen, "results kmeans pca ");
    tty_quit(tty);
}

TEST(neither_quitting_nor_a_hang_up_waits_for_such_a_job) {
    for (int hangs_up = 0; hangs_up < 2; hangs_up++) {
        tty_fresh_state();
        Tty *tty = TTY("sample:iris");
        tty_press(tty, "p");
        const int writer = hold_job(tty, ":source held.aster\r");
        tty_send(tty, hangs_up ? "" : "q");
        assert_int_equal(tty_end(tty, hangs_up), 0);
        close(writer);
        assert_contains(lab_text("recover iris; results"), "pca");
    }
}

TEST(line_mode_gives_its_prompt_back_at_once) {
    Tty *tty = tty_open((TtySetup){{"--repl", "sample:iris"}, .line_mode = true});
    const int writer = hold_job(tty, "source held.aster\r");
    tty_send(tty, "\003");
    tty_wait_for(tty, "nothing was changed.");
    tty_send(tty, "descr\t");
    tty_wait_for(tty, "asterism> describe");
    tty_send(tty, "\r");
    release_job(writer, "open sample:wine\n");
    tty_wait_for(tty, "5 columns over 150 rows");
    tty_quit(tty);
}

TEST(batch_mode_ends_by_the_signal_at_once) {
    Tty *tty = tty_open((TtySetup){{"--batch", "-"}, .unprompted = true});
    const int writer = hold_job(tty, "source held.aster\r");
    tty_send(tty, "\003");
    const int status = tty_end(tty, false);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    assert_contains(tty->last_screen, "-:1: Cancelled");
    close(writer);
}

TEST(a_long_run_of_each_method_stops_with_earlier_results_intact) {
    static const char *const methods[] = {
        "kmeans k=200 n_init=5000",
        "gmm k=40 n_init=500",
        "kmedoids k=200",
        "hclust k=3",
        "dbscan",
        "hdbscan",
        "leiden",
        "outliers method=lof",
        "umap n_epochs=5000",
        "tsne",
        "mds metric=manhattan",
        "sweep kmeans k=2..60",
        "stability runs=1000",
        "verdict",
        "silhouette",
        "parallel runs=10000",
        "ica tol=1e-15 max_iter=100000",
    };
    Tty *tty = TTY("sample:iris");
    tty_run(tty, "simulate noise n=60000 p=60; kmeans k=2 n_init=1 max_iter=3 as=kept; export "
                 "before.csv kept");
    for (size_t index = 0; index < COUNT_OF(methods); index++) {
        tty_send(tty, arena_format(lab_arena(), ":%s\r", methods[index]));
        tty_wait_for(tty, "Ctrl-C stops");
        const char *screen = tty_press(tty, "\003");
        const char *entry = arena_format(lab_arena(), "› %s ", methods[index]);
        assert_contains(screen, entry);
        assert_contains(strstr(screen, entry), "Cancelled");
        assert_contains(screen, "results kept \n");
    }
    tty_run(tty, "export after.csv kept");
    assert_string_equal(lab_read("after.csv"), lab_read("before.csv"));
    tty_quit(tty);
}

TEST(a_slow_tab_is_selected_at_once_and_the_next_one_cancels_it) {
    Tty *tty = TTY("sample:iris");
    tty_run(tty, "simulate noise n=300000 p=4; kmeans k=2 n_init=1 max_iter=3");
    tty_send(tty, ".");
    tty_wait_for(tty, "Working out the silhouette plot");
    assert_lacks(tty_press(tty, "."), "Working out");
    tty_press(tty, "Stabs.aster\r");
    assert_contains(lab_read("tabs.aster"), "plot profile");

    /* Had it run to its end, it would be remembered. */
    tty_send(tty, ",");
    tty_wait_for(tty, "Working out the silhouette plot");
    assert_contains(tty_press(tty, "\003"), "Cancelled");
    tty_quit(tty);
}
