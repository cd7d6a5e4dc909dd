#include "base/buffer.h"
#include "support/lab.h"

#include <stdlib.h>
#include <string.h>

/* Two groups of 20 rows. Column gNN parts them by NN + 1 and varies by 40 within each, so the later
 * a column, the further its groups' means lie from the middle in SDs. */
static void write_genes(void) {
    BUFFER(text);
    buffer_add(text, "kind");
    for (int gene = 0; gene < 60; gene++) {
        buffer_format(text, ",g%02d", gene);
    }
    for (int row = 0; row < 40; row++) {
        buffer_add(text, row < 20 ? "\nill" : "\nwell");
        for (int gene = 0; gene < 60; gene++) {
            buffer_format(text, ",%d.5", (row < 20) * (gene + 1) + row % 2 * 40);
        }
    }
    lab_write("genes.csv", buffer_text(text));
}

static const char *genes_plotted(const char *commands) {
    write_genes();
    lab_text("open genes.csv; use g00:g59; profile of=kind; %s; figure plot.txt width=60 height=16",
             commands);
    return lab_read("plot.txt");
}

TEST(a_long_profile_shows_its_strongest_columns_and_the_rest_by_rank) {
    for (int heat = 0; heat < 2; heat++) {
        const char *text = genes_plotted(heat ? "plot heatmap" : "plot profile");
        assert_contains(text, "g59");
        assert_lacks(text, "g40");
        assert_contains(text, " of 60 ");

        text = genes_plotted(heat ? "plot heatmap; zoom rows=56,60" : "plot profile; zoom rows=56");
        assert_contains(text, "g00");
        assert_contains(text, "g04");
        assert_lacks(text, "g05");
        assert_contains(text, "56-60 of 60 by rank");
    }
}

TEST(a_range_counts_names_in_their_own_order) {
    const char *text = genes_plotted("plot heatmap; zoom y=10,12");
    assert_contains(text, "g10");
    assert_contains(text, "g12");
    assert_contains(text, "rows 11-13 of 60");
}

TEST(without_names_a_heat_map_leaves_nothing_out) {
    const char *text = genes_plotted("plot heatmap; zoom names=no");
    assert_lacks(text, "g59");
    assert_lacks(text, "Room for");
}

TEST(ranks_are_whole_and_rise_from_one) {
    assert_contains(lab_error("open sample:iris; correlate; zoom rows=0,3"), "counted from 1");
    assert_contains(lab_error("open sample:iris; correlate; zoom columns=3,2"), "counted from 1");
}

TEST(dbscan_and_its_plot_name_the_same_knee_and_radius) {
    const char *said = lab_text("open sample:iris; dbscan");
    assert_contains(said, "widened from the knee");
    const double eps = strtod(strstr(said, "At eps=") + strlen("At eps="), NULL);
    const double knee = strtod(strstr(said, "k-distances at") + strlen("k-distances at"), NULL);
    assert_true(knee > 0 && knee < eps);

    /* As a saved script gives it, so that the plot has to find the knee for itself. */
    const char *drawn = lab_text("open sample:iris; dbscan eps=%g; plot kdistance", eps);
    assert_contains(drawn, arena_format(lab_arena(), "eps %g", eps));
    assert_contains(drawn, arena_format(lab_arena(), "the knee is at %g;", knee));
}
