/* The present rows as a fit's features, and how they differ from its own. */
#include "placing.h"

#include "base/macros.h"
#include "base/sort.h"
#include "base/text.h"
#include "session/space.h"
#include "table/features/indicators.h"
#include "table/groups.h"
#include "table/names.h"
#include "table/personal.h"

#include <string.h>

enum {
    MOST_TOLD = 3,
};

static const Column *find_by_name(const Names *names, const char *name) {
    const size_t position = names_search(names, name);
    return position < names->table->column_count ? names->table->columns[position] : NULL;
}

/* In the fit's own table a feature is the same variable, whatever it is called by now. Another
 * table may have it under its present name, or under the one that it was fitted by. */
static const Column *find_source(const Placing *placing, const Names *names, size_t index) {
    const Result *fit = placing->fit;
    const char *name = placing->pipeline.features[index].column;
    if (fit == NULL) {
        return find_by_name(names, name);
    }
    const ColumnId variable = fit->space.features->columns.columns[index]->variable;
    const Column *same = fit->dataset == placing->state->dataset->serial
                             ? state_find_variable(placing->state, variable)
                             : NULL;
    return same
               ?: find_by_name(names, state_new_name(placing->state, variable) ?: name)
               ?: find_by_name(names, name);
}

static Status find_column(Call *call, const Placing *placing, const Names *names, size_t index,
                          const Column **column) {
    const PipelineFeature *feature = &placing->pipeline.features[index];
    const Column *source = find_source(placing, names, index);
    if (source == NULL) {
        return FAIL(call->error,
                    "%s was fitted on a column called %s, which these data lack. Make it with "
                    "rename, let or score.",
                    placing->source, feature->column);
    }
    if (placing->fit == NULL && personal_column(source)) {
        call_note_listed(call, source);
    }
    *column =
        feature->level != NULL ? indicators_make(source, feature->level, call->arena) : source;
    TRY(arena_check(call->arena, call->error));

    const Result *owner = results_owner(call->state, source);
    return owner != NULL ? results_require_fresh(call->state, owner, call->error) : STATUS_OK;
}

static Status index_names(const Placing *placing, Arena *arena, Names *names, Error *error) {
    Table *table = ARENA_NEW(arena, Table);
    TRY(arena_check(arena, error));
    *table = state_table(placing->state, arena);
    return names_index(table, arena, names, error);
}

Status placing_find_space(Call *call, Placing *placing) {
    SCRATCH(scratch);
    const size_t count = placing->pipeline.feature_count;
    const Column **columns = ARENA_ARRAY(call->arena, const Column *, count);
    Features *features = ARENA_NEW(call->arena, Features);
    Names names;
    TRY(arena_check(call->arena, call->error));
    TRY(index_names(placing, scratch, &names, call->error));

    for (size_t index = 0; index < count; index++) {
        TRY(task_check(call->task));
        TRY(find_column(call, placing, &names, index, &columns[index]));
    }
    Weighting weighting = call->state->choice.preparation.weighting;
    if (pipeline_last(&placing->pipeline)->type->score != NULL) {
        call_warn_of_unused_weights(call);
        weighting = (Weighting){0};
    }
    TRY(features_build_like(&placing->pipeline.preparation, &(ColumnList){count, columns},
                            call_rows(call), weighting, call->arena, features, call->task));

    placing->space = space_of_features(features, call->arena);
    placing->space.holds_codes = placing->pipeline.models[0].type->recognise != NULL;
    placing->space.description =
        arena_format(call->arena, "%s, scaled as for %s",
                     text_count(call->arena, sample_feature_count(&features->sample), "feature"),
                     placing->source);
    call_note_space(call, &placing->space);
    return STATUS_OK;
}

/* ---- Warnings */

static void warn_of_values_without_logs(Call *call, const Features *features) {
    const Column **columns = NULL;
    size_t count = 0;
    for (size_t index = 0; index < features->columns.count; index++) {
        if (transform_is_plain_log(&features->transform, index) &&
            features->extents[index].min <= 0) {
            ARENA_APPEND(call->arena, columns, count, features->columns.columns[index]);
        }
    }
    if (count > 0) {
        report_warn(call->report,
                    "Zeros or negative values in %s have no logarithm, and were taken as the "
                    "smallest value that the fit saw.",
                    column_list_text(call->arena, &(ColumnList){count, columns}));
    }
}

