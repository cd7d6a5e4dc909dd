/* Changing the table of a state. */
#include "session/state.h"

#include "base/limits.h"
#include "base/text.h"
#include "parts.h"
#include "session/results.h"
#include "table/names.h"

#include <string.h>

static void set_dataset(State *state, Dataset draft) {
    SCRATCH(built);
    Table *table = &draft.table;
    for (size_t index = 0; index < table->column_count; index++) {
        arena_hold(built, table->columns[index]->arena);
    }
    arena_hold(built, table->index != NULL ? table->index->arena : NULL);
    arena_hold(built, draft.original_arena);
    table->columns = ARENA_COPY(built, const Column *, table->columns, table->column_count);
    draft.name = arena_text(built, draft.name);
    draft.label = arena_optional_text(built, draft.label);

    Dataset *dataset = ARENA_NEW(built, Dataset);
    draft.arena = state_part(state, built);
    if (draft.arena != NULL) {
        *dataset = draft;
        state->dataset = dataset;
    }
}

/* Copies of the columns, as made by `maker`. One that was derived from a column of the table comes
 * to rest on it. NULL, with the state's arena marked, if memory ran out. */
static Column **identify(State *state, const ColumnList *list, uint64_t maker) {
    Arena *arena = state_new_part(state);
    if (arena == NULL) {
        return NULL;
    }
    Column **columns = ARENA_ARRAY(arena, Column *, list->count);
    for (size_t index = 0; columns != NULL && index < list->count; index++) {
        Column *column = columns[index] = column_derive(arena, list->columns[index]);
        if (column != NULL) {
            const ColumnList origin = {1, &list->columns[index]};
            column->lineage = column->id != 0 ? lineage_of(arena, &origin) : column->lineage;
            column->id = column->variable = column_id(maker, index);
        }
    }
    if (arena->refused_size != 0) {
        state->arena->refused_size = arena->refused_size;
        return NULL;
    }
    return columns;
}

static void start_again(State *state, uint64_t origin, const char *name, const Table *table,
                        const char *label) {
    SCRATCH(scratch);
    const RowSet rows = table_all_rows(scratch, table);
    if (rows.rows == NULL) {
        arena_adopt(state->arena, scratch);
        return;
    }
    Dataset draft = {.serial = ++state->serials, .name = name, .table = *table, .label = label};
    draft.origin = origin ?: draft.serial;
    Column **columns =
        identify(state, &(ColumnList){table->column_count, table->columns}, draft.serial);
    if (columns == NULL) {
        return;
    }
    draft.table.columns = (const Column *const *)columns;
    draft.original = (ColumnList){table->column_count, draft.table.columns};
    draft.original_arena = table->column_count > 0 ? columns[0]->arena : NULL;

    state_keep(state, NULL, rows, NULL, NULL, &(Lineage){0});
    set_dataset(state, draft);
    state->choice = (FeatureChoice){0};
    state->view = (View){0};
    state->marks = (Marks){0};
    state->ordering = (Ordering){0};
    state->features = NULL;
    state->pinned_features = 0;
    state->advised_features = 0;
    state->real = NULL;
}

void state_open(State *state, const char *name, const Table *table, const char *label) {
    start_again(state, 0, name, table, label);
}

void state_reshape(State *state, const char *name, const Table *table, const char *label) {
    start_again(state, state->dataset->origin, name, table, label);
}

void state_set_label(State *state, const Column *column) {
    Dataset draft = *state->dataset;
    draft.label = column != NULL ? column->name : NULL;
    draft.label_was_chosen = true;
    set_dataset(state, draft);
}

void state_set_holds(State *state, Holds holds, size_t sample_size) {
    Dataset draft = *state->dataset;
    draft.holds = holds;
    draft.sample_size = sample_size;
    set_dataset(state, draft);
}

void state_declare_public(State *state) {
    if (state->arena->refused_size == 0) {
        Dataset draft = *state->dataset;
        draft.is_public = true;
        set_dataset(state, draft);
    }
}

static Status require_free_name(const State *state, const char *name, Error *error) {
    for (size_t index = 0; index < state->result_count; index++) {
        const Result *result = state->results[index].result;
        const Table columns = {.column_count = result->column_count, .columns = result->columns};
        if (result->dataset == state->dataset->serial &&
            table_position(&columns, name) < columns.column_count) {
            return FAIL(error,
                        "%s belongs to the result %s, so it cannot be changed. Copy it under "
                        "another name with let.",
                        name, result->name);
        }
    }
    return STATUS_OK;
}

/* A copy of the table's columns to edit, with a way to find many of them quickly. */
typedef struct Draft {
    const Column **columns;
    size_t count;
    Names names; /* of the table as it was */
    size_t original_count;
} Draft;

static Status draft_begin(const State *state, size_t extra, Arena *arena, Draft *draft,
                          Error *error) {
    const Table *table = &state->dataset->table;
    *draft = (Draft){
        .columns = ARENA_ARRAY(arena, const Column *, table->column_count + extra),
        .count = table->column_count,
        .original_count = table->column_count,
    };
    if (draft->columns == NULL) {
        return FAIL(error, OUT_OF_MEMORY);
    }
    memcpy(draft->columns, table->columns, table->column_count * sizeof *table->columns);
    return names_index(table, arena, &draft->names, error);
}

