/* What the commands that prepare a table share. */
#pragma once

#include "shell/call.h"
#include "table/expression.h"
#include "table/selection.h"

/* The columns that an option names, and how it names them. */
MUST_CHECK Status editing_select(Call *call, const char *option, Selection *selection);

/* Warns once of each stale result that one of the columns belongs to. */
void editing_warn_stale(Call *call, const ColumnList *columns);

/* The name for a new column that an option gives. */
MUST_CHECK Status editing_new_name(Call *call, const char *option, const char **name);

/* Adds a column to the table, or replaces the one of its name. Gives "Made" or "Replaced". */
MUST_CHECK Status editing_put(Call *call, const Column *column, const char **deed);

/* A mention of a column that was just put. Only the table's own copy of it has an identity. */
const char *editing_mention(const Call *call, const Column *column);

/* A column in the call's arena with the name and description of `original`, and other numbers. NULL
 * if memory ran out. */
Column *editing_successor(Call *call, const Column *original, const double *numbers);

/* Passes on an evaluation's doubts, and says which stale results it read. */
void editing_warn_doubts(Call *call, const Evaluation *evaluation);

/* Says that `count` values became missing, unless none did. */
void editing_warn_undefined(Call *call, size_t count);
