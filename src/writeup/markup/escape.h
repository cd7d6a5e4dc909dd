/* Text for HTML and XML. */
#pragma once

#include "base/buffer.h"

/* Fit for an element or a quoted attribute. Line ends stay, and any other character that XML
 * forbids is shown by a stand-in. */
void escape_add(Buffer *page, const char *text);
