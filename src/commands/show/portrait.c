#include "portrait.h"

#include "base/macros.h"
#include "base/text.h"
#include "commands/profiles.h"
#include "commands/rows.h"
#include "session/space.h"
#include "table/names.h"

enum {
    MOST_NAMED = 3,
};

/* A value is shared when this many of the rows have it, and this many more than of all rows. */
static const double SHARED = 2.0 / 3;
static const double BEYOND_OVERALL = 0.1;

/* In SDs: Cohen's medium effect. */
static const double EXTREME = 0.5;

/* The rows that count, as a cluster of the flagged ones among noise. */
typedef struct Division {
    RowSet rows;
    const double *weights;
    Clustering clustering;
    ColumnList measures;
} Division;

typedef struct Trait {
    double strength;
    const char *words;
} Trait;

/* The strongest so far, from the top. */
typedef struct Traits {
    Trait top[MOST_NAMED + 1];
    size_t count;
} Traits;

static void offer(Traits *traits, Trait trait) {
    size_t place = traits->count;
    for (; place > 0 && traits->top[place - 1].strength < trait.strength; place--) {
        traits->top[place] = traits->top[place - 1];
    }
    traits->top[place] = trait;
    traits->count = size_min(traits->count + 1, MOST_NAMED);
}

static void add_traits(Buffer *phrase, const char *lead, const char *joint, const Traits *traits) {
    for (size_t index = 0; index < traits->count; index++) {
        buffer_format(phrase, "%s%s%s",
                      index > 0            ? joint
                      : phrase->length > 0 ? "; "
                                           : "",
                      index == 0 ? lead : "", traits->top[index].words);
    }
}

static ColumnList find_measures(const State *state, Arena *arena) {
    ColumnList features = {0};
    Error none_to_be_had;
    const Column **measures = NULL;
    size_t count = 0;
    if (state->dataset->holds == HOLDS_ROWS &&
        space_feature_columns(state, arena, &features, &none_to_be_had) == STATUS_OK) {
        for (size_t index = 0; index < features.count; index++) {
            if (!features_is_nominal(&state->choice.preparation, features.columns[index])) {
                ARENA_APPEND(arena, measures, count, features.columns[index]);
            }
        }
    }
    return (ColumnList){count, measures};
}

static Status divide(Call *call, const uint8_t *flags, Arena *arena, Division *division) {
    const Weighting *weighting = &call->state->choice.preparation.weighting;
    *division = (Division){.measures = find_measures(call->state, arena)};
    TRY(weights_select_rows(weighting, call_rows(call), arena, &division->rows, call->error));
    Sample weighed = {.matrix.rows = division->rows.count};
    weights_give(weighting, division->rows.rows, &weighed, arena);
    int32_t *labels = ARENA_ARRAY(arena, int32_t, division->rows.count);
    size_t *sizes = ARENA_ARRAY(arena, size_t, 2);
    TRY(arena_check(arena, call->error));

    for (size_t index = 0; index < division->rows.count; index++) {
        labels[index] = flags[division->rows.rows[index]];
        sizes[labels[index]]++;
    }
    division->weights = weighed.weights;
    division->clustering = (Clustering){.labels = labels, .clusters = 1, .sizes = sizes};
    return STATUS_OK;
}

static bool are_alike(const Column *column, size_t first, size_t second) {
    return column->numbers != NULL ? column->numbers[first] == column->numbers[second]
                                   : column->codes[first] == column->codes[second];
}

static double weight_of(const Division *division, size_t index) {
    return division->weights != NULL ? division->weights[index] : 1;
}

/* A row with the value that most of the flagged ones have, if there is one (Boyer and Moore). */
static uint32_t find_majority(const Division *division, const Column *column) {
    uint32_t candidate = 0;
    double lead = 0;
    for (size_t index = 0; index < division->rows.count; index++) {
        if (division->clustering.labels[index] == 1) {
            const uint32_t row = division->rows.rows[index];
            lead += (are_alike(column, row, candidate) ? 1 : -1) * weight_of(division, index);
            candidate = lead < 0 ? row : candidate;
            lead = fabs(lead);
        }
    }
    return candidate;
}

