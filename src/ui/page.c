#include "page.h"

void page_add_block(Page *page, const Block *block) {
    switch (block->kind) {
    case BLOCK_WORDS:
    case BLOCK_VERBATIM:
        page_add_words(page, TONE_PLAIN, "", block->text);
        break;
    case BLOCK_ASIDE:
        page_add_words(page, TONE_FAINT, "", block->text);
        break;
    case BLOCK_GRID:
        page_add_grid(page, block->grid);
        break;
    case BLOCK_FIGURE:
        break;
    }
}

void page_add_warnings(Page *page, const Report *report) {
    for (size_t index = 0; index < report->warning_count; index++) {
        page_add_words(page, TONE_WARNING, "Warning: ", report->warnings[index]);
    }
}
