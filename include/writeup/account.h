/* Which steps of a session a write-up may speak of. */
#pragma once

#include "session/history.h"
#include "shell/command.h"

typedef struct Entry {
    const Step *step;
    const Command *command;
    const Result *result; /* NULL if it made none, or one that later steps only built on */
    const Kept *filter;   /* the one that it set, or NULL */
    bool
        is_told_above; /* with what came before the split into samples, or with an earlier sample */
} Entry;

/* Other rows of the same table, which were analysed apart and have an account of their own. */
typedef struct OtherSamples {
    const Kept **items;
    size_t count;
} OtherSamples;

/* The steps that still hold in `state`, in order: those on this table and on real data, less the
 * filters since lifted, and the columns and results that are gone with nothing resting on them. */
typedef struct Account {
    Arena *arena;
    const History *history; /* the whole session's */
    size_t step_count;      /* of those that led to the state */
    const State *state;
    const Language *language;
    Entry *entries;
    size_t count;
    OtherSamples others;

    /* Results that are left out for showing values that name people, and one such column. */
    size_t withheld_count;
    const Listed *withheld;
    unsigned withheld_checks;
} Account;

/* Leaves a lack of memory marked in the arena. */
Account account_take(const History *history, size_t step_count, const State *state,
                     const Language *language, Arena *arena);

/* A number that an entry reported; NaN if it did not, or for a NULL entry. */
double account_number(const Entry *entry, const char *key);

/* The entry that made a result, or NULL. */
const Entry *account_entry_of(const Account *account, const Result *result);

/* Whether a step tested the result of another, or compared it with a third. */
bool account_is_test_of(const Account *account, const Step *step, const Step *fit);

/* Whether any step of the session applied one of the account's results to other rows. */
bool account_was_applied(const Account *account);

/* Whether two analyses read the same numbers. Either may be NULL. */
bool account_same_features(const Features *first, const Features *second);

/* The entry of the clustering that this one judged, or NULL. Of two, it is the later, so that the
 * reader has met both. */
const Entry *account_subject_of(const Account *account, const Entry *entry);

/* The name that the user gave it, or NULL. One that was set aside has since been given another. */
const char *account_given_name(const Entry *entry);

/* Its kind of analysis, and its name if the user gave it one. */
const char *account_heading(const Entry *entry, Arena *arena);
