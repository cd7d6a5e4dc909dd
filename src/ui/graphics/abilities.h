/* What is known of a terminal, and how plots are therefore to be shown on it. */
#pragma once

#include "plot/picture.h"
#include "session/settings.h"

enum {
    LARGEST_SIXEL = 1000, /* pixels each way; xterm cuts off the rest */
};

/* All zero while nothing is known. */
typedef struct Abilities {
    bool sixel;
    size_t sixel_colours;
    bool kitty;
    char name[64];     /* with its version; inside tmux, of the terminal that tmux is shown on */
    size_t cell_width; /* in pixels */
    size_t cell_height;
    bool knows_background;
    uint32_t background;
    bool link_is_slow;
} Abilities;

typedef enum Protocol {
    PROTOCOL_NONE, /* plots are made of characters */
    PROTOCOL_SIXEL,
    PROTOCOL_PLACEMENTS,   /* kitty's, with the picture put at a place */
    PROTOCOL_PLACEHOLDERS, /* kitty's, with the picture shown wherever certain characters stand */
} Protocol;

typedef struct Display {
    Protocol protocol;
    PictureStyle style;
    bool repeats; /* the terminal can be told to repeat the character that stands for a picture */
} Display;

Display display_choose(const Abilities *abilities, const Settings *settings);
bool display_equal(Display first, Display second);

/* Whether a picture of so many cells can be sent. */
bool display_holds(Display display, size_t columns, size_t lines);

/* What a picture of so many cells may take, if the characters that stand for it go with it or not,
 * and so many cells of text beside it. */
PictureBudget display_budget(Display display, size_t cells, bool sends_cells, size_t text_cells);

bool abilities_is_xterm(const Abilities *abilities);

/* Inside tmux or screen, which answer in the terminal's place. */
bool abilities_multiplexed(void);

/* Asks tmux, if we run in it, whether a picture would now reach a terminal that shows it. */
void abilities_ask_tmux(Abilities *abilities);
