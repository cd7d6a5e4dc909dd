/* A picture as PNG, by libpng, and as sixel, by libsixel. */
#include "plot/picture.h"

#include "base/macros.h"

#include <png.h>
#include <sixel.h>

static void split_colour(uint32_t rgb, uint8_t channels[static 3]) {
    channels[0] = (uint8_t)(rgb >> 16);
    channels[1] = (uint8_t)(rgb >> 8);
    channels[2] = (uint8_t)rgb;
}

Status picture_add_png(const Picture *picture, Buffer *bytes, Error *error) {
    uint8_t palette[PICTURE_COLOURS][4];
    for (size_t place = 0; place < picture->colour_count; place++) {
        split_colour(picture->palette[place], palette[place]);
        palette[place][3] = place == PICTURE_PAPER ? 0 : UINT8_MAX;
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->width,
                       .height = (png_uint_32)picture->height,
                       .format = PNG_FORMAT_RGBA_COLORMAP,
                       .colormap_entries = (png_uint_32)picture->colour_count};

    SCRATCH(scratch);
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *file = ARENA_ARRAY(scratch, char, size);
    TRY(arena_check(scratch, error));
    if (!png_image_write_to_memory(&image, file, &size, false, picture->pixels, 0, palette)) {
        return FAIL(error, "The picture could not be packed: %s.", image.message);
    }
    buffer_append(bytes, file, size);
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
static int collect(char *data, int size, void *bytes) {
    buffer_append(bytes, data, (size_t)size);
    return size;
}

static SIXELSTATUS encode_sixel(const Picture *picture, Buffer *bytes) {
    uint8_t palette[PICTURE_COLOURS][3] = {0};
    for (size_t place = 0; place < picture->colour_count; place++) {
        split_colour(picture->palette[place], palette[place]);
    }

    sixel_output_t *output = NULL;
    sixel_dither_t *dither = NULL;
    SIXELSTATUS status = sixel_output_new(&output, collect, bytes, NULL);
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
