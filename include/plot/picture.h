/* Figures in pixels, for terminals that show them. The cairo canvas draws them, to the size of a
 * block of character cells. */
#pragma once

#include "plot/cells.h"

enum {
    PICTURE_COLOURS = 256,
    PICTURE_PAPER = 0, /* the colour of the background */
};

typedef struct PictureStyle {
    size_t cell_width; /* in pixels */
    size_t cell_height;
    uint32_t paper; /* 0xRRGGBB */
    bool light;
} PictureStyle;

typedef struct Picture {
    size_t width;
    size_t height;
    uint8_t *pixels; /* by lines, as places in the palette */
    uint32_t palette[PICTURE_COLOURS];
    size_t colour_count;
    const char *file; /* all of it, in the format that it was drawn for */
    size_t file_size;
} Picture;

typedef enum PictureFormat {
    PICTURE_PNG, /* in which the paper is transparent */
    PICTURE_SIXEL,
} PictureFormat;

typedef struct PictureBudget {
    PictureFormat format;
    size_t bytes;
} PictureBudget;

typedef struct PicturePart {
    size_t left;
    size_t top;
    size_t width;
    size_t height;
} PicturePart;

/* Finds the frames that picture_draw would draw, which costs much less. The grid's cells are blank.
 */
MUST_CHECK Status picture_lay_out(const Figure *figure, size_t columns, size_t lines,
                                  PictureStyle style, const Viewport *viewport, Arena *arena,
                                  CellGrid *grid, Error *error);

/* Gives up smooth edges, and then single points and tiles, as far as the budget demands. The
 * coarsest picture may still exceed it. */
MUST_CHECK Status picture_draw(const Figure *figure, size_t columns, size_t lines,
                               PictureStyle style, const Viewport *viewport, PictureBudget budget,
                               Arena *arena, Picture *picture, Error *error);

/* Appends the control string that draws a part at the terminal's cursor, on this paper. */
MUST_CHECK Status picture_add_sixel(const Picture *picture, PicturePart part, uint32_t paper,
                                    Buffer *bytes, Error *error);
