/* Which steps of a session a write-up may speak of. */
#pragma once

#include "session/history.h"
#include "shell/arguments.h"

typedef struct Entry {
    const Step *step;
    const Command *command;
    const Result *result; /* NULL if it made none, or one that only served to choose the rows */
} Entry;

/* The steps that still hold in `state`, in order: those on this table and on real data, less the
 * filters since lifted, the columns since overwritten, and the results since replaced or stale. */
typedef struct Account {
    Arena *arena;
    const History *history;
    const State *state;
    const Language *language;
    Entry *entries;
    size_t count;

    /* Results that are left out for showing values that name people, and one such column. */
    size_t withheld_count;
    const Listed *withheld;
} Account;

/* Leaves a lack of memory marked in the arena. */
Account account_take(const History *history, const State *state, const Language *language,
                     Arena *arena);

/* False for a step that names a file, which may be gone. */
bool account_parse(const Account *account, const Step *step, Arguments *arguments);

/* The text of one of a step's options; "" if it has none. */
const char *account_option(const Account *account, const Step *step, const char *name);

/* The latest entry of this command; with a `subject`, the latest that judged it. Or NULL. */
const Entry *account_find(const Account *account, const char *verb, const Result *subject);

/* A number that an entry reported; NaN if it did not, or for a NULL entry. */
double account_number(const Entry *entry, const char *key);

/* The entry that made a result, or NULL. */
const Entry *account_entry_of(const Account *account, const Result *result);

/* Whether two analyses read the same numbers. Either may be NULL. */
bool account_same_features(const Features *first, const Features *second);
