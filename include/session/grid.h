/* A small table in a report: loadings, centroids, frequencies.
 *
 * Declare the columns, then add cells row by row. Every function accepts the NULL grid that
 * report_grid gives when memory has run out. Texts are copied, and may hold mentions. */
#pragma once

#include "base/arena.h"
#include "base/number.h"
#include "session/mention.h"

typedef enum GridFormat {
    GRID_TEXT,
    GRID_COUNT,   /* 38,327 */
    GRID_FIXED,   /* with the column's decimals */
    GRID_BOUNDED, /* the same, for what cannot exceed 1, so a write-up drops the leading zero */
    GRID_P,       /* a p-value: three decimals, or "< 0.001" */
    GRID_PERCENT, /* a share from 0 to 1, as a percentage with the column's decimals */
    GRID_BRIEF,   /* of unknown size: about four digits */
    GRID_EXACT,   /* as the data have it */
} GridFormat;

typedef struct GridColumn {
    const char *heading;
    GridFormat format;
    int decimals;
    const char *marked; /* the heading with its mentions, or NULL */
    const char *brief;  /* a shorter heading for a narrow screen, or NULL */
    double faint_below; /* smaller numbers are faint on a screen, and the rest bold on a page */
} GridColumn;

typedef struct GridCell {
    const char *text; /* NULL for a number */
    double number;    /* NaN shows as a blank */
} GridCell;

typedef struct MarkedCell {
    size_t cell;
    const char *text; /* with its mentions */
} MarkedCell;

typedef struct Grid {
    Arena *arena;
    const char *name;  /* one word, for `export table=` */
    const char *title; /* may be NULL */
    GridColumn *columns;
    size_t column_count;
    GridCell *cells;
    size_t cell_count;
    const char *marked_title;
    MarkedCell *marked_cells;
    size_t marked_count;

    /* In a written report. */
    const char *caption; /* NULL to keep the title */
    const char *note;    /* how to read it; may be NULL */
    const char *turned;  /* what each column is, such as "feature", if they may be set as lines */

    size_t most_shown;  /* rows on a screen, when the rest matter less; 0 for all */
    bool export_only;   /* too long or too dull to show */
    bool holds_persons; /* shows rows of the data that the user did not ask to list */
} Grid;

void grid_column(Grid *grid, const char *heading, GridFormat format, int decimals);
/* For the column that was declared last. */
void grid_dim_below(Grid *grid, double size);
void grid_abbreviate(Grid *grid, const char *brief);
void grid_text(Grid *grid, const char *text);
/* What to put in `cell`, for a caller that lays the cells out itself. */
GridCell grid_text_cell(Grid *grid, size_t cell, const char *text);
void grid_number(Grid *grid, double number);
void grid_numbers(Grid *grid, const double *numbers, size_t count);
/* The texts are not copied. */
void grid_caption(Grid *grid, const char *caption, const char *note);
void grid_allow_turning(Grid *grid, const char *noun);
void grid_show_at_most(Grid *grid, size_t rows);
void grid_hide(Grid *grid);
void grid_mark_personal(Grid *grid);

size_t grid_rows(const Grid *grid);
const GridCell *grid_cell(const Grid *grid, size_t row, size_t column);

bool grid_is_faint(const Grid *grid, size_t row, size_t column);
bool grid_is_bold(const Grid *grid, size_t row, size_t column);

/* A cell as people read it. A number's text is kept in `storage`. */
const char *grid_cell_text(const Grid *grid, size_t row, size_t column, NumberText *storage);
