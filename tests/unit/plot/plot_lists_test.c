/* Whatever the size, the style and the zoom, a name stands beside its own values and no others. */
#include "base/random.h"
#include "plot/charts.h"
#include "plot/document.h"
#include "support/check.h"
#include "support/gallery.h"

#include <math.h>

enum {
    TRIALS = 150,
    MOVES = 5,
    MOST_NAMES = 150,
    NAME_WIDTH = 4, /* a letter and three digits */
};

static const size_t NONE = SIZE_MAX;

typedef struct Screen {
    size_t width;
    size_t height;
    CellStyle style;
} Screen;

/* From the inside of the plot pane on a screen of 40 by 12. */
static Screen random_screen(Random *random) {
    return (Screen){38 + random_below(random, 100),
                    8 + random_below(random, random_below(random, 2) ? 8 : 40),
                    {random_below(random, 2), random_below(random, 2) ? COLOURS_256 : COLOURS_16}};
}

static CellGrid draw(const Figure *figure, Screen screen, const Viewport *viewport, Arena *arena) {
    return gallery_draw(figure, screen.width, screen.height, screen.style, viewport, arena);
}

static void move_at_random(Viewport *viewport, const CellGrid *grid, Random *random) {
    const PlotFrame *frame = &grid->frames[random_below(random, grid->frame_count)];
    if (random_below(random, 2)) {
        viewport_pan(viewport, frame, random_normal(random) / 4, random_normal(random));
    } else {
        viewport_zoom(viewport, frame, exp(random_normal(random)),
                      frame->column + random_below(random, frame->width),
                      frame->line + random_below(random, frame->height));
    }
}

static const char *const *make_names(char letter, size_t count, Arena *arena) {
    const char **names = ARENA_ARRAY(arena, const char *, count);
    for (size_t index = 0; index < count; index++) {
        names[index] = arena_format(arena, "%c%03zu", letter, index);
    }
    return names;
}

static const double *make_values(size_t count, Random *random, Arena *arena) {
    double *values = ARENA_ARRAY(arena, double, count);
    for (size_t index = 0; index < count; index++) {
        values[index] = 2 * random_uniform(random) - 1;
    }
    return values;
}

static const PlotCell *cell_at(const CellGrid *grid, size_t column, size_t line) {
    return &grid->cells[line * grid->width + column];
}

/* The number in the name that starts at a cell, or NONE. */
static size_t name_at(const CellGrid *grid, char letter, size_t column, size_t line) {
    if (column + NAME_WIDTH > grid->width ||
        cell_at(grid, column, line)->character != (uint32_t)letter) {
        return NONE;
    }
    size_t number = 0;
    for (size_t place = 1; place < NAME_WIDTH; place++) {
        const uint32_t digit = cell_at(grid, column + place, line)->character - '0';
        if (digit > 9) {
            return NONE;
        }
        number = 10 * number + digit;
    }
    return number;
}

/* The one name on a line. */
static size_t row_on(const CellGrid *grid, size_t line) {
    size_t found = NONE;
    for (size_t column = 0; column < grid->width; column++) {
        const size_t row = name_at(grid, 'R', column, line);
        assert_true(row == NONE || found == NONE);
        found = row != NONE ? row : found;
    }
    return found;
}

/* Flags the rows that a frame names, and returns how many they are. */
static size_t flag_rows(const CellGrid *grid, const PlotFrame *frame, bool *flags) {
    size_t count = 0;
    for (size_t line = frame->line; line < frame->line + frame->height; line++) {
        if (row_on(grid, line) != NONE) {
            flags[row_on(grid, line)] = true;
            count++;
        }
    }
    return count;
}

/* Some are named; and if not all, a note has the count that is really there. */
static void check_count_is_said(const CellGrid *grid, size_t count, Arena *arena) {
    bool flags[MOST_NAMES] = {0};
    const size_t shown = flag_rows(grid, &grid->frames[0], flags);
    const PlotList list = grid->frames[0].lists[1];
    assert_true(shown > 0);
    assert_int_equal(shown, list.end - list.begin);

    if (shown < count) {
        CellGrid plain = *grid;
        plain.style.depth = COLOURS_NONE;
        const char *text = gallery_text(&plain, arena);
        assert_contains(text, list.begin > 0 ? arena_format(arena, " %zu-%zu of %zu",
                                                            list.begin + 1, list.end, count)
                                             : arena_format(arena, " %zu ", shown));
        assert_contains(text, arena_format(arena, " of %zu", count));
    }
}

