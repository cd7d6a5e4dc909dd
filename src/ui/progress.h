#pragma once

#include "base/buffer.h"
#include "shell/engine.h"

enum {
    /* Quicker jobs show no bar, and slower ones redraw it no more often than this. */
    PROGRESS_MILLISECONDS = 200,
};

/* `width` cells, of which `share` (from 0 to 1) are filled. */
void progress_add_bar(Buffer *text, double share, size_t width, bool ascii);

/* Such as "umap [#####-----] 52% finding neighbours, 3 s left", within `width` cells. */
void progress_add_text(Buffer *text, const Progress *progress, size_t width, bool ascii);

/* For a job with a `quicker` way: "umap may take 4 min or more. Quicker: ...". */
void progress_add_forewarning(Buffer *text, const Progress *progress);
