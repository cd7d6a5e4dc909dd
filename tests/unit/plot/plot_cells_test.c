#include "base/macros.h"
#include "base/text.h"
#include "plot/charts.h"
#include "plot/document.h"
#include "support/check.h"
#include "support/gallery.h"

#include <math.h>
#include <string.h>

static const CellStyle PLAIN = {0};
static const CellStyle COLOURED = {.depth = COLOURS_256};

static const char *text_of(const Figure *figure, size_t width, size_t height, CellStyle style,
                           Arena *arena) {
    const CellGrid grid = gallery_draw(figure, width, height, style, NULL, arena);
    return gallery_text(&grid, arena);
}

static const PlotCell *cell_at(const CellGrid *grid, size_t column, size_t line) {
    return &grid->cells[line * grid->width + column];
}

/* Cells inside the axes with this character, or for 0 with this ink. */
static size_t count_inside(const CellGrid *grid, uint32_t character, Ink ink) {
    const PlotFrame *frame = &grid->frames[0];
    size_t count = 0;
    for (size_t line = frame->line; line < frame->line + frame->height; line++) {
        for (size_t column = frame->column; column < frame->column + frame->width; column++) {
            const PlotCell *cell = cell_at(grid, column, line);
            count += character != 0 ? cell->character == character : cell->foreground == ink;
        }
    }
    return count;
}

/* Every line is as wide as the grid, nothing is a control, and the frames lie within. */
static void check_well_formed(const CellGrid *grid) {
    for (size_t line = 0; line < grid->height; line++) {
        size_t width = 0;
        for (size_t column = 0; column < grid->width; column++) {
            const uint32_t character = cell_at(grid, column, line)->character;
            assert_true(character == 0 ? width == column + 1 : character >= ' ');
            assert_true(!grid->style.ascii || character < 0x7f);
            width += character != 0 ? text_character_width(character) : 0;
        }
        assert_int_equal(width, grid->width);
    }
    for (const PlotFrame *frame = grid->frames; frame < grid->frames + grid->frame_count; frame++) {
        assert_true(frame->width > 0 && frame->column + frame->width <= grid->width);
        assert_true(frame->height > 0 && frame->line + frame->height <= grid->height);
        assert_true(isfinite(frame->window.left + frame->window.top));
    }
}

static void check_many_sizes(const Figure *figure, size_t trials, Random *random) {
    for (size_t trial = 0; trial < trials; trial++) {
        SCRATCH(arena);
        const size_t width =
            trial < 4 ? 1 + trial / 2 * 299 : random_below(random, trial % 2 ? 30 : 120);
        const size_t height =
            trial < 4 ? 1 + trial % 2 * 99 : random_below(random, trial % 3 ? 12 : 40);
        const CellStyle style = {random_below(random, 2), (ColourDepth)random_below(random, 4),
                                 random_below(random, 2)};
        Viewport viewport = {.yaw = 7 * random_uniform(random), .pitch = random_normal(random)};
        CellGrid grid = gallery_draw(figure, width, height, style, &viewport, arena);
        check_well_formed(&grid);

        if (grid.frame_count > 0) {
            const PlotFrame *frame = &grid.frames[random_below(random, grid.frame_count)];
            viewport_zoom(&viewport, frame, exp(4 * random_normal(random)), width / 2, height / 2);
            viewport_pan(&viewport, frame, random_normal(random), random_normal(random) / 3);
            grid = gallery_draw(figure, width, height, style, &viewport, arena);
            check_well_formed(&grid);
        }
    }
}

TEST(every_kind_survives_any_size_style_and_zoom) {
    Random random = random_stream(1, 0);
    for (size_t index = 0; gallery_name(index) != NULL; index++) {
        SCRATCH(arena);
        const Figure figure = gallery_figure(gallery_name(index), arena);
        check_many_sizes(&figure, 40, &random);
    }
}

