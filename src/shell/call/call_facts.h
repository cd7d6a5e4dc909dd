/* The record of a call that has succeeded, from what it declared and what it did to the state. */
#pragma once

#include "shell/call.h"

/* They borrow from the call. A lack of memory is left marked in its arena. */
Facts call_facts(const Call *call);
