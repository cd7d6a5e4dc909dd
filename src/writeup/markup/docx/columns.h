/* Fitting a table to the width of a page, which cannot scroll. */
#pragma once

#include "session/grid.h"

/* Lengths are in twentieths of a point, and sizes of type in half points, as Word has them. */
enum {
    TEXT_WIDTH = 9360,
    TABLE_TYPE_SIZE = 20, /* as in data/report/styles.xml */
};

typedef struct Columns {
    size_t type_size;
    size_t margin;  /* on either side of a cell's text */
    size_t *widths; /* NULL if memory ran out */
} Columns;

/* For the headings and the first `rows`. Where room is short, lines wrap first, then the type
 * shrinks, and only then are long words broken. */
Columns columns_fit(const Grid *grid, size_t rows, Arena *arena);

/* Text that starts where numbers end needs an indent to stand apart from them. */
bool columns_follows_numbers(const Grid *grid, size_t column);