static Figure awkward_figure(size_t kind, const double *values, size_t count, Arena *arena) {
    static const char *const names[] = {"a", "b", "c", "d"};
    static const int32_t labels[] = {1, 0, 2, 7};
    const PlotGroups groups = {labels, 2};
    const PlotSeries series = {values, 1};
    const PlotPoints points = {count, series, series, .groups = groups};
    Figure figure = {.arena = arena, .equal_aspect = kind == 0};

    switch (kind) {
    case 0:
        figure_add_points(&figure, &points);
        break;
    case 1:
        figure_add_points(&figure, &(PlotPoints){count, series, series, series, .shade = series});
        break;
    case 2:
        chart_histogram(&figure, series, count, &groups);
        break;
    case 3:
        chart_box(&figure, "a", series, count, NULL);
        break;
    case 4:
        chart_bars(&figure, &(BarChart){count, names, .values = values, .optional = count % 2});
        break;
    case 5:
        chart_curve(&figure, values, values, count, values[0], "here");
        break;
    case 6:
        chart_heat_map(&figure, &(PlotHeat){1, count, values, .diverging = count % 2}, names,
                       names);
        break;
    case 7:
        chart_radar(&figure, names, count, values, NULL, 1);
        break;
    case 8:
        chart_silhouette(&figure, values, count, &groups);
        break;
    case 9:
        chart_network(&figure, names, count / 2, values, NULL);
        break;
    default:
        chart_pairs(&figure, (const PlotSeries[]){series, series}, names, 2, &points);
    }
    return figure;
}

TEST(missing_constant_and_extreme_values_draw_cleanly) {
    static const double sets[][4] = {
        {NAN, NAN, NAN, NAN},
        {0, 0, 0, 0},
        {5, 5, NAN, 5},
        {-1e308, 1e308, INFINITY, 1},
        {-1e299, 1e299, 0, 1},
        {1e-320, 2e-320, 0, 0},
        {1e15, 1e15 + 1, 1e15 + 2, 1e15},
        {1e9, 1e9 + 1e-3, 1e9, 1e9},
        {-3, -2, -1, -4},
    };
    Random random = random_stream(2, 0);
    for (size_t trial = 0; trial < 11 * COUNT_OF(sets) * 5; trial++) {
        SCRATCH(arena);
        Error error;
        const Figure figure = awkward_figure(trial % 11, sets[trial / 11 % COUNT_OF(sets)],
                                             trial / 11 / COUNT_OF(sets), arena);
        assert_ok(arena_check(arena, &error), &error);
        check_many_sizes(&figure, 1, &random);

        const CellGrid grid = gallery_draw(&figure, 60, 16, PLAIN, NULL, arena);
        check_well_formed(&grid);
        assert_lacks(gallery_text(&grid, arena), "nan");
        assert_lacks(gallery_text(&grid, arena), "undefined");

        BUFFER(svg);
        assert_ok(document_draw(&figure, &(DocumentOptions){0}, svg, &error), &error);
        assert_lacks(buffer_text(svg), "nan");
    }
}

TEST(odd_text_stays_text_and_keeps_columns_aligned) {
    SCRATCH(arena);
    static const char *const names[] = {"日本語の名前", "e\u0301le\u0300ve", "\x1b[2J=1+1",
                                        "<b>\xff</b>"};
    Figure figure = {.arena = arena, .title = names[2], .x = {.label = names[0]}};
    chart_bars(&figure, &(BarChart){4, names, .values = (const double[]){1, 2, 3, 4}});
    figure_add_note(&figure, names[0]);

    const char *text = text_of(&figure, 60, 12, PLAIN, arena);
    assert_contains(text, "日本語の名前 █");
    assert_contains(text, "       e\u0301le\u0300ve █");
    assert_contains(text, "␛[2J=1+1 █");
    assert_lacks(text, "\x1b");
    assert_lacks(text, "\xff");

    Random random = random_stream(3, 0);
    check_many_sizes(&figure, 100, &random);
}

