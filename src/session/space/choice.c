/* The columns that a state has chosen, and the features that it builds from them and remembers. */
#include "session/space.h"

#include "table/features/bookkeeping.h"
#include "table/features/distances.h"
#include "table/features/indicators.h"
#include "table/names.h"
#include "table/personal.h"

#include <xxhash.h>

const char *const space_scale_names[] = {"auto",   "z",    "center", "minmax",
                                         "robust", "unit", "none",   NULL};
const char *const space_missing_names[] = {"drop", "mean", "median", "keep", NULL};
const char *const space_weight_names[] = {"sampling", "frequency", NULL};
const char *const space_transform_names[] = {"none", "log", "rank", NULL};

const char *space_preparation_words(TransformKind transform, ScaleKind scale, Arena *arena) {
    static const char *const words[] = {
        [SCALE_AUTO] = "z-scored",
        [SCALE_Z] = "z-scored",
        [SCALE_CENTER] = "centred",
        [SCALE_MINMAX] = "scaled to 0-1",
        [SCALE_ROBUST] = "scaled by median and IQR",
        [SCALE_UNIT] = "scaled to rows of length 1",
        [SCALE_NONE] = "unscaled",
        [SCALE_GOWER] = "coded for Gower distance",
    };
    if (transform == TRANSFORM_NONE) {
        return words[scale];
    }
    return arena_format(arena, "%s and %s", transform == TRANSFORM_LOG ? "logged" : "ranked",
                        words[scale]);
}

static ColumnList numeric_columns(const Table *table, Arena *arena) {
    const Column **columns = NULL;
    size_t count = 0;
    for (size_t position = 0; position < table->column_count; position++) {
        if (table->columns[position]->type == COLUMN_NUMBER) {
            ARENA_APPEND(arena, columns, count, table->columns[position]);
        }
    }
    return (ColumnList){count, columns};
}

/* What a table without measurements has in their place. */
static ColumnList text_categories(const State *state, Arena *arena) {
    const Table *table = &state->dataset->table;
    const Column **columns = NULL;
    size_t count = 0;
    for (size_t position = 0; position < table->column_count; position++) {
        const Column *column = table->columns[position];
        if (column->type == COLUMN_TEXT && column->level_count > 2 &&
            column->level_count <= INDICATORS_MOST_VALUES + 1 && state->kept->rows.count > 1 &&
            !personal_column(column)) {
            ARENA_APPEND(arena, columns, count, column);
        }
    }
    return (ColumnList){count, columns};
}

/* A single item has no classes and no dimensions. */
static Status default_categories(const State *state, Arena *arena, ColumnList *columns,
                                 Error *error) {
    *columns = bookkeeping_categories(&state->dataset->table, state->kept->rows,
                                      state->choice.preparation.weighting.column, arena);
    TRY(arena_check(arena, error));
    if (columns->count < 2) {
        return FAIL(error,
                    "This method needs categories, and fewer than two columns hold from 2 to %d "
                    "different texts or whole numbers. Name others with use, or for measurements "
                    "run lpa or pca.",
                    BOOKKEEPING_MOST_CATEGORIES);
    }
    return STATUS_OK;
}

Status space_feature_columns(const State *state, Arena *arena, ColumnList *columns, Error *error) {
    const FeatureChoice *choice = &state->choice;
    if (choice->names == NULL && state->dataset->holds == HOLDS_CORRELATIONS) {
        *columns = numeric_columns(&state->dataset->table, arena);
        return arena_check(arena, error);
    }
    if (choice->names == NULL && choice->defaults == DEFAULTS_CATEGORIES) {
        return default_categories(state, arena, columns, error);
    }
    if (choice->names == NULL) {
        Roles roles;
        const Status status =
            bookkeeping_sort(&state->dataset->table, state->kept->rows, arena, &roles, error);
        *columns =
            status == STATUS_OK ? roles.columns[ROLE_MEASUREMENT] : text_categories(state, arena);
        return columns->count > 0 ? arena_check(arena, error) : status;
    }
    if (choice->count == 0) {
        return FAIL(error, "All the chosen features have been dropped. Choose others with use.");
    }

    const Table table = state_table(state, arena);
    const Column **found = ARENA_ARRAY(arena, const Column *, choice->count);
    TRY(arena_check(arena, error));

    SCRATCH(scratch);
    Names names;
    TRY(names_index(&table, scratch, &names, error));
    for (size_t index = 0; index < choice->count; index++) {
        const size_t position = names_search(&names, choice->names[index]);
        if (position == table.column_count) {
            return FAIL(error, "The feature %s is no longer there. Choose again with use.",
                        choice->names[index]);
        }
        found[index] = table.columns[position];
    }
    *columns = (ColumnList){choice->count, found};
    return STATUS_OK;
}

