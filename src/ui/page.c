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

size_t page_add_answer(Page *page, const Report *report) {
    if (report->block_count == 0 || report->blocks[0].kind != BLOCK_WORDS) {
        return 0;
    }
    page_add_words(page, TONE_ANSWER, "", report->blocks[0].text);
    return 1;
}

void page_add_warnings(Page *page, const Report *report) {
    for (size_t index = 0; index < report->warning_count; index++) {
        page_add_words(page, TONE_WARNING, "Warning: ", report->warnings[index]);
    }
}