/* Twelve clusters and noise, where 11 and 12 are a few points at one place inside cluster 1. */
static Figure overplotted(Arena *arena) {
    PlotPoints points = gallery_points(20000, 10, arena);
    double *values = ARENA_COPY(arena, double, points.x.values, 3 * points.count);
    int32_t *labels = ARENA_COPY(arena, int32_t, points.groups.labels, points.count);
    for (size_t row = 0; row < 60; row++) {
        labels[row] = row < 6 ? 11 + (int32_t)row % 2 : 0;
        values[3 * row] = row < 6 ? 2.6 : (double)row - 35;
        values[3 * row + 1] = row < 6 ? 0 : 16;
    }
    points.x.values = values;
    points.y.values = values + 1;
    points.groups = (PlotGroups){labels, 12};

    Figure figure = {.arena = arena};
    figure_add_points(&figure, &points);
    return figure;
}

TEST(small_clusters_that_share_a_cell_stay_visible_on_every_terminal) {
    SCRATCH(arena);
    const Figure figure = overplotted(arena);

    for (int kind = 0; kind < 16; kind++) {
        const CellStyle style = {kind & 1, (ColourDepth)(kind >> 2), kind & 2};
        const CellGrid grid = gallery_draw(&figure, 80, 24, style, NULL, arena);
        const bool by_colour = style.depth == COLOURS_256 && !style.ascii;
        for (size_t group = 0; group <= 12; group++) {
            const uint32_t symbol =
                by_colour && group < 11 ? 0 : palette_symbol(group, style.ascii);
            assert_true(count_inside(&grid, symbol, palette_group(group)) > 0);
        }
    }
}

TEST(groups_differ_in_colour_or_symbol) {
    for (size_t first = 0; first <= (size_t)PALETTE_GROUPS * PALETTE_SYMBOLS; first++) {
        for (size_t second = 0; second < first; second++) {
            const bool few = first <= PALETTE_GROUPS;
            for (int kind = 0; kind < 2; kind++) {
                const bool colour = palette_terminal(palette_group(first), COLOURS_256, kind) !=
                                    palette_terminal(palette_group(second), COLOURS_256, kind);
                const bool symbol = palette_symbol(first, kind) != palette_symbol(second, kind);
                assert_true(few ? colour && symbol : colour || symbol);
            }
        }
    }
    for (int ink = 0; ink < INK_COUNT; ink++) {
        assert_true(palette_terminal((Ink)ink, COLOURS_8, ink % 2) < 8);
        assert_true(palette_terminal((Ink)ink, COLOURS_16, ink % 2) < 16);
        assert_int_equal(palette_terminal((Ink)ink, COLOURS_NONE, false), -1);
    }
}

static int dots_at(const CellGrid *grid, double x, double y) {
    const PlotFrame *frame = &grid->frames[0];
    const PlotWindow window = frame->window;
    const size_t column =
        (size_t)((x - window.left) / (window.right - window.left) * (double)frame->width);
    const size_t line =
        (size_t)((y - window.top) / (window.bottom - window.top) * (double)frame->height);
    return __builtin_popcount(cell_at(grid, frame->column + column, frame->line + line)->character -
                              0x2800);
}

TEST(a_dense_cloud_thins_out_from_its_centre) {
    SCRATCH(arena);
    const PlotPoints points = gallery_points(200000, 1, arena);
    Figure figure = {.arena = arena};
    figure_add_points(&figure, &points);
    const CellGrid grid = gallery_draw(&figure, 80, 24, COLOURED, NULL, arena);

    /* Even two standard deviations out, every dot has points under it. */
    const double centre = 4.8 * sqrt(0.3);
    assert_int_equal(dots_at(&grid, centre, 0), 8);
    assert_in_range(dots_at(&grid, centre + 1.5, 0), 4, 6);
    assert_in_range(dots_at(&grid, centre + 2.5, 0), 1, 2);
}

