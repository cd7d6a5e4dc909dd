#include "export_names.h"

#include "base/text.h"
#include "table/dictionary.h"

#include <string.h>

enum {
    LISTED_NAMES = 6,
};

/* False if the name was taken. True once memory has run out, so that a search ends. */
static bool claim(Dictionary *taken, const char *name) {
    const size_t count = taken->count;
    return dictionary_add(taken, name, strlen(name)) > count || taken->arena->refused_size != 0;
}

Status export_names_make_unique(Call *call, const bool *is_made_up, Arena *arena,
                                ColumnList *columns) {
    DICTIONARY(taken, arena);
    const Column **unique = ARENA_COPY(arena, const Column *, columns->columns, columns->count);
    bool *has_name = ARENA_ARRAY(arena, bool, columns->count);
    TRY(arena_check(arena, call->error));

    for (size_t index = 0; index < columns->count; index++) {
        has_name[index] =
            (is_made_up == NULL || !is_made_up[index]) && claim(taken, unique[index]->name);
    }
    for (size_t index = 0; index < columns->count; index++) {
        has_name[index] = has_name[index] || claim(taken, unique[index]->name);
    }

    const char **changes = NULL;
    size_t change_count = 0;
    for (size_t index = 0; index < columns->count; index++) {
        if (has_name[index]) {
            continue;
        }
        Column *renamed = column_derive(arena, unique[index]);
        TRY(arena_check(arena, call->error));
        size_t number = 2;
        do {
            renamed->name = arena_format(arena, "%s_%zu", unique[index]->name, number++);
        } while (!claim(taken, renamed->name));
        unique[index] = renamed;
        ARENA_APPEND(arena, changes, change_count, renamed->name);
    }
    if (change_count > 0) {
        report_warn(call->report, "Some names were taken, so the columns include %s.",
                    text_list(arena, changes, change_count, "and", LISTED_NAMES));
    }
    columns->columns = unique;
    return arena_check(arena, call->error);
}
