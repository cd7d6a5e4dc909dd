#include "session/state.h"

#include "parts.h"
#include "session/view.h"

#include <xxhash.h>

void state_become(State *state, const State *other) {
    Arena *arena = state->arena;
    const uint64_t serials = state->serials > other->serials ? state->serials : other->serials;

    *state = *other;
    state->arena = arena;
    state->serials = serials;
    state->results = NULL;
    state->result_count = 0;
    for (size_t index = 0; index < other->result_count; index++) {
        ARENA_APPEND(arena, state->results, state->result_count, other->results[index]);
    }
}

State *state_begin(const State *previous) {
    Arena *arena = arena_create();
    State *state = arena != NULL ? ARENA_NEW(arena, State) : NULL;
    if (state == NULL) {
        arena_release(arena);
        return NULL;
    }
    state->arena = arena;
    if (previous != NULL) {
        state_become(state, previous);
    }
    return state;
}

void state_seal(State *state) {
    Arena *arena = state->arena;

    if (state->dataset != NULL) {
        arena_hold(arena, state->dataset->arena);
        arena_hold(arena, state->kept->arena);
    }
    arena_hold(arena, state->choice.arena);
    arena_hold(arena, state->view.arena);
    arena_hold(arena, state->marks.arena);
    arena_hold(arena, state->ordering.arena);
    arena_hold(arena, state->renamings != NULL ? state->renamings->arena : NULL);
    arena_hold(arena, state->features != NULL ? state->features->arena : NULL);
    arena_hold(arena, state->real != NULL ? state->real->arena : NULL);
    for (size_t index = 0; index < state->result_count; index++) {
        arena_hold(arena, state->results[index].result->arena);
    }
}

Arena *state_part(State *state, Arena *built) {
    Arena *part = built->refused_size == 0 ? arena_create() : NULL;
    if (part == NULL) {
        state->arena->refused_size = built->refused_size + 1;
        return NULL;
    }
    arena_adopt(part, built);
    arena_hold(state->arena, part);
    arena_release(part);
    return state->arena->refused_size == 0 ? part : NULL;
}

Arena *state_new_part(State *state) {
    SCRATCH(nothing);
    return state_part(state, nothing);
}

void state_set_view(State *state, const View *view) {
    SCRATCH(built);
    View copy = view_copy(view, built);
    copy.arena = state_part(state, built);
    if (copy.arena != NULL) {
        state->view = copy;
    }
}

void state_keep(State *state, const Kept *previous, RowSet rows, const char *condition,
                const char *words, const Lineage *read) {
    SCRATCH(built);
    Kept *kept = ARENA_NEW(built, Kept);
    const uint32_t *copy = ARENA_COPY(built, uint32_t, rows.rows, rows.count);
    const char *text = arena_optional_text(built, condition);
    const char *said = arena_optional_text(built, words);
    const ColumnId *ids = ARENA_COPY(built, ColumnId, read->ids, read->count);
    arena_hold(built, previous != NULL ? previous->arena : NULL);

    Arena *arena = state_part(state, built);
    if (arena != NULL) {
        *kept = (Kept){
            .arena = arena,
            .rows = {rows.count, copy},
            .fingerprint = XXH3_64bits(copy, rows.count * sizeof *copy),
            .condition = text,
            .words = said,
            .read = {read->count, ids},
            .previous = previous,
        };
        state->kept = kept;
    }
}

static const char *const *copy_names(const char *const *names, size_t count, Arena *arena) {
    const char **copies = ARENA_ARRAY(arena, const char *, count);
    for (size_t index = 0; copies != NULL && index < count; index++) {
        copies[index] = arena_text(arena, names[index]);
    }
    return copies;
}

void state_set_choice(State *state, FeatureChoice choice) {
    SCRATCH(built);
    Preparation *preparation = &choice.preparation;
    const Column *weight = preparation->weighting.column;
    choice.names = choice.names != NULL ? copy_names(choice.names, choice.count, built) : NULL;
    preparation->categories =
        copy_names(preparation->categories, preparation->category_count, built);
    arena_hold(built, weight != NULL ? weight->arena : NULL);

    choice.arena = state_part(state, built);
    if (choice.arena != NULL) {
        state->choice = choice;
    }
}

void state_choose(State *state, const ColumnList *columns, Preparation preparation) {
    const char **names = columns->count > 0 ? column_list_names(state->arena, columns) : NULL;
    state->pinned_features = 0;
    state_set_choice(state, (FeatureChoice){.names = names,
                                            .count = names != NULL ? columns->count : 0,
                                            .preparation = preparation,
                                            .defaults = state->choice.defaults});
}

void state_choose_defaults(State *state, Defaults defaults, const ColumnList *categories) {
    FeatureChoice choice = {.preparation = state->choice.preparation, .defaults = defaults};
    const char **names = categories->count > 0 ? column_list_names(state->arena, categories) : NULL;
    choice.preparation.categories = names;
    choice.preparation.category_count = names != NULL ? categories->count : 0;
    state_set_choice(state, choice);
}
