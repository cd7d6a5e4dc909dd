/* The program under a cap on memory and time, and input large enough to test that. */
#pragma once

#include "support/lab.h"

/* As a piped prompt, which goes on after an error. Gives both of its outputs. Skips the test under
 * a sanitizer. */
const char *capped_run(size_t megabytes, const char *commands);

const char *capped_repeat(const char *before, const char *part, size_t times, const char *after);
