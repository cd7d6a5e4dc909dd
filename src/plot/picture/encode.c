/* A picture as PNG, by libpng, or as sixel. */
#include "encode.h"

#include "base/macros.h"

#include <png.h>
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

static bool write_png(png_structp png, png_infop info, const Picture *picture, bool runs_only) {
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
    png_set_compression_strategy(png, runs_only ? Z_RLE : Z_DEFAULT_STRATEGY);
    png_write_info(png, info);
    write_lines(png, picture);
    png_write_end(png, NULL);
    return true;
}

static Status add_png(const Picture *picture, bool runs_only, Buffer *bytes, Error *error) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, bytes, collect_png, NULL);
    const bool is_written = info != NULL && write_png(png, info, picture, runs_only);
    png_destroy_write_struct(&png, &info);
    if (!is_written) {
        return FAIL(error, OUT_OF_MEMORY);
    }
    return buffer_check(bytes, error);
}

Status picture_encode(const Picture *picture, Packing packing, Buffer *bytes, Error *error) {
    const PicturePart whole = {0, 0, picture->width, picture->height};
    return packing.format == PICTURE_SIXEL
               ? picture_add_sixel(picture, whole, picture->palette[PICTURE_PAPER], bytes, error)
               : add_png(picture, packing.runs_only, bytes, error);
}
