/* Telling labelled codes that name groups, such as species, from the answers on a rating scale. */
#pragma once

#include "../draft.h"

/* Marks a finished column as a category if all its values have labels that no other column shares,
 * as the items of a scale do. Where most columns are like that they are the measures, and none is.
 */
MUST_CHECK Status categories_mark(const Reader *reader, Drafts *drafts);