static bool begins_with_unit_row(const ColumnList *columns, RowSet rows) {
    double squares = 0;
    for (size_t index = 0; rows.count > 0 && index < columns->count; index++) {
        const double *numbers = columns->columns[index]->numbers;
        squares += numbers != NULL ? numbers[rows.rows[0]] * numbers[rows.rows[0]] : HUGE_VAL;
    }
    return columns->count > 1 && scaling_is_unit_length(squares);
}

Status space_outlook(const State *state, Arena *arena, Outlook *outlook, Error *error) {
    const RowSet rows = state->kept->rows;
    Preparation preparation = state->choice.preparation;
    ColumnList chosen;
    TRY(space_feature_columns(state, arena, &chosen, error));

    if (state->features != NULL &&
        state->features_key == space_features_key(state, &chosen, preparation)) {
        outlook->columns = state->features->columns;
        preparation.scale = state->features->scaling.kind;
    } else {
        outlook->columns = summary_varying(&chosen, rows, arena);
    }
    const bool may_stay = preparation.scale == SCALE_AUTO && begins_with_unit_row(&chosen, rows);
    outlook->words = may_stay
                         ? "scaled as suits them"
                         : space_preparation_words(preparation.transform, preparation.scale, arena);
    return arena_check(arena, error);
}

/* The remembered features keep their columns alive, so no other column can have these addresses. */
uint64_t space_features_key(const State *state, const ColumnList *columns,
                            Preparation preparation) {
    uint64_t nominal = 0;
    for (size_t index = 0; index < columns->count; index++) {
        if (features_is_nominal(&preparation, columns->columns[index])) {
            nominal = XXH3_64bits_withSeed(&index, sizeof index, nominal);
        }
    }
    const uint64_t settings[] = {
        state->kept->fingerprint,
        preparation.scale,
        preparation.missing,
        preparation.transform,
        preparation.weighting.kind,
        (uintptr_t)preparation.weighting.column,
        preparation.takes & TAKES_NOMINAL ? nominal : 0,
    };
    return XXH3_64bits_withSeed(columns->columns, columns->count * sizeof *columns->columns,
                                XXH3_64bits(settings, sizeof settings));
}

static Status build_features(State *state, const ColumnList *columns, Preparation preparation,
                             Task *task) {
    Arena *arena = state_new_part(state);
    TRY(arena_check(state->arena, &task->error));

    Features *features = ARENA_NEW(arena, Features);
    const ColumnList kept = {columns->count,
                             ARENA_COPY(arena, const Column *, columns->columns, columns->count)};
    for (size_t index = 0; index < columns->count; index++) {
        arena_hold(arena, columns->columns[index]->arena);
    }
    TRY(arena_check(arena, &task->error));
    const Dataset *dataset = state->dataset;
    if (dataset->holds == HOLDS_CORRELATIONS) {
        TRY(features_of_correlations(&dataset->original, &kept, preparation.scale, arena, features,
                                     task));
        features->sample.observations = dataset->sample_size;
    } else {
        TRY(state->dataset->holds == HOLDS_DISTANCES
                ? distances_build(&kept, state->kept->rows, arena, features, task)
                : features_build(&kept, state->kept->rows, preparation, arena, features, task));
    }
    state->features = features;
    return STATUS_OK;
}

Status space_features(State *state, const ColumnList *columns, Preparation preparation,
                      const Features **features, Task *task) {
    const uint64_t key = space_features_key(state, columns, preparation);
    if (state->features == NULL || state->features_key != key) {
        TRY(build_features(state, columns, preparation, task));
        state->features_key = key;
    }
    *features = state->features;
    return STATUS_OK;
}
