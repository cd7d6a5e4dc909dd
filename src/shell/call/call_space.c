/* The sample that a call reads, and what it says and pins about it. */
#include "call_space.h"

#include "base/text.h"
#include "session/advice.h"
#include "session/privacy.h"
#include "session/space.h"

#include <string.h>
#include <strings.h>
#include <xxhash.h>

enum {
    NAMES_SHOWN = 6,
};

static const char *list_names(Call *call, const ColumnList *columns) {
    const char **names = column_list_names(call->arena, columns);
    return names != NULL ? text_list(call->arena, names, columns->count, "and", NAMES_SHOWN) : "";
}

/* With the defaults spelled out, a replay stops if a column has gone, rather than going on without
 * it. They are spelled out again whenever they change, which this tells. */
static bool pin_defaults(Call *call, const ColumnList *columns) {
    State *state = call->state;
    const char *line = space_use_line(state, columns, call->arena);
    const uint64_t fingerprint = XXH3_64bits(line, strlen(line));
    const bool changed = fingerprint != state->pinned_features;

    /* A script cannot choose features among twin data; the first twin has pinned the real ones. */
    if (changed && call->session->state->real == NULL) {
        call->prelude = line;
    }
    state->pinned_features = fingerprint;
    return changed;
}

static Status take_defaults(Call *call, const ColumnList *columns) {
    if (!pin_defaults(call, columns)) {
        return STATUS_OK;
    }
    if (call->state->real != NULL && call->session->state->real != NULL) {
        return FAIL(call->error, "This needs other features than the twin data stand in for. Run "
                                 "twin off, and choose them with use.");
    }
    if (call->state->dataset->holds != HOLDS_ROWS) {
        return STATUS_OK;
    }
    const char *kind = call->state->choice.defaults == DEFAULTS_CATEGORIES
                           ? "columns of categories and short ratings"
                       : columns->columns[0]->numbers != NULL
                           ? "numeric columns, apart from constants, IDs and categories"
                           : "text columns, as categories, since none holds measurements";
    call->defaults_note = arena_format(
        call->arena, "By default the features are the %s: %s.%s Choose others with use.", kind,
        list_names(call, columns), advice_on_left_out(call->state, columns, call->report));
    return STATUS_OK;
}

void call_pin_plotted(Call *call) {
    const State *state = call->state;
    SCRATCH(scratch);
    ColumnList columns;
    Error none;
    if (state->pinned_features != 0 && state->choice.names == NULL && state->real == NULL &&
        state->view.of == NULL &&
        space_feature_columns(state, scratch, &columns, &none) == STATUS_OK) {
        pin_defaults(call, &columns);
    }
}

static Status leave_out_subject(Call *call, ColumnList *columns) {
    const Column **others = NULL;
    size_t count = 0;
    for (size_t index = 0; index < columns->count; index++) {
        if (columns->columns[index] != call->subject) {
            ARENA_APPEND(call->arena, others, count, columns->columns[index]);
        }
    }
    TRY(arena_check(call->arena, call->error));
    if (count == 0) {
        return FAIL(call->error,
                    "There is no numeric column to measure by, apart from the labels.");
    }
    *columns = (ColumnList){count, others};
    return STATUS_OK;
}

Status call_require_sample(const Call *call, const Sample *sample) {
    const Command *command = call->arguments.command;
    return sample_require(sample, command->takes, command->name, call->error);
}

void call_warn_of_unused_weights(Call *call) {
    const Column *weight = call->state->choice.preparation.weighting.column;
    if (weight != NULL) {
        report_warn(call->report, "%s cannot use the weights in %s, and counted each row once.",
                    call->arguments.command->name, mention_column(call->arena, weight));
    }
}

Status call_clusterer(Call *method, const Space *space, Clusterer *clusterer) {
    TRY(call_require_sample(method, &space->sample));
    TRY(method->arguments.command->clusterer(method, space, clusterer));
    clusterer->takes = method->arguments.command->takes;
    return STATUS_OK;
}

