/* Fitting and wrapping text to a page's width. */
#include "page.h"

#include "base/text.h"

void page_add_line(Page *page, Tone tone, const char *text) {
    BUFFER(line);
    text_add_fitted(line, text, page->width, page->ascii);
    const PageLine fitted = {buffer_keep(line, page->arena), tone};
    ARENA_APPEND(page->arena, page->lines, page->line_count, fitted);
}

void page_add_words(Page *page, Tone tone, const char *lead, const char *text) {
    const size_t indent = text_width(lead);
    const size_t room = page->width > indent ? page->width - indent : 1;
    bool first = true;

    do {
        BUFFER(line);
        buffer_add(line, first ? lead : "");
        buffer_repeat(line, " ", first ? 0 : indent);
        const char *start = text;
        buffer_append(line, start, text_wrap(start, room, &text));
        page_add_line(page, tone, buffer_text(line));
        first = false;
    } while (*text != '\0');
}
