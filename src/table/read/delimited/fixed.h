/* Fixed-width text, where only its place on the line tells which column a value is in. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* The characters of a line that one column takes up. */
typedef struct FixedColumn {
    size_t start;
    size_t end;
} FixedColumn;

typedef struct FixedColumns {
    size_t count; /* 0 where nothing lines up */
    FixedColumn *items;
    bool are_needed; /* runs of spaces would cut some line differently */
} FixedColumns;

/* Finds the columns between the gutters that run down the first lines of a text, a title and notes
 * aside. A lack of memory is left marked in the arena. */
FixedColumns fixed_find(const char *text, size_t size, Arena *arena);

/* Turns spaces into tabs where they part the cells. A line that does not keep to the columns is
 * cut at every run of spaces. */
void fixed_cut(const FixedColumns *columns, char *text, size_t size);
