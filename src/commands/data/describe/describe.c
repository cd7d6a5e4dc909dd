#include "base/macros.h"
#include "base/number_bounds.h"
#include "base/parallel.h"
#include "base/text.h"
#include "describe_missing.h"
#include "session/advice.h"
#include "session/space.h"
#include "shell/call.h"
#include "table/features/shape.h"
#include "table/missing_codes.h"
#include "table/selection.h"

#include <string.h>

enum {
    ROWS_SHOWN = 200,
    MOST_WARNINGS = 5, /* of each kind */
};

typedef struct Survey {
    ColumnList columns;
    RowSet rows; /* those that count */
    const Weighting *weighting;
    Summary *summaries;
    Shape *shapes;
    MissingCodes *suspects;
} Survey;

static Status survey_column(void *context, size_t index, Task *task) {
    const Survey *survey = context;
    const Column *column = survey->columns.columns[index];
    survey->summaries[index] = summary_of(column, survey->rows);
    Summary *summary = &survey->summaries[index];
    Shape *shape = &survey->shapes[index];
    survey->suspects[index] = missing_codes_suspect(column, survey->rows, summary);

    const Column *weight = survey->weighting->column;
    TRY(weight == NULL || weight == column
            ? shape_of(column, survey->rows, summary, shape, &task->error)
            : shape_weighted(column, survey->rows, survey->weighting, summary, shape,
                             &task->error));
    return task_check(task);
}

static Value column_record(Arena *arena, const Survey *survey, size_t index) {
    const Column *column = survey->columns.columns[index];
    const Summary *summary = &survey->summaries[index];
    const Shape *shape = &survey->shapes[index];
    const MissingCodes *suspects = &survey->suspects[index];
    const Value fields[] = {
        value_text(arena, "name", column->name),
        value_text(arena, "type", column_type_name(column->type)),
        value_number("n", (double)summary->count),
        value_number("missing", (double)summary->missing),
        value_number("mean", summary->mean),
        value_number("sd", summary->sd),
        value_number("min", summary->min),
        value_number("max", summary->max),
        value_number("q1", shape->quartiles[0]),
        value_number("median", shape->quartiles[1]),
        value_number("q3", shape->quartiles[2]),
        value_number("skew", shape->skew),
        value_number("kurtosis", shape->kurtosis),
        value_number("strays", (double)column->strays.count),
        value_numbers(arena, "likely_codes", suspects->codes, suspects->count),
        value_text(arena, "description", column->description),
    };
    return value_record(arena, NULL, fields, COUNT_OF(fields));
}

static void show_table(Call *call, const Survey *survey) {
    bool described = false;
    for (size_t index = 0; index < survey->columns.count; index++) {
        described |= survey->columns.columns[index]->description != NULL;
    }
    Grid *grid = report_grid(call->report, "columns", NULL);
    grid_column(grid, "column", GRID_TEXT, 0);
    grid_column(grid, "type", GRID_TEXT, 0);
    grid_column(grid, "n", GRID_COUNT, 0);
    grid_column(grid, "missing", GRID_COUNT, 0);
    grid_column(grid, "mean", GRID_BRIEF, 0);
    grid_column(grid, "SD", GRID_BRIEF, 0);
    grid_column(grid, "min", GRID_BRIEF, 0);
    grid_column(grid, "max", GRID_BRIEF, 0);
    if (described) {
        grid_column(grid, "description", GRID_TEXT, 0);
    }
    grid_show_at_most(grid, ROWS_SHOWN);

    for (size_t index = 0; index < survey->columns.count; index++) {
        const Column *column = survey->columns.columns[index];
        const Summary *summary = &survey->summaries[index];
        const double figures[] = {(double)summary->count, (double)summary->missing,
                                  summary->mean,          summary->sd,
                                  summary->min,           summary->max};
        grid_text(grid, column->name);
        grid_text(grid, column_type_name(column->type));
        grid_numbers(grid, figures, COUNT_OF(figures));
        if (described) {
            grid_text(grid, column->description != NULL ? column->description : "");
        }
    }
}

/* A table of its own, since all the figures side by side would not fit 80 columns. */
static void show_shapes(Call *call, const Survey *survey) {
    Grid *grid = NULL;
    for (size_t index = 0; index < survey->columns.count; index++) {
        const Column *column = survey->columns.columns[index];
        const Shape *shape = &survey->shapes[index];
        if (column->type != COLUMN_NUMBER || survey->summaries[index].count == 0) {
            continue;
        }
        if (grid == NULL) {
            grid = report_grid(call->report, "shapes", NULL);
            grid_column(grid, "column", GRID_TEXT, 0);
            grid_column(grid, "q1", GRID_BRIEF, 0);
            grid_column(grid, "median", GRID_BRIEF, 0);
            grid_column(grid, "q3", GRID_BRIEF, 0);
            grid_column(grid, "skew", GRID_FIXED, 2);
            grid_column(grid, "kurtosis", GRID_FIXED, 2);
            grid_show_at_most(grid, ROWS_SHOWN);
        }
        grid_text(grid, column->name);
        grid_numbers(grid, shape->quartiles, COUNT_OF(shape->quartiles));
        grid_number(grid, shape->skew);
        grid_number(grid, shape->kurtosis);
    }
}

static bool same_codes(const MissingCodes *first, const MissingCodes *second) {
    bool same = first->count == second->count;
    for (size_t index = 0; same && index < first->count; index++) {
        same = first->codes[index] == second->codes[index];
    }
    return same;
}

