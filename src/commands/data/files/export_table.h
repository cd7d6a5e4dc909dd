/* A result's grid, as columns that can be written. */
#pragma once

#include "shell/call.h"

/* The grid that of= and table= name, in `arena`. Either option may be left out. */
MUST_CHECK Status export_table_take(Call *call, Arena *arena, Table *table, const char **title);
