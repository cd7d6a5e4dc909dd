#include "session/advice.h"

#include "base/macros.h"
#include "base/number_bounds.h"
#include "base/text.h"
#include "session/results.h"
#include "session/space.h"
#include "table/features/bookkeeping.h"
#include "table/features/screening.h"
#include "table/selection.h"

#include <string.h>

enum {
    MOST_CURES = 6, /* commands in one line; the next analysis tells of the rest */
    VALUES_SHOWN = 4,
    LEFT_OUT_SHOWN = 20, /* of each role */
};

/* ---- Values that are no measurements */

static bool same_values(const MissingCodes *first, const MissingCodes *second) {
    return first->count == second->count &&
           memcmp(first->codes, second->codes, first->count * sizeof *first->codes) == 0;
}

/* For values that are too many to name. */
static const char *spell_recode(const Suspect *suspect, Arena *arena) {
    BUFFER(far);
    if (isfinite(suspect->up_to)) {
        buffer_format(far, ". <= %s%s", number_exact(suspect->up_to).text,
                      isfinite(suspect->from) ? " or " : "");
    }
    if (isfinite(suspect->from)) {
        buffer_format(far, ". >= %s", number_exact(suspect->from).text);
    }
    return arena_format(arena, "recode %s = if(%s, missing, .)",
                        names_quote(arena, suspect->column->name), buffer_text(far));
}

/* A command for each set of values. */
static const char *spell_missing(const State *state, const Suspects *suspects, Arena *arena) {
    BUFFER(text);
    bool *done = ARENA_ARRAY(arena, bool, suspects->count);
    for (size_t first = 0, cures = 0; done != NULL && first < suspects->count; first++) {
        const MissingCodes *values = &suspects->items[first].values;
        if (done[first] || cures++ >= MOST_CURES) {
            continue;
        }
        buffer_add(text, first > 0 ? "; " : "");
        if (values->count == 0) {
            buffer_add(text, spell_recode(&suspects->items[first], arena));
            continue;
        }
        const Column **columns = NULL;
        size_t count = 0;
        for (size_t index = first; index < suspects->count; index++) {
            if (same_values(values, &suspects->items[index].values)) {
                ARENA_APPEND(arena, columns, count, suspects->items[index].column);
                done[index] = true;
            }
        }
        buffer_format(text, "missing %s codes=%s",
                      space_spell_briefly(state, &(ColumnList){count, columns}, arena),
                      missing_codes_text(values, arena));
    }
    return buffer_keep(text, arena);
}

static const char *describe_unnamed(const Suspect *suspect, Arena *arena) {
    return arena_format(arena, "%s in %s (where the others run %s)",
                        text_count(arena, suspect->values.cells, "value"),
                        names_quote(arena, suspect->column->name),
                        number_span(suspect->values.low, suspect->values.high).text);
}

/* "99 ("Refused") in age, and 2 more", with the labels that the values have. */
static const char *describe_values(const Suspects *suspects, Arena *arena) {
    const char *items[VALUES_SHOWN + 1];
    size_t count = 0;
    size_t total = 0;
    for (const Suspect *suspect = suspects->items; suspect < suspects->items + suspects->count;
         suspect++) {
        for (size_t index = 0; index < suspect->values.count && count < VALUES_SHOWN; index++) {
            const double value = suspect->values.codes[index];
            const char *label = column_value_label(suspect->column, value);
            items[count++] = arena_format(arena, "%s%s in %s", number_exact(value).text,
                                          label != NULL ? arena_format(arena, " (%s)", label) : "",
                                          names_quote(arena, suspect->column->name));
        }
        if (suspect->values.count == 0 && count < VALUES_SHOWN) {
            items[count++] = describe_unnamed(suspect, arena);
        }
        total += size_max(suspect->values.count, 1);
    }
    if (total > count) {
        items[count] = arena_format(arena, "%zu more", total - count);
        count++;
    }
    return text_list(arena, items, count, "and", count);
}

void advice_on_refusals(const State *state, const ColumnList *columns, Report *report) {
    SCRATCH(scratch);
    const Suspects refusals = screening_refusals(columns, state->kept->rows, scratch);
    if (refusals.count > 0) {
        report_warn(report,
                    "Labelled as no answer, yet counted as numbers: %s. To make them missing, run: "
                    "%s",
                    describe_values(&refusals, scratch), spell_missing(state, &refusals, scratch));
    }
}