/* Where the table's column of exactly this name stands in the draft, or original_count. */
static size_t draft_position(const Draft *draft, const char *name) {
    const size_t position = names_search(&draft->names, name);
    const bool is_exact = position < draft->original_count &&
                          text_equal(draft->names.table->columns[position]->name, name);
    return is_exact ? position : draft->original_count;
}

/* The name that a column has after the draft's edits; NULL if it was dropped. */
static const char *draft_follow(const Draft *draft, const char *name) {
    const size_t position = name != NULL ? draft_position(draft, name) : draft->original_count;
    if (position == draft->original_count) {
        return name;
    }
    return draft->columns[position] != NULL ? draft->columns[position]->name : NULL;
}

static const char *const *draft_follow_all(const Draft *draft, const char *const *names,
                                           size_t *count, Arena *arena) {
    const char **followed = names != NULL ? ARENA_ARRAY(arena, const char *, *count) : NULL;
    size_t left = 0;
    for (size_t index = 0; followed != NULL && index < *count; index++) {
        followed[left] = draft_follow(draft, names[index]);
        left += followed[left] != NULL;
    }
    *count = left;
    return followed;
}

static Status draft_follow_choice(State *state, const Draft *draft, Arena *scratch, Error *error) {
    FeatureChoice choice = state->choice;
    Preparation *preparation = &choice.preparation;
    choice.names = draft_follow_all(draft, choice.names, &choice.count, scratch);
    preparation->categories =
        draft_follow_all(draft, preparation->categories, &preparation->category_count, scratch);
    TRY(arena_check(scratch, error));

    const Column *weight = preparation->weighting.column;
    if (weight != NULL) {
        preparation->weighting.column = draft->columns[draft_position(draft, weight->name)];
        if (preparation->weighting.column == NULL) {
            return FAIL(error,
                        "The rows are weighted by %s. Before dropping it, run: use "
                        "weight=none",
                        weight->name);
        }
    }
    state_set_choice(state, choice);
    return STATUS_OK;
}

static Status draft_commit(State *state, const Draft *draft, Arena *scratch, Error *error) {
    TRY(draft_follow_choice(state, draft, scratch, error));

    Dataset dataset = *state->dataset;
    dataset.label = draft_follow(draft, dataset.label);
    dataset.table.columns = draft->columns;
    dataset.table.column_count = 0;
    for (size_t index = 0; index < draft->count; index++) {
        if (draft->columns[index] != NULL) {
            draft->columns[dataset.table.column_count++] = draft->columns[index];
        }
    }
    if (dataset.table.column_count > LIMIT_COLUMNS) {
        return FAIL(error, "The table would pass the limit of %s columns. Drop some first.",
                    number_grouped(LIMIT_COLUMNS).text);
    }
    set_dataset(state, dataset);
    return arena_check(state->arena, error);
}

Status state_put_columns(State *state, const ColumnList *columns, Error *error) {
    SCRATCH(scratch);
    Draft draft;
    TRY(draft_begin(state, columns->count, scratch, &draft, error));
    Column **made = identify(state, columns, ++state->serials);
    if (made == NULL) {
        return FAIL(error, OUT_OF_MEMORY);
    }

    for (size_t index = 0; index < columns->count; index++) {
        Column *column = made[index];
        const size_t position = draft_position(&draft, column->name);
        if (position < draft.original_count) {
            results_retire_column(state, draft.columns[position]);
            column->variable = draft.columns[position]->variable;
            draft.columns[position] = column;
        } else {
            TRY(require_free_name(state, column->name, error));
            draft.columns[draft.count++] = column;
        }
    }
    return draft_commit(state, &draft, scratch, error);
}

Status state_rename_column(State *state, const Column *column, const char *name, Error *error) {
    SCRATCH(scratch);
    Draft draft;
    TRY(draft_begin(state, 0, scratch, &draft, error));
    const size_t position = draft_position(&draft, column->name);
    if (position == draft.original_count) {
        return require_free_name(state, column->name, error);
    }
    TRY(require_free_name(state, name, error));
    if (!text_equal(name, column->name) && draft_position(&draft, name) < draft.original_count) {
        return FAIL(error, "There is a column called %s already. Choose another name, or drop it.",
                    name);
    }

    SCRATCH(built);
    Column *renamed = column_derive(built, draft.columns[position]);
    const char *kept_name = arena_text(built, name);
    Arena *arena = state_part(state, built);
    TRY(arena_check(state->arena, error));
    renamed->arena = arena;
    renamed->name = kept_name;
    draft.columns[position] = renamed;

    State before = *state;
    before.results = ARENA_COPY(scratch, ResultEntry, state->results, state->result_count);
    TRY(arena_check(scratch, error));
    TRY(draft_commit(state, &draft, scratch, error));
    state_follow_renaming(state, &before, renamed);
    return arena_check(state->arena, error);
}

Status state_drop_columns(State *state, const ColumnList *columns, Error *error) {
    SCRATCH(scratch);
    Draft draft;
    TRY(draft_begin(state, 0, scratch, &draft, error));

    for (size_t index = 0; index < columns->count; index++) {
        const size_t position = draft_position(&draft, columns->columns[index]->name);
        if (position < draft.original_count) {
            draft.columns[position] = NULL;
        } else {
            TRY(require_free_name(state, columns->columns[index]->name, error));
        }
    }
    return draft_commit(state, &draft, scratch, error);
}
