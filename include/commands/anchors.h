/* Numbers of clusters and of rows mean something else on other data. So a command that uses one
 * leaves an anchor: a line before its own in the script, which stops a replay if the number has
 * passed to another cluster or row. */
#pragma once

#include "shell/call.h"

/* `label` is from 1. */
MUST_CHECK Status anchor_cluster(Call *call, const Result *clustering, size_t label);

/* `typed` is a list of numbers and ranges. */
MUST_CHECK Status anchor_rows(Call *call, const char *typed);
