#include "base/macros.h"
#include "plot/chart/ranked.h"
#include "plot/charts.h"
#include "plot/layout/axes/scale.h"
#include "support/check.h"
#include "support/gallery.h"

#include <stdlib.h>
#include <string.h>

static const char *text_of(const Figure *figure, size_t width, size_t height, Arena *arena) {
    const CellGrid grid = gallery_draw(figure, width, height, (CellStyle){0}, NULL, arena);
    return gallery_text(&grid, arena);
}

TEST(scales_cover_their_range_with_round_distinct_ticks) {
    Random random = random_stream(4, 0);
    for (size_t trial = 0; trial < 5000; trial++) {
        const double span = exp(8 * random_normal(&random));
        const double low = span * random_normal(&random) * (trial % 5 == 0 ? 1e4 : 1);
        const ScaleRequest request = {.end = 2 * (double)(20 + random_below(&random, 100)),
                                      .range = {low, low + span},
                                      .cell = trial % 2 == 0 ? 2 : 0,
                                      .tick_room = 12,
                                      .grounded = trial % 3 == 0};
        const Scale scale = scale_fit(&request);
        assert_true(scale.from <= low && scale.to >= low + span);
        assert_true(scale.to - scale.from < 1.4 * span);

        const double leading = scale.step / pow(10, floor(log10(scale.step) + 1e-9));
        assert_true(fabs(leading - 1) < 1e-9 || fabs(leading - 2) < 1e-9 ||
                    fabs(leading - 5) < 1e-9);

        double ticks[SCALE_MOST_TICKS];
        const size_t count = scale_ticks(&scale, ticks);
        assert_in_range(count, 2, 13);
        for (size_t index = 0; index < count; index++) {
            NumberText text = scale_tick_text(ticks[index], scale.step);
            for (char *comma = strchr(text.text, ','); comma != NULL; comma = strchr(comma, ',')) {
                memmove(comma, comma + 1, strlen(comma));
            }
            assert_near(strtod(text.text, NULL), ticks[index], scale.step * 1e-3);
        }
    }
}

TEST(a_histogram_counts_each_value_in_the_bar_over_it) {
    SCRATCH(arena);
    double values[1001];
    Random random = random_stream(5, 0);
    for (size_t index = 0; index < 1000; index++) {
        values[index] = round(10 * random_normal(&random)) / 10; /* so that many lie on edges */
    }
    values[1000] = NAN;
    Figure figure = {.arena = arena};
    chart_histogram(&figure, (PlotSeries){values}, COUNT_OF(values), NULL);

    double total = 0;
    for (size_t layer = 0; layer < figure.layer_count; layer++) {
        const PlotBar *bar = &figure.layers[layer].bar;
        double count = 0;
        for (size_t index = 0; index < COUNT_OF(values); index++) {
            count += values[index] > bar->x0 - 1e-6 && values[index] < bar->x1 - 1e-6;
        }
        assert_near(bar->y1, count, 0);
        total += count;
    }
    assert_near(total, 1000, 0);
}

TEST(answers_on_a_short_scale_get_a_bar_each_stacked_by_group) {
    SCRATCH(arena);
    const PlotGroups groups = {(const int32_t[]){1, 2, 2, 1}, 2};
    Figure figure = {.arena = arena};
    chart_histogram(&figure, (PlotSeries){(const double[]){1, 1, 1, 4}}, 4, &groups);

    static const double expected[][4] = {{1, 0, 1, 1}, {1, 1, 3, 2}, {4, 0, 1, 1}};
    assert_int_equal(figure.layer_count, COUNT_OF(expected));
    for (size_t index = 0; index < COUNT_OF(expected); index++) {
        const PlotBar *bar = &figure.layers[index].bar;
        assert_near((bar->x0 + bar->x1) / 2, expected[index][0], 1e-12);
        assert_near(bar->y0, expected[index][1], 0);
        assert_near(bar->y1, expected[index][2], 0);
        assert_int_equal(bar->group, expected[index][3]);
    }
}

/* Of 10 values, the quartiles lie at positions 2.25 and 6.75, and the fences at -4.5 and 13.5. */
TEST(a_box_has_interpolated_quartiles_and_whiskers_within_the_fences) {
    SCRATCH(arena);
    const double values[] = {8, 1, 2, 30, 3, NAN, 4, 5, 6, 7, -4};
    Figure figure = {.arena = arena};
    chart_box(&figure, "a", (PlotSeries){values}, COUNT_OF(values), NULL);

    const PlotInterval *box = &figure_layer(&figure, LAYER_INTERVAL)->interval;
    assert_near(box->box_low, 2.25, 1e-12);
    assert_near(box->middle, 4.5, 1e-12);
    assert_near(box->box_high, 6.75, 1e-12);
    assert_near(box->low, -4, 0);
    assert_near(box->high, 8, 0);
    assert_int_equal(figure_points(&figure)->count, 1);
    assert_near(figure_points(&figure)->x.values[0], 30, 0);
}

