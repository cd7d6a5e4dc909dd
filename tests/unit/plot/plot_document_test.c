#include "plot/charts.h"
#include "plot/document.h"
#include "support/check.h"
#include "support/gallery.h"

#include <cairo.h>
#include <expat.h>
#include <string.h>

static Buffer draw(const Figure *figure, DocumentOptions options, Arena *arena) {
    BUFFER(bytes);
    Error error;
    assert_ok(document_draw(figure, &options, bytes, &error), &error);
    return (Buffer){.bytes = ARENA_COPY(arena, char, buffer_text(bytes), bytes->length + 1),
                    .length = bytes->length};
}

static void check_xml(Buffer svg) {
    XML_Parser parser = XML_ParserCreate(NULL);
    const enum XML_Status status = XML_Parse(parser, svg.bytes, (int)svg.length, true);
    XML_ParserFree(parser);
    assert_int_equal(status, XML_STATUS_OK);
}

static cairo_status_t read_bytes(void *context, unsigned char *bytes, unsigned int length) {
    char **place = context;
    memcpy(bytes, *place, length);
    *place += length;
    return CAIRO_STATUS_SUCCESS;
}

static size_t count_pixels(cairo_surface_t *image, uint32_t rgb) {
    const uint32_t *pixels = (const uint32_t *)cairo_image_surface_get_data(image);
    size_t count = 0;
    for (int index = 0;
         index < cairo_image_surface_get_width(image) * cairo_image_surface_get_height(image);
         index++) {
        count += (pixels[index] & 0xffffff) == rgb;
    }
    return count;
}

TEST(every_kind_is_well_formed_svg_at_any_size) {
    for (size_t index = 0; gallery_name(index) != NULL; index++) {
        SCRATCH(arena);
        const Figure figure = gallery_figure(gallery_name(index), arena);
        check_xml(draw(&figure, (DocumentOptions){.dpi = 40}, arena));
        check_xml(draw(&figure, (DocumentOptions){.width = 1, .height = 1, .dpi = 40}, arena));
    }
}

TEST(the_same_figure_gives_the_same_bytes) {
    SCRATCH(arena);
    const Figure figure = gallery_figure("plain", arena);
    static const char *const starts[] = {"<?xml", "%PDF-", "\x89PNG\r"};

    for (int format = DOCUMENT_SVG; format <= DOCUMENT_PNG; format++) {
        const DocumentOptions options = {.format = (DocumentFormat)format, .dpi = 60};
        const Buffer first = draw(&figure, options, arena);
        const Buffer second = draw(&figure, options, arena);
        assert_memory_equal(first.bytes, starts[format], 5);
        assert_int_equal(first.length, second.length);
        assert_memory_equal(first.bytes, second.bytes, first.length);
        assert_null(memmem(first.bytes, first.length, "Date", 4));
    }
}

TEST(a_picture_has_its_size_and_bars_in_proportion) {
    SCRATCH(arena);
    Figure figure = {.arena = arena};
    chart_bars(&figure, &(BarChart){2, (const char *const[]){"a", "b"},
                                    .values = (const double[]){3, 1}, .colouring = BARS_BY_NAME});
    Buffer png = draw(&figure, (DocumentOptions){DOCUMENT_PNG, 5, 3, 120}, arena);

    cairo_surface_t *image = cairo_image_surface_create_from_png_stream(read_bytes, &png.bytes);
    assert_int_equal(cairo_image_surface_get_width(image), 600);
    assert_int_equal(cairo_image_surface_get_height(image), 360);
    assert_near((double)count_pixels(image, palette_rgb(palette_group(1))) /
                    (double)count_pixels(image, palette_rgb(palette_group(2))),
                3, 0.1);
    cairo_surface_destroy(image);
}

TEST(text_never_becomes_markup) {
    SCRATCH(arena);
    static const char *const names[] = {"<script>alert(1)</script>", "\" onload=\"x",
                                        "日本\xff\x1b[2J\xef\xbf\xbf"};
    Figure figure = {.arena = arena, .title = names[0], .x = {.label = names[2]}};
    chart_bars(&figure, &(BarChart){3, names, .values = (const double[]){1, 2, 3}});

    const Buffer svg = draw(&figure, (DocumentOptions){0}, arena);
    check_xml(svg);
    assert_lacks(svg.bytes, "script");
    assert_lacks(svg.bytes, "onload");
    assert_true(draw(&figure, (DocumentOptions){DOCUMENT_PDF}, arena).length > 0);
}

TEST(an_inline_svg_keeps_to_its_own_ids) {
    SCRATCH(arena);
    const Figure figure = gallery_figure("plain", arena);
    const Buffer svg = draw(&figure, (DocumentOptions){.dpi = 40, .inline_id = "f7"}, arena);
    assert_memory_equal(svg.bytes, "<svg", 4);

    size_t references = 0;
    for (const char *id = strchr(svg.bytes, '#'); id != NULL; id = strchr(id + 1, '#')) {
        assert_memory_equal(id, "#f7-", 4);
        assert_contains(svg.bytes,
                        arena_format(arena, " id=\"%.*s\"", (int)strcspn(id + 1, "\")"), id + 1));
        references++;
    }
    assert_true(references > 10);
}

