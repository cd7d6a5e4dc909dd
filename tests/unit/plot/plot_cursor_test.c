/* The cursor: where it can go, and what it reads. */
#include "base/macros.h"
#include "base/text.h"
#include "plot/charts.h"
#include "support/check.h"
#include "support/gallery.h"

#include <math.h>

static const CellStyle COLOURED = {.depth = COLOURS_256};
static const char *const NAMES[] = {"ash", "birch", "cedar"};

static PlotReading first_reading(const CellGrid *grid, Arena *arena) {
    PlotReading reading;
    assert_true(cells_read(grid, (PlotCursor){0}, arena, &reading));
    return reading;
}

static const char *step(const CellGrid *grid, int right, int down, PlotReading *reading,
                        Arena *arena) {
    if (!cells_step(grid, right, down, &reading->cursor)) {
        return "the edge";
    }
    assert_true(cells_read(grid, reading->cursor, arena, reading));
    return reading->text;
}

TEST(a_heat_map_is_read_tile_by_tile_at_any_size) {
    SCRATCH(arena);
    Figure figure = {.arena = arena};
    chart_heat_map(
        &figure,
        &(PlotHeat){3, 2, (double[]){1, 2, 3, 0, 5, 6.5}, .title = "n", .zeros_blank = true}, NAMES,
        (const char *[]){"old", "new"});

    for (size_t size = 0; size < 30; size++) {
        const CellGrid grid = gallery_draw(&figure, 30 + 3 * size, 7 + size, COLOURED, NULL, arena);
        PlotReading reading = first_reading(&grid, arena);
        assert_string_equal(reading.text, "ash, old: n 1");
        assert_string_equal(step(&grid, 0, -1, &reading, arena), "the edge");
        assert_string_equal(step(&grid, 1, 0, &reading, arena), "ash, new: n 2");
        assert_string_equal(step(&grid, 1, 0, &reading, arena), "the edge");
        assert_string_equal(step(&grid, 0, 1, &reading, arena), "birch, new: n 0");

        const PlotCell *blank =
            &grid.cells[reading.cursor.line * grid.width + reading.cursor.column];
        assert_true(blank->character == ' ' && blank->background == INK_DEFAULT);
        assert_string_equal(step(&grid, 0, 1, &reading, arena), "cedar, new: n 6.5");
        assert_string_equal(step(&grid, -1, 0, &reading, arena), "cedar, old: n 5");
    }
}

TEST(the_cursor_keeps_its_name_from_one_panel_of_bars_to_the_next) {
    SCRATCH(arena);
    Figure figure = {.arena = arena};
    chart_bars(&figure, &(BarChart){3, NAMES, 2, (const char *[]){"old", "new"},
                                    (double[]){0.9, -0.8, 0, -0.1, 0.7, 0.25}, .value_label = "z"});

    const CellGrid grid = gallery_draw(&figure, 60, 12, COLOURED, NULL, arena);
    PlotReading reading = first_reading(&grid, arena);
    assert_string_equal(reading.text, "ash, old: z 0.9");
    assert_string_equal(step(&grid, 0, 1, &reading, arena), "birch, old: z -0.8");
    assert_string_equal(step(&grid, 1, 0, &reading, arena), "birch, new: z 0.7");
    assert_string_equal(step(&grid, 0, 1, &reading, arena), "cedar, new: z 0.25");
    assert_string_equal(step(&grid, -1, 0, &reading, arena), "cedar, old: z 0");
}

TEST(curves_boxes_and_bins_give_their_values) {
    SCRATCH(arena);
    const double values[] = {1, 2, 2, 3, 7};
    Figure curve = {.arena = arena, .x.label = "k", .y.label = "BIC"};
    chart_curve(&curve, (double[]){2, 3}, (double[]){50, 40}, 2, (double)NAN, NULL);
    figure_add_interval(&curve, &(PlotInterval){3, 38, 44, (double)NAN});
    CellGrid grid = gallery_draw(&curve, 60, 15, COLOURED, NULL, arena);
    PlotReading reading = first_reading(&grid, arena);
    assert_string_equal(reading.text, "k 2, BIC 50");
    assert_string_equal(step(&grid, 1, 0, &reading, arena), "k 3, BIC 40 (38 to 44)");

    Figure box = {.arena = arena};
    chart_box(&box, "age", (PlotSeries){(double[]){1, 2, 3, 4}}, 4, NULL);
    grid = gallery_draw(&box, 60, 15, COLOURED, NULL, arena);
    assert_string_equal(first_reading(&grid, arena).text,
                        "age: median 2.5, quartiles 1.75 to 3.25");

    Figure bins = {.arena = arena, .x.label = "age"};
    chart_histogram(&bins, (PlotSeries){values}, COUNT_OF(values), NULL);
    grid = gallery_draw(&bins, 60, 15, COLOURED, NULL, arena);
    assert_true(cells_read(&grid, (PlotCursor){0, 14}, arena, &reading));
    assert_string_equal(reading.text, "age 1: rows 1");
    assert_string_equal(step(&grid, 1, 0, &reading, arena), "age 2: rows 2");
}

TEST(no_walk_leaves_the_axes_of_any_kind_of_plot) {
    Random random = random_stream(5, 0);
    for (size_t index = 0; gallery_name(index) != NULL; index++) {
        SCRATCH(arena);
        const Figure figure = gallery_figure(gallery_name(index), arena);
        const CellGrid grid = gallery_draw(&figure, 64, 18, COLOURED, NULL, arena);
        PlotCursor cursor = frame_hold(grid.frames, (PlotCursor){0});
        for (size_t turn = 0; turn < 200; turn++) {
            const size_t way = random_below(&random, 4);
            cells_step(&grid, (way == 0) - (way == 1), (way == 2) - (way == 3), &cursor);
            const PlotFrame *frame = cells_frame_at(&grid, cursor.column, cursor.line);
            assert_in_range(cursor.column, frame->column, frame->column + frame->width - 1);
            assert_in_range(cursor.line, frame->line, frame->line + frame->height - 1);
        }
    }
}
