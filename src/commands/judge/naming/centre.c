#include "centre.h"

#include "base/elementary.h"
#include "base/text.h"
#include "commands/profiles.h"
#include "session/resolve.h"
#include "session/script.h"

#include <string.h>

enum {
    MOST_FEATURES = 8,
    FEWEST_ANONYMOUS_ROWS = 5,
    DIGITS = 4, /* of a feature's SD */
};

/* A match is at most half as far as the next cluster, and within twice the clusters' own spread. */
static const double clear_ratio = 0.5;
static const double spreads_of_reach = 2;
static const double least_reach = 0.25; /* in SDs, for a cluster without any spread */

/* Of the rows that are not noise, in the columns' own units. */
typedef struct Moments {
    ColumnList columns;
    Profile profile;
} Moments;

/* A cluster's place on one feature. */
typedef struct Coordinate {
    size_t feature;
    double mean;
    double sd;
} Coordinate;

typedef struct Centre {
    size_t count;
    Coordinate coordinates[MOST_FEATURES];
} Centre;

/* ---- Measuring */

static Status measure(const Result *result, ColumnList columns, Arena *arena, Moments *moments,
                      Task *task) {
    SCRATCH(scratch);
    const RowSet rows = {result->space.sample.matrix.rows, result->space.rows};
    Clustering members = *result_clustering(result);
    members.labels = ARENA_COPY(scratch, int32_t, members.labels, rows.count);
    TRY(arena_check(scratch, &task->error));

    for (size_t row = 0; row < rows.count; row++) {
        members.labels[row] = members.labels[row] > 0 ? members.labels[row] : -1;
    }
    moments->columns = columns;
    return profile_measure(&columns, rows, NULL, &members, arena, &moments->profile, task);
}

static Status measure_features(const Result *result, Arena *arena, void *moments, Task *task) {
    return measure(result, result->space.features->columns, arena, moments, task);
}

/* A component's sign and a map's axes are arbitrary, so a feature that is one of those gives way to
 * the columns behind it. Empty if there is no such feature, or nothing is left behind it. */
static ColumnList columns_behind(const State *state, const Result *result, Arena *arena) {
    const ColumnList *features = &result->space.features->columns;
    bool reads_fit = false;
    for (size_t index = 0; index < features->count; index++) {
        reads_fit |= lineage_is_fitted(features->columns[index]);
    }
    const Table *table = &state->dataset->table;
    const Column **columns = NULL;
    size_t count = 0;
    for (size_t index = 0; reads_fit && index < table->column_count; index++) {
        const Column *column = table->columns[index];
        if (column->numbers != NULL && column->type != COLUMN_ID && !lineage_is_fitted(column) &&
            (lineage_holds(result->lineage, column->id) ||
             lineage_holds(result->lineage, column->variable))) {
            ARENA_APPEND(arena, columns, count, column);
        }
    }
    return (ColumnList){count, columns};
}

/* Label 0 stands for all the clusters, as does one that has no values there. */
static Coordinate coordinate_of(const Moments *moments, size_t label, size_t feature) {
    const Profile *profile = &moments->profile;
    if (label == 0 || isnan(matrix_row(&profile->means, label - 1)[feature])) {
        return (Coordinate){feature, profile->overall[feature], profile->sds[feature]};
    }
    return (Coordinate){feature, matrix_row(&profile->means, label - 1)[feature],
                        matrix_row(&profile->spreads, label - 1)[feature]};
}

static bool varies(const Moments *moments, size_t feature) {
    return isnormal(moments->profile.sds[feature]);
}

/* The squared Wasserstein distance between two normal distributions, in the feature's SDs. */
static double squared_difference(const Moments *moments, Coordinate place, size_t label) {
    const Coordinate other = coordinate_of(moments, label, place.feature);
    const double unit = moments->profile.sds[place.feature];
    const double means = (place.mean - other.mean) / unit;
    const double sds = (place.sd - other.sd) / unit;
    return means * means + sds * sds;
}

