/* Whatever was done, undone, stepped or cancelled, the saved script leads to the same state. */
#include "support/sitting.h"

#include "base/buffer.h"
#include "base/macros.h"
#include "session/results.h"
#include "session/view.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const commands[] = {
    "undo",
    "undo",
    "redo",
    "pca",
    "pca n=2",
    "kmeans k=3",
    "kmeans k=5",
    "kmeans k=2 on=pca as=second",
    "kmeans k=9999",
    "hclust k=2",
    "gmm k=2",
    "dbscan",
    "umap n_epochs=10",
    "sweep kmeans k=2..3 n_init=1",
    "silhouette",
    "stability runs=4",
    "name 1 \"It's; #1\"",
    "filter row > 20",
    "filter kmeans == 1",
    "filter off",
    "let extra = row ^ 2",
    "let `$odd name` = bill_depth_mm * 2",
    "drop extra",
    "rename body_mass_g mass",
    "recode bill_length_mm = . + 1",
    "use bill*",
    "use *_mm scale=robust missing=mean",
    "twin on",
    "twin off",
    "describe",
    "plot",
    "plot box",
    "plot silhouette of=kmeans",
    "plot scree of=pca",
    "zoom x=0,1 y=0,1",
    "sort bill_depth_mm",
    "mark where=\"row < 9\"",
    "mark into=early",
    "open sample:penguins",
    "nonsense",
};

static size_t run_count = 16;

static void submit(Engine *engine, const char *text, bool live) {
    Error error;
    const Submission submission = {.text = text, .folder = lab_folder(), .live = live};
    assert_ok(engine_submit(engine, &submission, &error), &error);
}

/* Gives how the last statement ended. */
static Status settle(Engine *engine) {
    Status status = STATUS_OK;
    while (engine_is_busy(engine)) {
        const Outcome *outcome = engine_next(engine);
        if (outcome != NULL) {
            status = outcome->status;
        } else if (engine_is_busy(engine)) {
            poll(&(struct pollfd){.fd = engine_descriptor(engine), .events = POLLIN}, 1, -1);
        }
    }
    return status;
}

/* The cancel may come before, during or after the job's work. */
static Status run_and_cancel(Engine *engine, const char *text, Random *random) {
    submit(engine, text, false);
    while (engine_next(engine) == NULL && random_below(random, 4) > 0) {
        usleep(200);
    }
    const bool is_running = engine_is_busy(engine);
    engine_cancel(engine);
    return is_running ? settle(engine) : STATUS_FAILED;
}

static const char *describe(Engine *engine) {
    sitting_try(engine, "twin off");
    sitting_run(engine, "export state.csv rows=all");
    const State *state = engine_session(engine)->state;
    BUFFER(text);
    buffer_format(text, "%s\nzoom %g, %zu kept, %zu marked, by %s\n",
                  view_line(&state->view, lab_arena()), state->view.zoom.x[1],
                  state->kept->rows.count, state->marks.count,
                  state->ordering.rows != NULL ? state->ordering.column : "");
    for (size_t index = 0; index < state->result_count; index++) {
        const Result *result = state->results[index].result;
        buffer_format(text, "%s: %s\n", result->line, results_staleness(state, result) ?: "fresh");
    }
    lab_write("state.txt", "");
    sitting_try(engine, "figure state.txt width=60 height=12");
    buffer_add(text, lab_read("state.txt"));
    buffer_add(text, lab_read("state.csv"));
    return buffer_keep(text, lab_arena());
}

static void live_through(Engine *engine, Random *random) {
    for (int step = 0; step < 30; step++) {
        const char *command = commands[random_below(random, COUNT_OF(commands))];
        const size_t manner = random_below(random, 6);
        if (manner == 0) {
            const uint64_t before = sitting_state_fingerprint(engine);
            if (run_and_cancel(engine, command, random) == STATUS_CANCELLED) {
                assert_int_equal(sitting_state_fingerprint(engine), before);
            }
        } else if (manner == 1) {
            submit(engine, arena_format(lab_arena(), "kmeans k=%zu", 2 + random_below(random, 4)),
                   true);
            settle(engine);
        } else {
            sitting_try(engine, command);
        }
    }
}

TEST(any_run_of_commands_undos_and_cancels_replays_to_the_same_state) {
    for (uint64_t seed = 0; seed < run_count; seed++) {
        Random random = random_stream(seed, 0);
        Engine *lived = sitting_start(2);
        Engine *replayed = sitting_start(1);
        sitting_run(lived,
                    "open sample:penguins; pca; kmeans k=4; silhouette; drop island; label sex");
        live_through(lived, &random);
        sitting_run(lived, "save run.aster");
        sitting_run(replayed, "source run.aster");

        const char *expected = describe(lived);
        const char *found = describe(replayed);
        if (strcmp(found, expected) != 0) {
            check_fail(__FILE__, __LINE__, "Seed %zu:\n%s\ngave\n%.2000s\nand not\n%.2000s",
                       (size_t)seed, lab_read("run.aster"), found, expected);
        }
        engine_destroy(lived);
        engine_destroy(replayed);
    }
}

TEST(a_cancelled_write_is_either_done_and_said_so_or_leaves_the_older_file) {
    static const char *const writes[][2] = {
        {"export raced.csv", "raced.csv"},
        {"save raced.aster", "raced.aster"},
        {"figure raced.txt", "raced.txt"},
    };
    Random random = random_stream(1, 0);
    Engine *engine = sitting_start(1);
    sitting_run(engine, "open sample:iris; pca");
    for (size_t trial = 0; trial < 90; trial++) {
        const char *const *write = writes[trial % COUNT_OF(writes)];
        lab_write(write[1], "older");
        const Status status = run_and_cancel(engine, write[0], &random);
        sitting_run(engine, "results");
        assert_int_equal(strcmp(lab_read(write[1]), "older") == 0, status == STATUS_CANCELLED);
    }
    engine_destroy(engine);
}

int main(int count, char **words) {
    run_count = count > 1 ? strtoul(words[1], NULL, 10) : run_count;
    return registry_run(NULL);
}
