/* What a plot keeps, and admits to leaving out, in the 46 by 13 cells of a small screen's pane. */
#include "plot/charts.h"
#include "support/check.h"
#include "support/gallery.h"

#include <string.h>

enum {
    WIDTH = 46,
    HEIGHT = 13,
    NAMES = 20
};

static const char *small_text(const Figure *figure, Arena *arena) {
    CellGrid grid =
        gallery_draw(figure, WIDTH, HEIGHT, (CellStyle){.depth = COLOURS_256}, NULL, arena);
    grid.style.depth = COLOURS_NONE;
    return gallery_text(&grid, arena);
}

static const char *const *made_names(Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, NAMES);
    for (size_t index = 0; index < NAMES; index++) {
        names[index] = arena_format(arena, "trait_%c", (int)('a' + index));
    }
    return names;
}

/* Two series, which are strong and opposed at every fourth name from the fourth. */
static const double *made_profile(Arena *arena) {
    double *values = ARENA_ARRAY(arena, double, (size_t)2 * NAMES);
    for (size_t index = 0; index < NAMES; index++) {
        values[index] = index % 4 == 3 ? -2 : 0.5 - 0.01 * (double)index;
        values[NAMES + index] = -values[index];
    }
    return values;
}

static void check_strong_names_are_kept(const char *text, const char *const *names) {
    for (size_t index = 3; index < NAMES; index += 4) {
        assert_contains(text, names[index]);
    }
    assert_lacks(text, names[NAMES - 2]);
}

TEST(a_long_list_keeps_its_longest_bars_each_on_its_own_line) {
    SCRATCH(arena);
    const char *const *names = made_names(arena);
    for (size_t series = 1; series <= 2; series++) {
        Figure figure = {.arena = arena, .title = "bars"};
        chart_bars(&figure, &(BarChart){NAMES, names, series, .values = made_profile(arena),
                                        .optional = true, .value_label = "z"});
        const char *text = small_text(&figure, arena);
        check_strong_names_are_kept(text, names);
        assert_contains(text, series == 1 ? "10 longest of 20 bars" : "9 longest of 20 bars");

        const CellGrid roomy = gallery_draw(&figure, 80, 30, (CellStyle){0}, NULL, arena);
        assert_contains(gallery_text(&roomy, arena), names[NAMES - 2]);
        assert_lacks(gallery_text(&roomy, arena), "Room for");
    }
}

TEST(a_small_radar_keeps_the_spokes_on_which_outlines_differ) {
    SCRATCH(arena);
    const char *const *names = made_names(arena);
    Figure figure = {.arena = arena};
    chart_radar(&figure, names, NAMES, made_profile(arena), NULL, 2);
    check_strong_names_are_kept(small_text(&figure, arena), names);
    assert_contains(small_text(&figure, arena), "of 20 spokes");
}

TEST(boxes_never_share_a_line) {
    SCRATCH(arena);
    const char *const *names = made_names(arena);
    Figure figure = {.arena = arena};
    for (size_t index = 0; index < NAMES; index++) {
        chart_box(&figure, names[index], (PlotSeries){made_profile(arena)}, NAMES, NULL);
    }
    const char *text = small_text(&figure, arena);
    assert_contains(text, "Room for 11 of 20 lines");
    for (size_t index = 0; index < NAMES; index++) {
        assert_int_equal(strstr(text, names[index]) != NULL, index < 11);
    }
}

TEST(a_warning_outlasts_any_note) {
    SCRATCH(arena);
    Figure figure = gallery_figure("dense", arena);
    figure_add_note(&figure, "and much more besides, which no small pane has the room for");
    figure_add_warning(&figure, "kmeans is stale");
    assert_contains(small_text(&figure, arena), "kmeans is stale");
}

TEST(four_columns_pair_up_and_three_maps_stand_in_a_row) {
    SCRATCH(arena);
    const PlotPoints points = gallery_points(300, 3, arena);
    Figure pairs = {.arena = arena, .title = "pairs"};
    chart_pairs(&pairs, (const PlotSeries[]){points.x, points.y, points.x, points.y},
                made_names(arena), 4, &points);
    assert_int_equal(gallery_draw(&pairs, WIDTH, HEIGHT, (CellStyle){0}, NULL, arena).frame_count,
                     6);
    for (size_t index = 0; index < 4; index++) {
        assert_contains(small_text(&pairs, arena), made_names(arena)[index]);
    }

    Figure maps = {.arena = arena};
    for (size_t index = 0; index < 3; index++) {
        const Figure panel = gallery_figure("scatter", arena);
        figure_add_panel(&maps, &panel);
    }
    const CellGrid grid = gallery_draw(&maps, WIDTH, HEIGHT, (CellStyle){0}, NULL, arena);
    assert_int_equal(grid.frame_count, 3);
    for (size_t index = 0; index < 3; index++) {
        assert_ptr_equal(grid.frames[index].figure, maps.panels[index]);
        assert_int_equal(grid.frames[index].line, grid.frames[0].line);
        assert_true(grid.frames[index].width >= 13 && grid.frames[index].height >= 8);
    }
}

TEST(no_line_of_a_silhouette_holds_two_groups) {
    SCRATCH(arena);
    const Figure figure = gallery_figure("silhouette", arena);
    for (size_t height = 8; height < 30; height++) {
        const CellGrid grid =
            gallery_draw(&figure, WIDTH, height, (CellStyle){.depth = COLOURS_256}, NULL, arena);
        const PlotFrame frame = grid.frames[0];
        uint8_t previous = (uint8_t)palette_group(1);
        for (size_t line = frame.line; line < frame.line + frame.height; line++) {
            uint8_t ink = 0;
            for (size_t column = frame.column; column < frame.column + frame.width; column++) {
                const uint8_t found = grid.cells[line * WIDTH + column].foreground;
                assert_true(found < INK_GROUP || ink == 0 || found == ink);
                ink = found >= INK_GROUP ? found : ink;
            }
            assert_in_range(ink, previous, previous + 1);
            previous = ink;
        }
        assert_int_equal(previous, palette_group(3));
    }
}

TEST(opposite_correlations_do_not_cancel_in_a_shared_cell) {
    SCRATCH(arena);
    enum {
        SIDE = 200
    };
    double *values = ARENA_ARRAY(arena, double, (size_t)SIDE *SIDE);
    values[50 * SIDE + 50] = 0.9;
    values[50 * SIDE + 51] = -1;
    Figure figure = {.arena = arena};
    chart_heat_map(&figure, &(PlotHeat){SIDE, SIDE, values, -1, 1, true}, NULL, NULL);

    const CellGrid grid = gallery_draw(&figure, 20, 4, (CellStyle){0}, NULL, arena);
    assert_contains(gallery_text(&grid, arena), "≡");
}
