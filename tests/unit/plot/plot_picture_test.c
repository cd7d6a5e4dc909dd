#include "plot/charts.h"
#include "plot/picture.h"
#include "support/check.h"
#include "support/gallery.h"

#include "base/macros.h"

#include <math.h>
#include <png.h>
#include <sixel.h>
#include <stdlib.h>
#include <string.h>

static const PictureStyle light = {10, 20, 0xffffff, true};
static const PictureStyle dark = {9, 19, 0x14161a, false};
static const PictureBudget ample = {PICTURE_PNG, SIZE_MAX};

static Picture draw(const Figure *figure, PictureStyle style, Viewport viewport,
                    PictureBudget budget, Arena *arena) {
    Picture picture;
    Error error;
    assert_ok(picture_draw(figure, 90, 30, style, &viewport, budget, arena, &picture, &error),
              &error);
    return picture;
}

static uint32_t rgb_at(const Picture *picture, size_t index) {
    return picture->palette[picture->pixels[index]];
}

static size_t count_pixels(const Picture *picture, uint32_t rgb) {
    size_t count = 0;
    for (size_t index = 0; index < picture->width * picture->height; index++) {
        count += rgb_at(picture, index) == rgb;
    }
    return count;
}

static bool cell_holds(const Picture *picture, FramePoint point, uint32_t rgb) {
    bool holds = false;
    for (size_t place = 0; place < light.cell_width * light.cell_height; place++) {
        const size_t x = point.column * light.cell_width + place % light.cell_width;
        const size_t y = point.line * light.cell_height + place / light.cell_width;
        holds |= rgb_at(picture, y * picture->width + x) == rgb;
    }
    return holds;
}

TEST(every_kind_is_drawn_in_any_detail_and_at_any_size) {
    for (size_t index = 0; gallery_name(index) != NULL; index++) {
        SCRATCH(arena);
        Error error;
        const Figure figure = gallery_figure(gallery_name(index), arena);
        const Picture fine = draw(&figure, light, (Viewport){0}, ample, arena);
        Picture coarse =
            draw(&figure, dark, (Viewport){0}, (PictureBudget){PICTURE_SIXEL, 1}, arena);
        assert_true(count_pixels(&fine, light.paper) < fine.width * fine.height);
        assert_true(count_pixels(&coarse, dark.paper) < coarse.width * coarse.height);
        assert_ok(picture_draw(&figure, 1, 1, dark, &(Viewport){0}, ample, arena, &coarse, &error),
                  &error);
    }
}

TEST(a_row_is_found_in_the_cell_where_its_mark_is_drawn) {
    SCRATCH(arena);
    Figure figure = {.arena = arena};
    PlotPoints points = gallery_points(30, 3, arena);
    figure_add_points(&figure, &points);
    const Picture picture = draw(&figure, light, (Viewport){0}, (PictureBudget){.bytes = 1}, arena);

    CellGrid grid;
    Error error;
    assert_ok(picture_lay_out(&figure, 90, 30, light, &(Viewport){0}, arena, &grid, &error),
              &error);
    for (uint32_t row = 0; row < points.count; row++) {
        FramePoint point;
        assert_true(frame_find_row(grid.frames, row, &point));
        const Ink ink = palette_group((size_t)points.groups.labels[row]);
        assert_true(cell_holds(&picture, point, palette_rgb(ink)));
    }
}

TEST(bars_keep_their_colours_and_proportion) {
    SCRATCH(arena);
    Figure figure = {.arena = arena};
    chart_bars(&figure, &(BarChart){2, (const char *const[]){"a", "b"},
                                    .values = (const double[]){3, 1}, .colouring = BARS_BY_NAME});
    const Picture picture = draw(&figure, dark, (Viewport){0}, ample, arena);

    /* xterm's colours 33 and 214, which the text beside the picture has for these groups. */
    assert_near((double)count_pixels(&picture, 0x0087ff) / (double)count_pixels(&picture, 0xffaf00),
                3, 0.1);
}

TEST(marked_rows_keep_their_colour_while_the_rest_recede) {
    const size_t counts[] = {2000, 60000};
    for (size_t index = 0; index < COUNT_OF(counts); index++) {
        SCRATCH(arena);
        Figure figure = {.arena = arena};
        PlotPoints points = gallery_points(counts[index], 3, arena);
        figure_add_points(&figure, &points);
        uint8_t *marks = ARENA_ARRAY(arena, uint8_t, points.count);
        for (size_t row = 0; row < points.count; row++) {
            marks[row] = points.groups.labels[row] == 2;
        }
        const Viewport viewport = {.marks = marks, .mark_count = points.count};
        const Picture picture = draw(&figure, light, viewport, (PictureBudget){.bytes = 1}, arena);

        const Picture plain =
            draw(&figure, light, (Viewport){0}, (PictureBudget){.bytes = 1}, arena);
        const uint32_t first = palette_rgb(palette_group(1));
        const uint32_t second = palette_rgb(palette_group(2));

        /* The legend keeps some of the first. */
        assert_true(10 * count_pixels(&picture, first) < count_pixels(&plain, first));
        assert_true(count_pixels(&picture, second) >= count_pixels(&plain, second));
    }
}

static void expect_png_holds(const Picture *picture, Arena *arena) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint32_t *read = ARENA_ARRAY(arena, uint32_t, picture->width * picture->height);
    assert_true(png_image_begin_read_from_memory(&image, picture->file, picture->file_size));
    image.format = PNG_FORMAT_BGRA;
    assert_true(png_image_finish_read(&image, NULL, read, 0, NULL));
    for (size_t index = 0; index < picture->width * picture->height; index++) {
        const uint32_t opacity = picture->pixels[index] == PICTURE_PAPER ? 0 : 0xff000000;
        assert_int_equal(read[index], opacity | rgb_at(picture, index));
    }
}

