/* What an honest account adds to the results: what else was tried, and what limits them. */
#pragma once

#include "writeup/account.h"

/* Each gives whole sentences, or "" if there is nothing to say. */
const char *caveats_choice_of_k(const Account *account, const Entry *entry);
const char *caveats_other_values(const Account *account, const Entry *entry);
const char *caveats_names(const Account *account, const Result *result);
const char *caveats_scored_earlier(const Account *account, const Kept *rows);
const char *caveats_scored_above(const Account *account);

/* The features of an analysis that later steps only built on, such as a screening for outliers. */
const char *caveats_own_features(const Account *account, const Entry *entry);

/* For a filter that set this sample apart from another, in place of its own sentence. */
const char *caveats_sample_apart(const Account *account, const Entry *entry);

/* How many fits went stale and were not run again. */
const char *caveats_abandoned(const Account *account);

/* How many of the rows that a filter set aside belong to another sample. */
size_t caveats_rows_apart(const Account *account, const Kept *filter);

/* That results were left out because they would name people. */
const char *caveats_withheld(const Account *account);
