#include "use_report.h"

#include "base/text.h"
#include "session/space.h"

static void report_shifted_logs(Call *call, const Features *features) {
    const Transform *transform = &features->transform;
    const Column **shifted = NULL;
    size_t count = 0;
    for (size_t index = 0; transform->kind == TRANSFORM_LOG && index < features->columns.count;
         index++) {
        if (transform_changes(transform, index) && !transform_is_plain_log(transform, index)) {
            ARENA_APPEND(call->arena, shifted, count, features->columns.columns[index]);
        }
    }
    if (count > 0) {
        report_say(
            call->report,
            "With zeros or negative values, %s took sign(x) log(1 + |x|) in place of log(x).",
            column_list_text(call->arena, &(ColumnList){count, shifted}));
    }
}

void use_report_features(Call *call, const Features *features, const char *left_out) {
    const Space space = space_of_features(features, call->arena);
    const ColumnList columns = space_source_columns(call->state, features, call->arena);
    const char *rows = space_rows_words(call->state, &space, call->arena);

    report_count(call->report, "rows", features->sample.matrix.rows);
    report_texts(call->report, "names", column_list_names(call->arena, &columns), columns.count);
    report_count(call->report, "incomplete", features->incomplete_rows);
    report_say(call->report, "Using %s and %s.", rows, space.description);
    report_aside(call->report, "The features are %s.%s", column_list_text(call->arena, &columns),
                 left_out);
    report_shifted_logs(call, features);
    if (sample_has_nominal(&features->sample)) {
        report_aside(call->report, "Categories suit %s.", call_text_methods(call));
    }
    if (features->constants.count > 0) {
        report_warn(call->report, "Left out, as constant or empty among these rows: %s.",
                    column_list_text(call->arena, &features->constants));
    }
    if (2 * features->incomplete_rows > call_rows(call).count &&
        features->missing == MISSING_DROP) {
        report_warn(call->report,
                    "More than half of the rows are lost to missing values. See which columns have "
                    "the gaps with describe, or keep the rows with use missing=keep.");
    }
}

static void warn_of_missing_weights(Call *call, const Column *weight) {
    const size_t missing = summary_extent(weight, call_rows(call)).missing;
    if (missing > 0) {
        report_warn(call->report, "Left out, since the weight %s is missing: %s.", weight->name,
                    text_count(call->arena, missing, "row"));
    }
}

void use_report_weights(Call *call, const Features *features, const Column *former) {
    const Sample *sample = &features->sample;
    if (sample->weights == NULL) {
        if (former != NULL && !call_given(call, "weight")) {
            report_warn(call->report,
                        "The rows are no longer weighted by %s. To go on with it, "
                        "add weight=.",
                        former->name);
        }
        return;
    }
    const double effective = sample_effective_size(sample);
    report_number(call->report, "total_weight", sample_total(sample));
    report_number(call->report, "effective_rows", effective);
    if (!sample_is_counted(sample)) {
        report_aside(call->report,
                     "The weights are rescaled to average 1. They leave the precision of about %s "
                     "without weights.",
                     text_count(call->arena, (size_t)round(effective), "row"));
    }
    warn_of_missing_weights(call, features->weighting.column);
}

void use_report_top(Call *call, size_t offered, size_t kept, TransformKind transform) {
    if (kept == offered) {
        return;
    }
    const char *when = transform == TRANSFORM_LOG ? "after taking logarithms" : "before scaling";
    report_say(call->report, "Kept %s of %s, by their variance %s.", number_grouped(kept).text,
               text_count(call->arena, offered, "column"), when);
    report_prose(call->report, PROSE_MEASURES,
                 "Of %s, the %s with the largest variance %s were retained.",
                 text_count(call->arena, offered, "variable"),
                 number_grouped(call_size(call, "top")).text, when);
}
