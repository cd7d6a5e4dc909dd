#include "members.h"

#include "base/macros.h"
#include "base/text.h"
#include "commands/circular.h"
#include "commands/clustering.h"
#include "learn/cluster/latent.h"
#include "table/personal.h"

/* A row that does not count loses its label. */
static Status weigh(Call *call, Members *members) {
    const Weighting weighting = judged_weighting(call, &members->side.judged);
    if (weighting.column == NULL) {
        return STATUS_OK;
    }
    const RowSet rows = call_rows(call);
    SCRATCH(scratch);
    RowSet counted;
    TRY(weights_select_rows(&weighting, rows, scratch, &counted, call->error));
    Sample weighed = {.matrix = {.rows = counted.count}};
    weights_give(&weighting, counted.rows, &weighed, scratch);
    double *weights = ARENA_ARRAY(call->arena, double, rows.count);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->arena, call->error));

    for (size_t row = 0, next = 0; row < rows.count; row++) {
        if (next < counted.count && counted.rows[next] == rows.rows[row]) {
            weights[row] = sample_weight(&weighed, next++);
        } else {
            members->side.clustering.labels[row] = -1;
        }
    }
    members->weight = weighting.column;
    members->membership.weights = weights;
    members->membership.weights_are_counts = weighting.kind == WEIGHTS_FREQUENCY;
    return STATUS_OK;
}

/* NULL if the groups have none. */
static const Matrix *find_probabilities(const Result *result) {
    const LatentFit *fit = RESULT_DETAIL(result, LatentFit);
    const Posteriors *placed = RESULT_DETAIL(result, Posteriors);
    return fit != NULL ? &fit->probabilities : placed != NULL ? &placed->probabilities : NULL;
}

/* The errors are those of all the fitted rows, whichever have a value of some other column. */
static Status measure_errors(Call *call, Members *members) {
    const Result *result = members->side.judged.result;
    const Matrix *probabilities = find_probabilities(result);
    if (probabilities == NULL || probabilities->columns < 2) {
        return STATUS_OK;
    }
    if (!call_has(call, "correct")) {
        call_settle_text(call, "correct", "yes");
    } else if (text_equal(call_text(call, "correct"), "no")) {
        return STATUS_OK;
    }

    Membership fitted = {.rows = probabilities->rows,
                         .groups = probabilities->columns,
                         .labels = result_clustering(result)->labels,
                         .weights = result->space.sample.weights};
    if (fitted.groups == result_clustering(result)->clusters) {
        TRY(membership_measure_errors(&fitted, probabilities, call->arena, call->error));
    }
    if (!membership_is_uncertain(&fitted)) {
        report_warn(call->report,
                    "Some class of %s is no row's likeliest, so uncertain membership cannot be "
                    "allowed for, and differences may come out too small. Try a lower k.",
                    members->side.judged.mention);
    }
    members->membership.errors = fitted.errors;
    members->membership.inverse = fitted.inverse;
    return STATUS_OK;
}

Status members_take(Call *call, Members *members) {
    *members = (Members){0};
    TRY(judged_find(call, "of", &members->side.judged));
    TRY(crossed_label(call, &members->side));

    const Clustering *clustering = &members->side.clustering;
    members->membership = (Membership){.rows = call_rows(call).count,
                                       .groups = clustering->clusters,
                                       .labels = clustering->labels};
    for (size_t row = 0; row < members->membership.rows; row++) {
        clustering->labels[row] = clustering->labels[row] > 0 ? clustering->labels[row] : -1;
    }
    TRY(weigh(call, members));
    return measure_errors(call, members);
}

Status members_admit(Call *call, const Members *members, const Column *column,
                     const char **circular) {
    const Result *owner = results_owner(call->state, column);
    if (owner != NULL) {
        TRY(results_require_fresh(call->state, owner, call->error));
    }
    if (personal_column(column)) {
        call_note_listed(call, column);
    }
    return circular_check(call, &members->side.judged, column, circular);
}

const char *members_name(const State *state, const Members *members, size_t label, Arena *arena) {
    const CrossedSide *side = &members->side;
    return side->judged.result != NULL
               ? results_cluster_name(state, side->judged.result, label, arena)
               : side->names[label];
}

const char *members_mention(const Call *call, const Members *members, size_t label) {
    return judged_mention_group(call->arena, &members->side.judged, label,
                                members_name(call->state, members, label, call->arena));
}

const char *members_prose_name(const Call *call, const Members *members, size_t label) {
    return members->side.judged.result != NULL ? arena_format(call->arena, "Cluster %zu", label)
                                               : members_mention(call, members, label);
}

const char *members_phrase(const Call *call, const Members *members) {
    const Judged *judged = &members->side.judged;
    return arena_format(call->arena, "%s%s", judged->result != NULL ? "the clusters of " : "",
                        judged_prose(call->arena, judged));
}

static void say_how_rows_counted(Call *call, const Members *members) {
    const char *weight = mention_column(call->arena, members->weight);
    if (members->membership.weights_are_counts) {
        report_aside(call->report, "Each row counts as many times as %s says.", weight);
        return;
    }
    report_aside(call->report, "Rows are weighted by %s, and the tests allow for that.", weight);
    report_prose(call->report, PROSE_ANALYSIS,
                 "These estimates were weighted by %s, with linearised standard errors that ignore "
                 "any strata or clusters of the sampling design.",
                 weight);
}

void members_note_rows(Call *call, const Members *members, size_t used) {
    if (members->weight != NULL && !membership_has_sampling_weights(&members->membership)) {
        return;
    }
    const size_t kept = call_rows(call).count;
    call->report->rows_left_out =
        size_max(call->report->rows_left_out, kept - size_min(kept, used));
}

Status members_begin_result(Call *call, const Members *members, const ColumnList *columns,
                            Result **result) {
    const size_t noise = members->side.clustering.sizes[0];
    if (noise > 0) {
        report_aside(call->report, "Left out as noise: %s.", text_count(call->arena, noise, "row"));
    }

    TRY(call_begin_result(call, NULL, result));
    judged_attach(&members->side.judged, *result);
    for (size_t index = 0; index < columns->count; index++) {
        result_add_read(*result, columns->columns[index]);
    }
    if (members->weight != NULL) {
        say_how_rows_counted(call, members);
        result_add_read(*result, members->weight);
    }
    return STATUS_OK;
}
