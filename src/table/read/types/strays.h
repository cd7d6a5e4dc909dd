/* Cells of a numeric column that are not simply numbers, and telling the user about them. */
#pragma once

#include "../draft.h"

/* Says what was set aside in each column, and suggests numbers for words that may be answers. */
MUST_CHECK Status strays_report(const Reader *reader, const Drafts *drafts);
