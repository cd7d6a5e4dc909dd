/* Seeded runs of random keys, mouse events, commands and resizes. The screen must keep answering,
 * and end cleanly. make monkey runs many more, under each sanitizer. */
#include "support/tty_pixels.h"

#include "base/macros.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

static const char *const keys[] = {
    UP,
    DOWN,
    LEFT,
    RIGHT,
    "\r",
    "\r",
    "\t",
    "\t",
    "\033[Z",
    "\033[H",
    "\033[F",
    "\033[5~",
    "\033[6~",
    "\033[3~",
    "\177",
    " ",
    "\033OP",
    "\033[21~",
    "\033[1;2C",
    "\033[1;2A",
    "\022",
    "\025",
    "\014",
    "\001",
    "\xe6\x97\xa5",
    "e\xcc\x81",
    "\xff",
    ";",
    ";outc\r",
    "W",
    "\027",
    "\033[200~pca\n\tplot\033[201~",
};

static const char *const commands[] = {
    "pca",
    "kmeans k=3",
    "hclust k=2",
    "gmm k=2",
    "dbscan",
    "hdbscan",
    "umap n_epochs=20",
    "silhouette",
    "profile",
    "filter row > 140",
    "filter off",
    "undo",
    "redo",
    "plot pairs",
    "plot x=1 y=2 z=3",
    "twin on",
    "twin off",
    "open sample:iris",
    "open sample:usarrests",
    "drop *Width",
    "lesson 1",
    "sweep kmeans k=1..4",
    "help",
    "tsne",
    "export out.csv",
    "save out.aster",
    "gmm k=9 n_init=1000",
    "correlate",
    "simulate noise n=1 p=1",
};

static const TtyKind kinds[] = {TTY_PLAIN, TTY_SIXEL, TTY_KITTY, TTY_OLD_KITTY};

static size_t run_count = COUNT_OF(kinds);
static size_t event_count = 150;
static uint64_t first_seed;

static const char *random_mouse(Random *random) {
    static const int buttons[] = {0, 0, 0, 2, 32, 64, 65};
    const int button = buttons[random_below(random, COUNT_OF(buttons))];
    const size_t column = 1 + random_below(random, 120);
    const size_t line = 1 + random_below(random, 40);
    return arena_format(lab_arena(), "\033[<%d;%zu;%zu%c", button, column, line,
                        random_below(random, 3) == 0 ? 'm' : 'M');
}

static const char *random_input(Random *random) {
    const size_t kind = random_below(random, 20);
    if (kind < 9) {
        return keys[random_below(random, COUNT_OF(keys))];
    }
    if (kind < 14) {
        const char letter = (char)('!' + random_below(random, 94));
        return arena_format(lab_arena(), "%c", letter == 'q' ? '?' : letter);
    }
    if (kind < 18) {
        return random_mouse(random);
    }
    return arena_format(lab_arena(), "\003:%s\r",
                        commands[random_below(random, COUNT_OF(commands))]);
}

/* Only the program is told. The emulator keeps its full size, since frames for the old size are
 * still on their way to it, and a sanitizer's report is easier to read there. */
static void resize(const Tty *tty, size_t columns, size_t lines) {
    assert_int_equal(ioctl(tty->descriptor, TIOCSWINSZ, &(struct winsize){lines, columns}), 0);
}

/* Keys do not wait for jobs, so they also arrive while one runs. A menu can lead to quit. */
static void run_seed(uint64_t seed) {
    Random random = random_stream(seed, 0);
    tty_fresh_state();
    Tty *tty = tty_open((TtySetup){{"--threads=3", "sample:iris"},
                                   .columns = 220,
                                   .lines = 120,
                                   .kind = kinds[seed % COUNT_OF(kinds)]});
    resize(tty, 80, 24);
    bool is_open = true;
    for (size_t event = 0; event < event_count && is_open; event++) {
        if (random_below(&random, 25) == 0) {
            const size_t scale = random_below(&random, 3) == 0 ? 12 : 70;
            const size_t columns = 1 + random_below(&random, 3 * scale);
            resize(tty, columns, 1 + random_below(&random, scale));
        }
        tty_send(tty, random_input(&random));
        is_open = tty_drain(tty, 3);
    }

    if (is_open) {
        kill(tty->child, SIGTERM);
    }
    const int status = tty_end(tty, false);
    if (status != 0 && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM)) {
        check_fail(__FILE__, __LINE__, "Seed %zu ended with status %#x:\n%s", (size_t)seed, status,
                   tty->last_screen);
    }
    assert_false(tty->on_alternate_screen);
    assert_false(tty->pixels.holds_image);
}

TEST(no_run_of_keys_brings_the_screen_down) {
    for (size_t run = 0; run < run_count; run++) {
        run_seed(first_seed + run);
    }
}

/* Here the terminal catches up after each key. Commands are left out, since some run for long. */
TEST(no_run_of_keys_tears_a_picture_or_leaves_one_behind) {
    for (size_t run = 0; run < run_count; run++) {
        Random random = random_stream(first_seed + run, 1);
        tty_fresh_state();
        Tty *tty = tty_open((TtySetup){{"sample:iris"}, .kind = kinds[1 + run % 3]});
        tty_run(tty, "kmeans k=3");
        for (size_t event = 0; event < event_count; event++) {
            if (random_below(&random, 30) == 0) {
                const int columns = 20 + (int)random_below(&random, 140);
                tty_resize(tty, columns, 6 + (int)random_below(&random, 42));
            }
            static const char letters[] = "hjklhjklhjkl1234333z+-.,b?mo\t\033\033\033";
            tty_press(tty, (const char[]){letters[random_below(&random, sizeof letters - 1)], 0});
            tty_expect_whole_picture(tty);
        }
        tty_end(tty, true);
    }
}

int main(int count, char **words) {
    if (count == 4) {
        first_seed = strtoul(words[1], NULL, 10);
        run_count = strtoul(words[2], NULL, 10);
        event_count = strtoul(words[3], NULL, 10);
    }
    return registry_run(NULL);
}
