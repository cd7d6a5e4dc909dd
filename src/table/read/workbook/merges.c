#include "merges.h"

#include "../types/cell.h"

/* The first row on or below a line of the sheet. */
static size_t find_row(const Drafts *drafts, size_t line) {
    size_t low = 0;
    for (size_t high = drafts->rows; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (drafts->lines[middle] < line) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The first draft at or after a field. Some may have been left out, but none has moved right. */
static size_t find_draft(const Drafts *drafts, size_t field) {
    size_t index = field < drafts->count ? field : drafts->count;
    while (index > 0 && drafts->items[index - 1].field >= field) {
        index--;
    }
    return index;
}

/* A column with no name and no cells only widens its neighbour. Words across numbers, such as
 * "absent" or the heading of a section, say that there are none. */
static bool takes_from_neighbour(const Draft *draft, bool is_word) {
    if (draft->plain_count > 0) {
        return !is_word;
    }
    return draft->name[0] != '\0' || draft->words.count > 0;
}

static void fill_range(const CellRange *range, Drafts *drafts) {
    const size_t top = find_row(drafts, range->top);
    const size_t left = find_draft(drafts, range->left - 1);
    if (top == drafts->rows || drafts->lines[top] != range->top || left == drafts->count ||
        drafts->items[left].field != range->left - 1) {
        return;
    }
    const double value = drafts->items[left].cells[top];
    const char *word = draft_word(&drafts->items[left], top);
    const size_t end = find_row(drafts, (size_t)range->bottom + 1);

    for (size_t index = left; index < drafts->count && drafts->items[index].field < range->right;
         index++) {
        Draft *draft = &drafts->items[index];
        if (index > left && !takes_from_neighbour(draft, word != NULL)) {
            continue;
        }
        const double cell = word != NULL
                                ? draft_word_cell(dictionary_add(&draft->words, word, strlen(word)))
                                : value;
        for (size_t row = top; row < end; row++) {
            if (isnan(draft->cells[row]) && draft_cell_code(draft->cells[row]) == 0) {
                draft->cells[row] = cell;
                draft->plain_count += word == NULL;
            }
        }
        draft->plain_evidence |= word == NULL && value != floor(value) ? SHOWS_POINT : 0U;
    }
}

bool merges_reach(const SheetShape *shape, size_t row, size_t column, size_t later_row) {
    for (size_t index = 0; shape != NULL && index < shape->merge_count; index++) {
        const CellRange *range = &shape->merges[index];
        if (range->top == row && range->left == column) {
            return range->bottom >= later_row;
        }
    }
    return false;
}

Status merges_fill(const Reader *reader, const SheetShape *shape, Drafts *drafts) {
    if (shape == NULL) {
        return STATUS_OK;
    }
    for (size_t index = 0; index < shape->merge_count; index++) {
        TRY(task_check(reader->task));
        fill_range(&shape->merges[index], drafts);
    }
    for (size_t thread = 0; thread < drafts->thread_count; thread++) {
        TRY(arena_check(&drafts->word_arenas[thread], &reader->task->error));
    }
    return STATUS_OK;
}
