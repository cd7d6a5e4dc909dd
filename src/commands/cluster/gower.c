#include "gower.h"

#include "base/text.h"
#include "session/advice.h"
#include "session/privacy.h"
#include "session/space.h"
#include "table/indicators.h"

bool gower_is_chosen(const Call *call) {
    return command_option(call->arguments.command, "metric") != NULL && call_has(call, "metric") &&
           text_equal_ignoring_case(call_text(call, "metric"), "gower");
}

/* Turns features scaled to 0-1 into Gower's. Returns how many of `columns` they still come from. */
static size_t weigh_features(const ColumnList *columns, const Indicators *indicators,
                             double *divisors, Features *features) {
    const Matrix *matrix = &features->sample.matrix;
    size_t used = 0;
    size_t last_source = SIZE_MAX;
    for (size_t column = 0, position = 0; column < matrix->columns; column++) {
        while (indicators->columns.columns[position] != features->columns.columns[column]) {
            position++;
        }
        const size_t source = indicators->sources[position];
        divisors[column] = columns->columns[source]->numbers != NULL ? 1 : 2;
        used += source != last_source;
        last_source = source;
    }

    for (size_t column = 0; column < matrix->columns; column++) {
        divisors[column] *= (double)used * features->scaling.divisors[column];
    }
    features->scaling.kind = SCALE_GOWER;
    features->scaling.divisors = divisors;
    return used;
}

Status gower_space(Call *call, Space *space, ColumnList *columns) {
    if (call_has(call, "on")) {
        return FAIL(call->error, "Gower distance is for the table's own columns. Leave out on=, or "
                                 "choose metric=manhattan.");
    }
    TRY(call_feature_columns(call, columns));
    for (size_t index = 0; index < columns->count; index++) {
        const Result *owner = results_owner(call->state, columns->columns[index]);
        if (owner != NULL) {
            TRY(results_require_fresh(call->state, owner, call->error));
        }
        if (columns->columns[index]->numbers == NULL &&
            privacy_identifies(columns->columns[index])) {
            call_note_listed(call, columns->columns[index]);
        }
    }

    Indicators indicators;
    Features *features = ARENA_NEW(call->arena, Features);
    TRY(indicators_expand(columns, call_rows(call), call->arena, &indicators, call->error));
    double *divisors = ARENA_ARRAY(call->arena, double, indicators.columns.count);
    TRY(arena_check(call->arena, call->error));
    Preparation preparation = call->state->choice.preparation;
    preparation.scale = SCALE_MINMAX;
    TRY(features_build(&indicators.columns, call_rows(call), preparation, call->arena, features,
                       call->task));
    const size_t used = weigh_features(columns, &indicators, divisors, features);

    SCRATCH(scratch);
    Matrix raw;
    TRY(features_raw(features, scratch, &raw, call->task));
    TRY(transform_apply(&features->transform, &raw, call->task));
    TRY(scaling_apply(&features->scaling, &raw, &features->sample.matrix, call->task));

    *space = space_of_features(features, call->arena);
    space->description =
        arena_format(call->arena, "%s, %s", text_count(call->arena, used, "feature"),
                     space_preparation_words(preparation.transform, SCALE_GOWER, call->arena));
    call_note_space(call, space);
    TRY(advice_on_features(call->state, columns, features, call->subject, call->report,
                           call->task));
    return arena_check(call->arena, call->error);
}
