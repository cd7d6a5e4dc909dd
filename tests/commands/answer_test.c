/* Whatever a command says, it opens with its answer. */
#include "support/lab.h"

#include "base/macros.h"
#include "base/text.h"
#include "commands/list.h"

#include <string.h>

enum {
    LINE = 78, /* what a pane holds at 80 columns */
};

static const char bold[] = "\033[1m";
static const char banner[] = "\033[1;7;";

/* What the example prints for its last use of the command, after the line that echoes it. */
static const char *example_output(const Command *command, const char *example) {
    lab_write("example.aster",
              arena_format(lab_arena(), "set color=on width=%d\nopen sample:penguins\n%s\n", LINE,
                           example));
    const Run run = LAB_CALL("--batch", "example.aster");
    assert_string_equal(run.errors, "");

    const char *echo = arena_format(lab_arena(), "\033[1;36m> %s", command->name);
    const char *text = "";
    for (const char *found = run.output; (found = strstr(found, echo)) != NULL; found++) {
        text = strchr(" \033", found[strlen(echo)]) != NULL ? found : text;
    }
    assert_contains(text, "\n");
    do {
        text = strchr(text, '\n') + 1;
    } while (text_starts_with(text, "\033[1;36m  "));
    return text;
}

/* The emphasised lines that the output opens with, to the end of their sentence. */
static size_t answer_lines(const char *text) {
    if (text_starts_with(text, banner)) {
        return 1;
    }
    size_t lines = 0;
    for (bool ended = false; !ended && text_starts_with(text, bold); lines++) {
        text = strchr(text, '\n') + 1;
        ended = text_starts_with(text - strlen(".\033[0m\n"), ".");
    }
    return lines;
}

/* A plot, a script or a page of text is its own answer. */
static bool is_its_own_answer(const Command *command) {
    return strstr(" plot zoom methods history source help lesson quit ",
                  arena_format(lab_arena(), " %s ", command->name)) != NULL;
}

/* An analysis has one line. What was done to the data or the session quotes names, and may have
 * two. */
static void assert_answers(const Command *command, const char *example) {
    const bool analyses = command->menu == MENU_REDUCE || command->menu == MENU_CLUSTER ||
                          command->menu == MENU_JUDGE || command_option(command, "as") != NULL;
    const char *text = example_output(command, example);
    if (answer_lines(text) == 0 || answer_lines(text) > (analyses ? 1 : 2)) {
        check_fail(__FILE__, __LINE__, "%s does not lead with an answer:\n%.400s", example, text);
    }
}

TEST(every_command_leads_with_an_emphasised_answer) {
    for (const Command *const *each = commands_language()->commands; *each != NULL; each++) {
        if (!is_its_own_answer(*each)) {
            assert_answers(*each, (*each)->example);
        }
    }
}

TEST(so_do_the_other_things_that_a_command_can_be_asked) {
    static const char *const examples[][2] = {
        {"outcome", "lpa k=3; outcome island sex"},
        {"outcome", "use bill_*; kmeans k=3; outcome body_mass_g"},
        {"predictors", "use bill_*; lpa k=2; predictors sex body_mass_g"},
        {"sweep", "sweep lpa k=1..3 dimension=no"},
        {"sweep", "sweep dbscan eps=0.4..0.8"},
        {"sweep", "sweep factor n=1..1"},
        {"stability", "pca n=2; stability of=pca runs=10"},
        {"stability", "network; stability of=network runs=10"},
        {"stability", "stability of=species"},
        {"pca", "pca n=2 rotate=varimax"},
        {"parallel", "parallel kind=factors"},
        {"kmeans", "kmeans k=3 step=2"},
        {"profile", "kmeans k=3; profile island sex"},
        {"mca", "use species bill_*; mca"},
        {"compare", "pca n=2 as=first; pca n=2 rotate=varimax; compare first pca"},
    };
    for (size_t index = 0; index < COUNT_OF(examples); index++) {
        assert_answers(command_find(commands_language(), examples[index][0]), examples[index][1]);
    }
}

TEST(a_fit_table_reads_in_one_piece_at_80_columns) {
    const char *text =
        lab_text("set width=%d; open sample:bfi; use N1:N5; sweep lpa k=1..2 dimension=no", LINE);
    const char *heading = strstr(text, "\nk ");
    assert_non_null(heading);
    assert_contains(arena_slice(lab_arena(), heading, strcspn(heading + 1, "\n") + 1), "note");
}