static void offer_majority(Call *call, const Division *division, const Column *column,
                           Traits *traits) {
    const uint32_t example = find_majority(division, column);
    double alike[2] = {0};
    double all[2] = {0};
    for (size_t index = 0; index < division->rows.count; index++) {
        const int32_t flag = division->clustering.labels[index];
        all[flag] += weight_of(division, index);
        alike[flag] +=
            are_alike(column, division->rows.rows[index], example) * weight_of(division, index);
    }
    const double share = alike[1] / all[1];
    const double overall = (alike[0] + alike[1]) / (all[0] + all[1]);
    const double beyond = share - overall;
    if (share >= SHARED && beyond >= BEYOND_OVERALL && !column_is_missing(column, example)) {
        const char *who =
            share == 1 ? "all" : arena_format(call->arena, "%.0f%%", fmin(100 * share, 99));
        const char *context =
            share == 1 ? "" : arena_format(call->arena, " (%.0f%% overall)", 100 * overall);
        const bool are_clusters = results_owner(call->state, column) != NULL;
        offer(traits, (Trait){beyond, arena_format(call->arena, "%s %s %s %s%s", who,
                                                   are_clusters ? "are in" : "have",
                                                   mention_column(call->arena, column),
                                                   rows_cell(call, column, example), context)});
    }
}

Status portrait_shared(Call *call, const uint8_t *flags, const char **phrase) {
    SCRATCH(scratch);
    Division division;
    Traits traits = {0};
    TRY(divide(call, flags, scratch, &division));

    const Table *table = &call->state->dataset->table;
    bool *is_measure = ARENA_ARRAY(scratch, bool, table->column_count + 1);
    Names names;
    TRY(arena_check(scratch, call->error));
    TRY(names_index(table, scratch, &names, call->error));
    for (size_t index = 0; index < division.measures.count; index++) {
        is_measure[names_search(&names, division.measures.columns[index]->name)] = true;
    }
    const bool are_several = division.clustering.sizes[1] > 1;
    for (size_t position = 0; are_several && position < table->column_count; position++) {
        TRY(task_check(call->task));
        if (!is_measure[position]) {
            offer_majority(call, &division, table->columns[position], &traits);
        }
    }
    const Result *clustering = results_latest(call->state, result_is_clustering);
    if (are_several && clustering != NULL && results_staleness(call->state, clustering) == NULL) {
        offer_majority(call, &division, result_labels(clustering), &traits);
    }

    BUFFER(words);
    add_traits(words, "", "; ", &traits);
    *phrase = traits.count > 0 ? buffer_keep(words, call->arena) : NULL;
    return STATUS_OK;
}

Status portrait_extremes(Call *call, const uint8_t *flags, const char **phrase) {
    SCRATCH(scratch);
    Division division;
    Profile profile;
    TRY(divide(call, flags, scratch, &division));
    TRY(profile_measure(&division.measures, division.rows, division.weights, &division.clustering,
                        scratch, &profile, call->task));

    Traits sides[2] = {0};
    for (size_t column = 0; column < division.measures.count; column++) {
        const double z = profile.z.values[column];
        if (fabs(z) >= EXTREME) {
            const char *words =
                arena_format(scratch, "%s (%s, %+.1f SD)",
                             mention_column(scratch, division.measures.columns[column]),
                             number_brief(profile.means.values[column]).text, z);
            offer(&sides[z < 0], (Trait){fabs(z), words});
        }
    }

    BUFFER(words);
    const size_t stronger = sides[1].top[0].strength > sides[0].top[0].strength;
    add_traits(words, stronger ? "low on " : "high on ", ", ", &sides[stronger]);
    add_traits(words, stronger ? "high on " : "low on ", ", ", &sides[!stronger]);
    const Column *weight = call->state->choice.preparation.weighting.column;
    if (weight != NULL && words->length > 0) {
        buffer_format(words, ", weighted by %s", mention_column(scratch, weight));
    }
    *phrase = words->length > 0 ? buffer_keep(words, call->arena) : NULL;
    return arena_check(scratch, call->error);
}
