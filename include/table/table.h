/* Columns of equal length. Rows keep the file's order for good: a filter is a set of rows. */
#pragma once

#include "table/column.h"

typedef struct Table {
    size_t rows;
    size_t column_count;
    const Column *const *columns;
    const Column *index; /* the leading `row` of an export that was opened again, or NULL */
} Table;

/* Positions in a table, rising. */
typedef struct RowSet {
    size_t count;
    const uint32_t *rows;
} RowSet;

/* Some of a table's columns, in an order of their own. */
typedef struct ColumnList {
    size_t count;
    const Column *const *columns;
} ColumnList;

/* The number by which users know the row at `position`: from 1, or as the index has it. */
static inline size_t table_row_number(const Table *table, size_t position) {
    return table->index != NULL ? (size_t)table->index->numbers[position] : position + 1;
}

/* The position of the column with exactly this name, or column_count. */
size_t table_position(const Table *table, const char *name);

/* Whether the list has the column, under whatever name, or one of its indicators. */
bool column_list_holds(const ColumnList *list, const Column *column);

/* These allocate as arena_allocate does: check the arena before using what they return. */
RowSet table_all_rows(Arena *arena, const Table *table);
const Column *table_row_numbers(Arena *arena, const Table *table); /* as the column `row` */
const char **column_list_names(Arena *arena, const ColumnList *list);

/* "a, b and c" for a message, with the names as users would type them; a long list is cut short. */
const char *column_list_text(Arena *arena, const ColumnList *list);

/* The position of the row with this number. False if there is none. */
bool table_find_row(const Table *table, double number, uint32_t *position);
