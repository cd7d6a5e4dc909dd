/* Telling groups apart: their names on the plot, the legend's marks, noise and marked rows. */
#include "plot/charts.h"
#include "support/check.h"
#include "support/gallery.h"

static const CellStyle COLOURED = {.depth = COLOURS_256};

enum {
    EACH = 600,
    ROWS = 3 * EACH,
};

/* Group g has two thirds of its rows around (10 g, 0) and the rest spread up to y = 10, so that its
 * mean is far from its densest part. The first `noise` rows are at the top left instead. */
static Figure comets(size_t noise, Arena *arena) {
    static const char *const names[] = {"noise", "A", "B", "C"};
    double *values = ARENA_ARRAY(arena, double, (size_t)2 * ROWS);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, ROWS);
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, ROWS);
    Random random = random_stream(1, 0);
    for (size_t row = 0; row < ROWS; row++) {
        rows[row] = (uint32_t)row;
        labels[row] = row < noise ? 0 : (int32_t)(row / EACH) + 1;
        values[2 * row] = 10 * labels[row] + (row < noise ? (double)row : random_normal(&random));
        values[2 * row + 1] = row < noise    ? 10
                              : row % 3 == 0 ? 10 * random_uniform(&random)
                                             : 0.6 * random_normal(&random);
    }
    Figure figure = {.arena = arena};
    figure_add_points(
        &figure,
        &(PlotPoints){
            ROWS, {values, 2}, {values + 1, 2}, .groups = {labels, 3, names}, .rows = rows});
    return figure;
}

/* Counts a character of an ink inside the axes, and gives the values at the last. */
static size_t find(const CellGrid *grid, uint32_t character, Ink ink, PlotWindow *at) {
    const PlotFrame *frame = grid->frames;
    size_t count = 0;
    for (size_t line = frame->line; line < frame->line + frame->height; line++) {
        for (size_t column = frame->column; column < frame->column + frame->width; column++) {
            const PlotCell *cell = &grid->cells[line * grid->width + column];
            if (cell->character == character && cell->foreground == ink) {
                frame_brush(frame, column, line, column, line, NULL, 0, at);
                count++;
            }
        }
    }
    return count;
}

TEST(a_name_has_its_groups_colour_and_stands_on_its_densest_part) {
    SCRATCH(arena);
    const Figure figure = comets(0, arena);
    const CellGrid grid = gallery_draw(&figure, 100, 30, COLOURED, NULL, arena);
    for (uint32_t group = 1; group <= 3; group++) {
        PlotWindow at = {0};
        assert_int_equal(find(&grid, 'A' + group - 1, palette_group(group), &at), 1);
        assert_near((at.left + at.right) / 2, 10 * group, 1);
        assert_near((at.bottom + at.top) / 2, 0, 1);
    }
}

TEST(the_legend_has_dots_symbols_or_blocks_as_the_plot_does) {
    SCRATCH(arena);
    const Figure figure = comets(0, arena);
    CellGrid grid = gallery_draw(&figure, 80, 24, COLOURED, NULL, arena);
    grid.style.depth = COLOURS_NONE;
    assert_contains(gallery_text(&grid, arena), "⠶ B");

    grid = gallery_draw(&figure, 80, 24, (CellStyle){0}, NULL, arena);
    assert_contains(gallery_text(&grid, arena), "▲ B");

    const PlotPoints *points = figure_points(&figure);
    Figure stacked = {.arena = arena};
    chart_histogram(&stacked, points->x, ROWS, &points->groups);
    grid = gallery_draw(&stacked, 80, 24, COLOURED, NULL, arena);
    grid.style.depth = COLOURS_NONE;
    assert_contains(gallery_text(&grid, arena), "█ B");
}

TEST(a_little_noise_and_a_lone_marked_row_stand_out_from_dots) {
    SCRATCH(arena);
    const Figure figure = comets(3, arena);
    uint8_t marks[ROWS] = {[EACH + 3] = 1};
    const Viewport viewport = {.marks = marks, .mark_count = ROWS};
    const CellGrid grid = gallery_draw(&figure, 100, 30, COLOURED, &viewport, arena);

    PlotWindow at = {0};
    assert_int_equal(find(&grid, U'×', INK_NOISE, &at), 3);
    assert_int_equal(find(&grid, U'●', INK_MARKED, &at), 1);
    const double x = plot_series_at(figure_points(&figure)->x, EACH + 3);
    assert_true(at.left <= x && x <= at.right);
}
