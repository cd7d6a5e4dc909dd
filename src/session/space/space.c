#include "session/space.h"

#include "base/text.h"
#include "table/features/bookkeeping.h"
#include "table/features/distances.h"
#include "table/features/indicators.h"
#include "table/names.h"
#include "table/personal.h"

#include <string.h>
#include <xxhash.h>

/* Past this many names, spans are easier to read. */
enum {
    MOST_NAMES_IN_A_SCRIPT = 50,
    MOST_NAMES_IN_A_MESSAGE = 2,
};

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

/* How many of the columns from `first` on stand side by side in the table, from `position`. */
static size_t run_length(const Table *table, size_t position, const ColumnList *columns,
                         size_t first) {
    size_t length = 1;
    while (first + length < columns->count && position + length < table->column_count &&
           table->columns[position + length] == columns->columns[first + length]) {
        length++;
    }
    return length;
}

static const char *spell(const State *state, const ColumnList *columns, size_t most_names,
                         Arena *arena) {
    const Table *table = &state->dataset->table;
    SCRATCH(scratch);
    BUFFER(text);
    Names names;
    Error no_memory;
    const bool spans =
        columns->count > most_names && names_index(table, scratch, &names, &no_memory) == STATUS_OK;

    for (size_t index = 0, length = 1; index < columns->count; index += length) {
        const char *name = columns->columns[index]->name;
        if (spans) {
            length = run_length(table, names_search(&names, name), columns, index);
            length = length > 2 ? length : 1;
        }
        buffer_format(text, "%s%s", index > 0 ? " " : "", names_quote(scratch, name));
        if (length > 1) {
            buffer_format(text, ":%s",
                          names_quote(scratch, columns->columns[index + length - 1]->name));
        }
    }
    text->failed |= scratch->refused_size != 0;
    return buffer_keep(text, arena);
}

const char *space_spell_columns(const State *state, const ColumnList *columns, Arena *arena) {
    return spell(state, columns, MOST_NAMES_IN_A_SCRIPT, arena);
}

const char *space_spell_briefly(const State *state, const ColumnList *columns, Arena *arena) {
    return spell(state, columns, MOST_NAMES_IN_A_MESSAGE, arena);
}

const char *space_spell_roles(const State *state, const ColumnList *columns, Arena *arena) {
    const Preparation *preparation = &state->choice.preparation;
    const Weighting *weighting = &preparation->weighting;
    BUFFER(text);
    for (size_t index = 0, count = 0; index < columns->count; index++) {
        const Column *column = columns->columns[index];
        if (column->numbers != NULL && features_is_nominal(preparation, column)) {
            buffer_format(text, "%s%s", count++ == 0 ? " categories=" : ",",
                          names_quote(arena, column->name));
        }
    }
    if (weighting->column != NULL) {
        buffer_format(text, " weight=%s weights=%s", names_quote(arena, weighting->column->name),
                      space_weight_names[weighting->kind]);
    }
    return buffer_keep(text, arena);
}

