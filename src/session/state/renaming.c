/* Making a state follow a column's new name. */
#include "base/text.h"
#include "parts.h"
#include "session/resolve.h"
#include "session/results.h"

static bool has_variable(const ColumnList *list, ColumnId variable) {
    for (size_t index = 0; index < list->count; index++) {
        if (list->columns[index]->variable == variable) {
            return true;
        }
    }
    return false;
}

static ColumnList rename_among(const State *state, const ColumnList *list, Arena *arena) {
    const Column **columns = ARENA_COPY(arena, const Column *, list->columns, list->count);
    for (size_t index = 0; columns != NULL && index < list->count; index++) {
        if (columns[index]->variable == state->renamings->variable) {
            Column *renamed = column_derive(arena, columns[index]);
            if (renamed != NULL) {
                renamed->name = arena_text(arena, resolve_name(state, renamed, arena));
                columns[index] = renamed;
            }
        }
    }
    return columns != NULL ? (ColumnList){list->count, columns} : *list;
}

/* A selection's axes are called after the features that it kept. */
static void rename_axes(const Features *before, const Features *after, Result *result) {
    const size_t axes = result_reduction(result)->coordinates.columns;
    const char **titles =
        ARENA_COPY(result->arena, const char *, result_reduction(result)->axis_titles, axes);
    for (size_t column = 0; titles != NULL && column < after->columns.count; column++) {
        const bool renamed = after->columns.columns[column] != before->columns.columns[column];
        for (size_t axis = 0; renamed && axis < axes; axis++) {
            titles[axis] =
                titles[axis] == before->names[column] ? after->names[column] : titles[axis];
        }
    }
    if (result_has_coordinates(result) && titles != NULL) {
        result->as.reduction.axis_titles = titles;
    }
}

static void rename_features(const State *state, Result *result) {
    Arena *arena = result->arena;
    const Features *before = result->space.features;
    Features *features = ARENA_COPY(arena, Features, before, 1);
    const char **names = ARENA_COPY(arena, const char *, before->names, before->columns.count);
    if (features == NULL || names == NULL) {
        return;
    }
    features->arena = arena;
    features->columns = rename_among(state, &before->columns, arena);
    features->constants = rename_among(state, &before->constants, arena);
    for (size_t index = 0; index < before->columns.count; index++) {
        if (features->columns.columns[index] != before->columns.columns[index]) {
            names[index] = features->columns.columns[index]->name;
        }
    }
    features->names = names;

    result->space.features = features;
    result->space.names = result->space.on == NULL ? names : result->space.names;
    if (result_has_coordinates(result)) {
        rename_axes(before, features, result);
    }
}

/* Results come after those that they read, so `on` has been renamed by now. */
static void relink(const State *state, Result *result) {
    const Result *on =
        result->space.on != NULL ? results_find(state, result->space.on->name) : NULL;
    if (on != NULL && on->serial == result->space.on->serial) {
        result->space.on = on;
        arena_hold(result->arena, on->arena);
    }
}

static void follow_in_result(State *state, const Result *result) {
    Arena *arena = state_new_part(state);
    Result *copy = arena != NULL ? ARENA_COPY(arena, Result, result, 1) : NULL;
    if (copy != NULL) {
        arena_hold(arena, result->arena);
        copy->arena = arena;
        rename_features(state, copy);
        relink(state, copy);
        results_put(state, copy);
    }
    if (arena != NULL && arena->refused_size != 0) {
        state->arena->refused_size = arena->refused_size;
    }
}

void state_follow_renaming(State *state, const State *before, const Column *renamed) {
    SCRATCH(built);
    Renaming *renaming = ARENA_NEW(built, Renaming);
    const char *name = arena_text(built, renamed->name);
    arena_hold(built, state->renamings != NULL ? state->renamings->arena : NULL);
    arena_hold(built, state->ordering.arena);
    Arena *arena = state_part(state, built);
    if (arena == NULL) {
        return;
    }
    *renaming = (Renaming){arena, renamed->variable, name, state->renamings};
    state->renamings = renaming;

    for (size_t index = 0; index < state->result_count; index++) {
        const Result *result = state->results[index].result;
        const Features *features = result->space.features;
        if (features != NULL && (has_variable(&features->columns, renamed->variable) ||
                                 has_variable(&features->constants, renamed->variable))) {
            follow_in_result(state, result);
        }
    }

    const View view = resolve_view(before, state, &state->view, state->arena);
    state_set_view(state, &view);
    if (resolve_typed_name(before, state, state->ordering.column, state->arena) !=
        state->ordering.column) {
        state->ordering.column = name;
        state->ordering.arena = arena;
    }
}
