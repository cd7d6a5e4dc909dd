#include "quoted.h"

#include "cell.h"
#include "table/personal.h"

static bool holds(const Draft *draft, size_t rows, const char *item) {
    for (size_t code = 1; code <= draft->words.count; code++) {
        size_t length = strlen(draft->words.texts[code]);
        const char *word = cell_trim(draft->words.texts[code], &length);
        if (cell_is_among(word, length, &item, 1)) {
            return true;
        }
    }
    Numeral numeral;
    const bool is_number = cell_number(item, DECIMAL_POINT, &numeral);
    for (size_t row = 0; is_number && row < rows; row++) {
        if (draft->cells[row] == numeral.value) {
            return true;
        }
    }
    return false;
}

Status quoted_find(const Reader *reader, const Drafts *drafts, Draft *draft) {
    const Texts *missing = &reader->options->missing;
    const WordValues *words = &reader->options->words;
    for (size_t index = 0; index < missing->count + words->count; index++) {
        const char *item = index < missing->count ? missing->items[index]
                                                  : words->items[index - missing->count].word;
        TRY(task_check(reader->task));
        if (personal_could_tell(item) && holds(draft, drafts->rows, item)) {
            ARENA_APPEND(draft->words.arena, draft->quoted.items, draft->quoted.count, item);
        }
    }
    return STATUS_OK;
}
