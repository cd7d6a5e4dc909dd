/* `sweep factor`: how many factors to keep, by every criterion at once. */
#pragma once

#include "shell/call.h"

MUST_CHECK Status retention_sweep(Call *call, Call *method, const Space *space,
                                  const NumberList *sizes);
