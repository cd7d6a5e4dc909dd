/* What the rows and columns of a square block are called. */
#pragma once

#include "block.h"

/* The nearest column before the block that has a different name for each of its rows, or NULL. */
const Column *square_row_names(const Block *block);

/* How far the names show the rows to be ahead of the columns: 1 if they start with the second
 * column's name, -1 if the columns start with the second row's, and otherwise 0. */
int square_names_shift(const Block *block);

/* Distinct names for the block's size + |shift| objects, or NULL if memory ran out. */
const char **square_names(const Block *block, int shift, Arena *arena, bool *are_given);
