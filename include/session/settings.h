/* Preferences. None of them can change a result, so scripts do not record them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum Graphics {
    GRAPHICS_AUTO,
    GRAPHICS_CELLS,
    GRAPHICS_KITTY,
    GRAPHICS_SIXEL,
} Graphics;

typedef struct Settings {
    size_t threads;
    bool ascii;
    bool color;
    bool light_background;
    bool background_named; /* by the user, whose word outranks the terminal's */
    Graphics graphics;
    bool mouse;
    size_t width; /* of printed text and plots; 0 follows the terminal */
    size_t height;
} Settings;

typedef struct KeyBinding {
    const char *key; /* "g", "F5" or "C-g" */
    const char *commands;
} KeyBinding;
