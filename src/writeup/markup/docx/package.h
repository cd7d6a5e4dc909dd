/* The zip archive around a Word document (ECMA-376, Part 2). */
#pragma once

#include "writeup/markup.h"

/* Turns a manuscript whose text is the main part into the whole file. Its attachments, named from
 * the folder word/, move inside, where the first is the relationship "picture1". The same
 * manuscript always gives the same bytes. */
MUST_CHECK Status package_write(Manuscript *manuscript, Task *task);
