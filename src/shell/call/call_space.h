/* What running a call needs of the matrix that it read. */
#pragma once

#include "shell/call.h"

/* A plot of the data shows the default features. If a script has pinned others by now, this has it
 * pin the present ones. */
void call_pin_plotted(Call *call);
