/* Titles above a plot, and warnings and notes below it. */
#pragma once

#include "../canvas.h"

/* These take the lines that they use out of `box`. A panel's title is centred. */
void caption_title(Canvas *canvas, const char *title, Area *box);
void caption_panel(Canvas *canvas, const char *title, Area *box);
void caption_warning(Canvas *canvas, const char *warning, Area *box);

/* What caption_panel would leave of `box`. */
Area caption_under_panel(const Canvas *canvas, const char *title, Area box);

/* Takes the room that a note deserves from the bottom of `box`, and returns it. It gets more
 * for the sake of `needed`, with which it starts unless that is NULL. */
Area caption_take_room(const Canvas *canvas, const char *note, const char *needed, Area *box);

/* Wraps the note into the last lines of `area`. */
void caption_note(Canvas *canvas, const char *note, Area area);