const char *space_use_line(const State *state, const ColumnList *columns, Arena *arena) {
    const Preparation *preparation = &state->choice.preparation;
    return arena_format(
        arena, "use %s scale=%s missing=%s transform=%s%s",
        space_spell_columns(state, columns, arena), space_scale_names[preparation->scale],
        space_missing_names[preparation->missing], space_transform_names[preparation->transform],
        space_spell_roles(state, columns, arena));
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

static const char *describe_features(const Features *features, Arena *arena) {
    const Sample *sample = &features->sample;
    if (sample->holds == HOLDS_DISTANCES) {
        return "the table's distances";
    }
    const size_t count = sample_feature_count(sample);
    const char *words =
        space_preparation_words(features->transform.kind, features->scaling.kind, arena);
    size_t numeric = 0;
    for (size_t column = 0; column < sample->matrix.columns; column++) {
        numeric += sample_kind(sample, column) != FEATURE_NOMINAL;
    }
    if (numeric == count || features->scaling.kind == SCALE_GOWER) {
        return arena_format(arena, "%s, %s", text_count(arena, count, "feature"), words);
    }
    return numeric == 0
               ? text_count(arena, count, "nominal feature")
               : arena_format(arena, "%s, %zu nominal and %zu %s",
                              text_count(arena, count, "feature"), count - numeric, numeric, words);
}

Space space_of_features(const Features *features, Arena *arena) {
    return (Space){
        .sample = features->sample,
        .rows = features->rows,
        .names = features->names,
        .description = describe_features(features, arena),
        .features = features,
    };
}

Status space_of_distances(State *state, Arena *arena, Space *space, Task *task) {
    ColumnList columns;
    const Features *features;
    TRY(distances_columns(&state->dataset->table, arena, &columns, &task->error));
    TRY(space_features(state, &columns, (Preparation){0}, &features, task));
    *space = space_of_features(features, arena);
    return STATUS_OK;
}

Space space_of_result(const Result *result, Arena *arena) {
    return (Space){
        .sample = {.matrix = result_reduction(result)->coordinates,
                   .weights = result->space.sample.weights,
                   .weight_kind = result->space.sample.weight_kind},
        .rows = result->space.rows,
        .names = result_reduction(result)->coordinate_names,
        .description = arena_format(
            arena, "the %s of %s",
            text_count(arena, result_reduction(result)->coordinates.columns, "coordinate"),
            result->name),
        .features = result->space.features,
        .on = result,
    };
}

Status space_as_read(const Space *fitted, Arena *arena, Space *space, Task *task) {
    *space = *fitted;
    bool has_numbers = false;
    for (size_t column = 0; column < space->sample.matrix.columns; column++) {
        has_numbers |= sample_kind(&space->sample, column) != FEATURE_NOMINAL;
    }
    if (!fitted->holds_codes || !has_numbers) {
        return STATUS_OK;
    }
    Features *features = ARENA_NEW(arena, Features);
    TRY(arena_check(arena, &task->error));
    TRY(features_as_categories(space->features, arena, features, task));
    *space = space_of_features(features, arena);
    return arena_check(arena, &task->error);
}

ColumnList space_source_columns(const State *state, const Features *features, Arena *arena) {
    const Column **sources = NULL;
    size_t count = 0;
    for (size_t index = 0; index < features->columns.count;
         index = sample_feature_end(&features->sample, index)) {
        const Column *column = features->columns.columns[index];
        ARENA_APPEND(arena, sources, count,
                     column->level != NULL ? state_find_variable(state, column->variable) : column);
    }
    return (ColumnList){count, sources};
}

const char *const *space_feature_names(const Space *space, Arena *arena) {
    const char **names = NULL;
    size_t count = 0;
    for (size_t column = 0; column < space->sample.matrix.columns;
         column = sample_feature_end(&space->sample, column)) {
        const char *name = space->names[column];
        if (sample_kind(&space->sample, column) == FEATURE_NOMINAL) {
            const char *level = space->features->columns.columns[column]->level;
            name = arena_format(arena, "%.*s", (int)(strlen(name) - strlen(level) - 1), name);
        }
        ARENA_APPEND(arena, names, count, name);
    }
    return names;
}

static bool is_gower_coded(const Space *space) {
    return space->on == NULL && space->features != NULL &&
           space->features->scaling.kind == SCALE_GOWER;
}

Metric space_usual_metric(const Space *space) {
    return space->sample.holds == HOLDS_DISTANCES ? METRIC_PRECOMPUTED
           : is_gower_coded(space)                ? METRIC_GOWER
                                                  : METRIC_EUCLIDEAN;
}

bool space_suits_metric(const Space *space, Metric chosen) {
    if (chosen == METRIC_JACCARD) {
        return space->on == NULL && space->features->scaling.kind == SCALE_NONE &&
               space->features->transform.kind == TRANSFORM_NONE;
    }
    return chosen != METRIC_GOWER || is_gower_coded(space);
}

Metric space_metric(const Space *space, Metric chosen) {
    if (space->sample.has_missing) {
        return metric_shared(chosen);
    }
    return chosen == METRIC_GOWER ? METRIC_MANHATTAN : chosen;
}

Metric space_chosen_metric(const Space *space, Metric metric) {
    return metric == METRIC_MANHATTAN && is_gower_coded(space) ? METRIC_GOWER
                                                               : metric_unshared(metric);
}

const char *space_metric_word(const Space *space, Metric metric) {
    static const char *const words[] = {
        [METRIC_EUCLIDEAN] = "Euclidean",
        [METRIC_MANHATTAN] = "Manhattan",
        [METRIC_COSINE] = "cosine",
        [METRIC_CORRELATION] = "correlation",
        [METRIC_GOWER] = "Gower",
        [METRIC_JACCARD] = "Jaccard",
        [METRIC_PRECOMPUTED] = "precomputed",
    };
    return words[space_chosen_metric(space, metric)];
}

bool space_is_linear(const Space *space) {
    return space->on != NULL || (space->features->transform.kind == TRANSFORM_NONE &&
                                 space->features->scaling.kind != SCALE_UNIT);
}

const char *space_column_title(const Space *space, size_t column, Arena *arena) {
    return mention_plain(arena, space_marked_title(space, column, arena));
}

const char *space_marked_title(const Space *space, size_t column, Arena *arena) {
    const char *title = space_mention(space, column, arena);
    if (space->on != NULL || sample_kind(&space->sample, column) == FEATURE_NOMINAL) {
        return title;
    }
    const Transform *transform = &space->features->transform;
    if (transform->kind == TRANSFORM_RANK) {
        title = arena_format(arena, "rank of %s", title);
    } else if (transform_is_plain_log(transform, column)) {
        title = arena_format(arena, "log(%s)", title);
    } else if (transform->kind == TRANSFORM_LOG) {
        const bool has_signs = transform->columns[column].least < 0;
        title = arena_format(arena, has_signs ? "signed log(1 + |%s|)" : "log(1 + %s)", title);
    }
    const bool by_length = space->features->scaling.kind == SCALE_UNIT;
    return by_length ? arena_format(arena, "%s / row length", title) : title;
}

ColumnList space_columns(const Space *space) {
    return space->on != NULL
               ? (ColumnList){result_reduction(space->on)->coordinates.columns, space->on->columns}
               : space->features->columns;
}

const char *space_mention(const Space *space, size_t column, Arena *arena) {
    return space->on != NULL ? result_mention_axis(space->on, column, arena)
                             : mention_column(arena, space_columns(space).columns[column]);
}

const char *const *space_mentions(const Space *space, Arena *arena) {
    const ColumnList columns = space_columns(space);
    const char *const *mentions = mention_columns(arena, &columns);
    return mentions ?: space->names;
}

const char *space_weight_words(const Weighting *weighting, RowSet rows, Arena *arena) {
    if (weighting->column == NULL) {
        return "";
    }
    const char *name = mention_column(arena, weighting->column);
    return weighting->kind == WEIGHTS_FREQUENCY
               ? arena_format(arena, ", which %s counts as %s", name,
                              number_grouped(weights_count(weighting, rows)).text)
               : arena_format(arena, ", weighted by %s", name);
}

const char *space_rows_words(const State *state, const Space *space, Arena *arena) {
    if (space->sample.holds == HOLDS_CORRELATIONS) {
        const size_t observations = space->sample.observations;
        return observations == 0 ? "the table's correlations"
                                 : arena_format(arena, "the table's correlations (n = %s)",
                                                number_grouped(observations).text);
    }
    const size_t total = state->dataset->table.rows;
    const size_t kept = state->kept->rows.count;
    const size_t used = space->sample.matrix.rows;
    const Features *features = space->features;
    const size_t weightless = features != NULL ? features->weightless_rows : 0;
    const char *reasons[5];
    size_t count = 0;

    if (kept < total) {
        reasons[count++] =
            arena_format(arena, "%s filtered out", number_grouped(total - kept).text);
    }
    if (weightless > 0) {
        reasons[count++] =
            arena_format(arena, "%s without a weight", number_grouped(weightless).text);
    }
    if (used + weightless < kept) {
        reasons[count++] =
            arena_format(arena, "%s with %s values", number_grouped(kept - weightless - used).text,
                         features != NULL && features->empty_rows > 0 ? "no" : "missing");
    }
    if (features != NULL && features->sample.has_missing) {
        reasons[count++] =
            arena_format(arena, "%s kept with gaps",
                         number_grouped(features->incomplete_rows - features->empty_rows).text);
    }
    if (features != NULL && features->fills != NULL && features->incomplete_rows > 0) {
        reasons[count++] = arena_format(arena, "%s completed with the %s",
                                        number_grouped(features->incomplete_rows).text,
                                        space_missing_names[features->missing]);
    }

    const char *rows = text_count(arena, total, "row");
    const char *weighted =
        features == NULL || space->sample.weights == NULL
            ? ""
            : arena_format(
                  arena, "%s,",
                  space_weight_words(&features->weighting, (RowSet){used, space->rows}, arena));
    if (count == 0) {
        return arena_format(arena, "all %s%s", rows, weighted);
    }
    return arena_format(arena, "%s of %s (%s)%s", number_grouped(used).text, rows,
                        text_list(arena, reasons, count, "and", count), weighted);
}