/* Twelve groups strewn evenly are the hardest picture to pack. */
TEST(a_million_points_stay_under_two_megabytes) {
    SCRATCH(arena);
    enum {
        COUNT = 1000000
    };
    double *values = ARENA_ARRAY(arena, double, COUNT + 1);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, COUNT);
    Random random = random_stream(6, 0);
    for (size_t index = 0; index < COUNT; index++) {
        values[index] = random_uniform(&random);
        labels[index] = 1 + (int32_t)random_below(&random, 12);
    }
    Figure figure = {.arena = arena};
    figure_add_points(&figure,
                      &(PlotPoints){COUNT, {values}, {values + 1}, .groups = {labels, 12}});

    assert_in_range(draw(&figure, (DocumentOptions){DOCUMENT_SVG}, arena).length, 100000, 2000000);
    assert_in_range(draw(&figure, (DocumentOptions){DOCUMENT_PDF}, arena).length, 100000, 2000000);
}

static Buffer picture_of_title(const char *title, Arena *arena) {
    const Figure figure = {.arena = arena, .title = title, .x.hidden = true, .y.hidden = true};
    return draw(&figure, (DocumentOptions){DOCUMENT_PNG, 2, 1, 144}, arena);
}

static int height_of_ink(const char *title, Arena *arena) {
    Buffer png = picture_of_title(title, arena);
    cairo_surface_t *image = cairo_image_surface_create_from_png_stream(read_bytes, &png.bytes);
    const uint32_t *pixel = (const uint32_t *)cairo_image_surface_get_data(image);
    int height = 0;
    for (int row = 0; row < cairo_image_surface_get_height(image); row++) {
        bool inked = false;
        for (int column = 0; column < cairo_image_surface_get_width(image); column++) {
            inked |= (*pixel++ & 0xff) < 0xc0;
        }
        height += inked;
    }
    cairo_surface_destroy(image);
    return height;
}

/* The Chinese for one is a level stroke, where a missing letter is a tall box. This needs a font
 * with Chinese to be installed. */
TEST(letters_that_the_usual_font_lacks_come_from_another) {
    SCRATCH(arena);
    assert_in_range(height_of_ink("\u4e00", arena), 1, 6);
    assert_in_range(height_of_ink("\U0010FF00", arena), 12, 40);
}

TEST(a_picture_records_its_resolution) {
    SCRATCH(arena);
    const Buffer png = picture_of_title("", arena);

    /* 144 dots in an inch are 5,669 in a metre. */
    assert_memory_equal(png.bytes + 33, "\0\0\0\x09pHYs\0\0\x16\x25\0\0\x16\x25\1", 17);
    assert_memory_equal(png.bytes + 50, "\x49\x52\x24\xf0", 4);
}

TEST(a_bar_and_a_line_that_run_far_off_the_paper_stay_in_place) {
    SCRATCH(arena);
    Figure figure = {.arena = arena,
                     .x = {.zoom = {0, 1}, .hidden = true},
                     .y = {.zoom = {0, 1}, .hidden = true}};
    figure_add_bar(&figure, &(PlotBar){-1e9, -1e9, 1e9, 0.5, .group = 1});
    figure_add_segment(&figure,
                       &(PlotSegment){-1e9, 0.75, 1e9, 0.75, palette_group(2), .weight = 1});
    Buffer png = draw(&figure, (DocumentOptions){DOCUMENT_PNG, 100, 1, 100}, arena);

    cairo_surface_t *image = cairo_image_surface_create_from_png_stream(read_bytes, &png.bytes);
    assert_in_range(count_pixels(image, palette_rgb(palette_group(1))), 380000, 420000);
    assert_in_range(count_pixels(image, palette_rgb(palette_group(2))), 25000, 45000);
    cairo_surface_destroy(image);
}

TEST(impossible_sizes_and_a_cancelled_job_fail_in_words) {
    SCRATCH(arena);
    BUFFER(bytes);
    const Figure figure = gallery_figure("bars", arena);
    TaskMonitor monitor = {.cancelled = true};
    Task task = task_start(1, &monitor);
    const DocumentOptions options[] = {
        {DOCUMENT_PNG, 200, 1}, {DOCUMENT_PDF, 201}, {DOCUMENT_PNG, 1, 1, 0.1}};
    static const char *const causes[] = {"too large", "200 inches", "less than a pixel"};

    for (size_t index = 0; index < 3; index++) {
        assert_int_equal(document_draw(&figure, &options[index], bytes, &task.error),
                         STATUS_FAILED);
        assert_contains(task.error.message, causes[index]);
    }
    for (int format = DOCUMENT_SVG; format <= DOCUMENT_PNG; format++) {
        const DocumentOptions stopped = {(DocumentFormat)format, .dpi = 40, .task = &task};
        assert_int_equal(document_draw(&figure, &stopped, bytes, &task.error), STATUS_CANCELLED);
    }
}
