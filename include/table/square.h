/* Recognising a table that relates its columns to each other, and so has no observations as rows.
 */
#pragma once

#include "table/table.h"

typedef enum Holds {
    HOLDS_ROWS,
    HOLDS_DISTANCES,
    HOLDS_CORRELATIONS, /* or covariances */
} Holds;

/* In the order of Holds, up to NULL. */
extern const char *const square_holds_names[];

/* "distances", or "correlations or covariances". */
const char *square_holds_words(Holds holds);

/* Looks for a square block, symmetric or with one triangle left out, that fills the table but for a
 * few columns of names and a few margins, such as means and SDs. Takes constant time. */
Holds square_recognise(const Table *table);