Status call_require_rows(const Call *call) {
    const Dataset *dataset = call->state->dataset;
    const Sample table = {.holds = dataset != NULL ? dataset->holds : HOLDS_ROWS};
    return call_require_sample(call, &table);
}

Status call_present_columns(Call *call, ColumnList *columns) {
    TRY(space_feature_columns(call->state, call->arena, columns, call->error));
    if (call->state->choice.names == NULL && call->arguments.command->effect != EFFECT_NONE) {
        TRY(leave_out_subject(call, columns));
        TRY(take_defaults(call, columns));
    }
    return STATUS_OK;
}

/* The defaults stay for the commands that follow, as they do in a replay once they are pinned. A
 * method that also takes amounts must be told that the ratings among them are categories. */
static Status turn_to_defaults(Call *call, const Command *method) {
    State *state = call->state;
    const bool stays =
        method->defaults == DEFAULTS_MEASUREMENTS && state->choice.defaults == method->defaults;
    if (stays || !state_has_default_features(state) || state->dataset->holds != HOLDS_ROWS ||
        call->arguments.command->effect == EFFECT_NONE) {
        return STATUS_OK;
    }
    ColumnList categories = {0};
    state_choose_defaults(state, method->defaults, &categories);
    if (method->defaults == DEFAULTS_CATEGORIES && !method->reads_categories) {
        TRY(space_feature_columns(state, call->arena, &categories, call->error));
        state_choose_defaults(state, method->defaults, &categories);
    }
    return arena_check(state->arena, call->error);
}

Status call_feature_columns(Call *call, ColumnList *columns) {
    TRY(turn_to_defaults(call, call->arguments.command));
    return call_present_columns(call, columns);
}

/* The command as it was typed, but for its metric. */
static Status spell_with_gower(Call *call, const char **statement) {
    const char *typed = call->arguments.statement;
    Words words;
    TRY(words_split(typed, call->arena, &words, call->error));
    BUFFER(text);
    for (size_t index = 0; index < words.count; index++) {
        const Word *word = &words.items[index];
        const bool is_metric = word->name != NULL && strcasecmp(word->name, "metric") == 0;
        if (!is_metric) {
            buffer_format(text, "%s%s%s ", word->name ?: "", word->name != NULL ? "=" : "",
                          word->typed);
        }
    }
    buffer_add(text, "metric=gower");
    *statement = buffer_keep(text, call->arena);
    return STATUS_OK;
}

/* A method that has metric= takes categories, so there only the chosen metric is at fault. */
static Status refuse_nominal(Call *call, const Call *method, const Column *column) {
    const char *held = column->numbers == NULL ? "text" : "categories";
    if (command_option(method->arguments.command, "metric") == NULL) {
        return FAIL(call->error,
                    "%s needs numbers, but the feature %s holds %s. Choose again with use, "
                    "or try %s.",
                    call->arguments.command->name, column->name, held, call_text_methods(call));
    }
    const char *statement;
    TRY(spell_with_gower(call, &statement));
    return FAIL(call->error,
                "metric=%s needs numbers, but the feature %s holds %s. Gower's distance takes "
                "both; run: %s",
                metric_names[call_choice(method, "metric")], column->name, held, statement);
}

static Status admit_feature(Call *call, const Call *method, const Column *column,
                            Preparation preparation) {
    if (features_is_nominal(&preparation, column) && !(preparation.takes & TAKES_NOMINAL)) {
        return refuse_nominal(call, method, column);
    }
    if (personal_column(column)) {
        call_note_listed(call, column);
    }
    const Result *owner = results_owner(call->state, column);
    return owner != NULL ? results_require_fresh(call->state, owner, call->error) : STATUS_OK;
}

