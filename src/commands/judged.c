#include "commands/judged.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "learn/cluster/labels.h"
#include "session/resolve.h"
#include "session/script.h"
#include "session/space.h"
#include "table/groups.h"
#include "table/personal.h"
#include "table/selection.h"
#include "writeup/prose.h"

#include <string.h>

static Status find_named(Call *call, const char *name, Judged *judged) {
    const Result *result = results_find(call->state, name);
    const Table *data = &call->state->dataset->table;
    if (result != NULL && table_position(data, name) == data->column_count) {
        if (!result_is_clustering(result)) {
            return FAIL(call->error,
                        "The result %s is not a clustering. Name one, such as kmeans, or a column "
                        "of labels.",
                        result->name);
        }
        judged->result = result;
        return STATUS_OK;
    }
    TRY(selection_find(call_table(call), name, &judged->column, call->error));
    const Result *owner = results_owner(call->state, judged->column);
    return owner != NULL ? results_require_fresh(call->state, owner, call->error) : STATUS_OK;
}

Status judged_find(Call *call, const char *option, Judged *judged) {
    *judged = (Judged){0};
    if (call_has(call, option)) {
        TRY(find_named(call, call_text(call, option), judged));
    } else {
        judged->result = results_latest(call->state, result_is_clustering);
        if (judged->result == NULL) {
            return FAIL(call->error,
                        "There is no clustering yet. Make one, such as with kmeans k=3, or name a "
                        "column of labels with of=.");
        }
        call_settle_text(call, option, judged->result->name);
    }

    if (judged->result != NULL) {
        TRY(results_require_fresh(call->state, judged->result, call->error));
        judged->column = result_labels(judged->result);
    } else if (command_option(call->arguments.command, "noise") != NULL) {
        judged->noise = call_text(call, "noise");
    }
    judged->name = arena_text(call->arena, judged->column->name);
    judged->mention = judged->result != NULL
                          ? mention_column_as(call->arena, judged->column,
                                              prose_solution(call->arena, judged->result))
                          : mention_column(call->arena, judged->column);
    if (judged->noise != NULL && personal_column(judged->column)) {
        const char *marked =
            mention_value(call->arena, judged->column->variable, judged->noise, "");
        call_mark_option(call, "noise", script_quote(call->arena, marked));
    }
    return STATUS_OK;
}

static bool is_noise(const Judged *judged, const Groups *groups, size_t group) {
    double number;
    const char *noise = judged->noise;
    return noise != NULL &&
           (text_equal(groups->names[group], noise) ||
            (groups->values != NULL && number_parse(noise, strlen(noise), &number) &&
             number == groups->values[group]));
}

static Status label_by_column(Call *call, const Judged *judged, RowSet rows, Clustering *clustering,
                              const char ***names) {
    Groups groups;
    TRY(groups_build(judged->column, rows, call->arena, &groups, call->error));
    if (groups.count > LIMIT_CLUSTERS) {
        return FAIL(call->error,
                    "%s has %s different values, and the limit for groups is %s. Name a column of "
                    "categories.",
                    judged->name, number_grouped(groups.count).text,
                    number_grouped(LIMIT_CLUSTERS).text);
    }
    if (personal_list(judged->column, groups.count, rows.count - groups.missing)) {
        call_note_listed(call, judged->column);
    }
    int32_t *numbers = ARENA_ARRAY(call->arena, int32_t, groups.count);
    *names = ARENA_ARRAY(call->arena, const char *, groups.count + 1);
    TRY(arena_check(call->arena, call->error));

    for (size_t group = 0; group < groups.count; group++) {
        if (!is_noise(judged, &groups, group)) {
            numbers[group] = (int32_t)++clustering->clusters;
            (*names)[clustering->clusters] = groups.names[group];
        }
    }
    if (judged->noise != NULL && clustering->clusters == groups.count) {
        report_warn(call->report, "No row of %s has the label %s, so none is noise.", judged->name,
                    judged->noise);
    }
    for (size_t row = 0; row < rows.count; row++) {
        clustering->labels[row] = groups.members[row] >= 0 ? numbers[groups.members[row]] : -1;
    }
    return STATUS_OK;
}

static Status label_by_result(Call *call, const Judged *judged, RowSet rows, Clustering *clustering,
                              const char ***names) {
    clustering->clusters = result_clustering(judged->result)->clusters;
    *names = ARENA_ARRAY(call->arena, const char *, clustering->clusters + 1);
    TRY(arena_check(call->arena, call->error));

    for (size_t label = 1; label <= clustering->clusters; label++) {
        (*names)[label] = results_cluster_name(call->state, judged->result, label, call->arena);
    }
    for (size_t row = 0; row < rows.count; row++) {
        const double label = judged->column->numbers[rows.rows[row]];
        clustering->labels[row] = isnan(label) ? -1 : (int32_t)label;
    }
    return STATUS_OK;
}

Status judged_labels(Call *call, const Judged *judged, RowSet rows, Clustering *clustering,
                     const char *const **names) {
    const char **found;
    *clustering = (Clustering){.labels = ARENA_ARRAY(call->arena, int32_t, rows.count),
                               .criterion = (double)NAN};
    TRY(arena_check(call->arena, call->error));
    TRY(judged->result != NULL ? label_by_result(call, judged, rows, clustering, &found)
                               : label_by_column(call, judged, rows, clustering, &found));

    clustering->sizes = ARENA_ARRAY(call->arena, size_t, clustering->clusters + 1);
    TRY(arena_check(call->arena, call->error));
    for (size_t row = 0; row < rows.count; row++) {
        if (clustering->labels[row] >= 0) {
            clustering->sizes[clustering->labels[row]]++;
        }
    }
    found[0] = "noise";
    *names = found;
    return STATUS_OK;
}

