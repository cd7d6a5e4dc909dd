#include "directions.h"

#include "base/macros.h"
#include "base/text.h"
#include "session/resolve.h"
#include "session/results.h"
#include "session/space.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    FEATURES_NAMED = 2,
};

/* `loadings` is a matrix with a row for each feature. */
static double loading_of(const Value *loadings, size_t feature, size_t axis) {
    return loadings->items[feature].numbers[axis];
}

/* There must be a feature besides `taken`. */
static size_t strongest(const Value *loadings, size_t axis, size_t taken) {
    size_t best = taken == 0;
    for (size_t feature = best; feature < loadings->count; feature++) {
        if (feature != taken &&
            fabs(loading_of(loadings, feature, axis)) > fabs(loading_of(loadings, best, axis))) {
            best = feature;
        }
    }
    return best;
}

static const char *tell_axis(const Result *result, const Value *loadings, size_t axis,
                             Arena *arena) {
    const char *features[FEATURES_NAMED];
    const size_t count = size_min(FEATURES_NAMED, loadings->count);
    for (size_t place = 0, feature = SIZE_MAX; place < count; place++) {
        feature = strongest(loadings, axis, feature);
        const double loading = loading_of(loadings, feature, axis);
        features[place] =
            arena_format(arena, "%s %s (%s%s)", loading < 0 ? "low" : "high",
                         space_mention(&result->space, feature, arena),
                         place == 0 ? "loading " : "", number_bounded(loading, 2).text);
    }
    return arena_format(arena, "%s %zu (%s) was signed so that a high score went with %s.",
                        prose_capitalised(arena, result->topic.axis), axis + 1,
                        result_mention_axis(result, axis, arena),
                        prose_list(arena, features, count));
}

const char *directions_tell(const Account *account, const Result *result) {
    const Value *loadings =
        value_find(result->report->values, result->report->value_count, "loadings");
    BUFFER(text);
    for (size_t axis = 0; loadings != NULL && axis < result_reduction(result)->coordinates.columns;
         axis++) {
        if (results_axis_name(account->state, result->columns[axis]->variable) != NULL) {
            buffer_format(text, "%s%s", text->length > 0 ? " " : "",
                          tell_axis(result, loadings, axis, account->arena));
        }
    }
    return resolve_text(account->state, AUDIENCE_PUBLIC, buffer_keep(text, account->arena),
                        account->arena);
}
