/* Deciding each column's decimal mark. */
#pragma once

#include "../draft.h"

/* Goes by the option, or else by the column's own cells, the other columns and the delimiter, in
 * that order. Fails where all of those leave 1,234 open. A draft whose plain numbers were read by
 * the wrong mark comes to want its spelling. */
MUST_CHECK Status marks_decide(const Reader *reader, Drafts *drafts);
