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
    case BLOCK_CARD:
        page_add_card(page, block->card);
        break;
    case BLOCK_FIGURE:
        break;
    }
}

size_t page_add_answer(Page *page, const Report *report) {
    const Block *first = report->block_count > 0 ? report->blocks : NULL;
    if (first != NULL && first->kind == BLOCK_WORDS) {
        page_add_words(page, TONE_ANSWER, "", first->text);
    } else if (first != NULL && first->kind == BLOCK_CARD) {
        page_add_card(page, first->card);
    } else {
        return 0;
    }
    return 1;
}

static bool is_shown_grid(const Block *block) {
    return block->kind == BLOCK_GRID && !block->grid->export_only;
}

/* A blank line parts a card or a grid from what follows it. */
void page_add_reason(Page *page, const Report *report, size_t index) {
    const Block *block = &report->blocks[index];
    if (block->kind == BLOCK_GRID && !is_shown_grid(block)) {
        return;
    }
    while (index > 0 && report->blocks[index - 1].kind == BLOCK_GRID &&
           !is_shown_grid(&report->blocks[index - 1])) {
        index--;
    }
    if (index > 0 && (report->blocks[index - 1].kind == BLOCK_CARD ||
                      report->blocks[index - 1].kind == BLOCK_GRID)) {
        page_add_line(page, TONE_PLAIN, "");
    }
    page_add_block(page, block);
}

void page_add_warnings(Page *page, const Report *report) {
    for (size_t index = 0; index < report->warning_count; index++) {
        page_add_words(page, TONE_WARNING, "Warning: ", report->warnings[index]);
    }
}
