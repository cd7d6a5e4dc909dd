/* The groups that outcome and predictors relate to other columns, with their weights and errors. */
#pragma once

#include "../crossed.h"
#include "learn/judge/membership.h"

#define OPTION_CORRECT                                                                             \
    {                                                                                              \
        .name = "correct", .type = OPTION_CHOICE, .choices = CHOICES("yes", "no"),                 \
        .help = "Allow for uncertain membership, where there are probabilities"                    \
    }

typedef struct Members {
    CrossedSide side;      /* noise has no label here */
    Membership membership; /* of the kept rows */
    const Column *weight;  /* or NULL */
} Members;

/* For the options of=, noise= and correct=. The weights are those that `use` has chosen, or failing
 * that the clustering's own. */
MUST_CHECK Status members_take(Call *call, Members *members);

/* Tells the report how many rows a test left out; of several tests, the most. Under frequency
 * weights `used` counts observations, and tells nothing. */
void members_note_rows(Call *call, const Members *members, size_t used);

/* Checks a column that is to be set against them. `circular` is why that proves nothing, or NULL.
 */
MUST_CHECK Status members_admit(Call *call, const Members *members, const Column *column,
                                const char **circular);

/* What a group is called now, and the same as a mention for a report or in a sentence of prose. */
const char *members_name(const State *state, const Members *members, size_t label, Arena *arena);
const char *members_mention(const Call *call, const Members *members, size_t label);
const char *members_prose_name(const Call *call, const Members *members, size_t label);

/* "the clusters of the k-means solution". */
const char *members_phrase(const Call *call, const Members *members);

/* Says what was left out and how rows were weighted, and begins a result that rests on `columns`.
 */
MUST_CHECK Status members_begin_result(Call *call, const Members *members,
                                       const ColumnList *columns, Result **result);