/* The data coordinates of a cell's centre. */
static void locate(const PlotFrame *frame, size_t column, size_t line, double *x, double *y) {
    const PlotWindow window = frame->window;
    const double across = ((double)column + 0.5 - (double)frame->column) / (double)frame->width;
    const double down = ((double)line + 0.5 - (double)frame->line) / (double)frame->height;
    *x = window.left + across * (window.right - window.left);
    *y = window.top + down * (window.bottom - window.top);
}

TEST(a_point_is_drawn_at_its_ticks) {
    SCRATCH(arena);
    const double values[] = {0, 20, 43};
    Figure figure = {.arena = arena};
    figure_add_points(&figure,
                      &(PlotPoints){3, {values}, {values}, .rows = (const uint32_t[]){7, 8, 9}});
    const CellGrid grid = gallery_draw(&figure, 60, 20, PLAIN, NULL, arena);
    const PlotFrame *frame = &grid.frames[0];

    FramePoint point;
    assert_true(frame_find_row(frame, 8, &point));
    assert_int_equal(cell_at(&grid, point.column, point.line)->character, U'•');
    assert_int_equal(cell_at(&grid, frame->column - 1, point.line)->character, U'┤');
    assert_int_equal(cell_at(&grid, frame->column - 3, point.line)->character, '2');
    assert_int_equal(cell_at(&grid, point.column, frame->line + frame->height)->character, U'┬');
    assert_int_equal(cell_at(&grid, point.column - 1, frame->line + frame->height + 1)->character,
                     '2');

    double x;
    double y;
    locate(frame, point.column, point.line, &x, &y);
    assert_near(x, 20, (frame->window.right - frame->window.left) / (double)frame->width / 2);
    assert_near(y, 20, (frame->window.top - frame->window.bottom) / (double)frame->height / 2);
    assert_false(frame_find_row(frame, 6, &point));
    assert_true(frame_nearest(frame, 59, 0, &point));
    assert_int_equal(point.row, 9);
}

TEST(the_brush_marks_exactly_the_rows_in_its_window) {
    SCRATCH(arena);
    const Figure figure = gallery_figure("scatter", arena);
    const PlotPoints *points = figure_points(&figure);
    CellGrid grid = gallery_draw(&figure, 80, 24, COLOURED, NULL, arena);
    uint8_t *marks = ARENA_ARRAY(arena, uint8_t, points->count);

    PlotWindow box;
    const size_t count = frame_brush(&grid.frames[0], 55, 12, 40, 5, marks, points->count, &box);
    size_t inside = 0;
    for (size_t row = 0; row < points->count; row++) {
        const double x = plot_series_at(points->x, row);
        const double y = plot_series_at(points->y, row);
        assert_int_equal(marks[row],
                         x > box.left && x < box.right && y > box.bottom && y < box.top);
        inside += marks[row];
    }
    assert_int_equal(count, inside);
    assert_true(count > 20);

    assert_int_equal(count_inside(&grid, 0, INK_MARKED), 0);
    grid = gallery_draw(&figure, 80, 24, COLOURED,
                        &(Viewport){.marks = marks, .mark_count = points->count}, arena);
    assert_in_range(count_inside(&grid, 0, INK_MARKED), 20, 16 * 8);
}

TEST(zooming_keeps_the_cursor_on_its_values_and_replays_through_the_axes) {
    SCRATCH(arena);
    Figure figure = gallery_figure("scatter", arena);
    const CellGrid whole = gallery_draw(&figure, 80, 24, PLAIN, NULL, arena);
    const PlotWindow before = whole.frames[0].window;
    double x;
    double y;
    locate(&whole.frames[0], 50, 9, &x, &y);

    Viewport viewport = {0};
    viewport_zoom(&viewport, &whole.frames[0], 4, 50, 9);
    const PlotWindow after = viewport.window;
    assert_near(after.right - after.left, (before.right - before.left) / 4, 1e-12);
    assert_near((x - after.left) * 4, x - before.left, 1e-12);
    assert_near((y - after.top) * 4, y - before.top, 1e-12);

    const CellGrid zoomed = gallery_draw(&figure, 80, 24, PLAIN, &viewport, arena);
    figure.x.zoom[0] = after.left;
    figure.x.zoom[1] = after.right;
    figure.y.zoom[0] = after.top;
    figure.y.zoom[1] = after.bottom;
    assert_string_equal(text_of(&figure, 80, 24, PLAIN, arena), gallery_text(&zoomed, arena));
}

