#include "../editing.h"
#include "../weighting.h"
#include "use_report.h"

#include "base/text.h"
#include "session/advice.h"
#include "session/space.h"
#include "table/features/variable.h"

#include <string.h>

/* The columns asked for, by what becomes of them. */
typedef struct Sorted {
    const Column **chosen;
    size_t chosen_count;
    const Column **unsuited; /* swept in, though text, IDs or dates */
    size_t unsuited_count;
    const Column **derived; /* swept in, though a result's */
    size_t derived_count;
} Sorted;

static Status check_named(Call *call, const Column *column) {
    if (column->type == COLUMN_TEXT) {
        return STATUS_OK;
    }
    TRY(column_require_numbers(column, call->error));
    if (column->type == COLUMN_ID) {
        report_warn(call->report, "%s looks like an ID rather than a measurement.",
                    names_quote(call->arena, column->name));
    }
    return STATUS_OK;
}

/* What a pattern or span takes in: numbers, or text if there are none. */
static ColumnType type_swept_in(const Selection *selection, const Preparation *preparation) {
    for (size_t index = 0; index < selection->list.count; index++) {
        const Column *column = selection->list.columns[index];
        if (column->type == COLUMN_NUMBER && column != preparation->weighting.column &&
            !features_is_nominal(preparation, column)) {
            return COLUMN_NUMBER;
        }
    }
    return COLUMN_TEXT;
}

static void warn_of_unsuited(Call *call, const ColumnList *unsuited) {
    bool has_text = false;
    for (size_t index = 0; index < unsuited->count; index++) {
        has_text |= unsuited->columns[index]->type == COLUMN_TEXT;
    }
    report_warn(call->report, "Left out, as text, IDs or dates: %s.%s",
                column_list_text(call->arena, unsuited),
                has_text ? " A text column is kept, as categories, if you name it on its own."
                         : "");
}

static Status read_columns(Call *call, const Preparation *preparation, ColumnList *columns) {
    Arena *arena = call->arena;
    Selection selection;
    Sorted sorted = {0};
    TRY(editing_select(call, "columns", &selection));
    const ColumnType swept = type_swept_in(&selection, preparation);

    for (size_t index = 0; index < selection.list.count; index++) {
        const Column *column = selection.list.columns[index];
        const Result *owner = results_owner(call->state, column);
        if (selection.named[index]) {
            TRY(check_named(call, column));
        } else if (column == preparation->weighting.column) {
            continue;
        } else if (column->type != swept && !text_is_among(column->name, preparation->categories,
                                                           preparation->category_count)) {
            ARENA_APPEND(arena, sorted.unsuited, sorted.unsuited_count, column);
            continue;
        } else if (owner != NULL && strcasestr(call_text(call, "columns"), owner->name) == NULL) {
            ARENA_APPEND(arena, sorted.derived, sorted.derived_count, column);
            continue;
        }
        ARENA_APPEND(arena, sorted.chosen, sorted.chosen_count, column);
    }
    TRY(arena_check(arena, call->error));

    if (sorted.chosen_count == 0) {
        return FAIL(
            call->error,
            "There are no measurements among %s. Choose columns of numbers or of categories.",
            column_list_text(arena, &selection.list));
    }
    if (sorted.unsuited_count > 0) {
        warn_of_unsuited(call, &(ColumnList){sorted.unsuited_count, sorted.unsuited});
    }
    if (sorted.derived_count > 0) {
        report_warn(call->report, "Left out, as results rather than data: %s.",
                    column_list_text(arena, &(ColumnList){sorted.derived_count, sorted.derived}));
    }
    *columns = (ColumnList){sorted.chosen_count, sorted.chosen};
    editing_warn_stale(call, columns);
    return STATUS_OK;
}

/* Without columns, whatever is not mentioned stays as it is. */
static void keep_settings(Call *call) {
    const Preparation *present = &call->state->choice.preparation;
    const Column *weight = present->weighting.column;
    if (!call_given(call, "scale")) {
        call_settle_text(call, "scale", space_scale_names[present->scale]);
    }
    if (!call_given(call, "missing")) {
        call_settle_text(call, "missing", space_missing_names[present->missing]);
    }
    if (!call_given(call, "transform")) {
        call_settle_text(call, "transform", space_transform_names[present->transform]);
    }
    if (weight != NULL && !call_given(call, "weight")) {
        call_settle_typed(call, "weight", names_quote(call->arena, weight->name));
        if (!call_given(call, "weights")) {
            call_settle_text(call, "weights", space_weight_names[present->weighting.kind]);
        }
    }
}

static Status keep_columns(Call *call, const Preparation *preparation, ColumnList *columns) {
    ColumnList present;
    TRY(space_feature_columns(call->state, call->arena, &present, call->error));
    const Column **others = ARENA_ARRAY(call->arena, const Column *, present.count);
    TRY(arena_check(call->arena, call->error));

    *columns = (ColumnList){0, others};
    for (size_t index = 0; index < present.count; index++) {
        others[columns->count] = present.columns[index];
        columns->count +=
            present.columns[index] != preparation->weighting.column || !call_given(call, "weight");
    }
    return STATUS_OK;
}

static Status read_categories(Call *call, ColumnList *categories) {
    const Preparation *present = &call->state->choice.preparation;
    *categories = (ColumnList){0};
    if (!call_has(call, "columns") && !call_has(call, "categories") &&
        present->category_count > 0) {
        const Table *table = call_table(call);
        const Column **found = NULL;
        for (size_t position = 0; position < table->column_count; position++) {
            if (text_is_among(table->columns[position]->name, present->categories,
                              present->category_count)) {
                ARENA_APPEND(call->arena, found, categories->count, table->columns[position]);
            }
        }
        categories->columns = found;
        call_settle_columns(call, "categories", categories);
    }
    return weighting_names_columns(call, "categories")
               ? call_columns(call, "categories", categories)
               : STATUS_OK;
}