TEST(an_ellipse_is_a_contour_of_mahalanobis_distance) {
    SCRATCH(arena);
    Figure figure = {.arena = arena};
    chart_ellipse(&figure, 1, -2, (const double[]){4, -1.5, 1}, 2, 1);

    const PlotLine *line = &figure.layers[0].line;
    for (size_t index = 0; index < line->count; index++) {
        const double x = line->x.values[index] - 1;
        const double y = line->y.values[index] + 2;
        assert_near((x * x + 3 * x * y + 4 * y * y) / 1.75, 4, 1e-9);
    }
}

TEST(a_silhouette_marks_the_mean) {
    SCRATCH(arena);
    const PlotGroups groups = {(const int32_t[]){1, 2, 1, 2, 0}, 2};
    Figure figure = {.arena = arena};
    chart_silhouette(&figure, (const double[]){0.2, 0.5, 0.8, -0.1, NAN}, 5, &groups);

    assert_near(figure.layers[0].bar.x1, 0.8, 0);
    assert_near(figure.layers[3].bar.x1, -0.1, 0);
    assert_contains(text_of(&figure, 60, 20, arena), "mean .35");
}

TEST(a_network_keeps_communities_together) {
    SCRATCH(arena);
    enum {
        NODES = 18
    };
    const char *names[NODES];
    double weights[NODES][NODES];
    for (size_t from = 0; from < NODES; from++) {
        names[from] = "node";
        for (size_t to = 0; to < NODES; to++) {
            weights[from][to] = from % 3 == to % 3 ? 0.4 : from + to == 5 ? -0.1 : 0;
        }
    }
    Figure figure = {.arena = arena};
    chart_network(&figure, names, NODES, &weights[0][0], NULL);

    const PlotPoints *nodes = figure_points(&figure);
    Range within = RANGE_EMPTY;
    Range between = RANGE_EMPTY;
    for (size_t from = 0; from < NODES; from++) {
        for (size_t to = 0; to < from; to++) {
            range_include(from % 3 == to % 3 ? &within : &between,
                          hypot(nodes->x.values[from] - nodes->x.values[to],
                                nodes->y.values[from] - nodes->y.values[to]));
        }
    }
    assert_true(within.high < between.low);
    assert_true(within.low > within.high / 10);
}

TEST(a_long_chain_folds_into_tips_that_count_every_leaf) {
    SCRATCH(arena);
    enum {
        LEAVES = 300000
    };
    PlotMerge *merges = ARENA_ARRAY(arena, PlotMerge, LEAVES);
    for (uint32_t index = 0; index + 1 < LEAVES; index++) {
        merges[index] = (PlotMerge){index == 0 ? 0 : LEAVES + index - 1, index + 1, index};
    }
    Figure figure = {.arena = arena};
    chart_dendrogram(&figure, &(PlotTree){LEAVES, merges}, NAN);

    const char *text = text_of(&figure, 60, 13, arena);
    size_t singles = 0;
    for (const char *place = strstr(text, " 1 row "); place != NULL;
         place = strstr(place + 1, " 1 row ")) {
        singles++;
    }
    assert_int_equal(singles, 9);
    assert_contains(text, "299,991 rows");
}

TEST(a_note_on_a_copy_leaves_the_original) {
    SCRATCH(arena);
    Figure figure = gallery_figure("scatter", arena);
    figure_add_note(&figure, "First.");
    Figure copy = figure;
    figure_add_note(&copy, "Second.");
    assert_contains(text_of(&copy, 60, 20, arena), "\nFirst. Second.\n");
    assert_lacks(text_of(&figure, 60, 20, arena), "Second");
}

TEST(ranks_are_those_found_by_counting) {
    Random random = random_stream(9, 0);
    for (size_t trial = 0; trial < 12; trial++) {
        SCRATCH(arena);
        const size_t count = 1 + random_below(&random, 6000);
        double *values = ARENA_ARRAY(arena, double, count);
        int32_t *labels = ARENA_ARRAY(arena, int32_t, count);
        for (size_t item = 0; item < count; item++) {
            const double normal = random_normal(&random);
            const double shapes[] = {normal, round(normal), exp(30 * normal)};
            values[item] = item % 17 == 16 ? (double)NAN : shapes[trial % 3];
            labels[item] = (int32_t)random_below(&random, 3);
        }
        Ranked ranked;
        assert_true(
            ranked_make((PlotSeries){values}, count, &(PlotGroups){labels, 2}, arena, &ranked));

        for (size_t item = 0; item < count; item += 17) {
            size_t below = 0;
            for (size_t other = 0; other < count; other++) {
                below += labels[other] == labels[item] && values[other] < values[item];
            }
            assert_true(ranked_at(&ranked, (size_t)labels[item], below) == values[item]);
            assert_int_equal(ranked_below(&ranked, (size_t)labels[item], values[item]), below);
        }
    }
}
