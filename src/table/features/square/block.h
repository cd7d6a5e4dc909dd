/* The part of a table that holds a square matrix, as the file had it. */
#pragma once

#include "table/features/square.h"

typedef struct Block {
    const Table *table;
    size_t row;
    size_t column;
    size_t size;
} Block;

/* Sets the block unless the table holds rows. */
Holds block_find(const Table *table, Block *block);

/* NaN if blank, and infinite for a word. A triangle without its diagonal may lack its last column
 * altogether. */
double block_cell(const Block *block, size_t row, size_t column);

/* The half that has values, if the other is blank or zero; otherwise TRIANGLE_BOTH. */
Triangle block_triangle(const Block *block);
