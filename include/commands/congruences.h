/* What `stability` and `compare` do with results that have loadings. */
#pragma once

#include "learn/judge/congruence.h"
#include "shell/call.h"

/* All of a command's `stability`, given how its subject is fitted again. */
MUST_CHECK Status congruences_study(Call *call, const Result *subject, LoadingsMethod method);

/* Whether compare's first argument names such a result. */
bool congruences_are_asked(const Call *call);

/* Either result may be stale, since loadings belong to the features rather than to the rows. */
MUST_CHECK Status congruences_compare(Call *call);
