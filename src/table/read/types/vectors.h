/* Cells that hold lists of numbers, which become the columns NAME.1, NAME.2 and so on. */
#pragma once

#include "../draft.h"

/* Announces a list on `line` in the draft at `index`. For its first, drafts are appended with
 * `blank_rows` blank, and its spread says where. A later one must be as long. */
MUST_CHECK Status vectors_expect(const Reader *reader, Drafts *drafts, size_t index, size_t length,
                                 size_t line, size_t blank_rows);

/* Of a list of two or more numbers, such as [0.1, 0.2]; 0 for any other text. */
size_t vectors_length(const char *text);

/* True for a list that can be no interval or ticked boxes, so that only its like may follow. */
bool vectors_are_measures(const char *text);

/* False if text= names the draft. */
bool vectors_are_wanted(const Reader *reader, const Draft *draft);

/* Spreads the text over a row of the draft's elements if it is a list of their length. Gives the
 * word that the draft itself is to hold: the text, or else an empty list. */
const char *vectors_take(const Drafts *drafts, const Draft *draft, const char *text, size_t row);

/* Spreads the lists that are written as text, such as [0.1, 0.2], unless text= names their column.
 * Then puts each list's drafts in the place of its own. */
MUST_CHECK Status vectors_finish(const Reader *reader, Drafts *drafts);