/* Refusals have a line of their own, and a result's columns cannot be changed. */
static void advise_on_wild_values(const State *state, const Suspects *wild, Report *report) {
    SCRATCH(scratch);
    Suspects left = {0};
    for (const Suspect *suspect = wild->items; suspect < wild->items + wild->count; suspect++) {
        if (results_owner(state, suspect->column) == NULL &&
            missing_codes_labelled(suspect->column, state->kept->rows).count == 0) {
            ARENA_APPEND(scratch, left.items, left.count, *suspect);
        }
    }
    if (left.count > 0) {
        report_warn(report,
                    "Wild values, far from all the others, can take over a result: %s. If they are "
                    "slips or missing codes, run: %s",
                    describe_values(&left, scratch), spell_missing(state, &left, scratch));
    }
}

/* ---- The choice of columns */

/* A use command that spells out only what differs from the defaults. */
static const char *spell_use(const State *state, const ColumnList *columns, MissingRule missing,
                             Arena *arena) {
    const Preparation *preparation = &state->choice.preparation;
    BUFFER(text);
    buffer_format(text, "use %s", space_spell_briefly(state, columns, arena));
    if (preparation->scale != SCALE_AUTO) {
        buffer_format(text, " scale=%s", space_scale_names[preparation->scale]);
    }
    if (missing != MISSING_DROP) {
        buffer_format(text, " missing=%s", space_missing_names[missing]);
    }
    if (preparation->transform != TRANSFORM_NONE) {
        buffer_format(text, " transform=%s", space_transform_names[preparation->transform]);
    }
    buffer_add(text, space_spell_roles(state, columns, arena));
    return buffer_keep(text, arena);
}

/* Coordinates are chosen on purpose, as are groups for a distance that is made for them. */
static bool is_no_measurement(const State *state, const Origin *origin, const Column *column) {
    const Result *owner = results_owner(state, column);
    if (owner != NULL) {
        return result_is_clustering(owner) && column == owner->columns[0];
    }
    const ColumnRole role = bookkeeping_role(origin, column);
    return (role != ROLE_MEASUREMENT && role != ROLE_RESULT) ||
           bookkeeping_may_be_label(origin, column);
}

/* Leaves `columns` as the cure would, so that later cures build on it. */
static void advise_on_labels(const State *state, const Column *subject, ColumnList *columns,
                             Arena *arena, Report *report) {
    const Origin origin = bookkeeping_origin(&state->dataset->table);
    const Column **labels = NULL;
    const Column **others = NULL;
    size_t label_count = 0;
    size_t other_count = 0;
    for (size_t index = 0; index < columns->count; index++) {
        const Column *column = columns->columns[index];
        if (column != subject && !features_is_nominal(&state->choice.preparation, column) &&
            is_no_measurement(state, &origin, column)) {
            ARENA_APPEND(arena, labels, label_count, column);
        } else {
            ARENA_APPEND(arena, others, other_count, column);
        }
    }
    if (label_count == 0 || other_count == 0) {
        return;
    }
    *columns = (ColumnList){other_count, others};
    report_warn(report,
                "Among the features, %s like a label or bookkeeping rather than a measurement. To "
                "leave %s out, run: %s",
                arena_format(arena, label_count == 1 ? "%s looks" : "%s each look",
                             column_list_text(arena, &(ColumnList){label_count, labels})),
                label_count == 1 ? "it" : "them",
                spell_use(state, columns, state->choice.preparation.missing, arena));
}

static Status advise_on_lost_rows(const State *state, const ColumnList *columns,
                                  const Features *features, Report *report, Task *task) {
    const RowSet rows = state->kept->rows;
    if (state->choice.preparation.missing != MISSING_DROP ||
        10 * features->incomplete_rows <= rows.count - features->weightless_rows) {
        return STATUS_OK;
    }
    SCRATCH(scratch);
    const ColumnList varying = summary_varying(columns, rows, scratch);
    TRY(arena_check(scratch, &task->error));
    Rescue rescue;
    TRY(screening_rescue(&varying, rows, scratch, &rescue, task));
    if (10 * rescue.complete >= 9 * rescue.answered) {
        return STATUS_OK; /* The rows that are lost hold nothing to win back. */
    }
    if (2 * rescue.complete >= rescue.answered) {
        report_warn(report,
                    "Missing values cost %s of %s. To keep them, with the values that they have, "
                    "run: use missing=keep",
                    number_grouped(features->incomplete_rows).text,
                    text_count(scratch, rows.count - features->weightless_rows, "row"));
        return STATUS_OK;
    }

    const char *names = column_list_text(scratch, &rescue.sparse);
    const char *means = "fill the gaps";
    if (rescue.sparse.count > 0) {
        means = arena_format(scratch, "leave out %s%s", names,
                             rescue.needs_filling ? ", and fill the other gaps" : "");
    }
    report_warn(report,
                "Most rows are lost to missing values: only %s of %s are complete. use "
                "missing=keep would keep them, with the values that they have. To %s, run: %s",
                number_grouped(features->sample.matrix.rows).text, number_grouped(rows.count).text,
                means,
                spell_use(state, &rescue.kept, rescue.needs_filling ? MISSING_MEDIAN : MISSING_DROP,
                          scratch));
    return STATUS_OK;
}

