#include "quantize.h"

#include "base/sort.h"

enum {
    BINS = 1 << 15, /* five bits of each channel */
    RGB = 0xffffff,
    FLAT_PIXELS = 6,
};

/* A colour that fills areas stands for a value or a group, and hardly moves. */
static const int FLAT_TOLERANCE = 6;

typedef struct Bin {
    uint32_t count;
    uint32_t flat_count; /* of pixels that are like their neighbours */
    uint32_t rgb;
    uint8_t place; /* in the palette */
} Bin;

static size_t bin_of(uint32_t rgb) {
    return (rgb >> 9 & 0x7c00) | (rgb >> 6 & 0x3e0) | (rgb >> 3 & 0x1f);
}

static int squared_distance(uint32_t first, uint32_t second) {
    int sum = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const int difference = (int)(first >> shift & 0xff) - (int)(second >> shift & 0xff);
        sum += difference * difference;
    }
    return sum;
}

static bool is_flat(const uint32_t *drawn, size_t index, size_t width) {
    const uint32_t *pixel = drawn + index;
    return index > width && *pixel == pixel[-1] && *pixel == *(pixel - width) &&
           *pixel == *(pixel - width - 1);
}

static void count_colours(const uint32_t *drawn, uint32_t paper, const Picture *picture,
                          Bin *bins) {
    for (size_t index = 0; index < picture->width * picture->height; index++) {
        const uint32_t rgb = drawn[index] & RGB;
        if (rgb != paper) {
            Bin *bin = &bins[bin_of(rgb)];
            const bool flat = is_flat(drawn, index, picture->width);
            bin->rgb = flat || bin->count == 0 ? rgb : bin->rgb;
            bin->count++;
            bin->flat_count += flat;
        }
    }
}

static uint8_t follow_or_lead(Picture *picture, uint32_t rgb, int tolerance) {
    size_t nearest = PICTURE_PAPER;
    int least = INT32_MAX;
    for (size_t place = 0; place < picture->colour_count; place++) {
        const int distance = squared_distance(picture->palette[place], rgb);
        if (distance < least) {
            least = distance;
            nearest = place;
        }
    }
    if (least > tolerance * tolerance && picture->colour_count < PICTURE_COLOURS) {
        nearest = picture->colour_count++;
        picture->palette[nearest] = rgb;
    }
    return (uint8_t)nearest;
}

Status quantize(const uint32_t *drawn, int tolerance, Picture *picture, Error *error) {
    const uint32_t paper = picture->palette[PICTURE_PAPER];
    SCRATCH(scratch);
    Bin *bins = ARENA_ARRAY(scratch, Bin, BINS);
    uint64_t *keys = ARENA_ARRAY(scratch, uint64_t, (size_t)2 * BINS);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, (size_t)2 * BINS);
    TRY(arena_check(scratch, error));
    count_colours(drawn, paper, picture, bins);

    size_t used = 0;
    for (uint32_t index = 0; index < BINS; index++) {
        if (bins[index].count > 0) {
            keys[used] = ~((uint64_t)bins[index].flat_count << 32 | bins[index].count);
            order[used++] = index;
        }
    }
    sort_pairs(keys, order, used, keys + BINS, order + BINS);

    for (size_t rank = 0; rank < used; rank++) {
        Bin *bin = &bins[order[rank]];
        bin->place = follow_or_lead(picture, bin->rgb,
                                    bin->flat_count >= FLAT_PIXELS ? FLAT_TOLERANCE : tolerance);
    }

    for (size_t index = 0; index < picture->width * picture->height; index++) {
        const uint32_t rgb = drawn[index] & RGB;
        picture->pixels[index] = rgb == paper ? PICTURE_PAPER : bins[bin_of(rgb)].place;
    }
    return STATUS_OK;
}
