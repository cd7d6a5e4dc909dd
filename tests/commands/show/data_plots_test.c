#include "base/buffer.h"
#include "support/lab.h"

#include <stdlib.h>
#include <string.h>

/* The text of the plot that these commands leave on show. */
static const char *plotted(const char *commands) {
    lab_text("%s; figure plot.txt width=90 height=26", commands);
    return lab_read("plot.txt");
}

TEST(a_scatter_needs_no_columns_and_counts_the_rows_it_leaves_out) {
    const char *text = plotted("open sample:penguins; plot");
    assert_contains(text, "bill_depth_mm against bill_length_mm");
    assert_contains(text, "Not shown: 2 rows with a missing value.");
}

TEST(text_makes_groups_and_measurements_a_colour_bar) {
    const char *text =
        plotted("open sample:penguins; plot x=bill_length_mm y=body_mass_g color=sex");
    assert_contains(text, "● female   165");
    assert_contains(text, "▲ male     168");
    assert_contains(text, "× missing   11");
    assert_contains(plotted("open sample:penguins; plot scatter color=flipper_length_mm"),
                    "██ 230");
}

TEST(a_filter_leaves_each_group_its_symbol) {
    const char *text =
        plotted("open sample:penguins; filter species != \"Adelie\"; plot scatter color=species");
    assert_contains(text, "▲ Chinstrap");
    assert_contains(text, "■ Gentoo");
    assert_lacks(text, "●");
}

TEST(zero_in_a_plain_column_is_a_group_like_any_other) {
    lab_write("arms.csv", "x,y,arm\n1.5,2.5,0\n2.5,1.5,1\n3.5,4.5,0\n");
    const char *text = plotted("open arms.csv; plot x=x y=y color=arm");
    assert_contains(text, "● 0  2");
    assert_contains(text, "▲ 1  1");
}

TEST(labelled_rows_are_named) {
    lab_write("named.csv", "name,x,y\nalpha,1.5,2.5\nbeta,2.5,1.5\ngamma,3.5,4.5\n");
    const char *text = plotted("open named.csv; label name; plot x=x y=y");
    assert_contains(text, "alpha");
    assert_contains(text, "gamma");
}

TEST(a_lone_column_is_plotted_against_its_rows) {
    lab_write("lone.csv", "score\n1.5\n4.5\n2.5\n");
    assert_contains(plotted("open lone.csv; plot scatter"), "row against score");
    assert_contains(lab_error("open lone.csv; plot pairs"), "two or more columns");
}

TEST(a_histogram_of_text_counts_its_values) {
    const char *text = plotted("open sample:penguins; plot histogram species");
    assert_contains(text, "Chinstrap █");
    assert_contains(text, " 152\n");
}

TEST(boxes_are_divided_by_the_column_of_text_wherever_it_is_named) {
    const char *text = plotted("open sample:penguins; plot box x=species y=body_mass_g");
    assert_contains(text, "body_mass_g by species");
    assert_string_equal(text, plotted("open sample:penguins; plot box body_mass_g color=species"));
    assert_string_equal(text, plotted("open sample:penguins; plot box species body_mass_g"));
}

TEST(pairs_and_three_dimensions_name_their_columns) {
    assert_contains(plotted("open sample:penguins; plot pairs"), "body_mass_g");
    assert_contains(plotted("open sample:penguins; plot scatter z=body_mass_g"),
                    "bill_length_mm, bill_depth_mm and body_mass_g");
}

TEST(unsuitable_columns_are_refused_with_a_cure) {
    assert_contains(lab_error("open sample:penguins; plot x=species y=body_mass_g"),
                    "species does not hold numbers");
    assert_contains(
        lab_error("open sample:penguins; plot histogram bill_length_mm color=body_mass_g"),
        "too many values");
}

static long number_after(const char *text, const char *key) {
    assert_contains(text, key);
    return strtol(strstr(text, key) + strlen(key), NULL, 10);
}

/* The sizes are those of scikit-learn's KMeans on the standardised wines. */
TEST(a_cluster_has_one_symbol_and_size_in_every_plot) {
    static const char *const plots[] = {"plot", "pca; plot", "plot histogram", "plot pairs",
                                        "plot x=proline y=hue z=ash"};
    for (size_t index = 0; index < sizeof plots / sizeof *plots; index++) {
        const char *legend =
            plotted(arena_format(lab_arena(), "open sample:wine; kmeans k=3; %s", plots[index]));
        assert_int_equal(number_after(legend, "● 1 "), 65);
        assert_int_equal(number_after(legend, "▲ 2 "), 62);
        assert_int_equal(number_after(legend, "■ 3 "), 51);
    }

    /* Its blades are dots in any colours, and are named down the side. */
    const char *legend = plotted("open sample:wine; kmeans k=3; plot silhouette");
    assert_int_equal(number_after(legend, "⠶ 1 "), 65);
    assert_int_equal(number_after(legend, "⠶ 2 "), 62);
    assert_int_equal(number_after(legend, "⠶ 3 "), 51);
}

/* The symbols along the line of a text figure that has most of them, with each run as one. */
static const char *symbols_in_order(const char *figure) {
    const char *best = NULL;
    char runs[200];
    size_t count = 0;
    size_t seen = 0;
    size_t most = 0;
    for (; *figure != '\0'; figure++) {
        if (strchr("o^#", *figure) != NULL) {
            seen++;
            if (count == 0 || runs[count - 1] != *figure) {
                runs[count++] = *figure;
            }
        } else if (*figure == '\n') {
            best = seen > most ? arena_slice(lab_arena(), runs, count) : best;
            most = seen > most ? seen : most;
            count = seen = 0;
        }
    }
    return best;
}

TEST(a_twins_clusters_take_the_symbols_of_the_real_ones_in_their_places) {
    BUFFER(table);
    buffer_add(table, "x\n");
    for (int row = 0; row < 300; row++) {
        const int centre = row < 150 ? 20 : row < 250 ? 0 : 10;
        buffer_format(table, "%g\n", centre + row % 50 / 10.0);
    }
    lab_write("line.csv", buffer_text(table));

    /* By size the real clusters run 2, 3, 1 from the left, and a twin's largest is its middle. */
    const char *script =
        "open line.csv; kmeans k=3; verdict twins=19 runs=10; plot twin; figure twin.txt";
    assert_int_equal(LAB_CALL("--ascii", "-c", script).status, 0);
    assert_string_equal(symbols_in_order(lab_read("twin.txt")), "^#o^#o");
}
