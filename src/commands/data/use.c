#include "editing.h"

#include "base/text.h"
#include "session/advice.h"
#include "session/space.h"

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

static Status check_named(Call *call, const Column *column, size_t companions) {
    if (column->type == COLUMN_TEXT && companions > 0) {
        return STATUS_OK;
    }
    TRY(column_require_numbers(column, call->error));
    if (column->type == COLUMN_ID) {
        report_warn(call->report, "%s looks like an ID rather than a measurement.",
                    names_quote(call->arena, column->name));
    }
    return STATUS_OK;
}

static Status read_columns(Call *call, ColumnList *columns) {
    Arena *arena = call->arena;
    Selection selection;
    Sorted sorted = {0};
    TRY(editing_select(call, "columns", &selection));

    for (size_t index = 0; index < selection.list.count; index++) {
        const Column *column = selection.list.columns[index];
        const Result *owner = results_owner(call->state, column);
        if (selection.named[index]) {
            TRY(check_named(call, column, selection.list.count - 1));
        } else if (column->type != COLUMN_NUMBER) {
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
        return FAIL(call->error,
                    "There are no measurements among %s. Choose numeric columns of the data, or "
                    "turn text answers into numbers with levels.",
                    column_list_text(arena, &selection.list));
    }
    if (sorted.unsuited_count > 0) {
        report_warn(call->report, "Left out, as text, IDs or dates: %s.",
                    column_list_text(arena, &(ColumnList){sorted.unsuited_count, sorted.unsuited}));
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
static Status keep_columns(Call *call, ColumnList *columns) {
    const Preparation *present = &call->state->choice.preparation;
    if (!call_given(call, "scale")) {
        call_settle_text(call, "scale", space_scale_names[present->scale]);
    }
    if (!call_given(call, "missing")) {
        call_settle_text(call, "missing", space_missing_names[present->missing]);
    }
    if (!call_given(call, "transform")) {
        call_settle_text(call, "transform", space_transform_names[present->transform]);
    }
    return space_feature_columns(call->state, call->arena, columns, call->error);
}

static ColumnList text_columns(Call *call, const ColumnList *columns) {
    const Column **texts = NULL;
    size_t count = 0;
    for (size_t index = 0; index < columns->count; index++) {
        if (columns->columns[index]->numbers == NULL) {
            ARENA_APPEND(call->arena, texts, count, columns->columns[index]);
        }
    }
    return (ColumnList){count, texts};
}

static void report_mixed(Call *call, const ColumnList *columns, const ColumnList *texts) {
    const RowSet rows = call_rows(call);
    size_t complete = 0;
    for (size_t index = 0; index < rows.count; index++) {
        size_t column = 0;
        while (column < columns->count &&
               !column_is_missing(columns->columns[column], rows.rows[index])) {
            column++;
        }
        complete += column == columns->count;
    }

    const char *names = column_list_text(call->arena, columns);
    const bool dropping = call->state->choice.preparation.missing == MISSING_DROP;
    report_count(call->report, "rows", dropping ? complete : rows.count);
    report_count(call->report, "incomplete", rows.count - complete);
    report_texts(call->report, "names", column_list_names(call->arena, columns), columns->count);
    report_say(call->report, "Using %s: %s. %s of %s are complete.",
               text_count(call->arena, columns->count, "feature"), names,
               number_grouped(complete).text, text_count(call->arena, rows.count, "row"));
    report_warn(call->report,
                "%s %s text, which only %s can use. For other analyses, leave "
                "text out or turn it into numbers with levels.",
                column_list_text(call->arena, texts), texts->count == 1 ? "holds" : "hold",
                call_text_methods(call));
}

static void report_shifted_logs(Call *call, const Features *features) {
    const Column **shifted = NULL;
    size_t count = 0;
    for (size_t index = 0;
         features->transform.kind == TRANSFORM_LOG && index < features->columns.count; index++) {
        if (!transform_is_plain_log(&features->transform, index)) {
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

static void report_features(Call *call, const Features *features, const char *left_out) {
    const Space space = space_of_features(features, call->arena);
    const char *names = column_list_text(call->arena, &features->columns);
    const char *rows = space_rows_words(call->state, &space, call->arena);
    const size_t kept = call_rows(call).count;

    report_count(call->report, "rows", features->sample.matrix.rows);
    report_texts(call->report, "names", features->names, features->columns.count);
    report_count(call->report, "incomplete", features->incomplete_rows);
    report_say(call->report, "Using %s and %s.", rows, space.description);
    report_aside(call->report, "The features are %s.%s", names, left_out);
    report_shifted_logs(call, features);
    if (features->constants.count > 0) {
        report_warn(call->report, "Left out, as constant or empty among these rows: %s.",
                    column_list_text(call->arena, &features->constants));
    }
    if (2 * features->incomplete_rows > kept && features->missing == MISSING_DROP) {
        report_warn(call->report, "More than half of the rows are lost to missing values. See "
                                  "which columns have the gaps with describe.");
    }
}

static Status run(Call *call) {
    ColumnList columns;
    TRY(call_has(call, "columns") ? read_columns(call, &columns) : keep_columns(call, &columns));
    const bool by_default = !call_has(call, "columns") && call->state->choice.names == NULL;
    const char *left_out = by_default ? advice_on_left_out(call->state, call->report) : "";
    call_settle_columns(call, "columns", &columns);
    const Preparation preparation = {
        .missing = (MissingRule)call_choice(call, "missing"),
        .transform = (TransformKind)call_choice(call, "transform"),
        .scale = (ScaleKind)call_choice(call, "scale"),
    };
    state_choose(call->state, &columns, preparation);

    const ColumnList texts = text_columns(call, &columns);
    if (texts.count > 0) {
        report_mixed(call, &columns, &texts);
        return STATUS_OK;
    }
    const Features *features;
    TRY(space_features(call->state, &columns, preparation, &features, call->task));
    report_features(call, features, left_out);
    return STATUS_OK;
}

const Command command_use = {
    .name = "use",
    .menu = MENU_DATA,
    .summary = "Choose and scale the features",
    .help = "Chooses the columns that analyses read, whether a row with a missing value is dropped "
            "or filled in, and how they are transformed and put on one scale. scale=auto means "
            "z-scores, but "
            "leaves rows of unit length, and the values under metric=cosine, as they are. "
            "transform=log takes log(x), or sign(x) log(1 + |x|) in a column with zeros or "
            "negative values. "
            "Constant columns are left out, as "
            "are text, IDs and dates that a pattern or span takes in. Without columns it keeps "
            "the present ones.",
    .example = "use bill_length_mm:body_mass_g scale=robust missing=median",
    .keys = "rows, names, incomplete, left_out",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The features", .positional = true},
            {"scale", OPTION_CHOICE, "How each feature is scaled", "auto",
             .choices = space_scale_names},
            {"missing", OPTION_CHOICE, "Drop incomplete rows, or fill their gaps", "drop",
             .choices = space_missing_names},
            {"transform", OPTION_CHOICE, "Logarithms or ranks, taken before scaling", "none",
             .choices = space_transform_names},
            {0},
        },
    .needs_real_data = true,
    .run = run,
};
