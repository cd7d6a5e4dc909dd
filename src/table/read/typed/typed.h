/* Filling drafts from values that a file stores with their types. */
#pragma once

#include "../draft.h"

/* Past this, a whole number is taken to be an ID, and keeps its digits as a word. */
#define TYPED_LARGEST_WHOLE 999999999999999

/* NaN is a blank, and an infinity a word among numbers, as it is in text. */
void typed_set_number(Draft *draft, size_t row, double number);
void typed_set_whole(Draft *draft, size_t row, int64_t number);

/* The text must be UTF-8. */
MUST_CHECK Status typed_set_text(const Reader *reader, Draft *draft, size_t row, const char *text,
                                 size_t length);

/* As drafts_create, for a file that knows its rows. */
MUST_CHECK Status typed_create(const Reader *reader, size_t count, size_t rows, Drafts *drafts);

/* As assemble_table, once the cells are set. */
MUST_CHECK Status typed_assemble(const Reader *reader, Drafts *drafts);
