/* Naming a factor, and knowing it again by its loadings in a fit to other data. */
#include "commands/factor_names.h"

#include "../loadings.h"
#include "base/elementary.h"
#include "base/macros.h"
#include "base/text.h"
#include "session/results.h"
#include "session/script.h"

#include <string.h>

enum {
    MOST_SAVED = 8,
};

/* A match differs by at most half the size of the loadings, and by half as much as the next. */
static const double clear_ratio = 0.5;

typedef struct Pattern {
    size_t count;
    size_t features[MOST_SAVED];
    double loadings[MOST_SAVED];
} Pattern;

static const Matrix *values_of(const Result *result) {
    return &RESULT_DETAIL(result, Loadings)->values;
}

bool factor_names_suit(const Result *result) {
    for (const PlotKind *kind = result->plots; kind != NULL && kind->name != NULL; kind++) {
        if (kind->draw == loadings_draw_bars) {
            return true;
        }
    }
    return false;
}

/* The strongest loadings, as N1:0.83,N2:0.78. */
static Status spell_pattern(Call *call, const Result *result, size_t factor, const char **typed) {
    SCRATCH(scratch);
    BUFFER(text);
    const Matrix *values = values_of(result);
    uint32_t *order = ARENA_ARRAY(scratch, uint32_t, values->rows);
    TRY(arena_check(scratch, call->error));
    TRY(loadings_rank(values, &factor, 1, order, call->error));

    for (size_t place = 0; place < size_min(MOST_SAVED, values->rows); place++) {
        const char *item =
            arena_format(scratch, "%s:%s", result->space.names[order[place]],
                         number_fixed(matrix_row(values, order[place])[factor], 3).text);
        buffer_format(text, "%s%s", place > 0 ? "," : "", script_quote(scratch, item));
    }
    *typed = buffer_keep(text, call->arena);
    return arena_check(scratch, call->error);
}

/* Features that the result no longer has are passed over. */
static Status read_pattern(Call *call, const Result *result, Pattern *pattern) {
    const TextList items = call_texts(call, "loadings");
    const size_t features = values_of(result)->rows;
    *pattern = (Pattern){0};
    for (size_t index = 0; index < items.count && pattern->count < MOST_SAVED; index++) {
        const char *item = items.items[index];
        const char *colon = strrchr(item, ':');
        if (colon == NULL ||
            !number_parse(colon + 1, strlen(colon + 1), &pattern->loadings[pattern->count])) {
            return FAIL(call->error,
                        "loadings= lists COLUMN:LOADING, such as N1:0.83, and not \"%.80s\".",
                        item);
        }
        const char *name = arena_slice(call->arena, item, (size_t)(colon - item));
        const size_t feature = text_position(name, result->space.names, features);
        pattern->features[pattern->count] = feature;
        pattern->count += feature < features;
    }
    return STATUS_OK;
}

/* As a share of the pattern's size. The features that it leaves out loaded less than any in it, so
 * whatever they now have beyond that counts too: two factors that have merged match neither. */
static double mismatch(const Pattern *pattern, const Matrix *values, size_t factor, double sign) {
    double size = 0;
    double least = HUGE_VAL;
    for (size_t index = 0; index < pattern->count; index++) {
        size += real_square(pattern->loadings[index]);
        least = fmin(least, fabs(pattern->loadings[index]));
    }
    double squares = 0;
    double excess = 0;
    for (size_t feature = 0; feature < values->rows; feature++) {
        const double now = sign * matrix_row(values, feature)[factor];
        size_t index = 0;
        while (index < pattern->count && pattern->features[index] != feature) {
            index++;
        }
        if (index < pattern->count) {
            squares += real_square(now - pattern->loadings[index]);
        } else {
            excess += real_square(fmax(fabs(now) - least, 0));
        }
    }
    return size > 0 ? sqrt((squares + excess) / size) : HUGE_VAL;
}

/* From 1; 0 if no factor plainly has the pattern, with its signs multiplied by `sign`. */
static size_t find_pattern(const Pattern *pattern, const Matrix *values, double sign) {
    size_t best = 0;
    double least = HUGE_VAL;
    double next = HUGE_VAL;
    for (size_t factor = 0; factor < values->columns; factor++) {
        const double apart = mismatch(pattern, values, factor, sign);
        next = fmin(next, fmax(apart, least));
        best = apart < least ? factor + 1 : best;
        least = fmin(least, apart);
    }
    return least <= clear_ratio && least < clear_ratio * next ? best : 0;
}

