/* The characters that stand where a picture is, and keeping curses from disturbing it. */
#pragma once

#include "pixels.h"

/* Finds the looks of the picture's cells in the frame that has been drawn, and puts the protocol's
 * own characters in place of the stand-ins. */
void pixels_settle_cells(Showing *showing, uint32_t id);

/* Sends the frame's text without scrolling or shifting what lies in the lines of the old picture or
 * of the new. Sets the flags, by lines of the new, of the cells that curses has written in. */
void pixels_send_text(const Showing *old, const Showing *next, uint32_t id, bool *written);
