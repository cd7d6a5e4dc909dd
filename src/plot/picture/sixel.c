/* A picture as sixel (DEC's VT330/VT340 manual, volume 2, chapter 14). Each band of six lines is
 * painted once for each of its colours, the commonest first. A colour may spill over those that are
 * still to come, which makes its runs longer and so the string shorter. */
#include "plot/picture.h"

#include "base/macros.h"

#include <string.h>

enum {
    BAND_LINES = 6,
    NO_PIXELS = '?', /* the character for a column is this plus its bits, with the top one lowest */
    SHORTEST_REPEAT = 4,
    WORD = sizeof(uint64_t), /* columns that are passed over at once */
    MOST_DIGITS = 20,
};

/* A colour's pixels in one band. */
typedef struct Plane {
    uint8_t *columns;
    size_t end; /* of the last column that has any */
    size_t count;
} Plane;

typedef struct Band {
    size_t width;
    Plane planes[PICTURE_COLOURS];
    uint8_t *unsettled; /* by column, the pixels whose own colour has not been painted yet */
    char *text;         /* room for one colour's pass */
    bool is_used[PICTURE_COLOURS]; /* in any band so far */
} Band;

static bool is_blank(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, WORD);
    return word == 0;
}

static void add_line(Band *band, const uint8_t *pixels, uint8_t bit) {
    _Static_assert(PICTURE_PAPER == 0, "Paper is passed over as blank.");
    const size_t width = band->width;
    for (size_t first = 0; first < width; first += WORD) {
        if (first + WORD <= width && is_blank(pixels + first)) {
            continue;
        }
        for (size_t column = first; column < size_min(first + WORD, width); column++) {
            if (pixels[column] != PICTURE_PAPER) {
                Plane *plane = &band->planes[pixels[column]];
                plane->columns[column] |= bit;
                plane->end = size_max(plane->end, column + 1);
                plane->count++;
                band->unsettled[column] |= bit;
            }
        }
    }
}

/* These return the end of what they wrote. printf would take most of the time. */
static char *put_number(char *text, size_t number) {
    char digits[MOST_DIGITS];
    size_t count = 0;
    do {
        digits[count++] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    while (count > 0) {
        *text++ = digits[--count];
    }
    return text;
}

static char *put_choice(char *text, size_t colour) {
    *text = '#';
    return put_number(text + 1, colour);
}

static char *put_run(char *text, unsigned bits, size_t length) {
    if (length >= SHORTEST_REPEAT) {
        *text++ = '!';
        text = put_number(text, length);
        length = 1;
    }
    for (; length > 0; length--) {
        *text++ = (char)(NO_PIXELS + bits);
    }
    return text;
}

/* The end of the longest run from `column` whose one pattern, `bits`, covers the plane's pixels and
 * none that are settled. */
static size_t find_run(const Band *band, const Plane *plane, size_t column, unsigned *bits) {
    unsigned needed = plane->columns[column];
    unsigned allowed = band->unsettled[column];
    while (needed == 0 && is_blank(plane->columns + column)) {
        column += WORD;
        allowed = 0;
    }
    for (; column < plane->end; column++) {
        allowed &= band->unsettled[column];
        if (((needed | plane->columns[column]) & ~allowed) != 0) {
            break;
        }
        needed |= plane->columns[column];
    }
    *bits = needed;
    return column;
}

/* Leaves the plane empty for the next band. */
static void paint_colour(Band *band, size_t colour, Buffer *bytes) {
    Plane *plane = &band->planes[colour];
    char *text = put_choice(band->text, colour);
    for (size_t column = 0; column < plane->end;) {
        unsigned bits;
        const size_t end = find_run(band, plane, column, &bits);
        text = put_run(text, bits, end - column);
        for (size_t painted = column; bits != 0 && painted < end; painted++) {
            band->unsettled[painted] ^= plane->columns[painted];
            plane->columns[painted] = 0;
        }
        column = end;
    }
    buffer_append(bytes, band->text, (size_t)(text - band->text));
    *plane = (Plane){.columns = plane->columns};
    band->is_used[colour] = true;
}

/* The paper when none is left. */
static size_t commonest_colour(const Band *band, size_t colour_count) {
    size_t commonest = PICTURE_PAPER;
    for (size_t colour = 0; colour < colour_count; colour++) {
        commonest = band->planes[colour].count > band->planes[commonest].count ? colour : commonest;
    }
    return commonest;
}

static bool shows_paper(const Band *band, unsigned all_lines) {
    for (size_t column = 0; column < band->width; column++) {
        if (band->unsettled[column] != all_lines) {
            return true;
        }
    }
    return false;
}

/* A dollar sign goes back to the left for the next colour. */
static void paint_band(Band *band, const Picture *picture, PicturePart part, Buffer *bytes) {
    const size_t start = bytes->length;
    const unsigned all_lines = (1U << part.height) - 1;
    for (size_t line = 0; line < part.height; line++) {
        add_line(band, picture->pixels + (part.top + line) * picture->width + part.left,
                 (uint8_t)(1U << line));
    }
    if (shows_paper(band, all_lines)) {
        const char *end = put_run(put_choice(band->text, PICTURE_PAPER), all_lines, part.width);
        buffer_append(bytes, band->text, (size_t)(end - band->text));
        band->is_used[PICTURE_PAPER] = true;
    }

    for (size_t colour = commonest_colour(band, picture->colour_count); colour != PICTURE_PAPER;
         colour = commonest_colour(band, picture->colour_count)) {
        buffer_add(bytes, bytes->length > start ? "$" : "");
        paint_colour(band, colour, bytes);
    }
}

static unsigned percent(uint32_t channel) {
    return ((channel & 0xff) * 100 + 127) / 255;
}

static void define_colour(Buffer *bytes, size_t colour, uint32_t rgb) {
    buffer_format(bytes, "#%zu;2;%u;%u;%u", colour, percent(rgb >> 16), percent(rgb >> 8),
                  percent(rgb));
}

Status picture_add_sixel(const Picture *picture, PicturePart part, uint32_t paper, Buffer *bytes,
                         Error *error) {
    SCRATCH(scratch);
    BUFFER(bands);
    const size_t stride = part.width + WORD;
    uint8_t *columns = ARENA_ARRAY(scratch, uint8_t, picture->colour_count * stride);
    Band band = {.width = part.width,
                 .unsettled = ARENA_ARRAY(scratch, uint8_t, part.width),
                 .text = ARENA_ARRAY(scratch, char, part.width + MOST_DIGITS)};
    TRY(arena_check(scratch, error));
    for (size_t colour = 0; colour < picture->colour_count; colour++) {
        band.planes[colour].columns = columns + colour * stride;
    }

    for (size_t top = 0; top < part.height; top += BAND_LINES) {
        const size_t lines = size_min(BAND_LINES, part.height - top);
        buffer_add(bands, top > 0 ? "-" : "");
        paint_band(&band, picture, (PicturePart){part.left, part.top + top, part.width, lines},
                   bands);
    }
    TRY(buffer_check(bands, error));

    /* The first 1 leaves alone what lies under the last band, beyond the part. */
    buffer_format(bytes, "\033P0;1q\"1;1;%zu;%zu", part.width, part.height);
    for (size_t colour = 0; colour < picture->colour_count; colour++) {
        if (band.is_used[colour]) {
            define_colour(bytes, colour,
                          colour == PICTURE_PAPER ? paper : picture->palette[colour]);
        }
    }
    buffer_append(bytes, bands->bytes, bands->length);
    buffer_add(bytes, "\033\\");
    return buffer_check(bytes, error);
}
