#include "base/elementary.h"
#include "base/macros.h"
#include "base/memory.h"
#include "base/text.h"
#include "correlate_tests.h"
#include "correlations.h"
#include "plot/figure.h"
#include "session/resolve.h"
#include "session/space.h"
#include "writeup/prose.h"

#include <math.h>

enum {
    NAMES_SHOWN = 6,
    SQUARE_SHOWN = 10,
    /* Rows gathered from every column at a time, so that the matrix is written within the cache. */
    GATHERED_ROWS = 256,
    /* The matrix, its copy for programs, and its table. */
    BYTES_PER_PAIR = 2 * sizeof(double) + sizeof(GridCell),
};

typedef struct CorrelateDetail {
    const char *const *names; /* as mentions */
    CorrelationMethod method;
    Matrix correlations;
    Pairs pairs; /* with intervals=yes */
} CorrelateDetail;

static Status draw_heat_map(const PlotRequest *request, Figure *figure) {
    const CorrelateDetail *model = RESULT_DETAIL(request->result, CorrelateDetail);
    figure->title =
        arena_format(figure->arena, "Correlations (%s)", correlations_name(model->method));
    correlations_draw(
        &model->correlations,
        resolve_texts(request->state, model->names, model->correlations.rows, figure->arena), true,
        figure);
    return STATUS_OK;
}

static Status draw_intervals(const PlotRequest *request, Figure *figure) {
    const CorrelateDetail *model = RESULT_DETAIL(request->result, CorrelateDetail);
    figure->title = "The strongest correlations, with 95% intervals";
    figure->x.label = "r";
    pairs_draw(&model->pairs,
               resolve_texts(request->state, model->names, model->correlations.rows, figure->arena),
               figure);
    return STATUS_OK;
}

static const PlotKind plots[] = {{"heatmap", draw_heat_map}, {0}};
static const PlotKind tested_plots[] = {
    {"heatmap", draw_heat_map}, {"intervals", draw_intervals}, {0}};

static bool wants_intervals(const Call *call) {
    return text_equal(call_text(call, "intervals"), "yes");
}

/* The kept rows that count, with NaN for what is missing. Gives how many are complete, and drops
 * the others unless `pairwise`. */
static Status gather(Call *call, const ColumnList *columns, bool pairwise, Arena *arena,
                     Sample *sample, size_t *complete) {
    const Weighting *weighting = &call->state->choice.preparation.weighting;
    RowSet rows;
    TRY(weights_select_rows(weighting, call_rows(call), arena, &rows, call->error));
    *sample = (Sample){.matrix = matrix_create(arena, rows.count, columns->count)};
    Matrix *matrix = &sample->matrix;
    uint32_t *taken = ARENA_ARRAY(arena, uint32_t, rows.count);
    TRY(arena_check(arena, call->error));
    for (size_t begin = 0; begin < rows.count; begin += GATHERED_ROWS) {
        for (size_t column = 0; column < columns->count; column++) {
            const double *numbers = columns->columns[column]->numbers;
            for (size_t row = begin; row < size_min(begin + GATHERED_ROWS, rows.count); row++) {
                matrix_row(matrix, row)[column] = numbers[rows.rows[row]];
            }
        }
        TRY(task_check(call->task));
    }

    *complete = 0;
    for (size_t row = 0; row < rows.count; row++) {
        bool missing = false;
        for (size_t column = 0; column < columns->count; column++) {
            const double value = matrix_row(matrix, row)[column];
            missing |= isnan(value) != 0;
            matrix_row(matrix, pairwise ? row : *complete)[column] = value;
        }
        taken[pairwise ? row : *complete] = rows.rows[row];
        *complete += !missing;
        TRY(row % GATHERED_ROWS == 0 ? task_check(call->task) : STATUS_OK);
    }
    matrix->rows = pairwise ? rows.count : *complete;
    sample->has_missing = *complete < matrix->rows;
    weights_give(weighting, taken, sample, arena);
    return arena_check(arena, call->error);
}