/* The feature is the columns from `first` to before `end`. A new category has no indicator. */
static Status warn_of_new_categories(Call *call, const Placing *placing, const Column *source,
                                     size_t first, size_t end) {
    SCRATCH(scratch);
    const Features *features = placing->space.features;
    const Matrix *matrix = &features->sample.matrix;
    const Model *model = &placing->pipeline.models[0];
    uint32_t *rows = ARENA_ARRAY(scratch, uint32_t, matrix->rows);
    bool *known = ARENA_ARRAY(scratch, bool, matrix->rows);
    TRY(arena_check(scratch, call->error));

    if (placing->pipeline.features[first].level == NULL) {
        model->type->recognise(model->parameters, matrix, first, known);
    } else {
        for (size_t column = first; column < end; column++) {
            const double *indicator = features->columns.columns[column]->numbers;
            for (size_t index = 0; index < matrix->rows; index++) {
                known[index] |= indicator[features->rows[index]] == 1;
            }
        }
    }
    size_t count = 0;
    for (size_t index = 0; index < matrix->rows; index++) {
        rows[count] = features->rows[index];
        count += !known[index] && !column_is_missing(source, features->rows[index]);
    }
    if (count == 0) {
        return STATUS_OK;
    }
    Groups groups;
    TRY(groups_build(source, (RowSet){count, rows}, scratch, &groups, call->error));
    const char *values = text_list(scratch, groups.names, groups.count, "and", MOST_TOLD);
    report_warn(call->report,
                "%s has values that the fit never saw, in %s: %s. Those rows match none of its "
                "categories; recode them if they are only spelled differently.",
                mention_column(scratch, source), text_count(scratch, count, "row"),
                personal_column(source) ? mention_value(scratch, source->variable, values, "")
                                        : mention_text(scratch, values));
    return STATUS_OK;
}

static Status check_categories(Call *call, const Placing *placing) {
    SCRATCH(scratch);
    const Features *features = placing->space.features;
    Names names;
    TRY(index_names(placing, scratch, &names, call->error));
    for (size_t first = 0, end; first < features->columns.count; first = end) {
        end = sample_feature_end(&features->sample, first);
        if (placing->pipeline.features[first].level != NULL || placing->space.holds_codes) {
            TRY(task_check(call->task));
            TRY(warn_of_new_categories(call, placing, find_source(placing, &names, first), first,
                                       end));
        }
    }
    return STATUS_OK;
}

/* Such as "mass has the median 4.05, against 4050". */
static const char *describe_drift(const Column *column, const Baseline *old, const Drift *drift,
                                  Arena *arena) {
    const char *name = mention_column(arena, column);
    const double before = old->cuts[DRIFT_MEDIAN];
    if (column->level != NULL) {
        return arena_format(arena, "the share of %s differs by %.0f points", name,
                            100 * drift->distance);
    }
    if (drift->median >= old->cuts[DRIFT_MEDIAN - 1] &&
        drift->median <= old->cuts[DRIFT_MEDIAN + 1]) {
        return arena_format(arena, "%s is spread differently", name);
    }
    return arena_format(arena, "%s has the median %s, against %s", name,
                        number_brief(drift->median).text, number_brief(before).text);
}

/* A nominal feature counts once, however many of its indicators drifted. */
static size_t count_drifted(const Sample *sample, const Drift *drifts) {
    size_t count = 0;
    for (size_t first = 0, end; first < sample->matrix.columns; first = end) {
        end = sample_feature_end(sample, first);
        bool is_marked = false;
        for (size_t column = first; column < end; column++) {
            is_marked |= drifts[column].is_marked;
        }
        count += is_marked;
    }
    return count;
}

static Status check_drift(Call *call, const Placing *placing) {
    SCRATCH(scratch);
    const Features *features = placing->space.features;
    const Baseline *baselines = placing->pipeline.baselines;
    const size_t count = features->columns.count;
    const Drift *drifts;
    const RowSet rows = features_spread_rows(features, DRIFT_MOST_ROWS, scratch);
    TRY(arena_check(scratch, call->error));
    TRY(drift_measure(&features->columns, rows, baselines, scratch, &drifts, call->task));
    double *sizes = ARENA_ARRAY(scratch, double, count);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, count);
    const char **names = ARENA_ARRAY(scratch, const char *, count);
    TRY(arena_check(scratch, call->error));

    size_t marked = 0;
    for (size_t index = 0; index < count; index++) {
        sizes[index] = drifts[index].is_marked ? drifts[index].distance + drifts[index].beyond : -1;
        marked += drifts[index].is_marked;
    }
    TRY(sort_order_falling(sizes, count, order, call->error));
    BUFFER(told);
    for (size_t rank = 0; rank < marked; rank++) {
        const size_t index = order[rank];
        names[rank] = features->names[index];
        if (rank < MOST_TOLD) {
            buffer_format(told, "%s%s", rank > 0 ? "; " : "",
                          describe_drift(features->columns.columns[index], &baselines[index],
                                         &drifts[index], scratch));
        }
    }
    report_texts(call->report, "drifted", names, marked);
    if (marked > 0) {
        report_warn(call->report,
                    "These rows do not look like those of the fit, in %s of %s: %s. Check their "
                    "units and where they come from.",
                    number_grouped(count_drifted(&features->sample, drifts)).text,
                    text_count(scratch, sample_feature_count(&features->sample), "feature"),
                    buffer_keep(told, scratch));
    }
    return arena_check(scratch, call->error);
}

Status placing_compare(Call *call, const Placing *placing) {
    warn_of_values_without_logs(call, placing->space.features);
    TRY(check_categories(call, placing));
    return check_drift(call, placing);
}
