/* Fitting and wrapping text to a page's width. */
#include "page.h"

#include "base/macros.h"
#include "base/text.h"

#include <string.h>

bool page_next_run(const PageLine *line, PageRun *run) {
    const size_t length = strlen(line->text);
    *run = (PageRun){run->end, length, line->tone};
    for (const PageSpan *span = line->spans; span != NULL && span < line->spans + line->span_count;
         span++) {
        if (span->end > size_max(run->begin, span->begin)) {
            const bool is_inside = span->begin <= run->begin;
            run->end = size_min(is_inside ? span->end : span->begin, length);
            run->tone = is_inside ? span->tone : line->tone;
            break;
        }
    }
    return run->begin < length;
}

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