/* Every cell that has a row's name to its left and a letter of a column's name below. */
static size_t check_tiles(const CellGrid *grid, const PlotHeat *heat) {
    const PlotFrame *frame = &grid->frames[0];
    size_t checked = 0;
    for (size_t start = 0; start < grid->width; start++) {
        const size_t column = name_at(grid, 'C', start, frame->line + frame->height);
        for (size_t place = 0; column != NONE && place < frame->height * NAME_WIDTH; place++) {
            const size_t line = frame->line + place / NAME_WIDTH;
            const size_t row = row_on(grid, line);
            const PlotCell *cell = cell_at(grid, start + place % NAME_WIDTH, line);
            const bool tinted = grid->style.depth == COLOURS_256;
            if (row == NONE || (!tinted && cell->foreground == INK_TEXT)) {
                continue;
            }
            const Ink ink = palette_diverging(heat->values[row * heat->columns + column]);
            assert_int_equal(tinted ? cell->background : cell->foreground, ink);
            assert_true(cell->character != U'▀');
            checked++;
        }
    }
    return checked;
}

TEST(a_heat_map_shows_each_name_beside_its_own_cells) {
    Random random = random_stream(30, 0);
    size_t checked = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        SCRATCH(arena);
        const size_t rows = 1 + random_below(&random, MOST_NAMES);
        const size_t columns = 1 + random_below(&random, trial % 2 ? 6 : MOST_NAMES);
        const PlotHeat heat = {rows, columns, make_values(rows * columns, &random, arena),
                               -1,   1,       true};
        Figure figure = {.arena = arena, .title = "heat"};
        chart_heat_map(&figure, &heat, make_names('R', rows, arena),
                       make_names('C', columns, arena));

        const Screen screen = random_screen(&random);
        Viewport viewport = {0};
        for (size_t move = 0; move < MOVES; move++) {
            const CellGrid grid = draw(&figure, screen, &viewport, arena);
            checked += check_tiles(&grid, &heat);
            check_count_is_said(&grid, rows, arena);
            move_at_random(&viewport, &grid, &random);
        }
    }
    assert_true(checked > (size_t)TRIALS * MOVES * 20);
}

/* On a named line the bar's ink reaches from zero to the value, to within a cell. */
static void check_bars(const CellGrid *grid, const PlotFrame *frame, const double *values) {
    const double cell = (frame->window.right - frame->window.left) / (double)frame->width;
    for (size_t line = frame->line; line < frame->line + frame->height; line++) {
        const size_t row = row_on(grid, line);
        for (size_t step = 0; row != NONE && step < frame->width; step++) {
            const double x = frame->window.left + ((double)step + 0.5) * cell;
            const double outside = fmax(fmin(values[row], 0) - x, x - fmax(values[row], 0));
            const Ink ink = cell_at(grid, frame->column + step, line)->foreground;
            const Ink own = values[row] < 0 ? INK_NEGATIVE : INK_POSITIVE;
            assert_true(ink != (own == INK_NEGATIVE ? INK_POSITIVE : INK_NEGATIVE));
            assert_true(fabs(outside) <= cell || (ink == own) == (outside < 0));
        }
    }
}

static Figure make_bars(const double *values, size_t count, size_t series, bool optional,
                        Arena *arena) {
    Figure figure = {.arena = arena, .title = "bars"};
    chart_bars(&figure,
               &(BarChart){count, make_names('R', count, arena), series, .values = values,
                           .colouring = BARS_BY_SIGN, .optional = optional, .value_label = "z"});
    return figure;
}

TEST(bars_in_every_panel_stand_beside_their_names_wherever_one_zooms) {
    Random random = random_stream(31, 0);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        SCRATCH(arena);
        const size_t count = 1 + random_below(&random, trial % 3 ? MOST_NAMES : 8);
        const size_t series = 1 + random_below(&random, 8);
        const double *values = make_values(series * count, &random, arena);
        const Figure figure = make_bars(values, count, series, trial % 2, arena);

        const Screen screen = random_screen(&random);
        Viewport viewport = {0};
        for (size_t move = 0; move < MOVES; move++) {
            const CellGrid grid = draw(&figure, screen, &viewport, arena);
            for (size_t index = 0; index < grid.frame_count; index++) {
                const PlotFrame *frame = &grid.frames[index];
                check_bars(&grid, frame, values + frame->panel * count);
                assert_near(frame->window.left, grid.frames[0].window.left, 0);
            }
            check_count_is_said(&grid, count, arena);
            move_at_random(&viewport, &grid, &random);
        }
    }
}

