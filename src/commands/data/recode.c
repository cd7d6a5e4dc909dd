#include "editing.h"

#include "base/text.h"
#include "commands/literals.h"
#include "writeup/prose.h"

enum {
    MOST_LINEAGE_IDS = 1 << 22,
};

typedef struct Changes {
    size_t altered; /* to another value */
    size_t emptied;
    size_t filled;
} Changes;

static Changes compare(const Column *before, const Column *after) {
    Changes changes = {0};
    for (size_t row = 0; row < before->rows; row++) {
        const bool was_missing = column_is_missing(before, row);
        const bool is_missing = column_is_missing(after, row);
        changes.emptied += !was_missing && is_missing;
        changes.filled += was_missing && !is_missing;
        if (was_missing || is_missing) {
            continue;
        }
        if (before->numbers != NULL && after->numbers != NULL) {
            changes.altered += before->numbers[row] != after->numbers[row];
        } else {
            changes.altered +=
                before->numbers != NULL || after->numbers != NULL ||
                !text_equal(before->levels[before->codes[row]], after->levels[after->codes[row]]);
        }
    }
    return changes;
}

/* Gives `after` the identity of `before`. Value labels stay only while they are still true. */
static void inherit(Call *call, const Column *before, const Changes *changes, Column *after) {
    after->name = arena_text(call->arena, before->name);
    if (before->description != NULL) {
        after->description = arena_text(call->arena, before->description);
    }
    if (before->type == COLUMN_ID) {
        after->type = COLUMN_ID;
    }
    if (before->label_count > 0 && after->numbers != NULL && changes->altered == 0) {
        arena_hold(call->arena, before->arena);
        after->labels = before->labels;
        after->label_count = before->label_count;
        after->is_ordered = before->is_ordered;
    }
}

/* Thousands of columns that each rest on all the others, as counts do once they are divided by
 * their total, share one lineage. Their own would take the square of their number. */
static void trace(Call *call, Column *const *recoded, const ColumnList *reads, size_t count) {
    size_t ids = 0;
    for (size_t index = 0; index < count; index++) {
        for (size_t read = 0; read < reads[index].count; read++) {
            const Lineage *further = reads[index].columns[read]->lineage;
            ids += further != NULL ? further->count : 0;
        }
    }
    const bool shares = ids > MOST_LINEAGE_IDS;
    const Column **all = NULL;
    size_t all_count = 0;
    for (size_t read = 0; shares && read < reads[0].count; read++) {
        for (size_t index = 0; index < count; index++) {
            ARENA_APPEND(call->arena, all, all_count, reads[index].columns[read]);
        }
    }
    const Lineage *shared = shares ? lineage_of(call->arena, &(ColumnList){all_count, all}) : NULL;
    for (size_t index = 0; index < count; index++) {
        recoded[index]->lineage = shares ? shared : lineage_of(call->arena, &reads[index]);
    }
}

static Status run(Call *call) {
    const char *text = call_text(call, "expression");
    SCRATCH(scratch);
    ColumnList columns;
    Names names;
    TRY(call_columns(call, "columns", &columns));
    Column **recoded = ARENA_ARRAY(scratch, Column *, columns.count);
    ColumnList *reads = ARENA_ARRAY(scratch, ColumnList, columns.count);
    TRY(names_index(call_table(call), scratch, &names, call->error));

    const char *told = text;
    size_t cells = 0;
    size_t undefined = 0;
    bool unlabelled = false;
    for (size_t index = 0; index < columns.count; index++) {
        const Column *before = columns.columns[index];
        Evaluation evaluation;
        TRY(task_progress(call->task, index, columns.count));
        TRY(expression_evaluate(&names, text, before, call->arena, &evaluation, call->task));
        if (told == text && (index == 0 || before->numbers == NULL || before->type == COLUMN_ID)) {
            TRY(literals_note_expression(call, "expression", &names, before, &evaluation, &told));
        }
        if (call->report->warning_count == 0) {
            editing_warn_doubts(call, &evaluation);
        }

        const Changes changes = compare(before, evaluation.column);
        inherit(call, before, &changes, evaluation.column);
        recoded[index] = evaluation.column;
        reads[index] = evaluation.read;
        cells += changes.altered + changes.emptied + changes.filled;
        undefined += evaluation.undefined;
        unlabelled |= evaluation.column->label_count < before->label_count;
    }
    TRY(arena_check(call->arena, call->error));
    trace(call, recoded, reads, columns.count);
    TRY(state_put_columns(call->state, &(ColumnList){columns.count, (const Column *const *)recoded},
                          call->error));

    const char *listed = column_list_text(scratch, &columns);
    report_count(call->report, "cells", cells);
    report_say(call->report, "Recoded %s: %s changed.", listed, text_count(scratch, cells, "cell"));
    if (unlabelled) {
        report_aside(call->report, "The value labels no longer fit, and were removed.");
    }
    editing_warn_undefined(call, undefined);
    report_prose(call->report, PROSE_MEASURES,
                 "The values of %s were recoded by the formula %s, in which a lone dot is the "
                 "original value.",
                 prose_columns(scratch, &columns), mention_text(scratch, told));
    return STATUS_OK;
}

const Command command_recode = {
    .name = "recode",
    .menu = MENU_DATA,
    .question = QUESTION_CLEANING,
    .summary = "Change the values of columns",
    .help = "Replaces every cell of the columns with the expression, in which a full stop stands "
            "for the cell. Other columns are read as they were before the command. To reverse "
            "items for a scale, reverse= of score is safer, since it leaves them as they are.",
    .example = "recode bill_* flipper_length_mm = . / 10",
    .keys = "cells, undefined",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The columns to change", .positional = true,
             .required = true},
            {"expression", OPTION_EXPRESSION, "The new value, with . for the old one",
             .positional = true, .required = true},
            {0},
        },
    .needs_real_data = true,
    .prepares = true,
    .run = run,
};