static void advise_on_unused_weight(const State *state, Report *report) {
    SCRATCH(scratch);
    const Table *table = &state->dataset->table;
    for (size_t position = 0;
         state->choice.preparation.weighting.column == NULL && position < table->column_count;
         position++) {
        if (table->columns[position]->is_weight) {
            const char *name = names_quote(scratch, table->columns[position]->name);
            report_warn(report,
                        "The file weights its rows by %s, but this analysis does not. To weight "
                        "them, run: use weight=%s",
                        name, name);
        }
    }
}

static void advise_on_skew(const Screening *screening, Report *report) {
    SCRATCH(scratch);
    if (screening->skewed.count > 0) {
        report_warn(
            report,
            "Strong skew in %s%s lets a few extreme rows decide the result. To even it out, "
            "run: use transform=%s",
            column_list_text(scratch, &screening->skewed),
            screening->more_are_skewed ? " (of those tried)" : "",
            space_transform_names[screening->cure]);
    }
}

/* In the order in which the cures can be pasted one after another. */
Status advice_on_features(State *state, const ColumnList *columns, const Features *features,
                          const Column *subject, Report *report, Task *task) {
    const uint64_t key = space_features_key(state, columns, state->choice.preparation);
    if (state->real != NULL || features->sample.holds != HOLDS_ROWS ||
        state->advised_features == key) {
        return STATUS_OK;
    }
    state->advised_features = key;

    SCRATCH(scratch);
    Screening screening;
    TRY(screening_of(features, state->kept->rows, scratch, &screening, task));
    advice_on_refusals(state, columns, report);
    advise_on_wild_values(state, &screening.wild, report);

    ColumnList measurements = *columns;
    if (features->scaling.kind != SCALE_GOWER) {
        advise_on_labels(state, subject, &measurements, scratch, report);
    }
    TRY(advise_on_lost_rows(state, &measurements, features, report, task));
    advise_on_skew(&screening, report);
    advise_on_unused_weight(state, report);
    return arena_check(scratch, &task->error);
}

static const char *left_out_of_categories(const Table *table, const ColumnList *defaults,
                                          Report *report) {
    SCRATCH(scratch);
    const char **names = NULL;
    size_t count = 0;
    for (size_t position = 0; position < table->column_count; position++) {
        if (!column_list_holds(defaults, table->columns[position])) {
            ARENA_APPEND(scratch, names, count, table->columns[position]->name);
        }
    }
    if (count == 0) {
        return "";
    }
    report_texts(report, "left_out", names, count);
    return arena_format(report->arena, " Left out: %s.",
                        text_list(scratch, names, count, "and", LEFT_OUT_SHOWN));
}

const char *advice_on_left_out(const State *state, const ColumnList *defaults, Report *report) {
    if (state->choice.defaults == DEFAULTS_CATEGORIES) {
        return left_out_of_categories(&state->dataset->table, defaults, report);
    }
    static const char *const reasons[COLUMN_ROLES] = {
        [ROLE_PARADATA] = "a survey's bookkeeping",
        [ROLE_INDEX] = "numbering rows or people",
        [ROLE_LABEL] = "labels of groups",
        [ROLE_WEIGHT] = "the sampling design",
        [ROLE_RESULT] = "earlier results",
        [ROLE_SCORE] = "scores of items that are among the features",
    };
    SCRATCH(scratch);
    Roles roles = {0};
    Error no_features;
    if (bookkeeping_sort(&state->dataset->table, state->kept->rows, scratch, &roles,
                         &no_features) != STATUS_OK) {
        return "";
    }

    BUFFER(text);
    const char **all = NULL;
    size_t count = 0;
    for (ColumnRole role = ROLE_MEASUREMENT + 1; role < COLUMN_ROLES; role++) {
        const size_t first = count;
        for (size_t index = 0; index < roles.columns[role].count; index++) {
            ARENA_APPEND(scratch, all, count, roles.columns[role].columns[index]->name);
        }
        if (count > first) {
            buffer_format(text, " Left out, as %s: %s.", reasons[role],
                          text_list(scratch, all + first, count - first, "and", LEFT_OUT_SHOWN));
        }
    }
    if (count > 0) {
        report_texts(report, "left_out", all, count);
    }
    return buffer_keep(text, report->arena);
}