TEST(paging_shows_every_name_from_the_strongest_down) {
    Random random = random_stream(32, 0);
    for (size_t trial = 0; trial < TRIALS / 5; trial++) {
        SCRATCH(arena);
        const double *values = make_values(MOST_NAMES, &random, arena);
        Figure figure = {.arena = arena};
        if (trial % 2) {
            figure = make_bars(values, MOST_NAMES, 1, true, arena);
        } else {
            chart_heat_map(&figure, &(PlotHeat){MOST_NAMES, 1, values, .diverging = true},
                           make_names('R', MOST_NAMES, arena), make_names('C', 1, arena));
        }

        const Screen screen = random_screen(&random);
        Viewport viewport = {0};
        bool seen[MOST_NAMES] = {0};
        double strongest_unseen = 1;
        for (size_t page = 0; strongest_unseen > 0; page++) {
            const CellGrid grid = draw(&figure, screen, &viewport, arena);
            flag_rows(&grid, &grid.frames[0], seen);
            viewport_pan(&viewport, &grid.frames[0], 0, -1);

            double weakest_seen = 1;
            strongest_unseen = 0;
            for (size_t row = 0; row < MOST_NAMES; row++) {
                weakest_seen = fmin(weakest_seen, seen[row] ? fabs(values[row]) : 1);
                strongest_unseen = fmax(strongest_unseen, seen[row] ? 0 : fabs(values[row]));
            }
            assert_true(weakest_seen > strongest_unseen && page < MOST_NAMES);
        }
    }
}

/* Group g has g * g rows, so that the first ones are far thinner than a line. */
static PlotGroups make_groups(size_t count, size_t *rows, Arena *arena) {
    int32_t *labels = NULL;
    *rows = 0;
    for (size_t group = 1; group <= count; group++) {
        for (size_t member = 0; member < group * group; member++) {
            ARENA_APPEND(arena, labels, *rows, (int32_t)group);
        }
    }
    return (PlotGroups){labels, count, make_names('R', count + 1, arena)};
}

static Figure make_grouped(size_t kind, size_t count, Arena *arena) {
    size_t rows;
    const PlotGroups groups = make_groups(count, &rows, arena);
    double *values = ARENA_ARRAY(arena, double, rows);
    for (size_t row = 0; row < rows; row++) {
        values[row] = 0.5 + 0.1 * (double)(row % 5);
    }

    Figure figure = {.arena = arena};
    if (kind == 0) {
        chart_silhouette(&figure, values, rows, &groups);
    } else {
        chart_box(&figure, NULL, (PlotSeries){values}, rows, &groups);
    }
    figure.key_count = 0;
    return figure;
}

TEST(blades_and_boxes_have_the_colour_of_the_name_on_their_line) {
    Random random = random_stream(33, 0);
    for (size_t trial = 0; trial < TRIALS / 2; trial++) {
        SCRATCH(arena);
        const size_t count = 2 + random_below(&random, 30);
        const Figure figure = make_grouped(trial % 2, count, arena);
        const Screen screen = random_screen(&random);
        Viewport viewport = {0};

        for (size_t move = 0; move < MOVES; move++) {
            const CellGrid grid = draw(&figure, screen, &viewport, arena);
            const PlotFrame *frame = &grid.frames[0];
            for (size_t place = 0; place < frame->height * frame->width; place++) {
                const size_t line = frame->line + place / frame->width;
                const Ink ink =
                    cell_at(&grid, frame->column + place % frame->width, line)->foreground;
                assert_true(ink < INK_GROUP || row_on(&grid, line) == NONE ||
                            ink == palette_group(row_on(&grid, line)));
            }
            check_count_is_said(&grid, count, arena);
            move_at_random(&viewport, &grid, &random);
        }
    }
}

