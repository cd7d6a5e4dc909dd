/* Which of the usual checks the record shows for each result, and which it lacks. */
#pragma once

#include "writeup/account.h"

/* The latest comparison of a fit's method over a range of values, on the same numbers and with the
 * same other options; or NULL. */
const Entry *checks_find_comparison(const Account *account, const Entry *fit);

/* Whether it is a clustering whose number of clusters was an argument. */
bool checks_was_given_k(const Entry *fit);

/* Each gives whole sentences, or "" if there is nothing to say. */
const char *checks_untested(const Account *account); /* the clusterings without a verdict */
const char *checks_not_run(const Account *account);
