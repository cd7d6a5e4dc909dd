#include "base/macros.h"
#include "base/sort.h"
#include "base/text.h"
#include "commands/anchors.h"
#include "commands/literals.h"
#include "plot/figure.h"
#include "portrait.h"
#include "table/expression.h"

#include <stdlib.h>

enum {
    MOST_NAMED = 5,
};

static bool is_between(double value, const double ends[static 2]) {
    return value >= fmin(ends[0], ends[1]) && value <= fmax(ends[0], ends[1]);
}

/* What the marks are being made from. */
typedef struct Sources {
    const Column **columns;
    size_t count;
} Sources;

static void add_sources(Call *call, Sources *sources, const ColumnList *columns) {
    for (size_t index = 0; index < columns->count; index++) {
        ARENA_APPEND(call->arena, sources->columns, sources->count, columns->columns[index]);
    }
}

/* The columns that the view names as axes, or else the features of the result on show. */
static void add_plotted(Call *call, Sources *sources) {
    const View *view = &call->state->view;
    const Result *result = view->of != NULL ? results_find(call->state, view->of) : NULL;
    const char *const axes[] = {view->x, view->y};
    for (size_t axis = 0; axis < 2; axis++) {
        const Column *column;
        Error gone;
        if (axes[axis] != NULL &&
            state_find_column(call->state, axes[axis], &column, &gone) == STATUS_OK) {
            add_sources(call, sources, &(ColumnList){1, &column});
        } else if (result != NULL && result->space.features != NULL) {
            add_sources(call, sources, &result->space.features->columns);
        }
    }
    if (result != NULL && call->state->departs) {
        report_warn(call->report,
                    "The data have changed, and with them the plot of %s, so these "
                    "may be other rows than were marked on it.",
                    result->name);
    }
}

static Status mark_box(Call *call, uint8_t *flags) {
    const NumberList box = call_numbers(call, "box");
    if (box.count != 4) {
        return FAIL(call->error, "box= takes four numbers: left, right, bottom and top.");
    }
    SCRATCH(scratch);
    const Figure *figure;
    TRY(view_draw(call->state, &call->state->view, call->language->data_plots, scratch, &figure,
                  call->task));
    const size_t panel = call_has(call, "panel") ? call_size(call, "panel") - 1 : 0;
    figure = panel < figure->panel_count ? figure->panels[panel] : figure;
    const PlotPoints *points = figure_points(figure);
    if (points == NULL || points->rows == NULL) {
        return FAIL(call->error, "The current plot does not show rows. Draw a scatter first.");
    }

    const PlotPoints exact = plot_points_exact(*points);
    double ends[4];
    for (size_t end = 0; end < COUNT_OF(ends); end++) {
        ends[end] =
            fmax(plot_axis_place(end < 2 ? &figure->x : &figure->y, box.values[end]), -HUGE_VAL);
    }
    for (size_t index = 0; index < points->count; index++) {
        flags[points->rows[index]] |= is_between(plot_series_at(exact.x, index), ends) &&
                                      is_between(plot_series_at(exact.y, index), ends + 2);
    }
    return STATUS_OK;
}

static Status mark_branch(Call *call, uint8_t *flags) {
    SCRATCH(scratch);
    const View *view = &call->state->view;
    const Figure *figure;
    TRY(view_draw(call->state, view, call->language->data_plots, scratch, &figure, call->task));
    const Result *result = view->of != NULL ? results_find(call->state, view->of) : NULL;
    const size_t count = figure_count_branches(figure);
    if (result == NULL || count + 1 != 2 * result->space.sample.matrix.rows) {
        return FAIL(call->error,
                    "The current plot is no tree of rows. Draw one with hclust first.");
    }
    if (call_size(call, "branch") > count) {
        return FAIL(call->error, "This tree's branches are numbered from 1 to %zu.", count);
    }

    bool *in_branch = ARENA_ARRAY(scratch, bool, count);
    TRY(arena_check(scratch, call->error));
    figure_flag_branch(figure, call_size(call, "branch"), in_branch);
    for (size_t leaf = 0; leaf < result->space.sample.matrix.rows; leaf++) {
        flags[result->space.rows[leaf]] |= in_branch[leaf];
    }
    return STATUS_OK;
}

static Status mark_numbered(Call *call, uint8_t *flags) {
    const Table *table = &call->state->dataset->table;
    const NumberList rows = call_numbers(call, "rows");
    SCRATCH(scratch);
    double *wanted = ARENA_COPY(scratch, double, rows.values, rows.count);
    TRY(arena_check(scratch, call->error));

    qsort(wanted, rows.count, sizeof *wanted, sort_compare_numbers);
    for (size_t row = 0; row < table->rows; row++) {
        const double number = (double)table_row_number(table, row);
        flags[row] |=
            bsearch(&number, wanted, rows.count, sizeof *wanted, sort_compare_numbers) != NULL;
    }
    return anchor_rows(call, arguments_find(&call->arguments, "rows")->typed);
}

static Status mark_where(Call *call, uint8_t *flags, Sources *sources) {
    SCRATCH(scratch);
    Names names;
    Evaluation evaluation;
    TRY(names_index(call_table(call), scratch, &names, call->error));
    TRY(expression_evaluate(&names, call_text(call, "where"), NULL, scratch, &evaluation,
                            call->task));
    const double *truths = evaluation.column->numbers;
    if (truths == NULL) {
        return FAIL(call->error, "where= takes a condition, such as where=\"age > 30\".");
    }

    const char *marked;
    TRY(literals_note_expression(call, "where", &names, NULL, &evaluation, &marked));
    add_sources(call, sources, &evaluation.read);

    const RowSet kept = call_rows(call);
    for (size_t index = 0; index < kept.count; index++) {
        const double truth = truths[kept.rows[index]];
        flags[kept.rows[index]] |= truth != 0 && !isnan(truth);
    }
    return STATUS_OK;
}

