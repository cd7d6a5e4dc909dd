/* Which cells the user's options quote. Reading replaces them, so this is known only here. */
#pragma once

#include "../draft.h"

/* Sets the draft's `quoted`, before its cells are finished, to the items that could tell who
 * somebody is. Linear in the rows for each. */
MUST_CHECK Status quoted_find(const Reader *reader, const Drafts *drafts, Draft *draft);
