/* Whether the first record holds names or data. One that looks like the data below it, or whose
 * words come again as answers, is data; but years and other series, such as wavelengths, can be
 * names. */
#pragma once

#include "excerpt.h"

bool first_row_is_names(const Excerpt *excerpt);

/* Counts, up to two, the words of the first record that stand above columns of values. */
size_t first_row_count_headings(const Excerpt *excerpt);

/* A name that comes again as an answer, and so casts doubt on the header; or NULL. */
const char *first_row_recurring_name(const Excerpt *table);
