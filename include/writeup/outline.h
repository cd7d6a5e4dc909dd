/* What a written report holds, and in what order. */
#pragma once

#include "markup.h"
#include "shell/call.h"
#include "studies.h"

/* The script in it names its files from `folder`. */
MUST_CHECK Status outline_write(Call *call, const Studies *studies, const char *folder,
                                const Markup *markup, Manuscript *manuscript);
