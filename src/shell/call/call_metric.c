/* The option metric=: what it asks of the features, and what it means in a space. */
#include "shell/call.h"

#include "base/macros.h"
#include "base/text.h"
#include "session/space.h"

enum {
    ROWS_COMPARED = 500, /* in looking for pairs that share nothing */
};

static bool has_nominal(const Preparation *preparation, const ColumnList *columns) {
    for (size_t index = 0; index < columns->count; index++) {
        if (features_is_nominal(preparation, columns->columns[index])) {
            return true;
        }
    }
    return false;
}

/* Gower's distance has a scaling of its own. Jaccard's asks which cells are 0, and cosine distance
 * compares the directions of rows, both of which z-scores would change. */
void call_prepare_for_metric(const Call *method, const ColumnList *columns,
                             Preparation *preparation) {
    if (command_option(method->arguments.command, "metric") == NULL) {
        return;
    }
    const Metric metric = call_given(method, "metric") ? (Metric)call_choice(method, "metric")
                          : has_nominal(preparation, columns) ? METRIC_GOWER
                                                              : METRIC_EUCLIDEAN;
    if (metric == METRIC_GOWER) {
        preparation->scale = SCALE_GOWER;
        preparation->takes |= TAKES_NOMINAL;
    } else if (metric == METRIC_JACCARD) {
        preparation->scale = SCALE_NONE;
        preparation->transform = TRANSFORM_NONE;
        preparation->takes |= TAKES_NOMINAL;
    } else if (metric == METRIC_COSINE && preparation->scale == SCALE_AUTO) {
        preparation->scale = SCALE_NONE;
    }
}

static size_t count_directionless(const Matrix *matrix, Metric metric) {
    size_t count = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        const double *values = matrix_row(matrix, row);
        double level = metric == METRIC_CORRELATION ? (double)NAN : 0;
        bool varies = false;
        for (size_t column = 0; column < matrix->columns && !varies; column++) {
            level = isnan(level) ? values[column] : level;
            varies = !isnan(values[column]) && values[column] != level;
        }
        count += !varies;
    }
    return count;
}

static Status check_directions(Call *call, const Matrix *matrix, Metric metric) {
    const size_t least = metric == METRIC_COSINE ? 2 : 3;
    if (matrix->columns < least) {
        return FAIL(call->error,
                    "metric=%s compares the shapes of rows, which takes at least %zu features. Use "
                    "more features, or metric=euclidean.",
                    metric_names[metric], least);
    }
    const size_t count = count_directionless(matrix, metric);
    if (count > 0) {
        report_warn(call->report,
                    "The %s distance is undefined for %s whose values are all %s. Such rows were "
                    "put at 0 from each other and at 1 from the rest.",
                    metric_names[metric], text_count(call->arena, count, "row"),
                    metric == METRIC_COSINE ? "zero" : "equal");
    }
    return STATUS_OK;
}

static Status check_presences(Call *call, const Space *space) {
    const Features *features = space->features;
    bool counts = features->missing == MISSING_MEAN && features->incomplete_rows > 0;
    size_t lowest = 0;
    for (size_t column = 0; column < features->columns.count; column++) {
        lowest = features->extents[column].min < features->extents[lowest].min ? column : lowest;
        counts |= features->extents[column].max != 1;
    }
    if (features->extents[lowest].min != 0) {
        return FAIL(
            call->error,
            "Jaccard distance needs 0 for absent and more for present, but the lowest value "
            "is %s, in %s. Recode the features, or try metric=gower.",
            number_brief(features->extents[lowest].min).text, features->names[lowest]);
    }
    if (counts) {
        report_warn(call->report, "Jaccard distance counts any value above 0 as present.");
    }
    if (sample_has_nominal(&space->sample)) {
        report_warn(call->report,
                    "Jaccard distance counts every category as something present, even a \"no\". "
                    "If shared absences should not count, recode such answers as 0 and 1.");
    }
    return STATUS_OK;
}

static bool share_a_cell(const double *first, const double *second, size_t columns) {
    for (size_t column = 0; column < columns; column++) {
        if (!isnan(first[column] + second[column])) {
            return true;
        }
    }
    return false;
}

/* Among evenly spaced rows, since only a share that shows there could shape a result. */
static Status warn_of_unshared(Call *call, const Matrix *matrix, Metric metric) {
    const size_t step = size_blocks(matrix->rows, ROWS_COMPARED);
    double pairs = 0;
    double unshared = 0;
    for (size_t first = 0; first < matrix->rows; first += step) {
        TRY(task_check(call->task));
        for (size_t second = 0; second < first; second += step, pairs++) {
            unshared += !share_a_cell(matrix_row(matrix, first), matrix_row(matrix, second),
                                      matrix->columns);
        }
    }
    if (unshared > 0) {
        report_warn(call->report,
                    "About %s%% of the pairs of rows share no answered feature, and were put %s.",
                    number_brief(ceil(1000 * unshared / pairs) / 10).text,
                    metric == METRIC_JACCARD ? "at a distance of 0" : "far apart");
    }
    return STATUS_OK;
}

