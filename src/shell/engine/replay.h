/* Checking a result against the fingerprint that its script was saved with. */
#pragma once

#include "shell/call.h"

/* After a statement has run: extends the state's recipe, takes the result's fingerprint, and warns
 * if the same recipe on the same data once gave another. */
void replay_check(Call *call);
