/* Recognising a table that relates its columns to each other, and so has no observations as rows.
 */
#pragma once

#include "num/sample.h"
#include "table/table.h"

/* In the order of Holds, up to NULL. */
extern const char *const square_holds_names[];

/* Looks for a square block, symmetric or with one triangle left out, that fills the table but for a
 * few columns of names and a few margins, such as means and SDs. Takes constant time. */
Holds square_recognise(const Table *table);
