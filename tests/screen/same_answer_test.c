/* One session with every random method, however it is run. */
#include "support/tty.h"

#include "base/version.h"
#include "commands/list.h"

#include <string.h>

static const char session[] =
    "simulate blobs n=400 p=4 k=3; use x*; parallel; factor n=1; ica n=2; umap n_epochs=20; "
    "split half; leiden; lpa k=2; tsne max_iter=250; outliers method=isolation; pcr x1; kmedoids "
    "k=3; gmm k=3; kmeans k=3; "
    "silhouette; stability runs=6; verdict twins=19 runs=6; taxometric; "
    "twin on; kmeans k=2 as=copy; twin off; let a = x1 > 0; let b = x2 > 0; let c = x3 > 0; "
    "use a b c; lca k=2; "
    "export rows.csv; report all.md; save random.aster";

static const char *take_exports(void) {
    const char *exports =
        arena_format(lab_arena(), "%s%s", lab_read("rows.csv"), lab_read("all.md"));
    lab_write("rows.csv", "");
    lab_write("all.md", "");
    return exports;
}

static void expect_every_seed(const char *script) {
    for (const Command *const *each = commands_language()->commands; *each != NULL; each++) {
        if (command_option(*each, "seed") != NULL) {
            const char *start = arena_format(lab_arena(), "\n%s ", (*each)->name);
            assert_contains(script, start);
            const char *line = strstr(script, start) + 1;
            assert_contains(arena_slice(lab_arena(), line, strcspn(line, "\n")), " seed=42");
        }
    }
}

TEST(batch_and_the_screen_export_the_same_on_any_threads_and_at_any_size) {
    Tty *tty = TTY("--threads=2");
    assert_contains(tty_run(tty, session), "Saved");
    tty_quit(tty);
    const char *exports = take_exports();
    const char *script = lab_read("random.aster");
    assert_contains(script, "written by asterism " ASTERISM_VERSION);
    assert_contains(script, " perplexity=");
    expect_every_seed(script);

    assert_int_equal(LAB_CALL("--threads=1", "--batch", "random.aster").status, 0);
    assert_string_equal(take_exports(), exports);

    tty_quit(tty_open((TtySetup){{"--threads=8", "random.aster"}, .columns = 160, .lines = 48}));
    assert_string_equal(take_exports(), exports);
}
