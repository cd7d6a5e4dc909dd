/* Whether NA in a column of text means missing, or is a value such as Namibia's code. */
#pragma once

#include "../draft.h"

/* Settles it for each draft, once the types are decided, and says where NA stays text. */
MUST_CHECK Status markers_decide(const Reader *reader, Drafts *drafts);

/* True if the word is a missing value in a draft that keeps its text. */
bool markers_match(const Reader *reader, const Draft *draft, const char *word);