/* Rounding errors must not correlate with anything. */
static void flatten_constants(const Matrix *matrix) {
    for (size_t column = 0; column < matrix->columns; column++) {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        size_t row = 0;
        for (; row < matrix->rows && !scaling_has_spread(low, high); row++) {
            low = fmin(low, matrix_row(matrix, row)[column]);
            high = fmax(high, matrix_row(matrix, row)[column]);
        }
        for (const bool flat = !scaling_has_spread(low, high); flat && row-- > 0;) {
            double *cell = &matrix_row(matrix, row)[column];
            *cell = isnan(*cell) ? *cell : low;
        }
    }
}

static const char *describe_rows(Call *call, bool pairwise, size_t complete) {
    const size_t kept = call_rows(call).count;
    const size_t total = call->state->dataset->table.rows;
    const char *rows = text_count(call->arena, kept, kept < total ? "kept row" : "row");
    if (complete == kept) {
        return arena_format(call->arena, "Used all %s.", rows);
    }
    if (pairwise) {
        return arena_format(call->arena,
                            "Pairwise: of the %s, each pair of columns used those that have both "
                            "values. %s have every value.",
                            rows, number_grouped(complete).text);
    }
    return arena_format(call->arena,
                        "Used the complete rows, %s of the %s (%s with missing values). "
                        "missing=pairwise uses all that each pair has.",
                        number_grouped(complete).text, rows, number_grouped(kept - complete).text);
}

/* The features' transform, of the values that each column has. */
static Status transform_present(const Matrix *matrix, TransformKind kind, Task *task) {
    for (size_t column = 0; kind != TRANSFORM_NONE && column < matrix->columns; column++) {
        SCRATCH(scratch);
        Matrix present = {0, 1, ARENA_ARRAY(scratch, double, matrix->rows)};
        TRY(arena_check(scratch, &task->error));
        for (size_t row = 0; row < matrix->rows; row++) {
            present.values[present.rows] = matrix_row(matrix, row)[column];
            present.rows += isnan(present.values[present.rows]) ? 0 : 1;
        }

        Transform transform;
        TRY(present.rows > 0 ? transform_fit(&present, kind, scratch, &transform, task)
                             : STATUS_OK);
        for (size_t row = 0, taken = 0; row < matrix->rows; row++) {
            double *value = matrix_row(matrix, row) + column;
            *value = isnan(*value) ? *value : present.values[taken++];
        }
    }
    return STATUS_OK;
}

static const char *describe_counted_rows(Call *call, const Sample *sample, const Column *weight) {
    const char *rows = text_count(call->arena, sample->matrix.rows, "row");
    return weight == NULL ? arena_format(call->arena, "Used %s.", rows)
                          : arena_format(call->arena, "Used %s, weighted by %s.", rows,
                                         mention_column(call->arena, weight));
}

/* Begins the result on the columns as they are, rather than on the features. */
static Status take_columns(Call *call, Arena *arena, Sample *sample, CorrelateDetail *model,
                           const char **rows_note) {
    const Sample table = {.holds = call->state->dataset->holds};
    TRY(sample_require(&table, TAKES_NO_MORE, "correlate with columns or missing=", call->error));
    const bool pairwise = !text_equal(call_text(call, "missing"), "complete");
    const Column *weight = call->state->choice.preparation.weighting.column;
    const Matrix *matrix = &sample->matrix;
    ColumnList columns;
    TRY(call_has(call, "columns") ? call_columns(call, "columns", &columns)
                                  : call_feature_columns(call, &columns));
    Result *result;
    TRY(call_begin_result(call, NULL, &result));
    for (size_t column = 0; column < columns.count; column++) {
        TRY(column_require_numbers(columns.columns[column], call->error));
        result_add_read(result, columns.columns[column]);
    }

    size_t complete;
    TRY(gather(call, &columns, pairwise, arena, sample, &complete));
    if (weight != NULL) {
        result_add_read(result, weight);
    }
    flatten_constants(matrix);
    if (!call_has(call, "columns")) {
        TRY(transform_present(matrix, call->state->choice.preparation.transform, call->task));
    }
    if (matrix->rows == complete && call_choice(call, "method") == CORRELATION_PEARSON) {
        /* Raw columns may hold values whose squares would overflow or vanish. */
        Scaling scaling;
        TRY(scaling_fit(SAMPLE_OF(*matrix), SCALE_Z, arena, &scaling, call->task));
        TRY(scaling_apply(&scaling, matrix, matrix, call->task));
    }
    model->names = mention_columns(call->arena, &columns);
    *rows_note = weight == NULL && !text_equal(call_text(call, "missing"), "em")
                     ? describe_rows(call, pairwise, complete)
                     : describe_counted_rows(call, sample, weight);
    report_count(call->report, "rows_used", matrix->rows);
    return arena_check(call->arena, call->error);
}

