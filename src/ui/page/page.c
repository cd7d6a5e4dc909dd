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

static bool is_hidden(const Block *block) {
    return block->kind == BLOCK_GRID && block->grid->export_only;
}

/* Blank lines set off a card and each grid, but for one that comes straight after the answer. */
void page_add_reason(Page *page, const Report *report, size_t index) {
    const Block *block = &report->blocks[index];
    if (is_hidden(block)) {
        return;
    }
    while (index > 0 && is_hidden(&report->blocks[index - 1])) {
        index--;
    }
    const BlockKind before = index > 0 ? report->blocks[index - 1].kind : BLOCK_WORDS;
    if (before == BLOCK_CARD || before == BLOCK_GRID || (block->kind == BLOCK_GRID && index > 1)) {
        page_add_line(page, TONE_PLAIN, "");
    }
    page_add_block(page, block);
}

void page_add_warnings(Page *page, const Report *report) {
    for (size_t index = 0; index < report->warning_count; index++) {
        page_add_words(page, TONE_WARNING, "Warning: ", report->warnings[index]);
    }
}
