/* Which way a named factor runs. Its sign is arbitrary, so its name alone could mislead. */
#pragma once

#include "writeup/account.h"

/* A sentence for each factor or component that the user named, or "". */
const char *directions_tell(const Account *account, const Result *result);
