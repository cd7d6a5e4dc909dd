/* The methods and results of what was really run, from the sentences that each command left. */
#pragma once

#include "account.h"

typedef struct Passage {
    const char *lead; /* "Measures", or NULL to go on under the last one */
    const char *text;
} Passage;

typedef struct Passages {
    Passage *items;
    size_t count;
} Passages;

typedef struct Writeup {
    Passages method;
    Passages results;

    /* The different sets of features that were analysed, in the order of their first use. */
    const Features **feature_sets;
    size_t feature_set_count;
} Writeup;

/* Leaves a lack of memory marked in the account's arena. */
Writeup writeup_compose(const Account *account);

/* The data and measures of steps that came before `rows` were split into samples. */
Passages writeup_compose_pooled(const Account *account, const Kept *rows);

/* Adds what the account cites, in alphabetical order and with its italics between asterisks. */
void writeup_add_references(const Account *account, Passages *references);

/* The first thing that an entry found, with its cautions; or "". */
const char *writeup_finding(const Account *account, const Entry *entry);