/* One warning for the column at `first` and all later ones with the same codes, which it clears. */
static void warn_of_codes(Call *call, const Survey *survey, size_t first) {
    SCRATCH(scratch);
    MissingCodes all = survey->suspects[first];
    const Column **columns = NULL;
    size_t count = 0;
    all.cells = 0;
    for (size_t index = first; index < survey->columns.count; index++) {
        MissingCodes *suspects = &survey->suspects[index];
        if (same_codes(suspects, &all)) {
            ARENA_APPEND(scratch, columns, count, survey->columns.columns[index]);
            all.cells += suspects->cells;
            all.low = fmin(all.low, suspects->low);
            all.high = fmax(all.high, suspects->high);
            suspects->count = 0;
        }
    }

    if (columns == NULL) {
        return;
    }
    const char *codes = missing_codes_text(&all, scratch);
    const ColumnList list = {count, columns};
    report_warn(call->report,
                "%s may stand for a missing answer in %s (%s), where the other values run %s. "
                "If so, run: missing %s codes=%s",
                codes, column_list_text(scratch, &list), text_count(scratch, all.cells, "cell"),
                number_span(all.low, all.high).text,
                space_spell_briefly(call->state, &list, scratch), codes);
}

static void warn_of_oddities(Call *call, const Survey *survey) {
    size_t with_codes = 0;
    size_t with_strays = 0;
    size_t unmentioned = 0;

    for (size_t index = 0; index < survey->columns.count; index++) {
        const Column *column = survey->columns.columns[index];
        const bool suspect = survey->suspects[index].count > 0;
        if (suspect && ++with_codes <= MOST_WARNINGS) {
            warn_of_codes(call, survey, index);
        }
        if (column->strays.count > 0 && ++with_strays <= MOST_WARNINGS) {
            report_warn(call->report,
                        "%s had %s among its numbers, read as missing; the first is \"%.80s\" on "
                        "line %zu.",
                        names_quote(call->arena, column->name),
                        text_count(call->arena, column->strays.count, "stray word"),
                        column->strays.first_text, column->strays.first_line);
        }
        unmentioned += (suspect && with_codes > MOST_WARNINGS) ||
                       (column->strays.count > 0 && with_strays > MOST_WARNINGS);
    }
    if (unmentioned > 0) {
        report_warn(call->report,
                    "There are stray words or likely missing codes in %s. Describe fewer at a "
                    "time to see them.",
                    text_count(call->arena, unmentioned, "more column"));
    }
}

static Status run(Call *call) {
    const Table *table = &call->state->dataset->table;
    Survey survey = {.columns = {table->column_count, table->columns},
                     .weighting = &call->state->choice.preparation.weighting};
    if (call_has(call, "columns")) {
        TRY(call_columns(call, "columns", &survey.columns));
    }
    const size_t count = survey.columns.count;
    SCRATCH(scratch);
    TRY(weights_select_rows(survey.weighting, call_rows(call), scratch, &survey.rows, call->error));
    survey.summaries = ARENA_ARRAY(scratch, Summary, count);
    survey.shapes = ARENA_ARRAY(scratch, Shape, count);
    survey.suspects = ARENA_ARRAY(scratch, MissingCodes, count);
    Value *records = ARENA_ARRAY(scratch, Value, count);
    TRY(arena_check(scratch, call->error));
    TRY(parallel_each_staged(call->task, "summarising", count, survey_column, &survey));

    for (size_t index = 0; index < count; index++) {
        /* Among a clustering's labels, 0 is noise. */
        if (survey.suspects[index].count > 0 &&
            results_owner(call->state, survey.columns.columns[index]) != NULL) {
            survey.suspects[index].count = 0;
        }
        records[index] = column_record(call->arena, &survey, index);
    }
    report_value(call->report, value_list(call->arena, "columns", records, count));
    report_count(call->report, "rows", survey.rows.count);
    report_say(call->report, "%s over %s%s%s.", text_count(scratch, count, "column"),
               text_count(scratch, survey.rows.count, "row"),
               call_rows(call).count < table->rows ? " that the filter keeps" : "",
               space_weight_words(survey.weighting, survey.rows, scratch));
    show_table(call, &survey);
    show_shapes(call, &survey);
    TRY(describe_missing(call, &survey.columns, survey.summaries, survey.rows));
    advice_on_refusals(call->state, &survey.columns, call->report);
    warn_of_oddities(call, &survey);
    return STATUS_OK;
}

const Command command_describe = {
    .name = "describe",
    .menu = MENU_DATA,
    .question = QUESTION_CONTENTS,
    .summary = "Summarise columns, and spot odd codes",
    .help =
        "Gives each column's count, missing values, mean, SD (with divisor n - 1), range and "
        "quartiles (as in R and NumPy) over the kept rows, and its skew and excess kurtosis "
        "(G1 and G2, as in SPSS and pandas). It lists the commonest patterns of missing values, "
        "and follows the weights of use. It points out stray words, and numbers that look "
        "like codes for "
        "a missing answer, such as -99 or a rare 0 among answers from 1 to 7.",
    .example = "describe; describe bill_*",
    .keys = "columns, rows, complete, patterns",
    .options =
        (const Option[]){
            {"columns", OPTION_COLUMNS, "The columns, if not all of the data's",
             .positional = true},
            {0},
        },
    .takes = TAKES_WEIGHTS,
    .effect = EFFECT_READS,
    .run = run,
};
