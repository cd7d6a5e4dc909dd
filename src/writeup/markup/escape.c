#include "escape.h"

#include "base/text.h"

#include <string.h>

void escape_add(Buffer *page, const char *text) {
    while (*text != '\0') {
        const bool ends_line = *text == '\n';
        const uint32_t character = text_next_safe(&text, false);
        if (character < 0x80 && strchr("<>&\"'", (int)character) != NULL) {
            buffer_format(page, "&#%u;", character);
        } else if (character == 0xfffe || character == 0xffff) {
            buffer_add(page, "\ufffd");
        } else {
            text_add_character(page, ends_line ? '\n' : character);
        }
    }
}