TEST(libpng_and_libsixel_read_back_what_was_drawn) {
    SCRATCH(arena);
    Figure figure = {.arena = arena};
    PlotPoints points = gallery_points(20000, 5, arena);
    figure_add_points(&figure, &points);

    Picture picture = draw(&figure, dark, (Viewport){0}, ample, arena);
    expect_png_holds(&picture, arena);

    picture = draw(&figure, dark, (Viewport){0}, (PictureBudget){PICTURE_SIXEL, 30000}, arena);
    assert_in_range(picture.file_size, 1, 30000);
    unsigned char *pixels;
    unsigned char *palette;
    int size[3];
    assert_int_equal(sixel_decode_raw((unsigned char *)picture.file, (int)picture.file_size,
                                      &pixels, &size[0], &size[1], &palette, &size[2], NULL),
                     SIXEL_OK);
    assert_int_equal(size[0] * size[1], picture.width * picture.height);
    for (size_t index = 0; index < 3 * picture.width * picture.height; index++) {
        /* Sixel gives a channel in hundredths. */
        const uint32_t channel = rgb_at(&picture, index / 3) >> (16 - 8 * (index % 3)) & 0xff;
        const unsigned char decoded = palette[(size_t)3 * pixels[index / 3] + index % 3];
        assert_near(decoded, channel, 2.55);
    }
    free(pixels);
    free(palette);
}

/* Blank stretches, runs and noise, in colours whose red in hundredths is their place. */
static Picture random_picture(Random *random, Arena *arena) {
    Picture picture = {.width = 1 + random_below(random, 300),
                       .height = 1 + random_below(random, 20),
                       .colour_count = 1 + random_below(random, 100)};
    const size_t count = picture.width * picture.height;
    picture.pixels = ARENA_ARRAY(arena, uint8_t, count);
    for (size_t place = 0; place < picture.colour_count; place++) {
        picture.palette[place] = (uint32_t)lround(2.55 * (double)place) << 16;
    }
    const size_t run = 1 + random_below(random, 60);
    const size_t blank_thirds = random_below(random, 3);
    for (size_t index = 0, colour = 0; index < count; index++) {
        if (random_below(random, run) == 0) {
            const bool is_blank = random_below(random, 3) < blank_thirds;
            colour = is_blank ? PICTURE_PAPER : random_below(random, picture.colour_count);
        }
        picture.pixels[index] = (uint8_t)colour;
    }
    return picture;
}

TEST(libsixel_reads_back_any_part_of_any_picture_on_another_paper) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        SCRATCH(arena);
        BUFFER(bytes);
        Error error;
        Random random = random_stream(seed, 0);
        const Picture picture = random_picture(&random, arena);
        PicturePart part = {random_below(&random, picture.width),
                            random_below(&random, picture.height)};
        part.width = 1 + random_below(&random, picture.width - part.left);
        part.height = 1 + random_below(&random, picture.height - part.top);
        assert_ok(picture_add_sixel(&picture, part, 0xff0000, bytes, &error), &error);

        unsigned char *pixels;
        unsigned char *palette;
        int size[3];
        assert_int_equal(sixel_decode_raw((unsigned char *)bytes->bytes, (int)bytes->length,
                                          &pixels, &size[0], &size[1], &palette, &size[2], NULL),
                         SIXEL_OK);
        assert_int_equal(size[0], part.width);
        assert_int_equal(size[1], part.height);
        for (size_t index = 0; index < part.width * part.height; index++) {
            const size_t line = part.top + index / part.width;
            const uint8_t colour =
                picture.pixels[line * picture.width + part.left + index % part.width];
            assert_int_equal(lround(palette[(size_t)3 * pixels[index]] / 2.55),
                             colour == PICTURE_PAPER ? 100 : colour);
        }
        free(pixels);
        free(palette);
    }
}

/* A budget of one byte is tried in the finest detail first, whose densities then serve again. */
TEST(a_crowd_that_is_drawn_again_in_less_detail_keeps_its_core_in_place) {
    SCRATCH(arena);
    Figure figure = {.arena = arena};
    PlotPoints points = gallery_points(60000, 3, arena);
    figure_add_points(&figure, &points);
    const Picture fine = draw(&figure, light, (Viewport){0}, ample, arena);
    const Picture coarse = draw(&figure, light, (Viewport){0}, (PictureBudget){.bytes = 1}, arena);
    assert_true(coarse.file_size < fine.file_size);

    /* The largest group reaches the top contour, which can only widen as the dots get fewer. */
    const uint32_t rgb = palette_rgb(palette_group(1));
    size_t shared = 0;
    for (size_t index = 0; index < fine.width * fine.height; index++) {
        shared += rgb_at(&fine, index) == rgb && rgb_at(&coarse, index) == rgb;
    }
    assert_true(shared > 1000 && 10 * shared > 9 * count_pixels(&fine, rgb));
}

TEST(libpng_reads_back_a_picture_large_enough_to_be_judged_by_a_sample) {
    SCRATCH(arena);
    Error error;
    Figure figure = {.arena = arena};
    PlotPoints points = gallery_points(60000, 3, arena);
    figure_add_points(&figure, &points);
    Picture picture;
    assert_ok(picture_draw(&figure, 158, 44, light, &(Viewport){0},
                           (PictureBudget){PICTURE_PNG, 39000}, arena, &picture, &error),
              &error);
    assert_in_range(picture.file_size, 1, 39000);
    expect_png_holds(&picture, arena);
}