TEST(equal_aspect_makes_a_line_as_long_as_two_columns) {
    SCRATCH(arena);
    const Figure figure = gallery_figure("plain", arena);
    const PlotFrame frame = gallery_draw(&figure, 100, 20, PLAIN, NULL, arena).frames[0];
    assert_near((frame.window.top - frame.window.bottom) / (double)frame.height,
                2 * (frame.window.right - frame.window.left) / (double)frame.width, 1e-9);
}

TEST(a_figure_turns_as_its_viewport_does) {
    SCRATCH(arena);
    Figure figure = gallery_figure("spatial", arena);
    const char *usual = text_of(&figure, 60, 20, PLAIN, arena);
    const CellGrid turned =
        gallery_draw(&figure, 60, 20, PLAIN, &(Viewport){.yaw = 1, .pitch = 0.25}, arena);
    figure.yaw = 1;
    figure.pitch = 0.25;
    assert_string_equal(text_of(&figure, 60, 20, PLAIN, arena), gallery_text(&turned, arena));
    assert_string_not_equal(usual, gallery_text(&turned, arena));
}

TEST(colour_is_written_only_when_the_style_has_it) {
    SCRATCH(arena);
    const Figure figure = gallery_figure("scatter", arena);
    assert_lacks(text_of(&figure, 60, 20, PLAIN, arena), "\x1b");
    assert_contains(text_of(&figure, 60, 20, COLOURED, arena), "\x1b[0;38;5;214m");
    assert_contains(text_of(&figure, 60, 20, (CellStyle){.depth = COLOURS_16}, arena),
                    "\x1b[0;93m");
    assert_contains(text_of(&figure, 60, 20, (CellStyle){.depth = COLOURS_8}, arena), "\x1b[0;33m");
}

/* The ink of the middle cell, where a sparse sheet of group 1 and a dense one of group 2 overlap.
 */
static Ink ink_in_front(double yaw, Arena *arena) {
    enum {
        SIDE = 40,
        SHEET = SIDE * SIDE,
        COUNT = 3 * SHEET
    };
    double *values = ARENA_ARRAY(arena, double, (size_t)3 * COUNT);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, COUNT);
    for (size_t point = 0; point < COUNT; point++) {
        const size_t row = point % SHEET / SIDE;
        labels[point] = point < SHEET ? 1 : 2;
        values[3 * point] = (double)(point % SIDE);
        values[3 * point + 1] = labels[point];
        values[3 * point + 2] = (double)row;
    }
    Figure figure = {.arena = arena, .yaw = yaw};
    figure_add_points(
        &figure,
        &(PlotPoints){COUNT, {values, 3}, {values + 1, 3}, {values + 2, 3}, .groups = {labels, 2}});
    const CellGrid grid = gallery_draw(&figure, 60, 20, COLOURED, NULL, arena);
    const PlotFrame frame = grid.frames[0];
    return (Ink)cell_at(&grid, frame.column + frame.width / 2, frame.line + frame.height / 2)
        ->foreground;
}

TEST(in_three_dimensions_the_nearer_group_hides_the_farther) {
    SCRATCH(arena);
    assert_int_equal(ink_in_front(0.55, arena), palette_group(1));
    assert_int_equal(ink_in_front(0.55 + M_PI, arena), palette_group(2));
}
