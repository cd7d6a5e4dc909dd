/* The table as the data pane lists it: the kept rows in their order, and each column's look. */
#pragma once

#include "session/state.h"
#include "table/summary.h"

enum {
    WIDEST_CELL = 22,
};

typedef struct ColumnLook {
    bool measured;
    bool sketched; /* from the first rows only, until it is measured */
    Summary summary;
    int decimals; /* negative for numbers too large or too small for fixed places */
    int width;    /* of its values */
} ColumnLook;

/* Start with all zero. */
typedef struct Sheet {
    Arena arena;
    Arena listing_arena;
    const State *state; /* kept alive by the arena */
    Table table;        /* with the results' columns; empty without data */
    RowSet listing;
    ColumnLook *looks;
    bool *chosen;            /* as features */
    const char *preparation; /* such as "z-scored"; NULL without features */
    const Result *clustering;

    size_t values_read; /* in this frame */
    bool is_rough;      /* the frame holds a sketch, so another should follow */
} Sheet;

/* Cheap when little has changed: summaries and the order of rows are carried over. */
void sheet_follow(Sheet *sheet, const State *state);
void sheet_free(Sheet *sheet);

/* Puts the ticks back as the state has them. */
void sheet_find_chosen(Sheet *sheet);

void sheet_begin_frame(Sheet *sheet);

/* Measured when first asked for, so that only columns on show cost time. Once a frame has read a
 * few million values the rest are only sketched, and no key waits for them. */
const ColumnLook *sheet_look(Sheet *sheet, size_t column);

/* NULL where the value is missing. A number's text is kept in `storage`. */
const char *sheet_cell(Sheet *sheet, size_t column, uint32_t row, NumberText *storage);

size_t sheet_chosen_count(const Sheet *sheet);

/* Where a row of the table stands in the listing; the listing's count if it is not there. */
size_t sheet_find_row(const Sheet *sheet, uint32_t row);

/* Finds the next cell after `*place` that holds `text`, going round: in any column of text, or for
 * a number in `*column`. */
bool sheet_search(const Sheet *sheet, const char *text, size_t *place, size_t *column);