static Status leave_out_unlabelled(Call *call, Judged *judged) {
    Space *space = &judged->space;
    int32_t *labels = judged->clustering.labels;
    uint32_t *positions = ARENA_ARRAY(call->arena, uint32_t, space->sample.matrix.rows);
    TRY(arena_check(call->arena, call->error));

    size_t count = 0;
    for (size_t row = 0; row < space->sample.matrix.rows; row++) {
        if (labels[row] >= 0) {
            labels[count] = labels[row];
            positions[count++] = (uint32_t)row;
        }
    }
    if (count == 0) {
        return FAIL(call->error,
                    "%s is missing in every row that has features. Name another column.",
                    judged->name);
    }
    if (count < space->sample.matrix.rows) {
        space->sample = sample_take_rows(call->arena, &space->sample, positions, count);
        for (size_t row = 0; row < count; row++) {
            positions[row] = space->rows[positions[row]];
        }
        space->rows = positions;
    }
    return arena_check(call->arena, call->error);
}

static void warn_if_circular(Call *call, const Judged *judged) {
    const ColumnList *features = &judged->space.features->columns;
    if (column_list_holds(features, judged->column)) {
        report_warn(call->report,
                    "%s is among the features that you chose, so its groups are bound to look "
                    "apart. Leave it out with use.",
                    judged->mention);
        return;
    }
    for (size_t index = 0; index < features->count; index++) {
        if (lineage_rests_on(features->columns[index], judged->column->id)) {
            report_warn(call->report,
                        "%s went into the feature %s, so its groups are bound to look apart. Leave "
                        "that out with use.",
                        judged->mention, mention_column(call->arena, features->columns[index]));
            return;
        }
    }
}

static Status label_space(Call *call, Judged *judged) {
    const RowSet rows = {judged->space.sample.matrix.rows, judged->space.rows};
    TRY(judged_labels(call, judged, rows, &judged->clustering, &judged->group_names));
    TRY(leave_out_unlabelled(call, judged));
    judged->observations =
        labels_count_observations(&judged->clustering, &judged->space.sample, call->arena);
    return arena_check(call->arena, call->error);
}

Status judged_move(Call *call, Judged *judged, const Space *space) {
    judged->space = *space;
    judged->refittable = false;
    return label_space(call, judged);
}

Status judged_place(Call *call, Judged *judged) {
    const Result *result = judged->result;
    const bool moved = command_option(call->arguments.command, "on") && call_has(call, "on");
    if (result != NULL && !moved) {
        judged->space = result->space;
        if (!call->arguments.command->only_refits) {
            TRY(call_require_sample(call, &result->space.sample));
            TRY(space_as_read(&result->space, call->arena, &judged->space, call->task));
        }
        judged->refittable = result_partition(result)->clusterer.fit != NULL;
    } else {
        call->subject = judged->column;
        TRY(call_space(call, &judged->space));
        warn_if_circular(call, judged);
    }

    TRY(label_space(call, judged));
    if (result != NULL && !moved) {
        judged->clustering.criterion = result_clustering(result)->criterion;
        judged->clustering.degenerate = result_clustering(result)->degenerate;
    }
    call_note_space(call, &judged->space);
    return STATUS_OK;
}

Status judged_repeat_rows(Call *call, Judged *judged) {
    Space *space = &judged->space;
    if (!sample_is_counted(&space->sample)) {
        return STATUS_OK;
    }
    const size_t count = (size_t)sample_total(&space->sample);
    if (count > LIMIT_ROWS) {
        return FAIL(call->error,
                    "The weights count %s observations, and %s can resample at most %s.",
                    number_grouped(count).text, call->arguments.command->name,
                    number_grouped(LIMIT_ROWS).text);
    }
    TRY(memory_require(
        3.0 * sizeof(double) * (double)count * (double)(space->sample.matrix.columns + 1),
        "Repeating the rows by their weights", "Keep fewer rows with filter.", call->error));
    uint32_t *positions = ARENA_ARRAY(call->arena, uint32_t, count);
    judged->repeats = sample_spread_rows(call->arena, &space->sample, count);
    TRY(arena_check(call->arena, call->error));

    for (size_t row = 0; row < count; row++) {
        positions[row] = space->rows[judged->repeats[row]];
    }
    judged->counted = *space;
    space->rows = positions;
    space->sample.weights = NULL;
    space->sample = sample_take_rows(call->arena, &space->sample, judged->repeats, count);
    return label_space(call, judged);
}

Status judged_take(Call *call, Judged *judged) {
    TRY(judged_find(call, "of", judged));
    return judged_place(call, judged);
}

Weighting judged_weighting(const Call *call, const Judged *judged) {
    const Weighting chosen = call->state->choice.preparation.weighting;
    const Features *features = judged->result != NULL ? judged->result->space.features : NULL;
    return chosen.column != NULL || features == NULL ? chosen : features->weighting;
}

const char *judged_present_name(const State *state, const Judged *judged, Arena *arena) {
    return resolve_name(state, judged->column, arena);
}

const char *judged_prose(Arena *arena, const Judged *judged) {
    return judged->result != NULL ? prose_solution(arena, judged->result)
                                  : arena_format(arena, "the %s groups", judged->mention);
}

const char *judged_heading(Arena *arena, const Judged *judged) {
    return judged->result != NULL ? mention_column_as(arena, judged->column, "cluster")
                                  : judged->mention;
}

const char *judged_mention_group(Arena *arena, const Judged *judged, size_t label,
                                 const char *name) {
    return judged->result != NULL ? mention_cluster(arena, judged->result->serial, label, name)
                                  : mention_text(arena, name);
}

void judged_attach(const Judged *judged, Result *result) {
    result_add_subject(result, judged->result);
    result_add_read(result, judged->column);
}
