/* Every tab of every result, as the screen shows it. tests/unit/plot has snapshots of each kind. */
#include "support/tty.h"

#include "base/buffer.h"
#include "base/macros.h"

#include <string.h>

static const char *const analyses[] = {
    "pca",
    "pca step=scaled",
    "parallel",
    "factor n=2",
    "ica n=2",
    "umap",
    "umap n=3",
    "tsne",
    "select n=2",
    "pcr Petal.Width",
    "network",
    "correlate",
    "sweep kmeans k=1..4",
    "sweep gmm k=1..3",
    "hclust k=3",
    "dbscan",
    "hdbscan",
    "gmm k=3",
    "kmedoids k=3",
    "outliers",
    "mds",
    "kmeans k=3 step=2",
    "kmeans k=2",
    "silhouette",
    "profile",
    "stability runs=10",
    "compare kmeans Species",
    "outcome Species",
    "verdict twins=19 runs=10",
    "plot of=data",
};

static const char *const required_kinds[] = {
    "scatter",    "pairs",     "histogram", "box",        "scree",   "loadings",
    "heatmap",    "biplot",    "elbow",     "silhouette", "profile", "radar",
    "dendrogram", "kdistance", "condensed", "consensus",  "network",
};

static size_t count_ink(const char *text) {
    size_t count = 0;
    for (; *text != '\0'; text++) {
        count += *text != ' ' && *text != '\n' && (*text & 0xc0) != 0x80;
    }
    return count;
}

/* Goes once round the tabs, until the first comes back. */
static void visit_tabs(Tty *tty, int columns, int lines, Buffer *headings) {
    tty_press(tty, "3z");
    const char *first = tty_part(tty, 1, 2, columns - 1, lines - 2);
    const char *plot = first;
    int tabs = 0;
    do {
        if (count_ink(plot) < 60) {
            check_fail(__FILE__, __LINE__, "No plot here:\n%s", tty_text(tty));
        }
        buffer_add(headings, tty_part(tty, 0, 1, columns, 2));
        if (++tabs == 10) {
            check_fail(__FILE__, __LINE__, "The tabs do not come round:\n%s", tty_press(tty, "z"));
        }
        tty_press(tty, ".");
        plot = tty_part(tty, 1, 2, columns - 1, lines - 2);
    } while (strcmp(plot, first) != 0);
    tty_press(tty, "z");
}

static void visit_all(const char *flag, int columns, int lines) {
    Tty *tty = tty_open((TtySetup){{"sample:iris", flag}, .columns = columns, .lines = lines});
    BUFFER(headings);
    for (size_t index = 0; index < COUNT_OF(analyses); index++) {
        tty_run(tty, analyses[index]);
        visit_tabs(tty, columns, lines, headings);
    }
    for (size_t index = 0; index < COUNT_OF(required_kinds); index++) {
        assert_contains(buffer_text(headings), required_kinds[index]);
    }
    assert_true(flag != NULL ? tty->non_ascii == 0 : tty->non_ascii > 0);
    tty_quit(tty);
}

TEST(every_plot_is_drawn_in_braille) {
    visit_all(NULL, 80, 24);
}

TEST(every_plot_is_drawn_in_ascii) {
    visit_all("--ascii", 160, 48);
}

TEST(a_tab_that_cannot_be_drawn_says_why_and_lets_one_pass) {
    Tty *tty = TTY("sample:iris");
    tty_run(tty, "factor n=1; plot scatter");
    assert_contains(tty_press(tty, "3z."), "needs 2 factors");
    assert_contains(tty_press(tty, "."), "igenvalue");
    tty_quit(tty);
}

TEST(a_map_unfolds_while_it_is_computed) {
    Tty *tty = tty_open((TtySetup){{"sample:iris"}, .answers = true});
    tty_run(tty, "simulate blobs n=3000");
    tty_send(tty, ":tsne max_iter=100000\r");
    tty_wait_for(tty, "t-SNE");
    assert_contains(tty_press(tty, "\003"), "Cancelled");
    assert_lacks(tty_part(tty, 0, 1, 80, 15), "t-SNE");
    tty_quit(tty);
}

TEST(a_lesson_goes_forward_and_back_beside_its_plot) {
    Tty *tty = TTY(NULL);
    assert_contains(tty_run(tty, "lesson kmeans"), "step 1 of 8");
    tty_press(tty, "}");
    const char *second = tty_part(tty, 0, 1, 80, 16);
    assert_contains(second, "Step 1: place");
    assert_contains(tty_press(tty, "}"), "step 3 of 8");
    tty_run(tty, "filter row > 20");
    tty_press(tty, "{");
    assert_string_equal(tty_part(tty, 0, 1, 80, 16), second);
    assert_lacks(tty_run(tty, "lesson stop"), "5 Lesson");
    tty_quit(tty);
}