static Status follow_pattern(Call *call, const Result *result, size_t *number) {
    const char *noun = RESULT_DETAIL(result, Loadings)->noun;
    const char *text = call_text(call, "text");
    const Matrix *values = values_of(result);
    const size_t saved = *number;

    /* On the same data a factor keeps its number, however much it is like another. */
    const char *typed = "";
    if (saved <= values->columns) {
        TRY(spell_pattern(call, result, saved - 1, &typed));
    }
    if (text_equal(typed, arguments_find(&call->arguments, "loadings")->typed)) {
        return STATUS_OK;
    }

    Pattern pattern;
    TRY(read_pattern(call, result, &pattern));
    *number = find_pattern(&pattern, values, 1);
    const size_t reversed = find_pattern(&pattern, values, -1);
    if (*number == 0 && reversed > 0) {
        return FAIL(call->error,
                    "The %s that was named \"%s\" is now number %zu of %s with its signs reversed, "
                    "so a high score means the opposite. Give it a name that fits, and delete "
                    "loadings=.",
                    noun, text, reversed, result->name);
    }
    const size_t rival = result->saved_labels != NULL ? result->saved_labels[*number] : 0;
    if (*number == 0 || (rival != 0 && rival != saved)) {
        return FAIL(call->error,
                    "No %s of %s plainly matches the one that was named \"%s\". Look at them with "
                    "plot loadings, then correct the number and delete loadings=.",
                    noun, result->name, text);
    }
    return STATUS_OK;
}

static Status put_name(Call *call, const Result *result, size_t number, const char *name) {
    const Loadings *loadings = RESULT_DETAIL(result, Loadings);
    const size_t count = loadings->values.columns;
    const char **names =
        ARENA_COPY(call->arena, const char *, result_reduction(result)->coordinate_names, count);
    const char **titles =
        ARENA_COPY(call->arena, const char *, result_reduction(result)->axis_titles, count);
    size_t *saved = ARENA_ARRAY(call->arena, size_t, count + 1);
    Result *named;
    TRY(call_amend_result(call, result, &named));
    for (size_t other = 1; other <= count; other++) {
        if (other != number && text_equal(names[other - 1], name)) {
            return FAIL(call->error, "\"%s\" is the name of %s %zu already. Choose another.", name,
                        loadings->noun, other);
        }
        saved[other] = result->saved_labels != NULL ? result->saved_labels[other] : 0;
    }
    saved[number] = call_has(call, "loadings") ? call_size(call, "cluster") : saved[number];
    names[number - 1] = arena_text(call->arena, name);
    titles[number - 1] = loadings_axis_title(loadings, number - 1, name, call->arena);
    named->as.reduction.coordinate_names = names;
    named->as.reduction.axis_titles = titles;
    named->saved_labels = saved;
    return STATUS_OK;
}

Status factor_names_give(Call *call, const Result *result) {
    const Loadings *loadings = RESULT_DETAIL(result, Loadings);
    const size_t typed_number = call_size(call, "cluster");
    size_t number = typed_number;
    TRY(results_require_fresh(call->state, result, call->error));
    if (call_has(call, "loadings")) {
        TRY(follow_pattern(call, result, &number));
    } else if (number > loadings->values.columns) {
        return FAIL(call->error, "%s has %s, so there is no %s %zu to name.", result->name,
                    text_count(call->arena, loadings->values.columns, loadings->noun),
                    loadings->noun, number);
    } else if (call->state->departs) {
        report_warn(call->report,
                    "The data have changed. Check with plot loadings that %zu is still the one to "
                    "call \"%s\".",
                    number, call_text(call, "text"));
    }

    const char *column = result->columns[number - 1]->name;
    const char *name = *call_text(call, "text") != '\0' ? call_text(call, "text") : column;
    const char *pattern;
    TRY(put_name(call, result, number, name));
    TRY(spell_pattern(call, result, number - 1, &pattern));
    report_text(call->report, "name", name);
    report_count(call->report, "factor", number);
    report_say(call->report, "%s (%s) is now shown as \"%s\".", column,
               loadings_strongest(result, number - 1, call->arena), name);
    if (number != typed_number) {
        report_say(call->report, "It was %s %zu when the script was saved.", loadings->noun,
                   typed_number);
    }
    call_settle_text(call, "of", result->name);
    call_settle_number(call, "cluster", (double)number);
    call_settle_typed(call, "loadings", pattern);
    return STATUS_OK;
}
