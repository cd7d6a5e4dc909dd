/* Whether a column's values are amounts or only name categories. */
#pragma once

#include "shell/call.h"

#define OPTION_KIND                                                                                \
    {                                                                                              \
        .name = "kind", .type = OPTION_CHOICE, .choices = CHOICES("numbers", "categories"),        \
        .folded = true, .help = "How to read the columns, if not by their values"                  \
    }
#define OPTION_CATEGORIES                                                                          \
    {                                                                                              \
        .name = "categories", .type = OPTION_COLUMNS,                                              \
        .help = "Those of them to read as categories, whatever kind= says"                         \
    }

/* By its values alone. */
bool kind_looks_like_categories(Call *call, const Column *column);

/* Gives a flag for each column, by the call's categories= and kind=, or else by its values. The
 * script then spells the choice out, so that other data cannot change the test. */
MUST_CHECK Status kind_find_categories(Call *call, const ColumnList *columns, bool **categories);

/* Says how numbers were read, where the other reading is likely too. */
void kind_explain(Call *call, const ColumnList *columns, const bool *categories);