/* Each kind, unzoomed on the smallest usual screen: some of its text, and one of its marks. */
static const struct {
    const char *command;
    const char *text;
    const char *marks[2]; /* in Unicode and in ASCII */
} kinds[] = {
    {"plot x=Petal.Width y=Petal.Length color=Species", "virginica", {"⠶ versicolor", "^ ^ ^"}},
    {"plot x=Petal.Width y=Petal.Length color=Sepal.Width", "Sepal.Width\n", {"▀▀ 4", " 4 "}},
    {"plot x=Petal.Width y=Petal.Length z=Sepal.Width", "Petal.Length", {"⡇", "....."}},
    {"plot pairs", "Sepal.Width", {"└─", "+--"}},
    {"plot histogram", "rows", {"████", "####"}},
    {"plot box", "Petal.Width", {"├─", "+-"}},
    {"pca; plot scree", "cumulative %", {"●", "o"}},
    {"plot loadings", "pca.2", {"██", "##"}},
    {"plot heatmap", ".89", {"▀▀ -1", " -1"}},
    {"plot biplot", "Sepal.Width", {"→", ">"}},
    {"pca step=scaled", "regression", {"⠤⠤⠤", "---"}},
    {"correlate", ".96", {"▀▀ -1", " -1"}},
    {"network", "negative", {"▲ 2", "^ 2"}},
    {"sweep kmeans k=1..4", "inertia", {"╎", ":"}},
    {"plot silhouette", "mean silhouette", {"●", "o"}},
    {"hclust k=3", "cut at", {"┘", "---+"}},
    {"dbscan; plot kdistance", "eps", {"╌╌", "---"}},
    {"hdbscan; plot condensed", "density", {"⣿⣿", "ooo"}},
    {"gmm k=3", "each ellipse", {"⠶ 3", "--"}},
    {"kmeans k=3 step=1", "Step 1", {"centroid", "centroid"}},
    {"kmeans k=3; plot silhouette", "mean .46", {"⣿⣿", "####"}},
    {"profile", "Petal.Length", {"██", "=="}},
    {"plot raw", "Petal.Length", {"▆▆", "##"}},
    {"plot radar", "Sepal.Length", {"⠶ 2", "^ 2"}},
    {"stability runs=10", "Jaccard", {"████", "####"}},
    {"plot consensus", "share of runs", {"typical rows", "typical rows"}},
    {"verdict twins=19 runs=10; plot twin", "group-free twin", {"↑ PC 2", "y: PC 2"}},
    {"umap; tsne; pca; plot of=pca beside=umap,tsne", "t-SNE", {"umap.2", "umap.2"}},
};

TEST(each_kind_can_be_read_in_its_pane_in_braille_and_in_ascii) {
    for (int ascii = 0; ascii < 2; ascii++) {
        Tty *tty = TTY("sample:iris", ascii ? "--ascii" : NULL);
        for (size_t index = 0; index < COUNT_OF(kinds); index++) {
            tty_run(tty, kinds[index].command);
            tty_press(tty, "3");
            const char *plot = tty_part(tty, 1, 2, 79, 15);
            assert_contains(plot, kinds[index].text);
            assert_contains(plot, kinds[index].marks[ascii]);
        }
        tty_quit(tty);
    }
}

TEST(keys_scroll_a_long_list_and_a_script_replays_where_they_got_to) {
    Tty *tty = TTY("sample:bfi");
    tty_run(tty, "use A1:O5; factor n=5; plot loadings");
    assert_contains(tty_press(tty, "3z"), "longest of 25 bars");
    const char *first = tty_part(tty, 1, 2, 79, 22);
    assert_contains(tty_press(tty, "J"), "-25 of 25 by rank");
    const char *scrolled = tty_part(tty, 1, 2, 79, 22);
    tty_press(tty, "K");
    assert_string_equal(tty_part(tty, 1, 2, 79, 22), first);
    tty_press(tty, "JSscrolled.aster\r");
    tty_quit(tty);

    assert_contains(lab_read("scrolled.aster"), "zoom rows=");
    tty = TTY("scrolled.aster");
    tty_press(tty, "3z");
    assert_string_equal(tty_part(tty, 1, 2, 79, 22), scrolled);
    tty_quit(tty);
}

TEST(every_tab_of_a_stale_result_says_so) {
    Tty *tty = TTY("sample:wine");
    tty_run(tty, "kmeans k=3; filter alcohol > 12; plot of=kmeans");
    tty_press(tty, "3");
    for (int tab = 0; tab < 4; tab++) {
        assert_contains(tty_part(tty, 1, 2, 79, 15), "kmeans is stale");
        tty_press(tty, ".");
    }
    tty_quit(tty);
}

TEST(a_lesson_takes_a_letter_as_its_answer_and_leads_to_the_next) {
    Tty *tty = TTY(NULL);
    tty_run(tty, "lesson kmeans");
    assert_contains(tty_press(tty, "}}}}}"), "a-c answer");
    assert_contains(tty_press(tty, "c"), "Right: c.");
    assert_contains(tty_press(tty, "}}"), "Now you try");
    assert_contains(tty_run(tty, "kmeans k=2"), "} check");
    assert_contains(tty_press(tty, "}"), "Not yet.");
    tty_run(tty, "compare kmeans family");
    assert_contains(tty_press(tty, "}"), "Right.");
    assert_contains(tty_press(tty, "}"), "Choosing k");
    tty_quit(tty);
}
