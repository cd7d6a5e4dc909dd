/* Flags: the signs that statistical offices put after a number, for provisional or estimated. */
#pragma once

#include <stddef.h>

/* How much of "3670 p", "12.5*", "4.2 [e]" or ": c" stands before the flag. `length` if the text
 * ends in none. */
size_t flag_start(const char *text, size_t length);
