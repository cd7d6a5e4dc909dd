/* Weights in the commands that judge, place, group and draw rows. */
#include "support/lab.h"

#include <string.h>

/* Two plain clusters on x. The labels g follow them but for one row, with 5 of the weight of 20. */
static void write_survey(void) {
    lab_write("survey.csv", "x,g,w\n0,a,4\n1,a,1\n2,a,2\n3,b,5\n20,b,1\n21,b,3\n22,b,2\n23,b,2\n");
}

#define SURVEY "open survey.csv; use x weight=w; "

/* Of the 168 in products of two rows' weights, g joins 14 + 63, k-means 49 + 23, and both 14 + 23.
 */
TEST(compare_and_stability_count_rows_by_their_sampling_weights) {
    write_survey();
    const double chance = 77.0 * 72 / 168;
    const double ari = (37 - chance) / (74.5 - chance);
    assert_near(lab_number(lab_json(SURVEY "kmeans k=2; compare kmeans g"), "ari"), ari, 1e-12);

    json_t *study = lab_json(SURVEY "stability of=g method=kmeans");
    assert_near(lab_number(study, "ari.0"), ari, 1e-12);
    assert_near(lab_number(study, "moved_share.0"), 0.25, 1e-12);
    assert_near(lab_number(study, "jaccard.0"), 7.0 / 12, 1e-12);
}

TEST(a_saved_model_keeps_the_weighted_shares_of_its_fit) {
    write_survey();
    lab_text(SURVEY
             "kmeans k=2; export fit.model; apply kmeans; export own.csv of=apply table=sizes");
    lab_text("open survey.csv; apply fit.model; export plain.csv of=apply table=sizes");
    assert_contains(lab_read("plain.csv"), "\n1,4,0.5,0.6");
    assert_contains(lab_read("own.csv"), "weighted share");
    assert_near(lab_number(lab_json(SURVEY "apply fit.model"), "weighted_sizes.0"), 4.8, 1e-12);
}

TEST(counted_rows_have_not_drifted_from_their_own_observations) {
    const char *counted = "open sample:bfi; group A2 A4; use A2 A4 weight=n weights=frequency";
    lab_text("%s; kmeans k=2; export counted.model", counted);
    lab_text("open sample:bfi; use A2 A4; kmeans k=2; export plain.model");
    assert_string_equal(
        lab_dump(lab_json("open sample:bfi; apply counted.model steps=no"), "drifted"), "[]");
    assert_string_equal(lab_dump(lab_json("%s; apply plain.model", counted), "drifted"), "[]");
}

TEST(a_model_groups_other_data_by_the_weights_that_its_own_had) {
    write_survey();
    const char *check = "describe x_mean";
    lab_text(SURVEY "group g mean=x; use x_mean; kmeans k=2; export weighted.model");
    lab_text("open survey.csv; group g mean=x; use x_mean; kmeans k=2; export plain.model");
    assert_near(
        lab_number(lab_json("open survey.csv; apply weighted.model; %s", check), "columns.0.min"),
        5.0 / 7, 1e-12);
    assert_near(lab_number(lab_json(SURVEY "apply plain.model; %s", check), "columns.0.min"), 1, 0);
    assert_near(
        lab_number(lab_json(SURVEY "group g mean=x weight=none; %s", check), "columns.0.min"), 1,
        0);
}

TEST(pivot_says_when_it_sums_up_without_the_weights) {
    write_survey();
    assert_contains(lab_text(SURVEY "pivot g names=x"), "cannot use the weights");
    assert_lacks(lab_text(SURVEY "pivot g names=x values=w"), "cannot use the weights");
}

/* The lines that have the mark, which the note on weights has not. */
static const char *lines_with(const char *mark, const char *plot) {
    const char *lines = "";
    for (const char *line = plot; *line != '\0'; line += *line == '\n') {
        const char *own = arena_slice(lab_arena(), line, strcspn(line, "\n"));
        lines = strstr(own, mark) != NULL ? arena_format(lab_arena(), "%s%s\n", lines, own) : lines;
        line += strlen(own);
    }
    assert_true(*lines != '\0');
    return lines;
}

TEST(histograms_and_boxes_of_counted_rows_are_those_of_the_observations) {
    static const char *const plots[][3] = {
        {"histogram x=g height=13", "histogram x=g height=12", "\u2588"},
        {"histogram x=x height=21", "histogram x=x height=20", "\u2588"},
        {"box x color=g height=16", "box x color=g height=16", "\u250c"},
    };
    lab_write("counted.csv", "x,g,w\n0,a,4\n1,a,1\n2,a,0\n5,a,1\n3,b,1\n6,b,1\n9,b,3\n");
    lab_write("each.csv", "x,g\n0,a\n0,a\n0,a\n0,a\n1,a\n5,a\n3,b\n6,b\n9,b\n9,b\n9,b\n");
    for (size_t index = 0; index < 3; index++) {
        const char *const *plot = plots[index];
        const char *counted =
            lab_text("open counted.csv; use x weight=w weights=frequency; plot %s", plot[0]);
        assert_contains(counted, "weighted by w");
        assert_string_equal(lines_with(plot[2], counted),
                            lines_with(plot[2], lab_text("open each.csv; plot %s", plot[1])));
    }
}

TEST(a_clusterings_plots_count_its_rows_by_their_weights) {
    write_survey();
    const char *start = "open survey.csv; use x weight=w weights=frequency; kmeans k=2";
    assert_contains(lab_string(lab_json("%s; plot scatter", start), "plot"), "12 60%");
    const char *plot = lab_string(lab_json("%s; plot silhouette of=kmeans", start), "plot");
    assert_contains(plot, "12 60%");

    const char *labelled = "open survey.csv; use x weight=w weights=frequency; silhouette of=g";
    const double mean = lab_number(lab_json("%s", labelled), "mean");
    assert_contains(lab_string(lab_json("%s; plot", labelled), "plot"),
                    arena_format(lab_arena(), "mean .%02.0f", 100 * mean));
}
