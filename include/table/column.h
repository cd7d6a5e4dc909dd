/* One column of a table. Columns never change once made, so states and results share them. */
#pragma once

#include "base/arena.h"
#include "base/number.h"

#include <math.h>
#include <stdint.h>

typedef enum ColumnType {
    COLUMN_NUMBER,
    COLUMN_TEXT,
    COLUMN_ID,   /* identifies rows; stored as text where a number would change it (007) */
    COLUMN_DATE, /* a date, a time or both; stored as text */
} ColumnType;

typedef struct ValueLabel {
    double value;
    const char *text;
} ValueLabel;

/* What a text stands for, as "f" does for "female". */
typedef struct TextLabel {
    const char *value;
    const char *text;
} TextLabel;

/* Words found in a numeric column, which were read as missing. */
typedef struct Strays {
    size_t count;
    size_t first_line;
    const char *first_text;
} Strays;

/* The serial of whatever made a column, and its place among what that made. 0 until it has joined
 * a table or a result. */
typedef uint64_t ColumnId;

typedef struct Lineage Lineage;

/* Values are stored either as `numbers`, or as `codes` into `levels`; the other is NULL. */
typedef struct Column {
    Arena *arena; /* holds the column, and keeps alive whatever it points to */
    const char *name;
    const char *description; /* a question's wording or a variable label; may be NULL */
    ColumnType type;
    size_t rows;

    /* Names change and can be used again, so these say which column it is. */
    ColumnId id;            /* of these values: renaming keeps it, and any other change does not */
    ColumnId variable;      /* the id of the first column in its place, which recoding keeps too */
    const Lineage *lineage; /* NULL if it was read from a file */
    const char *level;      /* an indicator is 1 for this value of the column with its id */

    const double *numbers; /* NaN where missing, and otherwise finite */

    const uint32_t *codes;     /* 0 where missing */
    const char *const *levels; /* the distinct texts by code; levels[0] is "" */
    size_t level_count;        /* counting levels[0] */

    const ValueLabel *labels; /* what numbers stand for, by rising value */
    size_t label_count;
    const TextLabel *text_labels; /* the same for texts, in any order */
    size_t text_label_count;
    bool is_weight;   /* its file weights the rows by it, so it is no default feature */
    bool is_category; /* its numbers only name groups, so it is no default feature */
    bool is_ordered;  /* its labelled numbers run from low to high */
    Strays strays;
} Column;

static inline ColumnId column_id(uint64_t maker, size_t position) {
    return maker << 32 | position;
}

static inline uint64_t column_id_maker(ColumnId id) {
    return id >> 32;
}

static inline bool column_is_missing(const Column *column, size_t row) {
    return column->numbers != NULL ? isnan(column->numbers[row]) : column->codes[row] == 0;
}

/* "number", "text", "id" or "date". */
const char *column_type_name(ColumnType type);

/* A numeric column around `numbers`, which the arena must keep alive. NULL if memory ran out. */
Column *column_of_numbers(Arena *arena, const char *name, const double *numbers, size_t rows);

/* A column to adjust that shares the values of `column`. NULL if memory ran out. */
Column *column_derive(Arena *arena, const Column *column);

/* A cell as exact text, "" where missing. A number's text is kept in `storage`. */
const char *column_text(const Column *column, size_t row, NumberText *storage);

/* What a number stands for, or NULL. */
const char *column_value_label(const Column *column, double value);

/* Fails, with the column's name and the cure, unless its values are stored as numbers. */
MUST_CHECK Status column_require_numbers(const Column *column, Error *error);

/* The code of a text among the column's levels; if it is none of them, at least their number. */
uint32_t column_code(const Column *column, const char *text);
