/* What an honest account adds to the results: what else was tried, and what was not checked. */
#pragma once

#include "writeup/account.h"

/* Each gives whole sentences, or "" if there is nothing to say. */
const char *caveats_choice_of_k(const Account *account, const Entry *entry);
const char *caveats_other_values(const Account *account, const Entry *entry);
const char *caveats_names(const Account *account, const Result *result);
const char *caveats_scored_earlier(const Account *account);
const char *caveats_untested(const Account *account); /* the clusterings without a verdict */
const char *caveats_unchecked(const Account *account);

/* That results were left out because they would name people. */
const char *caveats_withheld(const Account *account);
