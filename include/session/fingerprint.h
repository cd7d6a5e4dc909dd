/* Telling whether a saved script still gives the results that it gave.
 *
 * A line that makes a result ends in fingerprint=RECIPE-RESULT. RECIPE stands for the statements
 * that have changed anything since the table was opened, this one included. While it is the same,
 * and the data are too, RESULT must be. Saved scripts hold both, so neither may ever be computed in
 * another way. */
#pragma once

#include "session/result.h"

#define FINGERPRINT_OPTION "fingerprint"

typedef enum Replay {
    REPLAY_OTHER_RECIPE, /* or none was saved */
    REPLAY_SAME,
    REPLAY_DIFFERENT,
} Replay;

/* A recipe starts from 0. `statement` has no fingerprint. */
uint64_t fingerprint_extend_recipe(uint64_t recipe, const char *statement);

/* From every label, a sample of each column, and the values of the first few of `keys`, which are a
 * command's. Numbers are rounded to about five digits. Takes one pass over the labels. */
uint32_t fingerprint_result(const Result *result, const char *keys);

const char *fingerprint_text(Arena *arena, uint64_t recipe, uint32_t result);

/* `saved` may be NULL. */
Replay fingerprint_compare(const char *saved, uint64_t recipe, uint32_t result);
