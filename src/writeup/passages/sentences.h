/* Gathering sentences into passages. */
#pragma once

#include "writeup/writeup.h"

/* A paragraph in the making. */
typedef struct Sentences {
    const Account *account;
    const Passages *earlier; /* whose remarks are not made again; may be NULL */
    const char **items;
    size_t count;
} Sentences;

/* Passes over "". */
void sentences_add(Sentences *sentences, const char *text);

/* How a judge works, and what follows a measure's definition, hold for all that say the same. Such
 * a remark is made once, after the last of them. */
void sentences_add_section(Sentences *sentences, const Entry *entry, ProseSection section);

/* Those of the entry's definitions that have not been given yet. */
void sentences_add_definitions(Sentences *sentences, const Entry *entry);

const char *sentences_join(const Sentences *sentences);

/* Empties `sentences` into a passage, unless there are none. */
void sentences_close(Passages *passages, const char *lead, Sentences *sentences);
