/* The words of a text column. A word is a run of letters, marks and digits with at least one letter
 * and two characters, in lower case; an apostrophe between letters belongs to it. */
#pragma once

#include "base/task.h"
#include "table/table.h"

typedef struct Vocabulary {
    size_t count;
    const char *const *words; /* by number, from 1 */

    /* The text with code c has the words from starts[c] to before starts[c + 1], each once. */
    const size_t *starts;
    const uint32_t *numbers;
} Vocabulary;

/* Whether a column holds many different texts of three words or more, on average. */
bool vocabulary_suits(const Column *column);

/* Linear in the bytes of the column's distinct texts. */
MUST_CHECK Status vocabulary_build(const Column *column, Arena *arena, Vocabulary *vocabulary,
                                   Task *task);
