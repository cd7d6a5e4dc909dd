#include "reshaping.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "session/privacy.h"
#include "table/dictionary.h"

#include <string.h>

enum {
    NAMES_SHOWN = 8,
};

void reshaping_add(Call *call, Reshaped *reshaped, Column *column) {
    ARENA_APPEND(call->arena, reshaped->columns, reshaped->count, column);
}

void reshaping_note_read(Call *call, Reshaped *reshaped, const ColumnList *columns) {
    for (size_t index = 0; index < columns->count; index++) {
        ARENA_APPEND(call->arena, reshaped->read, reshaped->read_count, columns->columns[index]);
    }
}

Status reshaping_begin(Call *call, const ColumnList *keys, RowSet rows, Arena *arena,
                       Numbering *groups, Reshaped *reshaped) {
    TRY(call_require_rows(call));
    task_stage(call->task, "finding the groups");
    TRY(groups_number_by_several(keys, rows, arena, groups, call->task));
    if (groups->count == 0) {
        return FAIL(call->error, "No row has a value in %s. Name a column that does.",
                    column_list_text(call->arena, keys));
    }

    *reshaped = (Reshaped){.rows = groups->count};
    reshaping_note_read(call, reshaped, keys);
    for (size_t index = 0; index < keys->count; index++) {
        Column *key = reshape_take(keys->columns[index], groups->examples, groups->count,
                                   (double)NAN, call->arena);
        TRY(arena_check(call->arena, call->error));
        key->is_category = key->numbers != NULL;
        key->lineage = lineage_of(call->arena, &(ColumnList){1, &keys->columns[index]});
        reshaped->label = keys->count == 1 ? key : NULL;
        reshaping_add(call, reshaped, key);
    }
    return arena_check(call->arena, call->error);
}

size_t reshaping_warn_ungrouped(Call *call, const ColumnList *keys, RowSet rows,
                                const Numbering *groups) {
    size_t count = 0;
    for (size_t index = 0; index < rows.count; index++) {
        count += groups->members[index] == GROUP_MISSING;
    }
    report_count(call->report, "missing", count);
    if (count > 0) {
        report_warn(call->report,
                    "Left out %s with a missing value in %s. To keep them, give them one with "
                    "recode and coalesce.",
                    text_count(call->arena, count, "row"), column_list_text(call->arena, keys));
    }
    return count;
}

Status reshaping_require_room(Call *call, size_t rows, size_t columns, const char *cure) {
    if (columns > LIMIT_COLUMNS) {
        return FAIL(call->error, "This would make %s columns, over the limit of %s. %s",
                    number_grouped(columns).text, number_grouped(LIMIT_COLUMNS).text, cure);
    }
    return memory_require((double)rows * (double)columns * sizeof(double), "The new table", cure,
                          call->error);
}

bool reshaping_is_anonymous(Call *call, const Column *names) {
    if (!call_has(call, "anonymous") && personal_by_content(names)) {
        const bool is_allowed = privacy_allows(call->state, names->variable);
        call_settle_text(call, "anonymous", is_allowed ? "no" : "yes");
    }
    return text_equal(call_text(call, "anonymous") ?: "", "yes");
}

void reshaping_tell_of_anonymity(Call *call, const Column *names) {
    report_say(call->report,
               "The columns are numbered, so that no report or figure names people. To name them "
               "by %s all the same, give anonymous=no.",
               names->name);
}

static Status make_names_unique(Call *call, const Reshaped *reshaped) {
    SCRATCH(scratch);
    DICTIONARY(taken, scratch);
    DICTIONARY(wanted, scratch);
    size_t *repeats = ARENA_ARRAY(scratch, size_t, reshaped->count + 1);
    TRY(arena_check(scratch, call->error));
    for (size_t index = 0; index < reshaped->count; index++) {
        const char *name = reshaped->columns[index]->name;
        dictionary_add(wanted, name, strlen(name));
    }

    size_t renamed = 0;
    const char *example = "";
    for (size_t index = 0; index < reshaped->count; index++) {
        Column *column = reshaped->columns[index];
        const char *stem = column->name;
        size_t *repeat = &repeats[dictionary_find(wanted, stem, strlen(stem))];
        if (dictionary_find(taken, stem, strlen(stem)) != 0) {
            do {
                column->name = arena_format(call->arena, "%s_%zu", stem, ++*repeat + 1);
            } while (dictionary_find(wanted, column->name, strlen(column->name)) != 0);
            example = renamed++ == 0 ? column->name : example;
        }
        dictionary_add(taken, column->name, strlen(column->name));
    }
    if (renamed > 0) {
        report_warn(call->report, "%s would have had the name of another, and got a number: %s%s",
                    text_count(scratch, renamed, "column"), example, renamed > 1 ? " ..." : ".");
    }
    return arena_check(scratch, call->error);
}

static bool is_all_public(const State *state, const ColumnList *read) {
    bool is_public = state->dataset->is_public;
    for (size_t index = 0; is_public && index < read->count; index++) {
        is_public = privacy_allows(state, read->columns[index]->variable);
    }
    return is_public;
}

Status reshaping_finish(Call *call, const Reshaped *reshaped, const char *how) {
    Arena *arena = call->arena;
    State *state = call->state;
    TRY(arena_check(arena, call->error));
    TRY(reshaping_require_room(call, 0, reshaped->count, "Ask for fewer."));
    TRY(make_names_unique(call, reshaped));

    const ColumnList made = {reshaped->count, (const Column *const *)reshaped->columns};
    const ColumnList read = {reshaped->read_count, reshaped->read};
    const char **names = column_list_names(arena, &made);
    const Lineage *lineage = lineage_of(arena, &read);
    const char *name = arena_format(arena, "%s %s", state->dataset->name, how);
    TRY(arena_check(arena, call->error));
    call->facts.read = *lineage;

    const bool is_public = is_all_public(state, &read);
    state_reshape(state, name, &(Table){reshaped->rows, made.count, made.columns},
                  reshaped->label != NULL ? reshaped->label->name : NULL);
    if (is_public) {
        state_declare_public(state);
    }
    report_count(call->report, "rows", reshaped->rows);
    report_texts(call->report, "names", names, made.count);
    report_aside(call->report, "The columns are %s. undo brings the old table back.",
                 text_list(arena, names, made.count, "and", NAMES_SHOWN));
    return arena_check(state->arena, call->error);
}
