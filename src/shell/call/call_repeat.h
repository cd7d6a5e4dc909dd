/* What a saved model needs to know of a step. */
#pragma once

#include "shell/call.h"

/* Fills in whatever the command did not. A lack of memory is left marked in the call's arena. */
void call_note_repeat(const Call *call, const State *before, const State *after, Repeat *repeat);