static Status choose_rows(Call *call) {
    const size_t rows = call->state->dataset->table.rows;
    uint8_t *flags = ARENA_ARRAY(call->arena, uint8_t, rows);
    TRY(arena_check(call->arena, call->error));

    Sources sources = {0};
    TRY(call_has(call, "box") ? mark_box(call, flags) : STATUS_OK);
    TRY(call_has(call, "branch") ? mark_branch(call, flags) : STATUS_OK);
    if (call_has(call, "box") || call_has(call, "branch")) {
        add_plotted(call, &sources);
    }
    TRY(call_has(call, "rows") ? mark_numbered(call, flags) : STATUS_OK);
    TRY(call_has(call, "where") ? mark_where(call, flags, &sources) : STATUS_OK);

    size_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        count += flags[row];
    }
    const Lineage *lineage = lineage_of(call->arena, &(ColumnList){sources.count, sources.columns});
    call->state->marks = count > 0 ? (Marks){call->arena, flags, count, lineage} : (Marks){0};
    return STATUS_OK;
}

/* As text, so that it never becomes a feature by default. */
static Status keep_as_column(Call *call, const char *name) {
    static const char *const levels[] = {"", "no", "yes"};
    const Table *table = &call->state->dataset->table;
    const uint8_t *flags = call->state->marks.flags;
    if (flags == NULL) {
        return FAIL(call->error, "No rows are marked. Mark some with where=, rows= or box=.");
    }
    if (call->state->real != NULL || table_position(table, name) < table->column_count) {
        return call->state->real != NULL
                   ? FAIL(call->error, "Twin data are standing in. Run twin off before into=.")
                   : FAIL(call->error, "There is a column %s already. Choose another name.", name);
    }

    uint32_t *codes = ARENA_ARRAY(call->arena, uint32_t, table->rows);
    const Column draft = {.arena = call->arena,
                          .name = name,
                          .type = COLUMN_TEXT,
                          .rows = table->rows,
                          .lineage = call->state->marks.lineage,
                          .codes = codes,
                          .levels = levels,
                          .level_count = 3};
    const Column *column = ARENA_COPY(call->arena, Column, &draft, 1);
    arena_hold(call->arena, call->state->marks.arena);
    TRY(arena_check(call->arena, call->error));
    for (size_t row = 0; row < table->rows; row++) {
        codes[row] = 1U + flags[row];
    }
    report_say(call->report, "The column %s says \"yes\" for them.", name);
    return state_put_columns(call->state, &(ColumnList){1, &column}, call->error);
}

static const char *name_marked(Call *call) {
    const Marks *marks = &call->state->marks;
    const char *names[MOST_NAMED];
    size_t count = 0;
    for (size_t row = 0; count < size_min(marks->count, MOST_NAMED); row++) {
        if (marks->flags[row]) {
            names[count++] = state_row_mention(call->state, row, call->arena);
        }
    }
    return text_list(call->arena, names, marks->count, "and", count);
}

static Status say_who(Call *call) {
    const Marks *marks = &call->state->marks;
    const char *shared = NULL;
    const char *extremes = NULL;
    if (marks->count > 0) {
        TRY(portrait_shared(call, marks->flags, &shared));
        TRY(portrait_extremes(call, marks->flags, &extremes));
    }
    const char *lead = shared ?: extremes;
    report_say(call->report, "%s marked%s%s.", text_count(call->arena, marks->count, "row"),
               lead != NULL ? ": " : "", lead ?: "");
    if (shared != NULL && extremes != NULL) {
        report_say(call->report, "They are %s.", extremes);
    }
    if (marks->count > 0 && state_label(call->state) != NULL) {
        report_say(call->report, "%s.", name_marked(call));
    }
    return STATUS_OK;
}

static Status run(Call *call) {
    const bool chooses = call_has(call, "box") || call_has(call, "branch") ||
                         call_has(call, "rows") || call_has(call, "where");
    if (chooses || !call_has(call, "into")) {
        TRY(choose_rows(call));
    }
    report_count(call->report, "rows", call->state->marks.count);
    TRY(say_who(call));
    return call_has(call, "into") ? keep_as_column(call, call_text(call, "into")) : STATUS_OK;
}

const Command command_mark = {
    .name = "mark",
    .menu = MENU_SHOW,
    .question = QUESTION_LOOKING,
    .summary = "Make rows stand out, or a column of them",
    .help = "Marks rows in every pane: by a condition, by number, or by a box on the current "
            "scatter, as brushing does. It says what they share and what sets them apart. Without "
            "options it clears the marks.",
    .example = "mark where=\"body_mass_g > 5500\" into=heavy",
    .keys = "rows",
    .options =
        (const Option[]){
            {"where", OPTION_TEXT, "A condition, in quotes", .asked = true},
            {"rows", OPTION_NUMBERS, "Row numbers"},
            {"box", OPTION_NUMBERS, "Left, right, bottom and top on the current scatter"},
            {"branch", OPTION_INTEGER, "Of the current tree: 1 is all of it, 2 the next merge down",
             .least = 1},
            {"panel", OPTION_INTEGER, "Which of several panels the box is on", .least = 1},
            {"into", OPTION_TEXT, "A new column, with yes for the marked rows and no for the rest"},
            {0},
        },
    .run = run,
};
