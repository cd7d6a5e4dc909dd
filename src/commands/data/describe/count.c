#include "base/limits.h"
#include "base/text.h"
#include "session/space.h"
#include "shell/call.h"
#include "table/groups.h"
#include "table/selection.h"

enum {
    ROWS_SHOWN = 40,
};

/* The rows that count, and what each counts for. */
typedef struct Counted {
    RowSet rows;
    Sample sample; /* only its weights */
    size_t total;
    const char *note;
} Counted;

static Status take_rows(Call *call, Arena *arena, Counted *counted) {
    const Weighting *weighting = &call->state->choice.preparation.weighting;
    TRY(weights_select_rows(weighting, call_rows(call), arena, &counted->rows, call->error));
    counted->sample = (Sample){.matrix.rows = counted->rows.count};
    weights_give(weighting, counted->rows.rows, &counted->sample, arena);
    counted->total = weights_count(weighting, counted->rows);
    counted->note =
        weighting->column == NULL
            ? NULL
            : arena_format(arena, "Used %s%s.", text_count(arena, counted->rows.count, "row"),
                           space_weight_words(weighting, counted->rows, arena));
    return arena_check(arena, call->error);
}

static Status report_frequencies(Call *call, const Column *column, const Groups *groups,
                                 const Counted *counted) {
    SCRATCH(scratch);
    double *sizes = ARENA_ARRAY(scratch, double, groups->count);
    TRY(arena_check(scratch, call->error));
    double answered = 0;
    for (size_t index = 0; index < counted->rows.count; index++) {
        if (groups->members[index] != GROUP_MISSING) {
            sizes[groups->members[index]] += sample_weight(&counted->sample, index);
            answered += sample_weight(&counted->sample, index);
        }
    }
    const size_t present = (size_t)round(answered);
    report_numbers(call->report, "table", sizes, groups->count);
    report_count(call->report, "missing", counted->total - present);
    report_say(call->report, "%s has %s in %s, and is missing in %s.",
               names_quote(call->arena, column->name),
               text_count(call->arena, groups->count, "different value"),
               text_count(call->arena, present, "row"),
               number_grouped(counted->total - present).text);

    const bool labelled = column->label_count > 0;
    Grid *grid = report_grid(call->report, "table", NULL);
    grid_caption(grid, "Numbers of rows", NULL);
    grid_column(grid, mention_column(call->arena, column), GRID_TEXT, 0);
    if (labelled) {
        grid_column(grid, "code", GRID_EXACT, 0);
    }
    grid_column(grid, "rows", GRID_COUNT, 0);
    grid_column(grid, "share", GRID_PERCENT, 1);
    grid_show_at_most(grid, ROWS_SHOWN);

    for (size_t group = 0; group < groups->count; group++) {
        grid_text(grid, groups->names[group]);
        if (labelled) {
            grid_number(grid, groups->values[group]);
        }
        grid_number(grid, sizes[group]);
        grid_number(grid, sizes[group] / answered);
    }
    return STATUS_OK;
}

/* `counts` has a last row and a last column of totals. */
static void show_crossed(Call *call, const char *heading, const Groups *down, const Groups *across,
                         const Matrix *counts) {
    Grid *grid = report_grid(call->report, "table", NULL);
    grid_caption(grid, "Numbers of rows", NULL);
    grid_column(grid, heading, GRID_TEXT, 0);
    for (size_t column = 0; column <= across->count; column++) {
        grid_column(grid, column < across->count ? across->names[column] : "total", GRID_COUNT, 0);
    }
    grid_show_at_most(grid, ROWS_SHOWN);
    for (size_t row = 0; row <= down->count; row++) {
        grid_text(grid, row < down->count ? down->names[row] : "total");
        grid_numbers(grid, matrix_row(counts, row), counts->columns);
    }
}

static Status report_crossed(Call *call, const Column *first, const Groups *down,
                             const Column *second, const Counted *all) {
    SCRATCH(scratch);
    const RowSet rows = all->rows;
    Groups across;
    TRY(groups_build(second, rows, scratch, &across, call->error));
    if (across.count > LIMIT_CROSS_COLUMNS || down->count * across.count > LIMIT_CROSS_CELLS) {
        return FAIL(
            call->error,
            "A table of %s by %s values is over the limit of %s across and %s cells. Group the "
            "values first, for instance with let and round.",
            number_grouped(down->count).text, number_grouped(across.count).text,
            number_grouped(LIMIT_CROSS_COLUMNS).text, number_grouped(LIMIT_CROSS_CELLS).text);
    }
    const Matrix counts = matrix_create(scratch, down->count, across.count);
    const Matrix framed = matrix_create(scratch, down->count + 1, across.count + 1);
    TRY(arena_check(scratch, call->error));

    double answered = 0;
    for (size_t index = 0; index < rows.count; index++) {
        if (down->members[index] != GROUP_MISSING && across.members[index] != GROUP_MISSING) {
            matrix_row(&counts, (size_t)down->members[index])[across.members[index]] +=
                sample_weight(&all->sample, index);
            answered += sample_weight(&all->sample, index);
        }
    }
    for (size_t row = 0; row < counts.rows; row++) {
        for (size_t column = 0; column < counts.columns; column++) {
            const double count = matrix_row(&counts, row)[column];
            matrix_row(&framed, row)[column] = count;
            matrix_row(&framed, row)[counts.columns] += count;
            matrix_row(&framed, counts.rows)[column] += count;
        }
    }
    matrix_row(&framed, counts.rows)[counts.columns] = answered;
    const size_t counted = (size_t)round(answered);

    report_matrix(call->report, "table", &counts);
    report_texts(call->report, "across", across.names, across.count);
    report_count(call->report, "missing", all->total - counted);
    report_say(call->report, "%s down and %s across, in %s; %s left out for a missing value.",
               names_quote(scratch, first->name), names_quote(scratch, second->name),
               text_count(scratch, counted, "row"), number_grouped(all->total - counted).text);
    show_crossed(call, mention_column(scratch, first), down, &across, &framed);
    return STATUS_OK;
}

static Status run(Call *call) {
    SCRATCH(scratch);
    const Column *first;
    const Column *second;
    Groups groups;
    TRY(call_column(call, "column", &first));
    TRY(call_column(call, "across", &second));
    Counted counted;
    TRY(take_rows(call, scratch, &counted));
    TRY(groups_build(first, counted.rows, scratch, &groups, call->error));

    report_texts(call->report, "values", groups.names, groups.count);
    TRY(second != NULL ? report_crossed(call, first, &groups, second, &counted)
                       : report_frequencies(call, first, &groups, &counted));
    if (counted.note != NULL) {
        report_aside(call->report, "%s", counted.note);
    }
    return STATUS_OK;
}

const Command command_count = {
    .name = "count",
    .menu = MENU_DATA,
    .question = QUESTION_CONTENTS,
    .summary = "Count a column's values, or cross two",
    .help = "Counts the kept rows with each value of a column, or with each pair of values of two "
            "columns. Shares are of the rows that have a value.",
    .example = "count species; count species island",
    .keys = "table, values, across, missing",
    .options =
        (const Option[]){
            {"column", OPTION_COLUMN, "The column to count", .positional = true, .required = true},
            {"across", OPTION_COLUMN, "A second column, for a cross-table", .positional = true},
            {0},
        },
    .takes = TAKES_WEIGHTS,
    .effect = EFFECT_READS,
    .role = ROLE_COUNTING,
    .run = run,
};
