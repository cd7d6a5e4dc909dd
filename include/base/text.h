/* UTF-8 text, whatever the locale. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

bool text_equal(const char *first, const char *second);
bool text_equal_ignoring_case(const char *first, const char *second);
bool text_starts_with(const char *text, const char *prefix);

/* Where `text` first stands among the `items`, or `count` if it does not. */
size_t text_position(const char *text, const char *const *items, size_t count);
bool text_is_among(const char *text, const char *const *items, size_t count);
bool text_is_among_ignoring_case(const char *text, const char *const *items, size_t count);

/* Ignores the case of ASCII letters, as suits file extensions. */
bool text_ends_with(const char *text, const char *suffix);

/* Reads one character and moves `*text` past it. What a terminal must not see (controls, changes
 * of direction, invalid bytes) comes back as a harmless stand-in, and with `ascii` so does
 * everything beyond ASCII. The text must not be at its end. */
uint32_t text_next_safe(const char **text, bool ascii);

/* Cells on a terminal, as text_next_safe shows the text. */
size_t text_character_width(uint32_t character);
size_t text_width(const char *text);

void text_add_character(Buffer *buffer, uint32_t character);

/* Appends text made safe, cut with an ellipsis to `width` cells. Returns the cells used. */
size_t text_add_fitted(Buffer *buffer, const char *text, size_t width, bool ascii);

/* Appends what the escape at `backslash` stands for (\n, \t, \r, \xHH, or a backslash, quote or
 * dollar sign), and returns its end. One that means nothing keeps its backslash. */
const char *text_add_escaped(Buffer *text, const char *backslash);

/* The bytes of the first line when `text` is wrapped at spaces and newlines to `width` cells.
 * `*rest` is set to the start of the next line. */
size_t text_wrap(const char *text, size_t width, const char **rest);

/* Finds the candidate that a mistyped word most likely meant. Start with {.word = typed}. */
typedef struct Nearest {
    const char *word;
    const char *best; /* NULL until a candidate has been offered */
    size_t distance;
} Nearest;

void text_offer(Nearest *nearest, const char *candidate);

/* " Did you mean BEST?" if a slip could explain the word, and otherwise "". For messages that list
 * every choice anyway. */
const char *text_suggestion(Arena *arena, const Nearest *nearest);

/* "a", "a and b", "a, b and c", with `conjunction`; past `most` items, "a, b and 40 more". */
const char *text_list(Arena *arena, const char *const *items, size_t count, const char *conjunction,
                      size_t most);

/* "1 row", "38,327 rows". The plural adds an s. */
const char *text_count(Arena *arena, size_t count, const char *noun);
