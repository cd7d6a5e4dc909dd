/* Figures for papers and pages, drawn by cairo. The same figure always gives the same bytes. */
#pragma once

#include "base/buffer.h"
#include "base/task.h"
#include "plot/figure.h"

typedef enum DocumentFormat {
    DOCUMENT_SVG,
    DOCUMENT_PDF,
    DOCUMENT_PNG,
} DocumentFormat;

typedef struct DocumentOptions {
    DocumentFormat format;
    double width;  /* in inches; 0 for 6.5 */
    double height; /* 0 to suit the figure */
    double dpi; /* of a PNG, and of the image that stands for a large cloud of points; 0 for 300 */
    /* If not NULL, an SVG has no XML declaration and its ids start with this, so that several can
     * stand in one HTML page. Letters and digits only. */
    const char *inline_id;
    Task *task; /* that may cancel the writing, and then holds the message; or NULL */
} DocumentOptions;

/* Appends the whole file to `bytes`, for file_write or a page. Text is drawn as outlines in SVG,
 * so no text of a user's becomes markup. */
MUST_CHECK Status document_draw(const Figure *figure, const DocumentOptions *options, Buffer *bytes,
                                Error *error);
