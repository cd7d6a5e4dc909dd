#include "table/names.h"

#include "base/text.h"

#include <string.h>
#include <unicase.h>

/* FNV-1a over the characters in lower case. */
static size_t first_slot(const Names *names, const char *name) {
    uint64_t hash = 0xcbf29ce484222325U;
    while (*name != '\0') {
        hash = (hash ^ uc_tolower(text_next_safe(&name, false))) * 0x100000001b3U;
    }
    return (hash ^ hash >> 32) % names->slot_count;
}

Status names_index(const Table *table, Arena *arena, Names *names, Error *error) {
    const size_t slot_count = 2 * table->column_count + 1;
    uint32_t *slots = ARENA_ARRAY(arena, uint32_t, slot_count);
    TRY(arena_check(arena, error));
    *names = (Names){table, slot_count, slots};

    for (size_t position = 0; position < table->column_count; position++) {
        size_t slot = first_slot(names, table->columns[position]->name);
        while (slots[slot] != 0) {
            slot = (slot + 1) % slot_count;
        }
        slots[slot] = (uint32_t)position + 1;
    }
    return STATUS_OK;
}

size_t names_search(const Names *names, const char *name) {
    size_t loose_matches = 0;
    size_t loose_position = 0;

    for (size_t slot = first_slot(names, name); names->slots[slot] != 0;
         slot = (slot + 1) % names->slot_count) {
        const size_t position = names->slots[slot] - 1;
        const char *candidate = names->table->columns[position]->name;
        if (text_equal(candidate, name)) {
            return position;
        }
        if (text_equal_ignoring_case(candidate, name)) {
            loose_matches++;
            loose_position = position;
        }
    }
    return loose_matches == 1 ? loose_position : names->table->column_count;
}

static void explain_no_match(const Table *table, const char *name, Error *error) {
    SCRATCH(scratch);
    const char **alike = NULL;
    size_t alike_count = 0;
    Nearest nearest = {.word = name};

    for (size_t position = 0; position < table->column_count; position++) {
        const char *candidate = table->columns[position]->name;
        text_offer(&nearest, candidate);
        if (text_equal_ignoring_case(candidate, name)) {
            ARENA_APPEND(scratch, alike, alike_count, candidate);
        }
    }
    if (alike_count > 1) {
        error_set(error, "'%.200s' could mean %s. Type the capital letters as the column has them.",
                  name, text_list(scratch, alike, alike_count, "or", 4));
    } else if (nearest.best != NULL) {
        const bool seems_span = strchr(name, '-') != NULL || strstr(name, "..") != NULL;
        error_set(error, "There is no column '%.200s'. Did you mean %s?%s", name,
                  names_quote(scratch, nearest.best),
                  seems_span ? " A run of columns is written first:last." : "");
    } else {
        error_set(error, "There is no column '%.200s': the table has no columns.", name);
    }
}

Status names_find(const Names *names, const char *name, size_t *position, Error *error) {
    *position = names_search(names, name);
    if (*position == names->table->column_count) {
        explain_no_match(names->table, name, error);
        return STATUS_FAILED;
    }
    return STATUS_OK;
}
