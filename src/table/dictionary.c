#include "table/dictionary.h"

#include "base/macros.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    FIRST_SLOTS = 8,
    LARGEST_BLOCK = 1 << 20,
};

static uint32_t hash_text(const char *text, size_t length) {
    return (uint32_t)XXH3_64bits(text, length);
}

/* Linear probing: the slot that holds the text, or the free one where it belongs. */
static uint64_t *find_slot(const Dictionary *dictionary, uint32_t hash, const char *text,
                           size_t length) {
    const size_t mask = dictionary->slot_count - 1;
    for (size_t index = hash & mask;; index = (index + 1) & mask) {
        uint64_t *slot = &dictionary->slots[index];
        if (*slot == 0) {
            return slot;
        }
        if (*slot >> 32 == hash) {
            const char *held = dictionary->texts[(uint32_t)*slot];
            if (strncmp(held, text, length) == 0 && strlen(held) == length) {
                return slot;
            }
        }
    }
}

static bool grow(Dictionary *dictionary) {
    const size_t slot_count = size_max(FIRST_SLOTS, 2 * dictionary->slot_count);
    const char **texts = realloc(dictionary->texts, (slot_count / 2 + 1) * sizeof *texts);
    if (texts != NULL) {
        texts[0] = "";
        dictionary->texts = texts;
    }
    uint64_t *slots = texts != NULL ? calloc(slot_count, sizeof *slots) : NULL;
    if (slots == NULL) {
        dictionary->arena->refused_size = slot_count * sizeof *slots;
        memory_note_refusal(dictionary->arena->refused_size);
        return false;
    }

    for (size_t old = 0; old < dictionary->slot_count; old++) {
        if (dictionary->slots[old] != 0) {
            size_t index = (dictionary->slots[old] >> 32) & (slot_count - 1);
            while (slots[index] != 0) {
                index = (index + 1) & (slot_count - 1);
            }
            slots[index] = dictionary->slots[old];
        }
    }
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
    return true;
}

/* Texts are packed end to end in blocks that grow with what is already stored. */
static const char *store(Dictionary *dictionary, const char *text, size_t length) {
    if (length >= dictionary->spare_size) {
        const size_t size = length + 1 + size_min(dictionary->stored_size, LARGEST_BLOCK);
        char *block = ARENA_ARRAY(dictionary->arena, char, size);
        if (block == NULL) {
            return NULL;
        }
        dictionary->spare = block;
        dictionary->spare_size = size;
    }
    const char *copy = memcpy(dictionary->spare, text, length);
    dictionary->spare += length + 1;
    dictionary->spare_size -= length + 1;
    dictionary->stored_size += length + 1;
    return copy;
}

uint32_t dictionary_add(Dictionary *dictionary, const char *text, size_t length) {
    if (length == 0 || (2 * dictionary->count >= dictionary->slot_count && !grow(dictionary))) {
        return 0;
    }
    const uint32_t hash = hash_text(text, length);
    uint64_t *slot = find_slot(dictionary, hash, text, length);
    if (*slot == 0) {
        const char *copy = store(dictionary, text, length);
        if (copy == NULL) {
            return 0;
        }
        dictionary->texts[++dictionary->count] = copy;
        *slot = (uint64_t)hash << 32 | dictionary->count;
    }
    return (uint32_t)*slot;
}

uint32_t dictionary_find(const Dictionary *dictionary, const char *text, size_t length) {
    if (dictionary->count == 0) {
        return 0;
    }
    return (uint32_t)*find_slot(dictionary, hash_text(text, length), text, length);
}

const char **dictionary_levels(const Dictionary *dictionary) {
    const char *const none[] = {""};
    const char *const *texts = dictionary->count > 0 ? dictionary->texts : none;
    return ARENA_COPY(dictionary->arena, const char *, texts, dictionary->count + 1);
}

void dictionary_fill_column(const Dictionary *dictionary, const uint32_t *codes, Column *column) {
    column->type = COLUMN_TEXT;
    column->numbers = NULL;
    column->label_count = 0;
    column->codes = codes;
    column->levels = dictionary_levels(dictionary);
    column->level_count = dictionary->count + 1;
}

void dictionary_free(Dictionary *dictionary) {
    free(dictionary->slots);
    free(dictionary->texts);
    *dictionary = (Dictionary){.arena = dictionary->arena};
}