static Status find_features(Call *call, const Call *method, ColumnList columns,
                            Preparation preparation, Space *space) {
    preparation.takes = method->arguments.command->takes;
    if (method->arguments.command->reads_categories) {
        preparation.scale = SCALE_NONE;
        preparation.transform = TRANSFORM_NONE;
    }
    call_prepare_for_metric(method, &columns, &preparation);
    for (size_t index = 0; index < columns.count; index++) {
        TRY(admit_feature(call, method, columns.columns[index], preparation));
    }

    const Features *earlier = call->state->features;
    const Features *features;
    TRY(space_features(call->state, &columns, preparation, &features, call->task));
    if (features != earlier && features->constants.count > 0) {
        report_warn(call->report, "Left out, as constant among these rows: %s.",
                    list_names(call, &features->constants));
    }
    *space = space_of_features(features, call->arena);
    space->holds_codes = method->arguments.command->reads_categories;
    TRY(advice_on_features(call->state, &columns, features, call->subject, call->report,
                           call->task));
    call->facts.advice_count = call->report->marked_warning_count;
    return STATUS_OK;
}

Status call_space(Call *call, Space *space) {
    return call_space_for(call, call, space);
}

static Status find_own(Call *call, const ColumnList *columns, Preparation preparation,
                       Space *space) {
    TRY(find_features(call, call, *columns, preparation, space));
    TRY(call_require_sample(call, &space->sample));
    call_note_space(call, space);
    return arena_check(call->arena, call->error);
}

Status call_space_of(Call *call, const ColumnList *columns, Space *space) {
    return find_own(call, columns, call->state->choice.preparation, space);
}

Status call_space_of_categories(Call *call, const ColumnList *columns, Space *space) {
    Preparation preparation = call->state->choice.preparation;
    preparation.categories = column_list_names(call->arena, columns);
    preparation.category_count = columns->count;
    TRY(arena_check(call->arena, call->error));
    return find_own(call, columns, preparation, space);
}

Status call_space_for(Call *call, const Call *method, Space *space) {
    const Result *on = NULL;
    if (command_option(call->arguments.command, "on") != NULL) {
        TRY(call_fresh_result(call, "on", &on));
    }

    if (on == NULL && call->state->dataset->holds == HOLDS_DISTANCES) {
        TRY(space_of_distances(call->state, call->arena, space, call->task));
    } else if (on == NULL) {
        ColumnList columns;
        TRY(turn_to_defaults(call, method->arguments.command));
        TRY(call_present_columns(call, &columns));
        TRY(find_features(call, method, columns, method->state->choice.preparation, space));
    } else if (on->space.sample.holds == HOLDS_CORRELATIONS) {
        return FAIL(call->error,
                    "%s was made from a table of correlations, so it has no scores "
                    "to analyse.",
                    on->name);
    } else if (result_has_coordinates(on)) {
        *space = space_of_result(on, call->arena);
    } else {
        return FAIL(call->error,
                    "The result %s has no coordinates. on= takes a reduction, such as pca or umap.",
                    on->name);
    }
    TRY(call_require_sample(method, &space->sample));
    TRY(call_require_sample(call, &space->sample));
    call_note_space(call, space);
    return arena_check(call->arena, call->error);
}

void call_note_space(Call *call, const Space *space) {
    call->space = *space;
}

void call_report_space(Call *call) {
    const Space *space = &call->space;
    if (space->description != NULL) {
        report_count(call->report, "rows_used", space->sample.matrix.rows);
        const size_t kept = call->state->kept->rows.count;
        if (space->sample.holds != HOLDS_CORRELATIONS && space->sample.matrix.rows < kept) {
            call->report->rows_left_out = kept - space->sample.matrix.rows;
        }
        report_text(call->report, "space", space->description);
        report_aside(call->report, "Used %s and %s.",
                     space_rows_words(call->state, space, call->arena), space->description);
    }
    if (call->defaults_note != NULL) {
        report_aside(call->report, "%s", call->defaults_note);
    }
}
