/* Telling a table's measurements, which are the default features, from its bookkeeping. */
#pragma once

#include "table/table.h"

enum {
    BOOKKEEPING_MOST_CATEGORIES = 12,
};

typedef enum ColumnRole {
    ROLE_MEASUREMENT,
    ROLE_PARADATA, /* how the answers were collected: progress, timings, display order, bot checks
                    */
    ROLE_INDEX,    /* numbers the rows, or those whom they describe */
    ROLE_LABEL,    /* names the group that a row belongs to */
    ROLE_WEIGHT,   /* of the sampling design: weights, strata and sampling units */
    ROLE_RESULT,   /* of an earlier analysis */
    ROLE_SCORE,    /* adds up other measurements, which would then count twice */
    COLUMN_ROLES,
} ColumnRole;

/* The tools whose own columns a table holds. */
typedef struct Origin {
    const Table *table;
    unsigned tools;
    uint64_t rules_by_ending[32 * 32]; /* spares most names a search of the naming rules */
} Origin;

/* Linear in the columns. */
Origin bookkeeping_origin(const Table *table);

/* The role of a column. A name that a measurement could have too decides nothing unless the
 * column's values or the table's origin agree. At most linear in the rows. */
ColumnRole bookkeeping_role(const Origin *origin, const Column *column);

/* True for a few whole numbers under a name such as sex or region, for a column called target, and
 * for one that numbers blocks of rows. They may be wanted as features, so they are only pointed
 * out. */
bool bookkeeping_may_be_label(const Origin *origin, const Column *column);

/* Of the numeric columns that vary among the rows, those of each role. */
typedef struct Roles {
    ColumnList columns[COLUMN_ROLES];
} Roles;

/* The default features are the ROLE_MEASUREMENT columns, which in a table of nothing but earlier
 * results are those. Fails if there is none. */
MUST_CHECK Status bookkeeping_sort(const Table *table, RowSet rows, Arena *arena, Roles *roles,
                                   Error *error);

/* Whether a column's values among the rows are texts or whole numbers, and no more than
 * BOOKKEEPING_MOST_CATEGORIES different ones. */
bool bookkeeping_holds_codes(const Column *column, RowSet rows);

/* The default features of a method that reads categories: the columns that hold codes in the whole
 * table and vary among the rows, but for bookkeeping and the `weight`. Check the arena. */
ColumnList bookkeeping_categories(const Table *table, RowSet rows, const Column *weight,
                                  Arena *arena);