static void warn_of_sparse(Call *call, const Space *space) {
    const Sample *sample = &space->sample;
    const size_t features = sample_feature_count(sample);
    size_t count = 0;
    for (size_t row = 0; row < sample->matrix.rows; row++) {
        size_t answers = 0;
        for (size_t column = 0; column < sample->matrix.columns;
             column = sample_feature_end(sample, column)) {
            answers += isnan(matrix_row(&sample->matrix, row)[column]) == 0;
        }
        count += 2 * answers < features;
    }
    if (count > 0) {
        const ColumnList columns = space_source_columns(call->state, space->features, call->arena);
        report_warn(
            call->report,
            "%s ha%s values for under half of the features, and so can seem close to unlike "
            "rows by chance and link groups that are apart. To leave %s out, run: filter "
            "answered(%s) >= %zu",
            text_count(call->arena, count, "row"), count > 1 ? "ve" : "s",
            count > 1 ? "them" : "it", space_spell_briefly(call->state, &columns, call->arena),
            (features + 1) / 2);
    }
}

static void cite_gower(Report *report) {
    report_prose(
        report, PROSE_DEFINITION,
        "The Gower distance between two rows was their mean difference over the features, with "
        "numbers divided by their range and categories as same or different (Gower, 1971).");
    report_cite(report, "Gower, J. C. (1971). A general coefficient of similarity and some of its "
                        "properties. *Biometrics, 27*(4), 857-871.");
}

static void cite_partial_sums(Report *report, const char *metric) {
    report_prose(report, PROSE_DEFINITION,
                 "Where values were missing, the sum in a %s distance was scaled up from the "
                 "features that both rows had to the full number of features (Dixon, 1979).",
                 metric);
    report_cite(report, "Dixon, J. K. (1979). Pattern recognition with partly missing data. *IEEE "
                        "Transactions on Systems, Man, and Cybernetics, 9*(10), 617-621.");
}

static Status require_suited(Call *call, const Space *space, Metric chosen) {
    const bool is_table = space->sample.holds == HOLDS_DISTANCES;
    if (is_table && chosen != METRIC_PRECOMPUTED) {
        return FAIL(call->error,
                    "This table holds the distances already, so metric=%s has nothing "
                    "to measure. Leave it out.",
                    metric_names[chosen]);
    }
    if (!is_table && chosen == METRIC_PRECOMPUTED) {
        return FAIL(call->error, "metric=precomputed is for a table of distances, which is opened "
                                 "with holds=distances, and not for on=. Leave it out.");
    }
    if (!space_suits_metric(space, chosen)) {
        return FAIL(call->error,
                    "%s distance is for the table's own columns. Leave out on=, or choose "
                    "metric=manhattan.",
                    chosen == METRIC_GOWER ? "Gower" : "Jaccard");
    }
    return STATUS_OK;
}

Status call_metric(Call *call, const Space *space, Metric *metric) {
    const Metric chosen = call_given(call, "metric") ? (Metric)call_choice(call, "metric")
                                                     : space_usual_metric(space);
    TRY(require_suited(call, space, chosen));
    if (!call_given(call, "metric")) {
        call_settle_text(call, "metric", metric_names[chosen]);
    }
    *metric = space_metric(space, chosen);

    if (chosen == METRIC_COSINE || chosen == METRIC_CORRELATION) {
        TRY(check_directions(call, &space->sample.matrix, chosen));
    } else if (chosen == METRIC_JACCARD) {
        TRY(check_presences(call, space));
    } else if (chosen == METRIC_GOWER) {
        cite_gower(call->report);
    }
    if (!space->sample.has_missing) {
        return STATUS_OK;
    }
    if (chosen == METRIC_EUCLIDEAN || chosen == METRIC_MANHATTAN) {
        cite_partial_sums(call->report, space_metric_word(space, *metric));
    }
    warn_of_sparse(call, space);
    return warn_of_unshared(call, &space->sample.matrix, chosen);
}

static bool suits_weights(const Call *call, const Command *command) {
    return call->state->choice.preparation.weighting.column == NULL ||
           (command->takes & TAKES_WEIGHTS);
}

const char *call_text_methods(const Call *call) {
    const char **ways = NULL;
    size_t count = 0;
    for (const Command *const *command = call->language->commands; *command != NULL; command++) {
        if (((*command)->takes & TAKES_NOMINAL) && (*command)->menu != MENU_JUDGE) {
            ARENA_APPEND(call->arena, ways, count, (*command)->name);
        }
    }
    for (const Command *const *command = call->language->commands; *command != NULL; command++) {
        if ((*command)->clusterer != NULL && command_option(*command, "metric") != NULL &&
            suits_weights(call, *command)) {
            ARENA_APPEND(call->arena, ways, count,
                         arena_format(call->arena, "%s metric=gower", (*command)->name));
            break;
        }
    }
    return text_list(call->arena, ways, count, "or", count);
}
