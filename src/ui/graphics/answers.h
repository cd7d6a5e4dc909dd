/* The meaning of a terminal's answers, as xterm's "Control Sequences" and kitty's graphics protocol
 * define them. */
#pragma once

#include "inquiry.h"

/* `text` is a sequence without its Escape, and a string without its terminator. */
void answers_take(Inquiry *inquiry, const char *text);