static double distance(const Moments *moments, const Centre *centre, size_t label) {
    double sum = 0;
    for (size_t index = 0; index < centre->count; index++) {
        sum += squared_difference(moments, centre->coordinates[index], label);
    }
    return sqrt(sum);
}

/* 0 if there is no cluster but `except`. */
static size_t nearest_cluster(const Moments *moments, const Centre *centre, size_t except) {
    size_t nearest = 0;
    double least = HUGE_VAL;
    for (size_t label = 1; label <= moments->profile.means.rows; label++) {
        const double apart = distance(moments, centre, label);
        if (label != except && apart < least) {
            nearest = label;
            least = apart;
        }
    }
    return nearest;
}

/* ---- Writing */

static bool has_feature(const Centre *centre, size_t feature) {
    for (size_t index = 0; index < centre->count; index++) {
        if (centre->coordinates[index].feature == feature) {
            return true;
        }
    }
    return false;
}

/* Each feature is the one that best parts the cluster from whichever is nearest so far. */
static Centre choose_features(const Moments *moments, size_t label) {
    Centre centre = {0};
    for (bool found = true; found && centre.count < MOST_FEATURES;) {
        const size_t rival = nearest_cluster(moments, &centre, label);
        double widest = -1;
        for (size_t feature = 0; feature < moments->columns.count; feature++) {
            const Coordinate place = coordinate_of(moments, label, feature);
            if (varies(moments, feature) && !has_feature(&centre, feature) &&
                squared_difference(moments, place, rival) > widest) {
                widest = squared_difference(moments, place, rival);
                centre.coordinates[centre.count] = place;
            }
        }
        found = widest >= 0;
        centre.count += found;
    }
    return centre;
}

static NumberText rounded(double value, double sd) {
    const double decimals = DIGITS - 1 - floor(real_log10(sd));
    const double scale = real_pow(10, fabs(decimals));
    return number_exact(
        (decimals > 0 ? round(value * scale) / scale : round(value / scale) * scale) + 0.0);
}

static const char *spell_centre(const State *state, const Moments *moments, size_t label,
                                Arena *arena) {
    const Centre centre = choose_features(moments, label);
    BUFFER(text);
    for (size_t index = 0; index < centre.count; index++) {
        const Coordinate *place = &centre.coordinates[index];
        const double sd = moments->profile.sds[place->feature];
        const char *name = resolve_name(state, moments->columns.columns[place->feature], arena);
        const char *item = arena_format(arena, "%s:%s:%s", name, rounded(place->mean, sd).text,
                                        rounded(place->sd, sd).text);
        buffer_format(text, "%s%s", index > 0 ? "," : "", script_quote(arena, item));
    }
    return buffer_keep(text, arena);
}

/* The columns of a table of distances are named after its rows. */
static bool reveals_members(const Result *result, size_t label) {
    return result_clustering(result)->sizes[label] < FEWEST_ANONYMOUS_ROWS ||
           result->listing.count > 0 || result->space.features->sample.holds == HOLDS_DISTANCES;
}

static const char *spell_members(const State *state, const Result *result, size_t label,
                                 Arena *arena) {
    uint32_t *rows = NULL;
    size_t count = 0;
    for (size_t row = 0; row < result->space.sample.matrix.rows; row++) {
        if (result_clustering(result)->labels[row] == (int32_t)label) {
            ARENA_APPEND(arena, rows, count, result->space.rows[row]);
        }
    }
    return state_rows_checksum(state, (RowSet){count, rows}, arena);
}

static Status measure_result(Call *call, const Result *result, Arena *arena, Moments *moments) {
    if (result->dataset != call->state->dataset->serial) {
        return FAIL(call->error, "The result %s was made from another table. Run it again.",
                    result->name);
    }
    const ColumnList behind = columns_behind(call->state, result, arena);
    if (behind.count > 0) {
        return measure(result, behind, arena, moments, call->task);
    }
    TRY(result_remember(result, measure_features, moments, sizeof *moments, call->task));
    moments->columns = result->space.features->columns; /* those of this copy of the result */
    return STATUS_OK;
}

