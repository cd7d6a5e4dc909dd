/* Cells that hold lists of numbers, which become the columns NAME.1, NAME.2 and so on. */
#pragma once

#include "../draft.h"

/* Announces a list on `line` in the draft at `index`. For its first, drafts are appended with
 * `blank_rows` blank, and its spread says where. A later one must be as long. */
MUST_CHECK Status vectors_expect(const Reader *reader, Drafts *drafts, size_t index, size_t length,
                                 size_t line, size_t blank_rows);

/* Spreads the lists that are written as text, such as [0.1, 0.2], unless text= names their column.
 * Then puts each list's drafts in the place of its own. */
MUST_CHECK Status vectors_finish(const Reader *reader, Drafts *drafts);
