/* Logarithms, dates, titles and pages of panels, as a written figure has them. */
#include "support/lab.h"

#include <string.h>

static const char *plotted(const char *commands) {
    lab_write("growth.csv",
              "day,size,age\n2021-01-01,1,1.5\n2022-01-01,10,2.5\n2023-01-01,100,3.5\n"
              "2024-01-01,1000,4.5\n2025-01-01,0,5.5\n");
    lab_text("open growth.csv; %s; figure plot.txt width=70 height=20", commands);
    return lab_read("plot.txt");
}

/* The line of the text that holds `part`. */
static const char *line_with(const char *text, const char *part) {
    assert_contains(text, part);
    const char *start = strstr(text, part);
    while (start > text && start[-1] != '\n') {
        start--;
    }
    return arena_slice(lab_arena(), start, strcspn(start, "\n"));
}

TEST(a_log_axis_has_each_power_at_its_point_and_counts_what_it_leaves_out) {
    const char *text = plotted("plot x=age y=size log=y");
    assert_contains(line_with(text, "1,000┤"), "•");
    assert_contains(line_with(text, " 100┤"), "•");
    assert_contains(line_with(text, " 10┤"), "•");
    assert_contains(line_with(text, " 1┤"), "•");
    assert_contains(text, "leaves out 1 value of 0 or less");
    assert_contains(plotted("plot pairs size age log=xy"), "1 value of 0 or less in size");
    assert_contains(line_with(plotted("plot histogram size log=x"), " 100 "), " 10 ");
}

TEST(a_zoom_and_a_box_on_a_log_axis_are_in_values) {
    const char *text = plotted("plot x=age y=size log=y; zoom y=5,200");
    assert_contains(line_with(text, "100┤"), "•");
    assert_lacks(text, "1,000");
    assert_near(lab_number(lab_json("open growth.csv; plot x=age y=size log=y; mark box=0,9,5,200"),
                           "rows"),
                2, 0);
    assert_near(lab_number(lab_json("open growth.csv; plot x=age y=size log=y; mark box=0,9,0,200"),
                           "rows"),
                3, 0);
}

TEST(an_axis_that_cannot_be_logarithmic_says_so) {
    assert_contains(lab_error("open sample:iris; plot histogram log=y"), "Leave it out of log=");
    assert_contains(lab_error("open sample:iris; correlate; plot log=x"), "cannot be logarithmic");
}

TEST(dates_stand_at_their_ticks) {
    const char *text = plotted("plot x=age y=day");
    assert_contains(line_with(text, "2021┤"), "•");
    assert_contains(line_with(text, "2024┤"), "•");
    /* 19,723 days after 1970 began, so did 2024. */
    assert_contains(plotted("plot x=day y=age; zoom x=19720,19820"), "2024-03");
    assert_contains(plotted("plot x=day y=age; zoom x=19722.6,19723.6"), "2024-01-01");
}

TEST(a_title_is_the_plots_or_one_figures) {
    assert_contains(plotted("plot x=age y=size title=\"Sizes, by age\""), "Sizes, by age\n");
    lab_text("open growth.csv; plot x=age y=size; figure a.txt title=Mine; figure b.txt; "
             "figure c.txt title=\"\"");
    assert_contains(lab_read("a.txt"), "Mine");
    assert_contains(lab_read("b.txt"), "size against age");
    assert_lacks(lab_read("c.txt"), "against");
}

TEST(every_component_has_a_panel_on_some_page) {
    const char *text = plotted("open sample:wine; pca n=13; plot loadings");
    assert_contains(text, "5 of 13 panels");
    text = plotted("open sample:wine; pca n=13; plot loadings; zoom panel=12");
    assert_contains(text, "pca.13");
    assert_contains(text, "panels 11-13 of 13");
    assert_lacks(text, "pca.2");
}

TEST(a_cross_table_is_sorted_to_its_diagonal_with_zeros_blank) {
    lab_write("two.csv", "x,one,other\n1.5,a,r\n2.5,a,r\n3.5,a,r\n4.5,b,p\n5.5,b,p\n6.5,c,q\n");
    const char *text = plotted("open two.csv; compare one other");
    const char *columns = line_with(text, " q");
    assert_true(strchr(columns, 'r') < strchr(columns, 'p'));
    assert_true(strchr(columns, 'p') < strchr(columns, 'q'));
    assert_lacks(text, " 0  ");
}

TEST(a_radar_gives_one_clusters_means_in_their_own_units) {
    /* Fisher's setosa: 5.006, 3.428, 1.462 and 0.246. */
    const char *text = plotted("open sample:iris; profile of=Species; plot radar cluster=1");
    assert_contains(text, "setosa: the means of its 50 rows");
    assert_contains(text, "5.006 Sepal.Length");
    assert_contains(text, "1.462 Petal.Length");
    assert_contains(lab_error("open sample:iris; kmeans k=3; plot cluster=4"), "up to 3");
    assert_contains(lab_error("open sample:iris; kmeans k=3; plot scatter cluster=1"), "radar");
}

TEST(a_networks_nodes_go_by_their_scales_or_else_their_communities) {
    const char *text = plotted("open sample:bfi; score kind A1:A5; score tense N1:N5; "
                               "use A1:A5 N1:N5; network");
    assert_contains(text, "● kind");
    assert_contains(text, "▲ tense");
    assert_contains(plotted("open sample:bfi; use A1:A5 N1:N5; network"), "▲ 2");
}

TEST(panels_that_share_an_axis_share_its_numbers) {
    /* The rule at an odds ratio of 1 must be in one place. */
    const char *text =
        plotted("open sample:habits; use exercises:goes_out; lca k=3; predictors age; plot odds");
    const char *first = line_with(strstr(text, "2 against 1"), "╎");
    const char *second = line_with(strstr(text, "3 against 1"), "╎");
    assert_int_equal(strstr(first, "╎") - first, strstr(second, "╎") - second);
}