static Status take_features(Call *call, Sample *sample, CorrelateDetail *model) {
    Space space;
    Result *result;
    TRY(call_space(call, &space));
    *sample = space.sample;
    model->names = space_mentions(&space, call->arena);
    return call_begin_result(call, &space, &result);
}

static void warn_of_undefined(Call *call, const CorrelateDetail *model) {
    const Matrix *correlations = &model->correlations;
    const char **constants = NULL;
    size_t constant_count = 0;
    size_t undefined_pairs = 0;
    for (size_t row = 0; row < correlations->rows; row++) {
        const double *values = matrix_row(correlations, row);
        if (isnan(values[row])) {
            ARENA_APPEND(call->arena, constants, constant_count, model->names[row]);
            continue;
        }
        for (size_t column = 0; column < row; column++) {
            undefined_pairs +=
                isnan(values[column]) && !isnan(matrix_row(correlations, column)[column]);
        }
    }

    if (constant_count > 0) {
        report_warn(call->report,
                    "Constant or empty among these rows, and so without correlations: %s.",
                    text_list(call->arena, constants, constant_count, "and", NAMES_SHOWN));
    }
    if (undefined_pairs > 0) {
        report_warn(call->report,
                    "The correlation is undefined for %s with too few differing values in "
                    "the same rows.",
                    text_count(call->arena, undefined_pairs, "pair"));
    }
}

static void say_finding(Call *call, const CorrelateDetail *model) {
    const Matrix *correlations = &model->correlations;
    double low = NAN;
    double high = NAN;
    for (size_t row = 0; row < correlations->rows; row++) {
        for (size_t column = 0; column < row; column++) {
            const double value = matrix_row(correlations, row)[column];
            low = value < low || isnan(low) ? value : low;
            high = value > high || isnan(high) ? value : high;
        }
    }

    const char *method = correlations_name(model->method);
    if (correlations->rows == 2) {
        report_say(call->report, "The %s correlation of %s and %s is %s.", method, model->names[0],
                   model->names[1], number_bounded(low, 2).text);
    } else {
        report_say(call->report, "The %s correlations among %zu variables run from %s to %s.",
                   method, correlations->rows, number_bounded(low, 2).text,
                   number_bounded(high, 2).text);
    }
    report_prose(call->report, PROSE_ANALYSIS, "%s among %s were computed on %s.",
                 prose_capitalised(call->arena, correlations_cite(call, model->method)),
                 prose_count(call->arena, correlations->rows, "variable"),
                 text_equal(call_text(call, "missing"), "pairwise")
                     ? "the rows that each pair shared"
                     : "the same rows for every pair");
    if (correlations->rows == 2) {
        report_prose(call->report, PROSE_RESULTS, "The %s correlation of %s and %s was %s.", method,
                     model->names[0], model->names[1], number_bounded(low, 2).text);
    } else {
        report_prose(call->report, PROSE_RESULTS, "The %s correlations ranged from %s to %s.",
                     method, number_bounded(low, 2).text, number_bounded(high, 2).text);
    }
}

static Status report_correlations(Call *call, const Sample *sample, CorrelateDetail *model) {
    const Matrix *correlations = &model->correlations;
    const bool shown = correlations->rows <= SQUARE_SHOWN;
    say_finding(call, model);
    TRY(correlations_report_matrix(call, model->names, correlations, shown));
    if (wants_intervals(call)) {
        TRY(correlate_report_tests(call, sample, model->method, correlations, model->names,
                                   &model->pairs));
    } else if (!shown) {
        correlations_report_strongest(call, model->names, correlations, "r");
    }
    warn_of_undefined(call, model);
    return STATUS_OK;
}

