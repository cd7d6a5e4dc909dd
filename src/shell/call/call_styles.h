/* The option colors= of a clustering. */
#pragma once

#include "shell/call.h"

/* Gives the call's clustering the styles that were asked for. While a value is being stepped, it
 * keeps those of the result that it replaces, which may be NULL, and pins them for the script. */
MUST_CHECK Status call_take_styles(Call *call, const Result *replaced);
