/* What the interfaces share of starting and ending. */
#pragma once

#include "ui/ui.h"

/* The commands, a script's text or an `open`; without any of them the text is empty. With
 * `is_script` the file is a script whatever its name. */
MUST_CHECK Status launch_submission(const Launch *launch, bool is_script, Arena *arena,
                                    Submission *submission, Error *error);

/* The user's start-up file, followed by the flags that outrank it; the text is empty without one.
 */
Submission launch_preferences(const Launch *launch, Arena *arena);

/* Destroys the engine, or ends the process with `status` if its job would keep the user waiting. */
void launch_end(Engine *engine, ExitStatus status);