TEST(a_thin_band_of_a_heat_map_keeps_its_own_values) {
    SCRATCH(arena);
    enum {
        ROWS = 200
    };
    static const PlotBand bands[] = {{-0.5, 99.5}, {99.5, 100.5}, {100.5, ROWS - 0.5}};
    double values[ROWS] = {[100] = 1};
    Figure figure = {.arena = arena};
    chart_heat_map(&figure, &(PlotHeat){ROWS, 1, values, 0, 1}, NULL, NULL);
    figure_name_axis(&figure, &figure.y, make_names('R', 3, arena), 3);
    figure.y.bands = bands;
    figure.y.hidden = false;

    const CellGrid grid = draw(&figure, (Screen){40, 10, {.depth = COLOURS_256}}, NULL, arena);
    const PlotFrame *frame = &grid.frames[0];
    check_count_is_said(&grid, 3, arena);
    for (size_t line = frame->line; line < frame->line + frame->height; line++) {
        assert_int_equal(cell_at(&grid, frame->column, line)->background,
                         palette_ramp(row_on(&grid, line) == 1));
    }
}

TEST(zooming_into_a_tree_unfolds_those_leaves) {
    SCRATCH(arena);
    PlotMerge merges[MOST_NAMES - 1];
    for (uint32_t index = 0; index + 1 < MOST_NAMES; index++) {
        merges[index] = (PlotMerge){index > 0 ? MOST_NAMES + index - 1 : 0, index + 1, index + 1};
    }
    Figure figure = {.arena = arena};
    chart_dendrogram(&figure,
                     &(PlotTree){MOST_NAMES, merges, .labels = make_names('R', MOST_NAMES, arena)},
                     (double)NAN);
    figure_zoom(&figure, 0, (double[2]){0}, (double[]){19.5, 24.5}, (bool[2]){0});

    const CellGrid grid = draw(&figure, (Screen){60, 12}, NULL, arena);
    bool named[MOST_NAMES] = {0};
    assert_int_equal(flag_rows(&grid, &grid.frames[0], named), 5);
    assert_true(named[20] && named[24]);
}

TEST(pairs_move_along_their_row_and_their_column) {
    SCRATCH(arena);
    const PlotPoints points = gallery_points(50, 2, arena);
    Figure figure = {.arena = arena};
    chart_pairs(&figure, (const PlotSeries[]){points.x, points.y, points.x},
                make_names('R', 3, arena), 3, &points);

    /* The panel in the last row and the first column. */
    figure_zoom(&figure, 6, (double[]){1, 2}, (double[]){3, 4}, (bool[2]){0});
    for (size_t panel = 0; panel < 9; panel++) {
        assert_near(figure.panels[panel]->x.zoom[1], panel % 3 == 0 ? 2 : 0, 0);
        assert_near(figure.panels[panel]->y.zoom[1], panel == 6 || panel == 7 ? 4 : 0, 0);
    }
}

TEST(on_paper_an_excerpt_is_the_figure_of_just_those_rows) {
    SCRATCH(arena);
    Random random = random_stream(34, 0);
    const char *const *rows = make_names('R', MOST_NAMES, arena);
    const char *const *columns = make_names('C', 3, arena);
    const double *values = make_values((size_t)3 * MOST_NAMES, &random, arena);

    Figure whole = {.arena = arena};
    chart_heat_map(&whole, &(PlotHeat){MOST_NAMES, 3, values, -1, 1, true}, rows, columns);
    figure_zoom(&whole, 0, (double[2]){0}, (double[]){9.7, 19.2}, (bool[2]){0});
    Figure part = {.arena = arena};
    chart_heat_map(&part, &(PlotHeat){10, 3, values + 30, -1, 1, true}, rows + 10, columns);
    figure_add_note(&part, "Showing rows 11-20 of 150");

    for (DocumentFormat format = DOCUMENT_SVG; format <= DOCUMENT_PNG; format++) {
        BUFFER(first);
        BUFFER(second);
        Error error;
        const DocumentOptions options = {format, .dpi = 40};
        assert_ok(document_draw(&whole, &options, first, &error), &error);
        assert_ok(document_draw(&part, &options, second, &error), &error);
        assert_int_equal(first->length, second->length);
        assert_memory_equal(first->bytes, second->bytes, first->length);
    }
}
