/* The commands of kitty's graphics protocol: https://sw.kovidgoyal.net/kitty/graphics-protocol/
 * None of them is answered, and inside tmux they are wrapped so as to pass through it. */
#pragma once

#include "abilities.h"

enum {
    KITTY_PLACEHOLDER = 0x10eeee,
    KITTY_MOST_CELLS = 297, /* that the marks on a placeholder can count */
    KITTY_MARKS = 3,
};

/* A number for a picture, unlike those of our last few and unlikely to be another program's. */
uint32_t kitty_new_id(void);

/* The one of 256 colours that a picture's placeholders must have. */
int kitty_colour(uint32_t id);

/* The combining marks that say which cell of which picture a placeholder shows. One without marks
 * follows on from that at its left. */
void kitty_marks(uint32_t id, size_t column, size_t line, uint32_t marks[static KITTY_MARKS]);

/* Sends a picture in place of any that has its number. With placeholders they then show it. */
MUST_CHECK Status kitty_add_picture(Buffer *bytes, uint32_t id, const Picture *picture,
                                    Display display, Error *error);

/* Shows a part of a picture at the cursor, which ends on its last line. */
void kitty_add_placement(Buffer *bytes, uint32_t id, PicturePart part, PictureStyle style);

/* Takes a picture off the screen, and with `forget` out of the terminal's memory. */
void kitty_add_removal(Buffer *bytes, uint32_t id, bool forget);
