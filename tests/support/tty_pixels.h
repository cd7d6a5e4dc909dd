/* What the mock terminal has beyond libvterm: answers to questions, and pictures. */
#pragma once

#include "support/tty.h"

/* Shows whole characters, and keeps back control strings and questions. */
void tty_pixels_write(Tty *tty, const char *bytes, size_t size);

/* For libvterm's callback: text wipes the sixel under it. */
int tty_pixels_damage(VTermRect rect, void *user);

/* How many cells show a part of some picture. */
size_t tty_pictured_cells(Tty *tty);

/* Fails unless pictures show in just the cells that the program has kept blank for them. */
void tty_expect_whole_picture(Tty *tty);

/* A digest of the sixel in all cells. */
uint64_t tty_sixel_digest(Tty *tty);
