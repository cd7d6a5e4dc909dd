/* Deciding what a column holds, and making it. */
#pragma once

#include "../draft.h"

/* Sets a draft's type from its cells, once its decimal mark is known. */
MUST_CHECK Status typing_decide(const Reader *reader, const Drafts *drafts, Draft *draft);

/* Turns the draft's cells, in place, into the numbers or the codes of `draft->column`. */
MUST_CHECK Status typing_finish(const Reader *reader, const Drafts *drafts, Draft *draft);