Status centre_describe(Call *call, const Result *clustering, size_t label, const char **marked) {
    SCRATCH(scratch);
    Moments moments;
    TRY(task_check(call->task));
    TRY(measure_result(call, clustering, scratch, &moments));

    const char *centre = spell_centre(call->state, &moments, label, scratch);
    if (centre[0] == '\0' || reveals_members(clustering, label)) {
        const char *members = spell_members(call->state, clustering, label, scratch);
        centre = centre[0] != '\0' ? mention_value(scratch, 0, centre, members) : members;
    }
    *marked = arena_text(call->arena, centre);
    return arena_check(scratch, call->error);
}

/* ---- Matching */

static bool take_last_number(const char *item, size_t *length, double *number) {
    const char *colon = memrchr(item, ':', *length);
    if (colon == NULL || !number_parse(colon + 1, (size_t)(item + *length - colon - 1), number)) {
        return false;
    }
    *length = (size_t)(colon - item);
    return true;
}

/* Features that the clustering no longer has are passed over. */
static Status read_centre(Call *call, const Moments *moments, Centre *centre) {
    SCRATCH(scratch);
    const TextList items = call_texts(call, "centre");
    const char **names = resolve_names(call->state, &moments->columns, scratch);
    TRY(arena_check(scratch, call->error));

    *centre = (Centre){0};
    for (size_t index = 0; index < items.count && centre->count < MOST_FEATURES; index++) {
        const char *item = items.items[index];
        size_t length = strlen(item);
        Coordinate place = {0};
        if (!take_last_number(item, &length, &place.sd) ||
            !take_last_number(item, &length, &place.mean)) {
            return FAIL(call->error,
                        "centre= lists COLUMN:MEAN:SD, such as age:41.5:9.2, and not \"%.80s\".",
                        item);
        }
        const char *name = arena_slice(scratch, item, length);
        place.feature = text_position(name, names, moments->columns.count);
        if (place.feature < moments->columns.count && varies(moments, place.feature)) {
            centre->coordinates[centre->count++] = place;
        }
    }
    return STATUS_OK;
}

static bool is_plainly_nearest(const Moments *moments, const Centre *centre, size_t label) {
    double spread = 0;
    for (size_t index = 0; index < centre->count; index++) {
        const Coordinate *place = &centre->coordinates[index];
        const double unit = moments->profile.sds[place->feature];
        const double then = place->sd / unit;
        const double now = coordinate_of(moments, label, place->feature).sd / unit;
        spread += (then * then + now * now) / 2;
    }
    const double apart = distance(moments, centre, label);
    const size_t next = nearest_cluster(moments, centre, label);
    return centre->count > 0 && apart <= fmax(spreads_of_reach * sqrt(spread), least_reach) &&
           (next == 0 || apart < clear_ratio * distance(moments, centre, next));
}

static Status match_members(Call *call, const Result *result, size_t saved, size_t *label) {
    for (*label = result_clustering(result)->clusters; *label > 0; (*label)--) {
        SCRATCH(scratch);
        TRY(task_check(call->task));
        if ((*label == saved || reveals_members(result, *label)) &&
            text_equal(spell_members(call->state, result, *label, scratch),
                       call_text(call, "centre"))) {
            break;
        }
    }
    return STATUS_OK;
}

Status centre_match(Call *call, const Result *clustering, size_t saved, size_t *label) {
    SCRATCH(scratch);
    Moments moments;
    TRY(measure_result(call, clustering, scratch, &moments));
    const char *typed = arguments_find(&call->arguments, "centre")->typed;
    if (strchr(typed, ':') == NULL) {
        return match_members(call, clustering, saved, label);
    }

    /* On the same data a cluster keeps its number, however much it is like another. */
    *label = saved;
    if (saved <= result_clustering(clustering)->clusters &&
        text_equal(spell_centre(call->state, &moments, saved, scratch), typed)) {
        return STATUS_OK;
    }
    Centre centre;
    TRY(read_centre(call, &moments, &centre));
    *label = nearest_cluster(&moments, &centre, 0);
    *label = *label > 0 && is_plainly_nearest(&moments, &centre, *label) ? *label : 0;
    return STATUS_OK;
}
