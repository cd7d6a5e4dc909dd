#include "table/vocabulary.h"

#include "base/macros.h"
#include "base/text.h"
#include "table/dictionary.h"

#include <unicase.h>
#include <unictype.h>

enum {
    FEWEST_WORDS = 3,
    MOST_CATEGORIES =
        20, /* as many texts are answers to choose from, unless rows seldom share one */
    TEXTS_INSPECTED = 1000,
};

static bool is_apostrophe(uint32_t character) {
    return character == '\'' || character == 0x2019;
}

static bool is_letter_at(const char *text) {
    return *text != '\0' && uc_is_alpha(text_next_safe(&text, false));
}

/* Moves past the next word and leaves it in `word`. False if there is none. */
static bool next_word(const char **text, Buffer *word) {
    size_t characters = 0;
    bool has_letter = false;
    buffer_truncate(word, 0);

    while (**text != '\0') {
        const uint32_t character = text_next_safe(text, false);
        if (uc_is_alnum(character) || uc_is_general_category(character, UC_MARK)) {
            text_add_character(word, uc_tolower(character));
            has_letter |= uc_is_alpha(character);
            characters++;
        } else if (has_letter && is_apostrophe(character) && is_letter_at(*text)) {
            text_add_character(word, '\'');
        } else if (has_letter && characters > 1) {
            return true;
        } else {
            buffer_truncate(word, 0);
            characters = 0;
            has_letter = false;
        }
    }
    return has_letter && characters > 1;
}

bool vocabulary_suits(const Column *column) {
    if (column->numbers != NULL || column->type == COLUMN_DATE || column->level_count < 2) {
        return false;
    }
    const size_t values = column->level_count - 1;
    if (values <= MOST_CATEGORIES && 2 * values <= column->rows) {
        return false;
    }

    BUFFER(word);
    const size_t inspected = size_min(values, TEXTS_INSPECTED);
    size_t words = 0;
    for (size_t index = 0; index < inspected && words < FEWEST_WORDS * inspected; index++) {
        for (const char *text = column->levels[1 + index * values / inspected];
             next_word(&text, word);) {
            words++;
        }
    }
    return words >= FEWEST_WORDS * inspected;
}

Status vocabulary_build(const Column *column, Arena *arena, Vocabulary *vocabulary, Task *task) {
    SCRATCH(scratch);
    DICTIONARY(dictionary, arena);
    BUFFER(word);
    size_t *starts = ARENA_ARRAY(arena, size_t, column->level_count + 1);
    TRY(arena_check(arena, &task->error));
    uint32_t *numbers = NULL;
    size_t count = 0;
    uint32_t *last_codes = NULL; /* by word, from 1: the latest text that had it */
    size_t known = 0;

    for (uint32_t code = 1; code < column->level_count; code++) {
        TRY(task_check(task));
        for (const char *text = column->levels[code]; next_word(&text, word);) {
            const uint32_t number = dictionary_add(dictionary, buffer_text(word), word->length);
            if (number > known) {
                ARENA_APPEND(scratch, last_codes, known, 0);
            }
            if (number == 0 || number > known) {
                return FAIL(&task->error, OUT_OF_MEMORY);
            }
            if (last_codes[number - 1] != code) {
                last_codes[number - 1] = code;
                ARENA_APPEND(arena, numbers, count, number);
            }
        }
        starts[code + 1] = count;
    }
    *vocabulary = (Vocabulary){dictionary->count, dictionary_levels(dictionary), starts, numbers};
    return arena_check(arena, &task->error);
}