/* Pair by pair, one that has no correlation spoils no other, and the note on the rows says how. */
static Status correlate(Call *call, const Sample *sample, CorrelateDetail *model,
                        MissingTreatment *treatment) {
    *treatment = TREATMENT_NONE;
    if (sample->holds == HOLDS_ROWS && !text_equal(call_text(call, "missing"), "em")) {
        return correlation_pairwise(sample, model->method, call->arena, &model->correlations,
                                    call->task);
    }
    Covariance found;
    TRY(covariance_correlate(sample, model->method, call->arena, &found, call->task));
    model->correlations = found.matrix;
    *treatment = found.treatment;
    return STATUS_OK;
}

static Status run(Call *call) {
    TRY(call_require_rows(call));
    SCRATCH(scratch);
    CorrelateDetail *model = ARENA_NEW(call->arena, CorrelateDetail);
    TRY(arena_check(call->arena, call->error));
    const char *rows_note = NULL;
    Sample sample;
    if (call_has(call, "columns") && call_has(call, "on")) {
        return FAIL(call->error, "Name columns or give on=, but not both. To mix coordinates with "
                                 "other columns, name them too, as in pca.*.");
    }
    const bool keeps = call->state->choice.preparation.missing == MISSING_KEEP &&
                       call->state->dataset->holds == HOLDS_ROWS;
    if (keeps && !call_given(call, "missing")) {
        call_settle_text(call, "missing", "pairwise");
    }
    /* Coordinates are missing only by whole rows, so every pair of them has the same rows. */
    const bool own_rows = keeps || !text_equal(call_text(call, "missing"), "complete");
    if (call_has(call, "columns") || (own_rows && !call_has(call, "on"))) {
        TRY(take_columns(call, scratch, &sample, model, &rows_note));
    } else {
        TRY(take_features(call, &sample, model));
    }

    const Matrix matrix = sample.matrix;
    if (matrix.columns < 2) {
        return FAIL(call->error, "It takes at least 2 columns to correlate. Name more of them.");
    }
    if (matrix.rows < 2) {
        return FAIL(call->error,
                    "Correlations need at least 2 rows with every value, but there are %zu. Name "
                    "fewer columns, or add missing=pairwise.",
                    matrix.rows);
    }
    TRY(memory_require(BYTES_PER_PAIR * real_square((double)matrix.columns),
                       "The table of correlations", "Name fewer columns.", call->error));
    TRY(correlations_take_method(call, "method", &matrix,
                                 resolve_texts(call->state, model->names, matrix.columns, scratch),
                                 &model->method));
    TRY(wants_intervals(call) ? correlate_require_testable(call, &sample) : STATUS_OK);
    MissingTreatment treatment;
    TRY(correlate(call, &sample, model, &treatment));

    RESULT_KEEP(call->result, CorrelateDetail, model);
    call->result->plots = wants_intervals(call) ? tested_plots : plots;
    TRY(report_correlations(call, &sample, model));
    correlations_tell_basis(call, &sample, treatment);
    if (rows_note != NULL) {
        report_aside(call->report, "%s", rows_note);
    }
    return STATUS_OK;
}

const Command command_correlate = {
    .name = "correlate",
    .menu = MENU_DATA,
    .question = QUESTION_CONTENTS,
    .topic = {.heading = "Correlations", .method = "correlation"},
    .summary = "Correlations, with their heat map",
    .help =
        "Correlates every pair of columns, or of the features if none are named. Pearson measures "
        "straight-line relations, and Spearman any steady rise or fall. Polychoric treats ratings "
        "as coarse readings of normal variables, and estimates the correlations of those.",
    .example = "correlate method=spearman",
    .keys = "names, matrix, ci_low, ci_high, n, p, p_holm",
    .options =
        (const Option[]){
            OPTION_CORRELATION("method"),
            {"columns", OPTION_COLUMNS, "The columns; by default the features", .positional = true},
            {"missing", OPTION_CHOICE,
             "Complete rows, all that each pair has, or maximum likelihood", "complete",
             .choices = CHOICES("complete", "pairwise", "em")},
            {"intervals", OPTION_CHOICE, "Give each pair's 95% interval and p-value", "no",
             .choices = CHOICES("no", "yes")},
            OPTION_ON,
            OPTION_AS,
            {0},
        },
    .takes = TAKES_MISSING | TAKES_WEIGHTS | TAKES_CORRELATIONS,
    .run = run,
};
