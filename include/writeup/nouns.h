/* The user's own words for rows, features and clusters, put into a write-up as it is rendered.
 *
 * A lack of memory is left marked in the arena. */
#pragma once

#include "plot/figure.h"
#include "shell/call.h"
#include "studies.h"

typedef struct Noun {
    const char *singular; /* NULL to keep the usual word */
    const char *plural;
} Noun;

typedef struct Nouns {
    Noun rows;
    Noun features;
    Noun clusters;

    /* The names and values in which the usual words occur. Plots have no mentions to mark them. */
    const char **own;
    size_t own_count;
} Nouns;

/* clang-format off */
#define OPTION_NOUNS                                                                               \
    {"rows", OPTION_TEXT, "What to call the rows, such as participants or mouse/mice"},            \
    {"features", OPTION_TEXT, "What to call the features, such as variables or items"},            \
    {"clusters", OPTION_TEXT, "What to call the clusters, such as classes or profiles"}
/* clang-format on */

/* Reads `rows=`, `features=` and `clusters=`. */
MUST_CHECK Status nouns_take(Call *call, const Studies *studies, Arena *arena, Nouns *nouns);

/* Gives plain text, in which mentions are as they were. NULL stays NULL. */
const char *nouns_reword(const Nouns *nouns, const char *marked, Arena *arena);

/* Its title, headings and texts. */
const Grid *nouns_reword_grid(const Nouns *nouns, const Grid *grid, Arena *arena);

/* Its titles, the labels of its axes, and its notes. */
const Figure *nouns_reword_figure(const Nouns *nouns, const Figure *figure, Arena *arena);
