/* The check of expect, for any command's report. */
#pragma once

#include "shell/call.h"

/* `call` is a parsed expect. Fails with the difference. */
MUST_CHECK Status expect_check(Call *call, const Report *report);
