#include "select_target.h"

#include "../../judge/outcome/kind.h"
#include "base/limits.h"
#include "base/text.h"
#include "table/features/bookkeeping.h"
#include "table/groups.h"
#include "writeup/prose.h"

enum {
    NAMES_SAID = 8,
};

/* What is left out of the features as a label, such as a numbered class, is no amount either. */
static bool holds_categories(Call *call, const Column *column) {
    if (!call_has(call, "kind")) {
        const Origin origin = bookkeeping_origin(&call->state->dataset->table);
        const bool names = kind_looks_like_categories(call, column) ||
                           features_is_nominal(&call->state->choice.preparation, column) ||
                           bookkeeping_role(&origin, column) == ROLE_LABEL;
        call_settle_text(call, "kind", names ? "categories" : "numbers");
    }
    return text_equal(call_text(call, "kind") ?: "", "categories");
}

static Status read_values(Call *call, const Space *space, const Target *target, Arena *arena,
                          SubsetTarget *read) {
    const Column *column = target->column;
    const RowSet rows = {space->sample.matrix.rows, space->rows};
    double *values = ARENA_ARRAY(arena, double, rows.count);
    TRY(arena_check(arena, call->error));
    read->values = values;
    if (!target->has_categories) {
        TRY(column_require_numbers(column, call->error));
        for (size_t index = 0; index < rows.count; index++) {
            values[index] = column->numbers[rows.rows[index]];
        }
        return STATUS_OK;
    }

    Numbering groups;
    TRY(groups_number(column, rows, arena, &groups, call->error));
    if (groups.count > LIMIT_CROSS_COLUMNS || 2 * groups.count > rows.count) {
        return FAIL(call->error,
                    "%s has %s in %s, too many to predict as categories. Choose another target.",
                    column->name, text_count(arena, groups.count, "different value"),
                    text_count(arena, rows.count, "row"));
    }
    for (size_t index = 0; index < rows.count; index++) {
        values[index] =
            groups.members[index] != GROUP_MISSING ? groups.members[index] : (double)NAN;
    }
    read->classes = groups.count;
    return STATUS_OK;
}

Status select_for_target(Call *call, Space *space, Target *target) {
    SCRATCH(scratch);
    TRY(call_column(call, "target", &target->column));
    call->subject = target->column;
    TRY(call_space(call, space));
    target->has_categories = holds_categories(call, target->column);

    bool *barred = ARENA_ARRAY(scratch, bool, space->sample.matrix.columns);
    Predictors *predictors = ARENA_NEW(call->arena, Predictors);
    TRY(arena_check(scratch, call->error));
    TRY(arena_check(call->arena, call->error));
    for (size_t index = 0; space->on == NULL && index < space->sample.matrix.columns; index++) {
        barred[index] = space->features->columns.columns[index]->id == target->column->id;
    }
    SubsetTarget read = {.barred = barred};
    TRY(read_values(call, space, target, scratch, &read));
    target->predictors = predictors;
    return subset_predict(&space->sample.matrix, &read,
                          call_has(call, "n") ? call_size(call, "n") : 0, call->arena, predictors,
                          call->task);
}

static void warn(Call *call, const Space *space, const Target *target, const char *const *names) {
    const Predictors *predictors = target->predictors;
    const Subset *subset = &predictors->subset;
    if (predictors->convincing < subset->count) {
        report_warn(call->report,
                    "From %s on, the gain is no more than the best of so many features could show "
                    "by chance.",
                    names[predictors->convincing]);
    }
    for (size_t step = 0; step < subset->count; step++) {
        const size_t feature = subset->features[step];
        const Column *column = space->on != NULL ? space->on->columns[feature]
                                                 : space->features->columns.columns[feature];
        if (lineage_holds(column->lineage, target->column->id)) {
            report_warn(
                call->report,
                "%s was made from the target, so it predicts nothing. Leave it out with use.",
                names[step]);
            return;
        }
    }
}

void select_report_target(Call *call, const Space *space, const Target *target,
                          const char *const *names) {
    Arena *arena = call->arena;
    Report *report = call->report;
    const Subset *subset = &target->predictors->subset;
    const char *name = mention_column(arena, target->column);
    const char *rows = text_count(arena, target->predictors->rows, "row");
    const char *measure = target->has_categories ? "Pillai's trace" : "R squared";
    const char *what =
        target->has_categories ? "the differences between the categories of" : "the variance of";
    const double share = 100 * subset->covered[subset->count - 1];
    report_texts(report, "names", names, subset->count);
    report_numbers(report, "covered", subset->covered, subset->count);
    report_say(report, "%s best predict%s %s.",
               text_list(arena, names, subset->count, "and", NAMES_SAID),
               subset->count > 1 ? "" : "s", name);
    report_say(report, "%s account%s for %.1f%% of %s %s, in %s.",
               subset->count > 1 ? "They" : "It", subset->count > 1 ? "" : "s", share, what, name,
               rows);

    Grid *grid = report_grid(report, "selection", "Share of the target predicted so far");
    grid_column(grid, "column", GRID_TEXT, 0);
    grid_column(grid, "feature", GRID_TEXT, 0);
    grid_column(grid, "share", GRID_PERCENT, 1);
    for (size_t step = 0; step < subset->count; step++) {
        grid_text(grid, result_reduction(call->result)->coordinate_names[step]);
        grid_text(grid, names[step]);
        grid_number(grid, subset->covered[step]);
    }
    warn(call, space, target, names);
    if (!target->has_categories) {
        kind_explain(call, &(ColumnList){1, &target->column}, &target->has_categories);
    }
    report_aside(report, "The same rows chose the features, so expect less in new ones.%s",
                 call_has(call, "n") ? "" : " n= sets their number.");
    call_settle_number(call, "n", (double)subset->count);

    report_prose(report, PROSE_ANALYSIS,
                 "Forward selection was used to keep %s, each step adding the one that most raised "
                 "%s in a linear model of %s.",
                 prose_count(arena, subset->count, "feature"), measure, name);
    report_prose(report, PROSE_RESULTS,
                 "Forward selection kept %s, which accounted for %.1f%% of %s %s in the same %s.",
                 prose_names(arena, names, subset->count), share, what, name, rows);
}