/* Categories are features, whether or not they were chosen as well. */
static ColumnList with_categories(const ColumnList *columns, const ColumnList *categories,
                                  const Column *weight, Arena *arena) {
    const Column **all = NULL;
    size_t count = 0;
    for (size_t index = 0; index < columns->count; index++) {
        ARENA_APPEND(arena, all, count, columns->columns[index]);
    }
    for (size_t index = 0; index < categories->count; index++) {
        const Column *column = categories->columns[index];
        if (column != weight && !column_list_holds(columns, column)) {
            ARENA_APPEND(arena, all, count, column);
        }
    }
    return (ColumnList){count, all};
}

static Status read_choice(Call *call, Preparation *preparation, ColumnList *columns) {
    if (!call_has(call, "columns")) {
        keep_settings(call);
    }
    ColumnList categories;
    TRY(read_categories(call, &categories));
    *preparation = (Preparation){
        .missing = (MissingRule)call_choice(call, "missing"),
        .transform = (TransformKind)call_choice(call, "transform"),
        .scale = (ScaleKind)call_choice(call, "scale"),
        .categories = column_list_names(call->arena, &categories),
        .category_count = categories.count,
    };
    TRY(arena_check(call->arena, call->error));
    TRY(weighting_read(call, &preparation->weighting));

    TRY(call_has(call, "columns") ? read_columns(call, preparation, columns)
                                  : keep_columns(call, preparation, columns));
    *columns = with_categories(columns, &categories, preparation->weighting.column, call->arena);
    return arena_check(call->arena, call->error);
}

static Status require_rows_to_prepare(Call *call, const Preparation *preparation) {
    const Sample table = {.holds = call->state->dataset->holds};
    const char *option = preparation->weighting.column != NULL      ? "use weight="
                         : preparation->category_count > 0          ? "use categories="
                         : preparation->transform != TRANSFORM_NONE ? "use transform="
                         : call_has(call, "top")                    ? "use top="
                                                                    : NULL;
    return option != NULL ? sample_require(&table, TAKES_NO_MORE, option, call->error) : STATUS_OK;
}

static Status keep_most_variable(Call *call, const Preparation *preparation, ColumnList *columns) {
    const ColumnList all = *columns;
    TRY(variable_columns(&all, call_rows(call), preparation, call_size(call, "top"), call->arena,
                         columns, call->task));
    use_report_top(call, all.count, columns->count, preparation->transform);
    return STATUS_OK;
}

static Status run(Call *call) {
    Preparation preparation;
    ColumnList columns;
    const bool keeps_defaults = state_has_default_features(call->state) &&
                                !call_has(call, "columns") && !call_has(call, "categories") &&
                                !call_has(call, "top");
    TRY(read_choice(call, &preparation, &columns));
    TRY(require_rows_to_prepare(call, &preparation));
    const bool by_default = !call_has(call, "columns") && call->state->choice.names == NULL;
    const char *left_out =
        by_default ? advice_on_left_out(call->state, &columns, call->report) : "";
    call_settle_columns(call, "columns", &columns);
    if (call_has(call, "top")) {
        TRY(keep_most_variable(call, &preparation, &columns));
    }
    const Column *former_weight = call->state->choice.preparation.weighting.column;
    state_choose(call->state, &columns, preparation);
    call->state->choice.names_are_defaults = keeps_defaults;

    const Features *features;
    preparation.takes = TAKES_NOMINAL;
    TRY(space_features(call->state, &columns, preparation, &features, call->task));
    use_report_features(call, features, left_out);
    use_report_weights(call, features, former_weight);
    return STATUS_OK;
}

const Command command_use = {
    .name = "use",
    .menu = MENU_DATA,
    .question = QUESTION_SUBSET,
    .summary = "Choose and scale the features",
    .help =
        "Chooses the columns that analyses read, and how they are prepared. A row with a "
        "missing value is dropped, filled in, or under missing=keep analysed by the values that "
        "it has. scale=auto means z-scores, but leaves rows of unit length, and the values "
        "under metric=cosine, as they are. transform=log takes log(x), or sign(x) log(1 + |x|) "
        "in a column with zeros or negative values. Text that you name, or a selection of "
        "nothing but text, is read as categories. Constant columns are left out, as are other "
        "text, IDs and dates that a pattern or span takes in. Without columns it keeps the "
        "present ones, and every setting that you do not mention.",
    .example = "use bill_length_mm:body_mass_g scale=robust missing=median",
    .keys = "rows, names, incomplete, left_out, total_weight, effective_rows",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The features", .positional = true, .asked = true},
            {"scale", OPTION_CHOICE, "How each feature is scaled", "auto",
             .choices = space_scale_names},
            {"missing", OPTION_CHOICE, "Drop incomplete rows, fill their gaps, or keep them",
             "drop", .choices = space_missing_names},
            {"transform", OPTION_CHOICE, "Logarithms or ranks, taken before scaling", "none",
             .choices = space_transform_names},
            {"categories", OPTION_COLUMNS, "Features whose numbers only name categories, or none"},
            {"top", OPTION_INTEGER, "Keep only this many numeric features, the most variable",
             .least = 1},
            WEIGHTING_OPTIONS("The column that weights the rows, or none"),
            {0},
        },
    .needs_real_data = true,
    .run = run,
};
