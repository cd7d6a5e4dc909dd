/* The options of score, as a key that has been checked against the answers. */
#pragma once

#include "shell/call.h"
#include "table/scoring.h"

/* `name` is the score's own, which is never one of its items. */
MUST_CHECK Status score_key_read(Call *call, const char *name, ScoringKey *key,
                                 ColumnList *reversed);
