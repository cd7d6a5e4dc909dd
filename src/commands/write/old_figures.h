/* The figures that earlier reports of the same name left in their folder. They may show what the
 * new report no longer does, so it replaces or removes them. */
#pragma once

#include "base/task.h"
#include "session/report.h"

typedef struct OldFigure {
    const char *path;
    bool is_ours; /* a report wrote it, and nobody has changed it */
    bool is_replaced;
} OldFigure;

typedef struct OldFigures {
    const char *folder;
    OldFigure *items;
    size_t count;
} OldFigures;

/* Call before the report at `page` is replaced. */
MUST_CHECK Status old_figures_find(const char *page, const char *folder, Arena *arena,
                                   OldFigures *figures, Task *task);

/* Notes that a new figure takes this path. True if the one there now need not be kept. */
bool old_figures_replace(OldFigures *figures, const char *path);

/* Removes those of ours that were not replaced, and warns of any that stay. */
void old_figures_remove(const OldFigures *figures, Report *report);
