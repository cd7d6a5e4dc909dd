#include "quantize.h"

#include "base/macros.h"
#include "base/sort.h"

#include <string.h>

enum {
    BINS = 1 << 15, /* five bits of each channel */
    RGB = 0xffffff,
    STRIDE = 8, /* pixels that are compared at once */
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

static size_t run_length(const uint32_t *drawn, size_t index, size_t count) {
    size_t end = index + 1;
    while (end + STRIDE <= count &&
           memcmp(drawn + end, drawn + end - 1, STRIDE * sizeof *drawn) == 0) {
        end += STRIDE;
    }
    while (end < count && drawn[end] == drawn[index]) {
        end++;
    }
    return end - index;
}

/* A run is flat if the same colour lies above its start. */
static void count_colours(const uint32_t *drawn, const Picture *picture, Bin *bins) {
    const size_t count = picture->width * picture->height;
    for (size_t index = 0, run; index < count; index += run) {
        const uint32_t rgb = drawn[index] & RGB;
        run = run_length(drawn, index, count);
        if (rgb == picture->palette[PICTURE_PAPER]) {
            continue;
        }
        const uint32_t *above = drawn + index - size_min(index, picture->width);
        const bool is_flat = run > 1 && index >= picture->width && above[0] == drawn[index] &&
                             above[1] == drawn[index];
        Bin *bin = &bins[bin_of(rgb)];
        bin->rgb = is_flat || bin->count == 0 ? rgb : bin->rgb;
        bin->count += (uint32_t)run;
        bin->flat_count += is_flat ? (uint32_t)run - 1 : 0;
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
    count_colours(drawn, picture, bins);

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

    const size_t count = picture->width * picture->height;
    for (size_t index = 0, run; index < count; index += run) {
        const uint32_t rgb = drawn[index] & RGB;
        run = run_length(drawn, index, count);
        memset(picture->pixels + index, rgb == paper ? PICTURE_PAPER : bins[bin_of(rgb)].place,
               run);
    }
    return STATUS_OK;
}
