/* A picture as PNG, by libpng, and as sixel, by libsixel. */
#include "encode.h"

#include "base/macros.h"

#include <png.h>
#include <sixel.h>
#include <string.h>
#include <zlib.h>

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libpng's */
static void collect_png(png_structp png, png_bytep data, size_t size) {
    buffer_append(png_get_io_ptr(png), (const char *)data, size);
}

/* Left to itself, libpng prints its complaints. */
static void give_up(png_structp png, png_const_charp message UNUSED) {
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png UNUSED, png_const_charp message UNUSED) {
}

/* A line that repeats the one above, as in bars and tiles, is sent as the difference. */
static void write_lines(png_structp png, const Picture *picture) {
    for (size_t line = 0; line < picture->height; line++) {
        const uint8_t *pixels = picture->pixels + line * picture->width;
        const bool repeats =
            line > 0 && memcmp(pixels, pixels - picture->width, picture->width) == 0;
        png_set_filter(png, PNG_FILTER_TYPE_BASE,
                       line == 0 ? PNG_FILTER_NONE | PNG_FILTER_UP
                       : repeats ? PNG_FILTER_UP
                                 : PNG_FILTER_NONE);
        png_write_row(png, pixels);
    }
}

static bool write_png(png_structp png, png_infop info, const Picture *picture) {
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    png_color palette[PICTURE_COLOURS];
    for (size_t place = 0; place < picture->colour_count; place++) {
        const uint32_t rgb = picture->palette[place];
        palette[place] = (png_color){(png_byte)(rgb >> 16), (png_byte)(rgb >> 8), (png_byte)rgb};
    }
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, 8,
                 PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
                 PNG_FILTER_TYPE_BASE);
    png_set_PLTE(png, info, palette, (int)picture->colour_count);
    png_set_tRNS(png, info, (const png_byte[]){[PICTURE_PAPER] = 0}, 1, NULL);
    png_set_compression_strategy(png, Z_DEFAULT_STRATEGY);
    png_write_info(png, info);
    write_lines(png, picture);
    png_write_end(png, NULL);
    return true;
}

static Status add_png(const Picture *picture, Buffer *bytes, Error *error) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, bytes, collect_png, NULL);
    const bool is_written = info != NULL && write_png(png, info, picture);
    png_destroy_write_struct(&png, &info);
    if (!is_written) {
        return FAIL(error, OUT_OF_MEMORY);
    }
    return buffer_check(bytes, error);
}

/* A part with only the colours that it uses, since every sixel string defines its own. */
static Picture cut_out(const Picture *picture, PicturePart part, Arena *arena) {
    Picture cut = {.width = part.width, .height = part.height, .colour_count = 1};
    uint8_t places[PICTURE_COLOURS] = {0};
    cut.pixels = ARENA_ARRAY(arena, uint8_t, part.width * part.height);

    for (size_t line = 0; cut.pixels != NULL && line < part.height; line++) {
        const uint8_t *from = picture->pixels + (part.top + line) * picture->width + part.left;
        for (size_t column = 0; column < part.width; column++) {
            const uint8_t place = from[column];
            if (place != PICTURE_PAPER && places[place] == 0) {
                cut.palette[cut.colour_count] = picture->palette[place];
                places[place] = (uint8_t)cut.colour_count++;
            }
            cut.pixels[line * part.width + column] = places[place];
        }
    }
    return cut;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libsixel's */
static int collect_sixel(char *data, int size, void *bytes) {
    buffer_append(bytes, data, (size_t)size);
    return size;
}

static SIXELSTATUS encode_sixel(const Picture *picture, Buffer *bytes) {
    uint8_t palette[PICTURE_COLOURS][3] = {0};
    for (size_t place = 0; place < picture->colour_count; place++) {
        palette[place][0] = (uint8_t)(picture->palette[place] >> 16);
        palette[place][1] = (uint8_t)(picture->palette[place] >> 8);
        palette[place][2] = (uint8_t)picture->palette[place];
    }

    sixel_output_t *output = NULL;
    sixel_dither_t *dither = NULL;
    SIXELSTATUS status = sixel_output_new(&output, collect_sixel, bytes, NULL);
    if (SIXEL_SUCCEEDED(status)) {
        status = sixel_dither_new(&dither, (int)picture->colour_count, NULL);
    }
    if (SIXEL_SUCCEEDED(status)) {
        sixel_dither_set_palette(dither, palette[0]);
        sixel_dither_set_pixelformat(dither, SIXEL_PIXELFORMAT_PAL8);
        sixel_output_set_skip_dcs_envelope(output, true);
        sixel_output_set_gri_arg_limit(output, false);
        sixel_output_set_encode_policy(output, SIXEL_ENCODEPOLICY_SIZE);
        status = sixel_encode(picture->pixels, (int)picture->width, (int)picture->height, 1, dither,
                              output);
    }
    sixel_dither_unref(dither);
    sixel_output_unref(output);
    return status;
}

Status picture_add_sixel(const Picture *picture, PicturePart part, uint32_t paper, Buffer *bytes,
                         Error *error) {
    SCRATCH(scratch);
    Picture cut = cut_out(picture, part, scratch);
    TRY(arena_check(scratch, error));
    cut.palette[PICTURE_PAPER] = paper;

    /* The 1 leaves alone what lies under the last band of six lines, beyond the part. */
    buffer_add(bytes, "\033P0;1");
    const SIXELSTATUS status = encode_sixel(&cut, bytes);
    buffer_add(bytes, "\033\\");
    if (SIXEL_FAILED(status)) {
        return FAIL(error, "The picture could not be packed: %s.",
                    sixel_helper_format_error(status));
    }
    return buffer_check(bytes, error);
}

Status picture_encode(const Picture *picture, PictureFormat format, Buffer *bytes, Error *error) {
    const PicturePart whole = {0, 0, picture->width, picture->height};
    return format == PICTURE_SIXEL
               ? picture_add_sixel(picture, whole, picture->palette[PICTURE_PAPER], bytes, error)
               : add_png(picture, bytes, error);
}
